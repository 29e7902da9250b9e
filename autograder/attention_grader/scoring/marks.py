"""One student's manual marks, as scoring sees them."""

import hashlib

from msgspec import Struct

from attention_grader.scoring.findings import Findings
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
    # Questions whose points Gradescope adds itself, so that `score` must leave them out.
    outlined: tuple[str, ...] = ()


def fingerprint(findings: Findings | None, question: str) -> str:
    """Identify the answer that a mark belongs to: its words and its probe, spacing aside."""
    written = findings.written.get(question, "") if findings else ""
    probe = findings.probes.get(question) if findings else None
    words = f"{written} \0 {probe.code if probe else ''}".split()
    return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:10]
