"""Calls that would run a student's text as Python in the judge, beside the answers.

This knows the usual ones by name. It catches an instructor's oversight, and is no proof.
"""

import ast
from collections.abc import Iterator

_FUNCTIONS = frozenset({"sympify", "parse_expr", "loads", "read_pickle"})
# Python's own `eval` runs in the sandbox, and a function called `query` is the student's.
_METHODS = _FUNCTIONS | {"query", "eval"}
_HARMLESS = frozenset({"json.loads", "yaml.loads"})


def unsafe_calls(tree: ast.AST) -> Iterator[str]:
    """What is wrong with each, and the fix."""
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and _runs_text(call.func):
            given = call.args or [keyword.value for keyword in call.keywords]
            if not all(isinstance(each, ast.Constant) for each in given):
                yield (
                    f"`{ast.unparse(call)}` could run a student's text beside the answers. Make "
                    "that call in a cell of the notebook, and test its result."
                )


def _runs_text(function: ast.expr) -> bool:
    match function:
        case ast.Name(name):
            return name in _FUNCTIONS
        case ast.Attribute(_, name):
            return name in _METHODS and ast.unparse(function) not in _HARMLESS
    return False
