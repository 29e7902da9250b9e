"""Putting a name to what the scores are divided by."""

import math
from collections.abc import Sequence

from attention_grader.authoring import Cause, close, only, smallest
from solutions.diagnosis.weight_fit import WeightFit, row_softmax
from solutions.lab.observations import Tested, WeightsSeen, last_matrix, raw_scores, root

# These have a wording of their own; the others are told as a number and a size.
DESCRIBED = "nothing", "inverse", "example"


def scale_cause(
    misscaled: Sequence[tuple[WeightsSeen, WeightFit]], function: Tested | None = None
) -> Cause:
    """A name must fit every input with a wrong scale. With a `function`, the last is shrunk."""
    seen, fit = misscaled[-1]
    fitting = (
        name
        for name in _divisors(seen)
        if all(its_fit.has_slope(1 / _divisors(one)[name]) for one, its_fit in misscaled)
    )
    name = next(fitting, None)

    def divisor(one: WeightsSeen) -> float:
        return _divisors(one)[name] if name else 1 / fit.slope

    def shows(other: WeightsSeen) -> bool:
        if other.weights is None or root(other) != root(seen):
            return False
        return (
            close(last_matrix(other.weights), row_softmax(raw_scores(other) / divisor(other)))
            and not close(other.weights, other.case.expected[-1], 1e-3)
            # A size of 1 would make this look like no scale at all.
            and (divisor(other) != 1 or divisor(seen) == 1)
        )

    shown = smallest(seen, function, shows) if function else seen
    key = name if name in DESCRIBED else "size" if name else "other"
    # Enough digits for the two to differ.
    digits = ".8g" if math.isclose(divisor(shown), root(shown), rel_tol=1e-3) else ".4g"
    found = Cause(f"divisor.{key}", values={"size": name, "value": format(divisor(shown), digits)})
    values = {"found": found, "root": format(root(shown), digits)}
    return Cause("scale.divisor", shown, values, shows=only(shown))


def _divisors(seen: WeightsSeen) -> dict[str, float]:
    """What students divide by in place of √D."""
    Q, _, V = seen.case.call.args
    (tq, d), (tk, dv) = Q.shape[-2:], V.shape[-2:]
    sizes = {"D": d, "Dv": dv, "Tk": tk, "Tq": tq}
    return {
        "nothing": 1,
        "inverse": 1 / math.sqrt(d),
        "example": math.sqrt(2),
        **sizes,
        **{f"√{name}": math.sqrt(size) for name, size in sizes.items()},
        "D²": d * d,
    }
