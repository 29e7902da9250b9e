"""Reading all of a course but its master, so that one run names every mistake in it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from attention_grader.compiling.course import BANK
from attention_grader.compiling.proofs.declarations import prove_declarations
from attention_grader.compiling.quiz.bank import Bank, mention_faults, read_bank
from attention_grader.compiling.quiz.drawing import prove_computed
from attention_grader.compiling.sources.code import check_sources, read_sources, running
from attention_grader.compiling.sources.messages import key_problems, read_messages
from attention_grader.compiling.sources.rubric_files import RubricFiles, read_rubric_files
from attention_grader.compiling.sources.yaml_files import YamlFiles
from attention_grader.compiling.variants import Remembered, Variant, draw_given, draw_variant
from attention_grader.errors import Problems
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.judge import Exam
from attention_grader.judging.loading import ENTRY, CourseModules
from attention_grader.judging.wording import Wording
from attention_grader.text import Text


@dataclass
class Parts:
    """What could be read of a course. A part is None if it, or one that it needs, has a mistake."""

    rubrics: RubricFiles | None = None
    bank: Bank | None = None
    messages: dict[str, Text] | None = None
    solutions: dict[str, str] | None = None
    chapter: Chapter | None = None
    variants: dict[int, Variant] = field(default_factory=dict)


def read_parts(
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
