"""A student's exception as one that a test in the judge can catch."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

_TEXT = "_text_"


def known_class(module: str, name: str) -> Any:
    """What a module that is already imported has under this name. It imports and runs nothing."""
    found: Any = sys.modules.get(module)
    for part in name.split("."):
        found = getattr(found, "__dict__", {}).get(part)
    return found


def error_class(module: str, name: str, bases: Sequence[type[Exception]]) -> type[Exception]:
    real = known_class(module, name)
    is_error = isinstance(real, type) and issubclass(real, Exception)
    if is_error and module == "builtins":
        return real  # type: ignore[no-any-return]
    # A student must not raise one of the grader's own errors in the judge.
    if is_error and not module.startswith(("attention_grader", "__main__")):
        bases = [real]
    methods = {"__module__": module, "__init__": Exception.__init__, "__str__": _text}
    return type(name.rpartition(".")[2], (*bases,) or (Exception,), methods)


def new_error(
    kind: type[Exception], args: tuple[Any, ...], text: str, attributes: Mapping[str, Any]
) -> Exception:
    """None of its class's own code runs."""
    builtin: Any = next(base for base in kind.__mro__ if base.__module__ == "builtins")
    error: Exception = builtin.__new__(kind)
    error.args = args
    if issubclass(kind, StopIteration) or kind.__module__ == "builtins":
        try:
            builtin.__init__(error, *args)
        except TypeError:
            error.args = (text,)
    vars(error).update({k: v for k, v in attributes.items() if not k.startswith("_")})
    vars(error)[_TEXT] = text
    return error


def _text(error: Exception) -> str:
    return str(vars(error).get(_TEXT, Exception.__str__(error)))
