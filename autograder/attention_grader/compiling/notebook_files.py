"""The notebooks of a build as files in `dist/`."""

import contextlib
import json
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4.rwbase import split_lines, strip_transient

from attention_grader.compiling.compiled import Compiled
from attention_grader.compiling.history.roster import PAPERS_FILE
from attention_grader.compiling.public.checks import PublicChecks
from attention_grader.text import LANGUAGES, Language

_AUDIENCES = ("student", "solution")


def notebook_path(compiled: Compiled, audience: str, variant: int, language: Language) -> str:
    folder = f"{audience}/variant-{variant}" if len(compiled.variants) > 1 else audience
    # An Otter course's set-up cell names its notebook, as stock Otter's does.
    ending = "" if compiled.bundle.otter else f"-{language}"
    return f"{folder}/{compiled.bundle.handout.name}{ending}.ipynb"


def notebook_files(compiled: Compiled, checks: PublicChecks) -> Iterator[tuple[str, bytes]]:
    """With the files beside them. One at a time, since a large build's would not fit in memory."""
    for variant in compiled.variants:
        for language, edition in compiled.editions_of(variant).items():
            notebooks = checks.notebooks(edition, variant, language)
            for audience, notebook in zip(_AUDIENCES, notebooks, strict=True):
                yield notebook_path(compiled, audience, variant, language), as_bytes(notebook)
    yield from compiled.main_edition.beside.items()
    yield from ((place, file.read_bytes()) for place, file in compiled.materials.in_dist.items())


def as_bytes(notebook: NotebookNode) -> bytes:
    """As nbformat writes it, which is slow. Papers share most cells, so each is written once."""
    cells = ",\n".join(_cell_text(json.dumps(cell)) for cell in notebook.cells)
    rest = _text_without_cells(json.dumps({**notebook, "cells": []}))
    return (rest.replace('"cells": []', f'"cells": [\n{cells}\n ]', 1) + "\n").encode()


@lru_cache(maxsize=2048)
def _cell_text(cell: str) -> str:
    notebook = nbformat.from_dict({"cells": [json.loads(cell)], "metadata": {}})
    [written] = strip_transient(split_lines(notebook)).cells
    text = json.dumps(written, indent=1, ensure_ascii=False, sort_keys=True)
    return "  " + text.replace("\n", "\n  ")


@lru_cache(maxsize=8)
def _text_without_cells(notebook: str) -> str:
    text: str = nbformat.v4.writes(nbformat.from_dict(json.loads(notebook)))
    return text


def remove_outdated(
    out: Path, assignments: Collection[str], data: Iterable[str], current: Collection[Path]
) -> None:
    """An earlier build's notebooks and `data` files must not be handed out with this one's."""
    names = [
        f"{stem}-{language}.ipynb" for stem in (*assignments, "practice") for language in LANGUAGES
    ]
    names += (f"{stem}.ipynb" for stem in assignments)
    earlier = [out / PAPERS_FILE, *(out / place for place in data)]
    earlier += (file for audience in _AUDIENCES for file in (out / audience).glob("tests/*.py"))
    variants = [each for audience in _AUDIENCES for each in (out / audience).glob("variant-*/")]
    folders = [*(out / audience for audience in _AUDIENCES), *filter(Path.is_dir, variants)]
    for path in (*earlier, *(folder / name for folder in folders for name in names)):
        if path not in current:
            path.unlink(missing_ok=True)
    for folder in variants:
        # One that still holds something stays.
        with contextlib.suppress(OSError):
            folder.rmdir()
