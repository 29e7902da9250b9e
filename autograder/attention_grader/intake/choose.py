"""Which of a submission's notebooks is the one to grade."""

from collections.abc import Sequence
from typing import NamedTuple

from attention_grader import limits
from attention_grader.intake import filenames
from attention_grader.intake.answers import answered_questions
from attention_grader.intake.ipynb import read_cells
from attention_grader.intake.messages import say, unreadable
from attention_grader.intake.models import Cell, Papers, RefusalError
from attention_grader.intake.recognise import Recognition, answered_names, count_coded, recognise
from attention_grader.intake.storage import File
from attention_grader.intake.upload import Contents, starts_with
from attention_grader.text import Text

# So that empty cells count towards the limit too.
_CELL_OVERHEAD = 50


class Candidate(NamedTuple):
    file: File
    cells: tuple[Cell, ...]
    recognition: Recognition


class ChosenNotebook(NamedTuple):
    notebook: Candidate
    note: Text | None = None
    # Another file may hold the answers that the student meant.
    debatable: bool = False


class _Rank(NamedTuple):
    """The greatest is graded."""

    answered: bool
    saved_by_student: bool
    answers: int
    # A notebook is at least as recent as any export of it.
    not_exported: bool
    exported_at: str


def choose(contents: Contents, papers: Papers) -> ChosenNotebook:
    files = _notebook_files(contents.files)
    candidates, failures = _read_all(files, papers)
    problems = [*failures, *contents.problems]
    if not candidates:
        raise problems[0] if problems else _nothing_to_grade(contents.files)
    if len(files) == 1 and not problems:
        return ChosenNotebook(candidates[0])

    ranked = [(_rank(candidate), candidate) for candidate in candidates]
    top, best = max(ranked, key=lambda pair: (pair[0], -len(pair[1].file.name)))
    if not top.answered and problems:
        # The answers are more likely in what could not be graded than in a blank handout.
        raise problems[0]
    work = _work(best)
    rivals = [(rank, other) for rank, other in ranked if rank.answered and _work(other) != work]
    if tied := [other.file.name for rank, other in rivals if rank == top]:
        message = say("tie", files=filenames.listing([best.file.name, *tied]))
        raise RefusalError("unreadable", message, best.recognition.language)
    debatable = (
        not top.saved_by_student
        or any(rank.saved_by_student for rank, _ in rivals)
        or any(failure.status == "unreadable" for failure in failures)
    )
    return ChosenNotebook(best, _note(best.file, files), debatable)


def _notebook_files(files: Sequence[File]) -> list[File]:
    named = [file for file in files if filenames.is_notebook(file.name)]
    return named or [file for file in files if _is_unnamed_notebook(file)]


def _is_unnamed_notebook(file: File) -> bool:
    return starts_with(file, b"{") and b'"cell_type"' in file.read(4096)


def _read_all(files: Sequence[File], papers: Papers) -> tuple[list[Candidate], list[RefusalError]]:
    """The notebooks of this assignment, and why the others fail, the likeliest cause first."""
    candidates, failures = [], []
    room = limits.ALL_SOURCE_BYTES
    for file in files:
        cells: tuple[Cell, ...] = ()
        try:
            cells = read_cells(file)
            candidates.append(Candidate(file, cells, recognise(file.name, cells, papers)))
        except RefusalError as failure:
            unrelated = bool(cells) and not answered_names(cells, papers.any_handout)
            failures.append((unrelated or filenames.is_checkpoint(file.name), failure))
        room -= sum(len(cell.source) + _CELL_OVERHEAD for cell in cells)
        if room < 0:
            raise unreadable("too_many_notebooks", limit=limits.ALL_SOURCE_BYTES // limits.MB)
    failures.sort(key=lambda pair: pair[0])
    return candidates, [failure for minor, failure in failures if not (minor and candidates)]


def _rank(candidate: Candidate) -> _Rank:
    handout = candidate.recognition.handout
    written = answered_questions(candidate.cells, handout)
    answers = count_coded(candidate.cells, handout) + len(written)
    export = filenames.EXPORT_TIME.search(candidate.file.name.rpartition("/")[0])
    return _Rank(
        answered=answers > 0,
        saved_by_student=not filenames.is_checkpoint(candidate.file.name),
        answers=answers,
        not_exported=not export,
        exported_at=export[0] if export else "",
    )


def _work(candidate: Candidate) -> list[tuple[str, str]]:
    """What two copies of one notebook have in common, whatever saved or ran them."""
    return [(cell.kind, cell.source.strip()) for cell in candidate.cells if cell.source.strip()]


def _note(chosen: File, files: Sequence[File]) -> Text | None:
    others = [f.name for f in files if f is not chosen and not filenames.is_checkpoint(f.name)]
    return say("chosen", file=chosen.name, others=filenames.listing(others)) if others else None


def _nothing_to_grade(files: Sequence[File]) -> RefusalError:
    if not files:
        return unreadable("no_files")
    return unreadable("no_notebook", files=filenames.listing(file.name for file in files))
