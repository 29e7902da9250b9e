"""The shapes of multi-head attention, and the mix-ups of axes that have a lesson of their own."""

from collections.abc import Sequence

from attention_grader.authoring import Cause, Chapter, Shapes
from solutions.paper.given import axis_sizes

TOKEN_AXES = {"Tq", "Tk"}
# By an axis that was written and the one that belongs in its place.
_REPLACED = {
    ("C", "D"): "shape-axis.full-width-heads",
    ("D", "C"): "shape-axis.one-head-wide",
    ("D", "Tk"): "shape-axis.width-kept",
    ("Tk", "D"): "shape-axis.keys-kept",
}


def declare_shapes(chapter: Chapter) -> Shapes:
    shapes = chapter.shapes(
        lambda given: axis_sizes(given.sizes),
        products={"C": ("H", "D")},
        confusable=[TOKEN_AXES],
        explain=_explain,
    )
    shapes.add("shape_q_packed", "B Tq C")
    shapes.add("shape_q_reshaped", "B Tq H D")
    shapes.add("shape_q_transposed", "B H Tq D")
    shapes.add("shape_k_transposed", "B H D Tk")
    shapes.add("shape_scores", "B H Tq Tk")
    shapes.add("shape_weighted_v", "B H Tq D")
    shapes.add("shape_merged", "B Tq C")
    shapes.count("shape_elements", of="shape_scores")
    return shapes


def _explain(written: Sequence[str], axes: Sequence[str]) -> Cause | None:
    if len(written) != len(axes):
        missing = [axis for axis in axes if axis not in written]
        extra = [axis for axis in written if axis not in axes]
        if (missing, extra) == (["C"], ["H", "D"]):
            return Cause("shape-axis.heads-apart")
        return Cause("shape-axis.heads-packed") if (missing, extra) == (["H", "D"], ["C"]) else None

    differences = [pair for pair in zip(written, axes, strict=True) if pair[0] != pair[1]]
    involved = {axis for pair in differences for axis in pair}
    if involved == TOKEN_AXES:
        return Cause("shape-axis.queries-and-keys")
    if len(differences) == 1:
        [replaced] = differences
        return Cause(_REPLACED[replaced]) if replaced in _REPLACED else None
    if len(involved) == 2 and "H" in involved and involved & TOKEN_AXES:
        return Cause("shape-axis.heads-and-tokens")
    return Cause("shape-axis.keys-untransposed") if involved == {"D", "Tk"} else None
