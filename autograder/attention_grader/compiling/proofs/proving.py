"""Either kind of course, compiled and proved. Nothing is written yet."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from attention_grader.compiling.compiled import Compiled
from attention_grader.compiling.compiler import compile_course
from attention_grader.compiling.course import FROM_OTTER
from attention_grader.compiling.from_otter.compiler import compile_otter_course
from attention_grader.compiling.from_otter.proof import prove_otter_course
from attention_grader.compiling.practice import practice_notebooks
from attention_grader.compiling.proofs.leaks import check_papers
from attention_grader.compiling.proofs.scores import prove_scores, try_solutions
from attention_grader.compiling.public.checks import PublicChecks
from attention_grader.compiling.variants import Remembered
from attention_grader.errors import Problems
from attention_grader.grading.otter_tests.running import HandedOver
from attention_grader.sandbox.launch import ZygoteProcess


class Proved(NamedTuple):
    compiled: Compiled
    checks: PublicChecks
    # By their paths in `dist/`.
    practice: dict[str, NotebookNode]
    handed_over: HandedOver
    remarks: Sequence[str] = ()
    unsolved: tuple[tuple[str, str], ...] = ()


def compile_and_prove(
    course: Path,
    numbers: Sequence[int],
    kept: Remembered,
    secret: bytes,
    tell: Callable[[str], None],
) -> Proved:
    if (course / FROM_OTTER).exists():
        return _from_otter(course, numbers, kept, tell)
    return _own(course, numbers, kept, secret)


def _own(course: Path, numbers: Sequence[int], kept: Remembered, secret: bytes) -> Proved:
    # Both sandboxes start now, so that their imports run beside the compiling.
    with _early_zygote() as for_trial, _early_zygote() as for_proof, _in_an_empty_folder():
        compiled = compile_course(course, numbers, kept)
        checks, problems, practice = PublicChecks(compiled), Problems(), {}
        with problems.noting():
            for language, notebook in practice_notebooks(compiled).items():
                practice[f"student/practice-{language}.ipynb"] = notebook
        with problems.noting():
            check_papers(compiled, checks, practice, secret)
        with problems.noting():
            public_faults = try_solutions(compiled, checks, for_trial)
            handed_over = prove_scores(compiled, for_proof)
            # Last, since the grader says more of a solution that is wrong.
            problems.add(*public_faults)
    problems.stop_if_any()
    return Proved(compiled, checks, practice, handed_over)


def _from_otter(
    course: Path, numbers: Sequence[int], kept: Remembered, tell: Callable[[str], None]
) -> Proved:
    with _in_an_empty_folder():
        build = compile_otter_course(course, numbers, kept, tell)
        handed_over, remarks, unsolved = prove_otter_course(build)
    checks = PublicChecks(build.compiled)
    return Proved(build.compiled, checks, {}, handed_over, [*build.remarks, *remarks], unsolved)


@contextlib.contextmanager
def _early_zygote() -> Iterator[ZygoteProcess]:
    zygote = ZygoteProcess()
    try:
        yield zygote
    finally:
        # A sandbox closes its own. This ends one that a failed build never came to use.
        zygote.abandon()


@contextlib.contextmanager
def _in_an_empty_folder() -> Iterator[None]:
    """Course code that reads a file beside it must fail now, as it would on Gradescope."""
    before = Path.cwd()
    with tempfile.TemporaryDirectory() as empty:
        os.chdir(empty)
        try:
            yield
        finally:
            os.chdir(before)
