"""A course with points and nothing else, as an ordinary Otter master gives it."""

import csv
from decimal import Decimal
from fractions import Fraction

import pytest
from msgspec.structs import replace

from attention_grader.compiling.sources.rubric_files import read_rubric_files, yaml_files_of
from attention_grader.errors import Problems, UserError
from attention_grader.lms.gradebook import write_gradebook
from attention_grader.report.page import write_report
from attention_grader.scoring.findings import Findings, Mistake, Outcome, TestResult
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.rubric import ManualItem, Section
from attention_grader.scoring.score import score
from tests.records import Folder, refused, results_of, text
from tests.report.classes import sit
from tests.submitting import summary

SECTIONS = {
    "autograded": Section(
        title=text("Autograded"),
        points=Decimal(3),
        questions={"q1": Decimal(2), "q2": Decimal(1)},
        scored_by="autograder",
        visibility="visible",
    ),
    "manual": Section(
        title=text("Manual"),
        points=Decimal(4),
        questions={"q3": Decimal(4)},
        scored_by="rubric",
        half_marks=True,
    ),
}
MARKED = Marks({"q3": 0.5})
VERDICT_WORDS = (
    "Passed",
    "Not passed",
    "Verdict",
    "To pass",
    "pass mark",
    "inimum",
    "合格",
    "达标",
)


def read(course, lines=""):
    (course / "rubrics").mkdir(exist_ok=True)
    points = f"format: 1\nlanguages: [en]\ntitle: Homework\n{lines}"
    (course / "rubrics/points.yaml").write_text(points, encoding="utf-8")
    problems = Problems()
    files = read_rubric_files(yaml_files_of(course), problems, SECTIONS)
    problems.stop_if_any()
    return replace(files.rubric, manual={"q3": ManualItem(text("q3"), text("Why?"), ())})


@pytest.fixture
def plain(tmp_path):
    return read(tmp_path)


def found(*failed):
    """q1 has a public test of one point, and three hidden ones of a third each."""
    weights = {"q1 a": 1, "q1 b": 1 / 3, "q1 c": 1 / 3, "q1 d": 1 / 3, "q2 a": 1}
    tests = []
    for name, weight in weights.items():
        mistakes = (Mistake("unknown", text(f"{name} went wrong")),) * (name in failed)
        outcome = Outcome(int(name not in failed), text(name), mistakes)
        tests.append(TestResult(name[:2], name, weight, outcome, withheld=name[-1] != "a"))
    return Findings("graded", "en", 0, "hw.ipynb", tests=tuple(tests))


@pytest.fixture
def folder(tmp_path, plain):
    folder = Folder(tmp_path / "results")
    folder.start(1, plain)
    sit(folder, "ann", found("q1 b"), MARKED)
    sit(folder, "bo", found("q1 a"))
    return folder


def test_thirds_are_exact(plain):
    assert score(plain, found("q1 b"), MARKED).total == Fraction(14, 3)


@pytest.mark.parametrize(("marks", "is_final"), [(MARKED, True), (Marks(), False)])
def test_results_have_no_verdict(plain, marks, is_final):
    results = results_of(plain, found("q1 a"), marks)
    data = summary(results)
    assert (data["verdict"], data["final"]) == (None, is_final)
    assert [part["met"] for part in data["sections"].values()] == [None, None]
    assert not [key for key in data if key.endswith("_passed")]
    assert "status" not in results["tests"][0]


def test_a_fault_of_the_grader_is_still_pending(plain):
    assert summary(results_of(plain, refused("grader-fault"), MARKED))["verdict"] == "pending"


def test_each_question_has_its_score_under_its_name(plain):
    results = results_of(plain, found("q1 b"), Marks())
    scored = {e["name"]: (e["score"], e["max_score"]) for e in results["tests"] if "score" in e}
    assert scored == {"q1": (5 / 3, 2), "q2": (1, 1)}


def test_public_tests_are_visible_and_say_nothing_of_hidden_ones(plain):
    def visible(*failed):
        results = results_of(plain, found(*failed), Marks())
        return results["output"], [e for e in results["tests"] if e["visibility"] == "visible"]

    assert visible() == visible("q1 b", "q1 d")
    assert visible("q1 a") == visible("q1 a", "q1 c")
    assert "q1 a went wrong" in str(visible("q1 a"))


def test_the_gradebook_says_which_totals_are_final(folder, tmp_path):
    said = write_gradebook(folder.path, tmp_path / "grades.csv", None, None)
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = [
            (r["total"], r["verdict"], r["remediation"], r["final"]) for r in csv.DictReader(file)
        ]
    assert rows == [("4.66667", "", "", "true"), ("2", "", "", "false")]
    assert said[0].endswith("1 final, 1 pending.")


def test_only_fully_marked_students_are_filled_in(folder, tmp_path):
    (tmp_path / "lms.csv").write_text("student,Homework\nann,\nbo,\n", encoding="utf-8")
    write_gradebook(folder.path, tmp_path / "out.csv", tmp_path / "lms.csv", None)
    filled = (tmp_path / "out.csv").read_text(encoding="utf-8-sig").split()
    assert filled == ["student,Homework", "ann,4.66667", "bo,"]


def test_a_column_of_passes_is_refused(folder, tmp_path):
    (tmp_path / "lms.csv").write_text("student,Homework\nann,pass\nbo,\n", encoding="utf-8")
    with pytest.raises(UserError, match="no pass rule"):
        write_gradebook(folder.path, tmp_path / "out.csv", tmp_path / "lms.csv", None)
    with pytest.raises(UserError, match="no pass rule"):
        write_gradebook(folder.path, tmp_path / "out.csv", None, None, retakes=True)


def test_the_higher_total_counts_and_no_mark_is_carried(folder, plain):
    folder.start(2, plain)
    sit(folder, "ann", found(), sitting=2)
    standing = folder.standings()["ann"]
    assert (standing.counting.score.verdict, standing.latest.marks.credits) == ("pending", {})
    sit(folder, "ann", None, Marks({"q3": 0}), sitting=2)
    assert folder.standings()["ann"].counting.sitting == 1
    sit(folder, "ann", None, MARKED, sitting=2)
    assert folder.standings()["ann"].counting.sitting == 2


def test_no_page_speaks_of_passing(folder, plain):
    folder.start(2, plain)
    sit(folder, "ann", found(), sitting=2)
    write_report(folder.path, folder.path / "report.html")
    files = [folder.path / "report.html", *folder.path.glob("*/*.*")]
    assert len(files) >= 5
    for file in files:
        content = file.read_text(encoding="utf-8").rpartition("</style>")[2]
        assert [word for word in VERDICT_WORDS if word in content] == []


def test_a_pass_mark_can_be_added_to_the_masters_points(tmp_path):
    rubric = read(tmp_path, "pass_mark: 5")
    assert [score(rubric, f, MARKED).verdict for f in (found(), found("q1 b"))] == ["pass", "fail"]


def test_a_required_section_needs_a_rule(tmp_path):
    section = "{title: A, points: 1, questions: {q: 1}, scored_by: autograder, required: true}"
    with pytest.raises(UserError, match=r"(?s)no `minimum`.*no `pass_mark`"):
        read(tmp_path, f"sections:\n  a: {section}")
