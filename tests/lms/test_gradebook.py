import csv

import msgspec
import openpyxl

from attention_grader.lms.gradebook import write_gradebook
from tests.lms.classes import graded
from tests.records import (
    RUBRIC,
    SCALE,
    findings,
    record,
    refused,
    results_folder,
)
from tests.submitting import read_results, summary


def own_gradebook(results, name="out.csv"):
    write_gradebook(results, results.parent / name, None, None)
    with (results.parent / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_gradebook_has_a_row_for_each_student(tmp_path):
    records = [
        record("0000123", name="王示例"),
        record("b", findings(lab=SCALE)),
        record("c", findings(shares={"shape_1": 0.5})),
        record("d", refused("grader-fault")),
    ]
    assert [",".join(row) for row in own_gradebook(graded(tmp_path, records, ["c"]))] == [
        "student,name,quiz,diagnosis,oral,derivation,lab,total,lab_passed,verdict,remediation,"
        "attempts,variant,submitted_at,late,adjusted",
        "0000123,王示例,3,2,2,2,1,10,true,pass,cheat-sheet,1,0,,,",
        "b,,3,2,2,2,0.6,9.6,false,fail,pipeline; cheat-sheet,1,0,,,",
        "c,,3,,,1.9375,1,5.9375,true,pending,pipeline; cheat-sheet,1,0,,,",
        "d,,,2,2,,,,,pending,cheat-sheet,1,0,,,",
    ]


def test_the_columns_follow_the_rubric(tmp_path):
    sections = RUBRIC.sections | {"extra": RUBRIC.sections["lab"]}
    results = graded(
        tmp_path, [record("a")], rubric=msgspec.structs.replace(RUBRIC, sections=sections)
    )
    header, row = own_gradebook(results)
    assert (header[7:9], row[7:9]) == (["extra", "total"], ["1", "11"])


def test_a_section_that_only_an_earlier_rubric_has_is_blank_for_the_others(tmp_path):
    earlier = msgspec.structs.replace(
        RUBRIC, sections=RUBRIC.sections | {"extra": RUBRIC.sections["lab"]}
    )
    folder = results_folder(tmp_path / "results", [record("b")], earlier)
    folder.start(2)
    for student in "ac":
        folder.hand_in(record(student), sitting=2)
    cells = [row[7:9] for row in own_gradebook(folder.path)]
    assert cells == [["extra", "total"], ["", "6"], ["1", "7"], ["", "6"]]


def test_excel_keeps_zeros_and_runs_no_formula(tmp_path):
    results = graded(tmp_path, [record("0000123", name="=1+1")])
    assert own_gradebook(results)[1][:2] == ["0000123", "'=1+1"]
    assert "out.xlsx" in write_gradebook(results, tmp_path / "out.csv", None, None)[-1]
    write_gradebook(results, tmp_path / "out.xlsx", None, None)
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2][:3]
    assert [(c.value, c.data_type) for c in cells] == [("0000123", "s"), ("=1+1", "s"), (3, "n")]


def test_feedback_then_holds_the_marks_comment_and_verdict(tmp_path):
    results = graded(tmp_path, [record("a")])
    for name in ("results.json", "feedback.html"):
        (results / "a" / name).unlink()
    own_gradebook(results)
    published = read_results(results / "a")
    assert (published["score"], summary(published)["verdict"]) == (10, "pass")
    assert "Well argued." in (results / "a" / "feedback.html").read_text(encoding="utf-8")
