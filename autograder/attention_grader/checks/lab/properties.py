"""The hidden side of each piece of evidence: which functions break its property.

Between them the five cover the whole contract, so every breach costs at least one piece.
"""

from collections.abc import Sequence

from attention_grader.checks.lab.arrays import TOLERANCE, same, sums_to_one
from attention_grader.checks.lab.cases import ATTENTION, MASK, SOFTMAX
from attention_grader.checks.lab.functions import Functions
from attention_grader.checks.lab.observe import Seen
from attention_grader.checks.lab.scenes import overflows, past, reads_future, scenes_of


def _ordinary(seen: Sequence[Seen]) -> list[Seen]:
    return [one for one in seen if one.case.feature != "extreme"]


def _extreme(seen: Sequence[Seen]) -> list[Seen]:
    return [one for one in seen if one.case.feature == "extreme"]


def right_on_ordinary_scores(functions: Functions) -> bool:
    return all(one.flawless for one in _ordinary(functions.seen[ATTENTION]))


def baseline(functions: Functions) -> dict[str, bool]:
    """Causal attention gives the right numbers, and has no side effects."""
    seen = functions.seen[ATTENTION]
    right = all(one.right for one in _ordinary(seen) if one.case.causal)
    pure = not any(one.reply.changed_arguments or one.reply.changed_later for one in seen)
    return {ATTENTION: right and pure}


def future_zero(functions: Functions) -> dict[str, bool]:
    """The mask is right, and no future key has weight, however large its score."""
    causal = [one for one in functions.seen[ATTENTION] if one.case.causal]
    hidden = all(map(_future_is_zero, _ordinary(causal)))
    leaks = any(map(reads_future, _extreme(causal)))
    return {MASK: MASK not in functions.faulty, ATTENTION: hidden and not leaks}


def _future_is_zero(seen: Seen) -> bool:
    if seen.right:
        return True
    return seen.weights is not None and bool(((abs(seen.weights) <= TOLERANCE) | past(seen)).all())


def rows_sum_to_one(functions: Functions) -> dict[str, bool]:
    """Softmax sums to 1 along the axis asked for, and attention's weights along the keys."""
    return {
        name: all(
            one.right or sums_to_one(one.weights, one.case.axis)
            for one in _ordinary(functions.seen[name])
        )
        for name in (SOFTMAX, ATTENTION)
    }


def mask_ablation(functions: Functions) -> dict[str, bool]:
    """Attention without the mask gives the right numbers, and they are not those with it."""
    seen = functions.seen[ATTENTION]
    plain = scenes_of(seen)[0]
    right = all(one.right for one in _ordinary(seen) if not one.case.causal)
    differs = plain.masked.usable and not same(plain.masked.output, plain.unmasked.output)
    return {ATTENTION: right and differs}


def stability(functions: Functions) -> dict[str, bool]:
    """Softmax keeps its whole contract, and large scores do attention no harm of their own."""
    seen = functions.seen[ATTENTION]
    if all(one.right for one in _ordinary(seen)):
        # Weight on a future key is counted under `future_zero`.
        wrong = (one for one in _extreme(seen) if not one.right)
        harmed = any(not (one.case.causal and reads_future(one)) for one in wrong)
    else:
        harmed = any(overflows(seen, causal) for causal in (False, True))
    return {SOFTMAX: SOFTMAX not in functions.faulty, ATTENTION: not harmed}
