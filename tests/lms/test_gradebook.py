import csv
from dataclasses import replace

import msgspec
import openpyxl
import pytest

from attention_grader.errors import UserError
from attention_grader.lms.gradebook import write_gradebook
from attention_grader.marking.sheets import import_sheets
from attention_grader.tables.io import read_tables, write_table
from tests.lms.exports import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    EXPORTS,
    MOODLE_GRADEBOOK,
    MOODLE_WORKSHEET,
)
from tests.records import (
    DIAGNOSIS,
    ORAL,
    RUBRIC,
    SCALE,
    findings,
    record,
    refused,
    results_folder,
)
from tests.submitting import read_results, summary


def graded(folder, records, unmarked=(), rubric=RUBRIC):
    """A results folder in which everyone has full manual marks, but for the ids in `unmarked`."""
    results_folder(folder / "results", records, rubric)
    rows = [
        [r.person.id, *[1] * 13, "Well argued."] for r in records if r.person.id not in unmarked
    ]
    write_table(folder / "marks.csv", ["student", *DIAGNOSIS, *ORAL, "comment"], rows)
    if rows:
        import_sheets(folder / "results", [folder / "marks.csv"])
    return folder / "results"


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


def fill(results, export, *grades, column=None):
    """The file that is written from the export with these earlier grades, and what is printed."""
    path, out = results.parent / export.filename, results.parent / f"filled {export.filename}"
    path.write_bytes(export.render(*grades))
    lines = write_gradebook(results, out, path, column)
    return out.read_bytes(), "\n".join(lines)


def edited(export, *pairs):
    template = export.template
    for old, new in pairs:
        assert old in template
        template = template.replace(old, new)
    return replace(export, template=template)


@pytest.fixture
def mara(tmp_path):
    """A class of one, with 9.6 points."""
    found = findings(lab=SCALE)
    return graded(tmp_path, [record("7700101", found, email="mmock@example.org")])


@pytest.mark.parametrize("export", EXPORTS, ids=lambda export: export.filename)
def test_only_final_grades_are_written_and_everyone_else_is_listed(tmp_path, export):
    records = [
        record("7700101", findings(lab=SCALE), email="MMock@example.org"),
        record("ndemo@example.org", name="Noé D'Emo", email="ndemo@example.org"),
        record("0000123", email="odummy@example.org"),
        record("7700105", refused("wrong-variant"), email="swang@example.org"),
        record("visitor"),
    ]
    content, printed = fill(graded(tmp_path, records, ["0000123"]), export)
    assert content == export.render("9.6", "10")
    lists = printed[printed.index("Unmatched") :].splitlines()
    assert [line.split()[0] for line in lists if line[0] != " "] == [
        "Unmatched",
        "Missing",
        "Pending",
    ]
    visitor, pat, ola, wang = (line for line in lists if line[0] == " ")
    assert (visitor, "Pat" in pat, "Ola" in ola) == ("  visitor: 10", True, True)
    assert wang.endswith("wrong-variant")


@pytest.mark.parametrize(
    "person",
    [
        {"student": "123"},
        {"student": "odummy"},
        {"student": "ODummy@example.org"},
        {"student": "0000123_第三章"},
        {"student": "dummy_ola"},
        {"student": "x", "name": "Ola  DUMMY"},
        {"student": "0000123", "name": "Another Name", "email": "alias@example.org"},
    ],
)
def test_a_student_is_matched_by_any_key_or_a_unique_name(tmp_path, person):
    content, _ = fill(graded(tmp_path, [record(**person)]), BRIGHTSPACE)
    assert content == BRIGHTSPACE.render(None, None, "10")


@pytest.mark.parametrize(
    ("export", "student"), [(MOODLE_WORKSHEET, "odummy"), (CANVAS, "odummy@example.org")]
)
def test_a_login_and_an_address_meet_where_each_side_has_only_one(tmp_path, export, student):
    assert fill(graded(tmp_path, [record(student)]), export)[0] == export.render(None, None, "10")


TWO_MARAS = edited(BRIGHTSPACE, ("Proxy,Pat", "Mock,Mara"))


@pytest.mark.parametrize(
    ("export", "people"),
    [
        (TWO_MARAS, [{"student": "a", "name": "Mara Mock"}]),
        (BRIGHTSPACE, [{"student": key, "name": "Mara Mock"} for key in "ab"]),
        (BRIGHTSPACE, [{"student": "a", "name": "Mara Mock", "student_id": "999"}]),
        (BRIGHTSPACE, [{"student": "7700101", "email": "swang@example.org"}]),
        (BRIGHTSPACE, [{"student": "7700101"}, {"student": "mmock"}]),
        (BRIGHTSPACE, [{"student": "canvas-7700101", "lms_ids": {"canvas": "7700101"}}]),
        (CANVAS, [{"student": "a", "name": "mockmara", "lms_ids": {"canvas": "99"}}]),
        (MOODLE_WORKSHEET, [{"student": "a", "name": "Team Blue", "lms_ids": {"moodle": "31"}}]),
        (BRIGHTSPACE, [{"student": "mmock@elsewhere.org"}]),
        (edited(MOODLE_WORKSHEET, ("pproxy@", "mmock@mail.")), [{"student": "mmock"}]),
    ],
    ids=[
        "two rows of one name",
        "two submissions of one name",
        "a name with another id",
        "an id and an email that disagree",
        "two submissions of one student",
        "another system's number",
        "a name with another canvas id",
        "a moodle team's number",
        "an address in another domain",
        "one mailbox in two domains",
    ],
)
def test_an_unclear_identity_is_listed_not_guessed(tmp_path, export, people):
    content, printed = fill(graded(tmp_path, [record(**person) for person in people]), export)
    assert content == export.render()
    assert "Unmatched" in printed


def test_namesakes_are_told_apart_by_their_ids(tmp_path):
    records = [record("7700104", findings(lab=SCALE), name="Mara Mock")]
    records += [record("7700101", name="Mara Mock")]
    assert fill(graded(tmp_path, records), TWO_MARAS)[0] == TWO_MARAS.render(
        "10", None, None, "9.6"
    )


@pytest.mark.parametrize("title", ["第3章", "CHAPTER  3", "Lab: Chapter 3, attention"])
def test_the_column_is_found_by_either_title(mara, title):
    export = edited(CANVAS, ("Chapter 3 (503)", f'"{title} (503)"'))
    assert fill(mara, export)[0] == export.render("9.6")


@pytest.mark.parametrize("name", ["Attention", "attention (503)"])
def test_the_column_can_be_named(mara, name):
    export = edited(CANVAS, ("Chapter 3 (", "Attention ("))
    assert fill(mara, export, "5", column=name)[0] == export.render("9.6")


@pytest.mark.parametrize(
    ("export", "words"),
    [
        (edited(CANVAS, ("Chapter 3 (", "Chapter 3.1 (")), 'no grade column.*"Chapter 30 '),
        (edited(CANVAS, ("Chapter 30", "Chapter 3")), r"Several.*\(530\).*\(503\)"),
        (edited(CANVAS, ("Chapter 3 (", "Essay ("), ("r 30", "r 3 quiz")), "already holds"),
        (edited(BLACKBOARD, ("10 Score] |73", "10 Letter] |73")), "does not take points"),
        (replace(CANVAS, template="name,mark\nMara,1\n"), "not a gradebook export"),
        (replace(CANVAS, template=CANVAS.template.split("\n")[0]), "no students"),
        (replace(CANVAS, template=""), "is empty"),
        (replace(CANVAS, template="Name,SID,Email,Total Score\n"), "Gradescope"),
    ],
)
def test_an_export_without_one_clear_column_is_an_error_and_nothing_is_written(mara, export, words):
    with pytest.raises(UserError, match=words):
        fill(mara, export)
    assert not list(mara.parent.glob("filled*"))


def test_a_column_needs_an_export(mara):
    with pytest.raises(UserError, match="--lms"):
        write_gradebook(mara, mara.parent / "out.csv", None, "Chapter 3")


@pytest.mark.parametrize(
    "export",
    [
        edited(CANVAS, (",10.00,", ",25.00,")),
        edited(MOODLE_WORKSHEET, (",10.00,", ",25.00,")),
        edited(BLACKBOARD, ("Pts: 10", "Pts: 25")),
        edited(BRIGHTSPACE, ("MaxPoints:10", "MaxPoints:25")),
    ],
    ids=lambda export: export.filename,
)
def test_totals_are_scaled_to_the_columns_points(mara, export):
    content, printed = fill(mara, export)
    assert content == export.render("24")
    assert "out of 25" in printed


def test_decimal_commas_are_answered_in_kind(mara):
    export = edited(CANVAS, (",", ";"), ("; ", ", "), (".", ","))
    assert fill(mara, export)[0] == export.render("9,6")


def test_excused_and_locked_cells_are_left_alone(mara):
    locked = edited(MOODLE_WORKSHEET, ("Yes", "No"))
    for export, cell in ((CANVAS, "EX"), (CANVAS, "N/A"), (BLACKBOARD, "Exempt"), (locked, "3")):
        content, printed = fill(mara, export, cell)
        assert content == export.render(cell)
        assert "Excused or locked" in printed


def test_a_changed_grade_is_listed(mara):
    assert "7.00 is now 9.6" in fill(mara, CANVAS, "7.00")[1]
    assert "is now" not in fill(mara, CANVAS, "9.60")[1]


@pytest.mark.parametrize(
    "export",
    [
        edited(MOODLE_GRADEBOOK, ('"First name"', "Grades of week 3\n\nFIRST NAME")),
        edited(
            MOODLE_WORKSHEET,
            ("Identifier", "标识符"),
            (",Grade,", ",成绩,"),
            ("Participant ", "参与人"),
        ),
        edited(
            BLACKBOARD, ("Username", "Usuario"), ("Total Pts: 10 Score", "Puntos: 10 Puntuación")
        ),
        edited(BRIGHTSPACE, ("OrgDefinedId,", "Unused,")),
    ],
    ids=["title rows", "moodle in chinese", "blackboard in spanish", "no student ids"],
)
def test_other_forms_of_an_export_are_filled_too(mara, export):
    assert fill(mara, export)[0] == export.render("9.6")


def test_a_row_of_totals_is_no_missing_student(mara):
    export = replace(CANVAS, template=CANVAS.template + "Total,,,,,49.50,,\n\nChecked on Monday\n")
    assert "1 of 5 students" in fill(mara, export)[1]


def test_a_workbook_is_filled_as_a_workbook(mara, tmp_path):
    (tmp_path / "moodle.csv").write_bytes(MOODLE_GRADEBOOK.render())
    [table] = read_tables(tmp_path / "moodle.csv")
    write_table(tmp_path / "moodle.xlsx", table.rows[0], table.rows[1:])
    write_gradebook(mara, tmp_path / "out.xlsx", tmp_path / "moodle.xlsx", None)
    expected = [list(row) for row in table.rows]
    expected[1][4] = 9.6
    assert list(map(list, openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)) == expected
