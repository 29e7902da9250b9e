"""Which column of an LMS's gradebook is this assignment's."""

import re
from collections.abc import Sequence

from attention_grader.errors import UserError
from attention_grader.lms.models import GradeColumn, LmsFile
from attention_grader.tables.cells import fold

_LISTED = 12


def find_column(file: LmsFile, names: Sequence[str], option: str = "--column") -> GradeColumn:
    """The one column with any of `names`: the assignment's titles, or what `option` gave."""
    wanted = " or ".join(f'"{name}"' for name in names)
    exact = named_columns(file, names)
    found = exact or [column for column in file.columns if _mentions(column, names)]
    if not found:
        raise UserError(
            f"{file.table.name} has no grade column for {wanted}; it has "
            f"{_headers(file.columns) or 'none'}. Name one with {option}, or create it there "
            "first."
        )
    if len(found) > 1:
        raise UserError(
            f"Several columns of {file.table.name} could be {wanted}: {_headers(found)}. "
            f"Name one with {option}."
        )
    [column] = found
    # "Chapter 3: Attention" is likely ours, but not worth overwriting "Chapter 3 quiz" for.
    if not exact and file.grades(column):
        raise UserError(
            f"{file.table.name} has no column {wanted}, and {_headers(found)} already holds "
            f'grades. If it is this assignment, add {option} "{column.title}".'
        )
    return column


def named_columns(file: LmsFile, names: Sequence[str]) -> list[GradeColumn]:
    return [column for column in file.columns if _is_named(column, names)]


def _is_named(column: GradeColumn, names: Sequence[str]) -> bool:
    if column.title is None:
        return True
    own = (_unspaced(column.title), _unspaced(column.header))
    return any(_unspaced(name) in own for name in names)


def _mentions(column: GradeColumn, names: Sequence[str]) -> bool:
    """Whole words only: "Chapter 3" is not in "Chapter 30", "Chapter 3.1" or "Chapter 3b"."""
    phrases = "|".join(" ?".join(map(re.escape, fold(name).split())) for name in names)
    pattern = rf"(?<![a-z0-9])(?:{phrases})(?![a-z0-9]|[.-]\d)"
    return bool(re.search(pattern, fold(column.header)))


def _unspaced(text: str) -> str:
    return fold(text).replace(" ", "")


def _headers(columns: Sequence[GradeColumn]) -> str:
    more = f" and {len(columns) - _LISTED} more" if len(columns) > _LISTED else ""
    return ", ".join(f'"{column.header}"' for column in columns[:_LISTED]) + more
