"""`assignment.json`: everything in the zip that grading reads, as plain data."""

import zipfile
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from attention_grader.errors import UserError
from attention_grader.intake.models import Handout
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.stored import decode_stored, digest

BUNDLE_FILE = "assignment.json"
BUNDLE_FORMAT = 2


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


class Lineage(Struct, frozen=True):
    """Where a build stands among its course folder's. It holds no time, so builds can repeat."""

    # A digest of all that decides a result: the bundle and the grader's code.
    id: str = ""
    # 0 in a zip of format 1.
    sitting: int = 0
    # One mark for each build of this sitting so far, this one last. A build is older than any
    # that lists its mark.
    revisions: tuple[str, ...] = ()
    earlier_variants: tuple[int, ...] = ()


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
    build: Lineage = Lineage()


def read_bundle(path: Path) -> Bundle:
    """Read an autograder zip, or the folder that it was unpacked into."""
    try:
        if path.is_dir():
            content = (path / BUNDLE_FILE).read_bytes()
        else:
            with zipfile.ZipFile(path) as archive:
                content = archive.read(BUNDLE_FILE)
        bundle = decode_stored(content, Bundle, newest=BUNDLE_FORMAT, name=path)
        # Format 1 differs only in having no lineage.
        return bundle if bundle.build.id else replace(bundle, build=Lineage(digest(content)))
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
