"""Describing an exception in student code as plain data."""

import dis
import linecache
import re
from collections.abc import Mapping
from typing import Literal

from attention_grader.sandbox.calls import Failure
from attention_grader.sandbox.values import encodable

_TEXT_CHARS = 400
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")


class RestartError(BaseException):
    """This process cannot go on."""

    def __init__(self, reason: Literal["memory", "plots"]) -> None:
        self.reason = reason


def describe(
    error: BaseException, cell_by_file: Mapping[str, int], cell: int | None = None, source: str = ""
) -> Failure:
    """`cell` and `source` say where it happened if the traceback holds no line of a cell.

    An error that this process cannot recover from is raised as a RestartError.
    """
    if isinstance(error, RestartError):
        raise error
    if isinstance(error, MemoryError):
        raise RestartError("memory")
    function, deliberate = "", isinstance(error, AssertionError)
    trace = error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        if code.co_filename in cell_by_file:
            cell, function = cell_by_file[code.co_filename], code.co_name
            source = linecache.getline(code.co_filename, trace.tb_lineno or 0)
            if not trace.tb_next and dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS":
                deliberate = True
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and error.text:
        source = str(error.text)
    message = _message(error)
    undefined = _UNDEFINED.match(message) if isinstance(error, NameError) else None
    bases = tuple(base.__name__[:_TEXT_CHARS] for base in type(error).__mro__[:10])
    return Failure(
        kind="raised",
        exception=bases[0],
        bases=bases,
        message=message,
        cell=cell,
        line=excerpt(source),
        function=excerpt(function),
        deliberate=deliberate,
        missing_name=undefined[1] if undefined else "",
    )


def excerpt(source: str) -> str:
    return encodable(source.strip().partition("\n")[0][:_TEXT_CHARS])


def _message(error: BaseException) -> str:
    try:
        text = error.msg if isinstance(error, SyntaxError) else error
        return encodable(str(text).strip()[:_TEXT_CHARS])
    except BaseException:
        return ""
