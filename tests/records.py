"""Small builders of a rubric, findings, marks and results folders, with no notebook behind them.

The rubric has the chapter's sections and points. Everything is right unless a test says otherwise:

    findings(lab=SCALE, wrong={"quiz_2": ROLES}, shares={"shape_1": 0.5})
"""

from decimal import Decimal
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from attention_grader.classroom.facts import Build, Graded, Identified, Submitted
from attention_grader.classroom.store import pack
from attention_grader.feedback.content import Feedback
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.feedback.results import gradescope_results
from attention_grader.feedback.student_files import StudentFiles, rendered
from attention_grader.intake.models import HandedIn, Person
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.facts import Work
from attention_grader.scoring.findings import (
    Choice,
    Exhibit,
    Findings,
    Heatmap,
    Mistake,
    Outcome,
    Probe,
    ProbeRun,
    TestResult,
)
from attention_grader.scoring.marks import Marks, answer_fingerprints
from attention_grader.scoring.rubric import Family, ManualItem, Route, Rubric, Section
from attention_grader.scoring.standing import Standing
from attention_grader.text import Text


def text(words):
    return Text(en=words, zh=f"中文 {words}")


def numbered(prefix, count):
    return tuple(f"{prefix}_{number}" for number in range(1, count + 1))


QUIZ = numbered("quiz", 5)
DIAGNOSIS = numbered("diagnosis", 5)
ORAL = numbered("oral", 8)
SHAPES = numbered("shape", 8)
HAND = numbered("hand", 8)
LAB = ("baseline", "future_zero", "rows_sum_to_one", "mask_ablation", "stability")

SCALE = Mistake(
    "scale",
    text("Your scores are divided by D."),
    (Exhibit(text("Input"), "Q = [[1, 0]]"), Exhibit(text("Your weights"), "[[0.62, 0.38]]")),
)
UNSTABLE = Mistake("softmax-unstable", text("Your softmax overflows."))
ROLES = Mistake("qkv-roles", text("V carries the content."), rank=1)
AXES = Mistake("shape-axis", text("H and Tq are swapped."), rank=1)


def _section(title, each, questions, minimum, scored_by, route, **more):
    points = {name: Decimal(each) for name in questions}
    return Section(
        title=text(title),
        points=sum(points.values()),
        questions=points,
        minimum=minimum,
        scored_by=scored_by,
        route=route,
        **more,
    )


def _manual(name):
    return ManualItem(
        title=text(f"Title of {name}"),
        prompt=text(f"Prompt of {name}"),
        checklist=(text(f"Checkpoint of {name}"),),
        model_answer=text(f"Model answer of {name}"),
        written=name in DIAGNOSIS,
    )


def _route(name):
    link = f"https://example.org/{name}"
    return Route(text(f"Route {name}"), text(f"Reread {name}."), link, name == "cheat-sheet")


RUBRIC = Rubric(
    title=Text(en="Chapter 3", zh="第 3 章"),
    pass_mark=Decimal(8),
    sections={
        "quiz": _section("Quiz", "0.6", QUIZ, 4, "autograder", "cheat-sheet"),
        "diagnosis": _section("Diagnosis", "0.4", DIAGNOSIS, 4, "rubric", "pipeline"),
        "oral": _section("Oral", "0.25", ORAL, 6, "rubric", "pipeline"),
        "derivation": _section(
            "Derivations", "1", ("shapes", "two_tokens"), "all", "autograder", "pipeline"
        ),
        "lab": _section(
            "Lab", "0.2", LAB, "all", "autograder", "lab", required=True, visibility="visible"
        ),
    },
    manual={name: _manual(name) for name in DIAGNOSIS + ORAL},
    routes={
        name: _route(name)
        for name in ("qkv", "multi-head-shapes", "pipeline", "lab", "cheat-sheet")
    },
    families={
        "qkv-roles": Family(text("Roles of Q, K and V"), "qkv"),
        "shape-axis": Family(text("Shapes and axes"), "multi-head-shapes"),
        "scale": Family(text("Scaling"), "pipeline"),
        "softmax-unstable": Family(text("Unstable softmax"), "pipeline"),
        "unknown": Family(text("Cause not identified")),
    },
    review_plan=(text("After one day, redraw."), text("After seven days, redo the numbers.")),
)

_QUESTION_OF = (
    {name: name for name in QUIZ + LAB}
    | dict.fromkeys(SHAPES, "shapes")
    | dict.fromkeys(HAND, "two_tokens")
)


def with_section(key, rubric=RUBRIC, **changes):
    """The rubric with some fields of one section changed."""
    return replace(
        rubric, sections=rubric.sections | {key: replace(rubric.sections[key], **changes)}
    )


def choice(item, chosen):
    """Option A is right."""
    options = {letter: text(f"Option {letter} of {item}") for letter in "ABCD"}
    return Choice(item, text(f"Prompt of {item}"), options, "A", chosen)


def probe(name="probe_scores", printed="(2, 3)"):
    runs = (
        ProbeRun(text("the right version"), buggy=False, objected=False, printed=printed),
        ProbeRun(text("K is not transposed"), buggy=True, objected=True, error="AssertionError"),
        ProbeRun(text("no scale"), buggy=True, objected=False, printed=printed),
    )
    return Probe(name, f"def {name}(scores): ...", text("It caught 1 of 2 bugs."), runs)


def findings(*, lab=None, wrong=None, shares=None, outcomes=None, **fields):
    """A graded notebook.

    `lab` is a mistake that fails the first two lab tests. By test name, `wrong` gives a mistake
    that costs all its points, `shares` a share, and `outcomes` other fields of its `Outcome`.
    Other keywords are fields of `Findings`.
    """
    wrong = (dict.fromkeys(LAB[:2], lab) if lab else {}) | (wrong or {})
    tests = []
    for name, question in _QUESTION_OF.items():
        credit = (shares or {}).get(name, 0 if name in wrong else 1)
        outcome = Outcome(credit, text(name), (wrong[name],) if name in wrong else ())
        if name in QUIZ:
            outcome = replace(outcome, choice=choice(f"item_{name}", "A" if credit else "B"))
        if name == "baseline":
            maps = (
                Heatmap(text("Your weights"), ((1.0, 0.0), (0.38, 0.62) if lab else (0.33, 0.67))),
                Heatmap(text("Expected"), ((1.0, 0.0), (0.33, 0.67))),
            )
            outcome = replace(outcome, heatmaps=maps)
        outcome = replace(outcome, **(outcomes or {}).get(name, {}))
        tests.append(TestResult(question, name, 1, outcome))
    graded = Findings(
        "graded",
        "en",
        0,
        "chapter3-en.ipynb",
        tests=tuple(tests),
        written={name: f"My answer to {name}" for name in DIAGNOSIS},
        probes={"diagnosis_1": probe()},
    )
    return replace(graded, **fields)


def refused(status, language="en"):
    """A notebook that was not graded."""
    return Findings(status, language, 0, problem=text(f"The problem behind {status}."))


def marks(diagnosis=5, oral=8, **fields):
    """The first so many questions of each section right and the rest wrong; None is unmarked."""
    shares = {}
    for names, right in ((DIAGNOSIS, diagnosis), (ORAL, oral)):
        if right is not None:
            shares |= {name: float(index < right) for index, name in enumerate(names)}
    return Marks(shares, **fields)


def work(found=None, rubric=RUBRIC, key="rubric", **fields):
    """Keywords are fields of `Work`."""
    found = found or findings()
    return Work(found, key, answer_fingerprints(rubric, found), **fields)


def only_attempt(rubric, found, given):
    """The standing of a student with these findings, or None for no submission, and marks."""
    attempt = Attempt(1, 0, "rubric", rubric, found and work(found, rubric), given)
    return Standing((attempt,), attempt)


def results_of(rubric, found, given, outlined=()):
    standing = only_attempt(rubric, found, given)
    return gradescope_results(Feedback(standing, standing.latest), outlined)


def write_files(path, rubric, person, found, given):
    [files] = rendered([(person, only_attempt(rubric, found, given))])
    StudentFiles(path, person.id).write(*files)


class Record(Struct):
    """A student's graded submission."""

    person: Person
    findings: Findings


def record(student, found=None, **person):
    """Keywords are fields of `Person`."""
    return Record(Person(student, **person), found or findings())


class Folder:
    """A results folder, filled as `grade` would, but for the derived files."""

    def __init__(self, path: Path):
        self.path = path

    def open(self):
        return ResultsFolder(self.path, may_be_new=True)

    def add(self, *facts):
        with self.open() as folder, folder.record.writing():
            folder.record.add(*facts)

    def start(self, sitting, rubric=RUBRIC):
        """Sitting 1 is variant 0, and so on."""
        with self.open() as folder, folder.record.writing():
            key = folder.record.store.put(pack(rubric))
            folder.record.add(Build(sitting, f"{sitting} {key}", "chapter3", sitting - 1, key))

    def hand_in(self, item, sitting=1, **handed_in):
        student = item.person.id
        with self.open() as folder, folder.record.writing():
            content = folder.record.store.put(pack(item.findings))
            folder.record.add(
                Identified(student, item.person, "upload"),
                Submitted(student, sitting, content, False, student, HandedIn(**handed_in)),
                Graded(content, folder.record.build(sitting).id, content),
            )

    def standings(self):
        with self.open() as folder:
            return {key: folder.record.standing(key) for key in folder.record.entries.students()}

    def person(self, student):
        with self.open() as folder:
            return folder.record.entries.person(student)


def results_folder(path, records, rubric=RUBRIC):
    folder = Folder(path)
    folder.start(1, rubric)
    for item in records:
        folder.hand_in(item)
    return folder
