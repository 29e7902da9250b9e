"""Every limit on a submission. docs/reference.md shows them in one table."""

from dataclasses import dataclass

MB = 1024 * 1024

# What a student hands in.
NOTEBOOK_BYTES = 100 * MB
UNPACKED_BYTES = 200 * MB
FILE_COUNT = 2000
ARCHIVE_NESTING = 3
CELL_COUNT = 5000
SOURCE_BYTES = 4 * MB
# Of all the notebooks in one submission.
ALL_SOURCE_BYTES = 8 * MB
# Also counts what FILE_COUNT passes over, such as `.git` and a virtual environment.
ARCHIVE_ENTRIES = 50_000
# Of a notebook that is not strict JSON, and so has to be parsed with its outputs.
LOOSE_JSON_VALUES = 3_000_000
HELPER_BYTES = 8 * MB
ALL_HELPERS_BYTES = 32 * MB
HELPER_COUNT = 200
# The pictures in the answers to manual questions.
FIGURE_BYTES = 8 * MB
ALL_FIGURES_BYTES = 32 * MB
FIGURE_COUNT = 100

# A course's own data files, in all.
COURSE_FILES_BYTES = 1024 * MB
COURSE_FILE_COUNT = 20_000

# One message between the sandbox and the judge.
WIRE_MESSAGE_BYTES = 6 * MB
WIRE_VALUES = 150_000
WIRE_TEXT_BYTES = 1 * MB
# A number counts as 8 bytes or more, which it takes once the judge computes with it.
WIRE_ARRAY_BYTES = 64 * MB
WIRE_NESTING = 32
WIRE_KEYS = 2048
# In an ordinary Otter test: the numbers and strings of long lists, which cross in one piece.
WIRE_ITEMS = 4_000_000
WIRE_INTEGER_BITS = 200_000
WIRE_PRINTED_CHARS = 100_000
# Past this, a list that the test got earlier no longer follows the student's changes to it.
SHARED_ITEMS = 20_000


@dataclass(frozen=True)
class RunLimits:
    """Limits on running code. They fit a container with 768 MB, half a CPU and ten minutes."""

    # These seconds leave out time spent waiting for a core.
    statement_s: float = 10
    call_s: float = 5
    # Inside a graded function that has already used up `call_s` on one of the judge's inputs.
    endless_function_s: float = 0.1
    # For finding out which functions those are. See `Sandbox.examine`.
    first_try_s: float = 30
    # After `cells_s`, a statement that assigns no answer has only `hurried_statement_s`.
    cells_s: float = 60
    hurried_statement_s: float = 2
    # What an ordinary Otter test may compute in the judge.
    test_s: float = 30
    total_s: float = 180
    # These go by the clock, so that only a slow machine reaches them.
    cells_deadline_s: float = 420
    deadline_s: float = 540
    stops: int = 60
    memory_bytes: int = 512 * MB
    threads: int = 64
    file_bytes: int = 16 * MB
    open_files: int = 64
    scratch_bytes: int = 128 * MB
    scratch_files: int = 2000
    cell_output_chars: int = 1_000_000
    kept_output_chars: int = 2000


# An Otter course's, unless its `from-otter.yaml` states others.
OTTER_STATEMENT_S = 30
OTTER_MEMORY_MB = 512

# A marks sheet or an LMS export, as a file and once unpacked.
TABLE_BYTES = 50 * MB
TABLE_UNPACKED_BYTES = 400 * MB
# The rows are a spreadsheet's own limit. Blank rows at the end do not count.
TABLE_ROWS = 1_048_576
TABLE_CELLS = 10_000_000
COMMENT_CHARS = 10_000
# A longer written answer is shown to its marker as plain text.
RENDERED_ANSWER_CHARS = 20_000


# What feedback repeats of a submission: one message, value or answer, and the list of notes.
SHOWN_CHARS = 4000
SHOWN_NOTES = 40
