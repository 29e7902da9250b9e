"""Where an autograder zip belongs in a class record: which sitting, and whether it is newer."""

from dataclasses import dataclass

from attention_grader.classroom.facts import Build
from attention_grader.classroom.record import ClassRecord, login_name
from attention_grader.classroom.store import pack
from attention_grader.errors import UserError
from attention_grader.grading.bundle import Bundle
from attention_grader.grading.rebuilds import Rebuilds
from attention_grader.numerals import numbered


@dataclass(frozen=True)
class Placement:
    sitting: int
    # Whether the zip is to become the sitting's present build.
    is_new: bool
    # For the instructor, if there is anything to say.
    remark: str = ""
    # Whether it is an older build that the record has not had.
    is_unseen: bool = False


def place(record: ClassRecord, bundle: Bundle) -> Placement:
    """Refuses the zip of another assignment."""
    builds, folder = record.entries.builds, record.store.path.parent
    if not builds:
        return Placement(bundle.build.sitting or 1, True)
    sitting = sitting_of(record, bundle)
    _refuse_another_assignment(record, bundle, sitting)
    if sitting is None:
        sitting = _free_number(record, bundle)
        remark = (
            f"Sitting {sitting}, {numbered('variant', bundle.draws)}, joins {folder}. Every "
            "sitting there counts towards the grade, so ungraded practice belongs in another "
            "folder."
        )
        return Placement(sitting, True, remark)
    is_same = builds[sitting][-1].id == bundle.build.id
    if not _is_superseded(bundle, builds[sitting]):
        remark = f"This build is newer than the one that graded sitting {sitting}, and regrades it."
        # Results of format 1 do not say which build graded them.
        return Placement(sitting, True, "" if is_same or not builds[sitting][-1].bundle else remark)
    remark = (
        f"Sitting {sitting} has been graded with a newer build than this zip. Nothing is undone, "
        "and new submissions are graded with that newer build."
    )
    is_unseen = all(build.id != bundle.build.id for build in builds[sitting])
    return Placement(sitting, False, "" if is_same else remark, is_unseen)


def admit(record: ClassRecord, bundle: Bundle) -> int:
    """Inside `record.writing`, record the zip if it is news. Returns its sitting."""
    placement, handout = place(record, bundle), bundle.handout
    if placement.is_new or placement.is_unseen:
        record.add(
            Build(
                placement.sitting,
                bundle.build.id,
                handout.name,
                handout.variant,
                record.store.put(pack(bundle.rubric)),
                record.store.put(pack(bundle)),
                handout.draw,
                bundle.build.revisions,
                bundle.build.earlier_variants,
                superseded=not placement.is_new,
                draws=bundle.build.draws,
                assigned=record.store.put(pack(bundle.assigned)) if bundle.assigned else "",
                by=login_name(),
            )
        )
    return placement.sitting


def builds_with(record: ClassRecord, bundle: Bundle, placement: Placement) -> Rebuilds:
    """The sitting's stored builds, with the zip among them in its place."""
    builds = record.entries.builds.get(placement.sitting, [])
    stored = [record.store.content(build.bundle, Bundle) for build in builds if build.bundle]
    if placement.is_new:
        return Rebuilds([*stored, bundle])
    return Rebuilds([bundle, *stored] if placement.is_unseen else stored)


def sitting_of(record: ClassRecord, bundle: Bundle) -> int | None:
    """By the paper, not by the zip's number: a course folder may have been set up anew."""
    draws = bundle.sittings_draws
    for sitting, (*_, build) in record.entries.builds.items():
        if build.assignment == bundle.handout.name and any(
            variant in draws and draw in ("", draws[variant])
            for variant, draw in build.papers.items()
        ):
            return sitting
    return None


def _is_superseded(bundle: Bundle, builds: list[Build]) -> bool:
    """Whether the record has had this build, or one that the course folder made after it."""
    if bundle.build.revisions:
        return any(bundle.build.revisions[-1] in build.revisions for build in builds)
    # A zip of format 1 is older than any that lists its revisions.
    return any(build.revisions or build.id == bundle.build.id for build in builds)


def _free_number(record: ClassRecord, bundle: Bundle) -> int:
    """The zip's own, unless that is taken or would put it before a sitting that came first."""
    number, builds = bundle.build.sitting, record.entries.builds
    later = (own[-1] for sitting, own in builds.items() if sitting > number)
    fits = all(bundle.handout.variant in build.earlier_variants for build in later)
    return number if number and number not in builds and fits else record.last_sitting + 1


def _refuse_another_assignment(record: ClassRecord, bundle: Bundle, sitting: int | None) -> None:
    stored = record.build(sitting or record.last_sitting)
    questions = record.rubrics[stored.rubric].question_points.keys()
    shared = questions & bundle.rubric.question_points.keys()
    if stored.assignment != bundle.handout.name:
        cause = f"holds results of {stored.assignment}, and this zip is {bundle.handout.name}"
    elif 2 * len(shared) < len(questions):
        cause = f"holds {len(questions)} questions, and this zip has only {len(shared)} of them"
    else:
        return
    raise UserError(
        f"{record.store.path.parent} {cause}. It is another assignment, so nothing was written. "
        "Give --out a folder of its own."
    )
