"""The test files that Otter writes, as plain data, and the rubric that their points make."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from otter.test_files import ExceptionTestFile, OKTestFile, TestFile

from attention_grader.compiling.course import POINTS
from attention_grader.compiling.master.questions import scored_case
from attention_grader.compiling.master.reading import Master
from attention_grader.errors import Problems
from attention_grader.grading.bundle import ScoredQuestion
from attention_grader.grading.otter_tests.formats import examples_in
from attention_grader.scoring.rubric import Rubric, Section
from attention_grader.text import Text

_TEST_FILE = re.compile(r"tests/(.+)\.py")
# As Otter rounds a question's points.
_DECIMALS = 5


def scored_questions(master: Master, otter_files: Mapping[str, bytes]) -> list[ScoredQuestion]:
    """Those whose tests carry points, in the master's order."""
    files = {m[1]: text for name, text in otter_files.items() if (m := _TEST_FILE.fullmatch(name))}
    questions, problems = [], Problems()
    for name in (name for name in master.questions if name in files):
        try:
            questions.append(_question(files[name].decode()))
        except Exception as error:
            problems.add(master.questions[name].error(f"Otter cannot read its tests ({error})."))
    problems.stop_if_any()
    return [question for question in questions if points_of(question) > 0]


def points_of(question: ScoredQuestion) -> Decimal:
    return _exact(sum(case.weight for case in question.cases))


def _exact(points: float) -> Decimal:
    return Decimal(f"{Decimal(str(round(points, _DECIMALS))).normalize():f}")


def _question(text: str) -> ScoredQuestion:
    defined: dict[str, Any] = {}
    exec(text, defined)
    file: TestFile
    if defined["OK_FORMAT"]:
        file, source = OKTestFile.from_spec(defined["test"]), ""
    else:
        file = ExceptionTestFile.from_string(text)
        functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
        for function in functions:
            # Otter's own decorator is the outermost.
            del function.decorator_list[0]
        source = "\n\n".join(map(ast.unparse, functions))
    cases = tuple(map(scored_case, file.test_cases))
    for case in (case for case in cases if case.doctest):
        # It must be readable now, and not first on Gradescope.
        examples_in(case.doctest)
    return ScoredQuestion(file.name, source, cases, all_or_nothing=bool(file.all_or_nothing))


def settle_manual(master: Master, scored: Mapping[str, Decimal]) -> Iterator[str]:
    """Give each manual question its points. Yields what the instructor should know."""
    unstated, unscored = [], []
    for name, question in list(master.questions.items()):
        if question.manual and name in scored:
            # Otter gives the question's points to its tests.
            part = master.questions[f"{name}_manual"] = replace(question, name=f"{name}_manual")
            question.manual, part.points = False, 1
            yield f"The tests of {name} have its points. Its manual part, {part.name}, has 1 more."
        elif question.manual and question.points is None:
            question.points = 1
            unstated.append(name)
        elif name not in scored and not (question.manual and question.points):
            question.manual = False
            unscored.append(name)
    if unstated:
        yield f"These manual questions state no `points`, and have 1 each: {', '.join(unstated)}."
    if unscored:
        yield f"These have no points to earn, and are not graded: {', '.join(unscored)}."


def sections_of(master: Master, scored: Mapping[str, Decimal]) -> dict[str, Section]:
    manual = {name: _exact(q.points or 0) for name, q in master.questions.items() if q.manual}
    sections = {
        "autograded": Section(
            title=Text("Autograded questions", "自动评分题"),
            points=sum(scored.values(), Decimal()),
            questions=dict(scored),
            scored_by="autograder",
            visibility="visible",
        ),
        "manual": Section(
            title=Text("Manual questions", "人工评分题"),
            points=sum(manual.values(), Decimal()),
            questions=manual,
            scored_by="rubric",
            half_marks=True,
        ),
    }
    return {key: section for key, section in sections.items() if section.questions}


def disagreements(rubric: Rubric, own: Mapping[str, Section]) -> Iterator[str]:
    """Sections that the instructor wrote must hold the master's questions, and no others."""
    wanted = {name: each.scored_by for each in own.values() for name in each.questions}
    stated = {name: s.scored_by for s in rubric.sections.values() for name in s.questions}
    for name in (name for name in stated if name not in wanted):
        yield f"{POINTS} lists {name}, but the master has no such question with points. Remove it."
    for name, scorer in wanted.items():
        if stated.get(name) != scorer:
            yield f"{POINTS} must list {name} in a section with `scored_by: {scorer}`. Add it."
