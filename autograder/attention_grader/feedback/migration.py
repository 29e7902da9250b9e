"""`DIR/<id>/findings.json`, in which earlier releases kept a student's stamp."""

import contextlib
from pathlib import Path
from typing import TypeVar

import msgspec

from attention_grader.intake.storage import shown

# It goes when a student's files are written, as it would then be out of date.
FINDINGS_FILE = "findings.json"

_Stamp = TypeVar("_Stamp")


def stamps_in_findings_files(results: Path, stamp: type[_Stamp]) -> dict[str, _Stamp]:
    stamps = {}
    for file in results.glob(f"*/{FINDINGS_FILE}"):
        with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
            stamps[shown(file.parent.name)] = msgspec.json.decode(file.read_bytes(), type=stamp)
    return stamps
