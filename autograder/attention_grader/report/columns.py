"""The gradebook's columns of points, as distributions. Each student is counted or left out."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import count

from attention_grader.intake.models import Person
from attention_grader.report.wording import MESSAGES
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.score import exact, known_sum
from attention_grader.text import Text

_MOST_BARS = 20


@dataclass
class Distribution:
    max_score: Fraction
    # The width of a histogram's bar.
    step: Fraction
    pass_mark: Decimal | None
    scores: Counter[Fraction] = field(default_factory=Counter)
    # How many met a section's minimum.
    met: int = 0
    sittings: set[int] = field(default_factory=set)

    @property
    def count(self) -> int:
        return self.scores.total()

    @property
    def mean(self) -> Fraction:
        return known_sum(points * times for points, times in self.scores.items()) / self.count

    @property
    def median(self) -> Fraction:
        return statistics.median(p for p in sorted(self.scores) for _ in range(self.scores[p]))

    def bins(self) -> dict[Fraction, int]:
        """Students by score, rounded down so that a near miss never shows at the pass mark."""
        counts: Counter[Fraction] = Counter()
        for points, students in sorted(self.scores.items()):
            counts[points // self.step * self.step] += students
        return dict(counts)


class Column:
    def __init__(self, title: Text) -> None:
        self.title = title
        # By full points and pass mark: scores on different scales are never mixed.
        self.scales: dict[tuple[Fraction, Decimal | None], Distribution] = {}
        # By the reason.
        self.left_out: dict[str, list[Person]] = defaultdict(list)

    def count(
        self,
        sitting: int,
        points: Fraction,
        out_of: Fraction,
        *,
        step: Fraction | None = None,
        pass_mark: Decimal | None = None,
        met: bool = False,
    ) -> None:
        step = step or _round_step(out_of)
        scale = self.scales.get((out_of, pass_mark))
        if scale is None:
            scale = self.scales[out_of, pass_mark] = Distribution(out_of, step, pass_mark)
        # A notebook that was not graded has no tests, and so suggests too wide a bar.
        scale.step = min(scale.step, step)
        scale.scores[points] += 1
        scale.met += met
        scale.sittings.add(sitting)


class Columns:
    def __init__(self, section_titles: dict[str, Text]) -> None:
        self.total = Column(MESSAGES("total"))
        self.automatic = Column(MESSAGES("automatic"))
        self.sections = {key: Column(title) for key, title in section_titles.items()}

    def add(self, person: Person, attempt: Attempt) -> None:
        """`attempt` is the one that counts."""
        self._add_total(person, attempt)
        self._add_automatic(person, attempt)
        for key in self.sections:
            self._add_section(key, person, attempt)

    def _add_total(self, person: Person, attempt: Attempt) -> None:
        score, rubric = attempt.score, attempt.rubric
        if score.verdict == "pending":
            self.total.left_out["pending"].append(person)
        else:
            out_of = exact(rubric.points)
            self.total.count(attempt.sitting, score.total, out_of, pass_mark=rubric.pass_mark)

    def _add_automatic(self, person: Person, attempt: Attempt) -> None:
        parts = [
            attempt.score.sections[key]
            for key, section in attempt.rubric.sections.items()
            if section.scored_by == "autograder"
        ]
        if not parts:
            self.automatic.left_out["not-asked"].append(person)
        elif not attempt.score.assessed:
            self.automatic.left_out["untried"].append(person)
        else:
            points = known_sum(part.score for part in parts)
            out_of = known_sum(part.max_score for part in parts)
            self.automatic.count(attempt.sitting, points, out_of)

    def _add_section(self, key: str, person: Person, attempt: Attempt) -> None:
        column, part = self.sections[key], attempt.score.sections.get(key)
        if part is None:
            column.left_out["not-asked"].append(person)
        elif key in attempt.score.untried:
            column.left_out["untried"].append(person)
        elif part.score is None or not part.is_complete:
            column.left_out["incomplete"].append(person)
        else:
            bars = min(max(len(part.tests), len(part.questions)), _MOST_BARS)
            step = part.max_score / bars
            column.count(attempt.sitting, part.score, part.max_score, step=step, met=bool(part.met))


@cache
def _round_step(out_of: Fraction) -> Fraction:
    """The narrowest bar of 0.01, 0.02, 0.05, 0.1 and so on that keeps a histogram readable."""
    steps = (Fraction(digit * 10**power, 100) for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if out_of <= step * _MOST_BARS)
