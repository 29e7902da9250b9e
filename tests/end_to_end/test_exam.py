"""An exam of several papers, from the class list to a regrade, through every door."""

import csv
import json
import re
import shutil

import pytest

from attention_grader.compiling.course import BANK
from attention_grader.compiling.history.memory import read_built
from attention_grader.grading.carried import unsealed
from benchmarks.students import read_notebook, save, with_cells
from tests.classroom.term import Instructor
from tests.compiling.courses import Course
from tests.end_to_end.test_doors import otter_run
from tests.records import DIAGNOSIS, ORAL
from tests.submitting import PROGRAM, Gradescope, run, summary, visible_text, without_findings

NAMES = ("ada", "bo", "cy")


class Exam(Instructor):
    def __init__(self, root):
        super().__init__(root, root)
        self.dist = root / "dist"
        with (self.dist / "papers.csv").open(encoding="utf-8-sig", newline="") as file:
            self.variants = {row["student"]: int(row["variant"]) for row in csv.DictReader(file)}

    def build(self, *options):
        return run(PROGRAM, "dist", *options, cwd=self.root).stdout

    def paper(self, student, kind="solution", language="en"):
        return read_notebook(self.dist, f"{kind}/variant-{self.variants[student]}", language)

    def item(self, student, name):
        bundle = read_built(self.dist / "autograder.zip").bundle
        return bundle.paper(self.variants[student]).items[name]

    def hand_in(self, **notebooks):
        files = [save(own, self.root / f"in/{name}.ipynb") for name, own in notebooks.items()]
        return self.run(*self.grading(*files, build="dist"))

    def on_gradescope(self, notebook, *students):
        shutil.rmtree(self.root / "autograder", ignore_errors=True)
        users = [{"email": f"{name}@example.edu", "name": name, "sid": name} for name in students]
        file = save(notebook, self.root / "upload/chapter3.ipynb")
        return Gradescope(self.dist, self.root / "autograder").grade(file, users=users)

    def rule(self, question, entry):
        bank = (self.root / BANK).read_text(encoding="utf-8")
        bank = bank.replace(f"  {question}:\n", f"  {question}:\n    - {json.dumps(entry)}\n")
        (self.root / BANK).write_text(bank, encoding="utf-8")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = Course(tmp_path_factory.mktemp("exam")).path
    rows = "".join(f"{name},{name.title()} Example,{name}@example.edu\n" for name in NAMES)
    (root / "class.csv").write_text(f"student id,name,email\n{rows}", encoding="utf-8")
    run(PROGRAM, "dist", "--variant", "1-3", "--roster", "class.csv", cwd=root)
    return root


@pytest.fixture
def exam(built, tmp_path):
    return Exam(shutil.copytree(built, tmp_path / "course"))


def holder(exam, variant):
    return next(name for name, own in exam.variants.items() if own == variant)


def without_stamps(notebook, keep_text):
    cells = [cell for cell in notebook["cells"] if keep_text or "SOLUTION" in cell["source"]]
    cells = [{**c, "source": re.sub(r"\[chapter3 variant .*?\]", "", c["source"])} for c in cells]
    return {**notebook, "cells": cells}


def test_a_paper_that_is_not_the_zips_first_scores_the_same_through_every_door(exam):
    student = holder(exam, 3)
    notebook = with_cells(exam.paper(student, language="zh"), "del quiz_2")
    exam.hand_in(**{student: notebook})
    local = exam.results_of(student)
    assert local["score"] == 5.4
    results = exam.on_gradescope(notebook, student)
    bundle = read_built(exam.dist / "autograder.zip").bundle
    assert unsealed(bundle, summary(results)["findings"], None).findings.variant == 3
    assert local == without_findings(results)
    assert local == otter_run(exam.dist, exam.root / f"in/{student}.ipynb", exam.root / "otter")


def test_anothers_paper_is_graded_as_it_is_and_only_staff_are_told(exam):
    said = exam.hand_in(ada=exam.paper("ada"), bo=exam.paper("cy"), dee=exam.paper("bo"))
    flag = (
        f"handed in variant {exam.variants['cy']}, but was assigned variant {exam.variants['bo']}"
    )
    assert f"bo: {flag}" in said and said.count("was assigned") == 1
    assert set(exam.grades().values()) == {"6 pending"}
    assert exam.gradebook()["bo"]["variant"] == str(exam.variants["cy"])
    exam.run("report", exam.results, "--out", exam.root / "report.html")
    assert flag[1:] in (exam.root / "report.html").read_text(encoding="utf-8")
    assert "was assigned" not in exam.page_of("bo") + json.dumps(exam.results_of("bo"))

    results = exam.on_gradescope(exam.paper("cy"), "bo")
    [entry] = (test for test in results["tests"] if flag in test.get("output", ""))
    assert (results["score"], entry["visibility"]) == (6, "hidden")
    assert "was assigned" not in json.dumps(exam.on_gradescope(exam.paper("cy"), "bo", "cy"))


def test_the_questions_say_which_paper_it_is_where_the_stamps_do_not(exam):
    pasted = exam.paper("ada")
    theirs = {
        cell["id"]: cell for cell in exam.paper("bo")["cells"] if "SOLUTION" in cell["source"]
    }
    pasted["cells"] = [theirs.get(cell["id"], cell) for cell in pasted["cells"]]
    retyped = without_stamps(exam.paper("cy"), keep_text=False)
    exam.hand_in(ada=pasted, dee=without_stamps(exam.paper("bo"), True), cy=retyped, eve=retyped)
    book = exam.gradebook()
    expected = [*(str(exam.variants[name]) for name in NAMES), ""]
    assert [book[name]["variant"] for name in ("ada", "dee", "cy", "eve")] == expected
    assert float(book["ada"]["derivation"]) < 1 and book["dee"]["total"] == "6"
    assert summary(exam.results_of("eve"))["status"] == "wrong-variant"
    assert "does not say which variant" in visible_text(exam.results_of("eve"))


def test_one_grade_regrades_the_class_after_a_ruling_and_marks_stay_in_the_zip(exam):
    accepted, void = exam.item("ada", "quiz_1"), exam.item("ada", "quiz_2")
    letter, option = next((k, each) for k, each in accepted.lettered.items() if each.family)
    wrong = with_cells(exam.paper("ada"), f"quiz_1 = {letter!r}\ndel quiz_2")
    exam.hand_in(ada=wrong, bo=exam.paper("bo"))
    exam.hand_in(ada=(blank := exam.paper("ada", "student")))
    exam.mark("ada", "bo")
    exam.build("--marks", exam.results)
    assert exam.grades() == {"ada": "8.8 pass", "bo": "10 pass"}

    named = {"misconception": option.misconception, "also_accept": True}
    exam.rule("quiz_1", {"id": accepted.id, "options": [named]})
    exam.rule("quiz_2", {"id": void.id, "void": True})
    said = exam.build()
    assert f"{void.id} is void" in said and f"also accepts {option.misconception}" in said
    assert exam.paper("ada", "student") == blank
    assert "ada: from 8.8 pass to 10 pass" in exam.run(*exam.grading(build="dist"))
    results = exam.on_gradescope(wrong, "ada")
    assert (results["score"], summary(results)["verdict"]) == (10, "pass")
    shown = json.dumps(results, ensure_ascii=False)
    assert option.explanation.en in shown and void.lettered[void.key].explanation.en in shown

    exam.run("report", exam.results, "--out", exam.root / "report.html")
    report = (exam.root / "report.html").read_text(encoding="utf-8")
    assert report.count(f'data-item="{void.id}"') == 1
    assert "everyone gets its points" in report and "also accepted" in report
    retake = exam.build("--variant", "4-5")
    assert not re.search(rf"quiz_\d: .*({void.id}|{accepted.id})", retake)
    assert not read_built(exam.dist / "autograder.zip").marks
    assert "holds the marks" in exam.build("--variant", "1-3")
    exam.build("--no-marks")
    assert not read_built(exam.dist / "autograder.zip").marks


def test_part_of_a_sitting_or_more_of_it_is_the_same_sitting_in_the_record(exam):
    first, second, third = (holder(exam, variant) for variant in (1, 2, 3))
    papers = {name: exam.paper(name) for name in NAMES}
    exam.build("--variant", "2")
    exam.hand_in(**{second: papers[second]})
    exam.build("--variant", "1,3")
    said = exam.hand_in(**{first: papers[first], third: papers[third]})
    assert "does not hold variant 2" in said
    exam.build("--variant", "1-4")
    exam.hand_in(dee=read_notebook(exam.dist, "solution/variant-4"))
    book = exam.gradebook()
    assert {(row["total"], row["attempts"]) for row in book.values()} == {("6", "1")}
    assert sorted(row["variant"] for row in book.values()) == ["1", "2", "3", "4"]

    sheet = exam.root / "marks.csv"
    exam.run("mark", exam.results, "--export", sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | dict.fromkeys((*DIAGNOSIS, *ORAL), "1") for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    exam.run("mark", exam.results, "--import", sheet)
    assert set(exam.grades().values()) == {"10 pass"}
    assert "marks for 4 students" in exam.build("--marks", sheet)
