"""Mechanical mutants of the reference solution, and a judge of them that shares no code with it."""

import ast
import copy
import itertools
import math
import warnings

import numpy as np

from tests.chapter3.corpus.entries import COURSE

ORACLE = (COURSE / "solutions" / "oracle.py").read_text(encoding="utf-8")
OPERATORS = ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.MatMult
COMPARISONS = ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq
NAME_GROUPS = ("Q", "K", "V", "scores", "weights"), ("tq", "tk"), ("x", "logits", "exps")
ATTRIBUTES = {
    "max": ("min", "mean", "sum"),
    "sum": ("max", "mean", "prod"),
    "exp": ("exp2", "abs", "expm1"),
    "sqrt": ("square", "log", "abs"),
    "inf": ("nan", "e"),
    "float64": ("float32", "int64", "longdouble"),
}


def _variants(node):
    """What may stand in the place of one expression."""

    def changed(**fields):
        clone = copy.copy(node)
        vars(clone).update(fields)
        return clone

    match node:
        case ast.BinOp(left, _, right):
            yield from (changed(op=operator()) for operator in OPERATORS)
            yield from (changed(left=right, right=left), left, right)
        case ast.Compare():
            yield from (changed(ops=[comparison()]) for comparison in COMPARISONS)
        case ast.UnaryOp(operand=ast.Constant()):
            yield from map(ast.Constant, (0, 1, -1, -2, -3))
        case ast.UnaryOp(operand=operand):
            yield from (operand, *map(ast.Constant, (0, -1e4, -1e6, -1e9)))
        case ast.Constant(bool() as value):
            yield ast.Constant(not value)
        case ast.Name(name, ast.Load()):
            others = (other for group in NAME_GROUPS if name in group for other in group)
            yield from (changed(id=other) for other in others)
            yield from map(ast.Constant, {"axis": (0, 1, -1, None), "causal": (0, 1)}.get(name, ()))
        case ast.Attribute(attr=attribute):
            yield from (changed(attr=other) for other in ATTRIBUTES.get(attribute, ()))
        case ast.Tuple([first, second], ast.Load()):
            yield changed(elts=[second, first])
        case ast.Call(args=args, keywords=keywords):
            yield from (changed(args=list(order)) for order in itertools.permutations(args))
            yield from (
                changed(keywords=[k for k in keywords if k is not lost]) for lost in keywords
            )


class _Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def _expressions(tree):
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        for part in (*function.args.defaults, *function.body):
            yield from ast.walk(part)


def mutants():
    sources = []
    for index, node in enumerate(_expressions(ast.parse(ORACLE))):
        for variant in _variants(node):
            tree = ast.parse(ORACLE)
            target = next(itertools.islice(_expressions(tree), index, None))
            sources.append(ast.unparse(_Swap(target, variant).visit(tree)))
    unchanged = ast.unparse(ast.parse(ORACLE))
    return [source for source in dict.fromkeys(sources) if source != unchanged]


def _softmax(row):
    exps = [math.exp(value - max(row)) for value in row]
    return [value / math.fsum(exps) for value in exps]


def _attention(Q, K, V, causal=True):
    weights = np.empty((*Q.shape[:-1], K.shape[-2]))
    for *item, i in np.ndindex(Q.shape[:-1]):
        keys, query = K[tuple(item)], Q[(*item, i)]
        scores = [math.fsum(query * key) / math.sqrt(len(query)) for key in keys]
        visible = [-math.inf if causal and j > i else score for j, score in enumerate(scores)]
        weights[(*item, i)] = _softmax(visible)
    return weights @ V, weights


def _trials():
    """Random calls within the contract, as (name, args, kwargs, right result)."""
    rng = np.random.default_rng(0)
    for size in (1, 1, 30, 1000, 1e6) * 12:
        x = rng.uniform(-size, size, rng.integers(1, 5, rng.integers(1, 4)))
        x = x if size != 1000 else x / 1000 + 999_000
        axis = int(rng.integers(-x.ndim, x.ndim))
        yield "stable_softmax", (x,), {"axis": axis}, np.apply_along_axis(_softmax, axis, x)
        yield "stable_softmax", (x,), {}, np.apply_along_axis(_softmax, -1, x)

        tq, tk, d, dv = rng.integers(1, 5, 4).tolist()
        yield "causal_mask", (tq, tk), {}, [[j <= i for j in range(tk)] for i in range(tq)]
        batch = rng.integers(1, 4, rng.integers(3)).tolist()
        Q, K, V = (rng.uniform(-1, 1, (*batch, *shape)) for shape in ((tq, d), (tk, d), (tk, dv)))
        for kwargs in {}, {"causal": False}:
            args = Q * size / d, K, V
            yield "single_head_attention", args, kwargs, _attention(*args, **kwargs)
    edge = np.array([[1000.0]]), np.array([[-1000.0], [0]]), np.eye(2)
    yield "single_head_attention", edge, {}, _attention(*edge)


TRIALS = list(_trials())


def _agrees(found, wanted):
    if isinstance(wanted, tuple):
        return len(found) == len(wanted) and all(map(_agrees, found, wanted))
    found, wanted = np.asarray(found), np.asarray(wanted)
    same_kind = (found.dtype == bool) == (wanted.dtype == bool)
    return same_kind and found.shape == wanted.shape and np.allclose(found, wanted, 1e-6, 1e-6)


def keeps_contract(source):
    functions = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            exec(source, functions)
            return all(
                _agrees(functions[name](*args, **kw), right) for name, args, kw, right in TRIALS
            )
        except Exception:
            return False
