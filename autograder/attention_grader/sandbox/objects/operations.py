"""What a test can do with a handle. The judge names an operation, and the sandbox does it."""

import copy
import operator
from collections.abc import Callable
from typing import Any

Operations = dict[str, Callable[..., Any]]

_ARITHMETIC = "add sub mul matmul truediv floordiv mod pow and or xor lshift rshift".split()  # noqa: SIM905
ARITHMETIC: Operations = {name: getattr(operator, f"__{name}__") for name in _ARITHMETIC}
IN_PLACE: Operations = {f"i{name}": getattr(operator, f"i{name}") for name in _ARITHMETIC}
ORDER: Operations = {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge")}

# These tell the object nothing that a test expects of it. Each is a special method's name.
ALWAYS: Operations = {
    **{each.__name__: each for each in (bool, repr, str, format, hash, abs, round, dir)},
    **{name: getattr(operator, name) for name in ("neg", "pos", "invert", "setitem", "delitem")},
    "setattr": setattr,
    "delattr": delattr,
}
# A handle has these only if its object does, since libraries look for them to tell what it is.
OPTIONAL: Operations = {
    **{each.__name__: each for each in (len, iter, next, reversed, int, float, complex)},
    "index": operator.index,
    "getitem": operator.getitem,
    "enter": lambda manager: manager.__enter__(),
    "exit": lambda manager, *error: manager.__exit__(*error),
    "call": lambda function, args, names, values: function(
        *args, **dict(zip(names, values, strict=True))
    ),
}
OTHER: Operations = {
    "getattr": getattr,
    "isinstance": isinstance,
    "eq": lambda first, second: bool(first == second),
    "contains": operator.contains,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
}
