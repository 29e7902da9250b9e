"""The hidden side of each piece of evidence: which functions break its property.

Between them the five cover the whole contract, so every breach costs at least one piece.
"""

from collections.abc import Sequence

from attention_grader.authoring import TOLERANCE, StudentWork, same
from solutions.lab.cases import ATTENTION, MASK, SOFTMAX
from solutions.lab.observations import (
    WeightsSeen,
    mask_pairs,
    overflows,
    past,
    plain_pair,
    reads_future,
    sums_to_one,
)


def _ordinary(seen: Sequence[WeightsSeen]) -> list[WeightsSeen]:
    return [one for one in seen if one.case.feature != "extreme"]


def _extreme(seen: Sequence[WeightsSeen]) -> list[WeightsSeen]:
    return [one for one in seen if one.case.feature == "extreme"]


def right_on_ordinary_scores(work: StudentWork) -> bool:
    return all(one.flawless for one in _ordinary(work.seen[ATTENTION]))


def baseline(work: StudentWork) -> dict[str, bool]:
    """Causal attention gives the right numbers, and has no side effects."""
    seen = work.seen[ATTENTION]
    right = all(one.right for one in _ordinary(seen) if one.causal)
    pure = not any(one.reply.changed_arguments or one.reply.changed_later for one in seen)
    return {ATTENTION: right and pure}


def future_zero(work: StudentWork) -> dict[str, bool]:
    """The mask is right, and no future key has weight, however large its score."""
    causal = [one for one in work.seen[ATTENTION] if one.causal]
    hidden = all(map(_future_is_zero, _ordinary(causal)))
    leaks = any(map(reads_future, _extreme(causal)))
    return {MASK: MASK not in work.faulty, ATTENTION: hidden and not leaks}


def _future_is_zero(seen: WeightsSeen) -> bool:
    if seen.right:
        return True
    return seen.weights is not None and bool(((abs(seen.weights) <= TOLERANCE) | past(seen)).all())


def rows_sum_to_one(work: StudentWork) -> dict[str, bool]:
    """Softmax sums to 1 along the axis asked for, and attention's weights along the keys."""
    return {
        name: all(
            one.right or sums_to_one(one.weights, one.axis) for one in _ordinary(work.seen[name])
        )
        for name in (SOFTMAX, ATTENTION)
    }


def mask_ablation(work: StudentWork) -> dict[str, bool]:
    """Attention without the mask gives the right numbers, and they are not those with it."""
    seen = work.seen[ATTENTION]
    plain = plain_pair(mask_pairs(seen))
    right = all(one.right for one in _ordinary(seen) if not one.causal)
    differs = plain.masked.usable and not same(plain.masked.output, plain.unmasked.output)
    return {ATTENTION: right and differs}


def stability(work: StudentWork) -> dict[str, bool]:
    """Softmax keeps its whole contract, and large scores do attention no harm of their own."""
    seen = work.seen[ATTENTION]
    if all(one.right for one in _ordinary(seen)):
        # Weight on a future key is counted under `future_zero`.
        wrong = (one for one in _extreme(seen) if not one.right)
        harmed = any(not (one.causal and reads_future(one)) for one in wrong)
    else:
        harmed = any(overflows(seen, causal) for causal in (False, True))
    return {SOFTMAX: SOFTMAX not in work.faulty, ATTENTION: not harmed}


def kept_wrong_weights(work: StudentWork) -> bool:
    """Whether weights or outputs that the student computed in an earlier cell may be wrong."""
    return MASK in work.faulty or not right_on_ordinary_scores(work)
