"""Reading Gradescope's Download Grades, and the CSV per question of Export Evaluations."""

import re
from decimal import Decimal
from pathlib import PurePath

from attention_grader.classroom.keys import SUBMISSION_PREFIX, lost_digits, typed_key
from attention_grader.intake.models import Person
from attention_grader.marking.rows import Reading, Row
from attention_grader.scoring.rubric import Rubric
from attention_grader.tables.cells import Table, column_key, fold, number, quoted
from attention_grader.text import LANGUAGES

AUTOGRADER = "autograder"

_GRADES_KEYS = {"totalscore", "maxpoints"}
_EVALUATIONS_KEYS = {"assignmentsubmissionid", "score"}
_SUBMISSION_KEYS = ("submissionid", "assignmentsubmissionid")
# "2: Diagnosis 1 (0.4 pts)", or "2 (0.4 pts)" for a question without a title.
_QUESTION_HEADING = re.compile(r"(?P<title>.*?) ?\((?P<points>\d+(?:[.,]\d+)?) pts?\)")


class GradescopeExport:
    def __init__(self, table: Table, rubric: Rubric, reading: Reading) -> None:
        self.table = table
        self.rubric = rubric
        self.reading = reading
        self.points = rubric.manual_points
        self.positions: dict[str, int] = {}

    def is_header(self, keys: list[str]) -> bool:
        return _GRADES_KEYS.issubset(keys) or _EVALUATIONS_KEYS.issubset(keys)

    def read(self, header: int) -> None:
        keys = [column_key(heading) for heading in self.table.rows[header]]
        self.positions = {key: keys.index(key) for key in keys}
        evaluations = _EVALUATIONS_KEYS.issubset(keys)
        questions = self._evaluated_question() if evaluations else self._graded_questions(header)
        for index in range(header + 1, len(self.table.rows)):
            if not self._is_trailer(index):
                self._read_row(index, questions, with_comment=evaluations)

    def _is_trailer(self, index: int) -> bool:
        """A legend such as "Point Values", or a sum: it has no email, status or submission."""
        submitted = any(number(self._cell(index, key)) is not None for key in _SUBMISSION_KEYS)
        return not (submitted or "@" in self._cell(index, "email") or self._cell(index, "status"))

    def _evaluated_question(self) -> dict[str, int]:
        title = PurePath(self.table.filename).stem
        question = self._question_titled(f"{title} {self.table.worksheet or ''}")
        if question is None and AUTOGRADER not in fold(title):
            self.reading.problems.append(
                f"{self.table.name}: the file's name does not say which question it holds. "
                f"Name it after one, as in {next(iter(self.points), '')}.csv, or leave it out."
            )
        return {question: self.positions["score"]} if question else {}

    def _graded_questions(self, header: int) -> dict[str, int]:
        headings = self.table.rows[header]
        worth = {
            column: number(match["points"])
            for column, heading in enumerate(headings)
            if (match := _QUESTION_HEADING.fullmatch(fold(heading)))
            and AUTOGRADER not in match["title"]
        }
        titled = {column: self._question_titled(headings[column]) for column in worth}
        if not any(titled.values()) and list(worth.values()) == list(self.points.values()):
            self.reading.notes.append(f"{self.table.name}: questions were matched by their order.")
            return dict(zip(self.points, worth, strict=True))
        if not worth:
            self.reading.complain(
                self.table, header, "this Gradescope export has no manually graded questions."
            )
        questions: dict[str, int] = {}
        for column, question in titled.items():
            heading = quoted(headings[column])
            if question is None or question in questions:
                problem = f"cannot tell which question {heading} is. Put its name in the heading"
                problem += f" ({', '.join(self.points)}), or delete the column."
            elif worth[column] != self.points[question]:
                problem = f"{heading} is worth {self.points[question]} in the rubric. "
                problem += "Make Gradescope's outline and rubrics/ agree."
            else:
                questions[question] = column
                continue
            self.reading.complain(self.table, header, problem)
        return questions

    def _question_titled(self, title: str) -> str | None:
        """The one question that the title names: by key, or failing that by its own title."""
        by_key, by_title = set(), set()
        for section in self.rubric.sections.values():
            for place, question in enumerate(section.questions, 1):
                if item := self.rubric.manual.get(question):
                    numbered = [f"{section.title[language]} {place}" for language in LANGUAGES]
                    if any(_mentions(title, name) for name in [question, *numbered]):
                        by_key.add(question)
                    if any(_mentions(title, item.title[language]) for language in LANGUAGES):
                        by_title.add(question)
        found = by_key or by_title
        return found.pop() if len(found) == 1 else None

    def _read_row(self, index: int, questions: dict[str, int], *, with_comment: bool) -> None:
        marks = {}
        for question, column in questions.items():
            if cell := self.table.cell(index, column):
                earned, worth = number(cell), self.points[question]
                if earned is not None and 0 <= earned <= worth:
                    marks[question] = float(earned / worth if worth else Decimal(1))
                else:
                    problem = f"{question} is {quoted(cell)}, not from 0 to {worth} points."
                    self.reading.complain(self.table, index, f"{problem} Mend it on Gradescope.")
        comment = self._cell(index, "comments") if with_comment else ""
        comments = dict.fromkeys(questions, comment) if comment else {}
        if not marks and not comments:
            return
        names = self._names(index)
        if not names:
            self.reading.complain(self.table, index, "the row has no SID, email or submission id.")
            return
        full_name = " ".join(self._cell(index, key) for key in ("firstname", "lastname", "name"))
        sid, email = (self._cell(index, key) for key in ("sid", "email"))
        self.reading.add(
            Row(
                self.table.name,
                index + 1,
                names,
                marks,
                comments,
                from_gradescope=tuple(marks),
                marker=self._cell(index, "grader"),
                person=Person("", full_name.strip(), sid if sid in names else "", email),
            )
        )

    def _names(self, index: int) -> tuple[str, ...]:
        names = [self._cell(index, "email"), self._cell(index, "sid")]
        submissions = (self._cell(index, key) for key in _SUBMISSION_KEYS)
        names += [SUBMISSION_PREFIX + submission for submission in submissions if submission]
        return tuple(name for name in names if name and not lost_digits(typed_key(name)))

    def _cell(self, index: int, key: str) -> str:
        return self.table.cell(index, self.positions.get(key))


def _mentions(title: str, name: str) -> bool:
    """Whatever the spacing and punctuation. "Oral 1" is not in "Oral 10"."""
    words = re.findall(r"[^\W\d_]+|\d+", fold(name))
    return bool(words and re.search(r"[\W_]*".join(words) + r"(?!\d)", fold(title)))
