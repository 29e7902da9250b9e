"""A small handout laid out like the chapter's, and ways to fill it in and pack it."""

import io
import json
import zipfile

import pytest
from msgspec.structs import replace

from attention_grader.intake.collect import single
from attention_grader.intake.models import Cell, Handout, RefusalError
from attention_grader.intake.read import read
from attention_grader.intake.stamp import Stamp

QUESTIONS = ("diagnosis_1", "diagnosis_2", "diagnosis_3")
ANSWERS = {
    "diagnosis_1": "Print both shapes.\n\n- Is K transposed?\n- Where is the head axis?",
    "diagnosis_2": "先看 softmax 的轴，再看 mask 的时机。\n\n$$\n\\sum_j w_{ij} = 1\n$$",
    "diagnosis_3": "Check the label shift:\n\n```python\nassert targets[0] == tokens[1]\n```",
}
PLACEHOLDER = {
    "en": "_Type your answer here, replacing this text._",
    "zh": "_请在此处写下你的回答。_",
}
_PROSE = {
    "en": "Part {} of the chapter asks you to think about what could go wrong.",
    "zh": "本章第 {} 部分请你想一想哪里可能出错，并写下理由。",
}


def blank(language="en", name="chapter3", variant=0, draw="abc123"):
    stamp, prose = Stamp(name, variant, draw, language), _PROSE[language].format
    cells = [
        Cell("code", f"import otter  # {stamp}", "init"),
        Cell("markdown", f"# {prose('A')}\n\n<!-- {stamp} -->", "title"),
        Cell("code", f"# {stamp}\nquiz_1 = ...\nquiz_2 = ...", "quiz"),
        Cell("markdown", "## 4. Lab\n\n**Hint**\n\n$$\nj <= i\n$$\n```python\n```", "hint"),
        Cell("code", "def causal_mask(tq, tk):\n    ...", "lab"),
    ]
    for n in (1, 2, 3):
        prompt = f"<!-- BEGIN QUESTION -->\n\n### 5.{n} {prose(n)}\n\n{prose(f'{n}.1')}"
        cells += [
            Cell("markdown", prompt, f"prompt-{n}"),
            Cell("markdown", PLACEHOLDER[language], f"answer-{n}"),
            Cell("markdown", f"<!-- END QUESTION -->\n\n{prose(f'{n}.2')}", f"contract-{n}"),
            Cell("code", f"def probe_{n}(function):\n    ...", f"probe-{n}"),
            Cell("code", f'grader.check("probe_{n}")', f"check-{n}"),
        ]
    return [*cells, Cell("markdown", f"## 6. Oral\n\n{prose('Z')}", "submit")]


def index(cells, cell_id):
    return [cell.id for cell in cells].index(cell_id)


HANDOUT = Handout(
    name="chapter3",
    variant=0,
    draw="abc123",
    answer_names=("quiz_1", "quiz_2", "causal_mask", "probe_1", "probe_2", "probe_3"),
    cells={language: tuple(blank(language)) for language in ("zh", "en")},
    written_cells={name: index(blank(), f"answer-{name[-1]}") for name in QUESTIONS},
)


def filled(language="en", letter="B", **edition):
    cells = []
    for cell in blank(language, **edition):
        source = cell.source.replace("= ...", f'= "{letter}"').replace("    ...", "    return 1")
        answer = cell.id.replace("answer-", "diagnosis_")
        cells.append(replace(cell, source=ANSWERS.get(answer, source)))
    return cells


def without_ids(cells):
    return [replace(cell, id="") for cell in cells]


def document(cells):
    stored = []
    for cell in cells:
        stored.append(
            {"cell_type": cell.kind, "metadata": {}, "source": cell.source.splitlines(True)}
        )
        stored[-1] |= {"id": cell.id} if cell.id else {}
        stored[-1] |= {"outputs": [], "execution_count": None} if cell.kind == "code" else {}
    return {"cells": stored, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}


def ipynb(cells=None):
    return json.dumps(document(cells or filled()), indent=1, ensure_ascii=False).encode()


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    """Keys are names or `ZipInfo`s."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def zipped_in(encoding, files):
    """A zip whose names are in `encoding`, with no flag that says so."""
    stand_ins = {name: chr(65 + n) * len(name.encode(encoding)) for n, name in enumerate(files)}
    content = zipped({stand_ins[name]: data for name, data in files.items()})
    for name, stand_in in stand_ins.items():
        content = content.replace(stand_in.encode(), name.encode(encoding))
    return content


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def read_folder(folder, files=None, handout=HANDOUT):
    """Read the files as one student's upload."""
    return read(single(write(folder / "upload", files or {})), handout)


def refusal(folder, files=None):
    with pytest.raises(RefusalError) as caught:
        read_folder(folder, files)
    return caught.value


def attempts(collection):
    """For each id, the letters that its notebooks answer with, in the order of the collection."""
    found = {}
    for submission in collection.submissions:
        letter = read(submission, HANDOUT).cells[2].source[-2]
        for person in submission.people:
            found[person.id] = found.get(person.id, "") + letter
    return found
