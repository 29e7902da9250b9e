"""A course folder compiled into notebooks and a bundle, in memory."""

import hmac
from dataclasses import dataclass
from pathlib import Path

import msgspec

from attention_grader.checks.given import Given
from attention_grader.checks.paper.printed import draw_hash
from attention_grader.checks.paper.variants import Bank, draw
from attention_grader.compiling.assign import Edition, assign, plain_cells
from attention_grader.compiling.bank import read_bank
from attention_grader.compiling.course import (
    NAME,
    check_is_course,
    read_secret,
    read_solutions,
)
from attention_grader.compiling.fields import fields
from attention_grader.compiling.manual import manual_items, probe_names
from attention_grader.compiling.master import read_master, render
from attention_grader.compiling.questions import check_against_rubric, compile_questions
from attention_grader.compiling.rubric_files import read_rubric_files
from attention_grader.errors import UserError
from attention_grader.grading.bundle import BUNDLE_FORMAT, Bundle
from attention_grader.intake.models import Handout
from attention_grader.intake.stamp import Stamp
from attention_grader.text import LANGUAGES, Language

# The stamp has room for nine digits.
LAST_VARIANT = 999_999_999


@dataclass(frozen=True)
class Compiled:
    bundle: Bundle
    bank: Bank
    given: Given
    editions: dict[Language, Edition]


def compile_course(course: Path, variant: int) -> Compiled:
    """Everything that a build makes, in memory and not yet proved."""
    if not 0 <= variant <= LAST_VARIANT:
        raise UserError(f"There is no variant {variant}. Use a number from 0 to {LAST_VARIANT}.")
    check_is_course(course)
    files = read_rubric_files(course)
    bank = read_bank(course, files.rubric)
    saved = read_master(course)
    secret = read_secret(course)
    given = draw(bank, variant, secret)
    drawn = draw_hash(given, bank)

    editions: dict[Language, Edition] = {}
    for language in LANGUAGES:
        stamp = Stamp(NAME, variant, drawn, language)
        master = render(saved, language, fields(files, given, stamp))
        check_against_rubric(master, files.rubric)
        editions[language] = assign(master, language)

    english = editions["en"]
    cells = {language: plain_cells(edition.student) for language, edition in editions.items()}
    bundle = Bundle(
        format=BUNDLE_FORMAT,
        handout=Handout(NAME, variant, drawn, english.answer_names, cells, english.written_cells),
        rubric=msgspec.structs.replace(files.rubric, manual=manual_items(editions, files)),
        questions=compile_questions(editions, files.rubric),
        seed=hmac.digest(secret, f"hidden inputs/{variant}".encode(), "sha256").hex(),
        given=msgspec.to_builtins(given),
        solutions=read_solutions(course),
        probes=probe_names(files, english.answer_names),
    )
    return Compiled(bundle, bank, given, editions)
