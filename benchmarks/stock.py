"""The chapter as a plain Otter assignment, to time stock Otter on.

It is kept light, to Otter's advantage: no plots, no probes, and one small test an item.
"""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import nbformat
import numpy as np
from nbformat import NotebookNode, v4

from benchmarks.students import save, with_cells
from benchmarks.timing import BIN, processor_seconds, seconds
from solutions.chapter import shapes, steps
from solutions.paper.given import PAGE_SIZES, PAGE_TOKENS, axis_sizes
from solutions.paper.steps import Inputs

_MASTER = "stock.ipynb"
_JOBS_PER_CORE = 1, 2, 4
_NOTEBOOKS_PER_JOB = 3
_BUSY = 0.85
_SETTINGS = """# ASSIGNMENT CONFIG
generate: true
tests:
    ok_format: false
export_cell:
    pdf: false"""
_LAB = """def stable_softmax(x, axis=-1):
    # BEGIN SOLUTION
    exps = np.exp(x - x.max(axis, keepdims=True))
    return exps / exps.sum(axis, keepdims=True)
    # END SOLUTION

def single_head_attention(Q, K, V, causal=True):
    # BEGIN SOLUTION
    hidden = ~np.tri(len(Q), len(K), dtype=bool) & causal
    weights = stable_softmax(np.where(hidden, -np.inf, Q @ K.T / Q.shape[1] ** 0.5))
    return weights @ V, weights
    # END SOLUTION"""
_ON_THE_EXAMPLE = "single_head_attention(np.eye(2), np.eye(2), np.diag([2, 4])"
_LAB_CLAIMS = [
    f"np.allclose({_ON_THE_EXAMPLE})[0][1], [0.6605, 2.679], atol=1e-3)",
    f"{_ON_THE_EXAMPLE})[1][0, 1] == 0",
    f"np.allclose({_ON_THE_EXAMPLE})[1].sum(1), 1)",
    f"{_ON_THE_EXAMPLE}, causal=False)[0][0, 1] > 1",
    "np.isfinite(stable_softmax(np.array([1000.0, 1001.0]))).all()",
]


def _question(
    name: str, points: int, solution: str, names: str, claims: list[str]
) -> list[NotebookNode]:
    tests = [
        f"# HIDDEN\ndef test_{number}(np, {names}):\n    assert {claim}\n\n"
        f"test_{number}(np, {names})"
        for number, claim in enumerate(claims)
    ]
    return [
        v4.new_raw_cell(f"# BEGIN QUESTION\nname: {name}\npoints: {points}"),
        v4.new_raw_cell("# BEGIN SOLUTION"),
        v4.new_code_cell(solution),
        v4.new_raw_cell("# END SOLUTION"),
        v4.new_raw_cell("# BEGIN TESTS"),
        *map(v4.new_code_cell, tests),
        v4.new_raw_cell("# END TESTS"),
        v4.new_raw_cell("# END QUESTION"),
    ]


def _values(name: str, points: int, keys: dict[str, object]) -> list[NotebookNode]:
    solution = "\n".join(f"{answer} = {key!r} # SOLUTION" for answer, key in keys.items())
    claims = [f"{answer} == {key!r}" for answer, key in keys.items()]
    return _question(name, points, solution, ", ".join(keys), claims)


def write_master(folder: Path) -> None:
    matrices = steps.keys(Inputs.of(PAGE_TOKENS)).items()
    cells = [
        v4.new_raw_cell(_SETTINGS),
        v4.new_code_cell("import numpy as np"),
        *_values("quiz", 3, {f"quiz_{number}": "A" for number in range(1, 6)}),
        *_values("shapes", 1, shapes.keys(axis_sizes(PAGE_SIZES))),
        *_values(
            "hand", 1, {name: np.maximum(key, -1e9).round(4).tolist() for name, key in matrices}
        ),
        *_question("lab", 1, _LAB, "stable_softmax, single_head_attention", _LAB_CLAIMS),
    ]
    kernel = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python"}}
    folder.mkdir(parents=True)
    nbformat.write(v4.new_notebook(cells=cells, metadata=kernel), folder / _MASTER)


def assign_s(folder: Path) -> float:
    """With Otter's own check of the solution, which is its default."""
    taken = seconds(BIN / "otter", "assign", "--no-pdfs", _MASTER, "dist", cwd=folder)
    shutil.copy(next((folder / "dist/autograder").glob("*.zip")), folder / "autograder.zip")
    return taken


class Pace(NamedTuple):
    """For each notebook of a class."""

    seconds: float
    processor_s: float
    jobs: int


def best_jobs(folder: Path, cores: int) -> int:
    """Otter spends part of its time waiting for its kernel, so it gains from more jobs than cores.

    After the usual numbers, they are doubled while that gains and the cores have time to spare.
    """
    paces = [pace(folder, cores * each) for each in _JOBS_PER_CORE]
    while (last := paces[-1]) == min(paces) and last.processor_s < _BUSY * cores * last.seconds:
        paces.append(pace(folder, 2 * last.jobs))
    return min(paces).jobs


def pace(folder: Path, jobs: int, tries: int = 3) -> Pace:
    count = jobs * _NOTEBOOKS_PER_JOB
    start, used_s = time.perf_counter(), processor_seconds()
    try:
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(lambda student: run_s(folder, student), range(count)))
    except SystemExit as failure:
        # Now and then, two kernels that start at once choose the same port.
        if tries > 1 and "Kernel died before replying" in str(failure):
            return pace(folder, jobs, tries - 1)
        raise
    taken_s = time.perf_counter() - start
    return Pace(taken_s / count, (processor_seconds() - used_s) / count, jobs)


def run_s(folder: Path, student: int) -> float:
    """Grade one student, of whom every third is wrong, and check the score."""
    is_wrong = student % 3 == 2
    solution = json.loads((folder / "dist/autograder" / _MASTER).read_bytes())
    for cell in solution["cells"] if is_wrong else ():
        cell["source"] = "".join(cell["source"]).replace(" ** 0.5", "")
    own = folder / f"student-{student}"
    notebook = save(with_cells(solution, f"student = {student}"), own / _MASTER)
    taken = seconds(BIN / "otter", "run", "-a", folder / "autograder.zip", "-o", own, notebook)
    tests = json.loads((own / "results.json").read_bytes())["tests"]
    score = round(sum(test.get("score", 0) for test in tests), 6)
    if score != (5.8 if is_wrong else 6):
        raise SystemExit(f"Stock Otter gave student {student} a score of {score}.")
    return taken
