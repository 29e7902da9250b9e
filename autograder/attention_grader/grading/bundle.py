"""`assignment.json`: everything in the zip that grading reads, as plain data."""

import zipfile
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from attention_grader.errors import UserError
from attention_grader.intake.models import Cell, Handout
from attention_grader.judging.quiz import QuizItem
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.stored import stored_format
from attention_grader.text import Text

BUNDLE_FILE = "assignment.json"
BUNDLE_FORMAT = 2


class ScoredCase(Struct, frozen=True):
    """One Otter test function."""

    function: str
    hidden: bool
    # Its share of the question's points. A case of weight 0 only guides the student.
    weight: float
    title: str = ""
    success_message: str = ""
    failure_message: str = ""


class ScoredQuestion(Struct, frozen=True):
    """An Otter question. `source` defines its test functions and does not import Otter.

    A test's parameters are the student's names, as in Otter. The parameter `chapter` is the
    `judging.judge.Judge`; a test that takes it returns an `Outcome`.
    """

    name: str
    source: str
    cases: tuple[ScoredCase, ...]
    # Its results stay hidden until publication, whatever its section shows.
    withheld: bool = False
    # The same question for Chinese notebooks, where its tests or their messages differ.
    chinese: "ScoredQuestion | None" = None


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
    questions: tuple[ScoredQuestion, ...]
    # Hex, derived from the course secret and the variant. It seeds the hidden inputs.
    seed: str
    # What the course's `given` drew for this variant, and the quiz items that it asks.
    given: dict[str, Any]
    items: dict[str, QuizItem]
    # The source of each Python file under solutions/, by path, and the messages there, by key.
    solutions: dict[str, str]
    messages: dict[str, Text]
    # The name of the student's probe, by manual question.
    probes: dict[str, str]
    build: Lineage = Lineage()
    # The cells in which the solution notebooks differ from the blank ones. Only `similar` reads
    # them, and earlier releases' zips have none.
    solution: tuple[Cell, ...] = ()


def read_bundle(path: Path) -> Bundle:
    """Read an autograder zip, or the folder that it was unpacked into."""
    try:
        if path.is_dir():
            content = (path / BUNDLE_FILE).read_bytes()
        else:
            with zipfile.ZipFile(path) as archive:
                content = archive.read(BUNDLE_FILE)
        if stored_format(content, newest=BUNDLE_FORMAT, name=path) == BUNDLE_FORMAT:
            return msgspec.json.decode(content, type=Bundle)
        from attention_grader.grading.format_1 import upgraded_bundle

        return msgspec.convert(upgraded_bundle(content) | {"format": BUNDLE_FORMAT}, Bundle)
    except FileNotFoundError:
        raise UserError(
            f"There is no autograder at {path}. Run `make dist` (or `attention-grader dist`) "
            "first, or name the zip with --autograder."
        ) from None
    except (zipfile.BadZipFile, KeyError, TypeError, AttributeError, msgspec.DecodeError) as error:
        raise UserError(
            f"{path} is not an autograder zip built by attention-grader ({error}). "
            "Use dist/autograder.zip from `make dist`."
        ) from None
