"""`assignment.json`: everything in the zip that grading reads, as plain data."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, structs

from attention_grader.classroom.assigned import Assigned
from attention_grader.errors import UserError
from attention_grader.grading.differences import difference, with_difference
from attention_grader.grading.needs import Needs
from attention_grader.grading.otter_course import OtterCourse
from attention_grader.intake.models import Cell, Handout, Paper
from attention_grader.judging.quiz import QuizItem
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.stored import encode_stored, stored_format
from attention_grader.text import Text

BUNDLE_FILE = "assignment.json"
BUNDLE_FORMAT = 4


class ScoredCase(Struct, frozen=True):
    """One Otter test: the name of its function, or for an OK-format case `q1 - 2`."""

    function: str
    hidden: bool
    # Its share of the question's points. A case of weight 0 only guides the student.
    weight: float
    title: str = ""
    success_message: str = ""
    failure_message: str = ""
    # For an OK-format case: its text, and the student's names that it cannot do without.
    doctest: str = ""
    needs: tuple[str, ...] = ()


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
    all_or_nothing: bool = False


class Lineage(Struct, frozen=True):
    """Where a build stands among its course folder's. It holds no time, so builds can repeat."""

    # A digest of all that decides a result: the bundle and the grader's code.
    id: str = ""
    # 0 in a zip of format 1.
    sitting: int = 0
    # One mark for each build of this sitting so far, this one last. A build is older than any
    # that lists its mark.
    revisions: tuple[str, ...] = ()
    # The variants of the sittings before it, and how many of them each had, if any had several.
    earlier_variants: tuple[int, ...] = ()
    earlier_counts: tuple[int, ...] = ()
    # If the sitting has several variants: the draw of each, whether or not this zip holds it.
    draws: dict[int, str] = {}


class FurtherPaper(Struct, frozen=True, array_like=True):
    draw: str
    # How its `Bundle` differs from the first paper's. Packed, so that it is parsed only if used.
    difference: bytes


class Bundle(Struct, frozen=True):
    """The first paper in full. `paper` gives any other in the same form."""

    format: int
    handout: Handout
    rubric: Rubric
    questions: tuple[ScoredQuestion, ...]
    # Hex, from the course secret and the sitting's first variant. It seeds the hidden inputs.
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
    # By variant.
    further: dict[int, FurtherPaper] = {}
    assigned: Assigned = {}
    needs: Needs = Needs()
    otter: OtterCourse | None = None
    # By `question/test`: the operators and methods of the solution's objects that were given that
    # test's values. See `sandbox.objects.handles`.
    handed_over: dict[str, tuple[str, ...]] = {}
    # The tests that the solution failed at the build, which said so: each question and name.
    unsolved: tuple[tuple[str, str], ...] = ()

    @property
    def shows_evidence(self) -> bool:
        """Whether students see the result of every `chapter.evidence` test at once."""
        hidden = (each for each in self.rubric.sections.values() if each.visibility != "visible")
        names = {name for section in hidden for name in section.questions}
        return not any(q.name in names and "chapter.evidence" in q.source for q in self.questions)

    @property
    def draws(self) -> dict[int, str]:
        """By each variant that it holds."""
        further = {variant: paper.draw for variant, paper in self.further.items()}
        return {self.handout.variant: self.handout.draw, **further}

    @property
    def papers(self) -> list[Paper]:
        return [Paper(*pair) for pair in self.draws.items()]

    @property
    def sittings_draws(self) -> dict[int, str]:
        """Also those of its sitting that it does not hold."""
        return self.build.draws or self.draws

    def paper(self, variant: int) -> "Bundle":
        if variant == self.handout.variant:
            return self
        changes = msgspec.json.decode(zlib.decompress(self.further[variant].difference))
        own = {
            name: msgspec.convert(
                with_difference(msgspec.to_builtins(getattr(self, name)), change),
                _FIELD_TYPES[name],
                str_keys=True,
            )
            for name, change in changes.items()
        }
        return structs.replace(self, further={}, **own)

    def as_further(self, paper: "Bundle") -> FurtherPaper:
        """Another paper of this build, for `further`."""
        pairs = ((name, getattr(self, name), getattr(paper, name)) for name in _FIELD_TYPES)
        changes = {
            name: difference(msgspec.to_builtins(ours), msgspec.to_builtins(theirs))
            for name, ours, theirs in pairs
            if ours != theirs
        }
        return FurtherPaper(paper.handout.draw, zlib.compress(encode_stored(changes)))


_FIELD_TYPES: Mapping[str, Any] = {each.name: each.type for each in structs.fields(Bundle)}


def read_bundle(path: Path) -> Bundle:
    """Read an autograder zip, or the folder that it was unpacked into."""
    try:
        if path.is_dir():
            content = (path / BUNDLE_FILE).read_bytes()
        else:
            with zipfile.ZipFile(path) as archive:
                content = archive.read(BUNDLE_FILE)
        # Formats 2 and 3 lack only fields that have a default.
        if stored_format(content, newest=BUNDLE_FORMAT, name=path) > 1:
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
