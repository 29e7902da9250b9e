"""The student's own scripts and data beside the notebook, which its code may use."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from attention_grader import limits
from attention_grader.intake import filenames
from attention_grader.intake.models import Cell, RefusalError
from attention_grader.intake.storage import File

_IMPORT_LINE = re.compile(r"^[ \t]*(?:import|from|%run)[ \t].*", re.M)
# No file system takes a longer name.
_PATH_BYTES = 255


class Helpers(NamedTuple):
    contents: dict[str, bytes]
    left_out: list[str]


def files_beside(notebook: File, files: Sequence[File]) -> list[File]:
    """Scripts and data in the notebook's folder or below, named from there."""
    folder = notebook.name[: notebook.name.rfind("/") + 1].removesuffix(f"{filenames.CHECKPOINTS}/")
    return [
        file.named(file.name.removeprefix(folder))
        for file in files
        if file.name.startswith(folder)
        and file is not notebook
        and filenames.is_helper(file.name)
        and not filenames.is_checkpoint(file.name)
    ]


def imported(files: Sequence[File], cells: Sequence[Cell], asked_for: Sequence[str]) -> list[File]:
    """The scripts that the notebook imports by name, and the files that were `asked_for`."""
    if not files:
        return []
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    words = set(re.findall(r"\w+", " ".join(_IMPORT_LINE.findall(code))))
    return [
        file for file in files if file.name.removesuffix(".py") in words or file.name in asked_for
    ]


def read_helpers(files: Sequence[File]) -> Helpers:
    """As many as the limits allow, scripts first and then the smallest."""
    helpers = Helpers({}, [])
    folders = {
        str(parent) for file in files if _fits(file) for parent in PurePosixPath(file.name).parents
    }
    room = limits.ALL_HELPERS_BYTES
    for file in sorted(files, key=lambda file: (not filenames.is_script(file.name), file.size)):
        full = file.size > room or len(helpers.contents) >= limits.HELPER_COUNT
        # A zip can hold a file and a folder of one name; the scratch folder cannot.
        if full or not _fits(file) or file.name in folders:
            helpers.left_out.append(file.name)
            continue
        try:
            helpers.contents[file.name] = file.read()
            room -= file.size
        except RefusalError:
            helpers.left_out.append(file.name)
    return helpers


def _fits(file: File) -> bool:
    named_well = "\0" not in file.name and len(file.name.encode()) <= _PATH_BYTES
    return named_well and file.size <= limits.HELPER_BYTES
