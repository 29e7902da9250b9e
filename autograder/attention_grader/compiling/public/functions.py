"""What students may know of a course's functions: inputs with their results, and planted bugs."""

import ast
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from attention_grader.compiling.sources.code import foreign_imports, parse
from attention_grader.errors import UserError, refuse
from attention_grader.judging.checks import Check
from attention_grader.judging.comparing import quietly
from attention_grader.judging.draw import Draw
from attention_grader.judging.functions import GradedFunction
from attention_grader.judging.observing import Function, HiddenInput
from attention_grader.judging.printing import as_source
from attention_grader.judging.versions import wraps_right
from attention_grader.selfcheck.stored import Sample, stored

PUBLIC = "solutions/public.py"
_IMPORTABLE = sys.stdlib_module_names | {"numpy"}


@quietly()
def function_spec(function: GradedFunction) -> dict[str, Any]:
    """Its inputs are drawn as the hidden ones are, from a seed that is no secret."""
    try:
        cases = [_case(case, function.tolerance) for case in function.cases(Draw("public inputs"))]
    except TypeError as error:
        raise UserError(
            f"{function.place}: the public checks store {function.name}'s inputs and results, but "
            f"{error}. Use numbers, text, containers and arrays, and `Formula` for a function."
        ) from None
    return {
        "signature": function.signature_text,
        "tolerance": function.tolerance,
        "results": list(function.results),
        "helpers": [helper.name for helper in function.helpers],
        "cases": cases,
    }


def _case(case: HiddenInput, tolerance: float) -> tuple[str, str, bool]:
    results = "".join(f"{_result(stored(part), tolerance)}, " for part in case.expected)
    arguments = f"{as_source(case.call.args)}, {as_source(dict(case.call.kwargs))}"
    return case.feature, f"{arguments}, ({results})", case.is_tuple


def _result(result: Any, tolerance: float) -> str:
    if isinstance(result, Sample):
        return f"Sample({result.shape}, {_result(result.numbers, tolerance)})"
    if isinstance(result, np.ndarray) and result.dtype == bool and result.size > 1:
        bits = np.packbits(result).tobytes().hex()
        unpacked = (
            f"np.unpackbits(np.frombuffer(bytes.fromhex('{bits}'), 'u1'), count={result.size})"
        )
        return f"{unpacked}.reshape({result.shape}) == 1"
    if isinstance(result, np.ndarray) and result.dtype.kind == "f" and tolerance > 1e-12:
        # Two digits beyond the tolerance.
        result = np.asarray(result.round(2 - int(np.floor(np.log10(tolerance)))))
    return as_source(result)


def check_spec(check: Check) -> dict[str, Any]:
    def name(function: Function, *, is_version: bool = True) -> str:
        code = getattr(function, "__code__", None)
        is_public = code and code.co_filename == PUBLIC and function.__qualname__.isidentifier()
        if not is_public or (is_version and not wraps_right(function)):
            raise UserError(
                f"{check.place}: students try {check.name} on the same versions as the grader, so "
                f"define {getattr(function, '__name__', 'each')} with `def` in {PUBLIC}"
                + (
                    ", with the right function as its first parameter, `right`."
                    if is_version
                    else "."
                )
            )
        return function.__name__

    return {
        "of": check.of.name,
        "accepts": check.accepts and name(check.accepts, is_version=False),
        "right": [name(version) for version in check.right],
        "planted": [name(bug) for bug in check.planted],
    }


def public_source(solutions: Mapping[str, str]) -> str:
    source = solutions.get(PUBLIC, "")
    refuse(
        f"{PUBLIC}, line {statement.lineno}: remove `{ast.unparse(statement)}`. Students get this "
        "file, so it can import only NumPy and the standard library."
        for statement in foreign_imports(parse(PUBLIC, source), _IMPORTABLE)
    )
    return source
