"""`make dist`: compile the course, prove the result, and only then write it."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from pathlib import Path

from msgspec.structs import replace
from nbformat import NotebookNode

from attention_grader.compiling.archive import ZIP_FILE, autograder_zip, grader_files
from attention_grader.compiling.changes import replaced, say_drawn
from attention_grader.compiling.compiler import Compiled, compile_course
from attention_grader.compiling.course import (
    BUILDS,
    SECRET,
    check_is_course,
    find_master,
)
from attention_grader.compiling.leaks import check_papers
from attention_grader.compiling.memory import (
    read_built,
    read_memory,
    take_in,
)
from attention_grader.compiling.migration import migrate
from attention_grader.compiling.output import as_bytes, notebook_files, remove_outdated
from attention_grader.compiling.practice import practice_notebooks
from attention_grader.compiling.proof import prove_scores, try_solutions
from attention_grader.compiling.public_checks import PublicChecks
from attention_grader.compiling.roster import PAPERS_FILE, papers_csv, share_out
from attention_grader.compiling.secret import secret_for
from attention_grader.compiling.sittings import (
    Place,
    own_late_rule,
    place_build,
    say_which,
    with_lineage,
)
from attention_grader.compiling.variants import Kept
from attention_grader.errors import Problems, UserError
from attention_grader.files import keep_dated_copy, write_together
from attention_grader.grading.bundle import Bundle
from attention_grader.intake.models import Person
from attention_grader.judging.wording import Wording
from attention_grader.sandbox.launch import ZygoteProcess
from attention_grader.text import counted, figure, numbered

_BUILT = """\
Built {title}, {variants}. {where} solution earns all {automatic} automatic
points, the blank notebook earns 0, and no student file holds an answer.
{remarks}

Upload to Gradescope:  {zip_path} (Autograder Points: {automatic})
Give to students:      {student}
Keep to yourself:      {solution}, and the zip"""
_MARKING = """\
To mark on Gradescope, enable manual grading and enter this outline:
  {automatic:>5}  Autograder
{outline}
To mark with `attention-grader mark` instead, enter no outline, and publish the marks
later with `attention-grader dist --marks results`."""
_BACKUP = f"Keep a private copy of {SECRET} and {BUILDS}: an exam is rebuilt from them."


@dataclass(frozen=True)
class Options:
    # The class to share the variants out among. Without one, the sitting keeps its own.
    roster: Sequence[Person] = ()
    redraw: bool = False
    # Whether to go on with another secret than the one that drew the exams so far.
    new_secret: bool = False
    without_marks: bool = False


@dataclass(frozen=True)
class Built:
    bundle: Bundle
    # What the instructor should know of this build.
    remarks: Sequence[str] = ()


def build(
    course: Path,
    out: Path,
    variants: int | Sequence[int] | None = 0,
    options: Options = Options(),
    tell: Callable[[str], None] = print,
) -> Built:
    """Write the zip and the notebooks into `out`. A build that fails writes nothing.

    Without `variants` it builds what was built last. `tell` gets what cannot wait for the end.
    """
    course, out = course.resolve(), out.resolve()
    check_is_course(course)
    last = read_built(out / ZIP_FILE)
    for line in migrate(course, last.bundle if last else None):
        tell(line)
    name = Path(find_master(course)).stem
    memory = read_memory(course, last.bundle.handout.name if last else name)
    if last:
        take_in(memory, last)
    history = memory.history(name)
    if variants is None:
        variants = history.last or (history.sittings[-1].variants if history.sittings else 0)
    numbers = history.last = (variants,) if isinstance(variants, int) else tuple(sorted(variants))
    secret = secret_for(course, memory, may_be_new=options.new_secret or options.redraw)
    place = place_build(history, numbers)
    sitting, before = place.sitting, dict(place.sitting.papers)

    # Both sandboxes start now, so that their imports run beside the compiling.
    with _early_zygote() as for_trial, _early_zygote() as for_proof, _in_an_empty_folder():
        compiled = compile_course(course, numbers, _kept(place, numbers, redraw=options.redraw))
        late, late_remark = own_late_rule(place, compiled.bundle.rubric.late)
        checks = PublicChecks(compiled)
        practice = _prove(compiled, checks, secret, for_trial, for_proof)

    sitting.seed = compiled.bundle.seed
    sitting.papers |= {number: variant.paper for number, variant in compiled.variants.items()}
    remarks = [say_which(place, numbers), late_remark, *say_drawn(compiled, before, history)]
    is_redrawn = any(paper.draw != sitting.papers[n].draw for n, paper in before.items())
    if options.redraw and before and not is_redrawn:
        remarks.append("The bank gives the same paper again. For another, use a new variant.")
    if options.roster:
        remarks += share_out(sitting, options.roster, numbers, secret)
    remarks += _settle_marks(
        place, drop=options.without_marks or (is_redrawn and {*numbers} >= {*before})
    )
    rubric, code = replace(compiled.bundle.rubric, late=late), grader_files()
    bundle = with_lineage(
        place, replace(compiled.bundle, rubric=rubric, assigned=sitting.assigned), code
    )

    main = compiled.main_edition
    files = {out / name: as_bytes(notebook) for name, notebook in practice.items()}
    if sitting.roster:
        files[out / PAPERS_FILE] = papers_csv(sitting)
        remarks.append(
            f"{PAPERS_FILE} lists the variants of {counted(len(sitting.roster), 'student')}."
        )
    # The zip comes last: after a kill, the next build finishes what the memory says.
    files[course / BUILDS] = memory.encoded()
    files[out / ZIP_FILE] = autograder_zip(
        bundle, as_bytes(main.solution), main.otter_files, code, sitting.marks
    )
    if last:
        remarks += replaced(last.bundle, bundle)
        if is_redrawn:
            remarks.append(
                f"The zip from before is kept as {keep_dated_copy(out / ZIP_FILE).name}."
            )
    notebooks = ((out / path, content) for path, content in notebook_files(compiled, checks))
    written = write_together(chain(notebooks, files.items()), private=[course / BUILDS])
    names = {name, last.bundle.handout.name if last else name}
    remove_outdated(out, names, {*written, *([out / PAPERS_FILE] * bool(sitting.assigned))})
    return Built(bundle, [*filter(None, remarks)])


def instructions(built: Built, out: Path) -> str:
    """What an instructor does with a finished build."""
    bundle = built.bundle
    rubric, is_exam = bundle.rubric, any(bundle.draws)
    automatic = figure(sum(rubric.points_scored_by("autograder").values(), Decimal()))
    both = "In both languages the" if len(bundle.handout.cells) > 1 else "The"
    done = _BUILT.format(
        title=rubric.title.en,
        variants=numbered("variant", bundle.draws),
        where="Each one's" if bundle.further else both,
        remarks="\n".join(built.remarks),
        automatic=automatic,
        zip_path=out / ZIP_FILE,
        student=f"{out / 'student' / 'variant-N'}, each their own"
        if bundle.further
        else out / "student",
        solution=out / "solution",
    )
    outline = "\n".join(
        f"  {figure(points):>5}  {name}: {rubric.manual[name].title.en}"
        for name, points in rubric.manual_points.items()
    )
    marking = _MARKING.format(automatic=automatic, outline=outline) if outline else ""
    own = Wording(bundle.messages).optional("dist.other_variants" if is_exam else "dist.variant_0")
    advice = "\n".join(filter(None, (_BACKUP if is_exam else "", own.en if own else "")))
    return "\n\n".join(filter(None, (done, marking, advice)))


def _kept(place: Place, numbers: Sequence[int], *, redraw: bool) -> Kept:
    sitting, sittings = place.sitting, place.history.sittings
    asked = [item for s in sittings for paper in s.papers.values() for item in paper.items.values()]
    if redraw:
        return Kept("" if {*numbers} >= {*sitting.variants} else sitting.seed, asked=asked)
    unknown = [number for number in numbers if number in place.had and number not in sitting.papers]
    if sitting.secret_is_lost and any(unknown):
        raise UserError(
            f"{numbered('Variant', unknown)} was drawn with the secret that is lost, and its paper "
            f"is not remembered. Put its zip back as dist/{ZIP_FILE}, or add --redraw if it was "
            "never handed out."
        )
    return Kept(sitting.seed, sitting.papers, unknown, place.is_past, asked)


def _prove(
    compiled: Compiled,
    checks: PublicChecks,
    secret: bytes,
    for_trial: ZygoteProcess,
    for_proof: ZygoteProcess,
) -> dict[str, NotebookNode]:
    """Returns the practice notebooks, by their paths in `dist/`."""
    problems, practice = Problems(), {}
    with problems.noting():
        for language, notebook in practice_notebooks(compiled).items():
            practice[f"student/practice-{language}.ipynb"] = notebook
    with problems.noting():
        check_papers(compiled, checks, practice, secret)
    with problems.noting():
        public_faults = try_solutions(compiled, checks, for_trial)
        prove_scores(compiled, for_proof)
        # Last, since the grader says more of a solution that is wrong.
        problems.add(*public_faults)
    problems.stop_if_any()
    return practice


def _settle_marks(place: Place, *, drop: bool) -> list[str]:
    sitting = place.sitting
    if not sitting.marks:
        return []
    if drop:
        sitting.marks = ""
        return [f"The marks that were bundled for sitting {place.number} are left out from now on."]
    return [f"The zip holds the marks that were bundled for sitting {place.number}."]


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
