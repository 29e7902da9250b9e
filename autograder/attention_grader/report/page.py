"""`attention-grader report`: one self-contained page on who fails, why, and what to reteach."""

import os
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from attention_grader.classroom.record import ClassRecord
from attention_grader.errors import UserError
from attention_grader.feedback.display import printable
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.feedback.html import both_languages, load_template
from attention_grader.feedback.student_files import PAGE_FILE
from attention_grader.files import named_in, write_atomically
from attention_grader.intake.models import Person
from attention_grader.report.charts import histogram, ranking_chart
from attention_grader.report.concerns import Concern, passed_over
from attention_grader.report.figures import ClassFigures
from attention_grader.report.wording import MESSAGES, numbered
from attention_grader.text import LANGUAGES

TEMPLATE = Path(__file__).with_name("templates") / "report.html"
MISCONCEPTIONS_CHARTED = 10


def write_report(results: Path, out: Path) -> list[str]:
    """Write the page, and return the lines to print."""
    if out.suffix.lower() not in (".html", ".htm") or out.is_dir():
        raise UserError(f"The report is a web page. Give --out a file name ending in .html: {out}")
    figures = class_figures(results)
    if not figures.students:
        raise UserError(f"{results} holds no students yet. Run `attention-grader grade` first.")
    write_atomically(out, report_page(figures, results, out).encode("utf-8"))
    return _summary(figures, out)


def class_figures(results: Path) -> ClassFigures:
    with ResultsFolder(results) as folder:
        folder.publish()
        record = folder.record
        figures = ClassFigures(record.rubric(), record.rubrics.values())
        for student in record.entries.students():
            person, standing = record.entries.person(student), record.standing(student)
            figures.add(person, standing)
            figures.concerns += _ungradable_retakes(record, person, standing.latest.sitting)
    return figures


def report_page(figures: ClassFigures, results: Path, out: Path) -> str:
    # A large class has the same few phrases in thousands of rows.
    both = cache(both_languages)
    return load_template(TEMPLATE).render(
        figures=figures,
        both=both,
        say=cache(lambda key, **values: both(MESSAGES(key, **values))),
        words=MESSAGES,
        numbered=numbered,
        student=_student_linker(results, out),
        percent=_percent,
        histogram=histogram,
        rankings=_rankings(figures),
    )


def _ungradable_retakes(record: ClassRecord, person: Person, latest: int) -> Iterator[Concern]:
    """Such an upload makes no attempt, so the student's standing does not show it."""
    for sitting in sorted(record.entries.builds):
        if sitting > latest:
            uploads = map(record.work, record.submissions(person.id, sitting))
            # Another variant's notebook is the exam's, graded again with the retake's zip.
            own = [upload for upload in uploads if upload.findings.status != "wrong-variant"]
            yield from (passed_over(person, sitting, upload) for upload in own[-1:])


def _rankings(figures: ClassFigures) -> dict[str, Markup]:
    top = figures.misconceptions.ranked()[:MISCONCEPTIONS_CHARTED]
    counts, graded = [len(family.students) for family in top], figures.misconceptions.graded
    return {
        language: ranking_chart([printable(f.title[language]) for f in top], counts, graded)
        for language in LANGUAGES
        if top
    }


def _student_linker(results: Path, out: Path) -> Callable[[Person], Markup]:
    """A student is in many lists, and their page is looked for once."""
    way_to_results = Path(os.path.relpath(results.resolve(), out.resolve().parent))
    links: dict[str, Markup] = {}

    def link(person: Person) -> Markup:
        if person.id not in links:
            links[person.id] = _student(results, way_to_results, person)
        return links[person.id]

    return link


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
    if figures.fail_at_pass_mark:
        lines.append(
            f"Failing with a total at or above the pass mark: {figures.fail_at_pass_mark}."
        )
    graded = figures.misconceptions.graded
    for top in figures.misconceptions.ranked()[:1]:
        lines.append(f"Reteach first: {top.title.en} ({len(top.students)} of {graded}).")
    if people := {concern.person.id for concern in figures.concerns}:
        lines.append(f"Submissions that need a person's look: {len(people)}.")
    return lines
