"""`make dist`: compile the course, prove the result, and only then write it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from attention_grader.compiling.archive import ZIP_FILE, autograder_zip, grader_files
from attention_grader.compiling.compiled import Compiled
from attention_grader.compiling.course import BUILDS, check_is_course, find_master
from attention_grader.compiling.history.changes import replaced, say_drawn
from attention_grader.compiling.history.memory import (
    BuildHistory,
    Memory,
    read_built,
    read_memory,
    take_in,
)
from attention_grader.compiling.history.roster import PAPERS_FILE, papers_csv, share_out
from attention_grader.compiling.history.sittings import (
    Place,
    own_late_rule,
    place_build,
    say_which,
    with_lineage,
)
from attention_grader.compiling.instructions import Built
from attention_grader.compiling.materials.gathering import in_dist_of
from attention_grader.compiling.migration import migrate
from attention_grader.compiling.notebook_files import as_bytes, notebook_files, remove_outdated
from attention_grader.compiling.proofs.proving import compile_and_prove
from attention_grader.compiling.secret import secret_for
from attention_grader.compiling.variants import Remembered
from attention_grader.errors import UserError
from attention_grader.files import keep_dated_copy, write_together
from attention_grader.grading.bundle import Bundle
from attention_grader.intake.models import Person
from attention_grader.numerals import counted, numbered


@dataclass(frozen=True)
class BuildOptions:
    # The class to share the variants out among. Without one, the sitting keeps its own.
    roster: Sequence[Person] = ()
    redraw: bool = False
    # Whether to go on with another secret than the one that drew the exams so far.
    new_secret: bool = False
    without_marks: bool = False


def build(
    course: Path,
    out: Path,
    variants: int | Sequence[int] | None = 0,
    options: BuildOptions = BuildOptions(),
    tell: Callable[[str], None] = print,
) -> Built:
    """Write the zip and the notebooks into `out`. A build that fails writes nothing.

    Without `variants` it builds what was built last. `tell` gets what cannot wait for the end.
    """
    course, out = course.resolve(), out.resolve()
    name, memory, last = _recall(course, out, tell)
    history = memory.history(name)
    numbers = history.last = _variants_to_build(variants, history)
    secret = secret_for(course, memory, may_be_new=options.new_secret or options.redraw)
    place = place_build(history, numbers)

    kept = _kept(place, numbers, redraw=options.redraw)
    proved = compile_and_prove(course, numbers, kept, secret, tell)
    compiled = proved.compiled
    late, late_remark = own_late_rule(place, compiled.bundle.rubric.late)

    remarks = [say_which(place, numbers), late_remark, *_remember(place, compiled, options, secret)]
    remarks += proved.remarks
    sitting, main, code = place.sitting, compiled.main_edition, grader_files()
    rubric = replace(compiled.bundle.rubric, late=late)
    bundle = replace(
        compiled.bundle,
        rubric=rubric,
        assigned=sitting.assigned,
        handed_over=proved.handed_over,
        unsolved=proved.unsolved,
    )
    bundle = with_lineage(place, bundle, code)

    files = {out / path: as_bytes(notebook) for path, notebook in proved.practice.items()}
    if sitting.roster:
        files[out / PAPERS_FILE] = papers_csv(sitting)
    # Before the zip, so that after a kill a bare `dist` finishes this build.
    files[course / BUILDS] = memory.encoded()
    solution = as_bytes(main.solution)
    files[out / ZIP_FILE] = autograder_zip(
        bundle, solution, main.otter_files, code, sitting.marks, compiled.materials.in_zip
    )
    earlier_data = in_dist_of(out / ZIP_FILE)
    remarks += _replace_last(last, bundle, out) if last else []
    notebooks = ((out / path, content) for path, content in notebook_files(compiled, proved.checks))
    written = write_together(chain(notebooks, files.items()), private=[course / BUILDS])
    # A roster that only the zip told of cannot be listed again, so its list stays.
    listed = [out / PAPERS_FILE] if sitting.assigned else []
    remove_outdated(out, {name, (last or bundle).handout.name}, earlier_data, {*written, *listed})
    return Built(bundle, [*filter(None, remarks)], not proved.unsolved)


def _recall(
    course: Path, out: Path, tell: Callable[[str], None]
) -> tuple[str, Memory, Bundle | None]:
    """The assignment's id, all that is known of earlier builds, and the last one's bundle."""
    check_is_course(course)
    built = read_built(out / ZIP_FILE)
    last = built.bundle if built else None
    for line in migrate(course, last):
        tell(line)
    name = Path(find_master(course)).stem
    memory = read_memory(course, last.handout.name if last else name)
    if built:
        take_in(memory, built)
    return name, memory, last


def _variants_to_build(named: int | Sequence[int] | None, history: BuildHistory) -> tuple[int, ...]:
    if named is None:
        return history.last or (history.sittings[-1].variants if history.sittings else (0,))
    return (named,) if isinstance(named, int) else tuple(sorted(named))


def _kept(place: Place, numbers: Sequence[int], *, redraw: bool) -> Remembered:
    sitting, sittings = place.sitting, place.history.sittings
    asked = [item for s in sittings for paper in s.papers.values() for item in paper.items.values()]
    if redraw:
        return Remembered("" if {*numbers} >= {*sitting.variants} else sitting.seed, asked=asked)
    unknown = [number for number in numbers if number in place.had and number not in sitting.papers]
    if sitting.secret_is_lost and any(unknown):
        raise UserError(
            f"{numbered('Variant', unknown)} was drawn with the secret that is lost, and its paper "
            f"is not remembered. Put its zip back as dist/{ZIP_FILE}, or add --redraw if it was "
            "never handed out."
        )
    return Remembered(sitting.seed, sitting.papers, unknown, place.is_past, asked)


def _remember(place: Place, compiled: Compiled, options: BuildOptions, secret: bytes) -> list[str]:
    """Enter the build's papers and roster in its sitting. Returns what to tell the instructor."""
    sitting, before = place.sitting, dict(place.sitting.papers)
    sitting.seed = compiled.bundle.seed
    sitting.papers |= {number: variant.paper for number, variant in compiled.variants.items()}
    unknown = () if options.redraw else set(place.had).difference(before)
    said = [*say_drawn(compiled, before, place.history, unknown)]
    if options.redraw and sitting.papers == before:
        said.append("The redraw gave the same paper again. For another, use a new variant.")
    if options.roster:
        said += share_out(sitting, options.roster, [*compiled.variants], secret)
    if sitting.roster:
        students = counted(len(sitting.roster), "student")
        said.append(f"{PAPERS_FILE} lists the variants of {students}.")

    none_is_left = before and all(old.draw != sitting.papers[n].draw for n, old in before.items())
    marks = f"the marks that were bundled for sitting {place.number}"
    if sitting.marks and (options.without_marks or none_is_left):
        sitting.marks = ""
        said.append(f"The zip no longer holds {marks}.")
    elif sitting.marks:
        said.append(f"The zip holds {marks}.")
    return said


def _replace_last(last: Bundle, new: Bundle, out: Path) -> list[str]:
    """A redrawn paper's key is nowhere else, so its zip is kept."""
    said, draws = [*replaced(last, new)], new.draws
    if any(draws.get(variant, draw) != draw for variant, draw in last.draws.items()):
        said.append(f"The zip from before is kept as {keep_dated_copy(out / ZIP_FILE).name}.")
    return said
