"""`feedback.html`: one self-contained page that shows a student everything."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache, partial

import jinja2
from markupsafe import Markup

from attention_grader.feedback.content import (
    REMEMBERED,
    Feedback,
    ManualQuestion,
    probe_output,
    probe_run,
    words_in,
)
from attention_grader.feedback.html import TEMPLATES, page_environment
from attention_grader.intake.models import Person
from attention_grader.scoring.score import RoutedMistake
from attention_grader.text import Language, figure


def feedback_page(feedback: Feedback, person: Person) -> str:
    template = _template(feedback.language)
    return template.render(
        feedback=feedback,
        rubric=feedback.rubric,
        score=feedback.score,
        language=feedback.language,
        words=feedback.words,
        say=feedback.say,
        person=person,
        mistakes=_tests_by_mistake(feedback),
        layout=_Layout(feedback, template.environment.filters),
    )


class _Layout:
    """The lists on the page, made of the macros of `parts.html`. Jinja's loops are slower."""

    def __init__(self, feedback: Feedback, parts: dict[str, Callable[..., Markup]]) -> None:
        self._feedback, self._parts = feedback, parts
        self._rubric, self._score = feedback.rubric, feedback.score

    def notice(self, heading: str, lines: list[str], tag: str = "ul") -> Markup:
        return self._parts["notice"](heading, tuple(lines), tag)

    def score_rows(self) -> Markup:
        standing, score = self._feedback.section_standing, self._score
        row, sections = self._parts["score_row"], self._rubric.sections
        return _joined(
            row(key, sections[key], standing(key), score.earned(key), part.met)
            for key, part in score.sections.items()
        )

    def heatmaps(self) -> Markup:
        tests = self._feedback.findings.tests if self._feedback.findings else ()
        groups = dict.fromkeys(test.outcome.heatmaps for test in tests if test.outcome.heatmaps)
        return _joined(self._parts["heatmaps"](group, n) for n, group in enumerate(groups, start=1))

    def section_start(self, key: str) -> Markup:
        """Tests that are all right are folded away."""
        part, section = self._score.sections[key], self._rubric.sections[key]
        is_open = not part.tests or part.score != part.max_score
        return self._parts["section_start"](key, section, self._score.earned(key), is_open)

    def manual_questions(self, key: str) -> Markup:
        return _joined(map(self._manual_question, self._feedback.manual_questions[key]))

    def tested_questions(self, key: str) -> Markup:
        return _joined(self._tested_questions(key))

    def what_next(self) -> Markup:
        routes = tuple(self._rubric.routes[key] for key in self._score.routes)
        return self._parts["what_next"](routes, self._rubric.review_plan)

    def _manual_question(self, question: ManualQuestion) -> str:
        parts, probe = self._parts, question.probe
        pieces = [
            parts["mark"](
                question.title, question.score, question.max_score, question.stale, question.carried
            ),
            parts["comment"](question.comment) if question.comment else "",
            parts["answer"](question.answer) if question.answer else "",
        ]
        if probe:
            runs = map(parts["probe_run"], probe.runs)
            pieces += (parts["probe_start"](probe.name, probe.summary), *runs, "</details>\n")
        return f'<div class="question">\n{"".join(pieces)}</div>\n'

    def _tested_questions(self, key: str) -> Iterator[Markup]:
        feedback, tests = self._feedback, self._score.sections[key].tests
        question, adjusted = self._parts["tested_question"], feedback.attempt.adjustments
        # An adjustment is shown under its question's last test.
        last = {test.result.question: test for test in tests} if adjusted else {}
        for test in tests:
            name, outcome = test.result.question, test.result.outcome
            if not (outcome.form_problem or outcome.mistakes or name in adjusted):
                yield question(test)
                continue
            yield question(
                test,
                feedback.see_first_fixes(outcome.form_problem),
                tuple(map(self._link, feedback.mistakes_of(key, test))),
                feedback.adjustment(name) if name in adjusted and last[name] is test else "",
            )

    def _link(self, item: RoutedMistake) -> tuple[int, str]:
        number, family = self._score.mistakes.index(item) + 1, self._feedback.family(item.mistake)
        return number, self._feedback.say("see_mistake", number=number, family=family)


@cache
def _template(language: Language) -> jinja2.Template:
    """The macros of `parts.html` are its filters, which Jinja calls far faster than a macro."""
    path = TEMPLATES / "feedback.html"
    environment = page_environment(path)
    environment.filters.update(
        out_of=_out_of, grade=_grade, heat=_heat_cell, what_happened=probe_run, output=probe_output
    )
    parts = environment.get_template("parts.html").make_module(
        {"language": language, "words": words_in(language)}
    )
    for name, macro in vars(parts).items():
        if isinstance(macro, jinja2.runtime.Macro):
            environment.filters[name] = lru_cache(REMEMBERED)(partial(macro))
    return environment.get_template(path.name)


def _joined(parts: Iterable[str]) -> Markup:
    return Markup("".join(parts))


def _tests_by_mistake(feedback: Feedback) -> dict[RoutedMistake, list[str]]:
    """Each cause, the most likely first, with the titles of the tests that it fails."""
    titles: dict[RoutedMistake, list[str]] = {item: [] for item in feedback.score.mistakes}
    for item, test in feedback.failures:
        titles[item].append(feedback.local(test.result.outcome.title))
    return titles


def _out_of(earned: Fraction | None, worth: Fraction | Decimal) -> Markup:
    return Markup(f'<span class="points"><b>{figure(earned)}</b> / {figure(worth)}</span>')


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
