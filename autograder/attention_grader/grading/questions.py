"""A paper's tests, ready to run, and what they find in one submission."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attention_grader.grading.bundle import Bundle, ScoredQuestion
from attention_grader.grading.notes import say
from attention_grader.grading.otter_tests.formats import prepare
from attention_grader.grading.otter_tests.running import OtterTest, OtterTests
from attention_grader.grading.otter_tests.scope import COMMON
from attention_grader.judging.judge import Judge
from attention_grader.scoring.findings import Outcome, TestResult
from attention_grader.text import Language

_ALL_TESTS = "all_tests"


class Questions:
    """In one language. A test either takes `chapter`, or is an ordinary Otter test."""

    def __init__(self, bundle: Bundle, language: Language) -> None:
        self._questions = [
            (each.chinese if each.chinese and language == "zh" else each, each.withheld)
            for each in bundle.questions
        ]
        self.otter_tests: list[OtterTest] = []
        self._chapter_tests: dict[tuple[str, str], Callable[..., Any]] = {}
        given = bundle.otter.given if bundle.otter else COMMON
        for question, _ in self._questions:
            defined: dict[str, Any] = {}
            exec(compile(question.source, f"tests of {question.name}", "exec"), defined)
            for case in question.cases:
                function = defined.get(case.function)
                names = inspect.signature(function).parameters if function else case.needs
                if function and "chapter" in names and not bundle.otter:
                    self._chapter_tests[question.name, case.function] = function
                else:
                    needs = [name for name in names if name != "env" and name not in given]
                    if case.hidden and bundle.otter:
                        # Telling at once that it is missing would give away a name of the solution.
                        needs = [name for name in needs if _is_asked_for(name, bundle)]
                    self.otter_tests.append(OtterTest(question, case, needs))
                    prepare(question.source, case.doctest)

    def ask_chapter(self, judge: Judge) -> dict[tuple[str, str], Outcome]:
        outcomes = {key: function(judge) for key, function in self._chapter_tests.items()}
        for (_, function), outcome in outcomes.items():
            if not isinstance(outcome, Outcome):
                raise TypeError(f"{function} must `return` what `chapter` gives it")
        return outcomes

    def results(
        self, of_chapter: dict[tuple[str, str], Outcome], otter: OtterTests
    ) -> Iterator[TestResult]:
        for question, withheld in self._questions:
            results = []
            for case in question.cases:
                key = question.name, case.function
                outcome = of_chapter.get(key) or otter.outcomes[key]
                weight = 0 if question.all_or_nothing else case.weight
                hidden = withheld if key in of_chapter else case.hidden
                results.append(TestResult(*key, weight, outcome, hidden))
            yield from results
            if question.all_or_nothing:
                yield _all_or_nothing(question, results)


def _is_asked_for(name: str, bundle: Bundle) -> bool:
    word = re.compile(rf"\b{re.escape(name)}\b", re.ASCII)
    return any(word.search(c.source) for cells in bundle.handout.cells.values() for c in cells)


def _all_or_nothing(question: ScoredQuestion, results: Sequence[TestResult]) -> TestResult:
    credit = min(result.outcome.credit for result in results)
    outcome = Outcome(credit, say("all-tests", question=question.name))
    return TestResult(question.name, _ALL_TESTS, 1, outcome, any(r.withheld for r in results))
