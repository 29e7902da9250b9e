"""What a course folder remembers of its exams, on a tiny course with the guide's computed item."""

import json
import shutil
import stat

import openpyxl
import pytest
from playwright.sync_api import expect

from attention_grader.compiling.course import BANK, BUILDS, POINTS, SECRET
from attention_grader.compiling.dist import BuildOptions, build
from attention_grader.intake.models import Person
from tests.classroom.term import Instructor
from tests.compiling.courses import code, markdown, raw
from tests.engine.test_courses import asking, blocks, hidden
from tests.engine.tiny import CHAPTER, MESSAGES
from tests.marking.conftest import Server
from tests.marking.marker import WAIT_MS
from tests.submitting import snapshot

ITEM = """\
    - id: {0}
      prompt: Which is {0}?
      options:
        - {{text: This is {0}, explanation: So it is.}}
        - {{text: Not at all {0}, explanation: It is not., family: axis}}
        - {{text: Only half of {0}, explanation: Look again., family: axis}}
"""


class Exams:
    def __init__(self, course):
        self.course, self.dist = course, course.path / "dist"

    def build(self, variants=None, **options):
        """The bundle, and what was said."""
        built = build(self.course.path, self.dist, variants, BuildOptions(**options))
        return built.bundle, "\n".join(built.remarks)

    def refusal(self, variants=None, **options):
        before = snapshot(self.course.path)
        said = self.course.refusal(lambda: self.build(variants, **options))
        assert snapshot(self.course.path) == before
        return said

    def files(self):
        return {name: content for name, (content, _) in snapshot(self.dist).items()}


@pytest.fixture
def exams(tiny):
    """`quiz_1` is computed. `quiz_2` has the fixed items `open` and `own`."""
    python, messages = blocks("Computed quiz items")
    tiny.edit(CHAPTER, "chapter = Chapter()", python)
    tiny.append(MESSAGES, messages)
    tiny.edit(POINTS, "[en, zh]", "[en]")
    tiny.edit(POINTS, "{centre: 1}", "{centre: 0.5, quiz_1: 0.25, quiz_2: 0.25}")
    tiny.append(
        BANK, f"format: 1\nquestions:\n  quiz_2:\n{ITEM.format('open')}{ITEM.format('own')}"
    )
    for name in ("quiz_1", "quiz_2"):
        asked = asking(name, f"{name} = FILL.key_{name}  # SOLUTION", hidden("quiz", name))
        tiny.add_cells([markdown(f"FILL.{name}"), *asked])
    return Exams(tiny)


def asked(bundle, name="quiz_2"):
    return [bundle.paper(variant).items[name].id for variant in bundle.draws]


def test_a_variants_notebooks_are_the_same_alone_and_among_others(exams):
    exams.build([1, 2, 3])
    together = exams.files()
    _, said = exams.build([3])
    alone = exams.files()
    assert set(alone) == {"autograder.zip", "student/blank-en.ipynb", "solution/blank-en.ipynb"}
    assert not list(exams.dist.glob("*/variant-*"))
    for kind in ("student", "solution"):
        assert alone[f"{kind}/blank-en.ipynb"] == together[f"{kind}/variant-3/blank-en.ipynb"]
    assert "It replaces variants 1-3" in said and "quiz_1: centred-entry" in said


def test_a_bare_build_repeats_the_last_even_without_its_output(exams):
    assert list(exams.build()[0].draws) == [0]
    exams.build([4, 7], roster=[Person("", "Ada", "1"), Person("", "Bo", "2")])
    before = exams.files()
    shutil.rmtree(exams.dist)
    exams.build()
    assert exams.files() == before and "papers.csv" in before
    assert stat.S_IMODE((exams.course.path / BUILDS).stat().st_mode) == 0o600
    exams.build([8])
    assert "papers.csv" not in exams.files()


def test_the_zip_alone_keeps_the_papers_and_the_sittings(exams):
    exams.build([1, 2])
    first, _ = exams.build([3, 4], roster=[Person("", "Ada", "1")])
    (exams.course.path / BUILDS).unlink()
    exams.course.append(BANK, ITEM.format("new") + "      pinned: true\n")
    assert exams.build()[0] == first
    assert (exams.dist / "papers.csv").exists()
    assert exams.build([2])[0].build.sitting == 1


def test_a_built_paper_outlasts_the_bank_until_it_is_redrawn(exams):
    exams.build([1, 2])
    before = exams.files()
    exams.course.edit(BANK, ITEM.format("own"), ITEM.format("new"))
    exams.course.edit(CHAPTER, "range(0, 60, 6)", "range(300, 360, 6)")
    bundle, said = exams.build()
    assert {
        k: v for k, v in exams.files().items() if k.endswith(".ipynb")
    }.items() <= before.items()
    assert asked(bundle) == ["own", "own"] and "own stays as it was asked" in said

    replaced = exams.files()["autograder.zip"]
    bundle, said = exams.build(redraw=True)
    assert asked(bundle) == ["new", "new"] and "Variants 1-2: redrawn" in said
    assert bundle.build.sitting == 1
    [kept] = exams.dist.glob("autograder-before-*.zip")
    assert kept.read_bytes() == replaced
    kept.replace(exams.dist / "autograder.zip")
    assert "another paper for variants 1-2" in exams.refusal()


def test_an_older_copy_of_the_memory_loses_nothing_that_the_zip_has(exams):
    exams.build([1, 2])
    backup = (exams.course.path / BUILDS).read_bytes()
    extended, _ = exams.build([1, 2, 3])
    (exams.course.path / BUILDS).write_bytes(backup)
    exams.course.append(BANK, ITEM.format("new") + "      pinned: true\n")
    bundle, _ = exams.build()
    assert (bundle.draws, bundle.build.sitting) == (extended.draws, 1)


def test_given_values_stay_and_a_lost_one_is_refused(exams):
    exams.course.edit(CHAPTER, "Chapter(", "Chapter(given=lambda draw, variant: {'n': 5}, ")
    exams.build([1])
    exams.course.edit(CHAPTER, "{'n': 5}", "{'n': 6, 'm': 1}")
    bundle, said = exams.build()
    assert bundle.given == {"n": 5, "m": 1} and "given values stay" in said
    exams.course.edit(CHAPTER, "'n': 6, ", "")
    assert "given value `n`" in exams.refusal()


def test_own_items_take_turns_with_computed_ones_unless_one_is_pinned(exams):
    exams.course.append(BANK, f"  quiz_1:\n{ITEM.format('first')}{ITEM.format('mine')}")
    assert set(asked(exams.build([1, 2])[0], "quiz_1")) == {"centred-entry", "mine"}
    exams.course.append(BANK, "      pinned: true\n")
    assert asked(exams.build([3, 4])[0], "quiz_1") == ["mine", "mine"]
    assert asked(exams.build([0])[0], "quiz_1") == ["first"]


@pytest.mark.parametrize("replacement", [None, "another secret, which drew none of these exams"])
def test_without_its_secret_no_exam_is_replaced(exams, replacement):
    exam, _ = exams.build([1])
    (exams.course.path / SECRET).unlink()
    if replacement:
        (exams.course.path / SECRET).write_text(replacement)
    for variants in (None, [1], [2], [0]):
        assert "Restore the one that drew variant 1" in exams.refusal(variants)
    assert exams.build(new_secret=True)[0] == exam
    assert exams.build([2])[0].build.sitting == 2


def test_a_folder_that_remembered_only_numbers_draws_the_same_items_again(exams):
    exams.course.append(BANK, f"  quiz_1:\n{ITEM.format('first')}{ITEM.format('mine')}")
    sittings = [{"variants": [number]} for number in (1, 2)]
    (exams.course.path / BUILDS).write_text(json.dumps({"format": 1, "sittings": sittings}))
    for wanted, sitting in ((None, 2), ([1], 1)):
        bundle, said = exams.build(wanted)
        assert "compare its stamp" in said
        assert (bundle.build.sitting, asked(bundle, "quiz_1")) == (sitting, ["mine"])


def test_a_renamed_master_is_another_assignment(exams):
    exams.build([1, 2])
    exams.course.master_file.rename(exams.course.master_file.with_stem("week5"))
    bundle, said = exams.build()
    assert (list(bundle.draws), bundle.build.sitting) == ([0], 1)
    assert "replaces variants 1-2 of blank" in said and "blank" not in "".join(exams.files())


def test_a_void_item_stays_void_for_its_sitting_once_it_is_mended(exams):
    exams.build([1])
    exams.course.append(BANK, "      void: true\n")
    assert "own is void" in exams.build()[1]
    assert "no new paper gets an item with `void`" in exams.refusal([2])
    exams.course.edit(BANK, "      void: true\n", "")
    assert "own is no longer void" in exams.build()[1]

    exams.course.append(BANK, "      void: true\n")
    exams.build()
    exams.course.edit(BANK, "      void: true\n", "")
    exams.course.edit(BANK, "Which is own?", "Which one is really own?")
    retake, exam = (exams.build([number])[0].items["quiz_2"] for number in (2, 1))
    assert (retake.void, retake.prompt.en) == (False, "Which one is really own?")
    assert (exam.void, exam.prompt.en) == (True, "Which is own?")


def test_a_ruling_on_another_sitting_says_how_to_make_it_count(exams):
    exams.build([1, 2])
    exams.course.append(BANK, "      void: true\n" + ITEM.format("new"))
    bundle, said = exams.build([3])
    assert asked(bundle) == ["new"] and "run `dist --variant 1-2`" in said


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        (BANK, "  quiz_2:\n", "  quiz_2:\n    - {id: centred, void: true}\n", "(centred-entry)"),
        (
            BANK,
            "  quiz_2:\n",
            "  quiz_1: [{id: centred-entry, options: [{misconception: sum, also_accept: true}]}]\n"
            "  quiz_2:\n",
            "It has: axis.mean, axis.sum",
        ),
        (BANK, "So it is.", "So it is., also_accept: true", "this is the right option"),
        (BANK, "      prompt: Which is own?\n", "", "quiz_2[1]: `prompt` is missing"),
        (MESSAGES, "centred-entry.axis.sum", "centred-entry.sum", "no message `item.centred-entry"),
        (MESSAGES, "Centre {x}", "Centre {y}", "nothing fills in `{y}`"),
        (CHAPTER, "n.x[0] - n.x.sum()", "n.x.mean()", "alike in each of"),
        (CHAPTER, "n.x[0] - n.x.sum()", "n.y", "solutions/chapter.py, line"),
        (CHAPTER, "right=lambda n: n.x[0] - n.x.mean()", "right=lambda n: 1", "could be looked up"),
        (CHAPTER, '"centred-entry",', '"own",', "two quiz items have the id `own`"),
    ],
)
def test_a_mistake_in_an_item_is_named(exams, name, old, new, said):
    exams.course.edit(name, old, new)
    assert said in exams.refusal()


def test_tests_and_marked_questions_may_differ_between_papers(exams, tmp_path, page):
    course = exams.course
    course.edit(CHAPTER, "Chapter(", "Chapter(given=lambda draw, variant: {'n': -variant}, ")
    course.edit(POINTS, "{centre: 0.5,", "{centre: 0.25, square: 0.25,")
    course.edit(POINTS, "\npoints: 1\n", "\npoints: 2\n")
    section = "title: Essay, points: 1, questions: {why: 1}, minimum: all, scored_by: rubric"
    course.append(POINTS, f"  essay: {{{section}, route: lesson}}\n")
    test = "# HIDDEN\ndef test_square(square):\n    assert square == (FILL.n) ** 2"
    course.add_cells(asking("square", "square = abs(FILL.n) ** 2  # SOLUTION", test))
    begin, end = raw("# BEGIN QUESTION\nname: why\nmanual: true"), raw("# END QUESTION")
    answer = [raw("# BEGIN SOLUTION"), markdown("It is below 0."), raw("# END SOLUTION")]
    course.add_cells([begin, markdown("Why is FILL.n negative?"), *answer, end, code("")])
    exams.build([1, 2, 3])

    teacher, autograder = Instructor(tmp_path, tmp_path), exams.dist / "autograder.zip"
    for variant in (2, 3):
        solution = exams.dist / f"solution/variant-{variant}/blank-en.ipynb"
        own = shutil.copy(solution, tmp_path / f"s{variant}.ipynb")
        teacher.run("grade", own, "--out", teacher.results, "--autograder", autograder)
    assert teacher.grades() == {"s2": "1 pending", "s3": "1 pending"}
    server = Server(teacher.results, 0)
    try:
        page.goto(server.address)
        expect(page.locator("#rubric")).to_contain_text("Why is -2 negative?", timeout=WAIT_MS)
        # Both wrote the same, but to other questions, so one mark does not settle both.
        page.locator("#answer .prose").wait_for()
        page.keyboard.press("1")
        expect(page.locator("#rubric")).to_contain_text("Why is -3 negative?", timeout=WAIT_MS)
    finally:
        server.kill()
    teacher.run("mark", teacher.results, "--export", tmp_path / "marks.xlsx", "--split", 1)
    [book] = map(openpyxl.load_workbook, tmp_path.glob("marks*.xlsx"))
    assert "Why is -3 negative?" in str([*book.worksheets[0].values])
