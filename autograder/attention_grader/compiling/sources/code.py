"""A course's Python, and mistakes in it that would show only on Gradescope or too late."""

import ast
import builtins
import contextlib
import symtable
import sys
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from attention_grader.compiling.course import read_text
from attention_grader.errors import Problems, UserError
from attention_grader.judging.loading import course_line
from attention_grader.selfcheck.unpacking import OLDEST_PYTHON
from attention_grader.templates import files_under

# Most else that is installed beside the build, such as pandas, is not on Gradescope.
_IMPORTABLE = sys.stdlib_module_names | {"numpy", "msgspec", "attention_grader", "solutions"}
_DATA_RULE = "Only .py files and messages go into the zip, so put the data into a .py file"
IMPORT_RULE = "Only NumPy and the standard library can be imported during grading"


def read_sources(course: Path, folder: str) -> dict[str, str]:
    """The source of each Python file under a folder, by its path in the course folder."""
    sources, problems = {}, Problems()
    for file in files_under(course / folder):
        if file.suffix == ".py":
            with problems.noting():
                path = file.relative_to(course).as_posix()
                sources[path] = read_text(course, path)
    problems.stop_if_any()
    return sources


def parse(path: str, source: str) -> ast.Module:
    try:
        return ast.parse(source, path, feature_version=OLDEST_PYTHON)
    except (SyntaxError, ValueError) as error:
        line, reason = getattr(error, "lineno", 1), getattr(error, "msg", error)
        raise UserError(f"{path}, line {line}: {reason}. Mend that line.") from None


def check_sources(sources: Mapping[str, str]) -> None:
    """Refuse what Gradescope could not run."""
    problems = Problems()
    for path, source in sources.items():
        with problems.noting():
            for statement in foreign_imports(parse(path, source)):
                place = f"{path}, line {statement.lineno}"
                problems.add(f"{place}: remove `{ast.unparse(statement)}`. {IMPORT_RULE}.")
    problems.stop_if_any()


@contextlib.contextmanager
def running(place: str) -> Iterator[None]:
    """Reports an exception in the course's code by its line, or else by `place`."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        if isinstance(error, SyntaxError):
            place = f"{error.filename}, line {error.lineno}"
        elif line := course_line(error):
            place = "{}, line {}".format(*line)
        reason = " ".join(str(error).split()).rstrip(".")
        fix = _DATA_RULE if isinstance(error, FileNotFoundError) else "Mend that"
        raise UserError(f"{place}: {type(error).__name__}: {reason}. {fix}.") from None


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """At any depth. Expressions are most of a tree, and hold no import."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


def foreign_imports(
    tree: ast.Module, allowed: Collection[str] = _IMPORTABLE
) -> Iterator[ast.Import | ast.ImportFrom]:
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules = [node.module or ""]
        else:
            continue
        if any(module.partition(".")[0] not in allowed for module in modules):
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
