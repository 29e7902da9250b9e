"""One cell of the master on its own: its settings, and the mistakes that Otter lets through.

Otter would hand some of these to students, and report the rest without a place.
"""

import ast
import json
import re
from collections.abc import Collection
from typing import Any

import yaml
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from otter.assign.blocks import BlockType
from otter.assign.solutions import replace_solutions

from attention_grader.compiling.master.markup import MarkupError
from attention_grader.compiling.sources.code import undefined_names

FUNCTION_TESTS = "tests: {ok_format: false}"

_BLOCK_MARKER = re.compile(r"# (?:BEGIN|END) (QUESTION|PROMPT|SOLUTION|TESTS)\s*$", re.MULTILINE)
_SECRET_MARKER = re.compile(r"# ?(BEGIN )?SOLUTION\b|^# HIDDEN\s*$|# BEGIN TEST CONFIG", re.M)
_TEST_SETTINGS = re.compile(
    r"(?is)\A[^\n]*BEGIN TEST CONFIG\s*?\n(.*?)\n[^\n]*END TEST CONFIG.*?\n"
)
_MESSAGES = ("success_message", "failure_message")
_DATA_FILE_KEYS = ("files", "autograder_files", "student_files", "config_file")


def read_settings(text: str, known: Collection[str] | None = None) -> dict[str, Any]:
    """Without `known`, the settings are for Otter to judge."""
    try:
        settings = yaml.load(text, yaml.CSafeLoader) or {}
    except yaml.YAMLError:
        settings = None
    if not isinstance(settings, dict):
        raise MarkupError("write each setting as `key: value`, quoting a value that has a colon.")
    for key, value in settings.items() if known else ():
        if key not in (known or ()):
            raise MarkupError(f"Otter has no setting `{key}` here. Check its spelling.")
        if key == "points" and not (value is None or (type(value) in (int, float) and value >= 0)):
            raise MarkupError(f"`points` is {value!r}. Make it a number, 0 or more.")
    return settings


def check_assignment_settings(settings: dict[str, Any]) -> None:
    if settings.get("tests") != {"ok_format": False}:
        raise MarkupError(f"tests must be functions. Restore `{FUNCTION_TESTS}`.")
    for key in _DATA_FILE_KEYS:
        if settings.get(key):
            raise MarkupError(
                f"`{key}` needs a course from `init --from`. Here, put the data in a code cell."
            )


def check_cell(cell: NotebookNode, block: BlockType | None) -> None:
    check_markers(cell, block)
    if cell.cell_type == "code":
        _check_syntax(cell.source)
    check_nothing_hidden(cell, block)


def check_markers(cell: NotebookNode, block: BlockType | None) -> None:
    marker = _BLOCK_MARKER.match(cell.source)
    # Code may open with `# BEGIN SOLUTION` or `# BEGIN PROMPT` for lines of its own.
    if marker and (cell.cell_type != "code" or marker[1] in ("QUESTION", "TESTS")):
        raise MarkupError("Otter reads its markers from raw cells. Make this a raw cell.")
    if cell.cell_type != "code" and block is BlockType.TESTS:
        raise MarkupError("only code cells can be tests. Move this cell, or make it code.")
    if cell.cell_type == "code" and block is BlockType.SOLUTION:
        _check_solution(cell.source)


def check_nothing_hidden(cell: NotebookNode, block: BlockType | None) -> None:
    is_handed_out = cell.cell_type == "code" and block not in (BlockType.SOLUTION, BlockType.TESTS)
    if is_handed_out and (secret := _SECRET_MARKER.search(cell.source)):
        raise MarkupError(
            f"`{secret[0].strip()}` has no effect here, so students would see this cell. Put it "
            "between raw cells `# BEGIN SOLUTION` and `# END SOLUTION`, or those of the tests."
        )


def function_in_test(source: str) -> tuple[str, str]:
    """The name of a test cell's function, and its source as the instructor wrote it."""
    code = _TEST_SETTINGS.sub("", source)
    try:
        function, *calls = ast.parse(code).body
    except (SyntaxError, ValueError):
        function, calls = ast.Pass(), []
    if not isinstance(function, ast.FunctionDef) or len(calls) > 1:
        raise MarkupError(
            "a test cell holds one function, such as `def test_total(total):`, and at most one "
            "call of it. Move imports and assertions into the function."
        )
    first = min([function.lineno, *(node.lineno for node in function.decorator_list)])
    definition = "\n".join(code.split("\n")[first - 1 : function.end_lineno])
    _check_self_contained(function.name, definition)
    return function.name, definition


def settings_of_test(source: str) -> dict[str, Any]:
    found = _TEST_SETTINGS.match(source)
    return read_settings(found[1], ("hidden", "points", *_MESSAGES)) if found else {}


def with_safe_messages(source: str) -> str:
    """Otter pastes a test's messages between double quotes as they are, so escape them."""
    found = _TEST_SETTINGS.match(source)
    if not found:
        return source
    settings = read_settings(found[1])
    for key in _MESSAGES:
        if settings.get(key) is not None:
            settings[key] = json.dumps(str(settings[key]).strip(), ensure_ascii=False)[1:-1]
    text = json.dumps(settings, ensure_ascii=False)
    return f"{source[: found.start(1)]}{text}{source[found.end(1) :]}"


def _check_self_contained(test: str, definition: str) -> None:
    try:
        undefined = undefined_names(definition)
    except SyntaxError as error:
        raise MarkupError(f"{error.msg} in {test}. Mend that test.") from None
    for name in undefined:
        raise MarkupError(
            f"{test} uses `{name}`, but a test sees only its parameters. Make `{name}` one, "
            "or import it inside the function."
        )


def _check_syntax(source: str) -> None:
    try:
        ast.parse(source)
    except SyntaxError:
        try:
            ast.parse(TransformerManager().transform_cell(source))
        except SyntaxError as error:
            line = (error.text or "").strip()
            raise MarkupError(f"{error.msg} in `{line}`. Mend that line.") from None


def _check_solution(source: str) -> None:
    try:
        replace_solutions(source.splitlines(), "python")
    except AssertionError:
        raise MarkupError(
            "give each `# BEGIN SOLUTION` line in this cell its own `# END SOLUTION` line."
        ) from None
