"""Whether attention's output is its own weights times V, and if not, what it is."""

from collections.abc import Sequence

from attention_grader.authoring import Array, Cause, close, finite
from solutions.lab.observations import MaskPair, WeightsSeen, raw_scores, root

# Loose enough that digits lost in the weights are not taken for a wrong mix.
MIX_TOLERANCE = 1e-4


def diagnose_mixing(pairs: Sequence[MaskPair]) -> Cause | None:
    for pair in pairs:
        for seen in pair.both:
            # Elsewhere, an output of the wrong shape is about sizes and not about mixing.
            if _mixes_wrongly(seen) and (seen.usable or pair.feature in ("plain", "batch")):
                key, values = _named(seen, pair)
                return Cause(key, seen, values, shows=_mixes_wrongly)
    return None


def _mixes_wrongly(seen: WeightsSeen) -> bool:
    if seen.weights is None or seen.parts[0] is None or not finite(seen.weights):
        return False
    return not close(seen.output, seen.weights @ seen.case.call.args[2], MIX_TOLERANCE)


def _named(seen: WeightsSeen, pair: MaskPair) -> tuple[str, dict[str, str]]:
    Q, K, V = seen.case.call.args
    weights = seen.weights
    assert weights is not None

    def output_is(candidate: Array | None) -> bool:
        return candidate is not None and close(seen.output, candidate, MIX_TOLERANCE)

    if seen.causal and output_is(pair.unmasked.output):
        return "value-mix.unmasked", {}
    if pair.feature == "batch":
        return "value-mix.batch", {}
    if pair.feature == "plain":
        for name, matrix in ("Q", Q), ("K", K):
            if output_is(weights @ matrix):
                return "qkv-roles.values", {"matrix": name}
        mixes = {
            "transposed": weights.T @ V,
            "scaled": weights @ V / root(seen),
            "scores": raw_scores(seen) @ V / root(seen),
            "elementwise": weights * V,
        }
        for name, mix in mixes.items():
            if output_is(mix):
                return f"value-mix.{name}", {}
    return "value-mix.other", {}
