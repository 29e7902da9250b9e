"""A piece of evidence: hidden checks of the student's functions, and the student's own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeVar

from attention_grader.judging.checks import Check, Shortfall
from attention_grader.judging.comparing import TOLERANCE, Array, all_close
from attention_grader.judging.declaring import declared_at
from attention_grader.judging.functions import GradedFunction, Input
from attention_grader.judging.kept import read_kept
from attention_grader.judging.observing import HiddenInput
from attention_grader.judging.wording import Cause, or_else
from attention_grader.judging.work import StudentWork
from attention_grader.sandbox.calls import Student
from attention_grader.scoring.findings import Heatmap, Mistake, Outcome
from attention_grader.text import as_lines, listed

T = TypeVar("T")


@dataclass(frozen=True)
class Kept:
    """Variables in which students keep what a function returns for one input, a name a result."""

    of: GradedFunction
    names: Sequence[str]
    # From the given values.
    input: Callable[[Any], Input]
    _: KW_ONLY
    tolerance: float = TOLERANCE
    # For values that are wrong although the function is right on that input.
    explain: Callable[[Sequence[Array], StudentWork], Cause | None] | None = None

    def shortfall(self, work: StudentWork) -> Shortfall | None:
        student, say, function = work.student, work.say, work.functions[self.of.name]
        given = self.input(function.given)
        case = self.of.case("plain", *given.args, **given.kwargs)
        found, problems = read_kept(student, work.slips, self.names)
        if not problems and all_close(found, case.expected, self.tolerance):
            return None
        is_blank = any(_was_left_blank(student, name) for name in self.names)
        if self.of.name in work.faulty and not is_blank and self._is_functions_fault(work, case):
            return Shortfall(remark=say("kept.own_function"))
        if problems := problems or list(filter(None, [work.slips.reassigned(self.names)])):
            return Shortfall(form_problem=say.lines(problems))
        cause = say.from_hook(self.explain, found, work)
        names = listed(f"`{name}`" for name in self.names)
        cause = cause or Cause("unknown.kept", values={"names": names, "name": self.of.name})
        return Shortfall(cause.as_mistake(say.cause(cause)))

    def _is_functions_fault(self, work: StudentWork, case: HiddenInput) -> bool:
        shares_results = any(one.reply.changed_later for one in work.seen[self.of.name])
        return shares_results or not work.functions[self.of.name].observe([case])[0].right


@dataclass(frozen=True)
class Evidence:
    """One test's worth of credit, all or nothing. docs/authoring.md has the options."""

    name: str
    of: Sequence[GradedFunction]
    _: KW_ONLY
    check: Check | None = None
    kept: Kept | None = None
    holds: Callable[[StudentWork], Mapping[str, bool]] | None = None
    about: tuple[str, ...] = ("",)
    values: Callable[[StudentWork], Shortfall | None] | None = None
    heatmaps: Callable[[StudentWork], Sequence[Heatmap]] | None = None
    place: str = field(default_factory=declared_at)

    def outcome(self, work: StudentWork, shuffle_seed: bytes) -> Outcome:
        broken, say, heatmaps = self._broken(work), work.say, self.heatmaps
        shortfall = self._shortfall(work, shuffle_seed)
        own = shortfall or Shortfall()

        blamed = work.faulty if own.remark and not broken else broken
        culprits = {name: self._culprits(work, name) for name in blamed}
        mistakes = [m for name in blamed for m in self._relevant(work, name, culprits[name])]
        slips = [
            slip for each in culprits.values() for name in each for slip in work.own_slips(name)
        ]
        remark = say.optional(f"hidden.{self.name}") if broken and mistakes else None
        return Outcome(
            credit=0 if broken or shortfall else 1,
            title=say.title(self.name),
            mistakes=_distinct(*mistakes, own.mistake),
            remarks=_distinct(remark, own.remark),
            form_problem=as_lines(_distinct(say.lines(slips), own.form_problem)),
            heatmaps=tuple(or_else(lambda: heatmaps(work), ())) if heatmaps else (),
        )

    def _broken(self, work: StudentWork) -> list[str]:
        """A flawless function has every property. `holds` may excuse one wrong elsewhere."""
        faulty, holds = [each.name for each in self.of if each.name in work.faulty], self.holds
        if not (faulty and holds):
            return faulty
        has_it = or_else(lambda: dict(holds(work)), dict.fromkeys(faulty, False))
        return [name for name in faulty if not has_it.get(name)]

    def _shortfall(self, work: StudentWork, shuffle_seed: bytes) -> Shortfall | None:
        if self.check and (shortfall := self.check.shortfall(work, shuffle_seed)):
            return shortfall
        if self.kept and (shortfall := self.kept.shortfall(work)):
            return shortfall
        if values := self.values:
            unreadable = Shortfall(form_problem=work.say("values.unreadable"))
            return or_else(lambda: values(work), unreadable)
        return None

    def _culprits(self, work: StudentWork, name: str) -> list[str]:
        """A function, and those of its faulty helpers whose faults alone would cost this piece."""
        *helpers, _ = blamed = work.blamed_for(name)
        is_at_fault = bool(helpers and (work.own_mistakes(name) or work.own_slips(name)))
        if len(helpers) + is_at_fault < 2:
            return blamed
        costly = [h for h in helpers if name in self._broken(work.with_only_faults_of(h, name))]
        return [*costly, name] if costly or is_at_fault else blamed

    def _relevant(self, work: StudentWork, name: str, culprits: Sequence[str]) -> Sequence[Mistake]:
        """A function of several stages has its other mistakes told under the pieces they cost."""
        mistakes = [mistake for each in culprits for mistake in work.own_mistakes(each)]
        bearing = [mistake for mistake in mistakes if mistake.family.startswith(self.about)]
        return bearing if bearing and work.functions[name].declared.uses else mistakes


def _was_left_blank(student: Student, name: str) -> bool:
    binding, failure = student.binding(name), student.why_missing(name)
    was_tried = failure is not None and failure.kind != "missing"
    return not was_tried and (binding is None or binding.value is ...)


def _distinct(*items: T | None) -> tuple[T, ...]:
    return tuple(dict.fromkeys(item for item in items if item is not None))
