"""What each command calls. Each returns the lines to print, and imports only what it needs."""

import argparse
import gc
from collections.abc import Iterable
from pathlib import Path

from attention_grader.errors import ConfinementError, UserError
from attention_grader.templates import TEMPLATES

_DIST = Path("dist")
AUTOGRADER = _DIST / "autograder.zip"


def run_init(arguments: argparse.Namespace) -> Iterable[str]:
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


def run_dist(arguments: argparse.Namespace) -> Iterable[str]:
    changes_papers = arguments.roster or arguments.redraw or arguments.new_secret
    if changes_papers or not arguments.marks:
        from attention_grader.compiling.dist import BuildOptions, build
        from attention_grader.compiling.instructions import instructions
        from attention_grader.grading.local.command import roster_in

        roster = roster_in(arguments.roster, arguments.encoding)
        options = BuildOptions(roster, arguments.redraw, arguments.new_secret, arguments.no_marks)
        yield instructions(build(Path(), _DIST, arguments.variant, options), _DIST)
    if arguments.marks:
        from attention_grader.compiling.marks import add_marks

        yield from add_marks(
            Path(), AUTOGRADER, arguments.marks, arguments.variant, arguments.encoding
        )


def run_grade(arguments: argparse.Namespace) -> Iterable[str]:
    from attention_grader.sandbox.launch import ZygoteProcess

    # Started first, so that its imports run beside ours.
    zygote = ZygoteProcess()
    from attention_grader.grading.local.command import GradeRequest, grade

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
    finally:
        zygote.abandon()
    return []


def run_adjust(arguments: argparse.Namespace) -> Iterable[str]:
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


def run_mark(arguments: argparse.Namespace) -> Iterable[str]:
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


def run_gradebook(arguments: argparse.Namespace) -> Iterable[str]:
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


def run_feedback(arguments: argparse.Namespace) -> Iterable[str]:
    from attention_grader.lms.feedback_zip import write_feedback_zip

    return write_feedback_zip(arguments.dir, arguments.out, arguments.sitting)


def run_report(arguments: argparse.Namespace) -> Iterable[str]:
    from attention_grader.report.page import write_report

    return write_report(arguments.dir, arguments.out)


def run_similar(arguments: argparse.Namespace) -> Iterable[str]:
    from attention_grader.similar.command import write_similar

    return write_similar(arguments.dir, arguments.out)
