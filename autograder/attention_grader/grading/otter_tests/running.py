"""One submission's Otter tests, in an order that keeps the hidden ones secret.

A student's function can remember what a hidden test gave it, and say so later. So all that is
shown at once comes first: which answers are missing, and then each question's public tests.
"""

import contextlib
import hashlib
import random
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from attention_grader.grading.bundle import Bundle, ScoredCase, ScoredQuestion
from attention_grader.grading.notes import say
from attention_grader.grading.otter_course import OtterCourse
from attention_grader.grading.otter_tests import outcomes
from attention_grader.grading.otter_tests.formats import TestRun
from attention_grader.grading.otter_tests.limiting import memory_limit, time_limit
from attention_grader.grading.otter_tests.scope import COMMON, Scope, compiled
from attention_grader.grading.otter_tests.surroundings import (
    files_named_in,
    replaced_builtins,
    temporary_folder,
)
from attention_grader.judging.wording import Wording
from attention_grader.limits import MB
from attention_grader.sandbox.launch import SandboxError
from attention_grader.sandbox.objects.link import Link, NoEvidence
from attention_grader.sandbox.session import Session
from attention_grader.scoring.findings import Outcome
from attention_grader.text import Text

HandedOver = dict[str, tuple[str, ...]]


class OtterTest(NamedTuple):
    question: ScoredQuestion
    case: ScoredCase
    # The student's names that it cannot do without.
    needs: Sequence[str]

    @property
    def key(self) -> tuple[str, str]:
        return self.question.name, self.case.function


class OtterTests:
    """Call `run_shown`, then whatever else is shown at once, and last `run_rest`.

    `learned` is only for the solution. It gets what `Bundle.handed_over` should be.
    """

    def __init__(
        self,
        tests: Sequence[OtterTest],
        bundle: Bundle,
        session: Session,
        wording: Wording,
        learned: HandedOver | None = None,
    ) -> None:
        self._tests, self._bundle, self._session = tests, bundle, session
        self._course = bundle.otter or OtterCourse(given=COMMON)
        self._wording, self._learned = wording, learned
        self._unanswered: dict[tuple[str, str], Text] = {}
        self._random_states: dict[str, tuple[Any, Any]] = {}
        self._is_the_courses: dict[str, bool] = {}
        # By each test's key.
        self.outcomes: dict[tuple[str, str], Outcome] = {}

    def run_shown(self) -> None:
        self._unanswered = dict(self._find_unanswered())
        has_hidden: set[str] = set()
        for test in self._tests:
            if test.case.hidden:
                has_hidden.add(test.question.name)
            elif test.question.name not in has_hidden:
                self.outcomes[test.key] = self._outcome(test, quotes_student=True)

    def run_rest(self) -> None:
        """A public test below a hidden one may rely on it, so it waits, and then only says no."""
        for test in self._tests:
            if test.key not in self.outcomes:
                self.outcomes[test.key] = self._outcome(test, quotes_student=test.case.hidden)

    def _find_unanswered(self) -> Iterator[tuple[tuple[str, str], Text]]:
        asked = [*{(t.question.name, name): None for t in self._tests for name in t.needs}]
        states: Any = ()
        with contextlib.suppress(Exception, NoEvidence):
            if asked:
                link = Link(self._session, ())
                link.begin("")
                states = (*link.do("states", *asked),)
        for (question, name), state in zip(asked, states, strict=False):
            if state in ("missing", "blank"):
                yield (question, name), self._why_unanswered(question, name, state)

    def _why_unanswered(self, question: str, name: str, state: str) -> Text:
        at_end = self._session.binding(name)
        failure = self._session.why_missing(name)
        if at_end and not (at_end.origin.is_blank or failure):
            key = "test-defined-late" if state == "missing" else "test-blank"
            return say(key, name=name, question=question)
        is_unexplained = (
            failure and failure.kind == "missing" and not (failure.line or failure.similar)
        )
        # An Otter handout often has only `...` where a name is to be defined.
        if is_unexplained and self._bundle.otter:
            return say("test-missing", name=name)
        return self._wording.missing(self._session, name)

    def _outcome(self, test: OtterTest, *, quotes_student: bool) -> Outcome:
        question, case = test.question.name, test.case
        problems = (self._unanswered.get((question, name)) for name in test.needs)
        # Only this is shown at once: how far a test gets may depend on the key.
        problem = next(filter(None, problems), None)
        if problem and not case.doctest:
            return Outcome(0, outcomes.title_of(question, case), form_problem=problem)
        error, line = self._try(test)
        if isinstance(error, NoEvidence) and error.reason == "restarted":
            # The notebook has run again, with the real matplotlib.
            error, line = self._try(test)
        if error is None:
            outcome = outcomes.passed(question, case)
        elif problem:
            outcome = Outcome(0, outcomes.title_of(question, case))
        else:
            outcome = outcomes.failed(question, case, error, line, quotes_student=quotes_student)
        return replace(outcome, form_problem=problem)

    def _try(self, test: OtterTest) -> tuple[BaseException | None, str]:
        """What made it fail, if anything did, and the example that was running."""
        question, case, course = test.question, test.case, self._course
        key, learned = "/".join(test.key), self._learned
        with self._own_random_state(question.name), _own_settings():
            handed_over = self._bundle.handed_over.get(key, ()) if learned is None else None
            link = Link(self._session, handed_over)
            answers = course.tested.get(question.name, test.needs)
            source = case.doctest or question.source
            scope = Scope(link, source, course, answers)
            answered = [n for n in test.needs if (question.name, n) not in self._unanswered]
            run, error = TestRun(scope), None
            try:
                with (
                    time_limit(self._session.time_a_test(), lambda: link.refuse("timeout")),
                    memory_limit(course.memory_mb * MB),
                    temporary_folder(source if self._bundle.otter else "") as temporary,
                ):
                    files = self._shared_files(source)
                    link.begin(question.name, files, temporary, replaced_builtins(source))
                    try:
                        for statement in course.display.get(question.name, ()):
                            exec(compiled(statement, "exec"), scope)
                        if case.doctest:
                            run.replay(case.doctest, answered)
                        else:
                            run.call(question.source, case.function)
                    finally:
                        link.finish()
            except (SandboxError, KeyboardInterrupt):
                raise
            except BaseException as raised:
                error = raised
        if learned is not None and link.handed_over:
            learned[key] = tuple(sorted({*learned.get(key, ()), *link.handed_over}))
        # Handles and their link refer to each other, and would keep large tables until collected.
        link.forget()
        scope.clear()
        return link.failure or error, run.line

    def _shared_files(self, source: str) -> list[str]:
        """Never a file of the course, from which a test may work out what it expects."""
        named = files_named_in(source) if self._bundle.otter else ()
        return [n for n in named if not self._is_the_courses.setdefault(n, Path(n).exists())]

    @contextlib.contextmanager
    def _own_random_state(self, question: str) -> Iterator[None]:
        """A question's tests draw one after another, from the seed that Otter would have set."""
        if states := self._random_states.get(question):
            random.setstate(states[0])
            np.random.set_state(states[1])
        else:
            stated = None if self._course.seed_variable else self._course.seed
            seed = _own_seed(self._bundle.seed) if stated is None else stated
            random.seed(seed)
            np.random.seed(seed)
        yield
        self._random_states[question] = random.getstate(), np.random.get_state()


def _own_seed(hidden_seed: str) -> int:
    """A digest, since the student's code gets to see the generators' state."""
    return int.from_bytes(hashlib.sha256(hidden_seed.encode()).digest()[:4], "big")


@contextlib.contextmanager
def _own_settings() -> Iterator[None]:
    """What one test sets must not reach the next, which may be an earlier question's."""
    shown = _display_options()
    with np.errstate(all="ignore"), np.printoptions(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield
        if _display_options() != shown:
            sys.modules["pandas"].reset_option("^display")


def _display_options() -> Mapping[str, Any]:
    pandas = sys.modules.get("pandas")
    return dict(pandas.options.display.d) if pandas else {}
