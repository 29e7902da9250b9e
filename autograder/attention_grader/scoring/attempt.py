"""One student's work in one sitting: which submission stands for it, and what it scores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from msgspec import structs

from attention_grader.scoring.facts import Adjustment, Extension, SittingFacts, Work
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.history import History
from attention_grader.scoring.lateness import Lateness, lateness
from attention_grader.scoring.marks import Marks, answer_fingerprints
from attention_grader.scoring.rubric import ManualItem, Rubric
from attention_grader.scoring.score import Score, Terms, exact, score

Rubrics = Mapping[str, Rubric]
# By manual question: the credit, and the sitting that it was earned in.
Carried = dict[str, tuple[float, int]]

_RANKS = {"fail": 0, "pending": 1, "final": 1, "pass": 2}


@dataclass(frozen=True)
class Attempt:
    sitting: int
    # The student's own. None if the sitting has several, and nothing tells which.
    variant: int | None
    rubric_key: str
    rubric: Rubric
    # None for a student who submitted nothing.
    work: Work | None
    marks: Marks
    history: History = field(default_factory=History)
    terms: Terms = field(default_factory=Terms)
    lateness: Lateness = field(default_factory=Lateness)
    extension: Extension | None = None
    # By the name that the question has now. Stale ones were given for other work.
    adjustments: dict[str, Adjustment] = field(default_factory=dict)
    stale_adjustments: dict[str, Adjustment] = field(default_factory=dict)
    # A later upload that could not be graded.
    passed_over: Work | None = None
    # A later, late submission that did not beat this one.
    beaten: "Attempt | None" = None
    # The variant that a roster gave the student.
    assigned: int | None = None
    # As in `SittingFacts.variant`: it names the sitting in any results folder.
    sittings_variant: int | None = None

    @property
    def has_anothers_paper(self) -> bool:
        return self.assigned not in (None, self.variant)

    @property
    def anothers_paper(self) -> str:
        """For the instructor, after the student's name."""
        return (
            f"handed in variant {self.variant}, but was assigned variant {self.assigned}. It is "
            "graded as it is, and needs a person's look."
        )

    @property
    def findings(self) -> Findings | None:
        return self.work.findings if self.work else None

    @property
    def answers(self) -> dict[str, str]:
        return _answers(self.rubric, self.work)

    @property
    def manual(self) -> dict[str, ManualItem]:
        """The manual questions as this student's paper has them."""
        return {name: item.in_variant(self.variant) for name, item in self.rubric.manual.items()}

    @property
    def marked_on_gradescope(self) -> list[str]:
        """The questions whose standing mark was given there, so that Gradescope has its points."""
        given = (self.history.mark(question, answer) for question, answer in self.answers.items())
        return [
            m.question for m in given if m and m.credit is not None and m.source == "gradescope"
        ]

    @cached_property
    def score(self) -> Score:
        return score(self.rubric, self.findings, self.marks, self.terms)

    @property
    def with_full_marks(self) -> Marks:
        """The marks if every missing one came out full."""
        full = dict.fromkeys(self.rubric.manual, 1.0)
        return structs.replace(self.marks, credits=full | self.marks.credits)

    @property
    def best_case(self) -> Score:
        if self.marks.credits.keys() >= self.rubric.manual.keys():
            return self.score
        return score(self.rubric, self.findings, self.with_full_marks, self.terms)

    def to_carry(self) -> Carried:
        """The marks of each manual section that met its minimum."""
        return {
            question: (
                float((part.questions[question] or 0) / exact(worth)),
                self.marks.carried.get(question, self.sitting),
            )
            for key, section in self.rubric.sections.items()
            if section.scored_by == "rubric" and (part := self.score.sections[key]).met
            for question, worth in section.questions.items()
        }


def rank(result: Score) -> tuple[int, Fraction]:
    """Pass, then pending, then fail, and then the higher total. Without a rule, the total alone."""
    return _RANKS[result.verdict], result.total


def attempt(facts: SittingFacts, rubrics: Rubrics, carried: Carried, *, retake: bool) -> Attempt:
    """The latest gradable submission stands, unless it is late and the punctual one is as good."""
    rules, history = rubrics[facts.rubric], History(facts.changes)
    extension = facts.extensions[-1] if facts.extensions and facts.extensions[-1].due else None
    cap = rules.retakes.cap if retake else None

    def late(work: Work | None) -> Lateness:
        return lateness(work, rules.late, extension.due if extension else None)

    def with_work(work: Work | None) -> Attempt:
        return _scored(facts, rubrics, work, history, carried, late(work), extension, cap)

    gradable = [work for work in facts.works if work.is_gradable]
    if not gradable:
        return with_work(facts.works[-1] if facts.works else None)
    chosen = with_work(gradable[-1])
    punctual = [work for work in gradable if not late(work).penalty]
    if chosen.terms.penalty and punctual:
        rival = with_work(punctual[-1])
        # Missing marks are taken as full, so that neither loses for not having been marked yet.
        if rank(rival.best_case) >= rank(chosen.best_case):
            chosen = replace(rival, beaten=chosen)
    last = facts.works[-1]
    return chosen if last is gradable[-1] else replace(chosen, passed_over=last)


def _scored(
    facts: SittingFacts,
    rubrics: Rubrics,
    work: Work | None,
    history: History,
    carried: Carried,
    late: Lateness,
    extension: Extension | None,
    cap: Decimal | None,
) -> Attempt:
    key = work.rubric if work else facts.rubric
    rubric = rubrics[key]
    answers = _answers(rubric, work)
    marks = _with_carried(history.marks(answers), carried, rubric)
    standing, stale, points = {}, {}, {}
    for question, adjustment in _adjustments(facts, rubrics, rubric):
        judged = adjustment.code in ((work.code, work.former_code or work.code) if work else ("",))
        judged &= answers.get(question, "").startswith(adjustment.answer)
        if judged and question in rubric.question_points and adjustment.points is not None:
            standing[question] = adjustment
            # As a share, so that full points stay full when the question's worth changes.
            was = rubrics[adjustment.rubric].question_points[adjustment.question]
            points[question] = (
                exact(adjustment.points) / exact(was) * exact(rubric.question_points[question])
            )
        else:
            stale[question] = adjustment
    terms = Terms(points, exact(late.penalty), None if cap is None else exact(cap))
    return Attempt(
        facts.sitting,
        _own_variant(facts, work),
        key,
        rubric,
        work,
        marks,
        history,
        terms,
        late,
        extension,
        standing,
        stale,
        assigned=facts.assigned,
        sittings_variant=facts.variant,
    )


def _own_variant(facts: SittingFacts, work: Work | None) -> int | None:
    if not facts.has_several_variants:
        return facts.variant
    return work.variant if work and work.variant is not None else facts.assigned


def _answers(rubric: Rubric, work: Work | None) -> dict[str, str]:
    return work.answers if work else answer_fingerprints(rubric, None)


def _with_carried(marks: Marks, carried: Carried, rubric: Rubric) -> Marks:
    used = {
        question: earlier
        for question, earlier in carried.items()
        if question in rubric.manual and question not in (*marks.credits, *marks.stale)
    }
    return structs.replace(
        marks,
        credits={question: credit for question, (credit, _) in used.items()} | marks.credits,
        carried={question: sitting for question, (_, sitting) in used.items()},
    )


def _adjustments(
    facts: SittingFacts, rubrics: Rubrics, rubric: Rubric
) -> Iterator[tuple[str, Adjustment]]:
    """The last of each question, unless that took the others back."""
    last = {
        present_name(each.question, automatic_questions(rubrics[each.rubric]), rubric): each
        for each in facts.adjustments
    }
    return ((question, each) for question, each in last.items() if each.points is not None)


def automatic_questions(rubric: Rubric) -> dict[str, list[str]]:
    """By section."""
    sections = rubric.sections.items()
    return {key: [*each.questions] for key, each in sections if each.scored_by == "autograder"}


def present_name(question: str, earlier: Mapping[str, Sequence[str]], rubric: Rubric) -> str:
    """An automatic question was renamed if a new name stands in its place in its section."""
    if question in rubric.question_points:
        return question
    for key, names in automatic_questions(rubric).items():
        if question in (old := earlier.get(key, ())) and len(old) == len(names):
            successor = names[old.index(question)]
            return question if any(successor in own for own in earlier.values()) else successor
    return question
