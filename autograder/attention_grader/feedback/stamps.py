"""`DIR/.stamps.json`: which facts each student's files were made from.

Files without a fitting stamp are made again and compared, so losing a stamp only costs time.
"""

import contextlib
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from attention_grader.feedback.migration import stamps_in_findings_files
from attention_grader.files import content_of, tidied, write_atomically
from attention_grader.scoring.stored import encode_stored

STAMPS_FILE = ".stamps.json"
_FORMAT = 1


class Stamp(Struct, frozen=True, gc=False):
    # The number and time of the student's last fact.
    revision: int
    revised_at: str
    # As in `Standing.in_words`.
    grade: str
    # Of the files, so that an edited or half-replaced pair is noticed.
    checksum: int


class _StampsFile(Struct):
    format: int
    stamps: dict[str, Stamp]


def read_stamps(results: Path) -> dict[str, Stamp]:
    """By student."""
    with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
        if (content := content_of(results / STAMPS_FILE)) is None:
            return stamps_in_findings_files(results, Stamp)
        if (stored := msgspec.json.decode(content, type=_StampsFile)).format == _FORMAT:
            return stored.stamps
    return {}


def save_stamps(results: Path, stamps: Mapping[str, Stamp]) -> None:
    """A full or read-only folder only makes the next command slower."""
    content = encode_stored(_StampsFile(_FORMAT, dict(sorted(stamps.items()))))
    with contextlib.suppress(OSError):
        tidied(results)
        write_atomically(results / STAMPS_FILE, content, is_derived=True)
