"""The `fingerprint` cell of an exported row: the answers that were marked, and the marks so far.

Knowing what a row said when it was exported tells a correction from a disagreement, and an old
sheet from a new mark. The cell starts with a letter, so no spreadsheet takes it for a number.
"""

import hashlib
import re
from dataclasses import dataclass, field

from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.marking.history import History
from attention_grader.marking.identity import hashed_key
from attention_grader.scoring.marks import WHOLE_SUBMISSION
from attention_grader.scoring.rubric import Rubric

SNAPSHOT_FORMAT = 1
# Matches no answer, so marks whose fingerprint is damaged are stale.
UNKNOWN_ANSWER = "unknown"

_CELL = re.compile(
    r"v1:([0-9a-f-]*):((?:[01](?:\.\d+)?g?)?(?:/(?:[01](?:\.\d+)?g?)?)*):(\w*):(\d*):([0-9a-f-]+)"
)
_FROM_GRADESCOPE = "g"


@dataclass(frozen=True)
class Snapshot:
    # Fingerprints by written question.
    answers: dict[str, str]
    credits: dict[str, float] = field(default_factory=dict)
    # Questions whose mark was given on Gradescope, which therefore holds its points.
    from_gradescope: frozenset[str] = frozenset()
    comment_digest: str = ""
    # The digits of the time of the student's last change.
    as_of: str = ""
    # Hashes of the student's id and email. Gradescope does not always tell an autograder the id.
    keys: tuple[str, ...] = ()

    @property
    def is_damaged(self) -> bool:
        return UNKNOWN_ANSWER in self.answers.values()

    def held_comment(self, comment: str) -> bool:
        return _digest(comment) == self.comment_digest

    def knew_of(self, time: str) -> bool:
        return _digits(time) <= self.as_of


def snapshot_cell(person: Person, history: History, answers: dict[str, str]) -> str:
    """`answers` has every manual question, in the rubric's order."""
    credit_texts = []
    for question, answer in answers.items():
        mark = history.mark(question, answer)
        if mark is None or mark.credit is None:
            credit_texts.append("")
        else:
            flag = _FROM_GRADESCOPE if mark.source == "gradescope" else ""
            credit_texts.append(f"{mark.credit!r}".removesuffix(".0") + flag)
    parts = (
        f"v{SNAPSHOT_FORMAT}",
        "-".join(filter(None, answers.values())),
        "/".join(credit_texts),
        _digest(history.comments.get(WHOLE_SUBMISSION, "")),
        _digits(history.last_time),
        "-".join(hashed_key(key) for key in (person.id, person.email) if key),
    )
    return ":".join(parts)


def read_snapshot(cell: str, rubric: Rubric) -> Snapshot:
    version = re.match(r"v(\d{1,4}):", cell)
    if version and int(version[1]) > SNAPSHOT_FORMAT:
        raise UserError("This sheet was exported by a newer attention-grader. Upgrade to read it.")
    written = [question for question, item in rubric.manual.items() if item.written]
    parts = _CELL.fullmatch(cell.lower())
    fingerprints = list(filter(None, parts[1].split("-"))) if parts else []
    if parts is None or len(fingerprints) != len(written):
        return Snapshot(dict.fromkeys(written, UNKNOWN_ANSWER))
    answers = dict(zip(written, fingerprints, strict=True))
    credit_texts = parts[2].split("/")
    if len(credit_texts) != len(rubric.manual):
        # The rubric has gained or lost an oral question since the export.
        return Snapshot(answers)
    marked = {name: text for name, text in zip(rubric.manual, credit_texts, strict=True) if text}
    return Snapshot(
        answers,
        {name: float(text.removesuffix(_FROM_GRADESCOPE)) for name, text in marked.items()},
        frozenset(name for name, text in marked.items() if text.endswith(_FROM_GRADESCOPE)),
        comment_digest=parts[3],
        as_of=parts[4],
        keys=tuple(parts[5].split("-")),
    )


def _digest(comment: str) -> str:
    """Spacing aside, because spreadsheets change line ends."""
    words = " ".join(comment.split())
    return hashlib.sha256(words.encode()).hexdigest()[:8] if words else ""


def _digits(time: str) -> str:
    return re.sub(r"\D", "", time.removesuffix("+00:00"))
