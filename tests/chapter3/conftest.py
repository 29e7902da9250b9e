import pytest

from tests.chapter3.corpus.entries import Entry, grade
from tests.compiling.conftest import compiled  # noqa: F401


@pytest.fixture
def graded(sandbox):
    """Grade the corpus's base, with `edit` made to its functions and `last` as a last cell."""

    def run(last="", edit=None, seed=0):
        with sandbox.run(Entry(edit=edit or {}).cells(last)) as student:
            return grade(student, seed)

    return run
