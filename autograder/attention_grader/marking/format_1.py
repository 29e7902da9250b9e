"""Reading marks that were stored in format 1: a sheet's fingerprint, and `marks.json` in a zip."""

import re
from typing import Any

from msgspec import Struct

from attention_grader.scoring.marks import WHOLE_SUBMISSION
from attention_grader.scoring.rubric import Rubric

# Answers, credits, the comment's digest, the time of the last change, and the student's keys.
_CELL = re.compile(
    r"([0-9a-f-]*):((?:[01](?:\.\d+)?g?)?(?:/(?:[01](?:\.\d+)?g?)?)*):(\w*):(\d*):([0-9a-f-]+)"
)
_FROM_GRADESCOPE = "g"


class _Row(Struct):
    keys: list[str]
    credits: dict[str, float]
    comments: dict[str, str] = {}
    answers: dict[str, str] = {}


class BundledMarks(Struct):
    outlined: tuple[str, ...]
    rows: list[_Row]


def snapshot_fields(cell: str, rubric: Rubric) -> dict[str, Any]:
    """The fields of a `Snapshot`, from what follows `v1:`. Raises ValueError if it is damaged."""
    written = [question for question, item in rubric.manual.items() if item.written]
    if not (parts := _CELL.fullmatch(cell)):
        raise ValueError(cell)
    answers = dict(zip(written, filter(None, parts[1].split("-")), strict=True))
    fields = {"answers": answers, "keys": tuple(parts[5].split("-"))}
    credit_texts = parts[2].split("/")
    if len(credit_texts) != len(rubric.manual):
        # The rubric has gained or lost an oral question since the export.
        return fields
    marked = {name: text for name, text in zip(rubric.manual, credit_texts, strict=True) if text}
    return {
        **fields,
        "credits": {name: float(t.removesuffix(_FROM_GRADESCOPE)) for name, t in marked.items()},
        "from_gradescope": tuple(n for n, t in marked.items() if t.endswith(_FROM_GRADESCOPE)),
        "comment_digests": {WHOLE_SUBMISSION: parts[3]},
        "as_of": parts[4],
    }
