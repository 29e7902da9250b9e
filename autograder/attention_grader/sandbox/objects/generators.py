"""Random generators as data: a test hands one over, and the student's code draws from it."""

import random
from typing import Any

import numpy as np

GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
# NumPy does not check a position in a generator's buffer, so only these two are taken.
_BITS: dict[str, Any] = {"PCG64": np.random.PCG64, "MT19937": np.random.MT19937}
_MT_WORDS = 624


def is_generator(value: Any) -> bool:
    kind = type(value)
    return kind is random.Random or (kind in GENERATORS and _bits(state_of(value)) in _BITS)


def state_of(generator: Any) -> Any:
    """As plain values that `==` can compare."""
    if type(generator) is random.Random:
        return generator.getstate()
    is_legacy = type(generator) is np.random.RandomState
    state = generator.get_state(legacy=False) if is_legacy else generator.bit_generator.state
    inner = {k: v.tolist() if type(v) is np.ndarray else v for k, v in state["state"].items()}
    return state | {"state": inner}


def set_state(generator: Any, state: Any) -> None:
    if type(generator) is random.Random:
        generator.setstate(state)
        return
    position = state["state"].get("pos", 0)
    if type(position) is not int or not 0 <= position <= _MT_WORDS:
        raise ValueError("a position outside the generator")
    if type(generator) is np.random.RandomState:
        generator.set_state(state)
    else:
        generator.bit_generator.state = state


def new_generator(name: str, state: Any) -> Any:
    kind: Any = {each.__name__: each for each in GENERATORS}[name]
    generator = kind(0) if kind is random.Random else kind(_BITS[_bits(state)](0))
    set_state(generator, state)
    return generator


def _bits(state: dict[str, Any]) -> Any:
    return state["bit_generator"]
