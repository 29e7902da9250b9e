"""What `grade` shows in the terminal: its notes and a summary table."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from attention_grader.grading.local.summary import Summary
from attention_grader.numerals import rounded
from attention_grader.scoring.score import known_sum
from attention_grader.terminal import for_terminal, tell

# A larger class is summed up, and only those who were not graded are listed.
_LISTED = 40
_PIPED_WIDTH = 120
# Ids up to this length stay on one line, and the other columns give way.
_SHORT_ID = 20


def say(*lines: str) -> None:
    tell(*(line.replace("\n", " ") for line in lines))


def show_table(summary: Summary) -> None:
    if summary.lines:
        console, named = _console(), _table(summary, summary.names)
        # In a narrow terminal, names would crowd out the ids.
        wanted = console.measure(named, options=console.options.update_width(console.width + 1))
        console.print(named if wanted.maximum <= console.width else _table(summary, {}))


def totals(summary: Summary) -> list[str]:
    sentences = []
    if summary.lines:
        sentences.append(f"{_counts(line.status for line in summary.lines.values())}.")
        heading = "Verdicts" if summary.has_pass_rule else "Totals"
        sentences.append(f"{heading}: {_counts(line.verdict for line in summary.lines.values())}.")
    if summary.elsewhere:
        sentences.append(f"{summary.elsewhere} left as they were in another sitting.")
    return sentences


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would end the command here, though only the reader of its output has gone."""


def _console() -> Console:
    console = _Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    return console


def _table(summary: Summary, names: Mapping[str, str]) -> Table:
    sections, lines = summary.sections, summary.lines
    verdict = "verdict" if summary.has_pass_rule else "state"
    # What does not fit runs on in the next line, since a cut id or score says nothing.
    headings = ("student", *sections, "total", verdict, "first mistake")
    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0))
    table.columns[0].no_wrap = max(map(len, lines)) <= _SHORT_ID
    for student, line in lines.items() if len(lines) <= _LISTED else ():
        scores = map(_number, (*map(line.sections.get, sections), line.total))
        remark = line.first_mistake if line.status == "graded" else f"({line.status})"
        who = " ".join(dict.fromkeys([student, names.get(student, "")])).strip()
        table.add_row(Text(for_terminal(who)), *scores, line.verdict, remark)
    graded = [line for line in lines.values() if line.status == "graded"]
    if len(graded) > 1:
        by_section = [[line.sections.get(key) for line in graded] for key in sections]
        means = [*map(_mean, by_section), _mean(line.total for line in graded)]
        table.add_row(f"mean of {len(graded)}", *map(_number, means), style="bold")
    return table


def _mean(scores: Iterable[Fraction | None]) -> Fraction | None:
    known = [score for score in scores if score is not None]
    return known_sum(known) / len(known) if known else None


def _number(score: Fraction | None) -> str:
    return "-" if score is None else rounded(score)


def _counts(values: Iterable[str]) -> str:
    return ", ".join(f"{count} {value}" for value, count in Counter(values).most_common())
