"""The master's questions, matched with the rubric and compiled into plain data."""

import ast
import inspect
import math
from decimal import Decimal

from msgspec.structs import replace
from otter.test_files import ExceptionTestFile, TestCase

from attention_grader.compiling.assign import Edition
from attention_grader.compiling.course import MASTER, POINTS
from attention_grader.compiling.judge_code import IMPORT_RULE, foreign_imports
from attention_grader.compiling.master import Master, MasterQuestion
from attention_grader.compiling.rubric_files import plain
from attention_grader.compiling.yaml_files import field_error
from attention_grader.grading.bundle import Case, Question
from attention_grader.scoring.rubric import Rubric
from attention_grader.text import Language


def check_against_rubric(master: Master, rubric: Rubric) -> None:
    """Every question of the rubric is in the master, and is scored as the master has it."""
    for key, section in rubric.sections.items():
        for name, points in section.questions.items():
            question = master.questions.get(name)
            if question is None:
                raise field_error(
                    POINTS,
                    f"sections.{key}.questions.{name}",
                    f"{MASTER} has no question of that name. Add it there, or correct it here.",
                )
            if question.manual != (section.scored_by == "rubric"):
                raise question.error(
                    f"{POINTS} has it scored by the {section.scored_by}. Set `manual: "
                    f"{str(not question.manual).lower()}`, or move it to another section."
                )
            if not question.manual and not question.tests:
                raise question.error("it has no tests, so nobody could earn its points. Add one.")
            if question.points is not None:
                _check_points(question, question.points, points)
            if question.test_points > points:
                _check_points(question, question.test_points, points)
    for question in master.questions.values():
        if question.manual and question.name not in rubric.manual_points:
            raise question.error(f"no section of {POINTS} lists it. Add it to one, with points.")


def compile_questions(editions: dict[Language, Edition], rubric: Rubric) -> tuple[Question, ...]:
    """The tests that carry points. The rest run only in the student's own notebook."""
    points = rubric.points_scored_by("autograder")
    questions = []
    for name in editions["en"].tests:
        english, chinese = (
            _compile(edition.master.questions[name], edition.tests[name], points.get(name))
            for edition in (editions["en"], editions["zh"])
        )
        if english.cases:
            questions.append(replace(english, chinese=None if chinese == english else chinese))
    return tuple(questions)


def _compile(question: MasterQuestion, test_file: str, points: Decimal | None) -> Question:
    compiled = ExceptionTestFile.from_string(test_file)
    _check_weights(question, compiled, points)
    tests = dict(zip(question.tests, compiled.test_cases, strict=True))
    for name, test in tests.items():
        if test.points or (compiled.all_or_nothing and points):
            _check_imports(question, name)
    if compiled.all_or_nothing and points:
        return _as_one_test(question, tests)
    cases = tuple(
        Case(
            function=name,
            hidden=test.hidden,
            weight=float(test.points),
            title=inspect.getdoc(test.body.test_func) or "",
            success_message=test.success_message or "",
            failure_message=test.failure_message or "",
        )
        for name, test in tests.items()
        if test.points
    )
    # The instructor's own text, since what Otter unparses on a new Python may not run on 3.10.
    source = "\n\n".join(question.tests[case.function] for case in cases)
    return Question(question.name, source, cases)


def _as_one_test(question: MasterQuestion, tests: dict[str, TestCase]) -> Question:
    """Otter's `all_or_nothing`: one test that calls all the others."""
    takes = {
        name: inspect.signature(test.body.test_func).parameters for name, test in tests.items()
    }
    parameters = dict.fromkeys(name for names in takes.values() for name in names)
    if "chapter" in parameters:
        raise question.error(
            "tests that take `chapter` give credit one by one. Remove `all_or_nothing`."
        )
    calls = "".join(f"\n    {name}({', '.join(names)})" for name, names in takes.items())
    source = "\n\n".join(
        (*question.tests.values(), f"def all_tests({', '.join(parameters)}):{calls}")
    )
    hidden = any(test.hidden for test in tests.values())
    return Question(question.name, source, (Case("all_tests", hidden, weight=1),))


def _check_imports(question: MasterQuestion, test: str) -> None:
    for statement in foreign_imports(question.tests[test]):
        raise question.error(f"{test} has `{ast.unparse(statement)}`. {IMPORT_RULE}.")


def _check_weights(
    question: MasterQuestion, compiled: ExceptionTestFile, points: Decimal | None
) -> None:
    total = compiled.possible
    if points is None:
        if total and question.manual:
            raise question.error("it is marked by hand, so give each of its tests `points: 0`.")
        if total:
            raise question.error(
                f"no section of {POINTS} lists it. Add it to one, with points; "
                "or give each of its tests `points: 0` if it only guides students."
            )
    elif not total:
        raise question.error("all its tests have `points: 0`. Remove that line from one.")
    elif question.points is not None or question.test_points:
        _check_points(question, total, points)


def _check_points(question: MasterQuestion, stated: float, points: Decimal) -> None:
    if not math.isclose(stated, points, abs_tol=1e-9):
        raise question.error(
            f"its `points` come to {stated:g}, but {POINTS} gives it {plain(points)}. "
            "Make them agree, or leave points out of the master."
        )
