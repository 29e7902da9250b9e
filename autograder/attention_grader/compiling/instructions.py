"""What `dist` prints: what was built, and what to do with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from attention_grader.compiling.archive import ZIP_FILE
from attention_grader.compiling.course import BUILDS, SECRET
from attention_grader.grading.bundle import Bundle
from attention_grader.judging.wording import Wording
from attention_grader.numerals import figure, numbered

_BUILT = """\
Built {title}, {variants}. {where} solution {earns} {automatic} automatic
points, the blank notebook earns 0, and {proved}.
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
class Built:
    bundle: Bundle
    # What the instructor should know of this build.
    remarks: Sequence[str] = ()
    # Whether the solution earns every automatic point. Only an Otter course is built without.
    is_solved: bool = True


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
        earns="earns all" if built.is_solved else "does NOT earn all",
        proved="the hidden tests stay in the zip"
        if bundle.otter
        else "no student file holds an answer",
        remarks="\n".join(built.remarks),
        automatic=automatic,
        zip_path=out / ZIP_FILE,
        student=out / ("student/variant-N, each their own" if bundle.further else "student"),
        solution=out / "solution",
    )
    outline = "\n".join(
        f"  {figure(points):>5}  {': '.join(dict.fromkeys([name, rubric.manual[name].title.en]))}"
        for name, points in rubric.manual_points.items()
    )
    marking = _MARKING.format(automatic=automatic, outline=outline) if outline else ""
    own = Wording(bundle.messages).optional("dist.other_variants" if is_exam else "dist.variant_0")
    advice = "\n".join(filter(None, (_BACKUP if is_exam else "", own.en if own else "")))
    return "\n\n".join(filter(None, (done, marking, advice)))
