import json
from functools import partial

import pytest

from attention_grader.intake.collect import collect
from attention_grader.intake.gradescope import current_submission
from attention_grader.intake.models import Person, RefusalError
from attention_grader.intake.read import read
from tests.intake import downloads
from tests.intake.uploads import HANDOUT, filled, ipynb, write, zipped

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
    "zip in a folder": lambda at, files: write(at, {"week 3.zip": zipped(files)}),
    "in an outer folder": lambda at, files: write(at / "week 3", files).parent,
}


def letters(collection):
    return {
        person.id: read(submission, HANDOUT).cells[2].source[-2]
        for submission in collection.submissions
        for person in submission.people
    }


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("lms", DOWNLOADS)
def test_each_student_gets_their_latest_attempt(tmp_path, lms, packing):
    make, ids = DOWNLOADS[lms]
    found = collect([PACKINGS[packing](tmp_path, make(*NOTEBOOKS))])
    assert letters(found) == dict(zip(ids, "MNOW", strict=True))
    assert len(found.warnings) == (lms == "canvas")


@pytest.mark.parametrize("lms", DOWNLOADS)
def test_a_download_named_both_zipped_and_unpacked_counts_once(tmp_path, lms):
    make, ids = DOWNLOADS[lms]
    paths = [PACKINGS[how](tmp_path / how, make(*NOTEBOOKS)) for how in ("zipped", "unpacked")]
    assert letters(collect(paths)) == dict(zip(ids, "MNOW", strict=True))


def gradescope_export(folder, entries):
    """`entries` maps a submission's number to its notebook and its (name, sid, email) triples."""
    files, lines = {}, []
    for number, (content, *submitters) in entries.items():
        files[f"submission_{number}/a.ipynb"] = content
        lines += [f"submission_{number}:", "  :submitters:"]
        lines += ["  - :name: {}\n    :sid: {}\n    :email: {}".format(*who) for who in submitters]
    return write(folder, files | {"submission_metadata.yml": "\n".join(lines).encode()})


def test_each_member_of_a_gradescope_group_is_named(tmp_path):
    gradescope_export(tmp_path, {5: (A, ("Mara", "007", "m@x.org"), ("No", "", "N@x.org"))})
    [submission] = collect([tmp_path]).submissions
    assert submission.people == (
        Person("007", "Mara", "007", "m@x.org", {"gradescope": "5"}),
        Person("n@x.org", "No", "", "N@x.org", {"gradescope": "5"}),
    )


def test_a_later_export_replaces_only_those_who_resubmitted(tmp_path):
    mara, ola = ("Mara", "1", "m@x.org"), ("Ola", "2", "o@x.org")
    first = gradescope_export(tmp_path / "z", {99: (A, mara, ola)})
    second = gradescope_export(tmp_path / "a", {100: (B, ola)})
    assert letters(collect([first, second])) == {"1": "A", "2": "B"}


def test_two_accounts_with_one_student_id_are_both_graded_and_reported(tmp_path):
    gradescope_export(tmp_path, {5: (A, ("Mara", "1", "m@x.org")), 6: (B, ("Ola", "1", "o@x.org"))})
    found = collect([tmp_path])
    assert sorted(letters(found).values()) == ["A", "B"]
    assert 'claim the id "1"' in found.warnings[0]


def test_a_folder_that_the_metadata_does_not_explain_is_graded_and_reported(tmp_path):
    gradescope_export(tmp_path, {5: (A, ("Mara", "1", "m@x.org")), 6: (B, ("[", "{", "'"))})
    found = collect([tmp_path])
    assert letters(found) == {"1": "A", "submission_6": "B"}
    assert "submission_6" in found.warnings[0]


def test_canvas_gives_a_resubmitted_helper_its_name_back(tmp_path):
    write(tmp_path, {"mockmara_61_8001_a-2.ipynb": A, "mockmara_61_8002_tools-2.py": b"X = 1"})
    [submission] = collect([tmp_path]).submissions
    assert read(submission, HANDOUT).helpers == {"tools.py": b"X = 1"}


def test_canvas_anonymous_grading_keeps_students_apart(tmp_path):
    write(tmp_path, {"anon_Qx7Tb_8001_a.ipynb": A, "LATE_anon_k2P9z_8002_a.ipynb": B})
    assert letters(collect([tmp_path])) == {"canvas-anon_Qx7Tb": "A", "canvas-anon_k2P9z": "B"}


@pytest.mark.parametrize("middle", ["2027_03_01", "7700101_2027", "7700101_001", "0123_456"])
def test_dates_and_counters_in_file_names_are_not_canvas_ids(tmp_path, middle):
    write(tmp_path, {f"mara_{middle}_hw.ipynb": A, f"ola_{middle}_hw.ipynb": B})
    assert letters(collect([tmp_path])) == {f"mara_{middle}_hw": "A", f"ola_{middle}_hw": "B"}


@pytest.mark.parametrize(
    "name",
    [
        "mockmara_61_8001_a.pdf",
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


def test_a_pdf_sent_afterwards_does_not_withdraw_the_notebook(tmp_path):
    folder = "41-500 - Mara Mock - Mar {}, 2027 1000 AM".format
    found = collect([write(tmp_path, {f"{folder(1)}/a.ipynb": A, f"{folder(2)}/a.pdf": b""})])
    assert letters(found) == {"brightspace-41": "A"}
    assert "holds no notebook" in found.warnings[0]


def test_attempts_in_an_unknown_order_are_both_graded_and_reported(tmp_path):
    folder = "41-500 - Mara Mock - 2027年3月{}日 1000".format
    found = collect([write(tmp_path, {f"{folder(1)}/a.ipynb": A, f"{folder(2)}/a.ipynb": B})])
    assert sorted(letters(found).values()) == ["A", "B"]
    assert "Check who is who" in found.warnings[0]


def test_a_file_added_to_a_download_is_graded_under_its_own_name(tmp_path):
    found = collect([write(tmp_path, downloads.moodle(*NOTEBOOKS) | {"by mail.ipynb": A})])
    assert letters(found)["by mail"] == "A"
    assert "nothing says whose" in found.warnings[0]


def test_the_container_names_each_user(tmp_path):
    users = [{"name": "Mara", "email": "m@x.org", "sid": "007"}, {"email": "o@x.org", "sid": None}]
    metadata = json.dumps({"id": 5, "users": users}).encode()
    write(tmp_path, {"submission/a.ipynb": A, "submission_metadata.json": metadata})
    submission = current_submission(tmp_path)
    assert [(p.id, p.email) for p in submission.people] == [("007", "m@x.org"), ("o@x.org",) * 2]
    assert read(submission, HANDOUT).filename == "a.ipynb"


@pytest.mark.parametrize("metadata", [None, b"", b"{", b"[]", b'{"users": null}', b"\xff"])
def test_unusable_metadata_does_not_stop_grading(tmp_path, metadata):
    write(tmp_path, {"submission/a.ipynb": A})
    write(tmp_path, {} if metadata is None else {"submission_metadata.json": metadata})
    assert read(current_submission(tmp_path), HANDOUT).filename == "a.ipynb"
