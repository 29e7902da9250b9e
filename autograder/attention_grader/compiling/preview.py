"""What lets an instructor run the master itself in Jupyter, before any field is filled in."""

from pathlib import Path
from types import SimpleNamespace

from attention_grader.checks.paper.printed import code_values
from attention_grader.checks.paper.variants import draw
from attention_grader.compiling.bank import read_bank
from attention_grader.compiling.fields import packed
from attention_grader.compiling.rubric_files import read_rubric_files


def preview(course: Path = Path("..")) -> SimpleNamespace:
    """Variant 0's fields as Python values."""
    given = draw(read_bank(course, read_rubric_files(course).rubric), 0, b"")
    return SimpleNamespace(**code_values(given), public_tests=packed({}))
