"""An Otter course compiled into its two notebooks and a bundle, in memory."""

import ast
import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from dataclasses import replace as with_fields
from pathlib import Path

from msgspec.structs import replace
from nbformat import NotebookNode

from attention_grader.compiling.bundler import Bundler
from attention_grader.compiling.compiled import Compiled
from attention_grader.compiling.compiler import check_numbers
from attention_grader.compiling.course import find_master
from attention_grader.compiling.from_otter import questions as otter_questions
from attention_grader.compiling.from_otter.master import OtterMaster, read_otter_master
from attention_grader.compiling.from_otter.names import Names
from attention_grader.compiling.from_otter.settings import (
    CourseFile,
    read_course_file,
    say_ignored,
    seed_of,
)
from attention_grader.compiling.from_otter.unsafe_calls import unsafe_calls
from attention_grader.compiling.master.assign import Edition, as_otter_assigns, written_cells
from attention_grader.compiling.master.reading import stamp_cell
from attention_grader.compiling.materials.gathering import modules_of
from attention_grader.compiling.parts import Parts
from attention_grader.compiling.quiz.bank import Bank
from attention_grader.compiling.secret import hidden_seed, read_secret
from attention_grader.compiling.sources.rubric_files import read_rubric_files, yaml_files_of
from attention_grader.compiling.variants import Remembered, draw_variant
from attention_grader.errors import Problems, UserError, refuse
from attention_grader.grading.bundle import ScoredQuestion
from attention_grader.grading.otter_course import OtterCourse
from attention_grader.intake.stamp import Stamp
from attention_grader.judging.chapter import Chapter


@dataclass(frozen=True)
class OtterBuild:
    compiled: Compiled
    # False if the master has `run_tests: false`.
    must_pass: bool
    remarks: list[str]


@dataclass(frozen=True)
class _OneEdition:
    edition: Edition

    def of(self, variant: int) -> Edition:
        return self.edition


def compile_otter_course(
    course: Path, numbers: Sequence[int], kept: Remembered, tell: Callable[[str], None]
) -> OtterBuild:
    check_numbers(numbers)
    if len(numbers) > 1:
        raise UserError("An Otter master is one paper. Name one variant; a new one is a retake.")
    path, files, secret = find_master(course), yaml_files_of(course), read_secret(course)
    name, language, problems = Path(path).stem, files.languages[0], Problems()
    with problems.noting():
        course_file = read_course_file(files)
    read = read_otter_master(course, path, problems)
    problems.stop_if_any()

    master = read.master
    edition = as_otter_assigns(master, f"{name}.ipynb")
    questions = otter_questions.scored_questions(master, edition.otter_files)
    points = {question.name: otter_questions.points_of(question) for question in questions}
    remarks = [*say_ignored(read.settings), *otter_questions.settle_manual(master, points)]
    if not (sections := otter_questions.sections_of(master, points)):
        raise UserError(f"{path}: no question has points. Give one tests, or `manual: true`.")
    if rubrics := read_rubric_files(files, problems, sections):
        problems.add(*otter_questions.disagreements(rubrics.rubric, sections))
    problems.stop_if_any()

    variant = draw_variant(Chapter(), Bank(), numbers[0], secret, kept)
    stamp = Stamp(name, variant.number, variant.draw, language)
    edition = with_fields(
        edition,
        student=_stamped(edition.student, stamp),
        solution=_stamped(edition.solution, stamp),
        written_cells=written_cells(master, edition.student),
    )
    otter, scored = _for_grading(read, edition, questions, course_file)
    _check_helpers(path, otter)
    parts = Parts(rubrics, chapter=Chapter(), variants={variant.number: variant})
    seed, editions = kept.seed or hidden_seed(secret, numbers[0]), {language: _OneEdition(edition)}
    bundle = Bundler(name, seed, parts, files, editions, lambda *_: scored).of_all()
    handout = replace(
        bundle.handout,
        handed_in=tuple(read.materials.student_files),
        data_files=read.materials.largest,
    )
    bundle = replace(bundle, handout=handout, otter=otter, needs=read.materials.needs(tell))
    compiled = Compiled(bundle, files, Bank(), parts.variants, editions, read.materials)
    must_pass = read.settings.get("run_tests") is not False
    return OtterBuild(compiled, must_pass, [*remarks, *read.materials.remarks])


def _stamped(notebook: NotebookNode, stamp: Stamp) -> NotebookNode:
    stamped = copy.copy(notebook)
    stamped.cells = [*notebook.cells, stamp_cell(stamp, "attention-grader-stamp")]
    return stamped


def _for_grading(
    read: OtterMaster, edition: Edition, questions: Sequence[ScoredQuestion], file: CourseFile
) -> tuple[OtterCourse, tuple[ScoredQuestion, ...]]:
    cells, blank = edition.student.cells, _code(edition.student.cells)
    own_modules = modules_of(read.materials.student_files)
    names = Names(_code(edition.solution.cells), blank, own_modules)
    tested = {question.name: names.tested_by(question) for question in questions}
    # Otter notes a question that has no check cell in the metadata of the cell before.
    checked_after = {
        question: index
        for index, cell in enumerate(cells)
        for question in cell.metadata.get("otter", {}).get("tests", ())
        if question in tested
    }
    display = {}
    for question in tested:
        checks = (at for at, c in enumerate(cells) if c.source == f'grader.check("{question}")')
        end = next(checks, checked_after.get(question, len(cells)))
        display[question] = names.display_settings(_code(cells[: end + 1]))
    seed, seed_variable = seed_of(read.settings)
    course = OtterCourse(
        given=names.given,
        starred=tuple(dict.fromkeys(names.starred)),
        in_sandbox=names.in_sandbox,
        tested=tested,
        display={question: own for question, own in display.items() if own},
        checked_after=checked_after,
        ignored=tuple(_code([cell for cell in cells if _is_ignored(cell)])),
        seed=seed,
        seed_variable=seed_variable,
        statement_s=file.statement_seconds,
        memory_mb=file.memory_mb,
    )
    return course, tuple(
        replace(
            q, cases=tuple(replace(c, needs=names.needed_by(c, tested[q.name])) for c in q.cases)
        )
        for q in questions
    )


def _check_helpers(path: str, course: OtterCourse) -> None:
    """Tests get the handout's helpers from the judge, so those run there too."""
    refuse(
        f"{path}: the tests use `{name}`, in which {problem}"
        for name, source in course.given.items()
        for problem in unsafe_calls(ast.parse(source))
    )


def _code(cells: Sequence[NotebookNode]) -> list[str]:
    return [cell.source for cell in cells if cell.cell_type == "code"]


def _is_ignored(cell: NotebookNode) -> bool:
    metadata = cell.metadata
    return "otter_ignore" in metadata.get("tags", ()) or bool(
        metadata.get("otter", {}).get("ignore")
    )
