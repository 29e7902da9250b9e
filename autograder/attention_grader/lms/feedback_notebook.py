"""A student's own notebook with their feedback in its first cell."""

import json
import re
from typing import Any

from attention_grader.feedback.content import Feedback
from attention_grader.feedback.html import prose
from attention_grader.feedback.results import Json, gradescope_results
from attention_grader.intake.models import Cell, Notebook
from attention_grader.marking.wording import MESSAGES
from attention_grader.numerals import rounded

# HTML would run these together. A single space stays, so that a long line can wrap.
_SPACES = re.compile(r" (?= )|(?<= ) ")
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
    """What Gradescope would show once grades are published, with lost points first.

    It is one block of HTML without a blank line, so nothing in it is read as Markdown.
    """
    summary, *entries = gradescope_results(feedback)["tests"]
    entries.sort(key=lambda entry: entry.get("score") == entry.get("max_score"))
    details = [entry for entry in entries if _is_detail(feedback, entry)]
    title = feedback.say("page_title", assignment=feedback.rubric.title)
    problems = [*feedback.passed_over(), *feedback.problem(), *feedback.form_problems()]
    parts = [
        f"<h1>{_text(title)}</h1>",
        _paragraphs(summary["output"]),
        _paragraphs("\n".join(problems)),
        *(_entry(entry) for entry in entries if entry not in details),
        f"<details><summary>{_text(feedback.say('details'))}</summary>",
        _paragraphs("\n".join(feedback.notes())),
        *(_entry(entry) for entry in details if entry["output"]),
        "</details>",
        _paragraphs(MESSAGES("returned_notebook")[feedback.language]),
    ]
    return "\n".join(["<div>", *filter(None, parts), "<hr>", "</div>"])


def _is_detail(feedback: Feedback, entry: Json) -> bool:
    """A test that was passed, or the runs of a probe."""
    section = feedback.rubric.sections.get(entry["tags"][0])
    if section and section.scored_by == "rubric":
        return bool(entry["visibility"] == "visible")
    return entry.get("status") == "passed"


def _entry(entry: Json) -> str:
    worth = entry.get("max_score")
    points = f" ({rounded(entry['score'])} / {rounded(worth)})" if worth else ""
    return f"<h3>{_text(entry['name'])}{points}</h3>{_paragraphs(entry['output'])}"


def _paragraphs(text: str) -> str:
    own = (part.splitlines() for part in text.split("\n\n") if part.strip())
    return "\n".join(f"<p>{'<br>'.join(map(_line, lines))}</p>" for lines in own)


def _line(line: str) -> str:
    """Inputs and outputs are indented, and their columns must stay aligned."""
    if line.startswith("    "):
        return f"<samp>{_text(_SPACES.sub(chr(0xA0), line))}</samp>"
    return _text(line)


def _text(text: str) -> str:
    # Jupyter takes what stands between two dollar signs for a formula, even in HTML.
    return str(prose(" ".join(text.splitlines()))).replace("$", "<span>&#36;</span>")
