"""One student's manual marks, as scoring sees them."""

from msgspec import Struct

from attention_grader.scoring.answer_text import code_cells, figure_names, replace_figures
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
    """Identify the answer that a mark belongs to: its words, its probe, its code cells and figures.

    Spacing means nothing in prose, but indenting one line can mend code. A mark belongs to every
    answer whose fingerprint starts with the mark's, so an empty one fits any answer, and one that
    was given before figures were stored still stands.
    """
    written = findings.written.get(question, "") if findings else ""
    probe = findings.probes.get(question) if findings else None
    code = probe.code if probe else ""
    words = " ".join(f"{replace_figures(written)} \0 {code}".split())
    rest = "\n".join([*code_cells(written), *figure_names(written)])
    return _short(words, 10) + _short(_layout(code), 6) + (rest and _short(_layout(rest), 10))


def _layout(code: str) -> str:
    return "\n".join(filter(None, map(str.rstrip, code.splitlines())))


def _short(text: str, length: int) -> str:
    return digest(text.encode(errors="replace"))[:length]


def answer_fingerprints(rubric: Rubric, findings: Findings | None) -> dict[str, str]:
    """What a mark given now would belong to, for each manual question."""
    return {
        question: fingerprint(findings, question) if item.written else ""
        for question, item in rubric.manual.items()
    }
