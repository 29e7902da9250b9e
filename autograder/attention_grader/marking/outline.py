"""Who adds a manual question's points on Gradescope: its outline or the autograder, never both."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from attention_grader.scoring.rubric import Rubric


class Marked(NamedTuple):
    """The questions that one student has marks for, and which of them Gradescope holds."""

    who: str
    questions: Sequence[str]
    from_gradescope: Collection[str]


class _Assignment(Struct):
    # The autograder's points and those of the manual questions together.
    total_points: Decimal | None = None
    # Undocumented, and not always there: the autograder's question, then the manual ones.
    outline: list[Any] | None = None


class _Metadata(Struct):
    assignment: _Assignment


def outlined_questions(rows: Sequence[Marked], rubric: Rubric) -> tuple[str, ...]:
    """Those that were marked on Gradescope; all of them, if none was marked only elsewhere."""
    there = {question for row in rows for question in row.from_gradescope}
    only_there = there and all(there.issuperset(row.questions) for row in rows)
    return tuple(question for question in rubric.manual if only_there or question in there)


def instructions(rows: Sequence[Marked], outlined: Sequence[str], rubric: Rubric) -> list[str]:
    """What the instructor must set on Gradescope, so that every mark counts once."""
    points = f"{float(rubric.points - _points(outlined, rubric)):g}"
    if not outlined:
        setting = (
            f"The autograder now awards all {points} points. On Gradescope set Autograder Points "
            f"to {points} and delete any manual questions from the outline, or their points would "
            "count twice."
        )
    elif len(outlined) == len(rubric.manual):
        setting = (
            "These marks were given on Gradescope, which adds their points itself, so the zip "
            f"adds only what follows from them. Keep Autograder Points at {points}, and keep "
            "the manual questions."
        )
    else:
        setting = (
            f"Gradescope adds the points of {', '.join(outlined)}, and the autograder the rest. "
            f"Set Autograder Points to {points} and delete every other manual question from the "
            "outline, or its points would count twice."
        )
    to_enter = [
        f"{row.who}: Gradescope lacks these marks. They count in the summary, "
        f"but for their points, enter them there too: {', '.join(questions)}."
        for row in rows
        if (
            questions := [
                q for q in outlined if q in row.questions and q not in row.from_gradescope
            ]
        )
    ]
    last = "Then upload the zip, choose Regrade All Submissions, and publish the grades."
    return [setting, *to_enter, last]


def has_other_questions(metadata: Path, outlined: Collection[str], rubric: Rubric) -> bool:
    """Whether the assignment still has manual questions whose points the autograder would add."""
    try:
        assignment = msgspec.json.decode(metadata.read_bytes(), type=_Metadata).assignment
    except (OSError, msgspec.DecodeError):
        return False
    added = _points(rubric.manual.keys() - outlined, rubric)
    too_many_points = added > 0 and assignment.total_points == rubric.points + added
    return too_many_points or len(assignment.outline or ()) > 1 + len(outlined)


def _points(questions: Collection[str], rubric: Rubric) -> Decimal:
    return sum(map(rubric.manual_points.__getitem__, questions), Decimal())
