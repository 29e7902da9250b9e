"""Code as a flow of values, which renaming, reordering and reformatting leave as it is.

A variable stands for the operation that made its value, so a temporary variable changes nothing
either. Each operation leaves a trace of itself with one, two and three levels of its inputs.
"""

import ast
import builtins
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

Numbers = tuple[float, ...]
_DEPTHS = 3
# An operation weighs 1 in all. The most that a list of numbers weighs is that of several.
_LIST_WEIGHT = 5
# For a function that is the same throughout: this part of its weight again, up to a limit.
_WHOLE_PART, _WHOLE_WEIGHT = 0.2, 2
_AXES = frozenset({-2, -1, 0, 1})
_BUILTINS = frozenset(dir(builtins))
_UNORDERED = frozenset({"Add", "Mult", "BitAnd", "BitOr", "And", "Or", "Eq", "NotEq"})
_MIRRORED = {"Gt": "Lt", "GtE": "LtE"}
# A longer string is a message, which is compared as wording.
_OPTION_LENGTH = 24


@dataclass(frozen=True)
class Vocabulary:
    """What a student's code has from the handout."""

    names: Collection[str] = ()
    # The paper's numbers and its right answers, which all who sat that paper may type.
    numbers: Collection[Numbers] = ()


class Value(NamedTuple):
    # Its hash with no level of inputs, with one, and so on.
    levels: tuple[int, ...]
    whole: int
    # Of a tuple that is written out.
    elements: Sequence["Value"] = ()
    # A size, a seed or the like, which could as well have been another.
    is_chosen: bool = False


class LineTrace(NamedTuple):
    key: int
    weight: float
    line: int
    is_part: bool


def flow_traces(statements: Sequence[ast.stmt], vocabulary: Vocabulary) -> list[LineTrace]:
    reader = _Reader(vocabulary)
    reader.block(statements)
    if reader.results:
        reader.line = statements[0].lineno
        weight = min(_WHOLE_WEIGHT, _WHOLE_PART * sum(trace.weight for trace in reader.traces))
        reader.leave(hash(frozenset(reader.results)), weight)
    return reader.traces


def numbers_in(node: ast.AST) -> Numbers | None:
    """Those of a number or of a nested list of numbers, to two places; None for other code."""
    flat = _flat(node)
    return None if flat is None else tuple(round(number, 2) for number in flat)


def digits(number: float) -> int:
    """How many are significant, up to four: more are a matter of rounding."""
    return len(f"{abs(number):.3e}".partition("e")[0].replace(".", "").strip("0"))


def _flat(node: ast.AST) -> Numbers | None:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return (float(min(number, 1e300)),)
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant()) if flat := _flat(node.operand):
            return (-flat[0],)
        case ast.List(elts=[_, *_] as parts):
            numbers: list[float] = []
            for part in parts:
                if (inner := _flat(part)) is None:
                    return None
                numbers += inner
            return tuple(numbers)
    return None


def _leaf(*label: object) -> Value:
    # As text, because hash(-1) is hash(-2).
    key = hash(repr(label))
    return Value((key,) * (_DEPTHS + 1), key)


_UNKNOWN, _MESSAGE, _GIVEN = _leaf("name"), _leaf("message"), _leaf("given")


class _Reader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.traces: list[LineTrace] = []
        self.variables: dict[str, Value] = {}
        self.results: list[int] = []
        self.line = 1

    def block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        self.line = node.lineno
        match node:
            case ast.FunctionDef():
                self.function(node.args, node.body)
            case ast.Assign():
                self.assign(node.targets, node.value)
            case ast.AnnAssign(value=ast.expr() as value):
                self.assign([node.target], value)
            case ast.AugAssign():
                inputs = [self.value(node.target), self.value(node.value)]
                self.bind(node.target, self.operation(type(node.op).__name__, inputs))
            case ast.For():
                self.bind(node.target, self.operation("each", [self.value(node.iter)]))
                self.block([*node.body, *node.orelse])
            case ast.If() | ast.While():
                self.result(self.value(node.test))
                self.block([*node.body, *node.orelse])
            case ast.Assert(test=value) | ast.Return(value=ast.expr() as value) | ast.Expr(value):
                self.result(self.value(value))
            case _:
                self.inputs(node)

    def function(self, arguments: ast.arguments, body: Sequence[ast.stmt]) -> None:
        outer = dict(self.variables)
        for place, argument in enumerate([*arguments.posonlyargs, *arguments.args]):
            self.variables[argument.arg] = _leaf("parameter", place)
        self.block(body)
        self.variables = outer

    def assign(self, targets: Sequence[ast.expr], node: ast.expr) -> None:
        value = self.value(node)
        for target in targets:
            self.bind(target, value)

    def bind(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self.variables[name] = value
            case ast.Tuple(parts) if len(parts) == len(value.elements):
                for part, own in zip(parts, value.elements, strict=True):
                    self.bind(part, own)
            case ast.Tuple(parts) | ast.List(parts):
                for place, part in enumerate(parts):
                    self.bind(part, self.operation(f"part {place}", [value], weight=0))
            case ast.Starred(part):
                self.bind(part, value)
            case ast.Subscript(whole, index):
                inputs = [self.value(whole), self.value(index), value]
                self.bind(whole, self.operation("store", inputs))

    def value(self, node: ast.expr) -> Value:
        self.line = node.lineno
        if isinstance(node, ast.Name):
            if node.id in self.variables:
                return self.variables[node.id]
            is_known = node.id in _BUILTINS or node.id in self.vocabulary.names
            return _leaf("name", node.id) if is_known else _UNKNOWN
        if (numbers := _flat(node)) is not None:
            return self.literal(node, numbers)
        match node:
            case ast.Constant(str() as text) if len(text) > _OPTION_LENGTH or "->" not in text:
                return _MESSAGE
            case ast.JoinedStr():
                return _MESSAGE
            case ast.Constant(constant):
                return _leaf("constant", constant)
            case ast.Call():
                return self.call(node)
            case ast.Attribute(owner, name):
                if self.is_module(owner):
                    return _leaf("name", name)
                return self.operation(name, [self.value(owner)], weight=0.5)
            case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.UnaryOp(op=op) | ast.Compare(ops=[op]):
                label, inputs = type(op).__name__, self.inputs(node)
                if label in _MIRRORED:
                    label, inputs = _MIRRORED[label], inputs[::-1]
                return self.operation(label, inputs)
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp():
                outer = dict(self.variables)
                for loop in node.generators:
                    self.bind(loop.target, self.operation("each", [self.value(loop.iter)]))
                made, self.variables = self.value(node.elt), outer
                return self.operation("collect", [made])
            case ast.Lambda():
                self.function(node.args, [ast.copy_location(ast.Expr(node.body), node)])
                return _UNKNOWN
            case ast.Tuple() | ast.List() | ast.Slice() | ast.Starred():
                inputs = self.inputs(node)
                made = self.operation(type(node).__name__, inputs, weight=0.3)
                return made._replace(elements=inputs) if isinstance(node, ast.Tuple) else made
        return self.operation(type(node).__name__, self.inputs(node))

    def literal(self, node: ast.expr, numbers: Numbers) -> Value:
        """Numbers weigh by how arbitrary they are: [1, 2, 3, 4] is anybody's first thought."""
        if len(numbers) == 1:
            weight = (digits(numbers[0]) - 1) / 2
        else:
            steps = {round(after - before, 6) for before, after in pairwise(numbers)}
            weight = min(_LIST_WEIGHT, (len(steps) - 1) / 2)
        if weight > 0 and numbers_in(node) in self.vocabulary.numbers:
            return _GIVEN
        value = _leaf("numbers", numbers)
        self.leave(value.whole, weight)
        return value._replace(is_chosen=not _AXES.issuperset(numbers))

    def call(self, node: ast.Call) -> Value:
        """`np.sum(x, axis=1)`, `x.sum(axis=1)` and `x.sum(1)` are one operation."""
        if isinstance(node.func, ast.Attribute):
            label: object = node.func.attr
            inputs = [] if self.is_module(node.func.value) else [self.value(node.func.value)]
        else:
            label, inputs = self.value(node.func).levels[0], []
        named = sorted(node.keywords, key=lambda keyword: keyword.arg or "")
        inputs += map(self.value, [*node.args, *(keyword.value for keyword in named)])
        self.line = node.lineno
        return self.operation(label, inputs)

    def is_module(self, node: ast.expr) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id not in self.variables

    def inputs(self, node: ast.AST) -> list[Value]:
        return list(self._inputs(node))

    def _inputs(self, node: ast.AST) -> Iterator[Value]:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                yield self.value(child)
            elif isinstance(child, ast.stmt):
                self.statement(child)
            else:
                yield from self._inputs(child)

    def operation(self, label: object, inputs: Sequence[Value], weight: float = 1) -> Value:
        own = hash(label)
        columns = list(zip(*((*each.levels[:-1], each.whole) for each in inputs), strict=True))
        if label in _UNORDERED:
            columns = [tuple(sorted(column)) for column in columns]
        *levels, whole = [hash((own, column)) for column in columns] or [own] * (_DEPTHS + 1)
        # A usual operation is no rare part for being given other sizes.
        is_part = not any(each.is_chosen for each in inputs)
        for depth, key in enumerate(levels):
            self.leave(key, weight / _DEPTHS, is_part=is_part and depth == 0)
        return Value((own, *levels), whole)

    def result(self, value: Value) -> None:
        """All that went into it: usual steps may be put together in an unusual way."""
        if value != _MESSAGE:
            self.leave(hash(("result", value.whole)), 1 / _DEPTHS)
            self.results.append(value.whole)

    def leave(self, key: int, weight: float, *, is_part: bool = False) -> None:
        if weight > 0:
            self.traces.append(LineTrace(key, weight, self.line, is_part))
