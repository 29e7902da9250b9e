"""Kinds of input that the lab's contract promises, and that a function may not handle."""

from attention_grader.authoring import Cause
from solutions.lab.observations import WeightsSeen


def unsupported(seen: WeightsSeen) -> Cause:
    """For a function that handles plain inputs, but not what this one has."""
    feature = seen.case.feature
    if feature in ("batch", "integers", "single", "long", "rank") or (
        feature == "unequal" and not seen.usable
    ):
        return Cause(f"interface.{feature}", seen)
    return Cause("interface.raises" if seen.failure else "unknown.wrong", seen)


def mishandles_integers(integers: WeightsSeen, plain: WeightsSeen) -> bool:
    """True when integers fail or are truncated, whatever else is wrong with the numbers."""
    truncated = any(part is not None and part.dtype.kind in "iu" for part in integers.parts)
    floats = all(part is not None and part.dtype.kind == "f" for part in plain.parts)
    return plain.usable and floats and (truncated or not integers.usable)
