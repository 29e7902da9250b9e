"""The ungraded practice notebook, assembled from assignment/practice.yaml."""

import html
import json
import random
import re
from collections.abc import Iterable, Iterator
from typing import Literal

from markdown_it import MarkdownIt
from msgspec import Struct
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from assignment import drills
from assignment.drills import Drills
from attention_grader.authoring import Language, PracticeSetting, QuizItem, QuizOption, Text, join

CONTENT = "assignment/practice.yaml"
CHECKS = "assignment/practice_checks.py"

# `@title` and `cellView` fold the cell on Colab, as `source_hidden` does elsewhere.
SET_UP = """\
# @title {title}
{checks}

import json

from IPython.display import HTML, display

data = json.loads({data!r})
checks = Checks(data["tables"], data["words"])
check_flow, check_shapes, check_numbers = checks.flow, checks.shapes, checks.numbers


def show(part):
    display(HTML(data["parts"][part]))


# For answers such as -np.inf and 2 / sqrt(2).
import math
from math import exp, inf, sqrt

import numpy, numpy as np
"""
# No script: the quiz and flash card libraries fetch MathJax, and stall beside JupyterLab's own.
FOLD = """<details style="border: 1px solid #9aa5b1; border-radius: 6px; padding: 8px 12px; \
margin: 6px 0; max-width: 760px"><summary style="cursor: pointer">{front}</summary>\
<p style="margin: 8px 0 0 16px">{back}</p></details>"""
# "**6.1** " before an oral question: its number in the graded notebook.
_GRADED_NUMBER = re.compile(r"\A\*\*[\d.]+\*\*\s*")


class Pages(Struct, frozen=True, forbid_unknown_fields=True):
    """The notebook's Markdown, in order."""

    introduction: Text
    self_test: Text
    cards: Text
    day_1: Text
    day_7_shapes: Text
    day_7_numbers: Text
    cheat_sheet: Text


class Words(Struct, frozen=True, forbid_unknown_fields=True):
    set_up: Text
    reread: Text
    # The back of a card whose oral question has no hint of its own.
    any_hint: Text
    # What the instant checks print.
    checks: dict[str, Text]


class Practice(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1]
    pages: Pages
    words: Words
    self_test: tuple[QuizItem, ...]
    # By oral question.
    hints: dict[str, Text]
    drills: Drills


def cells(setting: PracticeSetting, language: Language) -> list[NotebookNode]:
    """The build calls this for each language."""
    practice, say = setting.read_yaml(CONTENT, Practice), setting.say
    setting.check_items(practice.self_test, CONTENT, "self_test")
    pages = practice.pages
    parts = {
        "self_test": "\n".join(
            _question(number, item, practice.words, setting, language)
            for number, item in enumerate(practice.self_test, start=1)
        ),
        "cards": _cards(practice, setting, language),
    }
    return [
        _page(pages.introduction, language),
        _set_up_cell(practice, parts, setting, language),
        _page(pages.self_test, language),
        _showing_cell("self_test", parts),
        _page(pages.cards, language),
        _showing_cell("cards", parts),
        _page(pages.day_1, language),
        new_code_cell(drills.flow_exercise(practice.drills, language)),
        _page(pages.day_7_shapes, language),
        *_exercise_cells(drills.shape_exercises(practice.drills, say, language)),
        _page(pages.day_7_numbers, language),
        *_exercise_cells(drills.number_exercises(practice.drills, say, language)),
        _page(pages.cheat_sheet, language),
    ]


def _page(text: Text, language: Language) -> NotebookNode:
    cell: NotebookNode = new_markdown_cell(text[language].strip())
    return cell


def _exercise_cells(exercises: Iterable[drills.Exercise]) -> Iterator[NotebookNode]:
    for exercise in exercises:
        yield new_markdown_cell(exercise.given)
        yield new_code_cell(exercise.code)


def _showing_cell(part: str, parts: dict[str, str]) -> NotebookNode:
    """An output, since a double click on Markdown would open its source, with every answer."""
    output = new_output("display_data", {"text/html": parts[part]})
    cell: NotebookNode = new_code_cell(f'show("{part}")', outputs=[output])
    cell.metadata.update(scrolled=False)
    return cell


def _set_up_cell(
    practice: Practice, parts: dict[str, str], setting: PracticeSetting, language: Language
) -> NotebookNode:
    words = practice.words
    data = {
        "tables": drills.tables(practice.drills, setting.say, language),
        "words": {key: text[language] for key, text in words.checks.items()},
        "parts": parts,
    }
    source = SET_UP.format(
        title=words.set_up[language],
        checks=setting.read_python(CHECKS),
        data=json.dumps(data, ensure_ascii=False),
    )
    cell: NotebookNode = new_code_cell(source)
    cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")
    return cell


def _question(
    number: int, item: QuizItem, words: Words, setting: PracticeSetting, language: Language
) -> str:
    """Each option opens to say whether it is right, and why."""

    def fold(option: QuizOption) -> str:
        route = setting.rubric.families[option.family].route if option.family else None
        advice = (words.reread, setting.rubric.routes[route].title) if route else ()
        back = f"{'✗' if option.family else '✓'} {join(option.explanation, *advice)[language]}"
        return FOLD.format(front=html.escape(option.text[language]), back=html.escape(back))

    prompt = (
        f"<p style='margin-top: 20px'><b>1.{number}</b> {html.escape(item.prompt[language])}</p>"
    )
    # The file lists the right option first. Seeded by the item, so that a rebuild is the same.
    options = random.Random(item.id).sample(item.options, len(item.options))
    return "\n".join([prompt, *map(fold, options)])


def _cards(practice: Practice, setting: PracticeSetting, language: Language) -> str:
    oral = {name: item for name, item in setting.rubric.manual.items() if not item.written}
    cards = []
    for number, (name, item) in enumerate(oral.items(), start=1):
        question = _GRADED_NUMBER.sub("", item.prompt[language].strip())
        hint = practice.hints.get(name, practice.words.any_hint)[language]
        front = f"<b>2.{number}</b> {MarkdownIt().renderInline(question)}"
        cards.append(FOLD.format(front=front, back=html.escape(hint)))
    return "\n".join(cards)
