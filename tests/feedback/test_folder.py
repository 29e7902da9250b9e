import json

import pytest

from attention_grader.errors import UserError
from attention_grader.feedback.folder import ResultsFolder
from tests.records import RUBRIC, SCALE, findings, record, results_folder


def test_what_is_written_is_read_back(tmp_path):
    records = [record("李 明", findings(lab=SCALE), name="李明"), record("a")]
    folder = results_folder(tmp_path / "成绩 [1]", records)
    assert folder.ids() == ["a", "李 明"]
    assert folder.read_record("李 明") == records[0]
    assert folder.read_rubric() == RUBRIC


def test_a_lone_surrogate_does_not_lose_the_record(tmp_path):
    folder = results_folder(tmp_path, [record("a", findings(written={"diagnosis_1": "x\ud800y"}))])
    assert folder.read_record("a").findings.written == {"diagnosis_1": "x?y"}


def test_a_folder_without_results_is_named(tmp_path):
    with pytest.raises(UserError, match="holds no results"):
        ResultsFolder(tmp_path).read_rubric()


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"", "is damaged"),
        (b'{"format": 1, "person": {"id": "\xff"}}', "is damaged"),
        (json.dumps({"format": 1}).encode(), "is damaged"),
        (json.dumps({"format": 2}).encode(), "newer attention-grader"),
    ],
)
def test_a_record_that_cannot_be_used_names_its_file_and_the_fix(tmp_path, content, advice):
    folder = results_folder(tmp_path, [record("a")])
    (tmp_path / "a" / "findings.json").write_bytes(content)
    with pytest.raises(UserError, match=rf"findings\.json .*{advice}"):
        folder.read_record("a")
