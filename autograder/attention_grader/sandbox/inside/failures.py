"""Describing an exception in student code as plain data."""

import dis
import linecache
import re
from collections.abc import Mapping
from typing import Any

_TEXT_CHARS = 400
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")


def describe(error: BaseException, cell_by_file: Mapping[str, int]) -> dict[str, Any]:
    """The fields of a `Failure`."""
    message = _message(error)
    undefined = _UNDEFINED.match(message) if isinstance(error, NameError) else None
    failure = {
        "kind": "memory" if isinstance(error, MemoryError) else "raised",
        "exception": type(error).__name__[:_TEXT_CHARS],
        "bases": [base.__name__[:_TEXT_CHARS] for base in type(error).__mro__[:10]],
        "message": message,
        "deliberate": isinstance(error, AssertionError),
        "missing_name": undefined[1] if undefined else "",
    }
    trace = error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        if code.co_filename in cell_by_file:
            failure["cell"] = cell_by_file[code.co_filename]
            failure["line"] = excerpt(linecache.getline(code.co_filename, trace.tb_lineno or 0))
            failure["function"] = code.co_name[:_TEXT_CHARS]
            if not trace.tb_next and dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS":
                failure["deliberate"] = True
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and error.text:
        failure["line"] = excerpt(str(error.text))
    return failure


def excerpt(source: str) -> str:
    return source.strip().partition("\n")[0][:_TEXT_CHARS]


def _message(error: BaseException) -> str:
    try:
        text = error.msg if isinstance(error, SyntaxError) else error
        return str(text).strip()[:_TEXT_CHARS]
    except BaseException:
        return ""
