"""The student's `baseline_output` and `baseline_weights`, and the heatmaps that go with them."""

import math

from attention_grader.authoring import (
    Array,
    Cause,
    Heatmap,
    Shortfall,
    StudentWork,
    Wording,
    all_close,
    as_array,
    join,
)
from solutions.lab.cases import ATTENTION, two_tokens
from solutions.lab.observations import mask_pairs, plain_pair
from solutions.lab.properties import right_on_ordinary_scores
from solutions.oracle import single_head_attention

NAMES = "baseline_output", "baseline_weights"
# Values rounded to four decimals count, and so does an output worked out from such weights.
ROUNDING = 3e-4


def baseline_shortfall(work: StudentWork) -> Shortfall | None:
    student, say = work.student, work.say
    found, problems = [], []
    for name in NAMES:
        binding = student.binding(name)
        found.append(as_array(binding.value) if binding else None)
        if binding is None or binding.value is ...:
            problems.append(say.missing(student, name))
        elif found[-1] is None:
            problems.append(say("baseline.not_numbers", name=name))
    if problems and not _failed_in_own_function(work):
        return Shortfall(form_problem=join(*problems))

    Q, K, V = two_tokens(work.functions[ATTENTION].given)
    expected = single_head_attention(Q, K, V)
    if all_close(found, expected, ROUNDING):
        return None
    if not right_on_ordinary_scores(work):
        return Shortfall(remark=say("baseline.own_function"))
    cause = Cause("unknown.baseline")
    if all_close(found, expected[::-1], ROUNDING):
        cause = Cause("interface.baseline_swapped", certain=False)
    elif all_close(found, single_head_attention(Q, K, V, causal=False), ROUNDING):
        cause = Cause("mask-missing.baseline", certain=False)
    return Shortfall(cause.as_mistake(say.cause(cause)))


def _failed_in_own_function(work: StudentWork) -> bool:
    """Whether the values are missing only through a mistake that is reported by itself."""
    if work.unwritten or right_on_ordinary_scores(work):
        return False
    failures = map(work.student.why_missing, NAMES)
    return all(failure and not failure.missing_name for failure in failures)


def heatmaps(work: StudentWork) -> tuple[Heatmap, ...]:
    """On a hidden input, since the weights of the two tokens are an answer to the derivation."""
    seen = plain_pair(mask_pairs(work.seen[ATTENTION])).masked
    if seen.weights is None:
        return ()
    return (
        _heatmap("heatmap.found", seen.weights, work.say),
        _heatmap("heatmap.expected", seen.case.expected[-1], work.say),
    )


def _heatmap(title: str, weights: Array, say: Wording) -> Heatmap:
    rows = (
        tuple(
            round(min(max(weight, 0.0), 1.0), 4) if math.isfinite(weight) else None
            for weight in row
        )
        for row in weights.tolist()
    )
    return Heatmap(say(title), tuple(rows), say("heatmap.heading"), say("heatmap.legend"))
