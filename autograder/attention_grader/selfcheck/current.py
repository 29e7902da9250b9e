"""The notebook as it stands: the saved file, with the cells that were run since it was saved."""

import json
import os
import re
import sys
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from attention_grader.sandbox.inside.statements import statements

_RUNS = "public_checks_runs"
_FINAL_CHECK = re.compile(r"\bfinal_check\(\)")
_COLAB_WAIT_S = 20


class Cell(NamedTuple):
    kind: str
    source: str
    id: str = ""


class Run(NamedTuple):
    # As Jupyter shows it beside the cell.
    number: int
    cell: Cell
    time: float


class Current(NamedTuple):
    # By their place in the notebook; one that was never saved, by minus the number of its run.
    code: dict[int, str]
    # All cells, if the notebook itself was found.
    cells: Sequence[Cell] | None = None
    file: Path | None = None
    is_saved: bool = True


def record_runs(shell: Any) -> None:
    """IPython's history has each run's text, but not when it was or of which cell."""
    if _RUNS not in shell.meta:
        runs = shell.meta[_RUNS] = {}

        def record(info: Any) -> None:
            runs[info.raw_cell.strip()] = getattr(info, "cell_id", None) or "", time.time()

        shell.events.register("pre_run_cell", record)


def current(shell: Any, answer_names: Collection[str]) -> Current:
    if (cells := _on_colab()) is not None:
        return Current(_code(cells), cells)
    runs = _earlier_runs(shell)
    copies = []
    for file, is_named in _candidates(shell.user_ns):
        try:
            cells, saved_at = _cells(json.loads(file.read_bytes())), file.stat().st_mtime
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            continue
        found = _with_runs(cells, [run for run in runs if run.time > saved_at], file)
        if is_named:
            return found
        if _has_the_answers(cells, runs, answer_names):
            sources = {cell.source.strip() for cell in cells}
            copies.append(
                (sum(run.cell.source.strip() in sources for run in runs), saved_at, found)
            )
    if copies:
        # Of a notebook and its backup: the one with more of what has run, and then the newer.
        return max(copies, key=lambda copy: copy[:2])[2]
    return Current({-run.number: run.cell.source for run in runs})


def _earlier_runs(shell: Any) -> list[Run]:
    """The last run of each cell, in order, without the one that is running."""
    known = shell.meta[_RUNS]
    runs: dict[str | int, Run] = {}
    for number, source in enumerate(shell.history_manager.input_hist_raw[:-1]):
        cell_id, when = known.get(source.strip(), ("", 0))
        runs.pop(cell_id or number, None)
        runs[cell_id or number] = Run(number, Cell("code", source, cell_id), when)
    return [run for run in runs.values() if run.cell.source.strip()]


def _candidates(names: dict[str, Any]) -> Iterator[tuple[Path, bool]]:
    """Each with whether VS Code or Jupyter names it as this kernel's notebook."""
    named = names.get("__vsc_ipynb_file__"), names.get("__session__"), os.getenv("JPY_SESSION_NAME")
    for name in filter(None, named):
        # Some servers give the path from their own folder.
        yield from ((file, True) for file in (Path(name), Path(Path(name).name)))
    yield from ((file, False) for file in sorted(Path().glob("*.ipynb")))


def _on_colab() -> list[Cell] | None:
    if "google.colab" not in sys.modules:
        return None
    try:
        ask = __import__("google.colab._message", fromlist=["*"]).blocking_request
        return _cells(ask("get_ipynb", timeout_sec=_COLAB_WAIT_S)["ipynb"])
    except Exception:
        # Colab does not document this request. The cells that were run are checked instead.
        return None


def _cells(notebook: Any) -> list[Cell]:
    return [
        Cell(
            cell["cell_type"],
            "".join(cell["source"]).replace("\r\n", "\n"),
            cell.get("id") or cell.get("metadata", {}).get("id", ""),
        )
        for cell in notebook["cells"]
    ]


def _code(cells: Sequence[Cell]) -> dict[int, str]:
    return {number: cell.source for number, cell in enumerate(cells, 1) if cell.kind == "code"}


def _has_the_answers(
    cells: Sequence[Cell], runs: Sequence[Run], answer_names: Collection[str]
) -> bool:
    """Whether its answers are those that have run. Cells below the final check may be yet to."""

    def answering(sources: Iterable[str]) -> set[str]:
        bound = ((text, [n for each in statements(text) for n in each.names]) for text in sources)
        return {text.strip() for text, names in bound if any(n in answer_names for n in names)}

    code = list(_code(cells).values())
    end = max((at for at, text in enumerate(code) if _FINAL_CHECK.search(text)), default=len(code))
    ran = answering(run.cell.source for run in runs)
    return answering(code[:end]) <= ran <= answering(code)


def _with_runs(cells: Sequence[Cell], runs: Sequence[Run], file: Path) -> Current:
    code = _code(cells)
    saved = {source.strip() for source in code.values()}
    places = {cell.id: number for number, cell in enumerate(cells, 1) if cell.id}
    unsaved = [run for run in runs if run.cell.source.strip() not in saved]
    code |= {places.get(run.cell.id, -run.number): run.cell.source for run in unsaved}
    return Current(code, cells, file, is_saved=not unsaved)
