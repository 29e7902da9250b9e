"""What the build finds wrong with a course's declarations."""

import shutil

import pytest

from attention_grader.compiling.course import POINTS
from tests.compiling.courses import case, markdown, question
from tests.engine.tiny import CHAPTER, MESSAGES
from tests.submitting import PROGRAM, run

WRONG = "graded.wrong({!r})(lambda x: {})"
SLIP = "chapter.derivation().add('s', lambda g: 1, wrong={{{!r}: lambda g: {}}})"
MISTAKES = {
    "is right": (WRONG.format("axis.whole", "centre(x)"), "right on every hidden input"),
    "is another": (WRONG.format("axis.whole", "x - x.mean(0)"), "same results as `axis.columns`"),
    "always raises": (WRONG.format("axis.whole", "x.meen()"), "meen"),
    "no message": (WRONG.format("axis.new", "x"), "no message `axis.new`"),
    "no family": (WRONG.format("title.centre", "x"), "family `title`"),
    "no inputs": ("chapter.function(one_mean_for_all)", "no hidden inputs"),
    "declared twice": ("chapter.function(centre)", "declared twice"),
    "unknown option": ("chapter.function(one_mean_for_all, use=[])", "'use'"),
    "input raises": ("graded.inputs(lambda draw: [Input(draw.tenth(2))])", "tenth"),
    "undescribed bug": (
        "chapter.evidence('e', check=Check('c', graded, [one_mean_for_all]))",
        "no message `bug.one_mean_for_all`",
    ),
    "planted bug raises": (
        "chapter.evidence('e', check=Check('c', graded, [int]))",
        "planted bug int raises",
    ),
    "nothing planted": ("chapter.evidence('e', check=Check('c', graded, []))", "no planted bug"),
    "right is wrong": (
        "chapter.evidence('e', check=Check('c', graded, [], right=[one_mean_for_all]))",
        "one_mean_for_all is not right",
    ),
    "hook raises": ("graded.diagnose = lambda seen, function: seen.first", "first"),
    "hook's key": ("graded.diagnose = lambda seen, _: [Cause('axis.odd')]", "`axis.odd`"),
    "slip is right": (SLIP.format("unknown.zeros", 1), "same numbers as the right answer"),
    "slip's placeholder": (SLIP.format("axis.whole", 2), "nothing fills in `{name}`"),
    "later step": ("chapter.derivation().add('a', lambda g, b: b)", "no earlier step"),
    "no key": ("graded.wrong(one_mean_for_all)", "takes the key"),
    "foreign import": ("import scipy", "Only NumPy"),
    "missing module": ("from solutions import nothing", "nothing"),
}


@pytest.mark.parametrize(("line", "said"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named_by_its_line(tiny, line, said):
    tiny.append(CHAPTER, f"from attention_grader.authoring import Cause, Check\n{line}  # new\n")
    place = tiny.line_of(CHAPTER, "# new")
    problems = tiny.refusal().splitlines()
    assert [each for each in problems if each.startswith(f"{place}:") and said in each], problems


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("yield Input(draw.tenths(3, 3))", "yield Input(draw.tenths(3, 3) / 0)", "gives NaN"),
        ("draw.tenths(3, 3)", "__import__('numpy').random.rand(3, 3)", "another input each time"),
        ("yield Input(draw.tenths(3, 3))", "yield draw.tenths(3, 3)", "must yield Input"),
        ("@graded.inputs", "graded.inputs(lambda draw: Input(1))\n@graded.inputs", "at line"),
        ("chapter = Chapter()", "chapter = Chapter(given=lambda draw, n: 3)", "a dict"),
        ('evidence("centre", graded)', 'evidence("center", graded)', "which has: center"),
    ],
)
def test_an_unusable_declaration_is_refused(tiny, old, new, said):
    tiny.edit(CHAPTER, old, new)
    assert said in tiny.refusal()


def test_one_run_reports_the_mistakes_of_every_file(tiny):
    tiny.edit(POINTS, "minimum: all", "minimum: most")
    tiny.edit(MESSAGES, ", zh: 按行中心化", "")
    tiny.edit(CHAPTER, "x - x.mean()", "centre(x)")
    tiny.edit_cell("centre-answer", "def centre(x):", "def centre(x)")
    tiny.edit_cell("hand-in", "<!-- zh -->", "")
    places = [line.partition(":")[0] for line in tiny.refusal().splitlines()]
    assert places == [
        f"{tiny.line_of(POINTS, 'most')}, field sections.lab.minimum",
        f"{tiny.line_of(MESSAGES, 'title.centre')}, field title.centre",
        tiny.line_of(CHAPTER, "axis.whole"),
        f"assignment/blank.ipynb, cell {tiny.number('centre-answer')} (question centre)",
        f"assignment/blank.ipynb, cell {tiny.number('hand-in')}",
    ]


@pytest.mark.parametrize(
    "entry",
    ["axis.x: {en: 'a { b', zh: b}", "title.x: {en: '{n}', zh: b}", "yours: {en: '{n}', zh: b}"],
)
def test_a_message_that_could_not_be_filled_in_is_refused(tiny, entry):
    tiny.append(MESSAGES, f"{entry}\n")
    assert tiny.refusal().startswith(tiny.line_of(MESSAGES, entry))


def test_a_hidden_test_that_returns_nothing_is_refused(tiny):
    tiny.edit_cell("centre-test-2", "return chapter", "chapter")
    assert "test_centre must `return`" in tiny.refusal(tiny.build)


def test_course_code_that_reads_a_file_beside_it_is_refused(tiny, monkeypatch):
    monkeypatch.chdir(tiny.path)
    tiny.append(CHAPTER, "open('rubrics/points.yaml').close()\n")
    assert "Only .py files" in tiny.refusal(tiny.build)


def test_a_test_that_takes_the_chapter_must_be_hidden(tiny):
    tiny.edit_cell("centre-test-2", "# HIDDEN\n", "")
    assert "`# HIDDEN`" in tiny.refusal()


@pytest.mark.parametrize(
    "cells",
    [
        [markdown("The total is FILL.key_total, as you will see.")],
        question(case("big", "points: 0", "assert FILL.key_total > 0")),
    ],
)
def test_a_key_that_students_would_read_is_refused_however_short(tiny, cells):
    tiny.append(CHAPTER, "chapter.derivation().add('total', lambda g: 42)\n")
    tiny.add_cells(cells)
    assert "would show students the key of total" in tiny.refusal(tiny.build)


def test_a_derivation_beside_code_does_not_show_its_key_at_once(tiny):
    tiny.append(CHAPTER, "chapter.derivation().add('total', lambda g: 42)\n")
    tiny.add_cells(question('# HIDDEN\ndef test_total(chapter):\n    return chapter.hand("total")'))
    tiny.edit(POINTS, "{centre: 1}", "{centre: 0.5, total: 0.5}")
    tiny.build()
    tests = tiny.graded("total = 7").sections["lab"].tests
    assert {t.result.question: t.result.withheld for t in tests} == {"centre": False, "total": True}


def test_dist_alone_builds_the_last_variant_again(tiny):
    def built(*options):
        return run(PROGRAM, "dist", *options, cwd=tiny.path).stdout

    assert "variant 3" in built("--variant", 3) and "sitting 1 again" in built()
    shutil.rmtree(tiny.path / "dist")
    assert "variant 3" in built()


def test_where_code_is_not_shown_at_once_no_slip_tells_how_it_did(tiny):
    tiny.edit(POINTS, "visibility: visible", "visibility: after_published")
    tiny.build()
    rebinding = "axis = -1\ndef centre(x): return x - x.mean({}, keepdims=True)\naxis = 0"
    for answer in rebinding.format("axis"), "def centre(x): return undefined":
        [test] = tiny.graded(answer).sections["lab"].tests
        assert test.result.outcome.form_problem is None and test.result.outcome.mistakes
