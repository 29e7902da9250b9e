"""Every limit on a submission. docs/security.md shows them in one table."""

from dataclasses import dataclass

MB = 1024 * 1024

# What a student hands in.
NOTEBOOK_BYTES = 100 * MB
UNPACKED_BYTES = 200 * MB
FILE_COUNT = 2000
ARCHIVE_NESTING = 3
CELL_COUNT = 5000
SOURCE_BYTES = 4 * MB

# One message between the sandbox and the judge.
WIRE_STRUCTURE_BYTES = 1 * MB
WIRE_ARRAY_BYTES = 16 * MB
WIRE_NESTING = 32


@dataclass(frozen=True)
class RunLimits:
    """Limits on running code. Seconds leave out time spent waiting for a core."""

    statement_s: float = 10
    call_s: float = 5
    # Once something has been stopped, the likely cause is called again and again.
    after_a_stop_s: float = 2
    cells_s: float = 60
    total_s: float = 180
    memory_bytes: int = 1024 * MB
    threads: int = 64
    file_bytes: int = 32 * MB
    scratch_bytes: int = 128 * MB
    scratch_files: int = 2000
    cell_output_chars: int = 1_000_000
    kept_output_chars: int = 2000


# A marks sheet or an LMS export, as a file and once unpacked.
TABLE_BYTES = 50 * MB
TABLE_UNPACKED_BYTES = 400 * MB
COMMENT_CHARS = 10_000


# What feedback repeats of a submission: one message, value or answer, and the list of notes.
SHOWN_CHARS = 4000
SHOWN_NOTES = 40
