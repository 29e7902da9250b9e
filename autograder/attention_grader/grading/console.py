"""What `grade` shows in the terminal: a progress bar, then a summary table."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from attention_grader.grading.batch import Batch, Line

# A larger class is summed up, and only those who were not graded are listed.
_LISTED = 40
_PIPED_WIDTH = 120


def show_batch(batch: Batch, results: Iterable[list[Line]], out: Path) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if console.is_terminal:
        from rich.progress import track  # Slow to import, and of no use in a pipe.

        # No refreshing thread: a worker forked while it held a lock would never get that lock.
        total = len(batch.submissions)
        results = track(
            results, "Grading", total, auto_refresh=False, console=console, transient=True
        )
    else:
        console.width = _PIPED_WIDTH
    lines = sorted((line for lines in results for line in lines), key=lambda line: line.student)
    console.print(_table(list(batch.bundle.rubric.sections), lines))
    ungraded = [line for line in lines if line.status != "graded"]
    for message in (*(f"{line.student}: {line.remark}" for line in ungraded), *batch.warnings):
        console.print(_printable(message), soft_wrap=True)
    statuses, verdicts = _counts(line.status for line in lines), _counts(x.verdict for x in lines)
    console.print(f"{statuses}. Verdicts: {verdicts}. Results are in {out}", soft_wrap=True)


def _table(sections: list[str], lines: list[Line]) -> Table:
    table = Table("student", *sections, "total", "verdict", "first mistake", box=box.SIMPLE_HEAD)
    for line in lines if len(lines) <= _LISTED else ():
        scores = map(_number, (*line.sections.values(), line.total))
        remark = line.remark if line.status == "graded" else f"({line.status})"
        table.add_row(Text(_printable(line.student)), *scores, line.verdict, remark)
    graded = [line for line in lines if line.status == "graded"]
    if len(graded) > 1:
        columns = [[line.sections[key] for line in graded] for key in sections]
        means = [*map(_mean, columns), _mean(line.total for line in graded)]
        table.add_row(f"mean of {len(graded)}", *map(_number, means), style="bold")
    return table


def _mean(scores: Iterable[Fraction | None]) -> Fraction | None:
    known = [score for score in scores if score is not None]
    return sum(known, Fraction()) / len(known) if known else None


def _number(score: Fraction | None) -> str:
    return "-" if score is None else f"{round(float(score), 4):g}"


def _counts(values: Iterable[str]) -> str:
    return ", ".join(f"{count} {value}" for value, count in Counter(values).most_common())


def _printable(text: str) -> str:
    """File names come from students, and must not steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
