"""The ungraded practice notebook, assembled from assignment/practice.yaml."""

import html
import json
import random
from collections.abc import Iterable, Iterator
from typing import Literal

from markdown_it import MarkdownIt
from msgspec import Struct
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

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

data = json.loads({data!r})
checks = Checks(data["tables"], data["words"])
check_flow, check_shapes, check_numbers = checks.flow, checks.shapes, checks.numbers
"""
# No script: the quiz and flash card libraries fetch MathJax, and stall beside JupyterLab's own.
FOLD = """<details style="border: 1px solid #9aa5b1; border-radius: 6px; padding: 8px 12px; \
margin: 6px 0; max-width: 760px"><summary style="cursor: pointer">{front}</summary>\
<p style="margin: 8px 0 0 16px">{back}</p></details>"""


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
    return [
        _page(pages.introduction, language),
        _set_up_cell(practice, setting, language),
        _page(pages.self_test, language),
        *(
            _question_cell(number, item, practice.words, setting, language)
            for number, item in enumerate(practice.self_test, start=1)
        ),
        _page(pages.cards, language),
        _cards_cell(practice, setting, language),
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


def _set_up_cell(practice: Practice, setting: PracticeSetting, language: Language) -> NotebookNode:
    words = practice.words
    data = {
        "tables": drills.tables(practice.drills, setting.say, language),
        "words": {key: text[language] for key, text in words.checks.items()},
    }
    source = SET_UP.format(
        title=words.set_up[language],
        checks=setting.read_python(CHECKS),
        data=json.dumps(data, ensure_ascii=False),
    )
    cell: NotebookNode = new_code_cell(source)
    cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")
    return cell


def _question_cell(
    number: int, item: QuizItem, words: Words, setting: PracticeSetting, language: Language
) -> NotebookNode:
    """Each option opens to say whether it is right, and why."""

    def fold(option: QuizOption) -> str:
        route = setting.rubric.families[option.family].route if option.family else None
        advice = (words.reread, setting.rubric.routes[route].title) if route else ()
        back = f"{'✗' if option.family else '✓'} {join(option.explanation, *advice)[language]}"
        return FOLD.format(front=html.escape(option.text[language]), back=html.escape(back))

    prompt = f"<p><b>1.{number}</b> {html.escape(item.prompt[language])}</p>"
    # The file lists the right option first. Seeded by the item, so that a rebuild is the same.
    options = random.Random(item.id).sample(item.options, len(item.options))
    cell: NotebookNode = new_markdown_cell("\n".join([prompt, *map(fold, options)]))
    return cell


def _cards_cell(practice: Practice, setting: PracticeSetting, language: Language) -> NotebookNode:
    cards = (
        FOLD.format(
            front=MarkdownIt().renderInline(item.prompt[language].strip()),
            back=html.escape(practice.hints.get(name, practice.words.any_hint)[language]),
        )
        for name, item in setting.rubric.manual.items()
        if not item.written
    )
    cell: NotebookNode = new_markdown_cell("\n".join(cards))
    return cell
