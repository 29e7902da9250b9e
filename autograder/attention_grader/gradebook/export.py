"""The `gradebook` command."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from attention_grader.errors import UserError
from attention_grader.gradebook.column import find_column
from attention_grader.gradebook.fill import Filling
from attention_grader.gradebook.lms_files import read_lms_file
from attention_grader.gradebook.standing import Standing, as_decimal
from attention_grader.marking.roster import Roster
from attention_grader.marking.rows import counted
from attention_grader.scoring.rubric import Rubric
from attention_grader.tables.cells import Value
from attention_grader.tables.io import write_changed, write_table

# Ids that Excel turns into other numbers when it opens a CSV file.
_FRAGILE_ID = re.compile(r"0\d+|\d{12,}")


def write_gradebook(results: Path, out: Path, lms: Path | None, column: str | None) -> list[str]:
    """Write the gradebook and bring everyone's feedback up to date. Returns lines to print."""
    roster = Roster(results)
    if lms is not None:
        return _write_filled(roster, out, lms, column)
    if column is not None:
        raise UserError("--column names a column of an LMS's export. Add --lms EXPORT.")
    return _write_own(roster, out)


def _write_own(roster: Roster, out: Path) -> list[str]:
    standings = _publish_all(roster)
    write_table(out, _header(roster.rubric), map(_row, standings))
    verdicts = Counter(standing.verdict for standing in standings)
    lines = [
        f"Wrote {out} with {counted(len(standings), 'student')}: {verdicts['pass']} pass, "
        f"{verdicts['fail']} fail, {verdicts['pending']} pending."
    ]
    if verdicts["pending"]:
        lines.append("A pending student's total holds only the points known so far.")
    fragile = [s.person.id for s in standings if _FRAGILE_ID.fullmatch(s.person.id)]
    if fragile and out.suffix.lower() == ".csv":
        lines.append(
            f"Excel shows an id such as {fragile[0]} as a number when it opens a CSV file. "
            f"For Excel, write {out.with_suffix('.xlsx').name} instead."
        )
    return lines


def _write_filled(roster: Roster, out: Path, lms: Path, name: str | None) -> list[str]:
    file, title = read_lms_file(lms), roster.rubric.title
    column = find_column(file, [name] if name else [title.en, title.zh])
    filling = Filling(file, column, _publish_all(roster), roster.rubric.points)
    write_changed(file.table, filling.changes, out)
    return [
        f'Wrote {out} for {file.lms.capitalize()}, with "{column.header}" filled for '
        f"{len(filling.changes)} of {counted(len(file.students), 'student')}.",
        *filling.lines(),
    ]


def _publish_all(roster: Roster) -> Sequence[Standing]:
    standings = []
    for entry in roster:
        status = entry.findings.status if entry.findings else None
        standings.append(Standing.of(entry.person, status, roster.publish(entry)))
    return standings


def _header(rubric: Rubric) -> list[str]:
    return ["student", "name", *rubric.sections, "total", "lab_passed", "verdict", "remediation"]


def _row(standing: Standing) -> list[Value]:
    return [
        standing.person.id,
        standing.person.name,
        *map(_points, standing.sections.values()),
        _points(standing.total),
        None if standing.lab_passed is None else str(standing.lab_passed).lower(),
        standing.verdict,
        "; ".join(standing.routes),
    ]


def _points(points: Fraction | None) -> Value:
    return None if points is None else as_decimal(points)
