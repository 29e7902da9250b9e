"""What grading found in one submission, before any points are counted."""

from functools import lru_cache
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from attention_grader.text import Language, Text

Status = Literal["graded", "unreadable", "wrong-variant", "grader-fault"]
UNKNOWN_FAMILY = "unknown"


class Rank:
    """How sure a mistake's cause is. Feedback lists the lowest first."""

    NAMED = 0
    LIKELY = 1
    UNKNOWN = 2
    # An ordinary Otter test says only that it failed.
    FAILED_TEST = 9


class Exhibit(Struct, frozen=True, omit_defaults=True):
    """A labelled piece of preformatted text: an input, or what came out."""

    label: Text
    value: str


class Mistake(Struct, frozen=True, omit_defaults=True):
    """One cause. Equal mistakes from several tests are reported once."""

    family: str
    message: Text
    exhibits: tuple[Exhibit, ...] = ()
    rank: int = Rank.NAMED


class Heatmap(Struct, frozen=True, omit_defaults=True):
    """A matrix of values in [0, 1]. None stands for a value that is not finite."""

    title: Text
    rows: tuple[tuple[float | None, ...], ...]
    # Shown once, above and below the heatmaps that stand side by side.
    heading: Text | None = None
    legend: Text | None = None


class Choice(Struct, frozen=True, omit_defaults=True):
    """A multiple-choice item as it was asked, for the class report."""

    item: str
    prompt: Text
    options: dict[str, Text]
    key: str
    chosen: str | None
    # For a computed item: the misconception behind each wrong letter.
    misconceptions: dict[str, str] = {}
    # As in `judging.quiz.QuizItem`.
    void: bool = False
    accepted: tuple[str, ...] = ()

    def __hash__(self) -> int:
        return hash((self.prompt, *self.options.values(), self.chosen))


class Outcome(Struct, frozen=True, omit_defaults=True):
    """What a hidden test returns. `credit` is the share of its points, from 0 to 1."""

    credit: float
    title: Text
    mistakes: tuple[Mistake, ...] = ()
    remarks: tuple[Text, ...] = ()
    # A missing or malformed answer, or a slip, with a line for each cause. Shown at once, so it
    # must not depend on the key.
    form_problem: Text | None = None
    choice: Choice | None = None
    heatmaps: tuple[Heatmap, ...] = ()

    @property
    def own_credit(self) -> float:
        """Without what was given after the exam, for a void item or an option accepted too."""
        return float(self.choice.chosen == self.choice.key) if self.choice else self.credit


class TestResult(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    __test__ = False

    question: str
    name: str
    # Its share of the question's points is its weight over the question's total weight.
    weight: float
    outcome: Outcome
    # An ordinary hidden test stays hidden until publication, whatever its section shows.
    withheld: bool = False


class ProbeRun(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """A probe tried on one version of the function under suspicion."""

    version: Text
    buggy: bool
    objected: bool
    printed: str = ""
    error: str = ""


class Probe(Struct, frozen=True, omit_defaults=True):
    """A diagnosis probe: evidence for the marker, never a score."""

    name: str
    code: str
    summary: Text
    runs: tuple[ProbeRun, ...] = ()
    # The slip that kept it from running.
    form_problem: Text | None = None


class Findings(Struct, frozen=True, omit_defaults=True):
    status: Status
    language: Language
    variant: int
    notebook: str | None = None
    # Why the status is not `graded`.
    problem: Text | None = None
    # For `grader-fault`: what broke. It may quote a key, so students never see it.
    fault: str = ""
    # Always visible: which cell failed, which file was chosen.
    notes: tuple[Text, ...] = ()
    tests: tuple[TestResult, ...] = ()
    # Markdown answers and probes by manual question, such as `diagnosis_1`.
    written: dict[str, str] = {}
    probes: dict[str, Probe] = {}
    # Something a person should look at: a stopped cell, a choice between notebooks.
    needs_a_look: bool = False


class _RawProbe(Probe, frozen=True):
    runs: Raw = Raw(b"[]")  # type: ignore[assignment]


class _RawFindings(Findings, frozen=True):
    tests: tuple[Raw, ...] = ()  # type: ignore[assignment]
    probes: dict[str, _RawProbe] = {}  # type: ignore[assignment]


_FINDINGS = msgspec.json.Decoder(_RawFindings)
_decode_test = lru_cache(1024)(msgspec.json.Decoder(TestResult).decode)
_decode_runs = lru_cache(256)(msgspec.json.Decoder(tuple[ProbeRun, ...]).decode)


def decode_findings(encoded: bytes) -> Findings:
    """Equal tests and runs become one object, so a class's are scored and worded only once."""
    found = _FINDINGS.decode(encoded)
    fields = msgspec.structs.asdict(found)
    fields["tests"] = (*map(_decode_test, map(bytes, found.tests)),)
    fields["probes"] = {
        question: Probe(p.name, p.code, p.summary, _decode_runs(bytes(p.runs)), p.form_problem)
        for question, p in found.probes.items()
    }
    return Findings(**fields)
