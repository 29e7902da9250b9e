"""`attention-grader report`: one self-contained page that tells an instructor what to reteach."""

import os
from fractions import Fraction
from functools import partial
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from attention_grader.errors import UserError
from attention_grader.feedback.display import printable
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.feedback.page import load_template, prose
from attention_grader.feedback.student_files import PAGE_FILE
from attention_grader.files import named_in, write_atomically
from attention_grader.intake.models import Person
from attention_grader.report.charts import histogram, ranking_chart
from attention_grader.report.figures import MESSAGES, ClassFigures
from attention_grader.text import LANGUAGES, Text

TEMPLATE = Path(__file__).with_name("report.html")
MISCONCEPTIONS_CHARTED = 10


def write_report(results: Path, out: Path) -> list[str]:
    """Write the page, and return the lines to print."""
    if out.suffix.lower() not in (".html", ".htm") or out.is_dir():
        raise UserError(f"The report is a web page. Give --out a file name ending in .html: {out}")
    figures = class_figures(results)
    if not figures.students:
        raise UserError(f"{results} holds no students yet. Run `attention-grader grade` first.")
    write_atomically(out, _render(figures, results, out).encode("utf-8"))
    return _summary(figures, out)


def class_figures(results: Path) -> ClassFigures:
    with ResultsFolder(results) as folder:
        folder.publish()
        record = folder.record
        figures = ClassFigures(record.rubric(), record.rubrics.values())
        for student in record.entries.students():
            figures.add(record.entries.person(student), record.standing(student))
    return figures


def _render(figures: ClassFigures, results: Path, out: Path) -> str:
    way_to_results = Path(os.path.relpath(results.resolve(), out.resolve().parent))
    return load_template(TEMPLATE).render(
        figures=figures,
        rubric=figures.rubric,
        both=_both,
        say=lambda key, **values: _both(MESSAGES(key, **values)),
        student=partial(_student, results, way_to_results),
        percent=_percent,
        histogram=histogram,
        rankings=_rankings(figures),
    )


def _rankings(figures: ClassFigures) -> dict[str, Markup]:
    top = figures.misconceptions()[:MISCONCEPTIONS_CHARTED]
    counts = [len(family.students) for family in top]
    return {
        language: ranking_chart([printable(f.title[language]) for f in top], counts, figures.graded)
        for language in LANGUAGES
        if top
    }


def _both(text: Text) -> Markup:
    """The page's language switch shows one of the two."""
    return Markup('<span lang="en">{}</span><span lang="zh">{}</span>').format(
        prose(text.en), prose(text.zh)
    )


def _student(results: Path, way_to_results: Path, person: Person) -> Markup:
    """A name with its id, since names repeat; a link where the feedback page exists."""
    known_as = dict.fromkeys(filter(None, [person.name, person.student_id or person.id]))
    label = printable(" · ".join(known_as))
    if not (named_in(results, person.id) / PAGE_FILE).is_file():
        return Markup("<span>{}</span>").format(label)
    address = quote(os.fsencode(named_in(way_to_results, person.id) / PAGE_FILE))
    return Markup('<a href="{}">{}</a>').format(address, label)


def _percent(part: int | Fraction, whole: int = 1) -> str:
    return f"{float(part / whole):.0%}"


def _summary(figures: ClassFigures, out: Path) -> list[str]:
    verdicts = ", ".join(f"{len(people)} {name}" for name, people in figures.verdicts.items())
    lines = [f"Wrote {out}: {verdicts}."]
    for top in figures.misconceptions()[:1]:
        lines.append(f"Reteach first: {top.title.en} ({len(top.students)} of {figures.graded}).")
    if people := {concern.person.id for concern in figures.concerns}:
        lines.append(f"Submissions that need a person's look: {len(people)}.")
    return lines
