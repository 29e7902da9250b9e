"""A class whose marks are in."""

from attention_grader.marking.sheets import import_sheets
from attention_grader.tables.io import write_table
from tests.records import (
    DIAGNOSIS,
    ORAL,
    RUBRIC,
    results_folder,
)


def graded(folder, records, unmarked=(), rubric=RUBRIC):
    """A results folder in which everyone has full manual marks, but for the ids in `unmarked`."""
    results_folder(folder / "results", records, rubric)
    rows = [
        [r.person.id, *[1] * 13, "Well argued."] for r in records if r.person.id not in unmarked
    ]
    write_table(folder / "marks.csv", ["student", *DIAGNOSIS, *ORAL, "comment"], rows)
    if rows:
        import_sheets(folder / "results", [folder / "marks.csv"])
    return folder / "results"
