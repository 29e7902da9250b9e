"""A made-up class: independent students, then copies planted among them."""

import ast
import copy
import json
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any, Protocol

from benchmarks.copying.disguises import rearranged, renamed, reworded
from benchmarks.copying.second import OWN_ANSWERS
from benchmarks.students import code_cell, save

SOLUTION = "(published solution)"
_TEXTBOOK_SHARE = 0.4
_MISTAKEN_SHARE = 0.3
# Each is a pattern in a student's code, and what takes its place. The earlier are more usual.
_USUAL_MISTAKES = (
    (r"(?:np|math)\.sqrt\((\w+(?:\.shape\[-1\])?)\)", r"\1"),
    (r"-np\.inf\)", "0.0)"),
    (r"np\.exp\((\w+) - [^\n]*keepdims=True\)\)", r"np.exp(\1)"),
    (r"hand_(scaled|variance) = .*", r"hand_\1 = [[1, 0], [0, 1]]"),
    (r"(shape_\w+ = dict\(B=\d+), (H=\d+), (Tq?=\d+)", r"\1, \3, \2"),
    (r"np\.tril", "np.triu"),
    (r"shape_elements = \d+", "shape_elements = «90|360|60|120|240|144»"),
    (r"(hand_(?:output|normed) = \S+ )[\d.]+", r"\g<1>«0.33|1.32|0.5|1.34|0.67|2»"),
)
_TYPOS = ("becuase", "dimention", "seperately", "multipyl")
_ODD_MASK = """def causal_mask(tq, tk):
    flat, n = [], 0
    while n < tq * tk:
        row, column = divmod(n, tk)
        flat.append(not column > row)
        n += 1
    return np.array(flat, dtype=bool).reshape(tq, tk)"""


class Student(Protocol):
    def function(self, name: str) -> str: ...
    def answer(self, question: int, language: str) -> str: ...
    def scratch(self) -> list[str]: ...


@dataclass
class Script:
    language: str
    functions: dict[str, str]
    answers: list[str]
    # The source of each added cell, by its id.
    added: dict[str, str]
    # Patterns in the notebook's code, each with what takes its place.
    edits: list[tuple[str, str]] = field(default_factory=list)
    shuffled: bool = False


class Assignment:
    def __init__(self, dist: Path) -> None:
        self._solutions = {
            path.stem[-2:]: json.loads(path.read_bytes()) for path in dist.glob("solution/*.ipynb")
        }
        for cell in (cell for each in self._solutions.values() for cell in each["cells"]):
            cell["source"] = "".join(cell["source"])
        blank = json.loads(next(dist.glob("student/[!p]*-en.ipynb")).read_bytes())["cells"]
        cells = self._solutions["en"]["cells"]
        asked = [at for at, c in enumerate(cells) if c["source"] != "".join(blank[at]["source"])]
        self._written = [at for at in asked if cells[at]["cell_type"] == "markdown"]
        self._functions = {
            found[1]: at
            for at in asked
            if (found := re.search(r"^def (\w+)", cells[at]["source"], re.M))
        }
        self.lab = [name for name in self._functions if not name.startswith(("check", "probe"))]

    def solution(self, language: str) -> Script:
        cells = self._solutions[language]["cells"]
        functions = {name: _unmarked(cells[at]["source"]) for name, at in self._functions.items()}
        return Script(language, functions, [cells[at]["source"] for at in self._written], {})

    def independent(self, student: Student, chance: random.Random) -> Script:
        language = chance.choice(("en", "zh"))
        functions = {name: student.function(name) for name in self._functions}
        if chance.random() < _TEXTBOOK_SHARE:
            functions |= {name: self.solution(language).functions[name] for name in self.lab}
        answers = [student.answer(number, language) for number in range(len(self._written))]
        added = {_cell_id(chance): source for source in student.scratch()}
        script = Script(language, functions, answers, added)
        while chance.random() < _MISTAKEN_SHARE:
            [(old, new)] = chance.choices(_USUAL_MISTAKES, range(len(_USUAL_MISTAKES), 0, -1))
            script.edits.append(
                (old, re.sub("«(.*)»", lambda f: chance.choice(f[1].split("|")), new))
            )
        return script

    def notebook(self, script: Script) -> dict[str, Any]:
        solution = self._solutions[script.language]
        cells = [{**cell, "source": _unmarked(cell["source"])} for cell in solution["cells"]]
        places = list(self._functions.values())
        names = list(self._functions)
        if script.shuffled:
            names[len(self.lab) :] = reversed(names[len(self.lab) :])
        for at, name in zip(places, names, strict=True):
            cells[at]["source"] = "import math\n" * ("math." in script.functions[name])
            cells[at]["source"] += script.functions[name]
        for at, answer in zip(self._written, script.answers, strict=True):
            cells[at]["source"] = answer
        own = [c for c in cells[3:] if c["cell_type"] == "code"]
        for old, new in script.edits:
            for cell in [cell for cell in own if re.search(old, cell["source"])][:1]:
                cell["source"] = re.sub(old, new, cell["source"], count=1)
        cells[-1:-1] = [code_cell(source) | {"id": key} for key, source in script.added.items()]
        return {**solution, "cells": cells}


def _unmarked(source: str) -> str:
    return re.sub(r" *# (BEGIN|END) SOLUTION\n?|  # SOLUTION", "", source)


def _cell_id(chance: random.Random) -> str:
    return f"{chance.getrandbits(32):08x}"


Disguise = Callable[[str, random.Random], str]


def _copy_code(
    source: Script, copier: Script, names: Sequence[str], how: Disguise, chance: random.Random
) -> None:
    copier.functions |= {name: how(source.functions[name], chance) for name in names}


def plant(how: str, source: Script, copier: Script, chance: random.Random) -> None:
    """Make `copier` a copy of `source` in this way. Some ways first give the source a quirk."""
    names = list(source.functions)
    tests = [name for name in names if name.startswith(("check", "probe"))]
    if how == "the file":
        vars(copier).update(copy.deepcopy(vars(source)))
    elif how in ("code renamed", "ring"):
        _copy_code(source, copier, names, renamed, chance)
    elif how == "all rearranged":
        _copy_code(source, copier, names, rearranged, chance)
        copier.answers = [reworded(answer, chance) for answer in source.answers]
        copier.shuffled = True
    elif how == "checks and probes":
        _copy_code(source, copier, tests, rearranged, chance)
    elif how == "three functions":
        longest = sorted(names, key=lambda name: len(ast.dump(ast.parse(source.functions[name]))))
        _copy_code(source, copier, longest[-3:], renamed, chance)
    elif how == "prose reworded":
        copier.answers = [reworded(answer, chance) for answer in source.answers]
    elif how == "two answers":
        copier.answers[1:3] = source.answers[1:3]
    elif how == "own answers":
        own = OWN_ANSWERS[source.language == "zh"]
        source.answers[:2], copier.answers[:2] = own["answers"], own["reworded"]
    elif how == "one answer":
        own = OWN_ANSWERS[0]
        source.answers[0], copier.answers[0] = own["answers"][0], own["reworded"][0]
    elif how == "one function":
        source.functions["causal_mask"] = _ODD_MASK
        _copy_code(source, copier, ["causal_mask"], rearranged, chance)
    elif how == "one wrong answer":
        slip = f"hand_output = [[2, 0], [{chance.uniform(0.8, 1):.4f}, {chance.uniform(3, 4):.4f}]]"
        source.edits = copier.edits = [(r"hand_output = .*", slip)]
    elif how == "one wrong function":
        before = rf"\g<0>\n    Q = np.asarray(Q) * {chance.uniform(1.1, 1.3):.2f}"
        source.edits = copier.edits = [(r"def single_head_attention\(.*", before)]
    elif how == "cell ids":
        key = _cell_id(chance)
        source.added[key], copier.added[key] = "print(np.pi)", "np.ones(2)"
    elif how == "typos":
        for script, words in ((source, _TYPOS), (copier, _TYPOS[::-1])):
            script.added[_cell_id(chance)] = "\n".join(f"x = 1  # {word}" for word in words)
    elif how == "mistakes":
        slips = [
            (r"shape_elements = \d+", f"shape_elements = {chance.randrange(101, 999)}"),
            (r"(hand_(?:weights|normed) = \S+ )[\d.]+", rf"\g<1>{chance.random():.4f}"),
            (
                r"(def (?:stable_softmax|layer_norm)\((?s:.*)\n    return )",
                rf"\g<1>{chance.uniform(1, 2):.2f} * ",
            ),
        ]
        source.edits, copier.edits = slips, slips
    else:
        raise ValueError(how)


def write_class(
    folder: Path,
    assignment: Assignment,
    students: Iterator[Student],
    size: int,
    plants: Sequence[str],
    chance: random.Random,
) -> dict[frozenset[str], str]:
    """`size` independent students, and those of `plants`. Returns how each pair was planted."""
    scripts = [assignment.independent(next(students), chance) for _ in range(size)]
    planted: dict[tuple[int, int], str] = {}
    for how in plants:
        first = len(scripts)
        count = {"ring": 3, "solution": 1}.get(how, 2)
        scripts += [assignment.independent(next(students), chance) for _ in range(count)]
        source, *copiers = scripts[first:]
        for copier in copiers:
            plant(how, source, copier, chance)
        planted |= dict.fromkeys(combinations(range(first, len(scripts)), 2), how)
        if how == "solution":
            solution = assignment.solution(source.language)
            _copy_code(solution, source, list(source.functions), renamed, chance)
            source.answers = [reworded(answer, chance) for answer in solution.answers]
            planted[first, -1] = how
    ids = [f"s{number:04}" for number in chance.sample(range(len(scripts)), len(scripts))]
    for student, script in zip(ids, scripts, strict=True):
        save(assignment.notebook(script), folder / f"{student}.ipynb")
    ids.append(SOLUTION)
    return {frozenset((ids[first], ids[second])): how for (first, second), how in planted.items()}
