"""Code that the judge runs, and mistakes in it that would show only on Gradescope or too late."""

import ast
import builtins
import symtable
import sys
from collections.abc import Iterator

# All else that is installed beside the build, such as pytest or pandas, is not on Gradescope.
_IMPORTABLE = sys.stdlib_module_names | {"numpy", "attention_grader", "solutions"}
IMPORT_RULE = "Only NumPy and the standard library can be imported during grading"


def foreign_imports(source: str) -> Iterator[ast.Import | ast.ImportFrom]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules = [node.module or ""]
        else:
            continue
        if any(module.partition(".")[0] not in _IMPORTABLE for module in modules):
            yield node


def undefined_names(source: str) -> list[str]:
    """Globals that `source` reads and never binds. In the master's kernel they happen to exist."""
    top = symtable.symtable(source, "test", "exec")
    bound = {symbol.get_name() for symbol in top.get_symbols() if symbol.is_assigned()}
    return sorted(set(_globals_read(top)) - bound - set(vars(builtins)))


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for inner in scope.get_children():
        yield from _globals_read(inner)
