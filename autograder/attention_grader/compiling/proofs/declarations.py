"""The proof that a course's hidden inputs tell its right and wrong versions apart."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from attention_grader.compiling.sources.code import running
from attention_grader.compiling.variants import draw_given
from attention_grader.errors import Problems, UserError
from attention_grader.judging.comparing import matches, quietly
from attention_grader.judging.derivation import Derivation
from attention_grader.judging.diagnosis import from_wrong_versions
from attention_grader.judging.forms import MOST_ENTRIES
from attention_grader.judging.functions import GradedFunction
from attention_grader.judging.given import as_given
from attention_grader.judging.judge import Exam
from attention_grader.judging.observing import Function, HiddenInput, version_reply
from attention_grader.judging.slips import error_line
from attention_grader.judging.work import StudentWork
from attention_grader.sandbox.calls import Binding, Call, Failure, Reply

# A slip may coincide with the right answer on one variant's numbers, but not on so many.
_VARIANTS_TRIED = 8


@quietly()
def prove_declarations(exam: Exam, problems: Problems, *, hooks: bool) -> None:
    """Without `hooks` these are not run, since they need the course's messages."""
    first_drawn = {function: function.hidden for function in exam.chapter.functions.values()}
    exam.draw_inputs()
    for function, earlier in first_drawn.items():
        with problems.noting(), running(function.place):
            _check_inputs(function, earlier)
            problems.add(*_wrong_version_problems(function), *_check_problems(exam, function))
            if hooks:
                _run_hooks(exam, function)
    for derivation in exam.chapter.derivations:
        with problems.noting(), running("solutions/"):
            problems.add(*_step_problems(exam, derivation))


def _check_inputs(function: GradedFunction, earlier: Sequence[HiddenInput]) -> None:
    if not function.hidden:
        raise UserError(
            f"{function.place}: {function.name} has no hidden inputs, so anything would pass. "
            "Add a generator under its `inputs` decorator."
        )
    for number, case in enumerate(function.hidden, start=1):
        if not function.observe_version(function.reference, case).right:
            raise UserError(
                f"{function.place}: on hidden input {number} ({case.feature}), {function.name} "
                "gives NaN, an object, or another result each time, so nobody could match it. "
                "Mend the reference or that input."
            )
    for case, again in zip(earlier, function.hidden, strict=True):
        if not matches(case.expected, again.expected, function.tolerance):
            raise UserError(
                f"{function.place}: {function.name} gets another input each time, so a regrade "
                "could differ. Take every random number from `draw`."
            )


def _wrong_version_problems(function: GradedFunction) -> Iterator[str]:
    """Each must be named as itself if a student writes it."""
    for version in function.wrong_versions:
        seen = [function.observe_version(version.function, case) for case in function.hidden]
        about = f"{version.place}: the wrong version `{version.keys[0]}` of {function.name}"
        errors = [one.failure for one in seen if one.failure]
        if all(one.right for one in seen):
            yield f"{about} is right on every hidden input. Add an input that shows its mistake."
        elif len(errors) == len(seen):
            yield (
                f"{about} raises on every hidden input ({errors[0].exception}: "
                f"{' '.join(errors[0].message.split())}). Mend it, or add an input on which it "
                "runs, such as one whose sizes are all equal."
            )
        elif (named := [c.key for c in from_wrong_versions(seen, function)]) != [*version.keys]:
            yield (
                f"{about} gives the same results as `{'` and `'.join(named)}` on every hidden "
                "input. Add an input that tells them apart, or give both one key."
            )


def _check_problems(exam: Exam, function: GradedFunction) -> Iterator[str]:
    plain = [case for case in function.hidden if case.feature == "plain"]
    for check in (check for check in exam.chapter.checks if check.of is function):
        if not check.planted:
            yield f"{check.place}: {check.name} has no planted bug to catch. Add one."
        for bug in check.suite.bugs:
            handed_over = partial(check.suite.call, bug)
            failures = [version_reply(handed_over, case.call).failure for case in plain]
            if failure := all(failures) and next(iter(failures), None):
                yield (
                    f"{check.place}: planted bug {bug.__name__} raises ({error_line(failure)}), "
                    "so a check that asserts nothing would catch it. Make it return a wrong result."
                )
        for version in check.suite.right:
            handed_over = partial(check.suite.call, version)
            if not all(function.observe_version(handed_over, case).right for case in plain):
                yield (
                    f"{check.place}: the right version {version.__name__} is not right on the "
                    f"plain inputs of {function.name}. Mend it, or what `accepts` returns."
                )


class _Versions:
    """A student whose functions are the course's own versions, and who has answered no more."""

    def __init__(self, versions: Mapping[str, Function]) -> None:
        self._versions = versions

    def binding(self, name: str) -> Binding | None:
        return None

    def why_missing(self, name: str) -> Failure | None:
        return None

    def call(self, name: str, calls: Sequence[Call], **options: Any) -> list[Reply]:
        return [version_reply(self._versions[name], call) for call in calls]


def _run_hooks(exam: Exam, function: GradedFunction) -> None:
    """Grading passes over a hook that raises, so only this run tells its author of a slip."""
    chapter = exam.chapter
    planted = (
        partial(c.suite.call, bug)
        for c in chapter.checks
        if c.of is function
        for bug in c.suite.bugs
    )
    wrong = next((version.function for version in function.wrong_versions), next(planted, None))
    references = {name: each.reference for name, each in chapter.functions.items()}
    student = _Versions(references | {function.name: wrong or (lambda *args, **kwargs: 0.0)})
    work = StudentWork(student, chapter.functions, exam.given, exam.say)
    if function.diagnose and function.name in work.faulty:
        for cause in function.diagnose(work.seen[function.name], work.functions[function.name]):
            exam.say.cause(cause, name=function.name)
    if function.smaller:
        list(function.smaller(*function.hidden[0].call.args))
    for piece in (piece for piece in chapter.pieces.values() if function in piece.of):
        for hook in filter(None, (piece.holds, piece.values, piece.heatmaps)):
            hook(work)


def _step_problems(exam: Exam, derivation: Derivation) -> Iterator[str]:
    inputs = derivation.inputs(exam.given)
    for name, numbers in derivation.work_out(inputs).items():
        if np.isnan(numbers).any() or not 0 < numbers.size <= MOST_ENTRIES:
            place = derivation.steps[name].place
            yield f"{place}: {name} must be 1 to {MOST_ENTRIES} numbers, without NaN. Mend it."
    alike = _coinciding_slips(derivation, inputs)
    for number in range(1, _VARIANTS_TRIED):
        if alike:
            others = derivation.inputs(as_given(draw_given(exam.chapter, number, b"")))
            alike &= _coinciding_slips(derivation, others)
    for name, key, other in sorted(alike):
        yield (
            f"{derivation.steps[name].place}: in {name}, the slip `{key}` gives the same numbers "
            f"as {other}. Choose given values that tell them apart, or remove it."
        )


def _coinciding_slips(derivation: Derivation, inputs: Any) -> set[tuple[str, str, str]]:
    right, alike = derivation.work_out(inputs), set()
    for name, step in derivation.steps.items():
        earlier = {"the right answer": right[name]}
        for key, slip in step.slips.items():
            numbers = step.asked(slip(inputs, right))
            alike |= {
                (name, key, k) for k, own in earlier.items() if derivation.agrees(numbers, own)
            }
            earlier[f"`{key}`"] = numbers
    return alike
