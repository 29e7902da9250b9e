"""From a cell's text to its top-level statements, each compiled to run on its own."""

import __future__

import ast
import contextlib
import functools
import linecache
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import CodeType

from attention_grader.sandbox.inside.magics import to_python

# Annotations stay unevaluated, so `x: torch.Tensor` cannot fail a definition.
_FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | __future__.annotations.compiler_flag
_STARTS_A_STATEMENT = re.compile(r"(?![\s#)\]}]|(?:else|elif|except|finally)\b).")
# What a broken statement may have been meant to bind: the words that open a line.
_HEAD = re.compile(r"^\w[\w ,]*", re.MULTILINE)
# From `def` to its last line of code, as far as lines alone can tell.
_FUNCTION = re.compile(
    r"^(def \w+\(.*(?:\n(?:[ \t]*(?:#.*)?\n)*(?:[ \t]+[^\s#]|\)).*)*)", re.MULTILINE | re.ASCII
)
# Each piece is read with the empty lines above it, which in a longer cell would add up.
_LONGEST_CUT_CELL = 10_000
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_BINDINGS = (*_DEFINITIONS, ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom)
_SYNTAX_ERRORS_PER_CELL = 20


Parser = Callable[[str, str], ast.Module]


@dataclass(frozen=True)
class Statement:
    # A SyntaxError stands for text that could not be compiled.
    code: CodeType | SyntaxError
    source: str
    names: tuple[str, ...]
    # A definition, an import or an assignment: what answers are made of.
    essential: bool
    # An untouched `...`.
    placeholder: bool = False
    # Saved from a cell that Jupyter would not have run, so it only fills gaps.
    salvaged: bool = False


def filename(source: str) -> str:
    """Named by content, so that one compiled cell serves wherever it stands in a notebook."""
    return f"<cell {hash(source):x}>"


@functools.cache
def statements(source: str, parse: Parser = ast.parse) -> tuple[Statement, ...]:
    name = filename(source)
    if parse is ast.parse and _is_worth_cutting(source):
        with contextlib.suppress(SyntaxError, ValueError, RecursionError):
            return tuple(_piece_by_piece(source, name))
    try:
        text, tree = source, _parse(source, name, parse)
    except SyntaxError:
        text = to_python(source)
        try:
            tree = _parse(text, name, parse)
        except SyntaxError:
            return _salvage(_remember(text, name), name, parse)
    return tuple(_each_of(tree, _remember(text, name), name))


def _is_worth_cutting(source: str) -> bool:
    # After either sign, code can stand at the margin without `_FUNCTION` seeing that.
    has_plain_lines = "\r" not in source and "\f" not in source
    return has_plain_lines and "def " in source and len(source) <= _LONGEST_CUT_CELL


def _piece_by_piece(source: str, name: str) -> Iterator[Statement]:
    """A function compiles in half the time without a syntax tree, which only `...` needs.

    A cut in the wrong place, as within a string, leaves a piece that raises a SyntaxError.
    """
    lines, above = _remember(source, name), 0
    for index, piece in enumerate(_FUNCTION.split(source)):
        in_place = "\n" * above + piece
        above += piece.count("\n")
        if index % 2 and "..." not in piece:
            code = compile(in_place, name, "exec", _FLAGS, dont_inherit=True)
            defined = piece[len("def ") : piece.index("(")]
            yield Statement(code, piece.rstrip(), (defined,), essential=True)
        elif piece:
            yield from _each_of(ast.parse(in_place, name), lines, name)


def _each_of(tree: ast.Module, lines: list[str], name: str) -> list[Statement]:
    return [_compile(node, lines, name) for node in _split_imports(tree.body)]


def _parse(text: str, name: str, parse: Parser) -> ast.Module:
    try:
        return parse(text, name)
    except (ValueError, RecursionError) as error:
        raise SyntaxError(str(error)) from None


def _remember(text: str, name: str) -> list[str]:
    lines = [f"{line}\n" for line in text.split("\n")]
    linecache.cache[name] = (len(text), None, lines, name)
    return lines


def _split_imports(nodes: list[ast.stmt]) -> list[ast.stmt]:
    """`import torch, numpy as np` must still give `np`."""
    return [
        part
        for node in nodes
        for part in (
            [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
            if isinstance(node, ast.Import)
            else [node]
        )
    ]


def _compile(node: ast.stmt, lines: list[str], name: str, *, salvaged: bool = False) -> Statement:
    code: CodeType | SyntaxError
    try:
        code = compile(ast.Module([node], []), name, "exec", _FLAGS, dont_inherit=True)
    except SyntaxError as error:
        code = error
    except RecursionError as error:
        code = SyntaxError(str(error))
    source = "".join(lines[node.lineno - 1 : node.end_lineno]).rstrip()
    return Statement(
        code=code,
        source=source,
        names=_bound_names(node),
        essential=isinstance(node, _BINDINGS),
        placeholder="..." in source and _is_placeholder(node),
        salvaged=salvaged,
    )


def _salvage(lines: list[str], name: str, parse: Parser) -> tuple[Statement, ...]:
    """Set each broken statement aside, so that a typo in one answer spares its neighbours."""
    lines = list(lines)
    broken: list[Statement] = []
    for _ in range(_SYNTAX_ERRORS_PER_CELL):
        try:
            tree = _parse("".join(lines), name, parse)
        except SyntaxError as error:
            start, end = _statement_around(lines, error.lineno or 1)
            source = "".join(lines[start:end]).rstrip()
            if not source:
                break
            names = tuple(w for head in _HEAD.findall(source) for w in re.findall(r"\w+", head))
            broken.append(Statement(error, source, names, essential=True))
            lines[start:end] = ["\n"] * (end - start)
        else:
            saved = (_compile(node, lines, name, salvaged=True) for node in tree.body)
            return (*broken, *(statement for statement in saved if statement.essential))
    return tuple(broken)


def _statement_around(lines: list[str], line_number: int) -> tuple[int, int]:
    starts = [index for index, line in enumerate(lines) if _STARTS_A_STATEMENT.match(line)]
    start = max((index for index in starts if index < line_number), default=0)
    return start, min((index for index in starts if index >= line_number), default=len(lines))


def _bound_names(node: ast.AST) -> tuple[str, ...]:
    if isinstance(node, _DEFINITIONS):
        return (node.name,)
    if isinstance(node, ast.alias):
        return (node.asname or node.name.partition(".")[0],)
    if isinstance(node, ast.Name):
        return (node.id,) if isinstance(node.ctx, ast.Store) else ()
    if isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store):
        return ()
    return tuple(name for child in ast.iter_child_nodes(node) for name in _bound_names(child))


def _is_placeholder(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        return any(map(_holds_only_dots, node.body)) and all(
            _holds_only_dots(line) or _does_nothing(line) for line in node.body
        )
    return isinstance(node, (ast.Assign, ast.AnnAssign)) and _holds_only_dots(node)


def _holds_only_dots(node: ast.AST | None) -> bool:
    match node:
        case ast.Constant(value=value):
            return value is ...
        case ast.Assign() | ast.AnnAssign() | ast.Expr() | ast.Return() | ast.keyword():
            return _holds_only_dots(node.value)
        case ast.Assert(test=test):
            return _holds_only_dots(test)
        case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Dict(values=parts):
            return bool(parts) and all(map(_holds_only_dots, parts))
        case ast.Call(args=args, keywords=keywords) if args or keywords:
            return all(map(_holds_only_dots, [*args, *keywords]))
    return False


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(ast.Name() | None):
            return True
        case ast.Return(ast.Tuple(elts=parts)):
            return all(isinstance(part, ast.Name) for part in parts)
    return False
