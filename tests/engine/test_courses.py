"""Whole courses that are not chapter 3: the guide's, and those that leave parts out."""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest

import attention_grader
from attention_grader.compiling.course import BANK, POINTS, PRACTICE, REMEDIATION
from attention_grader.compiling.variants import preview
from attention_grader.grading.engine import Engine
from attention_grader.intake.collect import single
from attention_grader.judging.loading import CourseModules
from attention_grader.templates import files_under
from tests.compiling.courses import ROOT, code, markdown, question, raw
from tests.engine.tiny import CHAPTER, MESSAGES
from tests.submitting import PROGRAM, Gradescope, grade_upload, read_results, run, summary

GUIDE = (ROOT / "docs/authoring.md").read_text(encoding="utf-8")
BY_COLUMNS = "def centre(x): return x - x.mean(axis=0)"


def blocks(heading):
    section = GUIDE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)


def asking(name, solution, *tests):
    return [raw(f"# BEGIN QUESTION\nname: {name}"), *question(*tests, solution=solution)[1:]]


def hidden(kind, name):
    return f"# HIDDEN\ndef test_{name}(chapter):\n    return chapter.{kind}({name!r})"


def test_the_guides_function_takes_under_40_lines_and_names_its_mistakes(tiny):
    parts = blocks("A function, three mistakes and a student's check")
    assert len([line for part in parts for line in part.splitlines() if line]) < 40
    python, public, messages, family, diff, solution, test = parts
    for name, text in {CHAPTER: python, MESSAGES: messages, REMEDIATION: family}.items():
        tiny.append(name, text)
    tiny.append("solutions/public.py", public)
    tiny.edit(POINTS, *(line[1:] for line in diff.splitlines()))
    tiny.add_cells(asking("standardise", solution, test))
    tiny.build()
    for answer, said in {
        "def standardise(x): return centre(x) / x.var(-1)[..., None]": "by the variance",
        "def standardise(x): return centre(x) / x.std(-1, ddof=1)[..., None]": "n - 1",
        "def standardise(x): return centre(x) / np.std(x)": "of its own",
        "def check_spread(f): f(np.eye(2))": "let through: a spread of 2",
        BY_COLUMNS: "each column",
    }.items():
        [item] = tiny.graded(answer).mistakes
        assert said in item.mistake.message.en


def test_the_guides_shapes_and_steps_are_drawn_for_each_variant(tiny):
    [python] = blocks("Given values, shapes and derivations")
    tiny.edit(CHAPTER, "chapter = Chapter()", python)
    tiny.append(MESSAGES, "axis.sum: {en: That is the sum., zh: 这是总和。}\n")
    tiny.edit(POINTS, "{centre: 1}", "{centre: 0.5, paper: 0.5}")
    names = {"shape_table": "shape", "shape_cells": "shape", "hand_mean": "hand"}
    solution = "\n".join(f"{name} = FILL.key_{name}  # SOLUTION" for name in names)
    tests = (hidden(kind, name) for name, kind in names.items())
    tiny.add_cells([markdown("x is FILL.x"), *asking("paper", solution, *tests)])
    assert sorted(preview(tiny.path).x) == [1, 2, 6, 7]
    assert len({tiny.compile(variant).bundle.handout.draw for variant in range(3)}) == 3
    tiny.build(variant=2)
    assert [item.mistake.family for item in tiny.graded("hand_mean = 16").mistakes] == ["axis"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_course_in_one_language_with_only_a_lab_works_through_every_command(tiny, language):
    tiny.build()
    (tiny.path / "assignment/blank.ipynb").rename(tiny.path / "assignment/第4周.ipynb")
    tiny.edit(POINTS, "[en, zh]", f"[{language}]")
    tiny.edit(POINTS, "{en: Lab, zh: 实验}", "Coding")
    tiny.edit(POINTS, "  lab:", "  coding:")
    assert "manual" not in run(PROGRAM, "dist", cwd=tiny.path).stdout
    dist = tiny.path / "dist"
    assert [file.name for file in (dist / "student").iterdir()] == [f"第4周-{language}.ipynb"]

    uploads = [tiny.submission("", "ada"), tiny.submission(BY_COLUMNS, "bo")]
    (tiny.path / "cy.ipynb").write_text("not a notebook", encoding="utf-8")
    for line in (
        "grade ada.ipynb bo.ipynb cy.ipynb --out results",
        "gradebook results --out grades.csv",
        "report results --out report.html",
        "dist --marks results",
    ):
        run(PROGRAM, *line.split(), cwd=tiny.path)
    with (tiny.path / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["coding_passed"], row["verdict"]) for row in csv.DictReader(file)]
    assert rows[:2] == [("true", "pass"), ("false", "fail")]
    page = (tiny.path / "results/bo/feedback.html").read_text(encoding="utf-8")
    assert {"en": "mean of each column", "zh": "每一列的均值"}[language] in page

    results = Gradescope(dist, tiny.path / "autograder").grade(uploads[1])
    assert summary(results)["mistakes"] == [
        {"section": "coding", "family": "axis", "route": "lesson"}
    ]
    fallback = json.loads((tiny.path / "autograder/source/fallback_results.json").read_bytes())
    assert summary(fallback).keys() == summary(read_results(tiny.path / "results/bo")).keys()


def test_a_course_of_ordinary_tests_needs_no_solutions_and_is_stamped_by_the_build(tiny):
    shutil.rmtree(tiny.path / "solutions")
    master = tiny.master()
    tiny.splice("settings", lambda first: [first, *asking("centre", "total = 42  # SOLUTION")])
    for cell in master.cells[1:]:
        tiny.splice(cell.id, lambda _: [])
    assert "[blank variant 0" in tiny.build().handout.cells["en"][-1].source
    assert (tiny.graded("").total, tiny.graded("total = 41").total) == (1, 0)


def test_a_quiz_a_manual_section_and_practice_can_each_be_added(tiny):
    tiny.edit(POINTS, "[en, zh]", "[en]")
    tiny.append(
        BANK,
        "format: 1\nquestions:\n  which:\n  - id: rows\n    prompt: Which axis?\n    options:\n"
        "    - {text: First, explanation: That gives columns., family: axis}\n"
        "    - {text: Last, explanation: Rows lie there.}\n",
    )
    tiny.edit(POINTS, "\npoints: 1\n", "\npoints: 2\n")
    tiny.edit(POINTS, "{centre: 1}", "{centre: 0.5, which: 0.5}")
    tiny.append(
        POINTS,
        "  essay: {title: Essay, points: 1, questions: {why: 1}, minimum: 0, scored_by: rubric,"
        " route: lesson}\n",
    )
    tiny.append("rubrics/essay.yaml", "format: 1\nquestions: {why: {title: Why, checklist: [A]}}")
    tiny.append(
        PRACTICE,
        "import nbformat\ndef cells(setting, language):\n"
        "    return [nbformat.v4.new_markdown_cell(setting.rubric.title[language])]",
    )
    essay = [raw("# BEGIN QUESTION\nname: why\nmanual: true"), markdown("Why?")]
    quiz = asking("which", "which = FILL.key_which  # SOLUTION", hidden("quiz", "which"))
    tiny.add_cells([*quiz, *essay, raw("# END QUESTION"), code("pass")])
    assert tiny.build().rubric.manual["why"].title.zh == "Why"
    assert (tiny.path / "dist/student/practice-en.ipynb").is_file()
    result = tiny.graded("which = 'a'")
    assert (result.total, result.verdict, len(result.mistakes)) == (0.5, "pending", 1)


def test_a_copy_of_the_master_is_passed_over_and_a_second_master_is_refused(tiny):
    master = tiny.path / "assignment/blank.ipynb"
    shutil.copy(master, master.with_stem("blank-Copy1"))
    assert tiny.compile().bundle.handout.name == "blank"
    shutil.copy(master, master.with_stem("week 5"))
    assert "several masters: blank.ipynb, week 5.ipynb" in tiny.refusal()


def test_course_modules_import_as_ordinary_python_and_two_courses_stay_apart():
    entry = (
        "import dataclasses\nimport solutions.deep.value\nfrom solutions import deep\n"
        "from .deep import value\n"
        "@dataclasses.dataclass\nclass Found:\n    value: 'int'\n"
        "def late():\n    from solutions.deep.value import VALUE\n"
        "    assert solutions.deep.value is deep.value is value\n    return Found(VALUE)\n"
    )
    sources = ({CHAPTER: entry, "solutions/deep/value.py": f"VALUE = {n}"} for n in (1, 2))
    modules = [CourseModules(each).module(CHAPTER) for each in sources]
    assert [module.late().value for module in modules] == [1, 2]


def test_the_engine_has_no_word_of_the_subject():
    package = Path(attention_grader.__file__).parent
    subject = re.compile(r"softmax|causal|\bqueries\b|lab_passed|two.token", re.IGNORECASE)
    files = [file for file in files_under(package) if file.suffix != ".txt"]
    assert len(files) > 100
    assert [f.name for f in files if subject.search(f.read_text(encoding="utf-8"))] == []


def test_last_weeks_notebook_is_no_zero_though_both_masters_kept_the_templates_name(tiny):
    tiny.build()
    last_week = tiny.submission("")
    for file in (CHAPTER, MESSAGES, POINTS, "assignment/blank.ipynb"):
        text = (tiny.path / file).read_text(encoding="utf-8")
        (tiny.path / file).write_text(text.replace("centre", "shift"), encoding="utf-8")
    with Engine(tiny.build()) as engine:
        assert grade_upload(engine, single(last_week)).status == "wrong-variant"
