"""Reading an LMS's gradebook export, or any class list."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from attention_grader.classroom.keys import lost_digits
from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.lms.column import named_columns
from attention_grader.lms.header import EMAIL, FULL_NAME, ID_NUMBER, STUDENT_ID, USERNAME, Header
from attention_grader.lms.layouts import LMS_READERS
from attention_grader.lms.models import GradeColumn, LmsFile
from attention_grader.tables.cells import Table
from attention_grader.tables.io import read_tables

# How far down a header is looked for, below any title.
_HEADER_ROWS = 30

_LOGIN = (*USERNAME, "login", "login id", "user id", "netid")

_Reader = Callable[[Header], LmsFile | None]


def read_lms_file(path: Path, names: Sequence[str], encoding: str | None = None) -> LmsFile:
    """Of several class lists in a workbook, it is the one with a column of one of these names."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give --lms the gradebook file that your LMS exports.")
    tables = _visible_tables(path, encoding)
    found = [file for table in tables if (file := _recognised(table))]
    if not found:
        lists = [file for table in tables if (file := _class_list(table))]
        found = [file for file in lists if named_columns(file, names)] or lists[:1]
    if len(found) > 1:
        names = ", ".join(file.table.name for file in found)
        raise UserError(f"{path} holds several gradebooks ({names}). Save just one of them.")
    if not found:
        raise UserError(
            f"{path} is not a gradebook export of Canvas, Moodle, Blackboard or "
            "Brightspace, nor a sheet with a heading such as `student id`, `email` or `学号`. "
            + "".join(note for table in tables for note in table.notes)
        )
    if not found[0].students:
        raise UserError(f"{path} lists no students. Export the grades of the whole class.")
    return found[0]


def read_roster(path: Path, encoding: str | None = None) -> tuple[list[Person], list[str]]:
    """Everyone in an LMS's export or any sheet with ids, names or emails, and lines to print."""
    tables = _visible_tables(path, encoding)
    notes = [note for table in tables for note in table.notes]
    files = [_first_header(t, LMS_READERS) or _class_list(t) for t in tables]
    people = [row.person(file.lms) for file in files if file for row in file.students]
    if not people:
        raise UserError(
            f"{path} lists no students. Give --roster a gradebook export of your LMS, or a sheet "
            "with a heading such as `student id`, `name` or `email` above each column. "
            + "".join(notes)
        )
    # A student who is in two sections is listed twice.
    return list({repr(person): person for person in people}.values()), notes


def _visible_tables(path: Path, encoding: str | None) -> list[Table]:
    return [table for table in read_tables(path, encoding) if not table.is_hidden]


def _class_list(table: Table) -> LmsFile | None:
    """A title block may have a label such as `Name`, so the row with most headings is taken."""
    known = (*STUDENT_ID, *ID_NUMBER, *FULL_NAME, *EMAIL, *_LOGIN, "id", "student", "学生")
    ranked = sorted(
        _possible_headers(table),
        key=lambda h: (
            -len({h.find(name) for name in known} - {None}),
            -sum(map(bool, table.rows[h.row])),
        ),
    )
    return next((file for header in ranked if (file := _list(header))), None)


def _recognised(table: Table) -> LmsFile | None:
    return _first_header(table, [_refuse_gradescope, *LMS_READERS])


def _first_header(table: Table, readers: Sequence[_Reader]) -> LmsFile | None:
    headers = _possible_headers(table)
    return next((file for header in headers for read in readers if (file := read(header))), None)


def _possible_headers(table: Table) -> Iterator[Header]:
    return (Header(table, row) for row in range(min(len(table.rows), _HEADER_ROWS)))


def _refuse_gradescope(header: Header) -> None:
    if header.has("sid") and header.has("total score"):
        raise UserError(
            f"{header.table.name} is Gradescope's grades, which Gradescope cannot take back. Read "
            "its marks with `mark DIR --import`, and give --lms the export of your LMS."
        )


def _list(header: Header) -> LmsFile | None:
    """A registrar's or the instructor's own sheet."""
    keys = header.key_columns() | {
        "student_id": header.find(*STUDENT_ID),
        "login": header.find(*_LOGIN),
    }
    if keys["student_id"] is None:
        # Beside a student number, these head a running number.
        keys["student_id"] = header.find("id", *ID_NUMBER)
    name: Sequence[int | None] = [header.find(*FULL_NAME)]
    if name == [None]:
        name = header.split_name()
    # A column headed just `student` holds whichever of the two the others do not.
    if (student := header.find("student", "学生")) is not None:
        cells = (
            header.table.cell(row, student) for row in range(header.row + 1, len(header.table.rows))
        )
        sample = next(filter(None, cells), "")
        if "@" in sample or any(map(str.isdigit, sample)) or any(at is not None for at in name):
            kind = (
                "email"
                if "@" in sample
                else "student_id"
                if keys["student_id"] is None
                else "login"
            )
            keys[kind] = student
        else:
            name = [student]
    if all(column is None for column in (*keys.values(), *name)):
        return None
    students = list(replace(header, any_column=True).students(name, lock=None, **keys))
    for row in students:
        if lost_digits(row.student_id):
            raise UserError(
                f"{header.table.name}, row {row.row + 1}: a spreadsheet has rounded the id to "
                f"{row.student_id!r}. Format the column as text and enter the ids again."
            )
    # A heading may take several rows, such as `Coursework` above `Chapter 3`.
    rows = header.table.rows[header.row : students[0].row if students else header.row + 1]
    headings = (pair for row in rows for pair in enumerate(row))
    identity = {*keys.values(), *name}
    columns = [GradeColumn(at, cell, cell) for at, cell in headings if cell and at not in identity]
    return LmsFile(header.table, "", students, columns)
