"""From a submission to the one notebook that is graded."""

from collections.abc import Iterator

from attention_grader.intake import filenames
from attention_grader.intake.choose import choose
from attention_grader.intake.helpers import files_beside, imported, read_helpers
from attention_grader.intake.ipynb import conflicted_cells
from attention_grader.intake.landmarks import heading
from attention_grader.intake.messages import say
from attention_grader.intake.models import Handout, Notebook, Papers
from attention_grader.intake.recognise import answered_names
from attention_grader.intake.upload import Submission, unpack
from attention_grader.intake.written import has_picture, is_only_picture, written_answers
from attention_grader.text import Language, Text


def read(submission: Submission, handed_out: Handout | Papers) -> Notebook:
    """Raise `RefusalError`, with a message for the student, if there is nothing to grade."""
    contents = unpack(submission)
    papers = Papers.only(handed_out) if isinstance(handed_out, Handout) else handed_out
    choice = choose(contents, papers)
    file, cells, (handout, language, doubt) = choice.notebook

    beside = files_beside(file, contents.files)
    helpers = read_helpers(beside if submission.own_folder else imported(beside, cells))
    notes = [note for note in (choice.note, doubt) if note]
    if helpers.left_out:
        notes.append(say("helpers_left_out", files=filenames.listing(helpers.left_out)))

    written = written_answers(cells, handout)
    warnings = [say("conflict_in_cell", cell=cell) for cell in conflicted_cells(cells)[:1]]
    warnings += _picture_notes(written.answers, handout, language)
    unanswered = [question for question in handout.written_cells if question not in written.answers]
    strays = {}
    if written.elsewhere and unanswered:
        # It may be an answer that was moved; only the marker can tell.
        text = f"{say('found_elsewhere')[language]}\n\n{written.elsewhere}"
        strays = dict.fromkeys(unanswered, text)
    return Notebook(
        filename=file.name,
        language=language,
        cells=cells,
        helpers=helpers.contents,
        written=written.answers | strays,
        notes=(*notes, *warnings),
        needs_a_look=choice.debatable or bool(doubt or strays or warnings),
        untouched=not (written.answers or answered_names(cells, handout)),
        variant=handout.variant,
        draw=handout.draw,
    )


def _picture_notes(answers: dict[str, str], handout: Handout, language: Language) -> Iterator[Text]:
    blank = handout.cells.get(language) or next(iter(handout.cells.values()))
    for question, answer in answers.items():
        if has_picture(answer):
            title = heading(blank, handout.written_cells[question]) or question
            yield say(
                "only_picture" if is_only_picture(answer) else "partly_picture", question=title
            )
