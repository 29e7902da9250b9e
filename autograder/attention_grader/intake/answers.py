"""A notebook's answers to the manual questions, with their figures."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from attention_grader import limits
from attention_grader.intake.cell_answers import CellAnswers
from attention_grader.intake.figures import Figures
from attention_grader.intake.landmarks import heading
from attention_grader.intake.messages import say
from attention_grader.intake.models import Cell, Figure, Handout
from attention_grader.intake.storage import File
from attention_grader.intake.written import (
    count_pictures,
    is_only_picture,
    replace_pictures,
    written_answers,
)
from attention_grader.scoring.answer_text import (
    escaped,
    figure_names,
    replace_figures,
    replace_outside_code,
)
from attention_grader.text import Language, Text


class ManualAnswers(NamedTuple):
    # Markdown, by question.
    texts: dict[str, str]
    figures: dict[str, Figure]
    warnings: list[Text]
    # The questions whose text was not found in its place, and may be no answer to them.
    doubtful: set[str]


def read_answers(
    file: File, cells: Sequence[Cell], handout: Handout, language: Language
) -> ManualAnswers:
    cells = [_escaped_cell(cell) for cell in cells]
    whole = CellAnswers(cells, handout)
    pasted = {at for at, cell in enumerate(cells) if _may_hold_picture(cell, whole)}
    figures = Figures(file, pasted | whole.code_indices, whole.handed_out_lines)
    marked = figures.marked(cells)
    texts, elsewhere = _prose_answers(marked, handout)
    texts |= whole.answers(marked, figures.under)
    warnings = [*_picture_notes(texts, handout, language)]

    # It may be an answer that was moved; only the marker can tell.
    doubtful = whole.guessed & texts.keys()
    strays = dict.fromkeys(handout.written_cells, elsewhere)
    strays |= dict.fromkeys(handout.question_cells, whole.elsewhere(marked))
    strays = {name: text for name, text in strays.items() if text and name not in texts}
    for name, text in (strays | {name: texts[name] for name in doubtful}).items():
        texts[name] = f"{say('found_elsewhere')[language]}\n\n{text}"
    used = {name for text in texts.values() for name in figure_names(text)}
    kept = {name: figure for name, figure in figures.by_name.items() if name in used}
    return ManualAnswers(texts, kept, warnings, doubtful | strays.keys())


def answered_questions(cells: Sequence[Cell], handout: Handout) -> set[str]:
    """The manual ones. Figures are not read."""
    return {*_prose_answers(cells, handout)[0], *CellAnswers(cells, handout).answers()}


def has_unseen_picture(answer: str) -> bool:
    """Whether it has one that the record does not hold, such as a file beside the notebook."""
    return count_pictures(answer) > len(figure_names(answer))


def as_text(answer: str, notice: Callable[[str], str]) -> str:
    """For where no picture can be shown. `notice` is given the Markdown or HTML of each."""
    return replace_figures(
        replace_outside_code(answer, lambda text: replace_pictures(text, notice))
    )


def _escaped_cell(cell: Cell) -> Cell:
    source = escaped(cell.source)
    return cell if source == cell.source else replace(cell, source=source)


def _may_hold_picture(cell: Cell, whole: CellAnswers) -> bool:
    if cell.kind != "markdown" or not ("attachment:" in cell.source or ";base64," in cell.source):
        return False
    return not whole.handed_out_lines.issuperset(map(str.strip, cell.source.split("\n")))


def _prose_answers(cells: Sequence[Cell], handout: Handout) -> tuple[dict[str, str], str]:
    if not (own := handout.written_cells.keys() - handout.question_cells.keys()):
        return {}, ""
    answers, elsewhere = written_answers(cells, handout)
    return {name: text for name, text in answers.items() if name in own}, elsewhere


def _picture_notes(answers: dict[str, str], handout: Handout, language: Language) -> Iterator[Text]:
    blank = handout.cells.get(language) or next(iter(handout.cells.values()))
    for question, answer in answers.items():
        if has_unseen_picture(answer):
            yield say(
                "only_picture" if is_only_picture(answer) else "partly_picture",
                question=heading(blank, handout.written_cells.get(question, 0)) or question,
                size=limits.FIGURE_BYTES // limits.MB,
            )
