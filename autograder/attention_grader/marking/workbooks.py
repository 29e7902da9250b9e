"""`mark --export --split`: workbooks that hold all that a marker needs.

Below its heading, each worksheet is an ordinary marks sheet, and is imported as one.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from itertools import groupby
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from attention_grader.errors import UserError
from attention_grader.feedback.content import probe_output, probe_run
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.intake.answers import as_text
from attention_grader.marking import marks_sheet as columns
from attention_grader.marking.dealing import AskedQuestion, DealtAnswer, Hearing, Share, deal
from attention_grader.marking.sheets import keep_unsaved_marks
from attention_grader.marking.wording import MESSAGES, picture_notice
from attention_grader.scoring.marks import WHOLE_SUBMISSION
from attention_grader.tables.cells import Value
from attention_grader.tables.io import write_file
from attention_grader.tables.workbook import put, saved, shown_width
from attention_grader.text import Text, counted

_WRAPPED = Alignment(wrap_text=True, vertical="top")
_RULED = Border(bottom=Side("thin", color="BBBBBB"))
_BOLD = Font(bold=True)
_CODE = Font(name="Consolas", size=10)
_TO_FILL = PatternFill("solid", fgColor="FFF6D6")
# A spreadsheet's own limits on a cell, a row and a worksheet's name.
_CELL_CHARS, _ROW_POINTS, _TITLE_CHARS = 32_000, 409, 28
_LINE_POINTS = 17
_CLIPPED_LINES = 4


def export_workbooks(results: Path, sheet: Path, markers: int, sitting: int | None) -> list[str]:
    """Write `sheet` with -1, -2 and so on in its name. Returns lines to print."""
    if sheet.suffix.lower() != ".xlsx":
        raise UserError(f"--split writes workbooks. End the name {sheet} in .xlsx.")
    with ResultsFolder(results) as folder:
        title = folder.record.rubric(sitting).title
        folder.publish()
        shares = deal(folder.record, markers, sitting)
        if not shares:
            return ["Everything is marked, so no workbook was written."]
        lines = []
        for number, share in enumerate(shares, start=1):
            path = sheet.with_stem(f"{sheet.stem}-{number}")
            lines += keep_unsaved_marks(path, folder.record)
            write_file(path, _workbook(title, share))
            lines.append(f"Wrote {path}: {_contents(share)}.")
    if (further := sheet.with_stem(f"{sheet.stem}-{len(shares) + 1}")).exists():
        lines.append(f"{further} and any later ones are from before, and overlap with these.")
    return [
        *lines,
        "They hold the model answers, so give them to markers only. Bring the marks back with "
        "`mark DIR --import`.",
    ]


def _contents(share: Share) -> str:
    parts = [
        f"{question.name} ({counted(len([*own]), 'answer')})"
        for question, own in groupby(share.answers, lambda answer: answer.question)
    ]
    if share.hearings:
        parts.append(f"{counted(len(share.hearings), 'student')} to hear")
    return ", ".join(parts)


def _workbook(title: Text, share: Share) -> bytes:
    book = openpyxl.Workbook()
    spoken = dict.fromkeys(hearing.questions for hearing in share.hearings)
    asked = [*(answer.question for answer in share.answers), *(q for own in spoken for q in own)]
    _write_guide(book.worksheets[0], title, dict.fromkeys(asked))
    for question, answers in groupby(share.answers, lambda answer: answer.question):
        _write_answers(book.create_sheet(question.name[:_TITLE_CHARS]), question, [*answers])
    for questions in spoken:
        own = [hearing for hearing in share.hearings if hearing.questions == questions]
        _write_hearings(book.create_sheet(_both(MESSAGES("hearings"), " ")), questions, own)
    return saved(book)


def _write_guide(sheet: Any, title: Text, questions: Iterable[AskedQuestion]) -> None:
    sheet.title = _both(MESSAGES("guide"), " ")
    page = _Page(sheet, [18, 80, 80])
    page.add([columns.MARKER_LABEL, None], bold=True)
    sheet["B1"].fill = _TO_FILL
    page.add([None, title.en, title.zh], bold=True)
    page.add([None, *_sides(MESSAGES("how_to_mark"))])
    for question in questions:
        page.add([])
        page.add([question.name, *_sides(question.item.title)], bold=True)
        parts = {"prompt": question.item.prompt, "checklist": _checklist(question)}
        for key, text in (parts | {"model_answer": question.item.model_answer}).items():
            if text:
                page.add([_both(MESSAGES(key), " "), *_sides(text)])


def _write_answers(sheet: Any, question: AskedQuestion, answers: Sequence[DealtAnswer]) -> None:
    page, name = _Page(sheet, [14, 14, 12, 24, 54, 54, 40, 54, 12]), question.name
    en, zh = map(
        "\n".join, zip(_sides(question.item.title), _sides(_checklist(question)), strict=True)
    )
    # The checklist stays in view, so it is set wide and low.
    page.add([zh, None, None, None, en, None], spans={0: 4, 4: 2})
    read = [columns.ANSWER, columns.PROBE, columns.EVIDENCE, columns.PRINTED]
    header = [columns.STUDENT, columns.NAME, name, columns.comment_column(name), *read]
    page.add([*header, columns.FINGERPRINT], bold=True)
    for answer in answers:
        people = [person for person, _ in answer.people]
        row: list[Value] = ["\n".join(p.id for p in people), "\n".join(p.name for p in people)]
        absent = (answer.problem or MESSAGES("no_answer"))[answer.language]
        row += [None, answer.comment, as_text(answer.text, picture_notice) or f"({absent})"]
        row += [answer.probe.code if answer.probe else None, *_evidence(answer)]
        page.add([*row, "\n".join(cell for _, cell in answer.people)], clipped=(0, 1, 7, 8))
        page.restyle(sheet.cell(page.row, 6), font=_CODE)
    page.finish({3: question}, comments=[4], frozen="E3")


def _write_hearings(
    sheet: Any, questions: Sequence[AskedQuestion], hearings: Sequence[Hearing]
) -> None:
    names = [question.name for question in questions]
    commented = [WHOLE_SUBMISSION, *names]
    page = _Page(sheet, [14, 14, *[14] * len(names), *[24] * len(commented), 12])
    page.add([None, None, *(_both(question.item.title, "\n") for question in questions)])
    header = [columns.STUDENT, columns.NAME, *names, *map(columns.comment_column, commented)]
    page.add([*header, columns.FINGERPRINT], bold=True)
    for each in hearings:
        row: list[Value] = [each.person.id, each.person.name, *map(each.marks.credits.get, names)]
        row += map(each.marks.comments.get, commented)
        page.add([*row, each.fingerprint], clipped=[len(row)])
    first_comment = 3 + len(names)
    comments = range(first_comment, first_comment + len(commented))
    page.finish(dict(enumerate(questions, start=3)), comments, frozen="C3")


class _Page:
    """A worksheet whose rows are as tall as their text, which not every program sees to itself."""

    def __init__(self, sheet: Any, widths: Sequence[int]) -> None:
        self.row = 0
        self._sheet, self._widths = sheet, widths
        self._styles: dict[object, object] = {}
        for column, width in enumerate(widths, start=1):
            sheet.column_dimensions[get_column_letter(column)].width = width

    def add(
        self,
        values: Sequence[Value],
        *,
        bold: bool = False,
        clipped: Sequence[int] = (),
        spans: Mapping[int, int] = {},
    ) -> None:
        """The cells at `clipped` need not be seen whole. Those in `spans` take several columns."""
        self.row += 1
        lines = 1
        for at, value in enumerate(values):
            cell = self._sheet.cell(self.row, at + 1)
            self.restyle(cell, alignment=_WRAPPED, border=_RULED, **{"font": _BOLD} if bold else {})
            if isinstance(value, str):
                value = value if len(value) <= _CELL_CHARS else f"{value[:_CELL_CHARS]} […]"
                own = value.split("\n")
                width = sum(self._widths[at : at + spans.get(at, 1)]) - 1
                needed = sum(max(1, math.ceil(shown_width(line) / width)) for line in own)
                lines = max(lines, min(len(own), _CLIPPED_LINES) if at in clipped else needed)
            put(cell, value if value != "" else None)
        for at, count in spans.items():
            self._sheet.merge_cells(None, self.row, at + 1, self.row, at + count)
        self._sheet.row_dimensions[self.row].height = min(_ROW_POINTS, lines * _LINE_POINTS + 4)

    def restyle(self, cell: Any, **parts: object) -> None:
        """openpyxl takes longer to look a style up than to write a cell, so each is copied."""
        key = (*(cell._style or ()), *map(id, parts.values()))
        if key in self._styles:
            cell._style = copy(self._styles[key])
            return
        for name, part in parts.items():
            setattr(cell, name, part)
        self._styles[key] = copy(cell._style)

    def finish(self, marks: dict[int, AskedQuestion], comments: Iterable[int], frozen: str) -> None:
        """Show which columns are to be filled in, and put the fingerprints out of the way."""
        sheet, rows = self._sheet, range(3, self.row + 1)
        for column in (*marks, *comments):
            for row in rows:
                self.restyle(sheet.cell(row, column), fill=_TO_FILL)
                if column not in marks:
                    # Or a comment that starts with a dash is taken for a formula.
                    sheet.cell(row, column).number_format = "@"
        for column, question in marks.items():
            cell = f"{get_column_letter(column)}{rows[0]}"
            rule = DataValidation(
                "custom",
                formula1=f"OR({','.join(f'{cell}={share:g}' for share in question.marks_allowed)})",
                allow_blank=True,
                showErrorMessage=True,
                error=columns.in_words(question.marks_allowed),
            )
            rule.add(f"{cell}:{get_column_letter(column)}{rows[-1]}")
            sheet.add_data_validation(rule)
        sheet.column_dimensions[get_column_letter(len(self._widths))].hidden = True
        sheet.freeze_panes = frozen
        # So that sorting leaves the headings where they are.
        sheet.auto_filter.ref = f"A2:{get_column_letter(len(self._widths))}{self.row}"


def _checklist(question: AskedQuestion) -> Text:
    shares = " / ".join(f"{share:g}" for share in question.marks_allowed)
    allowed = MESSAGES("marks_allowed", shares=shares)
    en, zh = (
        "\n".join([*(f"☐ {point[side]}" for point in question.item.checklist), allowed[side]])
        for side in ("en", "zh")
    )
    return Text(en=en, zh=zh)


def _evidence(answer: DealtAnswer) -> tuple[str, str]:
    """How each run of the probe ended, and what it printed."""
    if not answer.probe:
        return "", ""
    runs = [(probe_run(run)[answer.language], probe_output(run)) for run in answer.probe.runs]
    endings = [answer.probe.summary[answer.language], *(ending for ending, _ in runs)]
    return "\n".join(endings), "\n\n".join(f"{ending}\n{text}" for ending, text in runs if text)


def _sides(text: Text) -> tuple[str, str]:
    return text.en, text.zh


def _both(text: Text, between: str) -> str:
    return between.join(_sides(text))
