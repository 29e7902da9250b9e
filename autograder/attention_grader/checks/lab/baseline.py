"""The student's `baseline_output` and `baseline_weights`, and the heatmaps that go with them."""

import math

from attention_grader.checks.lab.arrays import Array, all_close, as_array
from attention_grader.checks.lab.assertions import Shortfall
from attention_grader.checks.lab.cases import ATTENTION, HiddenCases
from attention_grader.checks.lab.diagnosis.causes import EVIDENCE_RANK, UNKNOWN_RANK
from attention_grader.checks.lab.functions import Functions
from attention_grader.checks.lab.properties import right_on_ordinary_scores
from attention_grader.checks.lab.scenes import scenes_of
from attention_grader.checks.lab.wording import describe_missing, say
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import UNKNOWN_FAMILY, Heatmap, Mistake
from attention_grader.text import Text, join

NAMES = "baseline_output", "baseline_weights"
# Values rounded to four decimals count, and so does an output worked out from such weights.
ROUNDING = 3e-4


def baseline_shortfall(
    student: Student, cases: HiddenCases, functions: Functions
) -> Shortfall | None:
    found, problems = [], []
    for name in NAMES:
        binding = student.binding(name)
        found.append(as_array(binding.value) if binding else None)
        if binding is None or binding.value is ...:
            problems.append(describe_missing(student, name))
        elif found[-1] is None:
            problems.append(say("baseline.not_numbers", name=name))
    if problems and not _failed_in_own_function(student, functions):
        return Shortfall(form_problem=join(*problems))

    example = cases.example
    if all_close(found, example.expected, ROUNDING):
        return None
    if not right_on_ordinary_scores(functions):
        return Shortfall(remark=say("baseline.own_function"))
    if all_close(found, example.expected[::-1], ROUNDING):
        return Shortfall(Mistake("interface", say("baseline.swapped"), rank=EVIDENCE_RANK))
    unmasked = cases.oracle(ATTENTION).function(*example.call.args, causal=False)
    if all_close(found, unmasked, ROUNDING):
        return Shortfall(Mistake("mask-missing", say("baseline.unmasked"), rank=EVIDENCE_RANK))
    return Shortfall(Mistake(UNKNOWN_FAMILY, say("baseline.other"), rank=UNKNOWN_RANK))


def _failed_in_own_function(student: Student, functions: Functions) -> bool:
    """Whether the values are missing only through a mistake that is reported by itself."""
    if functions.unwritten or right_on_ordinary_scores(functions):
        return False
    failures = map(student.why_missing, NAMES)
    return all(failure and not failure.missing_name for failure in failures)


def heatmaps(functions: Functions) -> tuple[Heatmap, ...]:
    """On a hidden input, since the weights of the two tokens are an answer to the derivation."""
    seen = scenes_of(functions.seen[ATTENTION])[0].masked
    if seen.weights is None:
        return ()
    return (
        _heatmap(say("heatmap.found"), seen.weights),
        _heatmap(say("heatmap.expected"), seen.case.expected[-1]),
    )


def _heatmap(title: Text, weights: Array) -> Heatmap:
    rows = (
        tuple(
            round(min(max(weight, 0.0), 1.0), 4) if math.isfinite(weight) else None
            for weight in row
        )
        for row in weights.tolist()
    )
    return Heatmap(title, tuple(rows))
