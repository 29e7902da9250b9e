"""Who is who, across downloads, rosters and the students who were added by hand."""

import pytest

from tests.classroom.term import notebook, save
from tests.submitting import snapshot

CANVAS = "daledee_4101_900001_hw.ipynb"
MOODLE = "Dee Dale_7301_assignsubmission_file/hw.ipynb"
BRIGHTSPACE = "52001-500 - Dee Dale - Oct 15, 2026 205 PM/hw.ipynb"


def roster(instructor, text, encoding="utf-8"):
    (instructor.root / "roster.csv").write_text(text, encoding=encoding)
    return "--roster", instructor.root / "roster.csv"


@pytest.fixture
def added(instructor):
    """Dee had her oral before she handed anything in."""
    instructor.grade({"ada.ipynb": "right"})
    (instructor.root / "oral.csv").write_text(
        "Name,SID,Email,Total Score,Max Points,Status,2: Oral 1 (0.25 pts)\n"
        "Dee Dale,20260014,,0.25,10,Graded,0.25\n"
    )
    instructor.run(
        "mark", instructor.results, "--import", instructor.root / "oral.csv", "--add-students"
    )
    return instructor


def names(instructor):
    return {
        key: (row["name"], row["total"])
        for key, row in instructor.gradebook().items()
        if key != "ada"
    }


@pytest.mark.parametrize("stem", ["20260014", "20260014_第三章", "hw3-020260014"])
def test_a_file_named_after_an_added_student_gets_their_name_and_marks(added, stem):
    added.grade({f"{stem}.ipynb": "right", "ada.ipynb": "right"})
    assert names(added) == {stem: ("Dee Dale", "6.25")}


@pytest.mark.parametrize("upload", [CANVAS, MOODLE, BRIGHTSPACE])
def test_a_name_alone_joins_nobody_but_is_pointed_out_and_can_be_joined_and_parted(added, upload):
    printed = added.grade({upload: "right"})
    [entry] = names(added).keys() - {"20260014"}
    assert f"adjust DIR {entry} --same-as 20260014" in printed
    added.adjust(entry, "--same-as", "20260014")
    added.grade({upload: "right"})
    assert names(added) == {"20260014": ("Dee Dale", "6.25")}
    assert not (added.results / entry).exists()
    added.adjust(entry, "--same-as", "")
    assert [total for _, total in names(added).values()] == ["0.25", "6"]
    assert added.results_of(entry)["score"] == 6


@pytest.mark.parametrize(
    ("upload", "text", "encoding"),
    [
        (
            CANVAS,
            "Student,ID,SIS User ID,Section\n  Points Possible\nDee Dale,4101,20260014,A",
            "utf-8",
        ),
        (MOODLE, "Class list\n\nStudent ID;First name;Last name\n20260014;Dee;Dale\n", "utf-8-sig"),
        (BRIGHTSPACE, "序号,学号,姓名\n1,20260014,Dee Dale\n2,20260015,李小样\n", "gbk"),
        ("ddale.ipynb", "student,email\n20260014,ddale@example.edu\n", "utf-16"),
    ],
)
def test_a_roster_joins_one_persons_ids_and_doing_it_again_changes_nothing(
    added, upload, text, encoding
):
    options = roster(added, text, encoding)
    added.grade({upload: "right", "ada.ipynb": "right"}, *options)
    assert list(names(added).values()) == [("Dee Dale", "6.25")]
    before = snapshot(added.results)
    added.grade({upload: "right", "ada.ipynb": "right"}, *options)
    assert snapshot(added.results) == before


def test_a_join_that_was_undone_is_not_made_again(added):
    options = roster(added, "id,name\n20260014,Dee Dale\n")
    added.grade({MOODLE: "right"}, *options)
    added.adjust("20260014", "--same-as", "")
    added.grade({MOODLE: "right"}, *options)
    assert len(names(added)) == 2


def test_a_roster_never_decides_between_namesakes(added):
    options = roster(added, "id,name\n20260014,Dee Dale\n20260015,Dee Dale\n")
    assert "does not settle who moodle-7301 is" in added.grade({MOODLE: "right"}, *options)
    assert len(names(added)) == 2


def test_a_date_in_a_file_name_that_is_also_an_id_merges_nobody(instructor):
    options = roster(instructor, "学号,姓名\n20260105,李小样\n")
    instructor.grade(
        {"20260105_李小样.ipynb": "overflows", "wang_20260105.ipynb": "no quiz_1"}, *options
    )
    instructor.grade({"李小样-20260105-v2.ipynb": "right"}, *options)
    assert instructor.grades() == {"20260105_李小样": "6 pending", "wang_20260105": "5.4 pending"}


def test_a_sheet_without_students_is_no_roster(instructor):
    download = instructor.download({"ada.ipynb": "right"})
    said = instructor.refused(*instructor.grading(download), *roster(instructor, "a,b\n1,2\n"))
    assert "lists no students" in said and not instructor.results.exists()


def test_files_of_one_name_in_two_sections_are_two_students_in_every_later_run(instructor):
    files = {"section 1/wang.ipynb": "right", "section 2/wang.ipynb": "overflows"}
    download = instructor.download(
        files | {"section 1/li.ipynb": "right", "section 2/bo.ipynb": "right"}
    )
    assert "Several people claim" in instructor.run(*instructor.grading(download))
    before = instructor.grades()
    instructor.run(*instructor.grading(download / "section 2"))
    assert instructor.grades() == before and len(before) == 4 and "wang" not in before


def export(instructor, *submissions):
    """Each is a number, a kind of notebook, and its submitters' student ids and logins."""
    folder = instructor.download({f"submission_{n}/hw.ipynb": kind for n, kind, *_ in submissions})
    lines = []
    for number, _, *people in submissions:
        lines += [f"submission_{number}:", "  :submitters:"]
        lines += [f"  - :sid: '{sid}'\n    :email: {login}@example.edu" for sid, login in people]
    (folder / "submission_metadata.yml").write_text("\n".join(lines) + "\n")
    return instructor.run(*instructor.grading(folder))


def test_another_account_with_a_students_id_inherits_nothing(instructor):
    export(instructor, (901, "right", ("77", "ada")))
    instructor.mark("77")
    export(instructor, (901, "right", ("77", "ada")), (902, "overflows", ("77", "bo")))
    assert list(instructor.grades().values()) == ["10 pass", "5.8 pending"]


def test_marks_under_an_email_follow_the_student_to_their_id(instructor):
    instructor.grade({"ada.ipynb": "right"})
    instructor.mark("Dee@Example.edu", diagnosis=None)
    export(instructor, (901, "right", ("20260104", "dee")))
    assert instructor.grades() == {"20260104": "8 pending", "ada": "6 pending"}


def test_a_groups_work_is_each_members_and_an_appeal_is_personal(instructor):
    export(instructor, (901, "overflows", ("1", "ada"), ("2", "bo")))
    instructor.mark("1", "2")
    instructor.adjust("bo@example.edu", "--set", "stability=0.2")
    assert instructor.grades() == {"1": "9.8 fail", "2": "10 pass"}


@pytest.mark.parametrize("stem", ["marks.sqlite", "backup-format-1", "a:b", "CON"])
def test_no_name_of_a_file_can_take_the_place_of_the_record(instructor, stem):
    path = save(notebook(instructor.builds / "exam"), instructor.root / f"{stem}.ipynb")
    instructor.run(*instructor.grading(path))
    [student] = instructor.grades()
    assert student != stem and instructor.results_of(student)["score"] == 6


def test_a_roster_joins_the_new_number_that_moodle_gives_for_a_retake(instructor):
    options = roster(instructor, "id,name\n20260014,Dee Dale\n")
    instructor.grade({MOODLE: "overflows"}, *options)
    printed = instructor.grade({MOODLE.replace("7301", "7411"): "right"}, build="retake")
    assert "moodle-7411 --same-as moodle-7301" in printed
    instructor.run(*instructor.grading(build="retake"), *options)
    assert [row["attempts"] for row in instructor.gradebook().values()] == ["2"]


def test_marks_given_under_a_wrong_join_leave_with_the_id_that_was_typed(instructor):
    instructor.grade({"ana.ipynb": "right", "bo.ipynb": "right"})
    instructor.mark("ana")
    instructor.adjust("bo", "--same-as", "ana")
    instructor.mark("bo", diagnosis=None, oral=2)
    instructor.adjust("bo", "--same-as", "")
    assert instructor.grades() == {"ana": "10 pass", "bo": "6 pending"}


def test_the_same_file_in_two_downloads_of_one_run_is_one_student(instructor):
    first, second = (instructor.download({"ana.ipynb": "right", "bo.ipynb": "right"}) for _ in "12")
    instructor.run(*instructor.grading(first, second))
    assert list(instructor.grades()) == ["ana", "bo"]


def test_joining_two_entries_names_the_marks_in_which_they_differ(instructor):
    instructor.grade({"ana.ipynb": "right"})
    instructor.mark("ana")
    instructor.mark("20260009", diagnosis=None, oral=7)
    assert "marked differently for oral_8." in instructor.adjust("20260009", "--same-as", "ana")
    assert instructor.grades() == {"ana": "9.75 pass"}
