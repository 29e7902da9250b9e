"""The multi-head template, on a model-labelled corpus and on its own wrong versions."""

from pathlib import Path

import msgspec
import pytest
import yaml

from attention_grader.compiling.course import SECRET, init
from attention_grader.compiling.dist import build
from attention_grader.compiling.proofs.declarations import prove_declarations
from attention_grader.errors import Problems
from attention_grader.grading.engine import Engine, exam_of
from attention_grader.intake.collect import single
from attention_grader.intake.models import Cell
from attention_grader.intake.read import read
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.score import score
from tests.submitting import grade_upload

CORPUS = yaml.safe_load(Path(__file__).with_name("corpus.yaml").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = tmp_path_factory.mktemp("multi-head")
    init(course, "multi-head")
    (course / SECRET).write_text("7e57" * 16, encoding="utf-8")
    return course / "dist", build(course, course / "dist").bundle


@pytest.fixture(scope="module")
def graded(built):
    dist, bundle = built
    solution = read(single(dist / "solution/multi-head-zh.ipynb"), bundle.handout)

    def grade(code, edit=("", "")):
        cells = (Cell("code", source) for source in (CORPUS["base"].replace(*edit), code))
        notebook = msgspec.structs.replace(solution, cells=(*solution.cells, *cells))
        return score(bundle.rubric, engine.grade(notebook), Marks())

    with Engine(bundle) as engine:
        yield grade


def families(result):
    return [item.mistake.family for item in result.mistakes]


@pytest.mark.parametrize("entry", CORPUS["right"], ids=lambda entry: entry["id"])
def test_a_right_implementation_earns_everything(graded, entry):
    result = graded(entry["code"])
    assert (result.total, result.verdict, result.mistakes) == (10, "pass", ())


@pytest.mark.parametrize("entry", CORPUS["wrong"], ids=lambda entry: entry["id"])
def test_a_wrong_one_fails_the_lab_with_one_named_cause(graded, entry):
    result = graded(entry["code"])
    assert (result.passed["lab"], result.verdict) == (False, "fail")
    assert families(result) == [entry["family"]]
    assert entry["function"] in result.mistakes[0].mistake.message.zh


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("np.sqrt(D)", "8", "scales the scores by the wrong number"),
        ("-np.inf", "-10", "the mask is at fault"),
        ("@ W_o", "@ W_o @ W_o", "the output projection is at fault"),
        ("weights / weights.sum(", "2 * weights / weights.sum(", "a multiple of the right"),
        ("var + eps", "var + eps**2", "`eps` is used wrongly"),
        ("var + eps", "5 * var + eps", "divides it by the wrong number"),
        ("* gain", "* (1 + gain)", "applies `gain` or `bias` wrongly"),
        ("eps=1e-5", "eps=1e-6", "its default is wrong"),
    ],
)
def test_a_mistake_without_a_wrong_version_is_traced_to_its_step(graded, old, new, said):
    [item] = graded("", (old, new)).mistakes
    assert said in item.mistake.message.en


def test_two_mistakes_in_one_function_are_both_named(graded):
    result = graded("", (" / np.sqrt(D)\n    if causal:", "\n    if True:"))
    assert families(result) == ["scale", "mask"]


@pytest.mark.parametrize(
    ("check", "counts"),
    [
        ("def check_split(f): assert f([[1, 2, 3, 4], [5, 6, 7, 8]], 2)[0, 1, 1] == 6", True),
        ("def check_split(f): assert f(np.ones((2, 4)), 2).shape == (2, 2, 2)", False),
        (
            "def check_causal(f):\n"
            "    x, *W = np.random.default_rng(0).normal(size=(5, 8, 8)) * 10\n"
            "    assert np.allclose(f(x, *W, heads=2)[:3], f(x[:3], *W, heads=2))",
            True,
        ),
        ("def check_causal(f): assert np.isfinite(f(*np.ones((5, 2, 2)), 1)).all()", False),
        ("def check_layer_norm(f): assert np.allclose(f([1, 3], [1, 1], [0, 0]), [-1, 1])", True),
        ("def check_layer_norm(f): assert abs(f([[1, 3]], [1, 1], [0, 0]).sum()) < 1e-6", False),
    ],
)
def test_a_students_check_counts_if_it_catches_the_planted_bugs(graded, check, counts):
    assert families(graded(check)) == ([] if counts else ["weak-assertion"])


@pytest.mark.parametrize("seed", range(3))
def test_other_secrets_tell_the_wrong_versions_apart_too(built, seed):
    exam, problems = exam_of(msgspec.structs.replace(built[1], seed=str(seed))), Problems()
    prove_declarations(exam, problems, hooks=True)
    problems.stop_if_any()
    assert sum(len(each.wrong_versions) for each in exam.chapter.functions.values()) > 100


def test_chapter_3s_notebook_is_another_assignments_and_no_zero(built, dist):
    with Engine(built[1]) as engine:
        findings = grade_upload(engine, single(dist / "solution/chapter3-en.ipynb"))
    result = score(built[1].rubric, findings, Marks())
    assert (findings.status, result.verdict, result.known_total) == (
        "wrong-variant",
        "pending",
        None,
    )
