"""From a submission to the one notebook that is graded."""

from attention_grader.intake import filenames
from attention_grader.intake.answers import read_answers
from attention_grader.intake.choose import choose
from attention_grader.intake.helpers import files_beside, imported, read_helpers
from attention_grader.intake.ipynb import conflicted_cells
from attention_grader.intake.messages import say
from attention_grader.intake.models import Handout, Notebook, Papers
from attention_grader.intake.recognise import count_coded
from attention_grader.intake.upload import Submission, unpack


def read(submission: Submission, handed_out: Handout | Papers) -> Notebook:
    """Raise `RefusalError`, with a message for the student, if there is nothing to grade."""
    contents = unpack(submission)
    papers = Papers.only(handed_out) if isinstance(handed_out, Handout) else handed_out
    choice = choose(contents, papers)
    file, cells, (handout, language, doubt) = choice.notebook

    beside = files_beside(file, contents.files)
    own = beside if submission.own_folder else imported(beside, cells, handout.handed_in)
    of_course = {*handout.data_files}.difference(handout.handed_in)
    helpers = read_helpers([each for each in own if each.name not in of_course])
    notes = [note for note in (choice.note, doubt) if note]
    if helpers.left_out:
        notes.append(say("helpers_left_out", files=filenames.listing(helpers.left_out)))

    answers = read_answers(file, cells, handout, language)
    warnings = [say("conflict_in_cell", cell=cell) for cell in conflicted_cells(cells)[:1]]
    warnings += answers.warnings
    has_work = (
        answers.texts.keys() - answers.doubtful
        or helpers.contents.keys() & handout.handed_in
        or count_coded(cells, handout)
    )
    return Notebook(
        filename=file.name,
        language=language,
        cells=cells,
        helpers=helpers.contents,
        written=answers.texts,
        notes=(*notes, *warnings),
        needs_a_look=choice.debatable or bool(doubt or answers.doubtful or warnings),
        untouched=not has_work,
        variant=handout.variant,
        draw=handout.draw,
        figures=answers.figures,
    )
