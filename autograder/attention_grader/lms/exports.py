"""Recognising an LMS's gradebook export: who is in which row, and which columns take grades."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from attention_grader.classroom.keys import LOGIN, lost_digits, typed_key
from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.tables.cells import Table, fold, number
from attention_grader.tables.headings import column_key
from attention_grader.tables.io import read_tables

# How far down a header is looked for, below any title.
_HEADER_ROWS = 30

# Moodle and Blackboard write headings in the teacher's language.
_FIRST_NAME = ("first name", "名", "名字")
_LAST_NAME = ("last name", "surname", "姓", "姓氏")
_EMAIL = ("email", "email address", "电子邮件", "电子邮件地址", "电子邮箱", "email地址", "邮箱")
_USERNAME = ("username", "用户名")
_ID_NUMBER = ("id number", "学号", "id号", "编号")
_STUDENT_ID = (
    "student id",
    "student number",
    "student no",
    "sid",
    "sis user id",
    "学生 id",
    "学号",
)
_FULL_NAME = ("name", "full name", "student name", "全名", "姓名", "学生姓名")
_TOTAL_ROW = ("total", "average", "合计", "总计", "平均")

_CANVAS_ITEM = re.compile(r"(?P<title>.*?) ?[(（]\d+[)）]", re.S)
_MOODLE_ITEM = re.compile(
    r"(?:[^:：]*[:：])?(?P<title>.*)[(（](?:real|实数|分数)[)）]", re.I | re.S
)
_BLACKBOARD_ITEM = re.compile(
    r"(?P<title>.*?)\s*(?:\[[^\[\]:：]*[:：]\s*(?P<points>[^\[\]]*)\])?\s*\|\d+", re.S
)
_BLACKBOARD_POINTS = re.compile(r"(?P<points>[\d.,]+)\s*(?P<display>.*)")
_BLACKBOARD_NOT_POINTS = ("percentage", "letter", "text", "complete/incomplete", "百分比", "字母")
_BRIGHTSPACE_ITEM = re.compile(
    r"(?P<title>.*) Points Grade(?:\s*<.*?(?:MaxPoints:\s*(?P<points>[\d.,]+).*)?>)?", re.I | re.S
)


@dataclass(frozen=True)
class Student:
    """One row of the export. A key that the export does not have is empty."""

    row: int
    # Given name first, where the export tells them apart.
    name: str
    # What this LMS's submission download calls the student.
    lms_id: str = ""
    student_id: str = ""
    login: str = ""
    email: str = ""
    locked: bool = False

    def person(self, lms: str) -> Person:
        """For the matcher. A row has no id of ours."""
        lms_ids = {kind: key for kind, key in ((lms, self.lms_id), (LOGIN, self.login)) if key}
        return Person("", self.name, self.student_id, self.email, lms_ids)


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    # The assignment's name. None in a file that is about one assignment only.
    title: str | None
    points: Decimal | None = None
    takes_points: bool = True


@dataclass(frozen=True)
class LmsFile:
    table: Table
    # The key of this LMS in `Person.lms_ids`.
    lms: str
    students: list[Student]
    columns: list[Column]


@dataclass(frozen=True)
class _Header:
    """A row that may be the header, with the rows below it."""

    table: Table
    row: int
    # Whether a row with only its first cell filled is a student too.
    any_column: bool = False

    @cached_property
    def _keys(self) -> list[str]:
        return [column_key(cell) for cell in self.table.rows[self.row]]

    def find(self, *names: str) -> int | None:
        wanted = set(map(column_key, names))
        return next((index for index, key in enumerate(self._keys) if key in wanted), None)

    def has(self, *names: str) -> bool:
        return self.find(*names) is not None

    def items(self, pattern: re.Pattern[str]) -> list[tuple[int, re.Match[str]]]:
        cells = enumerate(self.table.rows[self.row])
        return [(index, match) for index, cell in cells if (match := pattern.fullmatch(cell))]

    def below(self) -> Iterator[int]:
        """Without the notes and totals that people add under a table."""
        for row in range(self.row + 1, len(self.table.rows)):
            cells = self.table.rows[row]
            if any(cells if self.any_column else cells[1:]) and fold(cells[0]) not in _TOTAL_ROW:
                yield row

    def students(
        self, name: Iterable[int | None], lock: int | None = None, **keys: int | None
    ) -> Iterator[Student]:
        """`keys` gives the column of each key of a `Student`."""
        cell, name = self.table.cell, list(name)
        for row in self.below():
            found = {key: typed_key(cell(row, column)) for key, column in keys.items()}
            full_name = " ".join(filter(None, (cell(row, column) for column in name)))
            if full_name or any(found.values()):
                locked = fold(cell(row, lock)) in ("no", "否")
                yield Student(row, full_name, locked=locked, **found)

    def split_name(self) -> tuple[int | None, int | None]:
        return self.find(*_FIRST_NAME), self.find(*_LAST_NAME)


_Reader = Callable[[_Header], LmsFile | None]


def read_lms_file(path: Path) -> LmsFile:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give --lms the gradebook file that your LMS exports.")
    found = [file for table in read_tables(path) if (file := _recognised(table))]
    if len(found) > 1:
        names = ", ".join(file.table.name for file in found)
        raise UserError(f"{path} holds several gradebooks ({names}). Save just one of them.")
    if not found:
        raise UserError(
            f"{path} is not a gradebook export of Canvas, Moodle, Blackboard or Brightspace. "
            "Export the grades from the LMS, with headings in English, and name that file."
        )
    if not found[0].students:
        raise UserError(f"{path} lists no students. Export the grades of the whole class.")
    return found[0]


def read_roster(path: Path) -> list[Person]:
    """Everyone in an LMS's gradebook export, or in any sheet with ids, names or emails."""
    files = [_first_header(t, _LMS_READERS) or _first_header(t, [_list]) for t in read_tables(path)]
    people = [row.person(file.lms) for file in files if file for row in file.students]
    if not people:
        raise UserError(
            f"{path} lists no students. Give --roster a gradebook export of your LMS, or a sheet "
            "with a heading such as `student id`, `name` or `email` above each column."
        )
    # A student who is in two sections is listed twice.
    return list({repr(person): person for person in people}.values())


def _recognised(table: Table) -> LmsFile | None:
    return _first_header(table, [_refuse_gradescope, *_LMS_READERS])


def _first_header(table: Table, readers: Sequence[_Reader]) -> LmsFile | None:
    headers = (_Header(table, row) for row in range(min(len(table.rows), _HEADER_ROWS)))
    return next((file for header in headers for read in readers if (file := read(header))), None)


def _refuse_gradescope(header: _Header) -> None:
    if header.has("sid") and header.has("total score"):
        raise UserError(
            f"{header.table.name} is Gradescope's grades, which Gradescope cannot take back. Read "
            "its marks with `mark DIR --import`, and give --lms the export of your LMS."
        )


def _list(header: _Header) -> LmsFile | None:
    """A registrar's or the instructor's own sheet."""
    keys = _moodle_keys(header) | {"student_id": header.find(*_STUDENT_ID)}
    if keys["student_id"] is None:
        # Beside a student number, these head a running number.
        keys["student_id"] = header.find("id", *_ID_NUMBER)
    name: Sequence[int | None] = [header.find(*_FULL_NAME)]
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
    return LmsFile(header.table, "", students, [])


def _canvas(header: _Header) -> LmsFile | None:
    if not (header.has("id") and header.has("sis login id", "sis user id", "section")):
        return None
    table, names = header.table, (header.find("student"), *header.split_name())
    students = header.students(
        names,
        lms_id=header.find("id"),
        student_id=header.find("sis user id"),
        login=header.find("sis login id"),
    )
    extra, enrolled = [], []
    for student in students:
        if fold(student.name) == "points possible":
            extra.append(student.row)
        elif fold(student.name) not in ("student, test", "test student") or student.student_id:
            enrolled.append(student)
    columns = [
        Column(at, item[0], item["title"], number(table.cell(extra[0], at)) if extra else None)
        for at, item in header.items(_CANVAS_ITEM)
    ]
    return LmsFile(table, "canvas", enrolled, columns)


def _brightspace(header: _Header) -> LmsFile | None:
    if not header.has("end-of-line indicator", "orgdefinedid"):
        return None
    students = header.students(
        header.split_name(),
        student_id=header.find("orgdefinedid"),
        login=header.find(*_USERNAME),
        email=header.find(*_EMAIL),
    )
    columns = [
        Column(index, item[0], item["title"], number(item["points"] or ""))
        for index, item in header.items(_BRIGHTSPACE_ITEM)
    ]
    return LmsFile(header.table, "brightspace", list(students), columns)


def _blackboard(header: _Header) -> LmsFile | None:
    items = header.items(_BLACKBOARD_ITEM)
    if not items:
        return None
    # In any language the first columns are last name, first name, username and student id.
    named = header.has(*_USERNAME)
    username = header.find(*_USERNAME) if named else 2
    student_id = header.find("student id", "学生 id", "学号") if named else 3
    name = header.split_name() if named else (1, 0)
    students = header.students(name, lms_id=username, login=username, student_id=student_id)
    columns = []
    for index, item in items:
        stated = _BLACKBOARD_POINTS.fullmatch(item["points"] or "")
        # A calculated column has "up to" before its points.
        if stated or item["points"] is None:
            points = number(stated["points"]) if stated else None
            other = stated is not None and fold(stated["display"]) in _BLACKBOARD_NOT_POINTS
            columns.append(Column(index, item[0], item["title"], points, takes_points=not other))
    return LmsFile(header.table, "blackboard", list(students), columns)


def _moodle_worksheet(header: _Header) -> LmsFile | None:
    identifier, grade = header.find("identifier", "标识符"), header.find("grade", "成绩")
    if identifier is None or grade is None:
        return None
    table = header.table
    students = header.students(
        [header.find("full name", "全名", "姓名")],
        lock=header.find("grade can be changed", "允许更改成绩"),
        lms_id=identifier,
        **_moodle_keys(header),
    )
    # The identifier is "Participant 7301"; the download has only the number.
    numbered = [replace(s, lms_id=re.sub(r"^\D+", "", s.lms_id)) for s in students]
    maximum = header.find("maximum grade", "最高成绩", "最高分")
    points = number(table.cell(numbered[0].row, maximum)) if numbered else None
    column = Column(grade, table.cell(header.row, grade), None, points, not header.has("scale"))
    return LmsFile(table, "moodle", numbered, [column])


def _moodle_gradebook(header: _Header) -> LmsFile | None:
    items, keys = header.items(_MOODLE_ITEM), _moodle_keys(header)
    identified = any(column is not None for column in keys.values())
    if not (identified and (items or header.has("last downloaded from this course"))):
        return None
    columns = [Column(index, item[0], item["title"].strip()) for index, item in items]
    students = header.students(header.split_name(), lock=None, **keys)
    return LmsFile(header.table, "moodle", list(students), columns)


def _moodle_keys(header: _Header) -> dict[str, int | None]:
    return {
        "student_id": header.find(*_ID_NUMBER),
        "login": header.find(*_USERNAME),
        "email": header.find(*_EMAIL),
    }


_LMS_READERS = (_canvas, _brightspace, _blackboard, _moodle_worksheet, _moodle_gradebook)
