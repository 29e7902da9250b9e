"""How each question was answered, one sitting and one variant at a time.

Every attempt is here, whether or not it is the one that counts: a retake must not change what the
exam showed.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from attention_grader.intake.models import Person
from attention_grader.report.concerns import why_ungraded
from attention_grader.report.items import Item, ItemKey, item_key
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.score import SectionScore, Verdict, exact, known_sum
from attention_grader.text import Text


@dataclass
class Question:
    """One test, or one question that a person marks."""

    title: Text
    # The id of the multiple-choice item that stood in its place, if any.
    item: str
    scored: int = 0
    right: int = 0


@dataclass
class VariantFigures:
    graded: int = 0
    automatic: Fraction = Fraction()
    # By section, then by all that tells one question from another.
    questions: dict[str, dict[object, Question]] = field(default_factory=lambda: defaultdict(dict))

    def count(
        self, section: str, key: object, title: Text, right: bool | None, item: str = ""
    ) -> None:
        """`right` is None for a missing mark."""
        questions = self.questions[section]
        question = questions.get(key) or questions.setdefault(key, Question(title, item))
        question.scored += right is not None
        question.right += bool(right)

    def in_section(self, section: str) -> list[Question]:
        """Those that were scored. The items that stood in one question's place stay together."""
        by_title: dict[Text, list[Question]] = defaultdict(list)
        for question in self.questions.get(section, {}).values():
            by_title[question.title] += [question] * bool(question.scored)
        return [question for own in by_title.values() for question in own]


class Sitting:
    def __init__(self) -> None:
        self.verdicts: Counter[Verdict] = Counter()
        self.variants: dict[int, VariantFigures] = defaultdict(VariantFigures)
        self.all_variants = VariantFigures()
        self.items: dict[ItemKey, Item] = {}
        # By the reason.
        self.left_out: dict[str, list[Person]] = defaultdict(list)

    def add(self, person: Person, attempt: Attempt) -> None:
        self.verdicts[attempt.score.verdict] += 1
        variant = None if attempt.variant is None else self.variants[attempt.variant]
        if reason := why_ungraded(attempt):
            self.left_out[reason].append(person)
            return
        assert variant and attempt.variant is not None, "a graded notebook has a variant"
        # Before adjustments, so that an appeal on an item is not taken for other points.
        points = known_sum(
            earned
            for part in attempt.score.sections.values()
            if part.tests
            for earned in part.unadjusted.values()
        )
        for figures in (variant, self.all_variants):
            figures.graded += 1
            figures.automatic += points
        for key, part in attempt.score.sections.items():
            if attempt.rubric.sections[key].scored_by == "rubric":
                self._add_marks(key, part, attempt, (variant, self.all_variants))
            else:
                self._add_tests(key, part, attempt.variant, points)

    def _add_marks(
        self, section: str, part: SectionScore, attempt: Attempt, counts: Sequence[VariantFigures]
    ) -> None:
        for name, worth in attempt.rubric.sections[section].questions.items():
            # A carried mark was earned in an earlier sitting, and is counted there.
            earned = None if name in attempt.marks.carried else part.unadjusted[name]
            right = None if earned is None else earned == exact(worth)
            if asked := attempt.rubric.manual.get(name):
                for figures in counts:
                    figures.count(section, name, asked.title, right)

    def _add_tests(self, section: str, part: SectionScore, variant: int, points: Fraction) -> None:
        for test in part.tests:
            result, outcome = test.result, test.result.outcome
            asked, item_id = None, ""
            if choice := outcome.choice:
                asked, item_id = item_key(choice), choice.item
                if asked not in self.items:
                    self.items[asked] = Item(item_id, outcome.title, choice.prompt, variant)
                self.items[asked].add(choice, variant, points - test.score)
            key = result.question, result.name, asked
            right = outcome.own_credit == 1
            self.variants[variant].count(section, key, outcome.title, right, item_id)
            self.all_variants.count(section, (*key[:2], item_id), outcome.title, right, item_id)
