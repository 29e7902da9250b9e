"""`results.json` in Gradescope's format.

Whatever is `visible` is built from visible tests and from problems of form alone. It therefore
cannot tell a right hidden answer from a wrong one, and resubmitting is no way to guess.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from attention_grader.feedback.content import (
    REMEMBERED,
    REMEMBERED_RUNS,
    Feedback,
    ManualMark,
    localised,
    probe_output,
    probe_run,
    said,
    section_standing,
)
from attention_grader.feedback.display import number, printable
from attention_grader.numerals import rounded
from attention_grader.scoring.findings import ProbeRun
from attention_grader.scoring.rubric import Route, Section, Visibility
from attention_grader.scoring.score import RoutedMistake, ScoredTest, SectionScore, exact, known_sum
from attention_grader.text import Language, Text

Json = dict[str, Any]


def gradescope_results(feedback: Feedback, outlined: Collection[str] = ()) -> Json:
    """Marks of `outlined` questions decide the verdict, but Gradescope adds their points itself.

    Students share equal entries, so only the summary may be changed afterwards.
    """
    return _ResultsFile(feedback, outlined).as_json()


class _ResultsFile:
    def __init__(self, feedback: Feedback, outlined: Collection[str]) -> None:
        self.feedback = feedback
        self.rubric = feedback.rubric
        self.score = feedback.score
        self.say = feedback.say
        self.local = feedback.local
        self.language = feedback.language
        self.outlined = outlined
        self.explained_in = self._where_each_mistake_is_explained()

    def as_json(self) -> Json:
        # The details are those of a late resubmission even where the punctual one counts, or
        # seeing which of the two is shown would tell whose hidden answers are better.
        beaten = self.feedback.attempt.beaten
        shown = (
            _ResultsFile(Feedback(self.feedback.standing, beaten), self.outlined)
            if beaten
            else self
        )
        total = self.score.total
        if self.outlined:
            total -= known_sum(map(self.score.unadjusted.get, self.outlined))
        entries = [self._summary()]
        for part in shown.score.sections.values():
            automatic = part.section.scored_by == "autograder"
            entries += shown._tested_section(part) if automatic else shown._marked_section(part)
        if changes := self._changes_to_total():
            # One entry for all that `score` has beside the questions' own points.
            points = total - known_sum(map(shown._awarded, shown.score.sections.values()))
            entry = _entry(self.say("changes_to_total"), changes, "after_published", "adjustments")
            entries.append(entry | _points(points, Fraction()))
        if (next_steps := shown._next_steps())["output"]:
            entries.append(next_steps)
        return {
            "score": number(total),
            "output": shown._overview(self.feedback.passed_over()),
            # Gradescope renders some formats as HTML; in `text`, a student's words stay words.
            "output_format": "text",
            "test_output_format": "text",
            "test_name_format": "text",
            "visibility": "visible",
            "stdout_visibility": "hidden",
            "tests": entries,
        }

    def _awarded(self, part: SectionScore) -> Fraction | None:
        """A section's known points before adjustments, but for those that Gradescope adds."""
        if not (self.outlined or self.feedback.attempt.terms.adjusted):
            return part.score
        own = [
            p for name, p in part.unadjusted.items() if p is not None and name not in self.outlined
        ]
        return known_sum(own) if own else None

    def _changes_to_total(self) -> str:
        feedback = self.feedback
        capped = feedback.attempts()[-1:] if self.score.over_cap else []
        return "\n".join([*feedback.adjustments(), *feedback.lateness(), *capped])

    def _overview(self, passed_over: list[str]) -> str:
        feedback = self.feedback
        opening = feedback.problem() or [self.say("overview")]
        return _paragraphs(
            *passed_over,
            *opening,
            _bullets(self.say("form_problems"), feedback.form_problems(), numbered=True),
            _bullets(self.say("notes"), feedback.notes()),
        )

    def _summary(self) -> Json:
        score = self.score
        sections = [
            _section_line(part, key in score.untried, self.language)
            for key, part in score.sections.items()
        ]
        total = self.say(
            "total_line", score=rounded(score.total), max_score=rounded(self.rubric.points)
        )
        output = _paragraphs(
            "\n".join([self.feedback.verdict, *self.feedback.verdict_reasons]),
            _bullets(total, sections),
            _bullets(self.say("attempts"), self.feedback.attempts()),
            _comment(self.feedback.comment(), self.language),
            self._routes(score.routes),
        )
        entry = _entry(self.say("summary"), output, "after_published", "summary")
        if score.verdict in ("pass", "fail"):
            entry["status"] = _status(score.verdict == "pass")
        return entry | {"extra_data": self._summary_data()}

    def _summary_data(self) -> Json:
        score = self.score
        causes = dict.fromkeys((m.section, m.mistake.family, m.route) for m in score.mistakes)
        return {
            "sections": {key: _section_data(part) for key, part in score.sections.items()},
            "status": self.feedback.status,
            **{f"{key}_passed": passed for key, passed in score.passed.items()},
            "total": number(score.total),
            "verdict": score.stated_verdict,
            **({} if score.has_pass_rule else {"final": score.verdict == "final"}),
            "mistakes": [
                {"section": section, "family": family, "route": route}
                for section, family, route in causes
            ],
        }

    def _tested_section(self, part: SectionScore) -> Sequence[Json]:
        if self.rubric.from_otter:
            return [e for name in part.questions for e in self._tested_question(part.key, name)]
        causes = (*[self._causes(part.key, test) for test in part.faulted],)
        return _test_entries(part, causes, self.language)

    def _tested_question(self, key: str, question: str) -> Iterator[Json]:
        """Its points wait for publication if any test does. The others are then shown apart."""
        section, part = self.rubric.sections[key], self.score.sections[key]
        tests = [test for test in part.tests if test.result.question == question]
        public = [test for test in tests if self._visibility(key, test) == "visible"]
        if public and public != tests:
            yield self._tests(self.say("public_tests", question=question), key, public, "visible")
        visibility = section.visibility if public == tests else "after_published"
        earned = part.unadjusted[question] or Fraction()
        points = _points(earned, Fraction(section.questions[question]))
        yield self._tests(question, key, tests, visibility) | points

    def _tests(self, name: str, key: str, tests: list[ScoredTest], visibility: Visibility) -> Json:
        passed = [test.result.outcome.credit == 1 for test in tests]
        results = [
            _paragraphs(
                self.say("test_passed" if ok else "test_failed", test=test.result.outcome.title),
                *self._causes(key, test),
                *map(self.local, test.result.outcome.remarks),
            )
            for test, ok in zip(tests, passed, strict=True)
        ]
        entry = _entry(name, "\n\n".join(results) or self.say("not_run"), visibility, key)
        return entry | {"status": _status(bool(tests) and all(passed))}

    def _causes(self, key: str, test: ScoredTest) -> tuple[str, ...]:
        """A paragraph on each reason why the test fails."""
        outcome = test.result.outcome
        if not (outcome.form_problem or outcome.mistakes):
            return ()
        section, causes = self.rubric.sections[key], []
        for item in self.feedback.mistakes_of(key, test):
            home = self.explained_in[item]
            if home is test:
                causes.append(self._mistake(item))
            else:
                causes.append(self.say("same_cause", test=_test_name(section, home, self.language)))
        return self.feedback.see_first_fixes(outcome.form_problem), *causes

    def _mistake(self, item: RoutedMistake) -> str:
        route = self.rubric.routes[item.route] if item.route else None
        return _mistake(item, route, self.language)

    def _marked_section(self, part: SectionScore) -> Iterator[Json]:
        probes, language = self.feedback.probes, self.language
        for probe in [probes[name] for name in part.questions if name in probes]:
            pointer = self.feedback.see_first_fixes(probe.form_problem)
            own = probe.name, probe.summary, probe.runs
            yield _probe_entry(part.key, part.section.title, *own, pointer, language)
        points = part.section.questions
        offered = sum([points[name] for name in points if name not in self.outlined])
        awarded = self._awarded(part)
        yield _marks_entry(part, self.feedback.marks_in(part), awarded, offered, language)

    def _next_steps(self) -> Json:
        visible = [
            item
            for item, test in self.explained_in.items()
            if self._visibility(item.section, test) == "visible"
        ]
        visible.sort(key=lambda item: item.mistake.rank)
        routes = [item.route for item in visible if item.route]
        routes += [key for key, route in self.rubric.routes.items() if route.always]
        output = _paragraphs(self._routes(routes), _plan(self.rubric.review_plan, self.language))
        return _entry(self.say("next_steps"), output, "visible", "review")

    def _routes(self, keys: Iterable[str]) -> str:
        return _routes(tuple(self.rubric.routes[key] for key in dict.fromkeys(keys)), self.language)

    def _where_each_mistake_is_explained(self) -> dict[RoutedMistake, ScoredTest]:
        """In the first test that it fails; a visible one if any, so that no pointer dangles."""

        def is_hidden(failure: tuple[RoutedMistake, ScoredTest]) -> bool:
            return self._visibility(failure[0].section, failure[1]) != "visible"

        homes: dict[RoutedMistake, ScoredTest] = {}
        for item, test in sorted(self.feedback.failures, key=is_hidden):
            homes.setdefault(item, test)
        return homes

    def _visibility(self, key: str, test: ScoredTest) -> Visibility:
        return _visibility(self.rubric.sections[key], test)


@lru_cache(REMEMBERED)
def _section_line(part: SectionScore, is_untried: bool, language: Language) -> str:
    standing = section_standing(part, is_untried, language)
    return said(
        language,
        "section_line" if standing else "section_points",
        title=part.section.title,
        score=rounded(None if is_untried else part.score),
        max_score=rounded(part.max_score),
        standing=standing,
    )


@lru_cache(REMEMBERED)
def _section_data(part: SectionScore) -> Json:
    earned = None if part.score is None else number(part.score)
    return {"score": earned, "max_score": number(part.max_score), "met": part.met}


@lru_cache(REMEMBERED)
def _test_entries(
    part: SectionScore, causes: tuple[tuple[str, ...], ...], language: Language
) -> list[Json]:
    """`causes` are those of each of the faulted tests."""
    key, section, by_test = part.key, part.section, dict(zip(part.faulted, causes, strict=True))
    entries = [_test_entry(key, section, t, by_test.get(t, ()), language) for t in part.tests]
    if untested := part.untested:
        title, output = localised(section.title, language), said(language, "not_run")
        entries.append(
            _entry(title, output, section.visibility, key) | _points(Fraction(), untested)
        )
    return entries


@lru_cache(REMEMBERED)
def _test_entry(
    key: str, section: Section, test: ScoredTest, causes: tuple[str, ...], language: Language
) -> Json:
    outcome = test.result.outcome
    output = _paragraphs(*causes, *(localised(remark, language) for remark in outcome.remarks))
    entry = _entry(_test_name(section, test, language), output, _visibility(section, test), key)
    return entry | _points(test.score, test.max_score) | {"status": _status(outcome.credit == 1)}


def _test_name(section: Section, test: ScoredTest, language: Language) -> str:
    return said(language, "labelled", label=section.title, value=test.result.outcome.title)


def _visibility(section: Section, test: ScoredTest) -> Visibility:
    return "after_published" if test.result.withheld else section.visibility


@lru_cache(REMEMBERED)
def _mistake(item: RoutedMistake, route: Route | None, language: Language) -> str:
    lines = [localised(item.mistake.message, language)]
    lines += [
        _quoted(localised(exhibit.label, language), printable(exhibit.value))
        for exhibit in item.mistake.exhibits
    ]
    if route:
        link = route.link_in(language)
        lines.append(said(language, "go_back_to", title=route.title, link=link).rstrip())
    return "\n".join(lines)


@lru_cache(REMEMBERED)
def _marks_entry(
    part: SectionScore,
    marks: tuple[ManualMark, ...],
    awarded: Fraction | None,
    offered: Decimal,
    language: Language,
) -> Json:
    title = localised(part.section.title, language)
    worth = said(language, "marked_by_a_person", max_score=rounded(part.max_score))
    if not any(mark.score is not None or mark.stale or mark.comment for mark in marks):
        return _entry(title, worth, "visible", part.key)
    output = _bullets(worth, [_mark(mark, language) for mark in marks])
    entry = _entry(title, output, "after_published", part.key)
    if awarded is not None:
        entry |= _points(awarded, exact(offered))
    if part.met is not None:
        entry["status"] = _status(part.met)
    return entry


@lru_cache(REMEMBERED)
def _mark(mark: ManualMark, language: Language) -> str:
    if mark.score is None:
        points = said(language, "mark_stale" if mark.stale else "mark_missing")
    else:
        points = f"{rounded(mark.score)} / {rounded(mark.max_score)}"
    line = said(language, "labelled", label=mark.title, value=points)
    if mark.carried:
        line += f"\n{said(language, 'mark_carried')}"
    return f"{line}\n{_comment(mark.comment, language)}".rstrip()


@lru_cache(REMEMBERED_RUNS)
def _probe_entry(
    key: str,
    section: Text,
    probe: str,
    summary: Text,
    runs: tuple[ProbeRun, ...],
    pointer: str,
    language: Language,
) -> Json:
    output = _paragraphs(
        localised(summary, language),
        pointer,
        *[_quoted(localised(probe_run(run), language), probe_output(run)) for run in runs],
        said(language, "probe_is_evidence"),
    )
    name = said(language, "probe_name", section=localised(section, language), probe=probe)
    return _entry(name, output, "visible", key)


def _comment(comment: str, language: Language) -> str:
    return _quoted(said(language, "comment"), comment) if comment else ""


@lru_cache(REMEMBERED)
def _routes(routes: tuple[Route, ...], language: Language) -> str:
    lines = []
    for route in routes:
        line = said(language, "labelled", label=route.title, value=route.advice)
        link = route.link_in(language)
        lines.append(f"{line}\n{link}" if link else line)
    return _bullets(said(language, "routes"), lines)


@lru_cache(REMEMBERED)
def _plan(steps: tuple[Text, ...], language: Language) -> str:
    return _bullets(said(language, "review_plan"), [localised(step, language) for step in steps])


def _entry(name: str, output: str, visibility: Visibility, tag: str) -> Json:
    return {"name": name, "output": output, "visibility": visibility, "tags": [tag]}


def _points(score: Fraction, max_score: Fraction) -> Json:
    return {"score": number(score), "max_score": number(max_score)}


def _status(passed: bool) -> str:
    return "passed" if passed else "failed"


def _paragraphs(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, dict.fromkeys(paragraphs)))


def _bullets(heading: str, items: list[str], *, numbered: bool = False) -> str:
    if not items:
        return ""
    lines = [heading]
    for place, item in enumerate(items, start=1):
        mark = f"{place}. " if numbered else "- "
        lines.append(mark + item.replace("\n", "\n" + " " * len(mark)))
    return "\n".join(lines)


def _quoted(label: str, value: str) -> str:
    lines = [f"    {line}" if line.strip() else line for line in value.splitlines(keepends=True)]
    return f"{label}\n{''.join(lines)}".rstrip()
