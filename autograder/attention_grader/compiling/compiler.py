"""A course folder compiled into notebooks and a bundle, in memory."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from attention_grader.compiling.bundler import Bundler
from attention_grader.compiling.compiled import Compiled
from attention_grader.compiling.course import check_is_course, find_master
from attention_grader.compiling.master.editions import Editions
from attention_grader.compiling.master.fields import fields
from attention_grader.compiling.master.questions import (
    check_against_rubric,
    check_declared,
    compile_questions,
)
from attention_grader.compiling.master.reading import Master, read_master, render
from attention_grader.compiling.parts import read_parts
from attention_grader.compiling.secret import hidden_seed, read_secret
from attention_grader.compiling.sources.rubric_files import yaml_files_of
from attention_grader.compiling.variants import Remembered
from attention_grader.errors import Problems, UserError
from attention_grader.intake.stamp import Stamp
from attention_grader.text import Language

# The stamp has room for nine digits.
LAST_VARIANT = 999_999_999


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
    parts = read_parts(files, numbers, kept, secret, seed, problems)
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
