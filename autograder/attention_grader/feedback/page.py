"""`feedback.html`: one self-contained page that shows a student everything."""

import importlib.util
import os
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from attention_grader.feedback.content import Feedback
from attention_grader.feedback.display import printable
from attention_grader.intake.models import Person
from attention_grader.scoring.findings import Heatmap
from attention_grader.scoring.score import RoutedMistake
from attention_grader.text import Text, figure

TEMPLATES = Path(__file__).with_name("templates")
_CODE = re.compile(r"`([^`\n]+)`")


def feedback_page(feedback: Feedback, person: Person) -> str:
    return _template().render(
        feedback=feedback,
        rubric=feedback.rubric,
        score=feedback.score,
        language=feedback.language,
        words=feedback.words,
        say=feedback.say,
        person=person,
        mistakes=_tests_by_mistake(feedback),
        numbers={item: n for n, item in enumerate(feedback.score.mistakes, start=1)},
        heatmap_groups=_heatmap_groups(feedback),
    )


def load_template(path: Path, **filters: Callable[..., str]) -> jinja2.Template:
    """A page in the house style: `base.css`, then the stylesheet named like the template."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([path.parent, TEMPLATES]),
        auto_reload=False,
        bytecode_cache=_bytecode_cache(),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(filters, figure=figure, printable=printable, prose=prose)
    sheets = (TEMPLATES / "base.css", path.with_suffix(".css"))
    style = Markup("".join(sheet.read_text(encoding="utf-8") for sheet in sheets))
    return environment.get_template(path.name, globals={"style": style})


def prose(text: str) -> Markup:
    """Messages put code between backticks, which reads well in plain text too."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(printable(text)))))


def both_languages(text: Text) -> Markup:
    """A page's language switch shows one of the two."""
    return Markup('<span lang="en">{}</span><span lang="zh">{}</span>').format(
        prose(text.en), prose(text.zh)
    )


def _bytecode_cache() -> jinja2.BytecodeCache | None:
    """Compiling costs more than grading a notebook, so it is kept beside Python's own bytecode."""
    folder = Path(importlib.util.cache_from_source(__file__)).parent
    return jinja2.FileSystemBytecodeCache(str(folder)) if os.access(folder, os.W_OK) else None


@cache
def _template() -> jinja2.Template:
    # What runs for every question is a filter, which Jinja calls far faster than a macro.
    return load_template(TEMPLATES / "feedback.html", out_of=_out_of, grade=_grade, heat=_heat_cell)


def _tests_by_mistake(feedback: Feedback) -> dict[RoutedMistake, list[str]]:
    """Each cause, the most likely first, with the titles of the tests that it fails."""
    titles: dict[RoutedMistake, list[str]] = {item: [] for item in feedback.score.mistakes}
    for key, part in feedback.score.sections.items():
        for test in part.tests:
            for item in feedback.mistakes_of(key, test):
                titles[item].append(feedback.local(test.result.outcome.title))
    return titles


def _heatmap_groups(feedback: Feedback) -> list[tuple[Heatmap, ...]]:
    tests = feedback.findings.tests if feedback.findings else ()
    return list(dict.fromkeys(test.outcome.heatmaps for test in tests if test.outcome.heatmaps))


def _out_of(earned: Fraction | None, worth: Fraction | Decimal) -> Markup:
    return Markup(f'<span class="points"><b>{figure(earned)}</b> / {figure(worth)}</span>')


def _grade(earned: Fraction | float | None, worth: Fraction | float) -> str:
    if earned is None:
        return "unknown"
    return "full" if earned == worth else "part" if earned else "none"


def _heat_cell(weight: float | None) -> Markup:
    """A weight that is not a number from 0 to 1 is flagged instead of shaded."""
    if weight is None or not -0.005 < weight < 1.005:
        return Markup(f'<td class="odd">{"NaN" if weight is None else f"{weight:.2g}"}</td>')
    kind = "zero" if weight == 0 else "dark" if weight > 0.6 else "light"
    return Markup(f'<td class="{kind}" style="--weight:{weight:.2f}">{abs(weight):.2f}</td>')
