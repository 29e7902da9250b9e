"""The results folder: `DIR/rubric.json`, and `DIR/<id>/findings.json` for each student.

`results.json` and `feedback.html` are derived from these two and the marks.
"""

import json
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from attention_grader.errors import UserError
from attention_grader.files import write_atomically
from attention_grader.intake.models import Person
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.stored import decode_stored

FOLDER_FORMAT = 1
RUBRIC_FILE = "rubric.json"
RECORD_FILE = "findings.json"

_Stored = TypeVar("_Stored")


class Record(Struct, frozen=True):
    person: Person
    findings: Findings
    # The file or LMS entry that was graded, for the instructor.
    origin: str = ""
    format: int = FOLDER_FORMAT


class _StoredRubric(Struct):
    rubric: Rubric
    format: int = FOLDER_FORMAT


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read_rubric(self) -> Rubric:
        if not (self.path / RUBRIC_FILE).is_file():
            raise UserError(
                f"{self.path} holds no results. Name the folder that "
                "`attention-grader grade --out` wrote."
            )
        return _read(self.path / RUBRIC_FILE, _StoredRubric).rubric

    def write_rubric(self, rubric: Rubric) -> None:
        write_atomically(self.path / RUBRIC_FILE, msgspec.json.encode(_StoredRubric(rubric)))

    def ids(self) -> list[str]:
        return sorted(file.parent.name for file in self.path.glob(f"*/{RECORD_FILE}"))

    def read_record(self, student: str) -> Record:
        return _read(self.path / student / RECORD_FILE, Record)

    def write_record(self, record: Record) -> None:
        # A notebook can hold a lone surrogate, which msgspec's encoder refuses.
        text = json.dumps(msgspec.to_builtins(record), ensure_ascii=False)
        write_atomically(self.path / record.person.id / RECORD_FILE, text.encode(errors="replace"))


def _read(path: Path, kind: type[_Stored]) -> _Stored:
    try:
        return decode_stored(path.read_bytes(), kind, newest=FOLDER_FORMAT, name=path)
    except msgspec.DecodeError as error:
        raise UserError(
            f"{path} is damaged ({error}). Run `attention-grader grade` again; marks are kept."
        ) from None
