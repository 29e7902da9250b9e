"""What the browser is told about the rubric, a student and an answer, as plain data."""

import re
from typing import Any

from attention_grader.marking.history import answer_fingerprints
from attention_grader.marking.page.markup import Markup
from attention_grader.marking.roster import Entry
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.marks import fingerprint
from attention_grader.scoring.rubric import ManualItem, Rubric
from attention_grader.scoring.score import Score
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
                _question(name, rubric.manual[name], markup) for name in section.questions
            ],
        }
        for key, section in rubric.sections.items()
        if section.scored_by == "rubric"
    ]
    return {"title": rubric.title, "points": float(rubric.points), "sections": sections}


def student_view(entry: Entry, result: Score, rubric: Rubric) -> Json:
    findings = entry.findings
    answers = answer_fingerprints(rubric, findings)
    marks = {}
    for question, answer in answers.items():
        stale = question in entry.marks.stale
        mark = entry.history.latest(question) if stale else entry.history.mark(question, answer)
        if mark and mark.credit is not None:
            marks[question] = {
                "credit": mark.credit,
                "stale": stale,
                "marker": mark.marker,
                "time": mark.time,
            }
    return {
        "id": entry.person.id,
        "name": entry.person.name,
        "studentId": entry.person.student_id,
        "email": entry.person.email,
        "status": findings.status if findings else "missing",
        "problem": findings.problem if findings else None,
        "answers": {question: answer for question, answer in answers.items() if answer},
        "unanswered": [name for name, answer in answers.items() if answer == _NO_ANSWER],
        "marks": marks,
        "comments": entry.marks.comments,
        "sections": {key: float(part.score or 0) for key, part in result.sections.items()},
        "unmet": [
            section.title
            for key, section in rubric.sections.items()
            if section.required and result.sections[key].met is False
        ],
        "total": float(result.total),
        "verdict": result.verdict,
    }


def answer_view(findings: Findings | None, question: str, markup: Markup) -> Json:
    return {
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
