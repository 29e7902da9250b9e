"""Grade an ordinary Otter assignment with stock Otter and with us, and compare scores and time.

    python -m benchmarks.otter_course MASTER.ipynb [SUBMISSIONS] [--students N]

Without a folder of notebooks and zips, it makes a right one, a blank one and wrong ones.
"""

import argparse
import ast
import copy
import json
import os
import resource
import shutil
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from attention_grader.grading.bundle import read_bundle
from attention_grader.grading.workplace import Workplace
from attention_grader.sandbox.inside.magics import to_python
from benchmarks.students import save, with_cells
from benchmarks.timing import BIN, PROGRAM, seconds

Scores = dict[str, float]
_JOBS = os.cpu_count() or 1


class Stock:
    """Stock Otter, to its advantage: no PDFs, no container, and as many at once as we grade."""

    def __init__(self, master: Path, folder: Path, environment: Mapping[str, str]) -> None:
        self._folder, self._environment = folder, environment
        shutil.copytree(master.parent, folder, copy_function=shutil.copyfile)
        notebook = json.loads(master.read_bytes())
        settings = next(c for c in notebook["cells"] if "ASSIGNMENT CONFIG" in "".join(c["source"]))
        config = yaml.safe_load("".join(settings["source"])) or {}
        config["generate"] = config.get("generate") or True
        settings["source"] = f"# ASSIGNMENT CONFIG\n{yaml.safe_dump(config)}"
        save(notebook, folder / master.name)
        assign = [BIN / "otter", "assign", "--no-pdfs", "--no-run-tests", master.name, "built"]
        seconds(*assign, cwd=folder, env=environment)
        self.solution, self.blank = (
            json.loads((folder / "built" / part / master.name).read_bytes())
            for part in ("autograder", "student")
        )
        with (
            zipfile.ZipFile(next(folder.glob("built/autograder/*.zip"))) as built,
            zipfile.ZipFile(folder / "autograder.zip", "w") as changed,
        ):
            for name in built.namelist():
                content = built.read(name)
                if name == "otter_config.json":
                    content = json.dumps({**json.loads(content), "pdf": False}).encode()
                changed.writestr(name, content)

    def scores(self, submission: Path) -> Scores:
        out = Path(tempfile.mkdtemp(dir=self._folder))
        run = [BIN / "otter", "run", "-a", self._folder / "autograder.zip", "-o", out, submission]
        seconds(*run, env=self._environment)
        return _scores(out)


def _scores(folder: Path) -> Scores:
    tests = json.loads((folder / "results.json").read_bytes())["tests"]
    return {test["name"]: test["score"] for test in tests if "score" in test}


def made_up(stock: Stock) -> Iterator[tuple[str, Any]]:
    """Besides those two, one for each answer that is left blank, and for each that has a slip."""
    yield "right", stock.solution
    yield "blank", stock.blank
    code = (
        [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        for notebook in (stock.solution, stock.blank)
    )
    answers = [pair for pair in zip(*code, strict=True) if _is_answer(pair[1])]
    for number, (right, blank) in enumerate(answers, start=1):
        at = stock.solution["cells"].index(right)
        wrong = {"omits": blank["source"], "slips": _with_slip("".join(right["source"]))}
        for kind, source in wrong.items():
            notebook = copy.deepcopy(stock.solution)
            notebook["cells"][at]["source"] = source
            yield f"{kind}-{number:02}", notebook


def _is_answer(cell: Mapping[str, Any]) -> bool:
    return "otter_answer_cell" in cell["metadata"].get("tags", ())


def _with_slip(source: str) -> str:
    """Its last number is off by one. Without any, its last string is misspelt."""
    tree = ast.parse(to_python(source))
    constants = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    for kinds, change in (((int, float), 1), ((str,), "s")):
        if found := [node for node in constants if type(node.value) in kinds]:
            max(found, key=lambda node: (node.lineno, node.col_offset)).value += change  # type: ignore[operator]
            break
    return ast.unparse(tree)


class Taken(NamedTuple):
    wall_s: float
    cpu_s: float


def _timed(work: Callable[[], object]) -> Taken:
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Taken(time.perf_counter() - start, sum(after[:2]) - sum(before[:2]))


def _differences(stock: Mapping[Path, Scores], results: Path) -> Iterator[str]:
    for submission, scores in stock.items():
        ours = _scores(results / submission.stem)
        for question, score in scores.items():
            # Our results are rounded to four places.
            if question not in ours or abs(ours[question] - score) > 1e-4:
                yield f"{submission.name}, {question}: stock {score:g}, ours {ours.get(question)}"


def _write_class(submissions: Sequence[Path], students: int, folder: Path) -> None:
    """The submissions by turns. A cell of its own keeps each from passing for an earlier one."""
    for number, path in zip(range(students), cycle(submissions), strict=False):
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                content = archive.read(next(n for n in archive.namelist() if n.endswith(".ipynb")))
        else:
            content = path.read_bytes()
        notebook = with_cells(json.loads(content), f"student = {number}")
        save(notebook, folder / f"student-{number}.ipynb")


def compare(master: Path, given: Path | None, students: int, work: Path) -> bool:
    course, ours = work / "course", work / "results"
    seconds(PROGRAM, "init", course, "--from", master)
    seconds(PROGRAM, "dist", cwd=course)
    autograder = course / "dist/autograder.zip"
    # Stock Otter installs nothing outside its container, so it borrows our libraries.
    with Workplace(read_bundle(autograder).needs, autograder) as workplace:
        libraries = os.pathsep.join(site for site in sys.path if site in workplace.extras.sites)
    stock = Stock(master, work / "stock", {"PYTHONPATH": libraries})
    if given:
        submissions = sorted(path for path in given.iterdir() if path.suffix in (".ipynb", ".zip"))
    else:
        submissions = [save(each, work / f"made-up/{name}.ipynb") for name, each in made_up(stock)]

    theirs: dict[Path, Scores] = {}
    with ThreadPoolExecutor(_JOBS) as pool:
        sample = _timed(
            lambda: theirs.update(
                zip(submissions, pool.map(stock.scores, submissions), strict=True)
            )
        )
    seconds(PROGRAM, "grade", *submissions, "--out", ours, "--from", "files", cwd=course)
    differences = [*_differences(theirs, ours)]
    count, kinds = sum(map(len, theirs.values())), {(*s.values(),) for s in theirs.values()}
    print(
        f"{master.name}: {len(submissions)} submissions with {len(kinds)} different results. "
        f"{count - len(differences)} of {count} questions' scores agree.",
        *differences,
        sep="\n  ",
    )

    _write_class(submissions, students, work / "class")
    grade = [PROGRAM, "grade", work / "class", "--out", work / "timed", "--jobs", _JOBS]
    whole = _timed(lambda: seconds(*grade, cwd=course))
    print(f"A class of {students} on {_JOBS} cores. Stock's time is scaled from its runs above.")
    for clock, sample_s, ours_s in zip(("wall", "CPU"), sample, whole, strict=True):
        stock_s = sample_s * students / len(submissions)
        print(f"  {clock}: stock {stock_s:.0f} s, ours {ours_s:.1f} s, {stock_s / ours_s:.1f}x")
    return not differences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("master", type=Path)
    parser.add_argument("submissions", type=Path, nargs="?")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--keep", type=Path, help="a new folder to work in, which then stays")
    given = parser.parse_args()
    submissions = given.submissions and given.submissions.resolve()
    with tempfile.TemporaryDirectory() as spare:
        work = (given.keep or Path(spare)).resolve()
        sys.exit(not compare(given.master.resolve(), submissions, given.students, work))


if __name__ == "__main__":
    main()
