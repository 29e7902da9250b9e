"""A course folder compiled into notebooks and a bundle, in memory."""

import hmac
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from attention_grader.compiling.assign import Edition, assign, plain_cells
from attention_grader.compiling.bank import Bank, read_bank
from attention_grader.compiling.course import check_is_course, find_master, read_secret
from attention_grader.compiling.course_code import check_sources, read_sources, running
from attention_grader.compiling.course_messages import key_problems, read_messages
from attention_grader.compiling.declarations import prove_declarations
from attention_grader.compiling.fields import fields
from attention_grader.compiling.manual import manual_items, probe_names
from attention_grader.compiling.master import Master, read_master, render
from attention_grader.compiling.questions import (
    check_against_rubric,
    check_declared,
    compile_questions,
)
from attention_grader.compiling.rubric_files import RubricFiles, read_rubric_files, yaml_files_of
from attention_grader.compiling.variants import Variant, draw_variant
from attention_grader.compiling.yaml_files import YamlFiles
from attention_grader.errors import Problems, UserError
from attention_grader.grading.bundle import BUNDLE_FORMAT, Bundle
from attention_grader.intake.models import Handout
from attention_grader.intake.stamp import Stamp
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.judge import Exam
from attention_grader.judging.loading import ENTRY, CourseModules
from attention_grader.text import Language, Text

# The stamp has room for nine digits.
LAST_VARIANT = 999_999_999


@dataclass(frozen=True)
class Compiled:
    bundle: Bundle
    files: YamlFiles
    bank: Bank
    variant: Variant
    editions: dict[Language, Edition]

    @property
    def main_edition(self) -> Edition:
        """The English one, if there is one. Otter's own files in the zip are made from it."""
        return self.editions.get("en") or self.editions["zh"]


@dataclass
class _Parts:
    """What could be read of a course. A part is None if it, or one that it needs, has a mistake."""

    rubrics: RubricFiles | None = None
    bank: Bank | None = None
    messages: dict[str, Text] | None = None
    solutions: dict[str, str] | None = None
    chapter: Chapter | None = None
    variant: Variant | None = None


def compile_course(course: Path, number: int) -> Compiled:
    """Everything that a build makes, in memory. Its notebooks have not been run yet."""
    if not 0 <= number <= LAST_VARIANT:
        raise UserError(f"There is no variant {number}. Use a number from 0 to {LAST_VARIANT}.")
    check_is_course(course)
    path, files, secret = find_master(course), yaml_files_of(course), read_secret(course)
    name, seed = Path(path).stem, hmac.digest(secret, f"hidden inputs/{number}".encode(), "sha256")
    problems = Problems()
    parts = _read_parts(files, number, secret, seed.hex(), problems)
    rubrics, variant = parts.rubrics, parts.variant

    masters: dict[Language, Master] = {}
    for language in files.languages:
        stamp = Stamp(name, number, variant.draw if variant else "0" * 6, language)
        # Without its fields, the master can still be searched for mistakes of its own.
        filling: Mapping[str, str] = defaultdict(lambda: "None")
        if rubrics and variant:
            filling = variant.fields(language) | fields(rubrics, stamp)
        with problems.noting():
            master = render(path, read_master(course, path), stamp, filling, files.languages)
            masters[language] = master
            if rubrics:
                problems.add(*check_against_rubric(master, rubrics.rubric, files))
            if parts.chapter and parts.bank:
                problems.add(*check_declared(master, parts.chapter, parts.bank))
    problems.stop_if_any()
    assert rubrics and variant and parts.bank and parts.chapter

    editions = {language: assign(master, name, language) for language, master in masters.items()}
    main = editions.get("en") or editions["zh"]
    cells = {language: plain_cells(edition.student) for language, edition in editions.items()}
    blank = {cell.source for own in cells.values() for cell in own}
    solved = (cell for edition in editions.values() for cell in plain_cells(edition.solution))
    bundle = Bundle(
        format=BUNDLE_FORMAT,
        handout=Handout(name, number, variant.draw, main.answer_names, cells, main.written_cells),
        rubric=msgspec.structs.replace(rubrics.rubric, manual=manual_items(editions, rubrics)),
        questions=compile_questions(editions, rubrics.rubric),
        seed=seed.hex(),
        given=variant.given,
        items=variant.items,
        solutions=parts.solutions or {},
        messages=parts.messages or {},
        probes=probe_names(rubrics, files, main, parts.chapter),
        solution=tuple(dict.fromkeys(cell for cell in solved if cell.source not in blank)),
    )
    return Compiled(bundle, files, parts.bank, variant, editions)


def _read_parts(
    files: YamlFiles, number: int, secret: bytes, seed: str, problems: Problems
) -> _Parts:
    parts = _Parts()
    with problems.noting():
        parts.rubrics = read_rubric_files(files, problems)
    families = parts.rubrics.rubric.families if parts.rubrics else None
    with problems.noting():
        parts.bank = read_bank(files, families)
    with problems.noting():
        parts.messages = read_messages(files)
    with problems.noting():
        parts.solutions = read_sources(files.course, "solutions")
        check_sources(parts.solutions)
        with running(ENTRY):
            parts.chapter = CourseModules(parts.solutions).chapter()
    if parts.chapter is None:
        return parts

    missing = []
    with problems.noting():
        parts.variant = draw_variant(parts.chapter, parts.bank or Bank(1, {}), number, secret)
        with running(ENTRY):
            exam = Exam(parts.chapter, parts.messages or {}, parts.variant.given, {}, seed)
        if parts.messages is not None:
            missing = list(
                key_problems(parts.chapter, parts.solutions or {}, parts.messages, families)
            )
        problems.add(*missing)
        prove_declarations(exam, problems, hooks=parts.messages is not None and not missing)
    if parts.bank is None:
        parts.variant = None
    return parts
