"""The values of the master's `FILL.name` fields."""

import base64
import json
import zlib
from collections.abc import Mapping

from attention_grader.compiling.sources.rubric_files import RubricFiles
from attention_grader.compiling.wording import MESSAGES
from attention_grader.intake.packed_checks import NO_CHECKS
from attention_grader.intake.stamp import Stamp
from attention_grader.numerals import figure
from attention_grader.scoring.rubric import Rubric, Section
from attention_grader.text import Language, Text, join

# Known only once Otter has compiled the tests, so the first filling leaves it in place.
PUBLIC_TESTS = "FILL.public_tests"
# Stands for the public checks until a notebook is written, and again once it has been read.
PUBLIC_CHECKS = f'"{NO_CHECKS}"'


def fields(files: RubricFiles, stamp: Stamp) -> dict[str, str]:
    """Those that every course has."""
    language = stamp.language
    return {
        **{f"model_{name}": text[language].strip() for name, text in files.model_answers.items()},
        "title": files.rubric.title[language],
        "scoring": _scoring(files.rubric, language),
        "stamp": str(stamp),
        "notebook": f"{stamp.name}-{language}",
        "public_tests": PUBLIC_TESTS,
        "public_checks": PUBLIC_CHECKS,
    }


def packed(tests: Mapping[str, str]) -> str:
    """A fifth of their size, and out of the way of a student who searches the notebook."""
    return base64.b64encode(zlib.compress(json.dumps(tests, ensure_ascii=False).encode())).decode()


def _scoring(rubric: Rubric, language: Language) -> str:
    sections = rubric.sections.values()
    table = [MESSAGES("scoring-header")[language], "|---|---|---|---|"]
    table += [_scoring_row(section)[language] for section in sections]
    if rubric.pass_mark is None:
        return "\n".join(table)
    rule = join(
        MESSAGES("pass-rule", pass_mark=figure(rubric.pass_mark), points=figure(rubric.points)),
        *(MESSAGES("pass-required", title=each.title) for each in sections if each.required),
        *([] if all(each.required for each in sections) else [MESSAGES("pass-others")]),
    )
    return "\n".join((*table, "", rule[language]))


def _scoring_row(section: Section) -> Text:
    count = len(section.questions)
    wording = "all" if section.minimum == "all" else section.scored_by
    points = figure(section.points)
    if section.minimum != "all" and len(each := set(section.questions.values())) == 1:
        points += f" ({count} × {figure(each.pop())})"
    minimum = MESSAGES(f"minimum-{wording}", minimum=section.minimum, count=count)
    return MESSAGES(
        "scoring-row",
        title=section.title,
        points=points,
        minimum="–" if section.minimum is None else minimum,
        scorer=MESSAGES(f"scorer-{section.scored_by}"),
    )
