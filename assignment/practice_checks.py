"""The instant checks of the practice notebook, whose set-up cell holds a copy of this file.

They only look answers up in tables that the build works out.
"""

import math
import operator
import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

from attention_grader.authoring.forms import FormError, read_number, read_sizes

Table = dict[str, Any]

TOKEN_AXES = ("T", "Tq", "Tk")
AXIS_NAMES = ("B", *TOKEN_AXES, "C", "H", "D")


class Checks:
    def __init__(self, tables: Table, words: dict[str, str]) -> None:
        self.tables = tables
        self.words = words

    def flow(self, **answers: object) -> None:
        """The stages in order, each with the shape of its result."""
        stages = self.tables["flow"]
        if set(answers) != set(stages):
            print(self.words["keep_lines"].format(names=", ".join(sorted(stages))))
            return
        if not any(answers.values()) and list(answers) == sorted(stages):
            print(self.words["start"])
            return
        for given, due in zip(answers, stages, strict=True):
            if given != due:
                self._report(given, self.words["too_early"] + stages[given]["why_here"])
                return
        print("✓", self.words["order"])
        for name, stage in stages.items():
            if not answers[name] or answers[name] is ...:
                print("…", name)
            else:
                self._report(name, self._stage_fault(stage, _read_axes(answers[name])))

    def shapes(self, drill: int, **answers: object) -> None:
        """Every shape that is filled in, and the number of elements."""
        if not (sizes := self._round("sizes", drill)):
            return
        for name, answer in self._filled(answers, [*self.tables["axes"], "elements"]):
            if name != "elements":
                self._report(name, self._shape_fault(self.tables["axes"][name], sizes, answer))
            elif (count := read_number(answer)).is_integer():
                self._report(name, _look_up(sizes[name], count))
            else:
                self._report(name, self.words["whole_number"])

    def numbers(self, drill: int, **answers: object) -> None:
        """The steps up to the first wrong one, since the later ones build on it."""
        if not (steps := self._round("numbers", drill)):
            return
        for name, answer in self._filled(answers, list(steps)):
            fault = self._step_fault(steps[name], list(map(read_number, _entries(answer))))
            self._report(name, fault)
            if fault:
                print(self.words["mend_first"])
                return

    def _stage_fault(self, stage: Table, axes: list[str]) -> str | None:
        if not axes or set(axes) - set(AXIS_NAMES):
            return self.words["axis_names"]
        if _one_length(axes) != _one_length(stage["shape"]):
            return str(stage["hint"])
        # T stands for either, in the answer and in the table.
        pairs = zip(axes, stage["shape"], strict=True)
        is_mixed_up = any({given, due} == {"Tq", "Tk"} for given, due in pairs)
        return self.tables["queries_and_keys"] if is_mixed_up else None

    def _shape_fault(self, table: Table, sizes: Table, answer: object) -> str | None:
        shape = _read_shape(answer)
        if not shape:
            return self.words["name_axes"]
        wrong = (sizes["wrong_size"][axis] for axis, size in shape if size != sizes["size"][axis])
        return _look_up(table, " ".join(axis for axis, _ in shape)) or next(wrong, None)

    def _step_fault(self, step: Table, numbers: list[float]) -> str | None:
        if len(numbers) != len(step["right"]):
            return self.words["numbers"].format(count=len(step["right"]))
        if any(map(math.isnan, numbers)):
            return self.words["not_a_number"]
        numbers = [max(number, self.tables["masked_from"]) for number in numbers]
        fault = _look_up(step, numbers, self._close)
        if "mask" in step and fault == step["else"]:
            return str(step["mask"][self._mask_fault(numbers, step["right"])])
        return fault

    def _mask_fault(self, numbers: list[float], right: list[float]) -> str:
        """What is wrong with masked scores that match no usual slip."""
        hidden, due = ([n == self.tables["masked_from"] for n in row] for row in (numbers, right))
        if hidden == due:
            return "others"
        if any(hidden):
            return "misplaced"
        filled = [right[at] if due[at] else number for at, number in enumerate(numbers)]
        return "fill" if self._close(filled, right) else "absent"

    def _round(self, kind: str, drill: object) -> Table | None:
        for number, table in enumerate(self.tables[kind], start=1):
            if number == drill:
                return dict(table)
        print(self.words["drill"].format(count=len(self.tables[kind])))
        return None

    def _close(self, one: list[float], other: list[float]) -> bool:
        gaps = (round(abs(a - b), 6) for a, b in zip(one, other, strict=True))
        return all(gap <= self.tables["tolerance"] for gap in gaps)

    def _filled(self, answers: dict[str, Any], names: list[str]) -> list[tuple[str, Any]]:
        filled = [(name, answers[name]) for name in names if answers.get(name, ...) is not ...]
        if set(answers) - set(names):
            print(self.words["keep_lines"].format(names=", ".join(names)))
        elif not filled:
            print(self.words["start"])
        return filled

    def _report(self, name: str, fault: str | None) -> None:
        verdict = f"✗ {name}: {fault}" if fault else f"✓ {name}"
        # Jupyter would break a long line in the middle of a word.
        print(textwrap.fill(verdict, width=88, subsequent_indent="  "))


def _look_up(
    table: Table, answer: object, same: Callable[[Any, Any], bool] = operator.eq
) -> str | None:
    """What is wrong with an answer, or None."""
    if same(answer, table["right"]):
        return None
    for message, wrong_answers in table["slips"].items():
        if any(same(answer, wrong) for wrong in wrong_answers):
            return str(message)
    return str(table["else"])


def _one_length(axes: list[str]) -> list[str]:
    """In self-attention, queries and keys are the same tokens."""
    return ["T" if axis in TOKEN_AXES else axis for axis in axes]


def _entries(value: Any) -> Iterator[object]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        for part in value:
            yield from _entries(part)
    else:
        yield value


def _read_axes(shape: object) -> list[str]:
    """["B", "Tq", "C"] from "b, t_q, H*D", "B x Tq x (H x D)" or "BTqC", or a list of names."""
    text = unicodedata.normalize("NFKC", str(shape)).lower().replace("_", "")
    text = re.sub(r"c */+ *h", "d", text)
    # A sign that also stands between other axes separates H and D, unless they are in brackets.
    for product in re.finditer(r"h *([*×x·]) *d|d *([*×x·]) *h|(?<![btqk])(?:hd|dh)\b", text):
        if text.count(product[1] or product[2] or product[0]) == 1 or f"({product[0]})" in text:
            text = text.replace(product[0], " c ")
    names = []
    for word in re.findall(r"\w+", text):
        is_axes = re.fullmatch(r"(?:t[qk]?|[bchdx])+", word)
        names += re.findall(r"t[qk]?|[bchd]", word) if is_axes else [word]
    return [name.capitalize() for name in names]


def _read_shape(shape: object) -> list[tuple[str, int]]:
    """Axes with their sizes. Empty unless each has a label."""
    try:
        pairs = read_sizes(shape)
    except FormError:
        return []
    sizes = [("/".join(_read_axes(label)), size) for label, size in pairs]
    return sizes if all(label for label, _ in pairs) else []
