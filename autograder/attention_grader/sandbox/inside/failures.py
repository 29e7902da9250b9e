"""Describing an exception in student code as plain data."""

import dis
import linecache
import re
import sys
from collections.abc import Mapping
from types import FrameType
from typing import Any, Literal

import numpy as np

from attention_grader.sandbox.calls import Failure, encodable
from attention_grader.sandbox.confinement.readable import LIBRARIES
from attention_grader.sandbox.inside.names import lookalike

_TEXT_CHARS = 400
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_NO_MODULE = re.compile(r"No module named '(\w+)'")
_VARIABLE = re.compile(r"(?<![.\w])[^\W\d]\w*")
_SHOWN_VALUES = 4
_SHOWN_NUMBERS = 12


class RestartError(BaseException):
    """This process cannot go on."""

    def __init__(self, reason: Literal["memory", "plots"]) -> None:
        self.reason = reason


class MissingLibraryError(ModuleNotFoundError):
    """Numbers were wanted of a stand-in, which this line had used before."""

    def __init__(self, library: str, file: str, line: int) -> None:
        super().__init__(f"No module named '{library}'")
        self.file, self.line = file, line


def describe(
    error: BaseException,
    namespace: Mapping[str, Any],
    cell_by_file: Mapping[str, int],
    cell: int | None = None,
    source: str = "",
    *,
    with_values: bool = False,
) -> Failure:
    """`cell` and `source` say where it happened if the traceback holds no line of a cell.

    An error that this process cannot recover from is raised as a RestartError.
    """
    if isinstance(error, RestartError):
        raise error
    if isinstance(error, MemoryError):
        raise RestartError("memory")
    bases = tuple(base.__name__[:_TEXT_CHARS] for base in type(error).__mro__[:10])
    # pytest's `fail` raises `Failed`.
    frame, deliberate = None, isinstance(error, AssertionError) or bases[0] == "Failed"
    trace = error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        is_own = trace.tb_frame.f_globals is namespace
        if is_own and (line := linecache.getline(code.co_filename, trace.tb_lineno or 0)):
            frame, cell, source = trace.tb_frame, cell_by_file.get(code.co_filename), line
            if not trace.tb_next and dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS":
                deliberate = True
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and error.text:
        source = str(error.text)
    if isinstance(error, MissingLibraryError) and error.file in cell_by_file:
        cell, source = cell_by_file[error.file], linecache.getline(error.file, error.line)
    message = _message(error)
    undefined = _UNDEFINED.match(message) if isinstance(error, NameError) else None
    module = _NO_MODULE.match(message) if isinstance(error, ImportError) else None
    similar = ""
    if undefined and frame and frame.f_locals is not namespace:
        similar = lookalike(undefined[1], frame.f_code.co_varnames + frame.f_code.co_cellvars)
    if undefined and not similar and len(undefined[1]) > 2 and undefined[1] in vars(np):
        # `math` is there only as a name that NumPy once had.
        similar = "" if undefined[1] == "math" else f"np.{undefined[1]}"
    if module:
        similar = lookalike(module[1], {*LIBRARIES, *sys.stdlib_module_names})
    return Failure(
        kind="raised",
        exception=bases[0],
        bases=bases,
        message=message,
        cell=cell,
        line=excerpt(source),
        function=excerpt(frame.f_code.co_name if frame else ""),
        deliberate=deliberate,
        missing_name=undefined[1] if undefined else "",
        missing_module=module[1] if module else "",
        similar=similar,
        values=_values(source, frame) if with_values and frame else "",
    )


def excerpt(source: str) -> str:
    return encodable(source.strip().partition("\n")[0][:_TEXT_CHARS])


def _message(error: BaseException) -> str:
    try:
        text = error.msg if isinstance(error, SyntaxError) else error
        return encodable(str(text).strip()[:_TEXT_CHARS])
    except BaseException:
        return ""


def _values(line: str, frame: FrameType) -> str:
    known = {**frame.f_globals, **frame.f_locals}
    names = (name for name in dict.fromkeys(_VARIABLE.findall(line)) if name in known)
    shown = [f"{name} = {text}" for name in names if (text := _shown(known[name]))]
    return encodable("; ".join(shown[:_SHOWN_VALUES]))


def _shown(value: object) -> str:
    """Only numbers, since showing another object would run the student's code."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        if value.size > _SHOWN_NUMBERS:
            return f"<{value.dtype}, shape {value.shape}>"
        return f"{value.tolist()} ({value.dtype})"
    if type(value) in (list, tuple) and len(parts := [*value]) <= _SHOWN_NUMBERS:  # type: ignore[misc]
        return repr(value) if all(map(_is_number, parts)) else ""
    return repr(value) if _is_number(value) else ""


def _is_number(value: object) -> bool:
    return type(value) in (bool, float) or (type(value) is int and value.bit_length() < 64)
