"""A student's own notebook with their feedback in its first cell."""

import json
import re
from typing import Any

from attention_grader.feedback.content import Feedback
from attention_grader.feedback.page import prose
from attention_grader.feedback.results import Json, gradescope_results
from attention_grader.intake.models import Cell, Notebook
from attention_grader.text import figure

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def notebook_with_feedback(feedback: Feedback, notebook: Notebook | None) -> bytes:
    """In nbformat 4.5. The record keeps no outputs, so it has none."""
    cells = [
        Cell("markdown", _feedback_html(feedback), "feedback"),
        *(notebook.cells if notebook else ()),
    ]
    seen: set[str] = set()
    stored = []
    for number, cell in enumerate(cells):
        is_usable = re.fullmatch(r"[\w-]{1,64}", cell.id, re.ASCII) and cell.id not in seen
        seen.add(name := cell.id if is_usable else f"returned-cell-{number}")
        own: dict[str, Any] = {"cell_type": cell.kind, "id": name, "metadata": {}}
        run: dict[str, Any] = (
            {"execution_count": None, "outputs": []} if cell.kind == "code" else {}
        )
        stored.append(own | run | {"source": cell.source.splitlines(keepends=True)})
    document = {
        "cells": stored,
        "metadata": {"kernelspec": _KERNEL},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, ensure_ascii=False, indent=1).encode()


def _feedback_html(feedback: Feedback) -> str:
    """What Gradescope would show once grades are published, but for tests with nothing to say.

    It is one block of HTML without a blank line, so nothing in it is read as Markdown.
    """
    summary, *entries = gradescope_results(feedback)["tests"]
    title = feedback.say("page_title", assignment=feedback.rubric.title)
    notes = [
        *feedback.passed_over(),
        *feedback.problem(),
        *feedback.form_problems(),
        *feedback.notes(),
    ]
    parts = [
        f"<h1>{_text(title)}</h1>",
        _paragraphs(summary["output"]),
        _paragraphs("\n".join(notes)),
    ]
    for entry in filter(_has_news, entries):
        points = (
            f" ({figure(entry['score'])} / {figure(entry['max_score'])})"
            if entry.get("max_score")
            else ""
        )
        parts += f"<h3>{_text(entry['name'])}{points}</h3>", _paragraphs(entry["output"])
    return "\n".join(["<div>", *filter(None, parts), "<hr>", "</div>"])


def _has_news(entry: Json) -> bool:
    return bool(entry["output"]) or entry.get("score") != entry.get("max_score")


def _paragraphs(text: str) -> str:
    own = (part.splitlines() for part in text.split("\n\n") if part.strip())
    return "\n".join(f"<p>{'<br>'.join(map(_line, lines))}</p>" for lines in own)


def _line(line: str) -> str:
    """Inputs and outputs are indented, and their columns must stay aligned."""
    if line.startswith("    "):
        return f"<samp>{_text(line.replace(' ', chr(0xA0)))}</samp>"
    return _text(line)


def _text(text: str) -> str:
    # Jupyter takes what stands between two dollar signs for a formula, even in HTML.
    return str(prose(" ".join(text.splitlines()))).replace("$", "<span>&#36;</span>")
