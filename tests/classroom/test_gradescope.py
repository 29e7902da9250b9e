"""Gradescope and the class record give one grade, and its export is not run a second time."""

import json
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.classroom.term import notebook, save
from tests.feedback.reading import visible
from tests.submitting import PROGRAM, Gradescope, run, summary

UNCONFINED = [sys.executable, Path(__file__).parents[1] / "sandbox/without_confinement.py", PROGRAM]


class Assignment:
    """Gradescope's side: it grades each upload, and keeps them for Export Submissions."""

    def __init__(self, instructor, dist):
        self.instructor, self.uploads, self.count = instructor, {}, 900
        self.configure(dist)

    def configure(self, dist):
        self.count += 1
        self.autograder = Gradescope(dist, self.instructor.root / f"autograder {self.count}")

    def submit(self, student, kind, day=15):
        self.count += 1
        path = self.instructor.root / f"uploads/submission_{self.count}/hw.ipynb"
        save(notebook(self.instructor.builds / "exam", kind), path)
        upload = {"id": self.count, "time": f"2026-10-{day}T04:00:00.000000Z", "path": path}
        self.uploads.setdefault(student, []).append(upload)
        return self.regrade(student)

    def regrade(self, student):
        *earlier, upload = self.uploads[student]
        previous = [{"submission_time": u["time"], "results": u["results"]} for u in earlier]
        metadata = {
            "id": upload["id"],
            "created_at": upload["time"],
            "previous_submissions": previous,
        }
        users = [{"email": f"{student}@example.edu", "sid": student}]
        upload["results"] = self.autograder.grade(upload["path"], users=users, metadata=metadata)
        return upload["results"]

    def export(self):
        self.count += 1
        folder, listed = self.instructor.root / f"export {self.count}", {}

        def entry(upload):
            return {
                ":id": upload["id"],
                ":created_at": upload["time"],
                ":results": upload["results"],
            }

        for student, (*others, active) in self.uploads.items():
            name = active["path"].parent.name
            shutil.copytree(active["path"].parent, folder / name)
            people = [{":sid": student, ":email": f"{student}@example.edu"}]
            listed[name] = {
                ":submitters": people,
                **entry(active),
                ":history": [*map(entry, others)],
            }
        (folder / "submission_metadata.yml").write_text(yaml.safe_dump(listed, sort_keys=False))
        return folder


@pytest.fixture
def assignment(instructor):
    return Assignment(instructor, instructor.builds / "exam")


def grade(results):
    return f"{results['score']:g} {summary(results)['verdict']}"


def publish(instructor, assignment):
    """`dist --marks`, then Regrade All Submissions."""
    (instructor.root / "dist").mkdir(exist_ok=True)
    shutil.copy(instructor.builds / "exam/autograder.zip", instructor.root / "dist")
    run(PROGRAM, "dist", "--marks", "results", cwd=instructor.root)
    assignment.configure(instructor.root / "dist")
    return {student: grade(assignment.regrade(student)) for student in assignment.uploads}


def test_the_whole_way_works_on_a_machine_that_can_confine_nothing(instructor):
    course = instructor.root / "course"

    def here(*words):
        return run(*UNCONFINED, *words, cwd=course).stdout

    run(*UNCONFINED, "init", course)
    here("dist")
    assignment = Assignment(instructor, course / "dist")
    for student, kind in {"ada": "right", "bo": "overflows", "cy": "unreadable"}.items():
        assignment.submit(student, kind)
    export = shutil.make_archive(course / "submissions", "zip", assignment.export())
    assert "Took 2 results from Gradescope's own run" in here(
        "grade", export, "--out", instructor.results
    )
    here(*instructor.marking("ada", "bo"))
    here("dist", "--marks", instructor.results)
    assignment.configure(course / "dist")
    assert [grade(assignment.regrade(who)) for who in ("ada", "bo")] == ["10 pass", "9.8 fail"]
    # Adding marks is no new build, so the next export needs no sandbox either.
    assert "Changed" not in here("grade", assignment.export(), "--out", instructor.results)


def test_findings_are_taken_only_for_this_build_and_this_very_notebook(instructor, assignment):
    for student in ("ada", "bo", "cy", "dee"):
        assignment.submit(student, "right" if student == "ada" else "overflows")
    right, moved, forged, planted = (uploads[0] for uploads in assignment.uploads.values())
    token = summary(right["results"])["findings"]
    summary(moved["results"])["findings"] = token
    summary(forged["results"])["findings"] = token[:-12] + "A" * 12
    del summary(planted["results"])["findings"]
    export = assignment.export()
    (export / planted["path"].parent.name / "results.json").write_text(json.dumps(right["results"]))

    refused = run(*UNCONFINED, *instructor.grading(export), check=False)
    assert refused.returncode and "docker" in refused.stderr and "Traceback" not in refused.stderr
    assert list(instructor.grades().values()) == ["6 pending", " pending", " pending", " pending"]
    assert "Took" not in instructor.run(*instructor.grading(export))
    assert list(instructor.grades().values()) == ["6 pending", *["5.8 pending"] * 3]
    assert "Took" not in instructor.run(*instructor.grading(export, build="mended"))


def test_a_refusal_to_run_unconfined_is_said_once_and_leaves_no_folder(instructor):
    download = instructor.download(
        {"ada.ipynb": "unreadable", "bo.ipynb": "right", "cy.ipynb": "right"}
    )
    refused = run(*UNCONFINED, *instructor.grading(download), "--jobs", 2, check=False)
    assert refused.returncode and refused.stderr.count("docker run") == 1
    assert not instructor.results.exists()


def test_lateness_appeals_and_extensions_are_the_same_there_and_here(instructor, assignment):
    for student, kind in {"ada": "no quiz_1", "bo": "overflows", "eve": "right"}.items():
        assignment.submit(student, kind)
    for student in ("ada", "bo", "cy", "dee"):
        assignment.submit(student, "right", day=17)
    assignment.submit("eve", "unreadable", day=16)
    instructor.run(*instructor.grading(assignment.export()))
    there = {student: grade(own[-1]["results"]) for student, own in assignment.uploads.items()}
    assert instructor.grades() == there
    assert [there[who] for who in ("ada", "bo", "eve")] == ["5.4 pending", "5 pending", "6 pending"]

    instructor.mark(*assignment.uploads)
    instructor.adjust("ada", "--set", "quiz_1=0.3")
    instructor.adjust("cy", "--due", "2026-10-17")
    emailed = instructor.download({"hw.ipynb": "no quiz_1"}) / "hw.ipynb"
    instructor.run(*instructor.grading(emailed), "--as", "dee")
    expected = {"ada": 9.7, "bo": 9, "cy": 10, "dee": 9.4, "eve": 10}
    expected = {student: f"{total} pass" for student, total in expected.items()}
    assert publish(instructor, assignment) == instructor.grades() == expected


def test_what_is_visible_does_not_tell_whether_the_late_or_the_punctual_one_counts(assignment):
    assignment.submit("ada", "no quiz_1")
    assignment.submit("bo", "overflows")
    kept, replaced = (assignment.submit(student, "right", day=17) for student in ("ada", "bo"))
    assert (kept["score"], replaced["score"]) == (5.4, 5)
    assert visible(kept) == visible(replaced)


def test_the_newest_exports_active_submission_stands_though_it_is_an_earlier_one(
    instructor, assignment
):
    assignment.submit("ada", "right", day=14)
    assignment.submit("ada", "overflows")
    older = assignment.export()
    assignment.uploads["ada"].reverse()
    assignment.submit("bo", "right", day=16)
    for export in (assignment.export(), older):
        instructor.run(*instructor.grading(export))
        assert instructor.grades()["ada"] == "6 pending"


def test_a_record_is_not_published_in_a_zip_that_did_not_grade_it(instructor):
    instructor.grade({"ada.ipynb": "right"})
    for build, words in (("mended", "Run `grade` with this zip"), ("retake", "holds no sitting")):
        shutil.copytree(instructor.builds / build, instructor.root / "dist", dirs_exist_ok=True)
        done = run(PROGRAM, "dist", "--marks", "results", cwd=instructor.root, check=False)
        assert done.returncode and words in done.stderr


def test_activating_an_earlier_submission_counts_without_any_new_one(instructor, assignment):
    assignment.submit("ada", "right", day=14)
    assignment.submit("ada", "overflows")
    instructor.run(*instructor.grading(assignment.export()))
    assignment.uploads["ada"].reverse()
    instructor.run(*instructor.grading(assignment.export()))
    assert publish(instructor, assignment) == instructor.grades() == {"ada": "6 pending"}


def test_a_file_from_an_email_stands_there_too_over_a_punctual_upload(instructor, assignment):
    assignment.submit("ada", "overflows")
    instructor.run(*instructor.grading(assignment.export()))
    emailed = instructor.download({"hw.ipynb": "no quiz_1"}) / "hw.ipynb"
    instructor.run(*instructor.grading(emailed), "--as", "ada")
    assert publish(instructor, assignment) == instructor.grades() == {"ada": "5.4 pending"}


def test_a_punctual_submission_still_stands_after_a_question_is_renamed(instructor, assignment):
    assignment.submit("ada", "right")
    assignment.submit("ada", "no quiz_1", day=20)
    assignment.configure(instructor.builds / "mended")
    assert grade(assignment.regrade("ada")) == "6 pending"
    instructor.run(*instructor.grading(assignment.export(), build="mended"))
    assert instructor.grades() == {"ada": "6 pending"}
