"""A whole build, its proof, and the worked example of the docs."""

import os
import re
import resource
import shutil
import subprocess
import sys
import zipfile
from fractions import Fraction
from pathlib import Path

import msgspec
import nbformat
import pytest

from attention_grader.compiling.course import POINTS, SECRET
from attention_grader.compiling.dist import build
from attention_grader.compiling.instructions import Built, instructions
from attention_grader.grading.engine import Engine
from attention_grader.intake.collect import single
from attention_grader.intake.packed_checks import NO_CHECKS
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.score import score
from tests.compiling.courses import MASTER, case, code, markdown, question, raw
from tests.engine.test_courses import blocks
from tests.submitting import grade_upload


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def old_build(course):
    old = {"autograder.zip": b"old", "student/chapter3-en.ipynb": b"old too"}
    (course.path / "dist/student").mkdir(parents=True)
    for name, content in old.items():
        (course.path / "dist" / name).write_bytes(content)
    return old


def answered(path, source):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(code(source))
    nbformat.write(notebook, path)
    return path


def graded(bundle, notebook):
    with Engine(bundle) as engine:
        findings = grade_upload(engine, single(notebook))
    return score(bundle.rubric, findings, Marks())


def test_a_build_writes_the_zip_and_the_notebooks_and_never_the_secret(dist):
    written = contents(dist)
    kinds = ("student/chapter3", "student/practice", "solution/chapter3")
    notebooks = {f"{kind}-{language}.ipynb" for kind in kinds for language in ("zh", "en")}
    assert set(written) == {"autograder.zip", *notebooks}
    with zipfile.ZipFile(dist / "autograder.zip") as archive:
        written |= {name: archive.read(name) for name in archive.namelist()}
    solution = written["solution/chapter3-en.ipynb"].decode()
    assert written["solution.ipynb"].decode() == re.sub(r"~~~[\w+/=]+", NO_CHECKS, solution)
    secret = (dist.parent / SECRET).read_bytes()
    assert [name for name, content in written.items() if secret in content] == []


def test_the_same_course_in_another_folder_and_the_c_locale_gives_the_same_bytes(dist, course):
    shutil.copy(dist.parent / SECRET, course.path)
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [Path(sys.executable).with_name("attention-grader"), "dist"]
    subprocess.run(command, cwd=course.path, env=os.environ | ascii_only, check=True)
    assert contents(course.path / "dist") == contents(dist)


def test_the_instructions_give_the_upload_the_outline_and_the_way_to_fresh_numbers(dist, bundle):
    said = instructions(Built(bundle), dist)
    assert str(dist / "autograder.zip") in said
    outline = re.findall(r"^ +([\d.]+)  (\w+)", said, re.MULTILINE)
    assert outline[:2] == [("6", "Autograder"), ("0.4", "diagnosis_1")]
    assert sum(Fraction(points) for points, _ in outline) == 10
    assert "open self-review" in said and "VARIANT=1" in said
    retake = msgspec.structs.replace(bundle.handout, variant=3)
    said = instructions(Built(msgspec.structs.replace(bundle, handout=retake)), dist)
    assert "self-review" not in said and SECRET in said


def add_question(*tests, **options):
    def change(course):
        course.insert(question(*tests, **options))
        course.give_a_point("total")

    return change


def edit(cell, old, new):
    return lambda course: course.edit_cell(cell, old, new)


FAULTS = {
    "wrong solution": (
        edit("single-head-attention-answer", " / np.sqrt(Q.shape[-1])", ""),
        "question baseline .* the solution fails test_baseline. Your scores are not scaled",
    ),
    "given cell is broken": (
        edit("heatmap", "import matplotlib.pyplot", "import torch"),
        r"cell \d+: `import torch as plt` fails .* Only NumPy",
    ),
    "wrong in one language": (
        edit("shapes-answer", "FILL.key_shape_elements", "<<en: 180 | zh: 18>>"),
        "question shapes .* the solution fails test_shape_elements",
    ),
    "wrong public test": (
        add_question(case("right"), case("odd", "points: 0", "assert total % 2")),
        "question total .* the solution fails test_odd",
    ),
    "toothless probe": (
        edit("probe-merge-heads-answer", "assert np.array_equal", "print"),
        "question diagnosis_5 .* probe_merge_heads",
    ),
    "unmarked answer": (
        edit("quiz-3-answer", "  # SOLUTION", ""),
        "the key of quiz_3",
    ),
    "free points": (
        add_question(solution="total = 6 * 7"),
        "question total .* the blank notebook passes test_right",
    ),
    "value cannot cross": (
        add_question(
            case("it", body="import threading; assert total(threading.Lock())"),
            solution="total = lambda lock: 1 # SOLUTION",
        ),
        "question total .* the solution fails test_it.* could not hand",
    ),
    "leak in the practice": (
        lambda course: course.edit(
            "assignment/practice.yaml", "# 注意力：练习", "行对应各个 query，列对应各个 key。"
        ),
        "practice-zh.ipynb would show students a checkpoint of oral_3",
    ),
}


@pytest.mark.parametrize(("spoil", "said"), FAULTS.values(), ids=FAULTS)
def test_a_build_that_fails_its_proof_says_why_and_leaves_the_old_one_whole(course, spoil, said):
    old = old_build(course)
    spoil(course)
    message = course.refusal(lambda: build(course.path, course.path / "dist"))
    assert re.search(said, message), message
    assert MASTER in message or "in the master" in message
    assert contents(course.path / "dist") == old


def test_a_disk_that_fills_up_leaves_the_old_build_whole(course):
    old = old_build(course)
    # Room for each notebook, but not for the zip, which is written last.
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, before[1]))
    try:
        with pytest.raises(OSError, match="File too large"):
            build(course.path, course.path / "dist")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert contents(course.path / "dist") == old


def follow_the_worked_example(course):
    table, diff = blocks("The master")
    kinds = {"raw": raw, "markdown": markdown, "code": code}
    cells = re.findall(r"^(\w+) +(.*(?:\n {10}.*)*)", table, re.MULTILINE)
    course.insert([kinds[kind](source.replace("\n" + " " * 10, "\n")) for kind, source in cells])
    old, new = ("".join(re.findall(rf"^\{sign}(.*\n)", diff, re.MULTILINE)) for sign in "-+")
    course.edit(POINTS, old, new)
    course.edit(POINTS, "\npoints: 10\n", "\npoints: 10.5\n")


def test_the_worked_example_of_the_docs_is_graded_in_its_section(course, tmp_path):
    follow_the_worked_example(course)
    bundle = build(course.path, tmp_path / "dist").bundle
    answer = "def projection_weights(C):\n    return 4 * C"
    result = graded(bundle, answered(tmp_path / "dist/solution/chapter3-zh.ipynb", answer))
    derivation = result.sections["derivation"]
    assert (derivation.score, derivation.max_score, derivation.met) == (2.25, 2.5, False)
    assert result.total == 6.25


def test_a_solution_that_raises_is_reported_by_its_cell_in_the_master(course, tmp_path):
    course.edit_cell("causal-mask-answer", "np.arange(tk)", "np.arrange(tk)")
    message = course.refusal(lambda: build(course.path, tmp_path / "dist"))
    assert message.startswith(
        f"{MASTER}, cell {course.number('causal-mask-answer')}: `return np.arr"
    )
    assert not (tmp_path / "dist").exists()


def test_all_or_nothing_and_translated_messages_are_kept_in_grading(course, tmp_path):
    tests = (
        case("even", body="assert total % 2 == 0"),
        case("exact", "hidden: true", 'assert total == 42, "<<en: Multiply. | zh: 应当相乘。>>"'),
    )
    add_question(*tests, settings="all_or_nothing: true")(course)
    bundle = build(course.path, tmp_path / "dist").bundle
    for language, said in {"zh": "应当相乘。", "en": "Multiply."}.items():
        path = answered(tmp_path / f"dist/solution/chapter3-{language}.ipynb", "total = 40")
        result = graded(bundle, path)
        assert result.sections["extra"].score == 0
        assert said in result.mistakes[0].mistake.message[language]
