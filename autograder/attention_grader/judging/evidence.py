"""A piece of evidence: hidden checks of the student's functions, and the student's own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TypeVar

from attention_grader.judging.checks import Check, Shortfall
from attention_grader.judging.functions import GradedFunction, declared_at
from attention_grader.judging.wording import or_else
from attention_grader.judging.work import StudentWork
from attention_grader.scoring.findings import Heatmap, Mistake, Outcome
from attention_grader.text import join

T = TypeVar("T")


@dataclass(frozen=True)
class Evidence:
    """One test's worth of credit, all or nothing. docs/authoring.md has the options."""

    name: str
    of: Sequence[GradedFunction]
    _: KW_ONLY
    check: Check | None = None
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
        mistakes = [mistake for name in blamed for mistake in self._relevant(work, name)]
        unwritten = [text for name in blamed for text in work.form_problems(name)]
        problems = _distinct(*unwritten, own.form_problem)
        remark = say.optional(f"hidden.{self.name}") if broken and mistakes else None
        return Outcome(
            credit=0 if broken or shortfall else 1,
            title=say.title(self.name),
            mistakes=_distinct(*mistakes, own.mistake),
            remarks=_distinct(remark, own.remark),
            form_problem=join(*problems) if problems else None,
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
        if values := self.values:
            unreadable = Shortfall(form_problem=work.say("values.unreadable"))
            return or_else(lambda: values(work), unreadable)
        return None

    def _relevant(self, work: StudentWork, name: str) -> Sequence[Mistake]:
        """A function of several stages has its other mistakes told under the pieces they cost."""
        mistakes = work.mistakes(name)
        bearing = [mistake for mistake in mistakes if mistake.family.startswith(self.about)]
        return bearing if bearing and work.functions[name].declared.uses else mistakes


def _distinct(*items: T | None) -> tuple[T, ...]:
    return tuple(dict.fromkeys(item for item in items if item is not None))
