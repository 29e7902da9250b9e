"""An LMS's submissions zip in, its gradebook file out, through the installed command."""

import codecs
import json
import re

import pytest

from tests.intake import downloads
from tests.intake.uploads import write, zipped
from tests.lms import exports
from tests.lms.importers import FEEDBACK_READERS, imported
from tests.records import DIAGNOSIS, ORAL, Folder
from tests.submitting import (
    PROGRAM,
    Gradescope,
    grade_command,
    read_results,
    run,
    summary,
    without_findings,
)


def notebook(dist, name, *more_code):
    document = json.loads((dist / name).read_bytes())
    document["cells"] += [{"cell_type": "code", "source": code} for code in more_code]
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("download", "export"),
    [
        (downloads.canvas, exports.CANVAS),
        (downloads.moodle, exports.MOODLE_WORKSHEET),
        (downloads.moodle, exports.MOODLE_GRADEBOOK),
        (downloads.blackboard, exports.BLACKBOARD),
        (downloads.brightspace, exports.BRIGHTSPACE),
        (downloads.gradescope, exports.CANVAS),
    ],
    ids=["canvas", "worksheet", "moodle", "blackboard", "brightspace", "gradescope to canvas"],
)
def test_a_download_becomes_the_lmss_gradebook(dist, tmp_path, download, export):
    files = download(
        mara=notebook(dist, "solution/chapter3-en.ipynb"),
        noe=notebook(dist, "solution/chapter3-en.ipynb", "del quiz_1"),
        ola=notebook(dist, "solution/chapter3-en.ipynb", "del quiz_1, quiz_2"),
        wang=notebook(dist, "solution/chapter3-zh.ipynb", "del quiz_1, quiz_2, quiz_3, quiz_4"),
        earlier=notebook(dist, "student/chapter3-en.ipynb"),
    )
    write(tmp_path, {"submissions.zip": zipped(files), export.filename: export.render()})
    results, sheet, out = tmp_path / "results", tmp_path / "marks.csv", tmp_path / "upload.csv"
    run(*grade_command(dist, [tmp_path / "submissions.zip"], results))

    students = [page.parent.name for page in results.glob("*/feedback.html")]
    rows = [["student", *DIAGNOSIS, *ORAL], *([student, *"1" * 13] for student in students)]
    sheet.write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    run(PROGRAM, "mark", results, "--import", sheet)
    done = run(PROGRAM, "gradebook", results, "--out", out, "--lms", tmp_path / export.filename)

    assert imported(export, out.read_bytes()) == ["10", "9.4", "8.8", None, "7.6"]
    assert "Pat" in done.stdout.partition("Missing")[2]
    verdicts = sorted(summary(read_results(results / student))["verdict"] for student in students)
    assert verdicts == ["fail", "pass", "pass", "pass"]

    run(PROGRAM, "feedback", results, "--out", tmp_path / "feedback.zip")
    returned = FEEDBACK_READERS[download.__name__](files, tmp_path / "feedback.zip")
    totals = {
        name: re.search(r"([\d.]+)(?:</b>)? / 10", text)[1] for name, text in returned.items()
    }
    assert sorted(totals.values()) == ["10", "7.6", "8.8", "9.4"]
    assert [total for name, total in totals.items() if re.search("mock|7700101", name, re.I)] == [
        "10"
    ]


def rearranged(content):
    """Without ids or metadata, the set-up cell gone, and every text cell split into paragraphs."""
    cells = []
    for cell in json.loads(content)["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] != "code":
            cells += [{"cell_type": "markdown", "source": part} for part in source.split("\n\n")]
        elif "import otter" not in source:
            cells.append({"cell_type": "code", "source": source})
    return codecs.BOM_UTF8 + json.dumps({"cells": cells}).encode()


def test_awkward_uploads_get_their_score_through_both_doors(dist, tmp_path):
    right = notebook(dist, "solution/chapter3-zh.ipynb")
    helped = notebook(
        dist,
        "solution/chapter3-zh.ipynb",
        "a = quiz_1\ndel quiz_1",
        "import tools",
        "quiz_1 = tools.same(a)",
    )
    uploads = {
        "plain": {"a.ipynb": right},
        "rearranged": {"第三章 (1).ipynb.txt": rearranged(right)},
        "helper": {"a.zip": zipped({"hw/a.ipynb": helped, "hw/tools.py": b"same = str"})},
        "several": {
            "mine.ipynb": right,
            "chapter3-zh.ipynb": notebook(dist, "student/chapter3-zh.ipynb"),
            "practice.ipynb": notebook(dist, "student/practice-zh.ipynb"),
        },
        "pdf": {"a.pdf": b"%PDF"},
        "other": {"a.ipynb": right.replace(b"variant 0", b"variant 7")},
    }
    refused = {"pdf": ("unreadable", 0), "other": ("wrong-variant", 0)}
    for student, files in uploads.items():
        write(tmp_path / "class" / student, files)
    results = tmp_path / "results"
    run(*grade_command(dist, [tmp_path / "class"], results))

    gradescope = Gradescope(dist, tmp_path / "autograder")
    for student in uploads:
        local = summary(read_results(results / student))
        assert (local["status"], local["total"]) == refused.get(student, ("graded", 6)), student
        assert (
            summary(without_findings(gradescope.grade(*(tmp_path / "class" / student).iterdir())))
            == local
        )
    standings = Folder(results).standings()
    plain, moved = (standings[each].latest.findings.written for each in ("plain", "rearranged"))
    assert (moved, list(moved)) == (plain, list(DIAGNOSIS))
