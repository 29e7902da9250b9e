"""Recognising attention that gives stored answers, and does not compute them."""

from collections.abc import Sequence

import numpy as np

from attention_grader.checks.lab.arrays import all_close, same
from attention_grader.checks.lab.cases import Case
from attention_grader.checks.lab.diagnosis.causes import Cause, only
from attention_grader.checks.lab.observe import Seen, Subject
from attention_grader.checks.lab.scenes import Scene

# The example is typed to a few digits, and a nudge of it moves honest results far less than this.
EXAMPLE_TOLERANCE = 0.02
NUDGE = 1e-4


def diagnose_hard_coding(scenes: Sequence[Scene], subject: Subject, example: Case) -> Cause | None:
    return _fitted_to_example(scenes[0], subject, example) or _remembered(scenes)


def _remembered(scenes: Sequence[Scene]) -> Cause | None:
    """Recognise a right answer that is given again for another input of the same shape."""
    answers = [scene.unmasked.weights for scene in scenes if scene.unmasked.right]
    for seen in (scene.unmasked for scene in scenes if not scene.unmasked.weights_right):
        if any(same(seen.weights, answer) for answer in answers):
            return Cause("hard-coded.constant", seen, shows=only(seen))
    return None


def _fitted_to_example(plain: Scene, subject: Subject, example: Case) -> Cause | None:
    """Recognise code that gives the example's answer without being a function of its input."""
    if plain.masked.right:
        return None
    Q, K, V = example.call.args
    ramp = np.arange(1, Q.size + 1).reshape(Q.shape) / Q.size
    nudged_case = subject.oracle.case("plain", Q + NUDGE * ramp, K + NUDGE * ramp, V + NUDGE)
    other_case = subject.oracle.case("plain", Q + 3 * ramp, K - 2 * ramp[::-1], V + 1, causal=True)
    on_example, nudged, other = subject.observe([example, nudged_case, other_case])

    def roughly_right(seen: Seen) -> bool:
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
