"""What a course folder remembers of its builds: each sitting's variant, due time and revisions."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from attention_grader.compiling.course import BUILDS, POINTS
from attention_grader.errors import UserError
from attention_grader.grading.bundle import Bundle, Lineage, read_bundle
from attention_grader.scoring.rubric import LateRule
from attention_grader.scoring.stored import decode_stored, digest, encode_stored
from attention_grader.text import moment

BUILDS_FORMAT = 1


class _Sitting(Struct, frozen=True):
    variants: tuple[int, ...]
    late: LateRule | None = None
    # The last build's id, and `Lineage.revisions`.
    build: str = ""
    revisions: tuple[str, ...] = ()


class _Builds(Struct, frozen=True):
    format: int = BUILDS_FORMAT
    sittings: tuple[_Sitting, ...] = ()


@dataclass(frozen=True)
class Built:
    bundle: Bundle
    # The new content of `BUILDS`, and what to tell the instructor.
    remembered: bytes
    remark: str


def number_build(course: Path, last_zip: Path, bundle: Bundle, code: Mapping[str, bytes]) -> Built:
    """Give the bundle its sitting and lineage. `code` is the grader that goes into its zip."""
    sittings, variant = list(_remembered(course, last_zip)), bundle.handout.variant
    index = next((at for at, s in enumerate(sittings) if variant in s.variants), len(sittings))
    late, others = bundle.rubric.late, dict(enumerate(sittings, start=1))
    shared = [n for n, s in others.items() if late and s.late and s.late.due == late.due]
    if index < len(sittings):
        remark = f"This is sitting {index + 1} again. `grade` regrades it if anything has changed."
        if shared and index + 1 not in shared:
            late = sittings[index].late
            remark += (
                f" It keeps its own `late` rule: the one in {POINTS} is sitting {shared[0]}'s."
            )
    elif late and shared:
        raise UserError(
            f"Variant {variant} would start sitting {index + 1} with the due time of sitting "
            f"{shared[0]}, {moment(late.due)}. Change `late.due` in {POINTS}. If that sitting was "
            f"never handed out, first build variant {others[shared[0]].variants[0]} without `late`."
        )
    else:
        sittings.append(_Sitting((variant,)))
        remark = f"This starts sitting {index + 1}."
        remark += " Grade it into the same results folder, as a retake." if index else ""

    bundle = structs.replace(bundle, rubric=structs.replace(bundle.rubric, late=late))
    build = digest(encode_stored([bundle, {name: digest(code[name]) for name in sorted(code)}]))
    revisions = sittings[index].revisions
    if build != sittings[index].build:
        revisions += (digest("".join((*revisions[-1:], build)).encode())[:12],)
    sittings[index] = _Sitting(sittings[index].variants, late, build, revisions)
    earlier = tuple(each for sitting in sittings[:index] for each in sitting.variants)
    return Built(
        structs.replace(bundle, build=Lineage(build, index + 1, revisions, earlier)),
        msgspec.json.format(encode_stored(_Builds(sittings=tuple(sittings)))),
        remark,
    )


def last_variant(course: Path, last_zip: Path) -> int:
    """The one that was built last, so that mending a link does not replace the exam."""
    try:
        return read_bundle(last_zip).handout.variant
    except UserError:
        sittings = _remembered(course, last_zip)
        return sittings[-1].variants[0] if sittings else 0


def _remembered(course: Path, last_zip: Path) -> tuple[_Sitting, ...]:
    path = course / BUILDS
    try:
        return decode_stored(path.read_bytes(), _Builds, newest=BUILDS_FORMAT, name=path).sittings
    except FileNotFoundError:
        return _from_zip(last_zip)
    except msgspec.DecodeError as error:
        raise UserError(
            f"{path} is damaged ({error}). Restore it, or delete it: the sittings are then "
            "counted on from the zip that was built last."
        ) from None


def _from_zip(path: Path) -> tuple[_Sitting, ...]:
    """A zip that is there without the file still tells of its sitting, and those before it."""
    try:
        bundle = read_bundle(path)
    except UserError:
        return ()
    earlier = (_Sitting((variant,)) for variant in bundle.build.earlier_variants)
    build = bundle.build
    return (
        *earlier,
        _Sitting((bundle.handout.variant,), bundle.rubric.late, build.id, build.revisions),
    )
