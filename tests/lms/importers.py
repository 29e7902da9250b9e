"""Small readers that take a file back as each LMS's importer does, and fail where it would."""

import csv
import io
import json
import re
import zipfile

import nbformat

STUDENTS = (
    {"61", "31", "mmock", "7700101"},
    {"62", "32", "n_demo", "7700102"},
    {"63", "33", "odummy", "0000123"},
    {"64", "34", "pproxy", "7700104"},
    {"65", "35", "swang", "7700105"},
)


def grades(*cells):
    """Mara's, Noé's, Ola's, Pat's and 王示例's. None is a grade that the import leaves alone."""
    return [*cells, *[None] * (5 - len(cells))]


def rows_of(content):
    text = content.decode("utf-16" if content.startswith(b"\xff\xfe") else "utf-8-sig")
    separator = max(",;\t", key=text.partition("\n")[0].count)
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    assert len(set(map(len, rows))) == 1
    return rows


def imported(export, content):
    header, *rows = rows_of(content)
    changes = dict(_GRADE_READERS[export.filename.partition(".")[0]](header, rows))
    found = [next((changes[key] for key in keys & changes.keys()), None) for keys in STUDENTS]
    assert len(changes) == 5 - found.count(None)
    return found


def _canvas(header, rows):
    """Every cell of a column that names an assignment is a change, a blank one too."""
    assert header[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert all(re.search(r" \(\d+\)$", title) for title in header[5:])
    assert not any("Chapter 30" in title for title in header)
    return [(row[1], row[-1]) for row in rows if "Points Possible" not in row[0]]


def _worksheet(header, rows):
    names = (
        ("Identifier", "标识符"),
        ("Grade", "成绩"),
        ("Last modified (grade)", "最后修改（成绩）"),
    )
    key, grade, _ = (next(header.index(n) for n in own if n in header) for own in names)
    return [(re.sub(r"\D", "", row[key]), row[grade]) for row in rows]


def _moodle(header, rows):
    assert header[-1] == "Last downloaded from this course"
    key, grade = header.index("ID number"), header.index("Assignment: Chapter 3 (Real)")
    return [(row[key], row[grade]) for row in rows]


def _blackboard(header, rows):
    """Any other heading without a column's id would make a new column."""
    assert set(header[5:]) <= {"Feedback to Learner", "Feedback Format"}
    assert header[4].endswith("|73")
    return [(row[2], row[4]) for row in rows]


def _brightspace(header, rows):
    assert header[0] in ("OrgDefinedId", "Username") and header[-1] == "End-of-Line Indicator"
    assert " Points Grade" in header[-2] and all(row[-1] == "#" for row in rows)
    return [(row[0].removeprefix("#"), row[-2]) for row in rows]


_GRADE_READERS = {
    "canvas": _canvas,
    "worksheet": _worksheet,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
}


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def canvas_feedback(download, path):
    """By the name of the upload that each file answers: the first cell of its notebook."""

    def numbers(name):
        return tuple([part for part in name.split("_") if part.isdecimal()][:2])

    uploads, returned = {numbers(name): name for name in download}, {}
    for name, content in members(path).items():
        upload = uploads[numbers(name)]
        if upload.endswith(".zip"):
            content = members(io.BytesIO(content))["feedback.ipynb"]
        else:
            assert upload.endswith(".ipynb")
        nbformat.validate(json.loads(content))
        returned[upload] = nbformat.reads(content.decode(), 4).cells[0].source
    return returned


def moodle_feedback(download, path):
    uploads = {re.search(r"_(\d+)_assignsubmission", name)[1]: name for name in download}
    returned = {}
    for name, content in members(path).items():
        folder, file = name.split("/")
        _, participant, *plugin = folder.split("_")
        assert plugin == ["assignsubmission", "file"] and file[0] not in ".~"
        returned[uploads[participant]] = content.decode()
    return returned


def brightspace_feedback(download, path):
    returned = {name.partition("/")[0]: page.decode() for name, page in members(path).items()}
    assert returned.keys() <= {name.partition("/")[0] for name in download}
    return returned


def pages(download, path):
    return {name: content.decode() for name, content in members(path).items()}


FEEDBACK_READERS = {
    "canvas": canvas_feedback,
    "moodle": moodle_feedback,
    "brightspace": brightspace_feedback,
    "blackboard": pages,
    "gradescope": pages,
}
