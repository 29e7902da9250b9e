"""The figures of a class, gathered one student at a time so that a large class takes little memory.

Verdicts, scores and groups are the gradebook's: everyone, by the attempt that counts. A figure that
is of fewer students keeps a `left_out`, which the page shows beside it.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from attention_grader.intake.models import Person
from attention_grader.report.columns import Columns
from attention_grader.report.concerns import Concern, concerns_of
from attention_grader.report.misconceptions import Misconceptions
from attention_grader.report.near_miss import deciding_items
from attention_grader.report.retakes import Retake, retakes_of
from attention_grader.report.sittings import Sitting
from attention_grader.report.verdicts import FailReason, fail_reason, pass_rule
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.score import Verdict, exact, possible_verdicts
from attention_grader.scoring.standing import Standing
from attention_grader.text import Text


@dataclass(frozen=True)
class NearMiss:
    person: Person
    variant: int | None
    total: Fraction
    pending: bool
    deciding: dict[str, list[Text]]


@dataclass
class Group:
    """The students whose gradebook line names a route."""

    # Those whom a mistake or a missed minimum sends there.
    sent: list[Person] = field(default_factory=list)
    # With those who have it only because everyone is offered it.
    size: int = 0


class ClassFigures:
    def __init__(self, rubric: Rubric, earlier: Iterable[Rubric] = ()) -> None:
        self.rubric = rubric
        # An attempt under an earlier rubric may have a section or a route that is gone.
        sections, self.routes = rubric.sections, rubric.routes
        for other in earlier:
            sections = sections | other.sections | sections
            self.routes = self.routes | other.routes | self.routes
        self.section_titles = {key: section.title for key, section in sections.items()}
        self.verdicts: dict[Verdict, list[Person]] = defaultdict(list)
        self.verdicts.update((verdict, []) for verdict in possible_verdicts(rubric))
        self.fail_reasons: dict[FailReason, list[Person]] = defaultdict(list)
        self.fail_at_pass_mark = 0
        self.need_a_retake = 0
        self.near_misses: list[NearMiss] = []
        self.columns = Columns(self.section_titles)
        self.misconceptions = Misconceptions()
        self.groups = {key: Group() for key in self.routes}
        self.concerns: list[Concern] = []
        self.sittings: dict[int, Sitting] = defaultdict(Sitting)
        # By the sitting of the later attempt.
        self.retakes: dict[int, list[Retake]] = defaultdict(list)
        self._rubrics: dict[tuple[int, str], Rubric] = {}

    @property
    def students(self) -> int:
        return sum(map(len, self.verdicts.values()))

    def commonest_fail_reasons(self) -> list[tuple[FailReason, list[Person]]]:
        return sorted(self.fail_reasons.items(), key=lambda pair: -len(pair[1]))

    def pass_rules(self) -> dict[Text, set[int]]:
        """Each rule that an attempt was judged by, with the sittings in which it was."""
        rules: dict[Text, set[int]] = defaultdict(set)
        for (sitting, _), rubric in sorted(self._rubrics.items()):
            rules[pass_rule(rubric)].add(sitting)
        return rules

    def add(self, person: Person, standing: Standing) -> None:
        counting = standing.counting
        self._add_verdict(person, standing)
        self._add_to_groups(person, counting)
        self.columns.add(person, counting)
        self.misconceptions.add(person, counting)
        for attempt in standing.attempts:
            self._rubrics[attempt.sitting, attempt.rubric_key] = attempt.rubric
            self.sittings[attempt.sitting].add(person, attempt)
            if attempt is counting or attempt is standing.latest:
                self.concerns += concerns_of(person, attempt)
        for retake in retakes_of(person, standing):
            self.retakes[retake.after.sitting].append(retake)

    def _add_verdict(self, person: Person, standing: Standing) -> None:
        attempt, score = standing.counting, standing.counting.score
        self.verdicts[score.verdict].append(person)
        if score.verdict == "pass" or attempt.rubric.pass_mark is None:
            return
        pending = score.verdict == "pending"
        # Asking scores the student again, and only a pending one's answer is in doubt.
        self.need_a_retake += not pending or standing.needs_a_retake
        if not pending:
            self.fail_reasons[fail_reason(attempt)].append(person)
            self.fail_at_pass_mark += score.total >= exact(attempt.rubric.pass_mark or 0)
        if items := deciding_items(attempt):
            self.near_misses.append(NearMiss(person, attempt.variant, score.total, pending, items))

    def _add_to_groups(self, person: Person, attempt: Attempt) -> None:
        for route in attempt.score.routes:
            self.groups[route].size += 1
        for route in attempt.score.needed_routes:
            self.groups[route].sent.append(person)
