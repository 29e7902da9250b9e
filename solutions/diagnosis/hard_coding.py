"""Recognising attention that gives stored answers, and does not compute them."""

from collections.abc import Sequence

import numpy as np

from attention_grader.authoring import Cause, all_close, only, same
from solutions.lab.cases import two_tokens
from solutions.lab.observations import MaskPair, Tested, WeightsSeen, plain_pair

# The example is typed to a few digits, and a nudge of it moves honest results far less than this.
EXAMPLE_TOLERANCE = 0.02
NUDGE = 1e-4


def diagnose_hard_coding(pairs: Sequence[MaskPair], function: Tested) -> Cause | None:
    return _fitted_to_example(plain_pair(pairs), function) or _remembered(pairs)


def _remembered(pairs: Sequence[MaskPair]) -> Cause | None:
    """Recognise a right answer that is given again for another input of the same shape."""
    answers = [pair.unmasked.weights for pair in pairs if pair.unmasked.right]
    for seen in (pair.unmasked for pair in pairs if not pair.unmasked.weights_right):
        if any(same(seen.weights, answer) for answer in answers):
            return Cause("hard-coded.constant", seen, shows=only(seen))
    return None


def _fitted_to_example(plain: MaskPair, function: Tested) -> Cause | None:
    """Recognise code that gives the example's answer without being a function of its input."""
    if plain.masked.right:
        return None
    Q, K, V = two_tokens(function.given)
    example = function.case("plain", Q, K, V)
    ramp = np.arange(1, Q.size + 1).reshape(Q.shape) / Q.size
    nudged_case = function.case("plain", Q + NUDGE * ramp, K + NUDGE * ramp, V + NUDGE)
    other_case = function.case("plain", Q + 3 * ramp, K - 2 * ramp[::-1], V + 1, causal=True)
    on_example, nudged, other = function.observe([example, nudged_case, other_case])

    def roughly_right(seen: WeightsSeen) -> bool:
        return all_close(seen.parts, seen.case.expected, EXAMPLE_TOLERANCE)

    # The example itself is never shown: its answer is the derivation's.
    shown = Cause("hard-coded.example", plain.masked)
    if same(plain.masked.parts[1], on_example.parts[1]):
        return shown
    repeats = same(other.weights, on_example.weights) or same(other.output, on_example.output)
    only_at_its_size = plain.masked.weights is None and other.usable
    if roughly_right(on_example) and (repeats or only_at_its_size or not roughly_right(nudged)):
        return shown
    return None
