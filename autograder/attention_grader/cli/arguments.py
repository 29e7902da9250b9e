"""The commands' arguments, and their help."""

import argparse
import re
import unicodedata
from pathlib import Path
from typing import NoReturn

from attention_grader.cli import commands
from attention_grader.cores import core_count
from attention_grader.templates import TEMPLATES

_MOST_VARIANTS = 2000
_SOURCES = ("gradescope", "canvas", "moodle", "blackboard", "brightspace", "files")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\nSee `{self.prog} --help`.\n")


class _Once(argparse.Action):
    """For an option of which the last would otherwise win without a word."""

    def __call__(
        self, parser: argparse.ArgumentParser, given: argparse.Namespace, *rest: object
    ) -> None:
        if getattr(given, self.dest) is not None:
            parser.error(f"{self.option_strings[0]} takes one. For several, name their folder")
        setattr(given, self.dest, rest[0])


def _whole_number(text: str, least: int, most: int) -> int:
    if not (text.isdecimal() and least <= int(text) <= most):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")
    return int(text)


def _sitting(text: str) -> int:
    return _whole_number(text, 1, 9999)


def _variants(text: str) -> list[int]:
    """`3`, `1-4` or `1,5,9`, also as a Chinese input method types them."""
    numbers: set[int] = set()
    for part in unicodedata.normalize("NFKC", text).replace("、", ",").split(","):
        found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-–~]\s*([0-9]{1,9})\s*)?", part)
        ends = [int(end) for end in found.groups() if end] if found else []
        if not ends or ends[0] > ends[-1]:
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a whole number of up to nine digits, nor a list as in 1-4,9"
            )
        numbers.update(range(ends[0], ends[-1] + 1)[: _MOST_VARIANTS + 1])
        if len(numbers) > _MOST_VARIANTS:
            raise argparse.ArgumentTypeError(f"one build holds at most {_MOST_VARIANTS} variants")
    return sorted(numbers)


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(
            f"{name!r} is no encoding. Usual ones are utf-8, gbk, big5 and windows-1252"
        ) from None
    return name


def command_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="attention-grader", description="Build and grade a notebook assignment.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(run: object, name: str, purpose: str, folder: str = "") -> argparse.ArgumentParser:
        added = subparsers.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(run=run)
        if folder:
            added.add_argument("dir", type=Path, metavar="DIR", help=folder)
        return added

    results = "the folder that `grade --out` wrote"
    init = command(
        commands.run_init, "init", "make an editable course folder", "the new course folder"
    )
    start = init.add_mutually_exclusive_group().add_argument
    start(
        "--template", choices=TEMPLATES, help=f"the course to start from ({next(iter(TEMPLATES))})"
    )
    start(
        "--from",
        dest="master",
        type=Path,
        metavar="MASTER.ipynb",
        help="an ordinary Otter master to make the course of, with its files and requirements",
    )

    dist = command(commands.run_dist, "dist", "build the notebooks and the autograder zip")
    option = dist.add_argument
    option(
        "--variant",
        type=_variants,
        metavar="LIST",
        help="as in 3, 1-4 or 1,5,9; 0 is the open paper (those built last, or 0)",
    )
    option("--roster", type=Path, metavar="FILE", help="a class list, to share the variants out")
    option("--redraw", action="store_true", help="replace papers that were never handed out")
    option("--new-secret", action="store_true", help="go on without a secret that is lost for good")
    option = dist.add_mutually_exclusive_group().add_argument
    option("--no-marks", action="store_true", help="leave out the marks that were added before")
    option(
        "--marks",
        action=_Once,
        type=Path,
        metavar="SHEET|DIR",
        help="add a sheet's marks, or all that a results folder holds, to the built zip",
    )

    option = command(
        commands.run_grade, "grade", "grade notebooks, folders or an LMS download"
    ).add_argument
    option(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="a notebook, a folder or a zip; with none, the stored notebooks are regraded",
    )
    option("--out", type=Path, required=True, metavar="DIR", help="where the results go")
    option(
        "--autograder", type=Path, default=commands.AUTOGRADER, metavar="ZIP", help="(%(default)s)"
    )
    option(
        "--jobs",
        type=lambda text: _whole_number(text, 1, 256),
        default=core_count(),
        metavar="N",
        help="submissions at a time (one for each core)",
    )
    option("--from", dest="source", choices=_SOURCES, metavar="KIND", help=", ".join(_SOURCES))
    option("--roster", type=Path, metavar="FILE", help="a class list, to join one person's ids")
    option("--as", dest="student", metavar="STUDENT", help="whose work the one PATH is")
    option("--trust-submissions", action="store_true", help="run student code unconfined")

    mark = command(
        commands.run_mark, "mark", "mark the manual questions, on a page or by sheet", results
    )
    option = mark.add_mutually_exclusive_group().add_argument
    option("--export", type=Path, metavar="SHEET", help="write a .csv or .xlsx marks sheet")
    option(
        "--import",
        dest="sheets",
        action="extend",
        nargs="+",
        type=Path,
        metavar="SHEET",
        help="read marks sheets, or Gradescope's grades or evaluations export",
    )
    option = mark.add_argument
    option("--overwrite", action="store_true", help="in a conflict, the imported sheet wins")
    option("--add-students", action="store_true", help="import those who submitted nothing too")
    option(
        "--split",
        type=lambda text: _whole_number(text, 1, 99),
        metavar="N",
        help="with --export: deal the unmarked answers out as N workbooks",
    )
    option("--marker", metavar="NAME", help="who is marking (your user name)")
    option("--sitting", type=_sitting, metavar="N", help="its attempts, not each student's latest")
    option(
        "--port",
        type=lambda text: _whole_number(text, 0, 65535),
        default=0,
        metavar="N",
        help="the page's port (any free one)",
    )

    purpose = "set a question's points, extend a due time, or join two entries"
    option = command(commands.run_adjust, "adjust", purpose, results).add_argument
    option("student", metavar="STUDENT", help="an id or email; with no change, their log is shown")
    option(
        "--set",
        dest="points",
        action="append",
        default=[],
        metavar="QUESTION=POINTS",
        help="in place of what it earned; QUESTION= takes that back",
    )
    option("--due", metavar="TIME", help='as in 2026-10-20T23:59+08:00; "" takes it back')
    option("--same-as", metavar="STUDENT", help='the id that they keep; "" sets them apart again')
    option("--reason", default="", metavar="TEXT", help="required; the student reads it")
    option("--sitting", type=_sitting, metavar="N", help="required for a student with several")
    option("--marker", metavar="NAME", help="who decided (your user name)")

    gradebook = command(commands.run_gradebook, "gradebook", "write the combined scores", results)
    option = gradebook.add_argument
    option("--out", type=Path, required=True, metavar="FILE", help="a .csv or .xlsx file")
    option("--column", metavar="NAME", help="the export's column to fill (the assignment's title)")
    option("--verdict-column", metavar="NAME", help="another of its columns, for pass or fail")
    option = gradebook.add_mutually_exclusive_group().add_argument
    option(
        "--lms", type=Path, metavar="EXPORT", help="an LMS export, or any class list, to fill in"
    )
    option("--retakes", action="store_true", help="only those who need a retake, with their routes")

    purpose = "pack everyone's feedback for upload to the LMS"
    option = command(commands.run_feedback, "feedback", purpose, results).add_argument
    option("--out", type=Path, required=True, metavar="FILE.zip", help="the zip to write")
    option("--sitting", type=_sitting, metavar="N", help="its attempts, not each student's latest")

    option = command(commands.run_report, "report", "write the class report", results).add_argument
    option("--out", type=Path, required=True, metavar="FILE.html", help="the page to write")

    option = command(
        commands.run_similar, "similar", "list submissions that share rare work", results
    ).add_argument
    option("--out", type=Path, required=True, metavar="FILE", help="a .html page, or .csv or .xlsx")

    for name in ("dist", "grade", "mark", "gradebook"):
        subparsers.choices[name].add_argument(
            "--encoding",
            type=_encoding,
            metavar="NAME",
            help="of a CSV file that is read (a guess)",
        )
    return parser
