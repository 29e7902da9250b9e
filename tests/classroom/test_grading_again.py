"""An upload is known again by its bytes, and by nothing less."""

import os
import subprocess
import zipfile

import pytest

from attention_grader.grading.local.worker import Worker
from tests.submitting import PROGRAM, snapshot


def as_zip(download):
    """Each member has the same time, whenever it was packed."""
    with zipfile.ZipFile(download.with_name("class.zip"), "w") as archive:
        for file in sorted(download.iterdir()):
            archive.writestr(zipfile.ZipInfo(file.name), file.read_bytes(), zipfile.ZIP_DEFLATED)
    return download.with_name("class.zip")


@pytest.fixture(params=[lambda folder: folder, as_zip], ids=["folder", "zip"])
def packed(request):
    return request.param


def test_an_unchanged_download_is_not_read_and_gives_the_same_words(
    instructor, packed, monkeypatch
):
    kinds = {"ada.ipynb": "right", "bo.ipynb": "overflows", "cy.ipynb": "unreadable"}
    words = instructor.grading(packed(instructor.download(kinds)))
    printed, before = instructor.run(*words), snapshot(instructor.results)
    monkeypatch.setattr(Worker, "upload", None)
    assert instructor.run(*words) == printed
    assert snapshot(instructor.results) == before


def test_a_changed_file_of_the_same_size_and_time_is_graded(instructor, packed):
    download = instructor.download({"ada.ipynb": "right", "bo.ipynb": "right"})
    instructor.run(*instructor.grading(packed(download)))
    file = download / "ada.ipynb"
    status = file.stat()
    file.write_bytes(file.read_bytes().replace(b"quiz_1 = ", b"quiz_0 = "))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert file.stat().st_size == status.st_size
    assert "ada: from 6 pending to 5.4 pending" in instructor.run(
        *instructor.grading(packed(download))
    )


def test_a_newer_build_grades_an_unchanged_download(instructor):
    download = instructor.download({"ada.ipynb": "no quiz_1", "bo.ipynb": "right"})
    instructor.run(*instructor.grading(download))
    printed = instructor.run(*instructor.grading(download, build="mended"))
    assert "ada: from 5.4 pending to 5.2 pending" in printed


def test_what_an_older_copy_of_the_record_lacks_is_graded_again(instructor):
    instructor.grade({"ada.ipynb": "no quiz_1"})
    earlier = (instructor.results / "marks.sqlite").read_bytes()
    words = instructor.grading(instructor.download({"ada.ipynb": "right"}))
    instructor.run(*words)
    (instructor.results / "marks.sqlite").write_bytes(earlier)
    instructor.run(*words)
    assert instructor.grades() == {"ada": "6 pending"}


def test_a_class_is_graded_whole_though_nobody_reads_what_is_printed(instructor):
    download = instructor.download({"ana.ipynb": "right", "bo.ipynb": "overflows"})
    reading, writing = os.pipe()
    os.close(reading)
    command = [PROGRAM, *map(str, instructor.grading(download))]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
    assert instructor.results_of("ana")["score"] == 6 > instructor.results_of("bo")["score"]
