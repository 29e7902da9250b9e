"""A second class, for checking weights that were settled on the first.

Its code is dealt from the corpora under tests/, which were written to test the grader. They hold no
probes, and no checks for the multi-head course, so those stay unanswered. Once a corpus is used up
it is dealt again, so that in a large class honest students have the very same functions.
"""

import ast
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.copying.grammar import read

_TESTS = Path(__file__).parents[2] / "tests"
_PROSE = read("second.yaml")
OWN_ANSWERS: list[dict[str, list[str]]] = _PROSE["own"]


def _sources() -> Iterator[str]:
    for name in ("right", "fresh", "whole", "checks"):
        entries = yaml.safe_load((_TESTS / f"chapter3/corpus/{name}.yaml").read_bytes())
        yield from (entry.get("code", "") for entry in entries)
    corpus = yaml.safe_load((_TESTS / "multi_head/corpus.yaml").read_bytes())
    yield corpus["base"]
    yield from (entry["code"] for entry in corpus["right"] + corpus["wrong"])


def _functions() -> dict[str, list[str]]:
    """Each with the imports and the helpers of its entry that it names."""
    found = defaultdict(list)
    for source in _sources():
        try:
            body = ast.parse(source).body
        except SyntaxError:
            continue
        texts = [ast.get_source_segment(source, each) or "" for each in body]
        for function, text in zip(body, texts, strict=True):
            if isinstance(function, ast.FunctionDef):
                used = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
                needed = (t for each, t in zip(body, texts, strict=True) if _gives(each) & used)
                found[function.name].append("\n\n".join(dict.fromkeys([*needed, text])))
    return found


def _gives(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {each.asname or each.name for each in statement.names}
    if isinstance(statement, ast.Assign):
        return {node.id for node in ast.walk(statement.targets[0]) if isinstance(node, ast.Name)}
    asked = ("stable_softmax", "causal_mask", "split_heads", "merge_heads")
    return {statement.name} - {*asked} if isinstance(statement, ast.FunctionDef) else set()


class Dealer:
    """It stands for one student after another."""

    def __init__(self, chance: random.Random) -> None:
        self._chance, self._functions = chance, _functions()
        self._decks: dict[str, list[str]] = defaultdict(list)

    def function(self, name: str) -> str:
        ways = self._functions.get(name) or [f"def {name}(function):\n    ..."]
        if not self._decks[name]:
            self._decks[name] = self._chance.sample(ways, len(ways))
        return self._decks[name].pop()

    def answer(self, question: int, language: str) -> str:
        points = self._chance.sample(_PROSE["points"][language][question], 3)
        frames = self._chance.sample(_PROSE["frames"][language], 3)
        return " ".join(frame.format(point) for frame, point in zip(frames, points, strict=True))

    def scratch(self) -> list[str]:
        return []
