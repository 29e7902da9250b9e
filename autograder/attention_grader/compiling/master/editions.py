"""Each variant's notebooks, without a run of Otter Assign for each.

Otter compiles the master once with marks in place of the fields that differ between variants, and
the marks are then filled in. That is done only if it gives the first variant's notebooks exactly as
Otter does. Otter rewrites tests, so variants whose tests differ are compiled apart.
"""

import copy
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from nbformat import NotebookNode
from otter.assign.blocks import BlockType

from attention_grader.compiling.master.assign import Edition, assign
from attention_grader.compiling.master.markup import field_names
from attention_grader.compiling.master.reading import Master, SavedMaster, render
from attention_grader.errors import UserError
from attention_grader.intake.stamp import Stamp
from attention_grader.text import Language

# A name, so that it is as valid in Python as the value that it stands for.
_MARK = re.compile(r"FILLED_(\w+?)_LATER")


class Editions:
    """The assignment in one language, for each variant of a build."""

    def __init__(
        self,
        saved: SavedMaster,
        languages: Collection[Language],
        first: Master,
        stamps: Sequence[Stamp],
        fields: Callable[[Stamp], Mapping[str, str]],
    ) -> None:
        """`first` is rendered with the first of `stamps`."""
        self._render, self._fields = partial(render, saved, languages=languages), fields
        self._stamps = {stamp.variant: stamp for stamp in stamps}
        self._compiled = {stamps[0].variant: assign(first, stamps[0].name, stamps[0].language)}
        # By variant: the edition with marks, and the stamp that is in it.
        self._marked: dict[int, tuple[Edition, Stamp]] = {}
        if len(stamps) > 1:
            in_tests, alike = _fields_in_tests(saved, first), dict[object, list[Stamp]]()
            for stamp in stamps:
                own = fields(stamp)
                alike.setdefault(tuple(own[name] for name in in_tests), []).append(stamp)
            for group in alike.values():
                self._compile(group)

    def of(self, variant: int) -> Edition:
        """Made anew each time, so that a large build does not hold every notebook at once."""
        if variant in self._compiled:
            return self._compiled[variant]
        return self._filled(*self._marked[variant], self._stamps[variant])

    def _compile(self, group: Sequence[Stamp]) -> None:
        first, *others = group
        self._compile_alone(first)
        if marked := others and self._with_marks(first, others):
            self._marked |= {stamp.variant: (marked, first) for stamp in others}
        else:
            for stamp in others:
                self._compile_alone(stamp)

    def _compile_alone(self, stamp: Stamp) -> None:
        if stamp.variant not in self._compiled:
            master = self._render(stamp, self._fields(stamp))
            self._compiled[stamp.variant] = assign(master, stamp.name, stamp.language)

    def _with_marks(self, first: Stamp, others: Sequence[Stamp]) -> Edition | None:
        own = self._fields(first)
        varying = {k for stamp in others for k, v in self._fields(stamp).items() if v != own[k]}
        # The stamp stays, since a master without one is given one.
        marks = {name: f"FILLED_{name}_LATER" for name in varying - {"stamp"}}
        try:
            master = self._render(first, {**own, **marks})
            marked = assign(master, first.name, first.language)
        except UserError:
            return None
        filled, real = self._filled(marked, first, first), self._compiled[first.variant]
        is_exact = (filled.student, filled.solution) == (real.student, real.solution)
        return marked if is_exact else None

    def _filled(self, marked: Edition, was: Stamp, stamp: Stamp) -> Edition:
        fields, old, new = self._fields(stamp), str(was), str(stamp)

        # Most cells are in the master and in both notebooks.
        @cache
        def text(source: str) -> str:
            return _MARK.sub(lambda mark: fields[mark[1]], source.replace(old, new))

        def cell(node: NotebookNode) -> NotebookNode:
            source = text(node["source"])
            return node if source == node["source"] else NotebookNode(node, source=source)

        def notebook(node: NotebookNode) -> NotebookNode:
            filled = copy.copy(node)
            filled.cells = [*map(cell, node.cells)]
            return filled

        master = marked.master
        questions = {
            name: replace(
                each, cells={block: [*map(cell, own)] for block, own in each.cells.items()}
            )
            for name, each in master.questions.items()
        }
        printed = [(name, text(line)) for name, line in master.printed_keys]
        return replace(
            marked,
            master=replace(
                master, cells=[*map(cell, master.cells)], questions=questions, printed_keys=printed
            ),
            student=notebook(marked.student),
            solution=notebook(marked.solution),
        )


def _fields_in_tests(saved: SavedMaster, master: Master) -> list[str]:
    """And in Otter's settings."""
    tests = (cell for each in master.questions.values() for cell in each.cells[BlockType.TESTS])
    settings = (cell for cell in master.cells if cell.cell_type == "raw")
    numbers = {master.numbers[cell.id] for cell in (*tests, *settings)}
    return sorted({name for n in numbers for name in field_names(saved.cells[n - 1]["source"])})
