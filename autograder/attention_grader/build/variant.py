"""A variant as the master shows it: its numbers, items and keys, as text."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from attention_grader.build.course import BANK, REMEDIATION
from attention_grader.build.yaml_files import field_error, read_yaml
from attention_grader.checks.given import Given, Item, Matrix
from attention_grader.checks.paper.keys import (
    axis_sizes,
    hand_keys,
    letter_key,
    lettered,
    shape_keys,
)
from attention_grader.checks.paper.variants import Bank
from attention_grader.scoring.rubric import Rubric
from attention_grader.text import Language

KEY_DECIMALS = 4

_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]#|~]")
# Jupyter looks for maths and HTML before it reads backslash escapes.
_INERT = str.maketrans({"&": "&amp;", "<": "&lt;", "$": "<span>$</span>"})


def read_bank(course: Path, rubric: Rubric) -> Bank:
    bank = read_yaml(course, BANK, Bank)
    for name, items in bank.questions.items():
        check_families(items, rubric, BANK, f"questions.{name}")
    return bank


def check_families(items: Sequence[Item], rubric: Rubric, file: str, field: str) -> None:
    for position, item in enumerate(items):
        for index, option in enumerate(item.options):
            if option.family is not None and option.family not in rubric.families:
                raise field_error(
                    file,
                    f"{field}[{position}].options[{index}].family",
                    f"{REMEDIATION} has no family `{option.family}`. Correct it or add it.",
                )


def draw_hash(given: Given, bank: Bank) -> str:
    """Name the draw by what a student can see of it. Rewording changes nothing.

    An option is known by its place in the bank, and never by being the right one.
    """
    orders = []
    for name, item in given.items.items():
        written = next(each for each in bank.questions[name] if each.id == item.id)
        orders.append((name, item.id, [written.options.index(shown) for shown in item.options]))
    return hashlib.sha256(msgspec.json.encode((given.sizes, given.tokens, orders))).hexdigest()[:6]


def keys(given: Given) -> dict[str, str]:
    """Each paper answer as Python source, by name."""
    sources = {name: f'"{letter_key(item)}"' for name, item in given.items.items()}
    for name, shape in shape_keys(given.sizes).items():
        sources[name] = f"dict({_assignments(shape)})" if isinstance(shape, dict) else str(shape)
    for name, numbers in hand_keys(given.tokens).items():
        sources[name] = _literal(numbers.tolist())
    return sources


def variant_fields(given: Given, language: Language) -> dict[str, str]:
    matrices: dict[str, Matrix] = msgspec.structs.asdict(given.tokens)
    return {
        "sizes": _assignments(axis_sizes(given.sizes)),
        "matrices": r", \quad ".join(
            [f"{name} = {_latex(matrix)}" for name, matrix in matrices.items()]
            + [f"D = {len(given.tokens.Q[0])}"]
        ),
        **{name: _literal(matrix) for name, matrix in matrices.items()},
        **{name: _markdown(item, language) for name, item in given.items.items()},
        **{f"letters_{name}": repr(list(lettered(item))) for name, item in given.items.items()},
        **{f"key_{name}": source for name, source in keys(given).items()},
    }


def _assignments(sizes: dict[str, int]) -> str:
    return ", ".join(f"{axis}={size}" for axis, size in sizes.items())


def _literal(value: object) -> str:
    if isinstance(value, int | float):
        return f"{round(value, KEY_DECIMALS):.10g}".replace("inf", "np.inf")
    assert isinstance(value, list | tuple)
    return f"[{', '.join(map(_literal, value))}]"


def _latex(matrix: Matrix) -> str:
    rows = r" \\ ".join(" & ".join(map(_literal, row)) for row in matrix)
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
