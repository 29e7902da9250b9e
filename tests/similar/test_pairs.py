"""Who is listed and who is not, in classes that the real grader has graded."""

import copy
import json
import random
import shutil
from itertools import zip_longest
from string import ascii_lowercase

import pytest
import yaml

from attention_grader.compiling.course import init
from attention_grader.compiling.dist import build
from attention_grader.similar.evidence import PairEvidence
from attention_grader.similar.passages import keys_of, titled
from attention_grader.similar.prose import wording_passage
from attention_grader.similar.typos import Typos
from benchmarks.copying.classes import SOLUTION, plant
from benchmarks.copying.measure import ONE_THING, measured
from benchmarks.copying.second import OWN_ANSWERS
from benchmarks.students import code_cell, read_notebook, save
from tests.classroom.test_migration import unpack
from tests.submitting import PROGRAM, run

TWELVE = "abcdefghijkl"
ENGLISH = OWN_ANSWERS[0]["answers"]


def test_planted_copies_are_found_among_independent_students(tmp_path, dist):
    plants = ["the file", "code renamed", "all rearranged", "checks and probes", "ring"]
    plants += ["prose reworded", "own answers", "cell ids", "typos", "solution"]
    assert measured(tmp_path, dist, "first", 40, plants, seed=1)[:3] == (12, [], 0)


def test_one_rare_function_answer_or_mistake_is_enough(tmp_path, dist):
    assert measured(tmp_path, dist, "first", 90, ONE_THING, seed=1)[:3] == (4, [], 0)


@pytest.fixture(scope="module")
def multi_head(tmp_path_factory):
    init(course := tmp_path_factory.mktemp("multi-head"), "multi-head")
    build(course, course / "dist")
    return course / "dist"


def test_a_multi_head_class_needs_no_prose(tmp_path, multi_head):
    plants = ["the file", "code renamed", "solution"]
    assert measured(tmp_path, multi_head, "first", 15, plants, seed=1)[:3] == (3, [], 0)


def test_textbook_functions_and_nothing_else_are_not_the_solution(tmp_path, multi_head):
    assert measured(tmp_path, multi_head, "second", 3, ["cell ids"], seed=5010)[:3] == (1, [], 0)


def test_wrong_numbers_that_anybody_might_get_are_no_evidence(students):
    scripts = list(students.enrol(f"s{number:02}" for number in range(44)).values())
    # These follow from scores that are divided by D, which is no mistake of this step.
    carried = {
        "hand_unmasked_weights": "[0.6225, 0.3775]",
        "hand_unmasked_output": "[1.2449, 1.5102]",
    }
    answers = [
        *[carried] * 4,
        *[{"hand_unmasked_output": carried["hand_unmasked_output"]}] * 2,
        *[{"shape_elements": "216"}] * 2,
        *[{"hand_output": "[[2, 0], [0.6484, 2.634]]"}] * 2,
        *[{"hand_weights": "[[1, 0], [0.4137, 0.5863]]"}] * 2,
    ]
    for script, own in zip_longest(scripts, answers, fillvalue={}):
        script.edits = [(f"{name} = .*", f"{name} = {value}") for name, value in own.items()]
    students.hand_in()
    assert list(students.pairs()) == [("s10", "s11")]


def test_a_sentence_that_just_two_drew_from_a_pool_is_no_evidence():
    chance = random.Random(1)
    pool = [
        " ".join("".join(chance.sample(ascii_lowercase, 5)) for _ in range(20)) for _ in range(150)
    ]
    answers = (" ".join(chance.sample(pool, 3)) for _ in range(300))
    authors = [[wording_passage(titled("answer"), each)] for each in answers]
    evidence = PairEvidence("wording", authors, keys_of([]), [])
    # One sentence has 19 pairs of words, each weighing a third.
    alone = [couple for couple, own in evidence.shared.items() if 6 < own[0].parts < 7]
    strengths = evidence.strengths(())
    assert alone and all(strengths.get(couple, 0) < 1 for couple in alone)


@pytest.mark.parametrize(("size", "is_listed"), [(300, True), (30, False)])
def test_two_typos_are_enough_only_in_a_large_class(size, is_listed):
    own = [[wording_passage(titled("answer"), "its dimention, seperately")]] * 2
    typos = Typos([], own, rare=3)
    authors = [[typos.of(passage)] for [passage] in own] + [[]] * (size - 2)
    assert (PairEvidence("typo", authors, keys_of([]), []).strengths(())[0, 1] >= 1) == is_listed


@pytest.mark.parametrize("size", [3, 4])
def test_a_tiny_class_that_draws_on_the_same_sentences_has_no_pair(students, size):
    sentences = " ".join(ENGLISH).split(". ")
    for left_out, script in enumerate(students.enrol("abcd"[:size]).values()):
        script.answers[0] = ". ".join(sentences[:left_out] + sentences[left_out + 1 :])
    students.hand_in()
    assert students.pairs() == {}


@pytest.mark.parametrize("size", [1, 2, 5, 20])
def test_an_honest_class_has_no_pair(students, size):
    students.enrol(f"s{number}" for number in range(size))
    students.hand_in()
    assert students.pairs() == {}


def test_each_kind_is_named_and_the_strongest_comes_first(students):
    scripts = students.enrol(TWELVE)
    for how, (source, copier) in {"cell ids": "ab", "mistakes": "cd", "the file": "gh"}.items():
        plant(how, scripts[source], scripts[copier], students.chance)
    scripts["e"].answers[0] += " 这个矩振的转制不对，权种和函树也是。"
    scripts["f"].answers[4] += " 函树、权种、转制、矩振，都看一看。"
    students.hand_in()
    pairs = students.pairs()
    assert next(iter(pairs)) == ("g", "h") and len(pairs) == 4
    assert "Same code" in pairs["g", "h"] and "Same wording" in pairs["g", "h"]
    assert "Same id on an added cell" in pairs["a", "b"]
    assert "Same unusual mistake" in pairs["c", "d"]
    assert "Same typos" in pairs["e", "f"] and "矩振" in pairs["e", "f"]


def test_a_ring_of_three_in_a_class_of_five(students):
    scripts = students.enrol("abcde")
    for copier in "bc":
        plant("all rearranged", scripts["a"], scripts[copier], students.chance)
    students.hand_in()
    assert set(students.pairs()) == {("a", "b"), ("a", "c"), ("b", "c")}


@pytest.mark.parametrize(("sharing", "listed"), [("ab", {("a", "b")}), ("abcdef", set())])
def test_what_many_share_is_no_evidence(students, sharing, listed):
    scripts = students.enrol(TWELVE)
    for name in sharing:
        scripts[name].answers[:2] = ENGLISH
        scripts[name].added["9f3c1ab7"] = "print('from the forum')"
    students.hand_in()
    assert set(students.pairs()) == listed


def test_the_handouts_text_is_no_evidence_wherever_it_is_pasted(students):
    scripts = students.enrol(TWELVE)
    cells = read_notebook(students.dist, "student")["cells"]
    quoted = " ".join(cells[0]["source"].split())
    drawing = next(cell["source"] for cell in cells if "def show_heatmaps" in cell["source"])
    for name in "ab":
        scripts[name].answers[0] += f"\n\n{quoted}"
        scripts[name].added[f"own-cell-of-{name}"] = drawing.replace("show_heatmaps", "mine")
    students.hand_in()
    assert students.pairs() == {}


def test_ids_that_came_with_a_blank_notebook_or_a_counter_are_no_evidence(students):
    def edit(name, notebook):
        cells = notebook["cells"]
        if name in "ab":
            cells = [c | {"id": f"{at * 7919 + 10**7:x}zq"} for at, c in enumerate(cells)]
        if name in "cd":
            cells += [code_cell(f"{name} = 1") | {"id": f"scratch-{at}"} for at in (1, 2)]
        return notebook | {"cells": cells}

    for script in students.enrol(TWELVE).values():
        script.added.clear()
    students.hand_in(edit)
    assert students.pairs() == {}


@pytest.mark.parametrize("copiers", ["a", "abcdef"])
def test_the_solution_is_named_unless_many_have_it(students, copiers):
    students.enrol(TWELVE)
    students.scripts |= dict.fromkeys(copiers, students.assignment.solution("zh"))
    students.hand_in()
    pairs = students.pairs()
    if len(copiers) == 1:
        assert list(pairs) == [("a", SOLUTION)]
        assert "published solution" in pairs["a", SOLUTION]
        assert "model answers" in pairs["a", SOLUTION]
    else:
        assert pairs == {} and "follow the model answers: 6" in students.said[-1]


def test_a_group_is_no_pair_but_each_member_is_one_with_an_outsider(students):
    scripts, export, listed = students.enrol("abcdef"), students.root / "export", {}
    scripts["copier"] = scripts["a"]
    for number, (name, script) in enumerate(scripts.items()):
        save(students.assignment.notebook(script), export / f"submission_{number}/hw.ipynb")
        people = [name, "partner"] if name == "a" else [name]
        submitters = [{":name": one, ":sid": one, ":email": f"{one}@x.org"} for one in people]
        listed[f"submission_{number}"] = {":submitters": submitters}
    (export / "submission_metadata.yml").write_text(yaml.safe_dump(listed), encoding="utf-8")
    students.grade(export)
    assert set(students.pairs()) == {("a", "copier"), ("partner", "copier")}


def test_one_persons_uploads_and_entries_are_no_pair(students):
    scripts = students.enrol("abcdef")
    scripts["a2"] = copy.deepcopy(scripts["a"])
    students.hand_in()
    scripts["b"].answers[0] += " One more thought."
    students.hand_in()
    assert list(students.pairs()) == [("a", "a2")]
    run(PROGRAM, "adjust", students.results, "a2", "--same-as", "a", "--reason", "One person")
    assert students.pairs() == {}


def test_a_folder_of_release_1_is_compared_as_far_as_it_goes(students):
    unpack(students.root)
    assert students.pairs() == {}
    assert "Only their written answers" in students.said[1]


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    """Eight papers with a roster, then a retake. Student `s3` is assigned `variants["s3"]`."""
    course = tmp_path_factory.mktemp("exam")
    init(course)
    (course / ".course-secret").write_text("7e57" * 16, encoding="utf-8")
    roster = "student id,name\n" + "".join(f"s{n},Student {n}\n" for n in range(8))
    (course / "roster.csv").write_text(roster, encoding="utf-8")
    run(PROGRAM, "dist", "--variant", "1-8", "--roster", "roster.csv", cwd=course)
    shutil.copytree(course / "dist", course / "first")
    run(PROGRAM, "dist", "--variant", "9", cwd=course)
    return course


def sat(students, exam, name, variant, paper_answers=None):
    """The student's own work on that paper, with the derivations of `paper_answers`."""

    def solved(number):
        folder = "dist/solution" if number == 9 else f"first/solution/variant-{number}"
        return json.loads((exam / folder / "chapter3-en.ipynb").read_bytes())

    students.scripts[name].language = "en"
    own = {c.get("id"): c for c in students.assignment.notebook(students.scripts[name])["cells"]}
    notebook, other = solved(variant), solved(paper_answers or variant)
    for cell, twin in zip(notebook["cells"], other["cells"], strict=True):
        source = "".join(cell["source"])
        if cell["id"] in ("shapes-answer", "two-tokens-answer"):
            cell["source"] = [cell["source"][0], *twin["source"][1:]]
        elif "BEGIN SOLUTION" in source or cell["id"].endswith("prompt-next"):
            cell["source"] = own[cell["id"]]["source"]
    return notebook


def test_anothers_paper_its_cells_and_its_answers(students, exam):
    rows = (exam / "first/papers.csv").read_text(encoding="utf-8-sig").split("\n")[1:9]
    variants = {row.split(",")[0]: int(row.split(",")[-1]) for row in rows}
    students.enrol(variants)
    notebooks = {name: sat(students, exam, name, variant) for name, variant in variants.items()}
    notebooks["s0"] = sat(students, exam, "s0", variants["s1"])
    notebooks["s2"] = sat(students, exam, "s2", variants["s2"], variants["s3"])
    at = next(at for at, c in enumerate(notebooks["s4"]["cells"]) if c["id"] == "quiz-1-answer")
    notebooks["s4"]["cells"][at] = notebooks["s5"]["cells"][at]
    for name, notebook in notebooks.items():
        save(notebook, students.root / f"in/{name}.ipynb")
    students.grade(students.root / "in", dist=exam / "first")
    # A retake with the student's own earlier work, stamps and all.
    retake = sat(students, exam, "s6", 9)
    retake["cells"][at] = notebooks["s6"]["cells"][at]
    students.grade(save(retake, students.root / "retake/s6.ipynb"), dist=exam / "dist")

    pairs = students.pairs()
    assert set(pairs) == {("s0", "s1"), ("s2", "s3"), ("s4", "s5")}
    assert f"s0 handed in variant {variants['s1']}, but was assigned" in pairs["s0", "s1"]
    assert f"right answers of variant {variants['s3']}" in pairs["s2", "s3"]
    assert f"cells out of variant {variants['s5']}" in pairs["s4", "s5"]
