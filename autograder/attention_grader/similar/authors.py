"""Whose work is compared. A group is one author, and so is a student in all of their sittings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO

from scipy.cluster.hierarchy import DisjointSet

from attention_grader.classroom.facts import Submitted
from attention_grader.classroom.record import ClassRecord
from attention_grader.intake.models import Cell, Handout, Notebook, Person
from attention_grader.intake.stamp import find_stamps
from attention_grader.intake.written import written_answers
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.findings import Findings, Mistake
from attention_grader.similar.cell_ids import added_cells, id_passages
from attention_grader.similar.code import code_passages
from attention_grader.similar.course import Course, PaperKey, written_numbers
from attention_grader.similar.flow import Numbers
from attention_grader.similar.matching import FEW
from attention_grader.similar.mistakes import mistake_passages, mistakes_in
from attention_grader.similar.passages import Passage, titled
from attention_grader.similar.prose import wording_passage
from attention_grader.similar.trace_file import stored
from attention_grader.similar.wording import MESSAGES
from attention_grader.text import Text


@dataclass(eq=False)
class Script:
    """The submission that stands for an attempt."""

    people: list[Person]
    sitting: int
    variant: int | None
    mistakes: dict[Mistake, Text]
    # The variant that a roster gave its people, if that is another.
    assigned: int | None = None
    has_notebook: bool = True
    passages: list[Passage] = field(default_factory=list)
    added: list[Cell] = field(default_factory=list)
    # The variants that its cells say they were handed out in.
    stamped: set[int] = field(default_factory=set)
    # The numbers that it gives for each answer.
    answers: dict[str, Numbers] = field(default_factory=dict)

    @property
    def paper(self) -> PaperKey:
        return self.sitting, self.variant


Author = list[Script]


def read_authors(record: ClassRecord, course: Course, trace_file: IO[bytes]) -> list[Author]:
    reader = _Reader(record, course, trace_file)
    students = DisjointSet(record.entries.students())
    uploaders: dict[object, str] = {}
    scripts: dict[object, Script] = {}
    for student in record.entries.students():
        for attempt in record.standing(student).attempts:
            for each in record.submissions(student, attempt.sitting):
                students.merge(student, uploaders.setdefault(_upload(each), student))
            if attempt.work and attempt.work.is_gradable:
                standing = record.submission_of(student, attempt.sitting, attempt.work.key)
                if _upload(standing) not in scripts:
                    scripts[_upload(standing)] = reader.script(standing, attempt)
                script = scripts[_upload(standing)]
                script.people.append(record.entries.person(student))
    all_ids = {cell.id for script in scripts.values() for cell in script.added}
    at_hand = _numbers_at_hand(scripts.values(), course)
    authors: dict[str, Author] = defaultdict(list)
    for script in scripts.values():
        script.passages += id_passages(script.added, all_ids)
        script.passages += mistake_passages(
            script.mistakes, course.answer_names, at_hand[script.paper]
        )
        authors[students[script.people[0].id]].append(script)
    return list(authors.values())


def _numbers_at_hand(scripts: Iterable[Script], course: Course) -> dict[PaperKey, set[float]]:
    """Those of a paper's right answers, and of the wrong ones that are usual on any paper."""
    wrong = Counter(
        (name, numbers)
        for script in scripts
        for name, numbers in script.answers.items()
        if numbers != course.keys.get(script.paper, {}).get(name)
    )
    usual = {each for (_, numbers), count in wrong.items() if count >= FEW for each in numbers}
    found = {paper: usual.union(*key.values()) for paper, key in course.keys.items()}
    return defaultdict(usual.copy, found)


def _upload(submission: Submitted) -> object:
    """The same for a group's members, but not for two students who hand in one file."""
    given_for = submission.student if submission.given_at else None
    return submission.sitting, submission.origin, submission.content, given_for


class _Reader:
    def __init__(self, record: ClassRecord, course: Course, trace_file: IO[bytes]) -> None:
        self._record, self._course, self._trace_file = record, course, trace_file
        # Many cells are the same in many notebooks.
        self._by_source: dict[str, list[Passage]] = {}

    def script(self, submission: Submitted, attempt: Attempt) -> Script:
        course, findings = self._course, attempt.findings
        assert findings
        script = Script([], attempt.sitting, attempt.variant, mistakes_in(findings))
        script.has_notebook = submission.has_notebook
        script.assigned = attempt.assigned if attempt.has_anothers_paper else None
        build, _ = self._record.graded(submission)
        handout = course.handouts.get((build.id, findings.variant))
        if submission.has_notebook and handout:
            notebook = self._record.store.content(submission.content, Notebook)
            own = [cell for cell in notebook.cells if cell.source not in course.sources]
            script.passages += self._of_notebook(notebook, own, handout, attempt)
            # A file that only lay beside a loose notebook may be anyone's.
            if not (
                submission.handed_in.source == "files" and submission.origin.endswith(".ipynb")
            ):
                script.passages += self._of_helpers(notebook)
            script.added = added_cells(notebook.cells, course)
            script.answers = written_numbers(own, handout)
            if len(course.keys) > 1:
                stamps = (stamp for cell in notebook.cells for stamp in find_stamps(cell.source))
                script.stamped = {each.variant for each in stamps if each.name == handout.name}
        else:
            script.passages += self._of_findings(findings, attempt)
        return script

    def _of_notebook(
        self, notebook: Notebook, own: list[Cell], handout: Handout, attempt: Attempt
    ) -> Iterator[Passage]:
        course = self._course
        answers = written_answers(notebook.cells, handout).answers
        yield from self._answers(answers, attempt)
        for cell in own:
            if cell.kind == "code" and cell.id not in course.set_up_ids:
                yield from self._code(cell.source)
            elif cell.kind != "code" and cell.id not in course.ids:
                lines = cell.source.split("\n")
                text = "\n".join(line for line in lines if line.strip() not in course.lines).strip()
                if text and not any(text in answer for answer in answers.values()):
                    yield self._wording(MESSAGES("other_text"), text)

    def _of_helpers(self, notebook: Notebook) -> Iterator[Passage]:
        for name, content in notebook.helpers.items():
            if name.endswith(".py"):
                yield from self._code(content.decode(errors="replace").replace("\r", ""))

    def _of_findings(self, findings: Findings, attempt: Attempt) -> Iterator[Passage]:
        """All that is known of a notebook that the record does not hold."""
        yield from self._answers(findings.written, attempt)
        for probe in findings.probes.values():
            yield from self._code(probe.code)

    def _code(self, source: str) -> list[Passage]:
        if source not in self._by_source:
            course = self._course
            passages = code_passages(source, course.vocabulary, course.answer_names)
            self._by_source[source] = [
                stored(each, self._trace_file)
                for each in passages
                if (each.traces.size or each.prose) and each.title.en not in course.functions
            ]
        return self._by_source[source]

    def _answers(self, answers: dict[str, str], attempt: Attempt) -> Iterator[Passage]:
        for question, text in answers.items():
            item = attempt.rubric.manual.get(question)
            yield self._wording(item.title if item else titled(question), text)

    def _wording(self, title: Text, text: str) -> Passage:
        return stored(wording_passage(title, text), self._trace_file)
