"""A course folder compiled into notebooks and a bundle, in memory."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from attention_grader.compiling.assign import Edition, plain_cells
from attention_grader.compiling.bank import Bank, mention_faults, read_bank
from attention_grader.compiling.course import (
    BANK,
    check_is_course,
    find_master,
    hidden_seed,
    read_secret,
)
from attention_grader.compiling.course_code import check_sources, read_sources, running
from attention_grader.compiling.course_messages import key_problems, read_messages
from attention_grader.compiling.declarations import prove_declarations
from attention_grader.compiling.editions import Editions
from attention_grader.compiling.fields import fields
from attention_grader.compiling.items import prove_computed
from attention_grader.compiling.manual import (
    manual_items,
    probe_names,
    prompts,
    question_cells,
    with_each_variants,
)
from attention_grader.compiling.master import Master, read_master, render
from attention_grader.compiling.materials import Materials
from attention_grader.compiling.questions import (
    check_against_rubric,
    check_declared,
    compile_questions,
)
from attention_grader.compiling.rubric_files import RubricFiles, read_rubric_files, yaml_files_of
from attention_grader.compiling.variants import Remembered, Variant, draw_given, draw_variant
from attention_grader.compiling.yaml_files import YamlFiles
from attention_grader.errors import Problems, UserError
from attention_grader.grading.bundle import BUNDLE_FORMAT, Bundle, ScoredQuestion
from attention_grader.intake.models import Handout
from attention_grader.intake.stamp import Stamp
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.computed import MESSAGE_PREFIX
from attention_grader.judging.judge import Exam
from attention_grader.judging.loading import ENTRY, CourseModules
from attention_grader.judging.wording import Wording
from attention_grader.scoring.rubric import Rubric
from attention_grader.text import Language, Text

# The stamp has room for nine digits.
LAST_VARIANT = 999_999_999


class ByVariant(Protocol):
    def of(self, variant: int) -> Edition: ...


@dataclass(frozen=True)
class Compiled:
    bundle: Bundle
    files: YamlFiles
    bank: Bank
    # By number. The bundle's own is the first.
    variants: dict[int, Variant]
    by_language: Mapping[Language, ByVariant]
    materials: Materials = field(default_factory=Materials)

    @property
    def variant(self) -> Variant:
        return self.variants[self.bundle.handout.variant]

    @property
    def editions(self) -> dict[Language, Edition]:
        return self.editions_of(self.bundle.handout.variant)

    def editions_of(self, variant: int) -> dict[Language, Edition]:
        return {language: each.of(variant) for language, each in self.by_language.items()}

    @property
    def main_edition(self) -> Edition:
        """Otter's own files in the zip are made from it."""
        return _main(self.editions)


@dataclass
class Parts:
    """What could be read of a course. A part is None if it, or one that it needs, has a mistake."""

    rubrics: RubricFiles | None = None
    bank: Bank | None = None
    messages: dict[str, Text] | None = None
    solutions: dict[str, str] | None = None
    chapter: Chapter | None = None
    variants: dict[int, Variant] = field(default_factory=dict)


def compile_course(
    course: Path, numbers: int | Sequence[int], kept: Remembered | None = None
) -> Compiled:
    """Everything that a build makes, in memory. Its notebooks have not been run yet."""
    numbers, kept = [numbers] if isinstance(numbers, int) else numbers, kept or Remembered()
    check_numbers(numbers)
    check_is_course(course)
    path, files, secret = find_master(course), yaml_files_of(course), read_secret(course)
    name, seed = Path(path).stem, kept.seed or hidden_seed(secret, numbers[0])
    problems = Problems()
    parts = _read_parts(files, numbers, kept, secret, seed, problems)
    rubrics, variants = parts.rubrics, parts.variants

    def stamp_of(number: int, language: Language) -> Stamp:
        return Stamp(name, number, variants[number].draw if variants else "0" * 6, language)

    def filling(stamp: Stamp) -> Mapping[str, str]:
        if rubrics and variants:
            return variants[stamp.variant].fields(stamp.language) | fields(rubrics, stamp)
        # Without its fields, the master can still be searched for mistakes of its own.
        return defaultdict(lambda: "None")

    masters: dict[Language, Master] = {}
    with problems.noting():
        saved = read_master(course, path)
        for language in files.languages:
            with problems.noting():
                stamp = stamp_of(numbers[0], language)
                master = masters[language] = render(saved, stamp, filling(stamp), files.languages)
                if rubrics:
                    problems.add(*check_against_rubric(master, rubrics.rubric, files))
                if parts.chapter and parts.bank:
                    problems.add(*check_declared(master, parts.chapter, parts.bank))
    problems.stop_if_any()
    assert parts.bank

    by_language = {
        language: Editions(
            saved, files.languages, master, [stamp_of(n, language) for n in numbers], filling
        )
        for language, master in masters.items()
    }
    bundle = Bundler(name, seed, parts, files, by_language, compile_questions).of_all()
    return Compiled(bundle, files, parts.bank, variants, by_language)


def check_numbers(variants: Sequence[int]) -> None:
    for number in (number for number in variants if not 0 <= number <= LAST_VARIANT):
        raise UserError(f"There is no variant {number}. Use a number from 0 to {LAST_VARIANT}.")


@dataclass
class Bundler:
    name: str
    seed: str
    parts: Parts
    files: YamlFiles
    by_language: Mapping[Language, ByVariant]
    questions_of: Callable[[dict[Language, Edition], Rubric], tuple[ScoredQuestion, ...]]
    # By the master's tests, which most variants share.
    _questions: dict[str, tuple[ScoredQuestion, ...]] = field(default_factory=dict)

    def of_all(self) -> Bundle:
        papers = map(self._of_one, self.parts.variants.values())
        first, further = next(papers), {}
        manual = {first.handout.variant: first.rubric.manual}
        for paper in papers:
            manual[paper.handout.variant] = paper.rubric.manual
            further[paper.handout.variant] = first.as_further(replace(paper, rubric=first.rubric))
        rubric = replace(first.rubric, manual=with_each_variants(manual))
        return replace(first, rubric=rubric, further=further)

    def _of_one(self, variant: Variant) -> Bundle:
        parts, rubrics = self.parts, self.parts.rubrics
        assert rubrics and parts.chapter
        editions = {language: own.of(variant.number) for language, own in self.by_language.items()}
        main = _main(editions)
        cells = {language: plain_cells(edition.student) for language, edition in editions.items()}
        blank = {cell.source for own in cells.values() for cell in own}
        solved = (cell for edition in editions.values() for cell in plain_cells(edition.solution))
        tests = repr([edition.tests for edition in editions.values()])
        if tests not in self._questions:
            self._questions[tests] = self.questions_of(editions, rubrics.rubric)
        messages = (parts.messages or {}).items()
        return Bundle(
            format=BUNDLE_FORMAT,
            handout=Handout(
                self.name,
                variant.number,
                variant.draw,
                main.answer_names,
                cells,
                main.written_cells,
                question_cells(main, rubrics),
                prompts(main, rubrics),
            ),
            rubric=replace(rubrics.rubric, manual=manual_items(editions, rubrics)),
            questions=self._questions[tests],
            seed=self.seed,
            given=variant.given,
            items=variant.items,
            solutions=parts.solutions or {},
            # The items hold what they need of their own.
            messages={key: text for key, text in messages if not key.startswith(MESSAGE_PREFIX)},
            probes=probe_names(rubrics, self.files, main, parts.chapter),
            solution=tuple(dict.fromkeys(cell for cell in solved if cell.source not in blank)),
        )


def _main(editions: Mapping[Language, Edition]) -> Edition:
    return editions.get("en") or editions["zh"]


def _read_parts(
    files: YamlFiles,
    numbers: Sequence[int],
    kept: Remembered,
    secret: bytes,
    seed: str,
    problems: Problems,
) -> Parts:
    parts = Parts()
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
    bank, parts.bank = parts.bank, None
    if bank and parts.messages is not None:
        with problems.noting():
            with running(ENTRY):
                bank = bank.with_computed(parts.chapter.computed_items(), Wording(parts.messages))
            _check_bank(bank, files, families, kept)
            parts.bank = bank

    missing = []
    with problems.noting():
        variants = {
            n: draw_variant(parts.chapter, parts.bank or Bank(), n, secret, kept) for n in numbers
        }
        parts.variants = variants if parts.bank else {}
        with running(ENTRY):
            once, again = (draw_given(parts.chapter, numbers[0], secret) for _ in range(2))
            if once != again:
                raise ValueError("`given` differs each time. Take every random choice from `draw`")
            exam = Exam(parts.chapter, parts.messages or {}, variants[numbers[0]].given, {}, seed)
        if parts.messages is not None:
            missing = list(
                key_problems(parts.chapter, parts.solutions or {}, parts.messages, families)
            )
        problems.add(*missing)
        prove_declarations(exam, problems, hooks=parts.messages is not None and not missing)
    return parts


def _check_bank(
    bank: Bank, files: YamlFiles, families: Collection[str] | None, kept: Remembered
) -> None:
    problems = Problems()
    problems.add(*(files.error(BANK, *fault) for fault in mention_faults(bank, kept.asked)))
    prove_computed(bank, families, problems)
    problems.stop_if_any()
