"""The rubric as the build compiles it from `rubrics/`, the master and `solutions/`."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from attention_grader.text import Language, Text

Visibility = Literal["visible", "after_published"]
Scorer = Literal["autograder", "rubric"]


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    title: Text
    points: Decimal
    # Points by question name. A question scored by the rubric is one column of a marks sheet.
    questions: dict[str, Decimal]
    # How many questions need full points for the section to count as met.
    minimum: int | Literal["all"] | None = None
    scored_by: Scorer
    # Where to send a student who misses the minimum, or whose mistake has no route of its own.
    route: str | None = None
    required: bool = False
    visibility: Visibility = "after_published"
    # Whether a marker may give half a question's points. That does not count towards the minimum.
    half_marks: bool = False

    def __hash__(self) -> int:
        # Equality ignores the order of the questions, and a remembered score must not.
        return hash((self.title, *self.questions))


class ManualItem(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a marker needs for one question. `prompt` and `model_answer` are Markdown."""

    title: Text
    prompt: Text
    checklist: tuple[Text, ...]
    model_answer: Text | None = None
    # True when the notebook holds a written answer, which the mark then belongs to.
    written: bool = False
    # Where a build's variants differ in them: each one's number, prompt and model answer.
    by_variant: tuple[tuple[int, Text, Text | None], ...] = ()

    def in_variant(self, variant: int | None) -> "ManualItem":
        for number, prompt, model_answer in self.by_variant:
            if number == variant:
                title = Text(
                    f"{self.title.en} (variant {number})", f"{self.title.zh}（版本 {number}）"
                )
                return ManualItem(title, prompt, self.checklist, model_answer, self.written)
        return self


class Route(Struct, frozen=True, forbid_unknown_fields=True):
    title: Text
    advice: Text
    # One address, or one for each language.
    link: str | Text | None = None
    always: bool = False

    def link_in(self, language: Language) -> str:
        """Empty if there is none."""
        return self.link[language] if isinstance(self.link, Text) else self.link or ""


class Family(Struct, frozen=True, forbid_unknown_fields=True):
    """A kind of mistake. Without a route, the section's route is used."""

    title: Text
    route: str | None = None


class LateRule(Struct, frozen=True, forbid_unknown_fields=True):
    due: datetime
    # Points off the total for each started day after `due`.
    per_day: Decimal = Decimal()
    grace_minutes: int = 0


class RetakeRule(Struct, frozen=True, forbid_unknown_fields=True):
    count: Literal["best", "latest"] = "best"
    # The highest total of a student's second and later attempts.
    cap: Decimal | None = None


class Rubric(Struct, frozen=True):
    title: Text
    # None for a course without a pass rule, which has no verdict.
    pass_mark: Decimal | None
    sections: dict[str, Section]
    manual: dict[str, ManualItem]
    routes: dict[str, Route]
    families: dict[str, Family]
    review_plan: tuple[Text, ...]
    late: LateRule | None = None
    retakes: RetakeRule = RetakeRule()
    # The course is an ordinary Otter master. As in Otter, results.json scores whole questions.
    from_otter: bool = False

    @property
    def points(self) -> Decimal:
        return sum((section.points for section in self.sections.values()), Decimal())

    def family_title(self, key: str) -> Text:
        """A family that the rubric does not list goes by its key."""
        return self.families[key].title if key in self.families else Text(en=key, zh=key)

    @property
    def passable(self) -> list[str]:
        """The sections that get a `<section>_passed`: required, or shown at once with a minimum."""
        return [
            key
            for key, each in self.sections.items()
            if each.minimum is not None and (each.required or each.visibility == "visible")
        ]

    @property
    def question_points(self) -> dict[str, Decimal]:
        return self.points_scored_by("autograder") | self.manual_points

    @property
    def manual_points(self) -> dict[str, Decimal]:
        return self.points_scored_by("rubric")

    def marks_allowed(self, question: str) -> tuple[float, ...]:
        """The shares of a manual question's points that a marker may give."""
        halves = any(
            each.half_marks and question in each.questions for each in self.sections.values()
        )
        return (1.0, 0.5, 0.0) if halves else (1.0, 0.0)

    def points_scored_by(self, scorer: Scorer) -> dict[str, Decimal]:
        return {
            question: points
            for section in self.sections.values()
            for question, points in section.questions.items()
            if section.scored_by == scorer
        }
