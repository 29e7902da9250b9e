"""How an answer's Markdown holds code cells, and refers to figures that the record stores."""

import re
from collections.abc import Callable

_FIGURE = re.compile(r"#figure-([0-9a-f]{32})")
_CODE_CELL = re.compile(r"^(~{4,})python\n(.*?)\n\1$", re.M | re.S)


def escaped(source: str) -> str:
    """A student's text, changed so that none of it passes for a figure's mark or a code cell."""
    if "#figure-" not in source and "~~~~" not in source:
        return source
    return _FIGURE.sub(r"#figure \1", source).replace("~~~~python", "~~~~ python")


def figure_mark(name: str) -> str:
    """It follows a picture's address. `name` is the digest of the picture."""
    return f"#figure-{name}"


def figure_names(answer: str) -> list[str]:
    return _FIGURE.findall(answer)


def replace_figures(answer: str, replacement: Callable[[str], str] = lambda _: "") -> str:
    """`replacement` is given each figure's name."""
    return _FIGURE.sub(lambda found: replacement(found[1]), answer) if "#" in answer else answer


def code_cell(source: str) -> str:
    fence = "~" * max([4, *(len(run) + 1 for run in re.findall("~+", source))])
    return f"{fence}python\n{source}\n{fence}"


def code_cells(answer: str) -> list[str]:
    return [source for _, source in _CODE_CELL.findall(answer)] if "~~~~" in answer else []


def replace_outside_code(answer: str, change: Callable[[str], str]) -> str:
    """The answer with its prose changed, and its code cells without their fences."""
    if "~~~~" not in answer:
        return change(answer)
    parts = _CODE_CELL.split(answer)
    prose, code = map(change, parts[::3]), [*parts[2::3], ""]
    return "".join(text + source for text, source in zip(prose, code, strict=True))
