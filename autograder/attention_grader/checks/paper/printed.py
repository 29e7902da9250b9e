"""A variant as the notebooks print it: its numbers, items and keys, as Markdown and as Python."""

import hashlib
import re
from collections.abc import Iterator

import msgspec

from attention_grader.checks.given import Given, Item, Matrix, Sizes, TwoTokens
from attention_grader.checks.paper.keys import (
    axis_sizes,
    hand_keys,
    letter_key,
    lettered,
    shape_keys,
)
from attention_grader.checks.paper.variants import Bank
from attention_grader.text import Language

KEY_DECIMALS = 4

_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]#|~]")
# Jupyter looks for maths and HTML before it reads backslash escapes.
_INERT = str.maketrans({"&": "&amp;", "<": "&lt;", "$": "<span>$</span>"})


def variant_fields(given: Given, language: Language) -> dict[str, str]:
    """The master's `FILL.name` fields that depend on the variant."""
    return {
        "sizes": sizes_text(given.sizes),
        "matrices": matrices_latex(given.tokens),
        **{name: _markdown(item, language) for name, item in given.items.items()},
        **{name: _source(value) for name, value in code_values(given).items()},
    }


def code_values(given: Given) -> dict[str, object]:
    """The values of those fields that stand in code cells."""
    return {
        **msgspec.structs.asdict(given.tokens),
        **{f"letters_{name}": list(lettered(item)) for name, item in given.items.items()},
        **{f"key_{name}": key for name, key in _keys(given).items()},
    }


def giveaways(given: Given) -> Iterator[tuple[str, str]]:
    """An answer's name, and text by which a student would recognise its key."""
    for name, key in _keys(given).items():
        source = _source(key)
        yield name, f"{name} = {source}"
        # These are recognisable without their name. Small whole numbers and letters are not.
        if isinstance(key, dict) or len(set(re.findall(r"\d\.\d{3}", source))) > 1:
            yield name, source


def draw_hash(given: Given, bank: Bank) -> str:
    """Name the draw by what a student can see of it. Rewording changes nothing.

    An option is known by its place in the bank, and never by being the right one.
    """
    orders = []
    for name, item in given.items.items():
        written = next(each for each in bank.questions[name] if each.id == item.id)
        orders.append((name, item.id, [written.options.index(shown) for shown in item.options]))
    return hashlib.sha256(msgspec.json.encode((given.sizes, given.tokens, orders))).hexdigest()[:6]


def sizes_text(sizes: Sizes) -> str:
    return _assignments(axis_sizes(sizes))


def matrices_latex(tokens: TwoTokens) -> str:
    matrices = (f"{name} = {_latex(rows)}" for name, rows in msgspec.structs.asdict(tokens).items())
    return r", \quad ".join([*matrices, f"D = {len(tokens.Q[0])}"])


def _keys(given: Given) -> dict[str, object]:
    return {
        **{name: letter_key(item) for name, item in given.items.items()},
        **shape_keys(given.sizes),
        **{name: numbers.tolist() for name, numbers in hand_keys(given.tokens).items()},
    }


def _assignments(sizes: dict[str, int]) -> str:
    return ", ".join(f"{axis}={size}" for axis, size in sizes.items())


def _source(value: object) -> str:
    """A value as a student would type it."""
    match value:
        case int() | float():
            return f"{round(value, KEY_DECIMALS):.10g}".replace("inf", "np.inf")
        case dict():
            return f"dict({_assignments(value)})"
        case list() | tuple():
            return f"[{', '.join(map(_source, value))}]"
    return f'"{value}"'


def _latex(matrix: Matrix) -> str:
    rows = r" \\ ".join(" & ".join(map(_source, row)) for row in matrix)
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"


def _markdown(item: Item, language: Language) -> str:
    options = (
        f"- **{letter}.** {_escape(option.text[language])}"
        for letter, option in lettered(item).items()
    )
    return "\n".join((_escape(item.prompt[language]), "", *options))


def _escape(text: str) -> str:
    """The bank holds plain text. Jupyter reads `\\[` as maths, so signs become entities."""
    return _MARKDOWN_SIGN.sub(lambda sign: f"&#{ord(sign[0])};", text.translate(_INERT))
