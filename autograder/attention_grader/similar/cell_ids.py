"""The ids that an editor drew at random for a student's own cells. A copied file keeps them."""

import re
from collections.abc import Collection, Iterator, Sequence

from attention_grader.intake.models import Cell
from attention_grader.similar.course import Course
from attention_grader.similar.passages import Passage, packed
from attention_grader.similar.wording import MESSAGES

_SHORTEST = 6
# Running the last cell adds an empty one, also to a blank notebook that is then passed on.
_EMPTY_WEIGHT = 0.5
_COUNTER = re.compile(r"(.*?)(\d{1,9})")


def added_cells(cells: Sequence[Cell], course: Course) -> list[Cell]:
    added = [cell for cell in cells if cell.id not in course.ids and len(cell.id) >= _SHORTEST]
    if 2 * sum(cell.id in course.ids for cell in cells) >= len(cells) - len(added) > 0:
        return [cell for cell in added if cell.source not in course.sources]
    # An editor gave every cell a new id, perhaps in a blank notebook that several then used.
    return [cell for cell in added if cell.kind == "code" and not course.has_a_line_of(cell)]


def id_passages(added: Sequence[Cell], all_ids: Collection[str]) -> Iterator[Passage]:
    for cell in added:
        if not _is_counted(cell.id, all_ids):
            weight = 1 if cell.source.strip() else _EMPTY_WEIGHT
            text = f"id: {cell.id}\n\n{cell.source}"
            traces = packed([(hash(cell.id), weight, 4, 4 + len(cell.id), False)])
            yield Passage("cell_id", MESSAGES("added_cell"), text, traces, is_code=True)


def _is_counted(cell_id: str, all_ids: Collection[str]) -> bool:
    """Some tools number the cells: `cell-17`."""
    found = _COUNTER.fullmatch(cell_id)
    if not found:
        return False
    stem, number = found.groups()
    neighbours = (
        f"{stem}{int(number) + step:0{width}}" for step in (-1, 1) for width in (1, len(number))
    )
    return stem.rstrip("-_").lower() == "cell" or any(each in all_ids for each in neighbours)
