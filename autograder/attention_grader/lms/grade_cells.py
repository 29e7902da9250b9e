"""What goes into an LMS's column: a total, or a verdict in the column's own words."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from attention_grader.classroom.line import Line
from attention_grader.errors import UserError
from attention_grader.lms.models import UNGRADED, GradeColumn, LmsFile
from attention_grader.lms.wording import as_decimal
from attention_grader.tables.cells import Value, as_text, fold, number, quoted

NO_PASS_RULE = (
    "There is no pass rule: add `pass_mark` to rubrics/points.yaml, then build and grade again."
)
# For a fail, and for a pass.
_COMPLETE, _PASS = ("incomplete", "complete"), ("fail", "pass")
_VERDICT_WORDS = (
    _COMPLETE,
    _PASS,
    ("failed", "passed"),
    ("unsatisfactory", "satisfactory"),
    ("u", "s"),
    ("f", "p"),
    ("no credit", "credit"),
    ("not yet competent", "competent"),
    ("no", "yes"),
    ("否", "是"),
    ("不及格", "及格"),
    ("不合格", "合格"),
    ("未通过", "通过"),
    ("不通过", "通过"),
    ("未完成", "完成"),
)
_LETTER = re.compile(r"[a-f][+\-−]?|hd|[\d.,]+ ?%|优秀?|良好?|中等?|不?及格")
_DECIMAL_POINT = re.compile(r"\d+\.\d\d?")
_DECIMAL_COMMA = re.compile(r"\d+,\d\d?")
# An LMS shows two decimals of what it was last given.
_ROUNDING = Fraction(1, 200)


@dataclass(frozen=True)
class GradeCells:
    column: GradeColumn
    # What a full total, or a pass, is worth there.
    most: Decimal
    is_verdict: bool
    # For a fail and for a pass, where the column takes words.
    words: tuple[str, ...] = ()
    commas: bool = False
    notes: tuple[str, ...] = ()

    def cell(self, line: Line) -> Value:
        if self.words:
            return self.words[line.verdict == "pass"]
        points = as_decimal(self._points(line))
        return as_text(points).replace(".", ",") if self.commas else points

    def is_note(self, cell: str) -> bool:
        """Whether it holds words that are no grade of this column, such as "absent"."""
        return number(cell) is None and fold(cell) not in (*UNGRADED, *map(fold, self.words))

    def differs(self, earlier: str, line: Line) -> bool:
        """Whether the cell held another grade, or a note."""
        if self.is_note(earlier):
            return True
        if self.words:
            return fold(earlier) == fold(self.words[line.verdict != "pass"])
        points = number(earlier)
        return points is not None and abs(Fraction(points) - self._points(line)) > _ROUNDING

    def _points(self, line: Line) -> Fraction:
        if self.is_verdict:
            return Fraction(self.most) * (line.verdict == "pass")
        # An attempt under an earlier rubric may be out of other points than the present one.
        return (line.total or Fraction()) * Fraction(self.most) / Fraction(line.points)


def total_cells(file: LmsFile, column: GradeColumn, points: Decimal) -> GradeCells:
    """The total, unless the column knows only pass and fail."""
    # A column with only an F in it so far may be one of letters.
    could_be_letters = all(_LETTER.fullmatch(fold(cell)) for cell in file.grades(column))
    if column.holds == "verdict" or (_own_words(file, column) and not could_be_letters):
        return verdict_cells(file, column)
    _refuse_letters(file, column)
    if column.holds != "points":
        raise UserError(
            f'"{column.header}" in {file.table.name} does not take points. '
            "In the LMS, set it to show a score, and export again."
        )
    most, ours = column.points or points, as_text(points.normalize())
    notes = []
    if not column.points:
        notes.append(
            f"{file.table.name} gives no points possible for the column. "
            f"Check that it is out of {ours}."
        )
    elif most != points:
        notes.append(
            f"The column is out of {as_text(most.normalize())}, so totals out of {ours} "
            "were scaled."
        )
    return GradeCells(column, most, False, (), _uses_decimal_commas(file, column), tuple(notes))


def verdict_cells(file: LmsFile, column: GradeColumn) -> GradeCells:
    """In the words that the column has, or else as its full points and 0."""
    if not (words := _own_words(file, column)):
        _refuse_letters(file, column)
        notes_alone = file.grades(column) and all(number(c) is None for c in file.grades(column))
        if file.lms == "moodle" and notes_alone:
            raise UserError(
                f'"{column.header}" in {file.table.name} has a scale whose words are not known '
                "here. Use that assignment's grading worksheet, which lists them."
            )
        if column.holds == "other":
            raise UserError(
                f'"{column.header}" in {file.table.name} takes neither points nor pass and fail. '
                "In the LMS, set it to one of these, and export again."
            )
        words = _usual_words(file, column)
    most = column.points or Decimal(1)
    failed, passed = words or ("0", as_text(most.normalize()))
    notes = [f'"{column.header}" gets the verdict: {passed} for a pass, and {failed} for a fail.']
    if words and column.points and file.lms == "canvas":
        notes.append(
            "Look at Canvas's preview. If it shows passes as incomplete, clear the column in the "
            "export and name it with --verdict-column, which then writes points."
        )
    return GradeCells(column, most, True, words, _uses_decimal_commas(file, column), tuple(notes))


def _own_words(file: LmsFile, column: GradeColumn) -> tuple[str, ...]:
    if column.holds == "verdict" and column.scale:
        # A scale lists its lowest grade first, but "Pass, Fail" is easily set up the other way.
        turned = tuple(map(fold, reversed(column.scale))) in _VERDICT_WORDS
        return column.scale[::-1] if turned else column.scale
    spelled = {fold(cell): cell for cell in file.grades(column)}
    pair = max(_VERDICT_WORDS, key=lambda pair: len(spelled.keys() & pair))
    sample = next((spelled[word] for word in pair if word in spelled), None)
    # One "incomplete" among points or letters does not make the column a verdict.
    others = spelled.keys() - pair
    if sample is None or any(
        number(cell) is not None or _LETTER.fullmatch(cell) for cell in others
    ):
        return ()
    case = str.upper if sample.isupper() else str.title if sample.istitle() else str.lower
    return tuple(spelled.get(word, case(word)) for word in pair)


def _usual_words(file: LmsFile, column: GradeColumn) -> tuple[str, ...]:
    """For a column without words of its own. Empty where it takes numbers."""
    if file.lms == "blackboard" and column.holds == "verdict":
        return tuple(map(str.title, _COMPLETE))
    if column.holds == "text" or not file.lms:
        return _PASS
    # Canvas reads any points as complete, but has only the words where no points are possible.
    return _COMPLETE if file.lms == "canvas" and not column.points else ()


def _refuse_letters(file: LmsFile, column: GradeColumn) -> None:
    if letter := next((cell for cell in file.grades(column) if _LETTER.fullmatch(fold(cell))), ""):
        raise UserError(
            f'"{column.header}" in {file.table.name} holds letters or percentages, such as '
            f"{quoted(letter)}, and their scale is not known here. Name a column of points, or "
            "set this one to show points and export again."
        )


def _uses_decimal_commas(file: LmsFile, column: GradeColumn) -> bool:
    """Whether grades are written as 8,50. Excel separates cells with semicolons where they are."""
    columns = file.columns if file.lms else [column]
    cells = [
        row[each.index] for row in file.table.rows for each in columns if each.index < len(row)
    ]
    if file.table.worksheet is not None or any(map(_DECIMAL_POINT.fullmatch, cells)):
        return False
    if file.table.separator == ";":
        return not file.lms or any(
            _DECIMAL_COMMA.fullmatch(c) for row in file.table.rows for c in row
        )
    return any(map(_DECIMAL_COMMA.fullmatch, cells))
