"""Which sitting a build is, and where it stands among that sitting's builds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec import structs

from attention_grader.compiling.course import POINTS
from attention_grader.compiling.history.memory import BuildHistory, BuiltSitting
from attention_grader.errors import UserError
from attention_grader.grading.bundle import Bundle, Lineage
from attention_grader.numerals import moment, numbered
from attention_grader.scoring.rubric import LateRule
from attention_grader.scoring.stored import digest, encode_stored


@dataclass(frozen=True)
class Place:
    history: BuildHistory
    number: int
    # The sitting's variants before this build.
    had: tuple[int, ...]

    @property
    def sitting(self) -> BuiltSitting:
        return self.history.sittings[self.number - 1]

    @property
    def is_past(self) -> bool:
        return self.number < len(self.history.sittings)


def place_build(history: BuildHistory, variants: Sequence[int]) -> Place:
    """Enter the variants in the sitting that they are, extend or start."""
    wanted, sittings = set(variants), dict(enumerate(history.sittings, start=1))
    touched = {n: each for n, each in sittings.items() if not wanted.isdisjoint(each.variants)}
    if not touched:
        history.sittings.append(BuiltSitting(tuple(variants)))
        return Place(history, len(history.sittings), ())
    (number, sitting), *others = touched.items()
    had = sitting.variants
    if others or not (wanted.issubset(had) or wanted.issuperset(had)):
        have = (f"sitting {n} has {numbered('variant', s.variants)}" for n, s in touched.items())
        raise UserError(
            f"These variants are not one sitting's: {', and '.join(have)}. Build some or all of "
            "one sitting's variants, all of them and more to extend it, or only new ones for a "
            "retake."
        )
    sitting.variants += tuple(variant for variant in variants if variant not in had)
    return Place(history, number, had)


def say_which(place: Place, variants: Sequence[int]) -> str:
    if not place.had:
        retake = " Grade it into the same results folder, as a retake." * (place.number > 1)
        return f"This starts sitting {place.number}.{retake}"
    if new := set(variants).difference(place.had):
        return f"This extends sitting {place.number} by {numbered('variant', new)}."
    said = f"This is sitting {place.number} again. `grade` regrades it if anything has changed."
    if left_out := set(place.had).difference(variants):
        said += f"\nThis zip does not grade that sitting's {numbered('variant', left_out)}."
    return said


def own_late_rule(place: Place, late: LateRule | None) -> tuple[LateRule | None, str]:
    """The rubric's, unless that is another sitting's; and what to tell the instructor if so."""
    sittings = dict(enumerate(place.history.sittings, start=1))
    shared = [n for n, s in sittings.items() if late and s.late and s.late.due == late.due]
    if not (late and shared) or place.number in shared:
        return late, ""
    if place.had:
        remark = f"It keeps its own `late` rule: the one in {POINTS} is sitting {shared[0]}'s."
        return place.sitting.late, remark
    raise UserError(
        f"{numbered('Variant', place.sitting.variants)} would start sitting {place.number} with "
        f"the due time of sitting {shared[0]}, {moment(late.due)}. Change `late.due` in {POINTS}. "
        "If that sitting was never handed out, first build "
        f"{numbered('variant', sittings[shared[0]].variants)} without `late`."
    )


def with_lineage(place: Place, bundle: Bundle, code: Mapping[str, bytes]) -> Bundle:
    """Note the build in its sitting. `code` is the grader that goes into its zip."""
    sitting = place.sitting
    draws = {v: sitting.papers[v].draw for v in sitting.variants if v in sitting.papers}
    draws = draws if len(draws) > 1 else {}
    hashed = {name: digest(code[name]) for name in sorted(code)}
    build = digest(encode_stored([bundle, draws, hashed]))
    if build != sitting.build:
        sitting.revisions += (digest("".join((*sitting.revisions[-1:], build)).encode())[:12],)
    sitting.build, sitting.late = build, bundle.rubric.late
    earlier = [each.variants for each in place.history.sittings[: place.number - 1]]
    lineage = Lineage(
        build,
        place.number,
        sitting.revisions,
        tuple(variant for variants in earlier for variant in variants),
        tuple(map(len, earlier)),
        draws,
    )
    return structs.replace(bundle, build=lineage)
