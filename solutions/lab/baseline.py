"""The student's `baseline_output` and `baseline_weights`, and the heatmaps that go with them."""

import math
from collections.abc import Sequence
from functools import lru_cache

from attention_grader.authoring import (
    Array,
    Cause,
    GradedFunction,
    Heatmap,
    HiddenInput,
    Input,
    Kept,
    StudentWork,
    Wording,
    all_close,
    wave,
    wave_source,
)
from solutions.lab.cases import ATTENTION, two_tokens
from solutions.oracle import single_head_attention

# Values rounded to four decimals count, and so does an output worked out from such weights.
ROUNDING = 3e-4
# Q, K and V for five tokens of width 4.
PICTURED = (3, 5, 4), 0


def kept(attention: GradedFunction) -> Kept:
    return Kept(
        attention,
        ("baseline_output", "baseline_weights"),
        lambda given: Input(*two_tokens(given)),
        tolerance=ROUNDING,
        explain=_explain,
    )


def _explain(found: Sequence[Array], work: StudentWork) -> Cause | None:
    Q, K, V = two_tokens(work.functions[ATTENTION].given)
    if all_close(found, single_head_attention(Q, K, V)[::-1], ROUNDING):
        return Cause("interface.baseline_swapped", certain=False)
    if all_close(found, single_head_attention(Q, K, V, causal=False), ROUNDING):
        return Cause("mask-missing.baseline", certain=False)
    return None


def heatmaps(work: StudentWork) -> tuple[Heatmap, ...]:
    """Not on the two tokens, whose weights are an answer to the derivation."""
    function = work.functions[ATTENTION]
    case, expected = _pictured(function.declared, work.say)
    [seen] = function.observe([case])
    if seen.weights is None:
        return ()
    return _heatmap("heatmap.found", seen.weights, work.say), expected


@lru_cache(1)
def _pictured(attention: GradedFunction, say: Wording) -> tuple[HiddenInput, Heatmap]:
    case = attention.case("plain", *wave(*PICTURED), causal=True)
    return case, _heatmap("heatmap.expected", case.expected[-1], say)


def _heatmap(title: str, weights: Array, say: Wording) -> Heatmap:
    rows = (
        tuple(
            round(min(max(weight, 0.0), 1.0), 4) if math.isfinite(weight) else None
            for weight in row
        )
        for row in weights.tolist()
    )
    legend = say("heatmap.legend", input=wave_source(*PICTURED))
    return Heatmap(say(title), tuple(rows), say("heatmap.heading"), legend)
