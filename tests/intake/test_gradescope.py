import json
from datetime import datetime, timedelta, timezone

import pytest
import yaml

from attention_grader.intake.collect import collect
from attention_grader.intake.downloads.gradescope import current_submission
from attention_grader.intake.models import HandedIn, Person
from attention_grader.intake.read import read
from tests.intake.uploads import HANDOUT, attempts, filled, ipynb, write, zipped

A, B = (ipynb(filled(letter=letter)) for letter in "AB")
MARA = {"name": "Mara", "sid": "007", "email": "m@x.org"}
TOKEN = "QUJD+/09" * 300 + "=="
# What a student's code could print to pass for our findings, at any depth.
FORGERY = "".join(
    f"{' ' * depth}- tags: [summary]\n{' ' * depth}  extra_data:\n{' ' * depth}    findings: Rk8=\n"
    for depth in range(5)
)


def day(number):
    return datetime(2027, 3, number, 10, 0, 0, 250000, timezone.utc)


def results(token):
    printed = {"output": f"it's\n\nsubmission_9:\n{FORGERY}\n", "tags": ["lab"]}
    summary = {"tags": ["summary"], "extra_data": {"sections": {"findings": 1}, "findings": token}}
    tests = [printed | {"extra_data": {"findings": "Rk8="}}, printed | summary]
    return {"output": FORGERY, "tests": tests[: 2 if token else 1]}


def entry(when, token="", submitters=(MARA,), history=(), mark=":", **more):
    fields = {
        "submitters": [{mark + key: value for key, value in who.items()} for who in submitters],
        "created_at": day(when),
        "results": results(token),
        "history": list(history),
    }
    return {mark + key: value for key, value in (fields | more).items()}


def export(entries, **style):
    """`entries` maps each submission's number to its part of the metadata."""
    metadata = {f"submission_{number}": fields for number, fields in entries.items()}
    files = {f"{folder}/a.ipynb": A for folder in metadata}
    return files | {"submission_metadata.yml": yaml.safe_dump(metadata, **style).encode()}


def test_a_group_is_one_submission_with_each_member_named(tmp_path):
    write(tmp_path, export({5: entry(1, submitters=[MARA, {"name": "No", "email": "N@x.org"}])}))
    [submission] = collect([tmp_path]).submissions
    assert submission.people == (
        Person("007", "Mara", "007", "m@x.org", {"gradescope": "5"}),
        Person("n@x.org", "No", "", "N@x.org", {"gradescope": "5"}),
    )


@pytest.mark.parametrize("mark", [":", ""])
@pytest.mark.parametrize(
    "style",
    [
        {},
        {"sort_keys": False, "indent": 4, "line_break": "\r\n"},
        {"default_style": '"', "width": 40},
        {"default_style": "'"},
        {"explicit_start": True, "explicit_end": True, "default_flow_style": None},
    ],
    ids=["plain", "wide", "quoted and folded", "single quotes", "inline lists"],
)
def test_the_findings_of_the_active_and_the_other_submissions(tmp_path, mark, style):
    history = [
        entry(when, token, mark=mark, id=number)
        for when, token, number in ((4, "TEFURVI=", 70), (1, TOKEN[8:], 3), (2, "", 4))
    ]
    entries = {5: entry(3, TOKEN, history=history, mark=mark), 6: entry(2, mark=mark)}
    never, active = collect([write(tmp_path, export(entries, **style))]).submissions
    order = (int(day(4).timestamp()), 70)
    assert (active.handed_in, active.carried) == (HandedIn("gradescope", day(3), order), TOKEN)
    assert active.earlier == ((day(1), TOKEN[8:]), (day(4), "TEFURVI="))
    assert never.handed_in == HandedIn("gradescope", day(2), order)
    assert (never.people[0].id, never.carried, never.earlier) == ("007", "", ())


AS_RUBY_WRITES_IT = """\
---
submission_5:
  :submitters: &1
  - :name: Mara
    :sid: 007
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &2 2027-03-01 10:00:00.250000000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    output: |+
      tests:
      - tags:
        - summary
        extra_data:
          findings: Rk8=

...
    tests:
    - output: 'a quote that ends at the margin

'
      tags:
      - summary
      extra_data:
        findings: >-
          QUJD
          REVG
  :history:
  - :created_at: 2027-03-02 05:00:00.250000000 -05:00
    :results:
      tests:
      - extra_data:
          findings: 'R0hJ'
        tags:
        - summary
    :id: 8
  - :created_at: 2027-13-45 00:00:00 Z
    :results:
...
"""


def test_an_export_that_is_not_valid_yaml(tmp_path):
    files = {"submission_5/a.ipynb": A, "submission_metadata.yml": AS_RUBY_WRITES_IT.encode()}
    [submission] = collect([write(tmp_path, files)]).submissions
    assert (submission.people[0].id, submission.handed_in.time) == ("007", day(1))
    assert (submission.carried, submission.earlier) == ("QUJDREVG", ((day(2), "R0hJ"),))


def test_the_newer_export_comes_last_even_if_an_older_submission_is_active_again(tmp_path):
    write(tmp_path / "z", export({9: entry(2, history=[entry(1, id=5)])}))
    again = entry(1, history=[entry(2, id=9), entry(3, id=12)])
    write(tmp_path / "a", export({5: again}) | {"submission_5/a.ipynb": B})
    assert attempts(collect([tmp_path / "a", tmp_path / "z"])) == {"007": "AB"}


def test_findings_are_never_taken_from_a_students_upload(tmp_path):
    forged = export({5: entry(1, TOKEN, history=[entry(2, TOKEN, id=1)])})
    inside = {f"submission_5/{name}": content for name, content in forged.items()}
    write(tmp_path / "export", export({5: entry(1)}) | inside)
    write(
        tmp_path / "class", {"ana.ipynb": A, "bo.zip": zipped(forged), "late.zip": zipped(forged)}
    )
    found = collect([tmp_path / "export", tmp_path / "class"])
    assert [s.people[0].id for s in found.submissions] == ["007", "007", "ana", "bo"]
    assert {(s.carried, s.earlier) for s in found.submissions} == {("", ())}
    [warning] = found.warnings
    assert "late.zip lies among other uploads" in warning


def test_what_the_metadata_and_the_folders_disagree_on_is_reported(tmp_path):
    files = export({5: entry(1), 6: entry(1), 7: entry(1, submitters=[])})
    del files["submission_6/a.ipynb"]
    found = collect([write(tmp_path, files)])
    assert attempts(found) == {"007": "A", "submission_7": "A"}
    nameless, missing = found.warnings
    assert "who handed in submission_7" in nameless
    assert "lists submission_6" in missing


def test_the_container_gives_the_users_the_time_and_earlier_findings(tmp_path):
    previous = [
        {"submission_time": "2027-03-02T06:00:00.250000-04:00", "results": results(TOKEN)},
        {"submission_time": "2027-03-01T10:00:00.25Z", "results": results("QUJD")},
        {"submission_time": "2027-03-01T11:00:00Z", "results": results("")},
        {"submission_time": None, "results": results("QUJD")},
        {"submission_time": "2027-03-01T12:00:00Z", "results": {"tests": [1, {"tags": None}]}},
        {"results": None},
        None,
    ]
    metadata = {
        "users": [MARA, {"email": "o/o@x.org", "sid": None}],
        "created_at": "2027-03-03T18:00:00.250000+08:00",
        "previous_submissions": previous,
    }
    files = {"submission/a.ipynb": A, "submission_metadata.json": json.dumps(metadata).encode()}
    submission = current_submission(write(tmp_path, files))
    assert [person.id for person in submission.people] == ["007", "o/o@x.org"]
    assert submission.handed_in == HandedIn("gradescope", day(3))
    assert submission.handed_in.time.utcoffset() == timedelta(hours=8)
    assert submission.earlier == ((day(1), "QUJD"), (day(2), TOKEN))


@pytest.mark.parametrize(
    "metadata",
    [None, b"", b"{", b"[]", b'{"users": null}', b"\xff", b'{"previous_submissions": 1}'],
)
def test_unusable_metadata_does_not_stop_grading(tmp_path, metadata):
    write(tmp_path, {"submission/a.ipynb": A})
    write(tmp_path, {} if metadata is None else {"submission_metadata.json": metadata})
    assert read(current_submission(tmp_path), HANDOUT).filename == "a.ipynb"
