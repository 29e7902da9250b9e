"""Parsing as the oldest Python that grading may use does."""

import ast
import io
import tokenize

from attention_grader.selfcheck.unpacking import OLDEST_PYTHON

# What later releases added to the modules that numerical code uses.
_NEWER_NAMES = {
    "math": ("cbrt", "exp2", "fma", "sumprod"),
    "itertools": ("batched",),
    "operator": ("call",),
    "typing": ("Self", "Never", "Unpack", "TypeVarTuple", "assert_type", "override"),
}


def parse(source: str, name: str) -> ast.Module:
    tree = ast.parse(source, name, feature_version=OLDEST_PYTHON)
    # `feature_version` lets these through.
    if found := _newer_f_string(source) or _newer_node(tree):
        line, message = found
        raise SyntaxError(message, (name, line, 1, source.split("\n")[line - 1]))
    return tree


def _newer_f_string(source: str) -> tuple[int, str] | None:
    """Before 3.12 an f-string was first read as a plain string, and so ended at its own quote."""
    quotes: list[str] = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind, text = tokenize.tok_name[token.type], token.string
        if kind == "FSTRING_END":
            quotes.pop()
        elif around := quotes[:-1] if kind == "FSTRING_MIDDLE" else quotes:
            breaks_line = "\n" in text and any(len(quote) == 1 for quote in around)
            if breaks_line or kind == "COMMENT" or any(sign in text for sign in ("\\", *around)):
                return token.start[0], "this f-string needs Python 3.12"
        if kind == "FSTRING_START":
            quotes.append(text.lstrip("fFrR"))
    return None


def _newer_node(tree: ast.Module) -> tuple[int, str] | None:
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name(module), name) if name in _NEWER_NAMES.get(module, ()):
                return node.lineno, f"Python 3.10 has no {module}.{name}"
            case ast.ImportFrom(str(module), aliases):
                for name in {alias.name for alias in aliases} & {*_NEWER_NAMES.get(module, ())}:
                    return node.lineno, f"Python 3.10 has no {module}.{name}"
            case ast.Subscript(slice=ast.Tuple(parts) as index):
                starred = any(isinstance(part, ast.Starred) for part in parts)
                # In brackets of its own, the tuple begins before its first part.
                if starred and index.col_offset == parts[0].col_offset:
                    return node.lineno, "`*` in an index needs Python 3.11; put the index in ( )"
    return None
