"""Column headings, however they are spelled."""

import re

from attention_grader.tables.cells import fold


def column_key(heading: str) -> str:
    """The same for `oral_1`, `Oral 1` and `ORAL1`."""
    return re.sub(r"[\W_]+", "", fold(heading))
