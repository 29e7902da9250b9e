"""The pass rule in words, and which part of it a failing student missed."""

from dataclasses import dataclass
from typing import Literal

from attention_grader.numerals import rounded
from attention_grader.report.concerns import why_ungraded
from attention_grader.report.wording import MESSAGES
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.rubric import Rubric, Section
from attention_grader.scoring.score import exact, unmet_requirements
from attention_grader.text import Text, join, listed


@dataclass(frozen=True)
class FailReason:
    """A failing student has exactly one, so the counts add up to the gradebook's."""

    # `late`: enough until lateness was charged. `no-work`: too few, with no notebook to earn more.
    points: Literal["enough", "late", "short", "no-work"]
    # The titles of the required sections that missed their minimum.
    missed: tuple[Text, ...] = ()

    @property
    def in_words(self) -> Text:
        key = f"fail_{self.points}_missed" if self.missed else f"fail_{self.points}"
        return MESSAGES(key, sections=listed(self.missed))


def fail_reason(attempt: Attempt) -> FailReason:
    score, pass_mark = attempt.score, exact(attempt.rubric.pass_mark or 0)
    unmet = unmet_requirements(attempt.rubric, score.sections)
    missed = tuple(attempt.rubric.sections[key].title for key in unmet)
    if score.uncapped >= pass_mark:
        return FailReason("enough", missed)
    if score.uncapped + score.penalty >= pass_mark:
        return FailReason("late", missed)
    return FailReason("no-work") if why_ungraded(attempt) else FailReason("short", missed)


def pass_rule(rubric: Rubric) -> Text:
    required = [_minimum(section) for section in rubric.sections.values() if section.required]
    if rubric.pass_mark is None:
        return MESSAGES("no_rule", points=rounded(rubric.points))
    sentences = [
        MESSAGES(
            "rule_required" if required else "rule",
            pass_mark=rounded(rubric.pass_mark),
            points=rounded(rubric.points),
            sections=listed(required),
        )
    ]
    if rubric.late and rubric.late.per_day:
        sentences.append(MESSAGES("rule_late", per_day=rounded(rubric.late.per_day)))
    if rubric.retakes.cap is not None:
        sentences.append(MESSAGES("rule_cap", cap=rounded(rubric.retakes.cap)))
    return join(*sentences)


def _minimum(section: Section) -> Text:
    count = len(section.questions)
    needed = count if section.minimum == "all" else section.minimum
    return MESSAGES("rule_minimum", title=section.title, needed=needed, count=count)
