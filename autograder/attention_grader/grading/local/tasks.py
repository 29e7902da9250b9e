"""What the tasks of a batch start from, and what each gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from attention_grader.classroom.entries import Entries
from attention_grader.classroom.facts import Graded
from attention_grader.classroom.store import Packed, pack
from attention_grader.grading.bundle import Bundle
from attention_grader.grading.carried import Identity, earlier_work
from attention_grader.grading.rebuilds import Rebuilds
from attention_grader.intake.upload import Submission
from attention_grader.scoring.findings import Findings


@dataclass
class TaskResult:
    """What the record is to know of one notebook, or of an upload that holds none."""

    content: str
    has_notebook: bool
    notebook: Identity = field(default_factory=Identity)
    # None where the record has it already.
    graded: Graded | None = None
    packed: list[Packed] = field(default_factory=list)
    # Why no sandbox could be started for it.
    no_sandbox: str = ""
    was_carried: bool = False
    # Earlier submissions on Gradescope, with their times.
    earlier: list[tuple[datetime, "TaskResult"]] = field(default_factory=list)
    # Of an upload that was read: its key from `known_uploads.with_key`, and its variant.
    key: str = ""
    variant: int | None = None


@dataclass(frozen=True)
class Setting:
    """What is the same for all of a batch's tasks."""

    out: Path
    entries: Entries
    sitting: int
    builds: Rebuilds
    confined: bool
    # For the sandbox's probe.
    hidden: Sequence[Path]
    # The zip is an older build that is new to the record, and may fit some notebooks better.
    looks_back: bool = False
    # The zip that was given, by the digest of its data files.
    origins: Mapping[str, Path] = field(default_factory=dict)

    def is_settled(self, content: str) -> bool:
        present = self.builds.present.build.id
        return not self.looks_back and self.entries.is_graded(content, self.sitting, present)

    def known_content(self, entries: Sequence[str], identity: Identity) -> str | None:
        """The stored notebook, if one of these entries has handed it in for this sitting before."""
        own = (self.entries.by_id[entry] for entry in entries if entry in self.entries.by_id)
        for old in (old for entry in own for old in entry.submissions if old.has_notebook):
            if (old.sitting, old.digest) == (self.sitting, identity.digest):
                return old.content
        return None

    def earlier_results(
        self, submission: Submission, variant: int | None
    ) -> list[tuple[datetime, TaskResult]]:
        bundle = self.builds.present
        return [
            (time, findings_alone(carried.findings, bundle, carried.notebook))
            for time, carried in earlier_work(bundle, submission, variant)
        ]


def findings_alone(
    findings: Findings, bundle: Bundle, notebook: Identity | None = None
) -> TaskResult:
    packed = pack(findings)
    graded = Graded(
        packed.digest, bundle.build.id, packed.digest, findings.status == "grader-fault"
    )
    return TaskResult(packed.digest, False, notebook or Identity(), graded, [packed])
