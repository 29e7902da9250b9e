"""`mark --export --split`: workbooks that hold all that a marker needs.

Below its heading, each worksheet is an ordinary marks sheet, and is imported as one.
"""

import io
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from attention_grader.errors import UserError
from attention_grader.feedback.content import probe_output, probe_run
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.intake.answers import as_text
from attention_grader.marking import marks_sheet as names
from attention_grader.marking.dealing import Answer, AskedQuestion, Author, Hearing, Share, unmarked
from attention_grader.marking.sheets import keep_unsaved_marks
from attention_grader.marking.wording import MESSAGES, picture_notice
from attention_grader.marking.worksheet import Column, Worksheet
from attention_grader.numerals import counted
from attention_grader.scoring.marks import WHOLE_SUBMISSION
from attention_grader.tables.cells import Value
from attention_grader.tables.io import write_file
from attention_grader.tables.new_workbook import new_workbook
from attention_grader.text import Text

_WHO = Column(14, is_clipped=True)
_COMMENT = Column(24, is_to_fill=True)
_FINGERPRINT = Column(12, is_clipped=True, is_hidden=True)
_TO_READ = {
    names.ANSWER: Column(54),
    names.PROBE: Column(54, is_code=True),
    names.EVIDENCE: Column(40),
    names.PRINTED: Column(54, is_clipped=True),
}


def export_workbooks(results: Path, sheet: Path, markers: int, sitting: int | None) -> list[str]:
    """Write `sheet` with -1, -2 and so on in its name. Returns lines to print."""
    if sheet.suffix.lower() != ".xlsx":
        raise UserError(f"--split writes workbooks. End the name {sheet} in .xlsx.")
    with ResultsFolder(results) as folder:
        title = folder.record.rubric(sitting).title
        folder.publish()
        lines, number = [], 0
        with unmarked(folder.record, sitting) as found:
            for number, share in enumerate(found.deal(markers), start=1):
                path = sheet.with_stem(f"{sheet.stem}-{number}")
                lines += keep_unsaved_marks(path, folder.record)
                with new_workbook(content := io.BytesIO(), 1 + found.kinds) as book:
                    holds = _write_share(book, title, share)
                write_file(path, content.getvalue())
                lines.append(f"Wrote {path}: {', '.join(holds)}.")
    if not number:
        return ["Everything is marked, so no workbook was written."]
    if (further := sheet.with_stem(f"{sheet.stem}-{number + 1}")).exists():
        lines.append(f"{further} and any later ones are from before, and overlap with these.")
    return [
        *lines,
        "They hold the model answers, so give them to markers only. Bring the marks back with "
        "`mark DIR --import`.",
    ]


def _write_share(book: Any, title: Text, share: Share) -> list[str]:
    """Returns what the workbook holds, in words."""
    guide = Worksheet(book, _both(MESSAGES("guide"), " "), [Column(18), Column(80), Column(80)])
    written, holds = [], []
    for question, answers in groupby(share.answers, lambda dealt: dealt[0]):
        sheet = _sheet_for_answers(book, question)
        for _, answer, authors in answers:
            sheet.add(_answer_row(answer, authors))
        sheet.finish(columns_in_view=4)
        written.append(question)
        holds.append(f"{question.name} ({counted(sheet.rows_to_fill, 'answer')})")
    spoken: dict[tuple[AskedQuestion, ...], Worksheet] = {}
    for questions, hearing in share.hearings:
        if questions not in spoken:
            spoken[questions] = _sheet_for_hearings(book, questions)
        spoken[questions].add(_hearing_row(questions, hearing))
    for sheet in spoken.values():
        sheet.finish(columns_in_view=2)
    if heard := sum(sheet.rows_to_fill for sheet in spoken.values()):
        holds.append(f"{counted(heard, 'student')} to hear")
    _write_guide(guide, title, dict.fromkeys([*written, *(q for own in spoken for q in own)]))
    return holds


def _write_guide(sheet: Worksheet, title: Text, questions: Iterable[AskedQuestion]) -> None:
    sheet.add([names.MARKER_LABEL, None], bold=True, columns=[Column(18), _COMMENT])
    sheet.add([None, title.en, title.zh], bold=True)
    sheet.add([None, *_sides(MESSAGES("how_to_mark"))])
    for question in questions:
        sheet.add([])
        sheet.add([question.name, *_sides(question.item.title)], bold=True)
        parts = {"prompt": question.item.prompt, "checklist": _checklist(question)}
        for key, text in (parts | {"model_answer": question.item.model_answer}).items():
            if text:
                sheet.add([_both(MESSAGES(key), " "), *_sides(text)])


def _sheet_for_answers(book: Any, question: AskedQuestion) -> Worksheet:
    columns = [_WHO, _WHO, _mark_column(question), _COMMENT, *_TO_READ.values(), _FINGERPRINT]
    sheet, name = Worksheet(book, question.name, columns), question.name
    en, zh = map(
        "\n".join, zip(_sides(question.item.title), _sides(_checklist(question)), strict=True)
    )
    # The checklist stays in view, so it is set wide and low.
    sheet.add_headings(
        [zh, None, None, None, en, None],
        [names.STUDENT, names.NAME, name, names.comment_column(name), *_TO_READ, names.FINGERPRINT],
        spans={0: 4, 4: 2},
    )
    return sheet


def _answer_row(answer: Answer, authors: Sequence[Author]) -> list[Value]:
    ids, full_names, fingerprints = map("\n".join, zip(*authors, strict=True))
    text = as_text(answer.text, picture_notice)
    text = text or f"({(answer.problem or MESSAGES('no_answer'))[answer.language]})"
    code = answer.probe.code if answer.probe else None
    return [ids, full_names, None, answer.comment, text, code, *_evidence(answer), fingerprints]


def _sheet_for_hearings(book: Any, questions: Sequence[AskedQuestion]) -> Worksheet:
    asked = [question.name for question in questions]
    comments = [*map(names.comment_column, (WHOLE_SUBMISSION, *asked))]
    columns = [_WHO, _WHO, *map(_mark_column, questions), *[_COMMENT] * len(comments), _FINGERPRINT]
    sheet = Worksheet(book, _both(MESSAGES("hearings"), " "), columns)
    sheet.add_headings(
        [None, None, *(_both(question.item.title, "\n") for question in questions)],
        [names.STUDENT, names.NAME, *asked, *comments, names.FINGERPRINT],
    )
    return sheet


def _hearing_row(questions: Sequence[AskedQuestion], hearing: Hearing) -> list[Value]:
    asked, who, marks = [question.name for question in questions], hearing.author, hearing.marks
    comments = map(marks.comments.get, (WHOLE_SUBMISSION, *asked))
    return [who.id, who.name, *map(marks.credits.get, asked), *comments, who.fingerprint]


def _mark_column(question: AskedQuestion) -> Column:
    return Column(14, is_to_fill=True, marks=question.marks_allowed)


def _checklist(question: AskedQuestion) -> Text:
    shares = " / ".join(f"{share:g}" for share in question.marks_allowed)
    allowed = MESSAGES("marks_allowed", shares=shares)
    en, zh = (
        "\n".join([*(f"☐ {point[side]}" for point in question.item.checklist), allowed[side]])
        for side in ("en", "zh")
    )
    return Text(en=en, zh=zh)


def _evidence(answer: Answer) -> tuple[str, str]:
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
