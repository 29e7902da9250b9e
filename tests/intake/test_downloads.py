from datetime import datetime
from functools import partial

import pytest

from attention_grader.errors import UserError
from attention_grader.intake.collect import collect
from attention_grader.intake.downloads.find import handed_in_from_origin
from attention_grader.intake.models import HandedIn, RefusalError
from attention_grader.intake.read import read
from tests.intake import downloads
from tests.intake.uploads import HANDOUT, attempts, filled, ipynb, write, zipped

# Each notebook is known by the letter that it answers with; the earlier attempt's is X.
NOTEBOOKS = [ipynb(filled(letter=letter)) for letter in "MNOWX"]
A, B = (ipynb(filled(letter=letter)) for letter in "AB")


def numbered(lms, *numbers):
    return [f"{lms}-{number}" for number in numbers]


MOODLE, BRIGHTSPACE = numbered("moodle", 31, 32, 33, 35), numbered("brightspace", 41, 42, 43, 45)
DOWNLOADS = {
    "gradescope": (downloads.gradescope, ["7700101", "7700102", "0000123", "7700105"]),
    "canvas": (downloads.canvas, numbered("canvas", 61, 62, 63, 65)),
    "moodle": (downloads.moodle, MOODLE),
    "moodle, older": (partial(downloads.moodle, joint="_/"), MOODLE),
    "moodle, flat": (partial(downloads.moodle, joint="_"), MOODLE),
    "blackboard": (downloads.blackboard, ["mmock", "n_demo", "odummy", "swang"]),
    "brightspace": (downloads.brightspace, BRIGHTSPACE),
    "brightspace, flat": (partial(downloads.brightspace, joint=" - "), BRIGHTSPACE),
}
PACKINGS = {
    "zipped": lambda at, files: write(at, {"download.zip": zipped(files)}) / "download.zip",
    "unpacked": write,
    "zip in a zip": lambda at, files: PACKINGS["zipped"](at, {"week 3.zip": zipped(files)}),
    "zip in a folder": lambda at, files: write(at, {"week 3.zip": zipped(files)}),
    "in an outer folder": lambda at, files: write(at / "week 3", files).parent,
}


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("name", DOWNLOADS)
def test_every_attempt_is_found_oldest_first(tmp_path, name, packing):
    make, ids = DOWNLOADS[name]
    lms = name.partition(",")[0]
    earlier = {"canvas": "X", "blackboard": "X", "brightspace": "XX"}.get(lms, "")
    path = PACKINGS[packing](tmp_path, make(*NOTEBOOKS))
    found = collect([path])
    assert attempts(found) == dict(zip(ids, ["M", "N", f"{earlier}O", "W"], strict=True))
    assert {submission.handed_in.source for submission in found.submissions} == {lms}
    [layout] = found.layouts
    assert layout.endswith(f": a {lms.title()} download, {4 + len(earlier)} uploads.")
    assert found.warnings == []
    forced = collect([path, path], source=lms)
    assert (attempts(forced), forced.layouts) == (attempts(found), found.layouts)


@pytest.mark.parametrize("name", DOWNLOADS)
def test_from_files_takes_no_lms_layout_and_another_lms_is_an_error(tmp_path, name):
    files = DOWNLOADS[name][0](*NOTEBOOKS)
    write(tmp_path, {name: content for name, content in files.items() if name != "index.html"})
    found = collect([tmp_path], source="files")
    assert {submission.handed_in for submission in found.submissions} == {HandedIn()}
    assert set("MNOW") <= set("".join(attempts(found).values()))
    other = "canvas" if name.startswith("moodle") else "moodle"
    with pytest.raises(UserError, match=f"as {other.title()} names .* --from"):
        collect([tmp_path], source=other)


def test_from_also_reads_the_names_of_single_uploads(tmp_path):
    write(tmp_path, downloads.moodle(*NOTEBOOKS) | downloads.canvas(*NOTEBOOKS) | {"x.ipynb": A})
    notebook, plain = tmp_path / "mockmara_61_8001_chapter3.ipynb", tmp_path / "x.ipynb"
    assert attempts(collect([notebook])) == {"mockmara_61_8001_chapter3": "M"}
    assert attempts(collect([notebook, plain], source="canvas")) == {"canvas-61": "M", "x": "A"}
    folder = tmp_path / "Mara Mock_31_assignsubmission_file"
    [submission] = collect([folder], source="moodle").submissions
    assert submission.people[0].id == "moodle-31"
    assert submission.origin == f"{tmp_path}/Mara Mock_31_assignsubmission"


def test_from_does_not_take_the_download_itself_for_an_upload(tmp_path):
    write(tmp_path, {"cs_101_2027_spring.zip": zipped(downloads.canvas(*NOTEBOOKS))})
    found = collect([tmp_path / "cs_101_2027_spring.zip"], source="canvas")
    assert list(attempts(found)) == DOWNLOADS["canvas"][1]


def test_each_of_several_downloads_in_a_folder_is_named(tmp_path):
    makers = {"monday": downloads.canvas, "tuesday": downloads.moodle}
    write(tmp_path / "all", {f"{day}.zip": zipped(m(*NOTEBOOKS)) for day, m in makers.items()})
    assert collect([tmp_path / "all"]).layouts == [
        "all/monday.zip: a Canvas download, 5 uploads.",
        "all/tuesday.zip: a Moodle download, 4 uploads.",
    ]


def test_a_students_file_that_is_named_like_an_upload_stays_theirs(tmp_path):
    write(tmp_path, {"ana.ipynb": A, "bo/mockmara_4101_900001_a.ipynb": B})
    assert attempts(collect([tmp_path])) == {"ana": "A", "bo": "B"}


@pytest.mark.parametrize(
    "name",
    [
        "mockmara_611_8001_a.pdf",
        "mockmara_61_text.html",
        "Mara Mock_31_assignsubmission_onlinetext/onlinetext.html",
        "Chapter 3_mmock_attempt_2027-03-01-10-00-00.txt",
        "41-500 - Mara Mock - Mar 1, 2027 1000 AM/a.pdf",
    ],
)
def test_an_upload_without_a_notebook_still_gets_a_result(tmp_path, name):
    [submission] = collect([write(tmp_path, {name: b"text"})]).submissions
    assert submission.people[0].lms_ids
    with pytest.raises(RefusalError, match=r"\.ipynb"):
        read(submission, HANDOUT)


def test_a_file_added_to_a_download_is_graded_under_its_own_name(tmp_path):
    found = collect([write(tmp_path, downloads.moodle(*NOTEBOOKS) | {"by mail.ipynb": A})])
    assert attempts(found)["by mail"] == "A"
    assert "nothing says whose" in found.warnings[0]


@pytest.mark.parametrize(
    ("upload", "file", "person", "handed_in"),
    [
        (
            "Chapter_3_mmock_attempt_2027-03-01-10-20-33",
            "_a.ipynb",
            "mmock",
            HandedIn("blackboard", datetime(2027, 3, 1, 10, 20, 33)),
        ),
        (
            "41-500 - Mary-Ann Mock - 2 maart 2027 1305",
            "/a.ipynb",
            "brightspace-41",
            HandedIn("brightspace", datetime(2027, 3, 2, 13, 5)),
        ),
        (
            "41-500 - Team 2027 - 示例 王 - 2027年3月2日 下午105",
            " - a - 2027.ipynb",
            "brightspace-41",
            HandedIn("brightspace", datetime(2027, 3, 2, 13, 5)),
        ),
    ],
)
def test_the_time_is_in_the_name_and_so_in_the_origin(tmp_path, upload, file, person, handed_in):
    [submission] = collect([write(tmp_path, {upload + file: A})]).submissions
    assert (submission.people[0].id, submission.handed_in) == (person, handed_in)
    assert submission.origin == f"{tmp_path}/{upload}"
    assert handed_in_from_origin(submission.origin) == handed_in


@pytest.mark.parametrize(
    "name",
    [
        "ana.ipynb",
        "mockmara_LATE_61",
        "Mara Mock_31_assignsubmission",
        "hw_ana_final_2027-03-01-10-20-33",
        "3-1 - Ana - spring 2027",
    ],
)
def test_any_other_origin_tells_nothing(name):
    assert handed_in_from_origin(f"/class/{name}") == HandedIn()


def test_a_date_that_cannot_be_read_is_named_and_not_guessed(tmp_path):
    folder = "41-500 - Mara Mock - {} 1000".format
    days = {"03-04-2027": A, "13-04-2027": B}
    found = collect([write(tmp_path, {f"{folder(day)}/a.ipynb": nb for day, nb in days.items()})])
    assert [s.handed_in.time for s in found.submissions] == [None, datetime(2027, 4, 13, 10)]
    [warning] = found.warnings
    assert folder("03-04-2027") in warning


def test_blackboard_in_another_language_is_known_by_its_receipt(tmp_path):
    upload = "Week 3_mmock_poging_2027-03-01-10-00-00"
    assert attempts(collect([write(tmp_path, {f"{upload}_a.ipynb": A})])) == {f"{upload}_a": "A"}
    write(tmp_path, {f"{upload}.txt": b"Naam: Mara Mock (mmock)\n"})
    assert attempts(collect([tmp_path])) == {"mmock": "A"}


def test_names_that_give_two_students_one_number_are_plain_files(tmp_path):
    ana, bo = (f"3-1 - {name} - Mar 1, 2027 1000 AM" for name in ("Ana", "Bo"))
    found = collect([write(tmp_path, {f"{ana}/a.ipynb": A, f"{bo}/a.ipynb": B})])
    assert attempts(found) == {ana: "A", bo: "B"}
    assert "--from brightspace" in found.warnings[0]


def test_one_changed_name_does_not_undo_a_download(tmp_path):
    renamed = {"Mara Wed_31_assignsubmission_file/a.ipynb": A}
    found = collect([write(tmp_path, downloads.moodle(*NOTEBOOKS) | renamed)])
    assert list(attempts(found)) == MOODLE
    assert "moodle-31 to Mara Mock, Mara Wed" in found.warnings[0]
