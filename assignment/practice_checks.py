"""The instant checks of the practice notebook, whose set-up cell holds a copy of this file.

They only look answers up in tables that the build works out, and need nothing installed.
"""

import operator
import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

Table = dict[str, Any]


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
                right = _axis_names(answers[name]) == stage["shape"]
                self._report(name, None if right else stage["hint"])

    def shapes(self, drill: int, **answers: Any) -> None:
        """Every shape that is filled in, and the number of elements."""
        sizes = self.tables["sizes"][drill - 1]
        for name, answer in self._filled(answers, [*self.tables["axes"], "elements"]):
            if name == "elements":
                self._report(name, _look_up(sizes[name], answer))
            elif not isinstance(answer, dict):
                self._report(name, self.words["name_axes"])
            else:
                axes = _axis_names(list(answer))
                wrong_sizes = (
                    sizes["wrong_size"][axis]
                    for axis, size in zip(axes, answer.values(), strict=True)
                    if size != sizes["size"][axis]
                )
                fault = _look_up(self.tables["axes"][name], " ".join(axes))
                self._report(name, fault or next(wrong_sizes, None))

    def numbers(self, drill: int, **answers: object) -> None:
        """The steps up to the first wrong one, since the later ones build on it."""
        steps = self.tables["numbers"][drill - 1]
        for name, answer in self._filled(answers, list(steps)):
            count = len(steps[name]["right"])
            try:
                numbers = [max(number, self.tables["masked_from"]) for number in _flat(answer)]
            except (TypeError, ValueError):
                numbers = []
            if len(numbers) == count:
                fault = _look_up(steps[name], numbers, self._close)
            else:
                fault = self.words["numbers"].format(count=count)
            self._report(name, fault)
            if fault:
                print(self.words["mend_first"])
                return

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


def _axis_names(shape: object) -> list[str]:
    """["B", "Tq", "C"] from "b, tq, H*D", or from a list of such names."""
    text = unicodedata.normalize("NFKC", str(shape)).lower().replace("_", "")
    text = re.sub(r"h ?[*×] ?d|d ?[*×] ?h|\bhd\b", "c", text)
    return [name.capitalize() for name in re.findall(r"\w+", text)]


def _flat(value: Any) -> Iterator[float]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        for part in value:
            yield from _flat(part)
    else:
        yield float(str(value).replace("−", "-").replace("∞", "inf"))
