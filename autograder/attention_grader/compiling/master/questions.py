"""The master's questions, matched with the rubric and compiled into plain data."""

import ast
import inspect
import math
import re
from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace
from otter.test_files import ExceptionTestFile, TestCase

from attention_grader.compiling.course import BANK, POINTS
from attention_grader.compiling.master.assign import Edition
from attention_grader.compiling.master.reading import Master, MasterQuestion
from attention_grader.compiling.quiz.bank import Bank
from attention_grader.compiling.sources.code import IMPORT_RULE, foreign_imports
from attention_grader.compiling.sources.yaml_files import YamlFiles
from attention_grader.errors import Problems, UserError
from attention_grader.grading.bundle import ScoredCase, ScoredQuestion
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.loading import ENTRY
from attention_grader.numerals import figure
from attention_grader.scoring.rubric import Rubric
from attention_grader.text import Language

# A test whose feedback states the right answer.
_KEYED = re.compile(r"\bchapter\.(quiz|shape|hand)\(")


def check_against_rubric(master: Master, rubric: Rubric, files: YamlFiles) -> Iterator[UserError]:
    """Every question of the rubric is in the master, and is scored as the master has it."""
    for key, section in rubric.sections.items():
        for name, points in section.questions.items():
            question = master.questions.get(name)
            if question is None:
                yield files.error(
                    POINTS,
                    f"sections.{key}.questions.{name}",
                    f"{master.path} has no such question. Add it there, or correct it here.",
                )
            elif question.manual != (section.scored_by == "rubric"):
                yield question.error(
                    f"{POINTS} has it scored by the {section.scored_by}. Set `manual: "
                    f"{str(not question.manual).lower()}`, or move it to another section."
                )
            elif not question.manual and not question.tests:
                yield question.error("it has no tests, so nobody could earn its points. Add one.")
            elif question.points is not None and not _agree(question.points, points):
                yield _points_error(question, question.points, points)
            elif question.test_points > points and not _agree(question.test_points, points):
                yield _points_error(question, question.test_points, points)
    for question in master.questions.values():
        if question.manual and question.name not in rubric.question_points:
            yield question.error(f"no section of {POINTS} lists it. Add it to one, with points.")


def check_declared(master: Master, chapter: Chapter, bank: Bank) -> Iterator[UserError]:
    """Whatever a test asks `chapter` for is declared."""
    steps = [name for derivation in chapter.derivations for name in derivation.names]
    declared = {
        "evidence": list(chapter.pieces),
        "quiz": list(bank.questions),
        "shape": [name for each in chapter.all_shapes for name in each.names],
        "hand": [*steps, *bank.questions],
    }
    for question in master.questions.values():
        sources = (source for source in question.tests.values() if "chapter." in source)
        for node in (node for source in sources for node in ast.walk(ast.parse(source))):
            match node:
                case ast.Call(ast.Attribute(ast.Name("chapter"), kind), [ast.Constant(name)]):
                    if kind not in declared:
                        yield question.error(f"`chapter` has only {', '.join(declared)}. Use one.")
                    elif name not in declared[kind]:
                        home = BANK if kind == "quiz" else ENTRY
                        yield question.error(
                            f"`{ast.unparse(node)}` names nothing in {home}, which has: "
                            f"{', '.join(declared[kind]) or 'none'}. Declare it, or correct it."
                        )


def compile_questions(
    editions: dict[Language, Edition], rubric: Rubric
) -> tuple[ScoredQuestion, ...]:
    """The tests that carry points. The rest run only in the student's own notebook."""
    points = rubric.points_scored_by("autograder")
    questions, problems = [], Problems()
    for name in next(iter(editions.values())).tests:
        with problems.noting():
            compiled = {
                language: _compile(each.master.questions[name], each.tests[name], points.get(name))
                for language, each in editions.items()
            }
            main, chinese = compiled.get("en") or compiled["zh"], compiled.get("zh")
            if main.cases:
                questions.append(replace(main, chinese=None if chinese == main else chinese))
    problems.stop_if_any()
    return tuple(_withholding_keys(questions, rubric))


def scored_case(test: TestCase) -> ScoredCase:
    """One of Otter's tests, a function or in the OK format, as plain data."""
    function = getattr(test.body, "test_func", None)
    return ScoredCase(
        function=function.__name__ if function else test.name,
        hidden=bool(test.hidden),
        weight=float(test.points),
        title=(function and inspect.getdoc(function)) or "",
        success_message=str(test.success_message or ""),
        failure_message=str(test.failure_message or ""),
        doctest="" if function else test.body,
    )


def _withholding_keys(questions: list[ScoredQuestion], rubric: Rubric) -> Iterator[ScoredQuestion]:
    """A visible section of keyed answers alone is practice. Beside code, they stay hidden."""
    keyed = {question.name for question in questions if _KEYED.search(question.source)}
    visible = (each.questions for each in rubric.sections.values() if each.visibility == "visible")
    withheld = {
        name for names in visible if not keyed >= names.keys() for name in keyed & names.keys()
    }
    return (replace(each, withheld=each.name in withheld) for each in questions)


def _compile(question: MasterQuestion, test_file: str, points: Decimal | None) -> ScoredQuestion:
    compiled = ExceptionTestFile.from_string(test_file)
    _check_weights(question, compiled, points)
    tests = dict(zip(question.tests, compiled.test_cases, strict=True))
    all_or_nothing = bool(compiled.all_or_nothing and points)
    for name, test in tests.items():
        takes_chapter = "chapter" in inspect.signature(test.body.test_func).parameters
        if takes_chapter and all_or_nothing:
            raise question.error(
                "tests that take `chapter` give credit one by one. Remove `all_or_nothing`."
            )
        if takes_chapter and not test.hidden:
            raise question.error(
                f"{name} takes `chapter`, which students do not have. "
                "Start its cell with `# HIDDEN`."
            )
        if test.points or all_or_nothing:
            _check_imports(question, name)
    cases = tuple(scored_case(test) for test in tests.values() if test.points or all_or_nothing)
    # The instructor's own text, since what Otter unparses on a new Python may not run on 3.10.
    source = "\n\n".join(question.tests[case.function] for case in cases)
    return ScoredQuestion(question.name, source, cases, all_or_nothing=all_or_nothing)


def _check_imports(question: MasterQuestion, test: str) -> None:
    for statement in foreign_imports(ast.parse(question.tests[test])):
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
    elif (question.points is not None or question.test_points) and not _agree(total, points):
        raise _points_error(question, total, points)


def _agree(stated: float, points: Decimal) -> bool:
    return math.isclose(stated, points, abs_tol=1e-9)


def _points_error(question: MasterQuestion, stated: float, points: Decimal) -> UserError:
    return question.error(
        f"its `points` come to {stated:g}, but {POINTS} gives it {figure(points)}. "
        "Make them agree, or leave points out of the master."
    )
