"""Writes `format_1.zip`: a made-up class, as commit e8fd5d3 itself stored it.

Run it in a checkout of that commit, after `make dist`: `.venv/bin/python THIS_FILE WORK_FOLDER`.
"""

import csv
import http.client
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path.cwd()))
from benchmarks.students import MISTAKES, read_notebook, rewritten, save

PROGRAM = Path(sys.executable).with_name("attention-grader")
QUESTIONS = [f"diagnosis_{n}" for n in range(1, 6)] + [f"oral_{n}" for n in range(1, 9)]


def run(line):
    subprocess.run([PROGRAM, *line.split()], check=True)


def hand_in(folder, student, day, *edits):
    name = f"Chapter 3_{student}_attempt_2026-10-{day}-12-00-00_chapter3.ipynb"
    save(rewritten(read_notebook(Path("dist")), edits), Path(folder, name))


def give(*rows):
    with Path("given.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["student", *QUESTIONS, "comment"], *rows])
    run("mark results --import given.csv --marker first-marker --overwrite --add-students")


def mark_on_the_page_and_kill_it(edits):
    """So that these marks are only in the write-ahead log."""
    command = [PROGRAM, "mark", "results", "--marker", "second-marker"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        address, token = server.stdout.readline().split()[-1].split("/?token=")
        connection = http.client.HTTPConnection(address.removeprefix("http://"))
        for edit in edits:
            connection.request("POST", f"/{token}/api/edits", json.dumps(edit))
            assert json.load(connection.getresponse())["saved"]
        server.kill()


def main(work, out):
    run(f"init {work}")
    os.chdir(work)
    Path(".course-secret").write_text("7e57" * 16)
    run("dist")
    hand_in("download", "ada", 15)
    hand_in("download", "bo", 15, MISTAKES["divides by D"])
    hand_in("download", "cy", 15, MISTAKES["quiz 3"])
    Path("download/Chapter 3_dee_attempt_2026-10-15-12-00-00_chapter3.ipynb").touch()
    run("grade download --out results")
    give(["ada", *[1] * 12, 0, "很好"], ["bo", *[1] * 13], ["cy", *[1] * 5])
    give(["ada", *[""] * 12, 1], ["20260104", *[""] * 5, *[1] * 8, "No notebook."])
    give(["eve@example.edu", *[""] * 5, *[1] * 8])

    # Eve submits under her student id, and Cy changes a probe that was marked.
    save(read_notebook(Path("dist")), Path("export/submission_905/chapter3.ipynb"))
    Path("export/submission_metadata.yml").write_text(
        "submission_905:\n  :submitters:\n  - :name: Eve Example\n    :sid: '20260105'\n"
        "    :email: eve@example.edu\n"
    )
    changed = (r"(def probe_scores.*\n)", r"\1    note = 1\n")
    hand_in("download", "cy", 16, MISTAKES["quiz 3"], changed)
    run("grade download export --out results")
    for name in ("sheet.csv", "sheet.xlsx"):
        run(f"mark results --export {name}")
    run("gradebook results --out gradebook.csv")
    run("dist --marks sheet.csv")
    mark_on_the_page_and_kill_it(
        [
            {"student": "bo", "question": "diagnosis_2", "comment": "Which axis?"},
            {"student": "cy", "question": "oral_1", "credit": 1},
        ]
    )

    with zipfile.ZipFile("dist/autograder.zip") as built:
        built.extractall("zip", ["assignment.json", "marks.json"])
    shutil.copy("dist/solution/chapter3-en.ipynb", "solution.ipynb")
    kept = [*Path("results").rglob("*"), *Path("zip").iterdir(), *Path().glob("sheet.*")]
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in (*kept, Path("gradebook.csv"), Path("solution.ipynb")):
            if file.is_file() and not file.name.endswith("-shm"):
                archive.write(file)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(__file__).resolve().with_name("format_1.zip"))
