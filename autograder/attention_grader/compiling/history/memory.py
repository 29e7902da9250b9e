"""What a course folder remembers of its builds: each sitting's papers, roster and marks.

The zip that was built last fills in what the file lacks, as after an upgrade.
"""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from attention_grader.classroom.assigned import Assigned
from attention_grader.compiling.course import BUILDS
from attention_grader.errors import UserError
from attention_grader.grading.bundle import Bundle, read_bundle
from attention_grader.intake.models import Person
from attention_grader.judging.quiz import QuizItem
from attention_grader.marking.bundled import MARKS_FILE
from attention_grader.numerals import numbered
from attention_grader.scoring.rubric import LateRule
from attention_grader.scoring.stored import encode_stored, stored_format

BUILDS_FORMAT = 2


class KeptPaper(Struct, frozen=True):
    """All that was drawn for a variant."""

    draw: str
    given: dict[str, Any]
    items: dict[str, QuizItem]


class BuiltSitting(Struct, omit_defaults=True):
    variants: tuple[int, ...]
    late: LateRule | None = None
    # The last build's id, and `Lineage.revisions`.
    build: str = ""
    revisions: tuple[str, ...] = ()
    seed: str = ""
    # By variant. Format 1 kept none, so these can only be drawn again, with the same secret.
    papers: dict[int, KeptPaper] = {}
    secret_is_lost: bool = False
    # Each student's variant, and the variants that were shared out. A zip tells only `assigned`.
    roster: list[tuple[Person, int]] = []
    shared: tuple[int, ...] = ()
    assigned: Assigned = {}
    # The content of `MARKS_FILE`.
    marks: str = ""


class BuildHistory(Struct):
    """One assignment's. Renaming the master starts another."""

    sittings: list[BuiltSitting] = []
    # The variants that were built last.
    last: tuple[int, ...] = ()

    def sitting_of(self, variant: int) -> BuiltSitting | None:
        return next((each for each in self.sittings if variant in each.variants), None)


class Memory(Struct):
    format: int = BUILDS_FORMAT
    assignments: dict[str, BuildHistory] = field(default_factory=dict)
    # A variant and the seed that the secret gives it, by which another secret is noticed.
    secret_sign: tuple[int, str] | None = None

    def history(self, assignment: str) -> BuildHistory:
        return self.assignments.setdefault(assignment, BuildHistory())

    def encoded(self) -> bytes:
        return encode_stored(self)


@dataclass(frozen=True)
class BuiltZip:
    bundle: Bundle
    marks: str


def read_built(path: Path) -> BuiltZip | None:
    """None if there is none, or it cannot be read."""
    try:
        bundle = read_bundle(path)
    except UserError:
        return None
    with zipfile.ZipFile(path) as archive:
        has_marks = MARKS_FILE in archive.namelist()
        return BuiltZip(bundle, archive.read(MARKS_FILE).decode() if has_marks else "")


def read_memory(course: Path, assignment: str) -> Memory:
    """`assignment` is whose the sittings are if the file does not say."""
    path = course / BUILDS
    try:
        content = path.read_bytes()
        if stored_format(content, newest=BUILDS_FORMAT, name=path) == 1:
            return Memory(assignments={assignment: msgspec.json.decode(content, type=BuildHistory)})
        return msgspec.json.decode(content, type=Memory)
    except FileNotFoundError:
        return Memory()
    except msgspec.DecodeError as error:
        raise UserError(
            f"{path} is damaged ({error}). Restore it, or delete it: only the papers of the zip "
            "that was built last are then kept."
        ) from None


def take_in(memory: Memory, built: BuiltZip) -> None:
    """Remember what the zip has and the file lacks. A zip with other papers than it is refused."""
    bundle, lineage = built.bundle, built.bundle.build
    history, variants = memory.history(bundle.handout.name), tuple(bundle.sittings_draws)
    known = {v: paper.draw for each in history.sittings for v, paper in each.papers.items()}
    if differing := [v for v, draw in bundle.draws.items() if known.get(v, draw) != draw]:
        raise UserError(
            f"The zip in dist/ has another paper for {numbered('variant', differing)} than "
            f"{BUILDS} remembers, so nothing was built. Move the zip elsewhere to keep the "
            f"remembered paper; or move {BUILDS} elsewhere to keep only the zip's."
        )
    if not history.sittings:
        earlier = iter(lineage.earlier_variants)
        for count in lineage.earlier_counts or [1] * len(lineage.earlier_variants):
            history.sittings.append(BuiltSitting(tuple(next(earlier) for _ in range(count))))
    sitting = next(filter(None, map(history.sitting_of, variants)), None)
    if sitting is None:
        sitting = BuiltSitting((), bundle.rubric.late, lineage.id, lineage.revisions)
        history.sittings.append(sitting)
    placed = {variant for each in history.sittings for variant in each.variants}
    sitting.variants += tuple(variant for variant in variants if variant not in placed)
    for variant in (variant for variant in bundle.draws if variant not in known):
        paper = bundle.paper(variant)
        sitting.papers[variant] = KeptPaper(paper.handout.draw, paper.given, paper.items)
    if not known.keys() >= bundle.draws.keys():
        history.last = tuple(bundle.draws)
    sitting.seed = sitting.seed or bundle.seed
    sitting.marks = sitting.marks or built.marks
    sitting.assigned = sitting.assigned or bundle.assigned
    memory.secret_sign = memory.secret_sign or (variants[0], bundle.seed)
