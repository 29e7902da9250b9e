"""The `fingerprint` cell of an exported row: whose attempt it is, its answers and its marks so far.

Knowing what a row said when it was exported tells a correction from a disagreement, and an old
sheet from a new mark. The cell starts with a letter, so no spreadsheet takes it for a number.
"""

import base64
import re
import zlib

import msgspec
from msgspec import Struct

from attention_grader.classroom.keys import hashed_key, own_keys
from attention_grader.errors import UserError
from attention_grader.intake.models import Person
from attention_grader.marking.format_1 import snapshot_fields
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.stored import digest

SNAPSHOT_FORMAT = 2
# Matches no answer, so marks whose fingerprint is damaged are stale.
UNKNOWN_ANSWER = "unknown"
# In place of a sitting's number: the one that the student was first seen in.
FIRST_SITTING = 0

_UNPACKED_BYTES = 100_000


class Snapshot(Struct, frozen=True, array_like=True):
    # Fingerprints by written question.
    answers: dict[str, str]
    credits: dict[str, float] = {}
    # Questions whose mark was given on Gradescope, which therefore holds its points.
    from_gradescope: tuple[str, ...] = ()
    carried: tuple[str, ...] = ()
    comment_digests: dict[str, str] = {}
    # The digits of the time of the student's last change.
    as_of: str = ""
    # Hashes of the student's ids and email. Gradescope does not always tell an autograder the id.
    keys: tuple[str, ...] = ()
    sitting: int | None = None
    variant: int | None = None
    # Whether the total also depends on what no sheet holds: an adjustment, an extension or a cap.
    needs_record: bool = False

    @property
    def is_damaged(self) -> bool:
        return UNKNOWN_ANSWER in self.answers.values()

    def held_comment(self, question: str, comment: str) -> bool:
        return _digest(comment) == self.comment_digests.get(question, "")

    def knew_of(self, time: str) -> bool:
        return _digits(time) <= self.as_of


def snapshot_cell(person: Person, attempt: Attempt, only: str | None = None) -> str:
    """`only` is the question of a row that has no other."""
    marks, history = attempt.marks, attempt.history
    answers = {only: attempt.answers[only]} if only else attempt.answers
    snapshot = Snapshot(
        {question: answer for question, answer in answers.items() if answer},
        {question: credit for question, credit in marks.credits.items() if question in answers},
        tuple(question for question in attempt.marked_on_gradescope if question in answers),
        tuple(marks.carried),
        {question: _digest(comment) for question, comment in marks.comments.items()},
        _digits(history.last_time),
        tuple(dict.fromkeys(map(hashed_key, own_keys(person)))),
        attempt.sitting,
        attempt.sittings_variant if attempt.variant is None else attempt.variant,
        bool(attempt.adjustments or attempt.extension or attempt.terms.cap is not None),
    )
    # Base 32 outlives a change of letter case, and zlib's checksum shows any other damage.
    packed = base64.b32encode(zlib.compress(msgspec.msgpack.encode(snapshot)))
    return f"v{SNAPSHOT_FORMAT}:{packed.decode().rstrip('=').lower()}"


def read_snapshot(cell: str, rubric: Rubric, first_rubric: Rubric) -> Snapshot:
    """A cell of format 1 lists its questions in the order of `first_rubric`."""
    parts = re.fullmatch(r"v(\d{1,4}):(.*)", cell.lower(), re.S)
    if parts and int(parts[1]) > SNAPSHOT_FORMAT:
        raise UserError("This sheet was exported by a newer attention-grader. Upgrade to read it.")
    try:
        if parts and int(parts[1]) == 1:
            return Snapshot(**snapshot_fields(parts[2], first_rubric), sitting=FIRST_SITTING)
        text = parts[2] if parts else ""
        unpacker = zlib.decompressobj()
        packed = base64.b32decode(text + "=" * (-len(text) % 8), casefold=True)
        unpacked = unpacker.decompress(packed, _UNPACKED_BYTES)
        return msgspec.msgpack.decode(unpacked if unpacker.eof else b"", type=Snapshot)
    except (ValueError, zlib.error, msgspec.DecodeError):
        return Snapshot({name: UNKNOWN_ANSWER for name, i in rubric.manual.items() if i.written})


def _digest(comment: str) -> str:
    """Spacing aside, because spreadsheets change line ends."""
    words = " ".join(comment.split())
    return digest(words.encode())[:8] if words else ""


def _digits(time: str) -> str:
    return re.sub(r"\D", "", time.removesuffix("+00:00"))
