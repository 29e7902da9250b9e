"""Made-up students: the solution notebook, reworded and given typical mistakes.

`python -m benchmarks.students DIST OUT` writes a right, a wrong and a blank notebook.
"""

import json
import random
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Notebook = dict[str, Any]

# Each is a pattern in the solution's code, and what a student wrote in its place.
LAB_MISTAKES = {
    "divides by D": (r"np\.sqrt\(Q\.shape\[-1\]\)", "Q.shape[-1]"),
    "softmax overflows": (r"np\.exp\(x - x\.max\(axis=axis, keepdims=True\)\)", "np.exp(x)"),
    "softmax over queries": (r"= stable_softmax\(scores\)", "= stable_softmax(scores, axis=-2)"),
    "masks with zeros": (r"scores, -np\.inf\)", "scores, 0.0)"),
    "mask faces backwards": (r"\[None, :\] <= ", "[None, :] >= "),
    "check asserts nothing": (r"assert np\.all\(np\.triu.*", "print(weights)"),
}
PAPER_MISTAKES = {
    "quiz 2": (r'quiz_2 = "\w"', 'quiz_2 = "B"'),
    "quiz 3": (r'quiz_3 = "\w"', 'quiz_3 = "A"'),
    "quiz 5": (r'quiz_5 = "\w"', 'quiz_5 = "D"'),
    "H and Tq swapped": (r"(shape_scores = dict\(B=\d+), (H=\d+), (Tq=\d+)", r"\1, \3, \2"),
    "hand scale skipped": (r"hand_scaled = .*", "hand_scaled = hand_qk"),
}
MISTAKES = LAB_MISTAKES | PAPER_MISTAKES

_MULTI_HEAD_MISTAKES = (
    (r"np\.sqrt\(Q\.shape\[-1\]\)", "np.sqrt(x.shape[-1])"),
    (r"np\.sqrt\(Q\.shape\[-1\]\)", "8"),
    (r"np\.swapaxes\(x, -2, -3\)\.reshape", "x.reshape"),
    (r"scores, -np\.inf\)", "scores, 0.0)"),
    (r"np\.sqrt\(variance \+ eps\)", "(variance + eps)"),
    (r"return attended \+ ", "return "),
)
_AN_INPUT = r"np\.arange\(\d+\.0\)|np\.array\(\[+\d[\d., \[\]]*\)"
_CHECKS_IN_NUMPY_TESTING = (
    r"assert np\.allclose\(np\.sum\(weights, axis=-1\), 1\), weights",
    "np.testing.assert_allclose(np.sum(weights, axis=-1), 1)",
)
_ATTENTION_IN_LOOPS = (
    r"return weights @ V, weights",
    "output = sum(weights[..., [j]] * V[..., [j], :] for j in range(V.shape[-2]))\n"
    "    return output, weights",
)


def read_notebook(dist: Path, kind: str = "solution", language: str = "en") -> Notebook:
    [solved] = (dist / kind.replace("student", "solution")).glob(f"*-{language}.ipynb")
    path = dist / kind / solved.name
    notebook: Notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


def rewritten(notebook: Notebook, edits: Iterable[tuple[str, str]]) -> Notebook:
    """A copy with each edit made in the one answer cell that it fits."""
    cells = [dict(cell) for cell in notebook["cells"]]
    answers = [
        cell for cell in cells if cell["cell_type"] == "code" and "SOLUTION" in cell["source"]
    ]
    for pattern, replacement in edits:
        cell = next(cell for cell in answers if re.search(pattern, cell["source"]))
        cell["source"] = re.sub(pattern, replacement, cell["source"], count=1)
    return {**notebook, "cells": cells}


def code_cell(source: str, outputs: Iterable[dict[str, Any]] = ()) -> dict[str, Any]:
    fields: dict[str, Any] = {"execution_count": None, "metadata": {}, "outputs": list(outputs)}
    return {"cell_type": "code", "source": source, **fields}


def with_cells(notebook: Notebook, *sources: str, at: int | None = None) -> Notebook:
    """A copy with code cells added before the cell of index `at`, or at the end."""
    cells = list(notebook["cells"])
    position = len(cells) if at is None else at
    cells[position:position] = map(code_cell, sources)
    return {**notebook, "cells": cells}


def save(notebook: Notebook, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook, ensure_ascii=False, indent=1), encoding="utf-8")
    return path


def made_up_class(dist: Path, size: int, seed: int = 0) -> Iterator[Notebook]:
    """Every third student has a mistake in the lab, and perhaps one on paper."""
    chance = random.Random(seed)
    folders = sorted(dist.glob("solution/variant-*")) or [dist / "solution"]
    papers = [
        [read_notebook(dist, str(each.relative_to(dist)), language) for language in ("zh", "en")]
        for each in folders
    ]
    for number in range(size):
        styles = (_CHECKS_IN_NUMPY_TESTING, _ATTENTION_IN_LOOPS)
        edits = [style for style in styles if chance.random() < 0.25]
        if number % 3 == 2:
            edits.append(chance.choice(list(LAB_MISTAKES.values())))
            edits += chance.sample(list(PAPER_MISTAKES.values()), chance.randrange(2))
        notebook = rewritten(chance.choice(papers[number % len(papers)]), edits)
        own = f"trial = np.arange({number + 2}.0)\nprint(stable_softmax(trial))"
        yield with_cells(_signed(notebook, f"{seed}-{number}"), own)


def multi_head_class(dist: Path, size: int) -> Iterator[Notebook]:
    """Every third student has a mistake in the lab."""
    chance, solution = random.Random(0), read_notebook(dist)
    for number in range(size):
        edits = [chance.choice(_MULTI_HEAD_MISTAKES)] if number % 3 == 2 else []
        yield _signed(rewritten(solution, edits), str(number))


def with_own_numbers(notebook: Notebook, number: int) -> Notebook:
    """A copy whose checks, probes and derivation have numbers that no other student's do."""
    shift = (number + 1) * 1e-12
    cells = [dict(cell) for cell in notebook["cells"]]
    for cell in cells:
        cell["source"] = cell["source"].replace("hand_qk = [[", f"hand_qk = [[{shift} + ")
        if cell["cell_type"] == "code" and re.search("def (check|probe)_", cell["source"]):
            source = re.sub(_AN_INPUT, rf"(\g<0> + {shift})", cell["source"])
            cell["source"] = source.replace(
                "*two_tokens()", f"*(m + {shift} for m in two_tokens())"
            )
    return {**notebook, "cells": cells}


def _signed(notebook: Notebook, student: str) -> Notebook:
    """No two students' answer cells have the same text."""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["source"] = cell["source"].replace("SOLUTION", f"student {student}")
    return notebook


def main(dist: Path, out: Path) -> None:
    solution = read_notebook(dist)
    save(solution, out / "right.ipynb")
    save(rewritten(solution, [MISTAKES["divides by D"]]), out / "wrong.ipynb")
    shutil.copyfile(dist / "student/chapter3-en.ipynb", out / "blank.ipynb")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
