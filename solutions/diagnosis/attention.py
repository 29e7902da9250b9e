"""Why `single_head_attention` is wrong: each stage of the pipeline is examined by itself."""

from collections.abc import Sequence
from dataclasses import replace

from attention_grader.authoring import (
    Cause,
    close,
    finite,
    lost_digits,
    same,
    side_effects,
    unusable,
)
from solutions.diagnosis.contract import mishandles_integers, unsupported
from solutions.diagnosis.hard_coding import diagnose_hard_coding
from solutions.diagnosis.masking import diagnose_masking, extreme_masking
from solutions.diagnosis.mixing import diagnose_mixing
from solutions.diagnosis.softmax import instability
from solutions.diagnosis.weighting import diagnose_weighting
from solutions.lab.observations import (
    MaskPair,
    Tested,
    WeightsSeen,
    first_of,
    mask_pairs,
    overflows,
    plain_pair,
)

UNSOUND_SOFTMAX = ("softmax-axis", "softmax-formula", "unknown")
# Mistakes of these families make NumPy refuse inputs whose sizes differ.
SIZE_DEPENDENT = ("qkv-roles", "softmax-axis", "mask-shape", "value-mix", "unknown")
# An unstable softmax mistreats the mask's -inf too, which looks like a mistake with the mask.
MISREAD_MINUS_INFINITY = {
    "softmax-unstable.overflow": "mask-application.not_a_number",
    "softmax-unstable.distorted": "mask-application.not_excluded",
}
# By the key of a cause, another that comes with it and is no mistake of its own.
CONSEQUENCES = {
    "scale.divisor": "value-mix.scaled",
    "qkv-roles.scores": "qkv-roles.values",
    "mask-application.elsewhere": "value-mix.other",
    **MISREAD_MINUS_INFINITY,
}


def diagnose_attention(seen: Sequence[WeightsSeen], function: Tested) -> list[Cause]:
    pairs = mask_pairs(seen)
    plain, default = plain_pair(pairs), first_of(seen, "default")
    effects = side_effects(seen)
    wrong = [one for one in seen if not one.right]
    if cause := diagnose_hard_coding(pairs, function):
        return [cause]
    if _is_swapped(plain.unmasked):
        in_order = [_swap(one) for one in seen]
        further = [cause for cause in _stages(in_order, function) if cause.family != "unknown"]
        return [Cause("interface.swapped", plain.masked), *further, *effects]
    if plain.unmasked.weights is None or plain.unmasked.parts[0] is None:
        cause = unusable(plain.unmasked)
        return [replace(cause, key="interface.flag") if default.usable else cause, *effects]
    causes = _stages(seen, function) + _default(plain, default) + effects
    return causes or [Cause("unknown.wrong", wrong[0])]


def _stages(seen: Sequence[WeightsSeen], function: Tested) -> list[Cause]:
    pairs = mask_pairs(seen)
    plain = plain_pair(pairs)
    output_right = all(close(one.output, one.case.expected[0]) for one in plain.both)
    if output_right and not plain.unmasked.weights_right:
        return [Cause("interface.not_the_weights", plain.unmasked)]

    paired = [one for pair in pairs for one in pair.both]
    if lossy := lost_digits(plain.unmasked, paired, function):
        return [lossy]

    ordinary = [pair for pair in pairs if pair.feature not in ("extreme", "integers")]
    causes = diagnose_weighting(ordinary, function)
    unsound = next((cause for cause in causes if cause.family in UNSOUND_SOFTMAX), None)
    masking = diagnose_masking(ordinary, unsound)
    causes += filter(None, (masking, diagnose_mixing(ordinary)))
    if not causes and plain.unmasked.right and not plain.masked.weights_right:
        causes.append(Cause("mask-application.distorts", plain.masked))
    causes += _unsupported_input(seen, causes)
    causes += _on_extreme_scores(seen, causes)
    consequences = {CONSEQUENCES.get(cause.key) for cause in causes}
    return [cause for cause in causes if cause.key not in consequences]


def _unsupported_input(seen: Sequence[WeightsSeen], known: Sequence[Cause]) -> list[Cause]:
    """The first wrong result that the known causes do not explain."""
    # Integers also fail when they are written into, or get -inf because no scale made them floats.
    integers_explained = any(one.reply.changed_arguments for one in seen) or any(
        cause.family in ("scale", "value-mix") for cause in known
    )
    sizes_explained = any(c.family in SIZE_DEPENDENT or not c.seen.usable for c in known)

    def is_unexplained(one: WeightsSeen) -> bool:
        if one.right or one.case.feature in ("extreme", "default"):
            return False
        if one.case.feature == "integers":
            pair = plain_pair(mask_pairs(seen))
            plain = pair.masked if one.causal else pair.unmasked
            return not integers_explained and (not known or mishandles_integers(one, plain))
        if not known or _fails_only_for_batches(one, seen, known):
            return True
        return not (one.usable or one.overflowed or sizes_explained)

    return [unsupported(one) for one in seen if is_unexplained(one)][:1]


def _fails_only_for_batches(
    one: WeightsSeen, seen: Sequence[WeightsSeen], known: Sequence[Cause]
) -> bool:
    """True when a batch raises in a step that none of the known mistakes is in."""
    if one.case.feature != "batch" or one.failure is None:
        return False
    if any(cause.key == "qkv-roles.scores" or cause.seen.batched for cause in known):
        return False
    known_steps = {other.failure.line for other in seen if other.failure and not other.batched}
    if not known_steps:
        # A wrong mix that copes with all sizes may itself be what fails on a batch.
        return not any(cause.family == "value-mix" for cause in known)
    return one.failure.line not in known_steps


def _on_extreme_scores(seen: Sequence[WeightsSeen], known: Sequence[Cause]) -> list[Cause]:
    families = {cause.family for cause in known}
    if families.intersection(UNSOUND_SOFTMAX):
        return []
    pairs = [pair for pair in mask_pairs(seen) if pair.feature == "extreme"]
    ordinary = [pair for pair in mask_pairs(seen) if pair.feature != "extreme"]
    unstable = overflows(seen, causal=False)
    if not known or all(pair.unmasked.weights_right for pair in ordinary):
        unmasked = (pair.unmasked for pair in pairs)
        unstable += [one for one in unmasked if one.weights is not None and not one.weights_right]
    if unstable:
        return [instability(unstable[0])]
    masks_rightly = not any(family.startswith("mask-") for family in families)
    if masks_rightly and (cause := next(filter(None, map(extreme_masking, pairs)), None)):
        return [cause]
    wrong = [one for pair in pairs for one in pair.both if not one.right]
    if known or not wrong:
        return []
    if wrong[0].causal and wrong[0].usable:
        return [Cause("mask-application.too_late", wrong[0])]
    return [unsupported(wrong[0])]


def _default(plain: MaskPair, default: WeightsSeen) -> list[Cause]:
    if plain.masked.weights is None or same(default.weights, plain.masked.weights):
        return []
    return [] if default.right else [Cause("interface.default_causal", default)]


def _is_swapped(seen: WeightsSeen) -> bool:
    first, second = seen.output, seen.weights
    if first is None or second is None or not finite(first):
        return False
    values = seen.case.call.args[2]
    return close(second, first @ values) and not close(first, second @ values)


def _swap(seen: WeightsSeen) -> WeightsSeen:
    return WeightsSeen(seen.case, replace(seen.reply, value=seen.parts[::-1]))
