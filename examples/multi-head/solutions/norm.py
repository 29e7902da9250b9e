"""`layer_norm`: hidden inputs, and what goes wrong at each of its steps."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from solutions.reference import layer_norm

from attention_grader.authoring import (
    Array,
    Cause,
    Chapter,
    Draw,
    Function,
    GradedFunction,
    Input,
    Observation,
    StudentFunction,
    close,
    lost_digits,
)

EPS = 1e-5


def inputs(draw: Draw) -> Iterator[tuple[str, Input]]:
    def arrays(*shape: int, size: float = 1) -> tuple[Array, Array, Array]:
        x = np.round(size * draw.tenths(*shape, limit=3), 6)
        return x, draw.tenths(shape[-1], limit=2), draw.tenths(shape[-1])

    yield "plain", Input(*arrays(3, 5), eps=EPS)
    # On a square input, a mean that is broadcast along the wrong axis gives numbers, not an error.
    yield "plain", Input(*arrays(4, 4), eps=EPS)
    # Only beside a small variance does it matter where eps stands.
    yield "epsilon", Input(*arrays(3, 4, size=0.001), eps=EPS)
    yield "epsilon", Input(*arrays(3, 4), eps=0.5)
    yield "epsilon", Input(np.full((2, 3), 2.0), *arrays(3)[1:], eps=EPS)
    yield "default", Input(*arrays(3, 4, size=0.001))
    for shape in (2, 3, 5), (3, 3, 3), (2, 3, 2, 4):
        yield "batch", Input(*arrays(*shape), eps=EPS)
    yield "single", Input(*arrays(1, 4), eps=EPS)
    yield "single", Input(*arrays(1, 3, 4), eps=EPS)
    yield "long", Input(*arrays(2, 200, size=100), eps=EPS)


def model(
    x: Array,
    gain: Array,
    bias: Array,
    eps: float = EPS,
    *,
    axis: Any = -1,
    keepdims: bool = True,
    centre: Function = lambda x, mean: x - mean,
    spread: Function = np.var,
    divisor: Function = lambda var, eps: np.sqrt(var + eps),
    affine: Function = lambda normed, gain, bias: normed * gain + bias,
) -> Any:
    """The reference, with each step open to replacement."""
    centred = centre(x, x.mean(axis=axis, keepdims=keepdims))
    return affine(centred / divisor(spread(x, axis=axis, keepdims=keepdims), eps), gain, bias)


def _mean_square(x: Array, **where: Any) -> Any:
    return np.mean(x**2, **where)


def _mean_deviation(x: Array, axis: Any, keepdims: bool) -> Any:
    return np.abs(x - x.mean(axis=axis, keepdims=True)).mean(axis=axis, keepdims=keepdims)


def faulty_step(seen: Sequence[Observation], function: StudentFunction[Any]) -> Iterator[Cause]:
    """For a mistake that no wrong version has. Gain 1 and bias 0 show the earlier steps alone."""
    wrong = next(one for one in seen if not one.right)
    if wrong.case.feature != "plain" or not wrong.usable or lost_digits(wrong, seen, function):
        return
    x, gain, bias = wrong.case.call.args
    [bare] = function.observe([function.case("plain", x, 0 * gain + 1, 0 * bias, eps=EPS)])
    if (
        bare.usable
        and not bare.overflowed
        and not close(wrong.parts[0], bare.parts[0] * gain + bias, 1e-4)
    ):
        yield Cause("norm-affine.other", wrong)
    elif bare.usable and not bare.overflowed:
        found, wanted = bare.parts[0], bare.case.expected[0]
        if close(found, wanted, 0.01):
            yield Cause("norm-epsilon.other", wrong)
        elif close(found / found.std(-1, keepdims=True), wanted / wanted.std(-1, keepdims=True)):
            yield Cause("norm-statistics.divisor", wrong)
        else:
            yield Cause("norm-statistics.other", wrong)


def declare(chapter: Chapter) -> GradedFunction:
    norm = chapter.function(layer_norm, diagnose=faulty_step)
    norm.inputs(inputs)
    vary = partial(norm.vary, model)
    for axis in 0, 1, -2:
        vary("norm-axis.tokens", axis=axis)
    for axes in None, (-2, -1):
        vary("norm-axis.whole", axis=axes)
    vary("norm-axis.keepdims", keepdims=False)
    vary("norm-statistics.unbiased", spread=partial(np.var, ddof=1))
    vary("norm-statistics.not-centred", centre=lambda x, mean: x)
    vary("norm-statistics.not-centred", centre=lambda x, mean: x, spread=_mean_square)
    vary("norm-statistics.mean-square", spread=_mean_square)
    vary("norm-statistics.deviation", spread=_mean_deviation)
    vary("norm-statistics.no-root", divisor=lambda var, eps: var + eps)
    vary("norm-statistics.root-twice", spread=np.std)
    vary("norm-statistics.not-scaled", divisor=lambda var, eps: 1)
    vary("norm-epsilon.outside", divisor=lambda var, eps: np.sqrt(var) + eps)
    vary("norm-epsilon.missing", divisor=lambda var, eps: np.sqrt(var))
    vary("norm-epsilon.fixed", divisor=lambda var, eps: np.sqrt(var + EPS))
    vary("norm-affine.no-gain", affine=lambda normed, gain, bias: normed + bias)
    vary("norm-affine.no-bias", affine=lambda normed, gain, bias: normed * gain)
    vary("norm-affine.neither", affine=lambda normed, gain, bias: normed)
    vary("norm-affine.swapped", affine=lambda normed, gain, bias: normed * bias + gain)
    vary("norm-affine.bias-first", affine=lambda normed, gain, bias: (normed + bias) * gain)
    return norm
