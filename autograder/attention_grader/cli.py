"""The command line: arguments in, one call each. Imports wait, so that `--help` is instant."""

import argparse
import gc
import io
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NoReturn

from attention_grader.cores import core_count
from attention_grader.errors import ConfinementError, UserError
from attention_grader.templates import TEMPLATES

_DIST = Path("dist")
_AUTOGRADER = _DIST / "autograder.zip"
_MOST_VARIANTS = 2000
_INTERRUPTED = 130
_SOURCES = ("gradescope", "canvas", "moodle", "blackboard", "brightspace", "files")


def _init(arguments: argparse.Namespace) -> Iterable[str]:
    if arguments.master:
        from attention_grader.compiling.from_otter.start import init_from

        place = init_from(arguments.dir, arguments.master)
        return [
            f"Made a course folder in {arguments.dir}. Run `attention-grader dist` there.",
            f"From now on, edit the master at {arguments.dir / place}.",
        ]
    from attention_grader.compiling.course import find_master, init

    init(arguments.dir, arguments.template or next(iter(TEMPLATES)))
    return [
        f"Made a course folder in {arguments.dir}. Run `attention-grader dist` there.",
        f"For a new assignment, rename {find_master(arguments.dir)} first: its name is the id "
        "that tells one assignment's notebooks from another's.",
    ]


def _dist(arguments: argparse.Namespace) -> Iterable[str]:
    changes_papers = arguments.roster or arguments.redraw or arguments.new_secret
    if changes_papers or not arguments.marks:
        from attention_grader.compiling.dist import BuildOptions, build
        from attention_grader.compiling.instructions import instructions
        from attention_grader.grading.command import roster_in

        roster = roster_in(arguments.roster, arguments.encoding)
        options = BuildOptions(roster, arguments.redraw, arguments.new_secret, arguments.no_marks)
        yield instructions(build(Path(), _DIST, arguments.variant, options), _DIST)
    if arguments.marks:
        from attention_grader.compiling.marks import add_marks

        yield from add_marks(
            Path(), _AUTOGRADER, arguments.marks, arguments.variant, arguments.encoding
        )


def _grade(arguments: argparse.Namespace) -> Iterable[str]:
    from attention_grader.sandbox.launch import ZygoteProcess

    # For one notebook the zygote is started first, so that its imports run beside ours.
    alone = [path.suffix for path in arguments.paths] == [".ipynb"]
    zygote = ZygoteProcess() if alone else None
    from attention_grader.grading.command import GradeRequest, grade

    gc.freeze()
    request = GradeRequest(
        arguments.paths,
        arguments.out,
        arguments.autograder,
        arguments.jobs,
        not arguments.trust_submissions,
        arguments.source,
        arguments.roster,
        arguments.student,
        arguments.encoding,
    )
    try:
        grade(request, zygote)
    except ConfinementError as error:
        from attention_grader.grading.bundle import read_bundle
        from attention_grader.sandbox.container import container_advice

        used = [*request.paths, request.out, request.autograder, *filter(None, [request.roster])]
        installs = read_bundle(request.autograder).needs.requirements
        advice = container_advice(arguments.words, used, request.autograder if installs else None)
        raise UserError(f"{error}\n{advice}") from None
    return []


def _adjust(arguments: argparse.Namespace) -> Iterable[str]:
    from attention_grader.marking.adjust import adjust_student, show_log

    if not arguments.points and arguments.due is None and arguments.same_as is None:
        if arguments.reason:
            raise UserError("Say what to change, with --set, --due or --same-as.")
        return show_log(arguments.dir, arguments.student)
    return adjust_student(
        arguments.dir,
        arguments.student,
        arguments.reason,
        points=arguments.points,
        due=arguments.due,
        same_as=arguments.same_as,
        sitting=arguments.sitting,
        marker=arguments.marker,
    )


def _mark(arguments: argparse.Namespace) -> Iterable[str]:
    if arguments.split:
        if not arguments.export:
            raise UserError("--split deals a sheet out among markers. Add --export SHEET.xlsx.")
        from attention_grader.marking.workbooks import export_workbooks

        return export_workbooks(arguments.dir, arguments.export, arguments.split, arguments.sitting)
    if arguments.export:
        from attention_grader.marking.sheets import export_sheet

        return export_sheet(arguments.dir, arguments.export, arguments.sitting)
    if arguments.sheets:
        from attention_grader.marking.sheets import import_sheets

        return import_sheets(
            arguments.dir,
            arguments.sheets,
            arguments.marker,
            sitting=arguments.sitting,
            overwrite=arguments.overwrite,
            add_students=arguments.add_students,
            encoding=arguments.encoding,
        )
    from attention_grader.marking.server import serve

    serve(arguments.dir, arguments.port, arguments.marker, arguments.sitting)
    return []


def _gradebook(arguments: argparse.Namespace) -> Iterable[str]:
    from attention_grader.lms.gradebook import write_gradebook

    return write_gradebook(
        arguments.dir,
        arguments.out,
        arguments.lms,
        arguments.column,
        verdict_column=arguments.verdict_column,
        retakes=arguments.retakes,
        encoding=arguments.encoding,
    )


def _feedback(arguments: argparse.Namespace) -> Iterable[str]:
    from attention_grader.lms.feedback_zip import write_feedback_zip

    return write_feedback_zip(arguments.dir, arguments.out, arguments.sitting)


def _report(arguments: argparse.Namespace) -> Iterable[str]:
    from attention_grader.report.page import write_report

    return write_report(arguments.dir, arguments.out)


def _similar(arguments: argparse.Namespace) -> Iterable[str]:
    from attention_grader.similar.command import write_similar

    return write_similar(arguments.dir, arguments.out)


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


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="attention-grader", description="Build and grade a notebook assignment.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(run: object, name: str, purpose: str, folder: str = "") -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(run=run)
        if folder:
            added.add_argument("dir", type=Path, metavar="DIR", help=folder)
        return added

    results = "the folder that `grade --out` wrote"
    init = command(_init, "init", "make an editable course folder", "the new course folder")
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

    dist = command(_dist, "dist", "build the notebooks and the autograder zip")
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

    option = command(_grade, "grade", "grade notebooks, folders or an LMS download").add_argument
    option(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="a notebook, a folder or a zip; with none, the stored notebooks are regraded",
    )
    option("--out", type=Path, required=True, metavar="DIR", help="where the results go")
    option("--autograder", type=Path, default=_AUTOGRADER, metavar="ZIP", help="(%(default)s)")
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

    mark = command(_mark, "mark", "mark the manual questions, on a page or by sheet", results)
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
    option = command(_adjust, "adjust", purpose, results).add_argument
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

    gradebook = command(_gradebook, "gradebook", "write the combined scores", results)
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
    option = command(_feedback, "feedback", purpose, results).add_argument
    option("--out", type=Path, required=True, metavar="FILE.zip", help="the zip to write")
    option("--sitting", type=_sitting, metavar="N", help="its attempts, not each student's latest")

    option = command(_report, "report", "write the class report", results).add_argument
    option("--out", type=Path, required=True, metavar="FILE.html", help="the page to write")

    option = command(
        _similar, "similar", "list submissions that share rare work", results
    ).add_argument
    option("--out", type=Path, required=True, metavar="FILE", help="a .html page, or .csv or .xlsx")

    for name in ("dist", "grade", "mark", "gradebook"):
        commands.choices[name].add_argument(
            "--encoding",
            type=_encoding,
            metavar="NAME",
            help="of a CSV file that is read (a guess)",
        )
    return parser


def _print(line: str) -> None:
    try:
        print(line, flush=True)
    except BrokenPipeError:
        # Its reader has seen enough, as `head` does. The command still has to finish.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    arguments = _parser().parse_args(words, argparse.Namespace(words=words))
    from attention_grader.text import for_terminal

    # The arrays are tiny, and BLAS threads only slow start-up and forks.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # At its default, the collector spends a tenth of a short run on freshly imported modules.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Titles and names may hold signs that the locale lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        for line in arguments.run(arguments):
            _print(for_terminal(line))
    except UserError as error:
        print(for_terminal(str(error)), file=sys.stderr)
        return 1
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        cause = for_terminal(f"{place}{error.strerror or error}")
        print(f"{cause}. Mend that and run this again.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. Nothing is half written; run this again to finish.", file=sys.stderr)
        return _INTERRUPTED
    finally:
        # Spares a last, useless collection at exit.
        gc.freeze()
    return 0
