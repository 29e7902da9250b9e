"""`feedback.html`: one self-contained page that shows a student everything.

It is put together from the macros of `templates/feedback.html`. Most of one student's page is
another's too, so each macro is rendered once for its arguments.
"""

from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache

import jinja2
from markupsafe import Markup, escape

from attention_grader.feedback.content import (
    REMEMBERED,
    REMEMBERED_RUNS,
    Feedback,
    probe_output,
    probe_run,
    section_standing,
    words_in,
)
from attention_grader.feedback.html import TEMPLATES, page_environment
from attention_grader.intake.models import Person
from attention_grader.numerals import rounded
from attention_grader.scoring.findings import ProbeRun
from attention_grader.scoring.score import RoutedMistake, ScoredTest, SectionScore
from attention_grader.text import Language

# By name. Each gives UTF-8.
_Macros = dict[str, Callable[..., bytes]]
# What the macro `tested_question` takes after the test.
_Pointers = tuple[str, tuple[tuple[int, str], ...], str]


def feedback_page(feedback: Feedback, person: Person) -> bytes:
    macros, rubric, score = _macros(feedback.language), feedback.rubric, feedback.score
    title = feedback.say("page_title", assignment=rubric.title)
    routes = (*[rubric.routes[key] for key in score.routes],)
    return b"".join(
        [
            macros["start"](title),
            macros["byline"](feedback.byline(person)),
            *_overview(feedback, macros),
            *_causes(feedback, macros),
            *_details(feedback, macros),
            macros["end"](routes, rubric.review_plan),
        ]
    )


def _overview(feedback: Feedback, macros: _Macros) -> Iterator[bytes]:
    score = feedback.score
    yield macros["problem"](*(feedback.problem() or feedback.passed_over()))
    yield macros["verdict"](
        score.verdict,
        feedback.verdict,
        rounded(score.total) if score.assessed else "",
        feedback.rubric.points,
        (*feedback.verdict_reasons,),
    )
    for key, part in score.sections.items():
        yield macros["score_row"](part, key in score.untried)
    yield b"</ul>\n</section>\n"
    yield macros["notice"]("attempts", "ul", *feedback.attempts())
    yield macros["notice"]("changes_to_total", "ul", *feedback.adjustments(), *feedback.lateness())
    if comment := feedback.comment():
        yield macros["comment"](comment)
    yield b"\n"


def _causes(feedback: Feedback, macros: _Macros) -> Iterator[bytes]:
    rubric, form_problems = feedback.rubric, feedback.form_problems()
    yield macros["notice"]("form_problems", "ol", *form_problems)
    if feedback.score.mistakes:
        yield macros["start_of"]("mistakes")
        for number, (item, titles) in enumerate(_tests_by_mistake(feedback).items(), start=1):
            yield macros["mistake"](
                number,
                item,
                feedback.family(item.mistake),
                rubric.sections[item.section].title,
                rubric.routes[item.route] if item.route else None,
                feedback.say("affects", tests=feedback.listed(titles)),
            )
        yield b"</section>\n"
    elif feedback.status == "graded" and not form_problems and not feedback.attempt.adjustments:
        yield macros["all_clear"]()
    yield macros["notice"]("notes", "ul", *feedback.notes())
    yield b"\n"
    tests = feedback.findings.tests if feedback.findings else ()
    groups = dict.fromkeys([test.outcome.heatmaps for test in tests if test.outcome.heatmaps])
    for number, group in enumerate(groups, start=1):
        yield macros["heatmaps"](group, number)
    yield b"\n"


def _details(feedback: Feedback, macros: _Macros) -> Iterator[bytes]:
    yield macros["start_of"]("details")
    for key, part in feedback.score.sections.items():
        yield macros["section_start"](part, key in feedback.score.untried)
        if part.section.scored_by == "rubric":
            yield from _manual_questions(feedback, part, macros)
        elif part.tests:
            yield _tested_questions(part, (*_pointers(feedback, part),), feedback.language)
        else:
            yield macros["not_run"]()
        yield b"</div>\n</details>\n"
    yield b"</section>\n\n"


def _manual_questions(feedback: Feedback, part: SectionScore, macros: _Macros) -> list[bytes]:
    pieces = []
    for mark in feedback.marks_in(part):
        pieces.append(macros["question_start"](mark))
        if answer := feedback.answer(mark.question):
            pieces += (macros["answer_start"](), _escaped(answer), b"</p></details>\n")
        if probe := feedback.probes.get(mark.question):
            pieces.append(macros["probe_start"](probe.name, probe.summary))
            pieces += (_probe_runs(probe.runs, feedback.language), b"</details>\n")
        pieces.append(b"</div>\n")
    return pieces


@lru_cache(REMEMBERED_RUNS)
def _probe_runs(runs: tuple[ProbeRun, ...], language: Language) -> bytes:
    ending, pieces = _macros(language)["probe_ending"], []
    for run in runs:
        pieces.append(ending(probe_run(run), run.objected == run.buggy))
        if output := probe_output(run):
            pieces += (b"<pre>", _escaped(output), b"</pre>")
    return b"".join(pieces)


def _escaped(text: str) -> bytes:
    """For a student's own words. They are seldom another's, and a macro would take longer."""
    return escape(text).encode()


def _pointers(feedback: Feedback, part: SectionScore) -> Iterator[tuple[ScoredTest, _Pointers]]:
    """Of each test that has any: where its causes are told, and its question's adjustment."""
    adjusted = feedback.attempt.adjustments
    # An adjustment is shown under its question's last test.
    last = {test.result.question: test for test in part.tests} if adjusted else {}
    for test in part.tests if adjusted else part.faulted:
        name, links = test.result.question, []
        for item in feedback.mistakes_of(part.key, test):
            number, family = feedback.score.mistakes.index(item) + 1, feedback.family(item.mistake)
            links.append((number, feedback.say("see_mistake", number=number, family=family)))
        adjustment = feedback.adjustment(name) if name in adjusted and last[name] is test else ""
        fixes = feedback.see_first_fixes(test.result.outcome.form_problem)
        yield test, (fixes, (*links,), adjustment)


@lru_cache(REMEMBERED)
def _tested_questions(
    part: SectionScore, pointers: tuple[tuple[ScoredTest, _Pointers], ...], language: Language
) -> bytes:
    question, by_test = _macros(language)["tested_question"], dict(pointers)
    return b"".join(question(test, *by_test.get(test, ())) for test in part.tests)


@cache
def _macros(language: Language) -> _Macros:
    path = TEMPLATES / "feedback.html"
    environment = page_environment(path)
    environment.filters.update(
        out_of=_out_of,
        grade=_grade,
        heat=_heat_cell,
        standing=section_standing,
    )
    module = environment.get_template(path.name).make_module(
        {"language": language, "words": words_in(language)}
    )
    macros = {n: each for n, each in vars(module).items() if isinstance(each, jinja2.runtime.Macro)}
    return {name: _remembered(macro) for name, macro in macros.items()}


def _remembered(macro: Callable[..., str]) -> Callable[..., bytes]:
    return lru_cache(REMEMBERED)(lambda *arguments: macro(*arguments).encode())


def _tests_by_mistake(feedback: Feedback) -> dict[RoutedMistake, list[str]]:
    """Each cause, the most likely first, with the titles of the tests that it fails."""
    titles: dict[RoutedMistake, list[str]] = {item: [] for item in feedback.score.mistakes}
    for item, test in feedback.failures:
        titles[item].append(feedback.local(test.result.outcome.title))
    return titles


def _out_of(earned: Fraction | None, worth: Fraction | Decimal) -> Markup:
    return Markup(f'<span class="points"><b>{rounded(earned)}</b> / {rounded(worth)}</span>')


def _grade(earned: Fraction | float | None, worth: Fraction | float) -> str:
    if earned is None:
        return "unknown"
    return "full" if earned == worth else "part" if earned else "none"


def _heat_cell(weight: float | None) -> Markup:
    """A weight that is not a number from 0 to 1 is flagged instead of shaded."""
    if weight is None or not -0.005 < weight < 1.005:
        return Markup(f'<td class="odd">{"NaN" if weight is None else f"{weight:.2g}"}</td>')
    kind = "zero" if weight == 0 else "dark" if weight > 0.6 else "light"
    return Markup(f'<td class="{kind}" style="--weight:{weight:.2f}">{abs(weight):.2f}</td>')
