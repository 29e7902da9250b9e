"""`assignment.json`: everything in the zip that grading reads, as plain data."""

import zipfile
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from attention_grader.errors import UserError
from attention_grader.intake.models import Handout
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.stored import decode_stored

BUNDLE_FILE = "assignment.json"
BUNDLE_FORMAT = 1


class Case(Struct, frozen=True):
    """One Otter test function."""

    function: str
    hidden: bool
    # Its share of the question's points. A case of weight 0 only guides the student.
    weight: float
    title: str = ""
    success_message: str = ""
    failure_message: str = ""


class Question(Struct, frozen=True):
    """An Otter question. `source` defines its test functions and does not import Otter.

    A test's parameters are the student's names, as in Otter. The parameter `chapter` is the
    judge's `checks.chapter.Chapter`; a test that takes it returns an `Outcome`.
    """

    name: str
    source: str
    cases: tuple[Case, ...]
    # The same question for Chinese notebooks, where its tests or their messages differ.
    chinese: "Question | None" = None


class Bundle(Struct, frozen=True):
    format: int
    handout: Handout
    rubric: Rubric
    questions: tuple[Question, ...]
    # Hex, derived from the course secret and the variant. It seeds the hidden inputs.
    seed: str
    # A `checks.given.Given` as builtins.
    given: dict[str, Any]
    # The source of each `solutions/*.py`, by module name.
    solutions: dict[str, str]
    # The name of the student's probe, by manual question.
    probes: dict[str, str]


def read_bundle(path: Path) -> Bundle:
    """Read an autograder zip, or the folder that it was unpacked into."""
    try:
        if path.is_dir():
            content = (path / BUNDLE_FILE).read_bytes()
        else:
            with zipfile.ZipFile(path) as archive:
                content = archive.read(BUNDLE_FILE)
        return decode_stored(content, Bundle, newest=BUNDLE_FORMAT, name=path)
    except FileNotFoundError:
        raise UserError(
            f"There is no autograder at {path}. Run `make dist` (or `attention-grader dist`) "
            "first, or name the zip with --autograder."
        ) from None
    except (zipfile.BadZipFile, KeyError, msgspec.DecodeError) as error:
        raise UserError(
            f"{path} is not an autograder zip built by attention-grader ({error}). "
            "Use dist/autograder.zip from `make dist`."
        ) from None
