"""A cell of code as passages: each function and the lines between, and their comments."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from attention_grader.similar.flow import LineTrace, Vocabulary, flow_traces
from attention_grader.similar.passages import Passage, Trace, joined, packed, titled
from attention_grader.similar.prose import wording_passage
from attention_grader.similar.wording import MESSAGES

# Each broken line costs one more parse.
_REPAIRS = 12
_MAGIC = re.compile(r"^([ \t]*)[%!][a-zA-Z%].*", re.MULTILINE)
_LONG_NAME = re.compile(r"\w{4,}")
# Comments and strings.
_REMARK = re.compile(
    r"""(?:\#.*\n?[ \t]*)+|"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"[^"\n]*"|'[^'\n]*'"""
)


def code_passages(
    source: str, vocabulary: Vocabulary, answer_names: Collection[str] = ()
) -> Iterator[Passage]:
    """Answers that are values are left out: right ones are alike, and wrong ones are mistakes."""
    lines, done = source.split("\n"), 0
    parts = [list(part) for _, part in groupby(parsed(source).body, key=_name)] or [[]]
    for part in parts:
        end = len(lines) if part is parts[-1] else part[-1].end_lineno or done
        text = "\n".join(lines[done:end])
        title = titled(name) if part and (name := _name(part[0])) else MESSAGES("other_code")
        own = [each for each in part if not assigned_names(each) & {*answer_names}]
        starts = [0, *accumulate(len(line) + 1 for line in lines[done:end])]
        traces = packed(
            (key, weight, starts[line - done - 1], starts[line - done] - 1, is_part)
            for key, weight, line, is_part in _flow(own, vocabulary)
            if done < line <= end
        )
        yield Passage("code", title, text, traces, is_code=True)
        remarks = wording_passage(title, text, [*map(re.Match.span, _REMARK.finditer(text))])
        yield replace(remarks, held=joined([remarks.traces, packed(_names(own, text))]))
        done = end


def parsed(source: str) -> ast.Module:
    """Without magics and the lines that do not parse. Every line keeps its number."""
    lines = _MAGIC.sub(r"\1pass", source).replace("\0", " ").split("\n")
    for _ in range(_REPAIRS):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.parse("\n".join(lines))
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            lines[at] = _stand_in(lines, at, isinstance(error, IndentationError))
        except (ValueError, RecursionError, MemoryError):
            break
    return ast.Module([], [])


def assigned_names(statement: ast.stmt) -> set[str]:
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return set()
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return {node.id for each in targets for node in ast.walk(each) if isinstance(node, ast.Name)}


def _names(statements: Sequence[ast.stmt], text: str) -> Iterator[Trace]:
    """What a student calls their variables is wording too."""
    nodes = (node for each in statements for node in ast.walk(each) if isinstance(node, ast.Name))
    names = {node.id for node in nodes if isinstance(node.ctx, ast.Store)}
    for found in _LONG_NAME.finditer(text):
        if found[0] in names:
            yield hash(found[0]), 1, *found.span(), False


def _stand_in(lines: Sequence[str], at: int, is_misplaced: bool) -> str:
    """A line that parses in place of a broken one, and keeps the block that follows it."""
    if is_misplaced:
        return ""
    following = next((line for line in lines[at + 1 :] if line.strip()), "")
    indent = _indent(lines[at])
    return indent + ("if ...:" if len(_indent(following)) > len(indent) else "pass")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _name(statement: ast.stmt) -> str:
    return statement.name if isinstance(statement, ast.FunctionDef | ast.ClassDef) else ""


def _flow(statements: Sequence[ast.stmt], vocabulary: Vocabulary) -> Sequence[LineTrace]:
    try:
        return flow_traces(statements, vocabulary)
    except RecursionError:
        # Nested far deeper than anybody writes by hand.
        return ()
