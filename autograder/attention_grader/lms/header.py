"""The header of a class list, and the students below it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from attention_grader.classroom.keys import typed_key
from attention_grader.lms.models import ListedStudent
from attention_grader.tables.cells import Part, Table, column_key, fold

# Moodle and Blackboard write headings in the teacher's language.
_FIRST_NAME = ("first name", "名", "名字")
_LAST_NAME = ("last name", "surname", "姓", "姓氏")
EMAIL = ("email", "email address", "电子邮件", "电子邮件地址", "电子邮箱", "email地址", "邮箱")
USERNAME = ("username", "用户名")
ID_NUMBER = ("id number", "学号", "id号", "编号")
STUDENT_ID = (
    "student id",
    "student number",
    "student no",
    "sid",
    "matric no",
    "matriculation number",
    "registration number",
    "学生编号",
    "学籍号",
    "sis user id",
    "学生 id",
    "学号",
)
FULL_NAME = ("name", "full name", "student name", "全名", "姓名", "学生姓名")
_TOTAL_ROW = ("total", "average", "合计", "总计", "平均")


@dataclass(frozen=True)
class Header:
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
    ) -> Iterator[ListedStudent]:
        """`keys` gives the column of each key of a `ListedStudent`."""
        cell, name = self.table.cell, list(name)
        for row in self.below():
            found = {key: typed_key(cell(row, column)) for key, column in keys.items()}
            full_name = " ".join(filter(None, (cell(row, column) for column in name)))
            if full_name or any(found.values()):
                locked = fold(cell(row, lock)) in ("no", "否")
                yield ListedStudent(row, full_name, locked=locked, **found)

    def frame(self, columns: Iterable[int | None], rows: Iterable[int] = ()) -> Part:
        return Part(frozenset([self.row, *rows]), frozenset(c for c in columns if c is not None))

    def split_name(self) -> tuple[int | None, int | None]:
        return self.find(*_FIRST_NAME), self.find(*_LAST_NAME)

    def key_columns(self) -> dict[str, int | None]:
        """The columns of a `ListedStudent`'s keys, under the headings that Moodle gives them."""
        return {
            "student_id": self.find(*ID_NUMBER),
            "login": self.find(*USERNAME),
            "email": self.find(*EMAIL),
        }
