"""Whether attention's output is its own weights times V, and if not, what it is."""

from collections.abc import Sequence

from attention_grader.checks.lab.arrays import Array, close, finite
from attention_grader.checks.lab.diagnosis.causes import Cause
from attention_grader.checks.lab.observe import Seen
from attention_grader.checks.lab.scenes import Scene, raw_scores, root

# Loose enough that digits lost in the weights are not taken for a wrong mix.
MIX_TOLERANCE = 1e-4


def diagnose_mixing(scenes: Sequence[Scene]) -> Cause | None:
    for scene in scenes:
        for seen in scene.both:
            # Elsewhere, an output of the wrong shape is about sizes and not about mixing.
            if _mixes_wrongly(seen) and (seen.usable or scene.feature in ("plain", "batch")):
                key, values = _named(seen, scene)
                return Cause(key, seen, values, shows=_mixes_wrongly)
    return None


def _mixes_wrongly(seen: Seen) -> bool:
    if seen.weights is None or seen.parts[0] is None or not finite(seen.weights):
        return False
    return not close(seen.output, seen.weights @ seen.case.call.args[2], MIX_TOLERANCE)


def _named(seen: Seen, scene: Scene) -> tuple[str, dict[str, str]]:
    Q, K, V = seen.case.call.args
    weights = seen.weights
    assert weights is not None

    def output_is(candidate: Array | None) -> bool:
        return candidate is not None and close(seen.output, candidate, MIX_TOLERANCE)

    if seen.case.causal and output_is(scene.unmasked.output):
        return "value-mix.unmasked", {}
    if scene.feature == "batch":
        return "value-mix.batch", {}
    if scene.feature == "plain":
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
