"""What the build packs into a notebook, and what it refuses to."""

import base64
import re
import zlib

import pytest

from attention_grader.intake.collect import single
from attention_grader.intake.read import read
from tests.compiling.courses import ROOT, case, question
from tests.engine.tiny import CHAPTER, MESSAGES, Tiny
from tests.selfcheck.notebooks import filled_in

CHECK = """
from attention_grader.authoring import Check
from solutions import public

chapter.evidence("own", check=Check("check_centre", graded, [{bug}]))
"""
PUBLIC = "def doubled(right, x):\n    return 2 * right(x)\n"


@pytest.fixture
def tiny(tmp_path):
    return Tiny(tmp_path / "course")


def names_of(notebook):
    names = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    return names


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_packed_checks_hold_no_solution_and_no_key(dist, bundle, language):
    source = (dist / f"student/chapter3-{language}.ipynb").read_text(encoding="utf-8")
    program = zlib.decompress(base64.b64decode(re.search(r"~~~([\w+/=]+)", source)[1])).decode()
    reference = (ROOT / "solutions/oracle.py").read_text(encoding="utf-8").splitlines()
    secrets = [line.strip() for line in reference if line.startswith("    ") and len(line) > 30]
    secrets += [option.text[language] for item in bundle.items.values() for option in item.options]
    # Of the two tokens' weights and output.
    secrets += [
        bundle.seed,
        "0.6697",
        "0.6698",
        "0.3302",
        "2.6790",
        "np.tri(",
        "stable_softmax(scores",
    ]
    assert len(secrets) > 30 and "def final_check" in program
    assert [secret for secret in secrets if len(secret) > 5 and secret in program] == []


def test_a_stored_notebook_does_not_carry_them(dist, bundle):
    notebook = read(single(dist / "student/chapter3-en.ipynb"), bundle.handout)
    assert notebook.cells == bundle.handout.cells["en"] and notebook.untouched
    assert max(len(cell.source) for cell in notebook.cells) < 3000


@pytest.mark.parametrize(
    ("bug", "public", "said"),
    [
        ("centres_columns", PUBLIC, "define centres_columns with `def` in solutions/public.py"),
        ("public.doubled", "def doubled(x):\n    return 2 * x\n", "first parameter, `right`"),
        ("public.doubled", f"import attention_grader\n{PUBLIC}", "public.py, line 1: remove"),
        (
            "public.doubled",
            "def doubled(right, x):\n    return x - x.mean(axis=-1, keepdims=True)\n",
            "would show students a line of the solution of centre",
        ),
    ],
)
def test_a_planted_bug_that_students_could_not_or_must_not_get_is_refused(tiny, bug, public, said):
    tiny.append("solutions/public.py", public)
    tiny.append(CHAPTER, CHECK.format(bug=bug))
    tiny.append(MESSAGES, "bug.doubled: {en: x, zh: x}\nbug.centres_columns: {en: y, zh: y}\n")
    assert said in tiny.refusal(tiny.build)


def test_an_instructors_own_public_test_runs_beside_the_made_ones(tiny):
    guiding = case("even", "points: 0\nfailure_message: It is even.", "assert total % 2 == 0")
    tiny.add_cells(question(guiding))
    tiny.build()
    names = names_of(filled_in(tiny.path / "dist", name="blank"))
    assert names["grader"].check("total") and names["final_check"]()
    names["total"] = 41
    assert "It is even." in repr(names["grader"].check("total")) and not names["final_check"]()
    assert "centre, total" in repr(names["grader"].check("totl"))
