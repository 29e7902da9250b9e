"""Handing feedback back. Each LMS's whole way is in `end_to_end/test_lms.py`."""

import json

import pytest

from attention_grader.intake.packed_checks import without_packed_checks
from tests.classroom.term import notebook
from tests.intake.uploads import write, zipped
from tests.lms.importers import canvas_feedback, members, moodle_feedback


def pack(instructor, *options):
    out = instructor.root / "feedback.zip"
    return out, instructor.run("feedback", instructor.results, "--out", out, *options)


def test_canvas_gets_back_the_kind_of_file_that_it_will_name_it_as(instructor):
    right = json.dumps(notebook(instructor.builds / "exam")).encode()
    files = {
        "lina_4101_900001_hw.ipynb": right,
        "lina_4101_900002_tools.py": b"X = 1",
        "wubo_LATE_4102_900003_export.zip": zipped({"hw.ipynb": right}),
        "cedarcy_4103_900004_hw.pdf": b"%PDF",
        "daledee_4104_900005_hw.ipynb": b"{",
        "evereve_4105_900006_hw.ipynb": right,
    }
    instructor.run(*instructor.grading(write(instructor.root / "download", files)))
    instructor.mark(*(f"canvas-{user}" for user in range(4101, 4105)), "20260009")
    instructor.adjust("canvas-4101", "--set", "quiz_1=0")
    (instructor.root / "words.csv").write_text(
        'student,comment\ncanvas-4101,"<img src=x> $a$\n\n# b"'
    )
    instructor.run("mark", instructor.results, "--import", instructor.root / "words.csv")
    out, printed = pack(instructor)
    returned = canvas_feedback(files, out)
    assert [name.split("_")[0] for name in returned] == ["lina", "wubo", "daledee"]
    first = returned["lina_4101_900001_hw.ipynb"]
    assert "9.4 / 10" in first and "Agreed by email" in first
    assert "&lt;img" in first and "$" not in first and "\n\n" not in first
    own = json.loads(members(out)["lina_4101_900001_feedback.ipynb"])["cells"][1:]
    assert ["".join(c["source"]) for c in own] == [
        without_packed_checks("".join(c["source"])) for c in json.loads(right)["cells"]
    ]
    left_out = printed[printed.index("Left out") :]
    assert all(who in left_out for who in ("canvas-4103", "20260009", "canvas-4105"))


def test_a_groups_number_in_its_name_is_not_taken_for_the_user(instructor):
    instructor.grade({"team_1_4101_900001_hw.ipynb": "right", "wubo_4102_900002_hw.ipynb": "right"})
    instructor.mark("canvas-4101")
    assert list(members(pack(instructor)[0])) == ["team1_4101_900001_feedback.ipynb"]


def test_each_sitting_goes_back_to_its_own_upload_and_an_email_to_the_lmss(instructor):
    exam, retake = (f"Na_Li_{n}_assignsubmission_file/hw.ipynb" for n in (7301, 7411))
    instructor.grade({exam: "unreadable"})
    emailed = instructor.download({"hw.ipynb": "overflows"}) / "hw.ipynb"
    instructor.run(*instructor.grading(emailed), "--as", "moodle-7301")
    instructor.mark("moodle-7301")
    instructor.grade({retake: "right"}, build="retake")
    instructor.adjust("moodle-7411", "--same-as", "moodle-7301")
    for options, upload, total in (((), retake, 9), (("--sitting", 1), exam, 9.8)):
        [(name, page)] = moodle_feedback([exam, retake], pack(instructor, *options)[0]).items()
        assert name == upload and f"<b>{total}</b> / 10" in page


def test_a_download_named_by_mistake_is_kept_and_packing_again_gives_the_same_zip(instructor):
    instructor.grade({"ada.ipynb": "right"})
    instructor.mark("ada")
    (instructor.root / "feedback.zip").write_bytes(download := zipped({"ada.ipynb": b"{}"}))
    out, _ = pack(instructor)
    first = out.read_bytes()
    assert pack(instructor)[0].read_bytes() == first
    assert [copy.read_bytes() for copy in out.parent.glob("feedback-before-*")] == [download]
    assert members(out) == {"ada.html": instructor.page_of("ada").encode()}


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["f.zip"], "Pending"), (["f.html"], ".zip"), (["f.zip", "--sitting", 4], "no sitting 4")],
)
def test_with_nothing_to_pack_nothing_is_written(course, instructor, words, cause):
    out = instructor.root / words[0]
    assert cause in instructor.refused("feedback", course.results, "--out", out, *words[1:])
    assert not out.exists()
