"""What `grade` shows in the terminal: a progress bar, then a summary table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from attention_grader.classroom.facts import Submitted
from attention_grader.classroom.record import ClassRecord
from attention_grader.grading.batch import Outcome
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Work
from attention_grader.scoring.findings import Status
from attention_grader.scoring.score import Verdict
from attention_grader.text import counted, for_terminal, moment

_Item = TypeVar("_Item")
# A larger class is summed up, and only those who were not graded are listed.
_LISTED = 40
_PIPED_WIDTH = 120


@dataclass(frozen=True)
class _Line:
    student: str
    status: Status
    sections: dict[str, Fraction | None]
    total: Fraction
    verdict: Verdict
    first_mistake: str


class Display:
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)
        if not self._console.is_terminal:
            self._console.width = _PIPED_WIDTH
        self._lines: list[_Line] = []
        self._kept = 0
        # Students whose standing notebook this build has not graded.
        self.ungraded_by_build: list[str] = []

    def say(self, *lines: str) -> None:
        for line in lines:
            print(for_terminal(line).replace("\n", " "), flush=True)

    def track(self, items: Iterable[_Item], title: str, count: int) -> Iterable[_Item]:
        if not (count and self._console.is_terminal):
            return items
        from rich.progress import track  # Slow to import, and of no use in a pipe.

        # No refreshing thread: a worker forked while it held a lock would never get that lock.
        return track(items, title, count, auto_refresh=False, console=self._console, transient=True)

    def summarise(self, record: ClassRecord, outcome: Outcome, warnings: Sequence[str]) -> None:
        """The table of those who came in this run, and a line for all that needs a look."""
        arrived: dict[str, dict[str, str]] = defaultdict(dict)
        for upload, content in outcome.uploads:
            for entry in upload.people:
                arrived[record.entries.student_of(entry)][content] = upload.submission.origin
        notes: list[str] = []
        for student in record.entries.students():
            own = record.submissions(student, outcome.sitting)
            is_behind = any(record.graded(each)[0].id != outcome.build for each in own)
            if student not in arrived and not is_behind:
                continue
            attempt = record.standing(student).in_sitting(outcome.sitting)
            notes += (
                f"{student}: {note}"
                for note in _left_aside(record, own, arrived.get(student, {}), attempt)
            )
            if attempt and attempt.work:
                notes += (
                    f"{student}: {note}" for note in self._about(record, own, attempt, outcome)
                )
            if student in arrived and attempt:
                self._lines.append(_line(student, attempt))
            elif student in arrived:
                self._kept += 1
        if self._lines:
            self._console.print(_table(list(record.rubric(outcome.sitting).sections), self._lines))
        if outcome.carried:
            notes.append(f"Took {counted(outcome.carried, 'result')} from Gradescope's own run.")
        if outcome.regraded:
            notes.append(f"Regraded {counted(outcome.regraded, 'other stored notebook')}.")
        self.say(*notes, *warnings, *outcome.remarks)

    def close(self, out: Path) -> None:
        parts = []
        if self._lines:
            parts.append(f"{_counts(line.status for line in self._lines)}.")
            parts.append(f"Verdicts: {_counts(line.verdict for line in self._lines)}.")
        if self._kept:
            parts.append(f"{self._kept} left as they were in another sitting.")
        self.say(" ".join([*parts, f"Results are in {out}"]))

    def _about(
        self, record: ClassRecord, own: Sequence[Submitted], attempt: Attempt, outcome: Outcome
    ) -> Iterator[str]:
        assert attempt.work
        late, standing = attempt.lateness, _submission_of(attempt.work, own)
        if attempt.work.findings.status == "grader-fault":
            self.ungraded_by_build.append(standing.student)
        elif attempt.work.is_gradable and record.graded(standing)[0].id != outcome.build:
            tried = record.entries.graded[standing.content].get(outcome.build)
            if tried:
                self.ungraded_by_build.append(standing.student)
            yield "keeps the result and the rubric of an earlier build, because " + (
                "the grader failed with this one."
                if tried
                else "their notebook lacks a question that was added since."
                if standing.has_notebook
                else "their notebook is not stored. Grade its download again."
            )
        if late.days and late.time:
            cost = f", {_number(attempt.score.penalty)} off" if late.penalty else ""
            yield f"{counted(late.days, 'day')} late ({moment(late.time)}){cost}."
        elif late.flagged:
            yield "flagged as late, with no time to charge it by."
        if attempt.beaten:
            yield "the late resubmission does not beat the punctual one, which counts."
        for question in attempt.stale_adjustments:
            yield f"the adjustment of {question} is stale, as the code or question has changed."


def _left_aside(
    record: ClassRecord, own: Sequence[Submitted], arrived: dict[str, str], attempt: Attempt | None
) -> Iterator[str]:
    """Why each of this run's uploads that is not the student's graded work is not."""
    by_content = {each.content: each for each in own}
    shown = [each.work for each in (attempt, attempt and attempt.beaten) if each and each.work]
    standing = {_submission_of(work, own).content for work in shown}
    for content, origin in arrived.items():
        if content not in by_content:
            continue
        work, name = record.work(by_content[content]), origin.rpartition("/")[2]
        found = work.findings
        problem = found.fault or (found.problem.en if found.problem else "")
        if content in standing:
            yield from filter(None, [problem])
        elif not work.is_gradable:
            yield f"{name} replaces nothing. {problem or 'It is the untouched handout.'}"
        elif shown and _submission_of(shown[0], own).given_at:
            yield f"{name} is no later than the file that was given with --as, which stands."
        else:
            yield f"{name} is earlier than the submission that stands. --as would put it first."


def _submission_of(work: Work, own: Sequence[Submitted]) -> Submitted:
    key = (work.digest, work.origin, work.time)
    return next(s for s in reversed(own) if (s.digest, s.origin, s.handed_in.time) == key)


def _line(student: str, attempt: Attempt) -> _Line:
    result = attempt.score
    return _Line(
        student,
        attempt.findings.status if attempt.findings else "unreadable",
        {key: part.score for key, part in result.sections.items()},
        result.total,
        result.verdict,
        result.mistakes[0].mistake.family if result.mistakes else "",
    )


def _table(sections: list[str], lines: list[_Line]) -> Table:
    table = Table("student", *sections, "total", "verdict", "first mistake", box=box.SIMPLE_HEAD)
    for line in lines if len(lines) <= _LISTED else ():
        scores = map(_number, (*map(line.sections.get, sections), line.total))
        remark = line.first_mistake if line.status == "graded" else f"({line.status})"
        table.add_row(Text(for_terminal(line.student)), *scores, line.verdict, remark)
    graded = [line for line in lines if line.status == "graded"]
    if len(graded) > 1:
        columns = [[line.sections.get(key) for line in graded] for key in sections]
        means = [*map(_mean, columns), _mean(line.total for line in graded)]
        table.add_row(f"mean of {len(graded)}", *map(_number, means), style="bold")
    return table


def _mean(scores: Iterable[Fraction | None]) -> Fraction | None:
    known = [score for score in scores if score is not None]
    return sum(known, Fraction()) / len(known) if known else None


def _number(score: Fraction | None) -> str:
    return "-" if score is None else f"{round(float(score), 4):g}"


def _counts(values: Iterable[str]) -> str:
    return ", ".join(f"{count} {value}" for value, count in Counter(values).most_common())
