"""One student's manual marks, as scoring sees them."""

from msgspec import Struct

from attention_grader.scoring.findings import Findings
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.stored import digest
from attention_grader.text import Text

# The question under which the comment on the whole submission is kept.
WHOLE_SUBMISSION = ""


class Marks(Struct, frozen=True):
    # The share of each question's points, from 0 to 1. Blank and stale marks are absent.
    credits: dict[str, float] = {}
    # Questions whose mark was given to an answer that has since changed.
    stale: tuple[str, ...] = ()
    # By question, or under `WHOLE_SUBMISSION`.
    comments: dict[str, str] = {}
    # Why marks that exist are held back, as when a group's members were marked differently.
    held_back: Text | None = None
    # For those of `credits` that were earned in an earlier sitting: its number.
    carried: dict[str, int] = {}


def fingerprint(findings: Findings | None, question: str) -> str:
    """Identify the answer that a mark belongs to: its words, then the layout of its probe.

    Spacing means nothing in prose, but indenting one line can mend a probe. A mark belongs to
    every answer whose fingerprint starts with the mark's, so an empty one fits any answer.
    """
    written = findings.written.get(question, "") if findings else ""
    probe = findings.probes.get(question) if findings else None
    code = probe.code if probe else ""
    words = " ".join(f"{written} \0 {code}".split())
    layout = "\n".join(filter(None, map(str.rstrip, code.splitlines())))
    return digest(words.encode(errors="replace"))[:10] + digest(layout.encode(errors="replace"))[:6]


def answer_fingerprints(rubric: Rubric, findings: Findings | None) -> dict[str, str]:
    """What a mark given now would belong to, for each manual question."""
    return {
        question: fingerprint(findings, question) if item.written else ""
        for question, item in rubric.manual.items()
    }
