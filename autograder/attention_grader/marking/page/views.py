"""What the browser is told about the rubric, a student and an answer, as plain data."""

import re
from collections.abc import Sequence
from typing import Any

from attention_grader.classroom.facts import Decision
from attention_grader.intake.models import Person
from attention_grader.marking.likeness import likeness
from attention_grader.marking.page.edits import replacements
from attention_grader.marking.page.markup import Markup
from attention_grader.numerals import moment
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Change
from attention_grader.scoring.marks import fingerprint
from attention_grader.scoring.rubric import ManualItem, Rubric
from attention_grader.scoring.score import exact
from attention_grader.scoring.standing import Standing
from attention_grader.text import Text

Json = dict[str, Any]

_NO_ANSWER = fingerprint(None, "")
# "**6.1** " before a prompt. The page numbers questions itself, as a sheet does.
_NOTEBOOK_NUMBER = re.compile(r"\A\*\*[\d.]+\*\*\s*")


def rubric_view(rubric: Rubric, markup: Markup) -> Json:
    sections = [
        {
            "key": key,
            "title": section.title,
            "points": float(section.points),
            "written": all(rubric.manual[name].written for name in section.questions),
            "questions": [
                _question(name, rubric.manual[name], markup) | {"points": float(worth)}
                for name, worth in section.questions.items()
            ],
        }
        for key, section in rubric.sections.items()
        if section.scored_by == "rubric"
    ]
    return {"title": rubric.title, "points": float(rubric.points), "sections": sections}


def student_view(
    person: Person,
    former_ids: Sequence[str],
    standing: Standing,
    attempt: Attempt,
    rubric: Rubric,
    markup: Markup,
) -> Json:
    """`rubric` is the page's, which may have sections that the attempt's lacks."""
    findings, result, answers = attempt.findings, attempt.score, attempt.answers
    counting, late = standing.counting, attempt.lateness
    marks = {question: _mark(attempt, question) for question in answers}
    return {
        "id": person.id,
        "formerIds": former_ids,
        "name": person.name,
        "studentId": person.student_id,
        "email": person.email,
        "sitting": attempt.sitting,
        "status": findings.status if findings else "missing",
        "problem": findings.problem if findings else None,
        # The questions that their paper words otherwise than the page's rubric.
        "asked": {
            name: _question(name, item, markup)
            for name, item in attempt.manual.items()
            if item != rubric.manual.get(name, item)
        },
        "answers": {question: answer for question, answer in answers.items() if answer},
        "unanswered": [name for name, answer in answers.items() if answer == _NO_ANSWER],
        "marks": {question: mark for question, mark in marks.items() if mark},
        "likeness": {name: _likeness(attempt, name) for name, answer in answers.items() if answer},
        "halves": [name for name in answers if 0.5 in attempt.rubric.marks_allowed(name)],
        "replaced": [
            {"question": question, "was": given_view(was), "now": given_view(now)}
            for question, answer in answers.items()
            for was, now in replacements(attempt.history, question, answer)
        ],
        "comments": attempt.marks.comments,
        "sections": dict.fromkeys(rubric.sections, 0.0)
        | {key: float(part.score or 0) for key, part in result.sections.items()},
        "unmet": [attempt.rubric.sections[key].title for key in result.missed],
        "total": float(result.total),
        "verdict": result.verdict,
        "attempts": len(standing.attempts),
        "counting": {
            "sitting": counting.sitting,
            "total": float(counting.score.total),
            "verdict": counting.score.verdict,
        },
        "late": {"days": late.days, "penalty": float(result.penalty), "flagged": late.flagged},
        "adjusted": list(attempt.adjustments),
    }


def adjusting_view(attempt: Attempt, log: Sequence[Decision]) -> Json:
    """Every question with its points, the due time, and what has been decided so far."""
    late = attempt.lateness
    sections = [
        {
            "title": section.title,
            "questions": [
                {
                    "key": name,
                    "worth": float(worth),
                    "earned": None if (earned := part.unadjusted[name]) is None else float(earned),
                    "adjusted": float(attempt.terms.adjusted[name])
                    if name in attempt.adjustments
                    else None,
                    "stale": name in attempt.stale_adjustments,
                }
                for name, worth in section.questions.items()
            ],
        }
        for key, section in attempt.rubric.sections.items()
        for part in [attempt.score.sections[key]]
    ]
    return {
        "sitting": attempt.sitting,
        "sections": sections,
        "submittedAt": late.time and moment(late.time),
        "due": late.due and moment(late.due),
        "extended": attempt.extension is not None,
        "log": log,
    }


def _mark(attempt: Attempt, question: str) -> Json | None:
    if sitting := attempt.marks.carried.get(question):
        return {"credit": attempt.marks.credits[question], "stale": False, "carriedFrom": sitting}
    stale, history = question in attempt.marks.stale, attempt.history
    mark = history.latest(question) if stale else history.mark(question, attempt.answers[question])
    if question in attempt.adjustments and question not in attempt.marks.credits:
        # Its points are settled, so nobody needs to come back to it.
        share = attempt.terms.adjusted[question] / exact(attempt.rubric.question_points[question])
        return {"credit": float(share), "stale": False, "adjusted": True}
    if mark is None or mark.credit is None:
        return None
    return {"credit": mark.credit, "stale": stale, "marker": mark.by, "time": mark.time}


def given_view(mark: Change) -> Json:
    return {"credit": mark.credit, "marker": mark.by, "browser": mark.browser, "time": mark.time}


def _likeness(attempt: Attempt, question: str) -> str:
    """Empty where there is no answer to compare."""
    is_graded = attempt.findings and attempt.findings.status == "graded"
    if not is_graded or attempt.answers.get(question, "") in ("", _NO_ANSWER):
        return ""
    return likeness(attempt, question) or ""


def answer_view(attempt: Attempt, question: str, markup: Markup) -> Json:
    findings = attempt.findings
    return {
        "likeness": _likeness(attempt, question),
        "fingerprint": fingerprint(findings, question),
        "html": markup.render(findings.written.get(question, "")) if findings else "",
        "probe": findings.probes.get(question) if findings else None,
    }


def _question(name: str, item: ManualItem, markup: Markup) -> Json:
    def rendered(text: Text) -> Text:
        en, zh = (markup.render(_NOTEBOOK_NUMBER.sub("", side)) for side in (text.en, text.zh))
        return Text(en=en, zh=zh)

    return {
        "key": name,
        "title": item.title,
        "promptHtml": rendered(item.prompt),
        "checklist": item.checklist,
        "modelHtml": rendered(item.model_answer) if item.model_answer else None,
    }
