"""Each mistake in a YAML file is reported with the file, the field and the fix."""

import pytest

from attention_grader.compiling.course import BANK, MODEL_ANSWERS, POINTS, REMEDIATION

ORAL = "rubrics/oral.yaml"
DIAGNOSIS = "rubrics/diagnosis.yaml"

MISTAKES = {
    "mistyped key": (POINTS, "minimum: 6", "minimun: 6", ["sections.oral:", "`minimun`", "spell"]),
    "mistyped value": (
        POINTS,
        "scored_by: rubric",
        "scored_by: hand",
        ["diagnosis.scored_by", "`autograder` or `rubric`"],
    ),
    "number in words": (POINTS, "minimum: 6", "minimum: six", ["a whole number or `all`"]),
    "percent": (POINTS, "pass_mark: 8", "pass_mark: 80%", ["pass_mark", "a number such as"]),
    "decimal comma": (POINTS, "quiz_3: 0.6", "quiz_3: 0,6", ["quiz.questions", "such as 0.5"]),
    "plain title": (POINTS, "{en: Oral, zh: 口答}", "Oral", ["oral.title", "{en: ..., zh: ...}"]),
    "not a flag": (POINTS, "  required: true", "  required: ture", ["`true` or `false`"]),
    "not a number": (POINTS, "quiz_3: 0.6", "quiz_3: O.6", ["sections.quiz.questions.quiz_3"]),
    "broken yaml": (POINTS, "zh: 客观题}", "zh: 客观题", ["line 1", "brackets"]),
    "repeated key": (POINTS, "quiz_2: 0.6", "quiz_1: 0.6", ["line 1", "`quiz_1` is given twice"]),
    "section sum": (POINTS, "quiz_3: 0.6", "quiz_3: 0.5", ["sections.quiz.points", "to 2.9"]),
    "total sum": (POINTS, "points: 10", "points: 12", ["field points", "is 12", "up to 10"]),
    "negative": (POINTS, "shapes: 1, two_tokens: 1", "shapes: 3, two_tokens: -1", ["two_tokens"]),
    "not finite": (POINTS, "pass_mark: 8", "pass_mark: .nan", ["pass_mark"]),
    "pass mark": (POINTS, "pass_mark: 8", "pass_mark: 80", ["pass_mark", "0 to 10"]),
    "minimum": (POINTS, "minimum: 6", "minimum: 9", ["sections.oral.minimum", "0 to 8"]),
    "route": (POINTS, "route: lab", "route: labs", ["sections.lab.route", "pipeline"]),
    "in two sections": (POINTS, "baseline: 0.2", "shapes: 0.2", ["lab.questions.shapes", "deriv"]),
    "not in master": (POINTS, "shapes: 1", "shape: 1", ["questions.shape:", "chapter3.ipynb"]),
    "newer format": (POINTS, "format: 1", "format: 2", ["field format"]),
    "no translation": (POINTS, ", zh: 口答", "", ["sections.oral.title", "Add the Chinese"]),
    "empty translation": (POINTS, "zh: 口答", "zh: ''", ["sections.oral.title.zh", "empty"]),
    "translation left out": (POINTS, "zh: 口答", "zh: ", ["sections.oral.title.zh", "empty"]),
    "in a list": (ORAL, "zh: 因此第", "cn: 因此第", ["questions.oral_3.checklist[1]", "`cn`"]),
    "guide for nothing": (ORAL, "oral_8:", "oral_9:", ["questions.oral_9", POINTS]),
    "unknown probe": (DIAGNOSIS, "probe_scores", "probe_score", ["questions.diagnosis_1.probe"]),
    "answer to nothing": (MODEL_ANSWERS, "oral_8:", "oral_9:", ["answers.oral_9"]),
    "family's route": (REMEDIATION, "route: qkv", "route: kqv", ["families.", "`kqv`"]),
    "quiz family": (BANK, "family: position", "family: place", ["quiz_1[0].options[0].family"]),
}


@pytest.mark.parametrize(("name", "old", "new", "expected"), MISTAKES.values(), ids=MISTAKES)
def test_the_message_names_the_place(course, name, old, new, expected):
    course.edit(name, old, new)
    message = course.refusal()
    assert message.startswith(name)
    assert [part for part in expected if part not in message] == []


def test_both_of_two_like_mistakes_are_named_by_line(course):
    course.edit(POINTS, "minimum: 4", "minimun: 4")
    course.edit(POINTS, "minimum: 6", "minimun: 6")
    lines = (course.path / POINTS).read_text(encoding="utf-8").splitlines()
    first, second = (at for at, line in enumerate(lines, 1) if "minimun" in line)
    assert [line.partition(":")[0] for line in course.refusal().splitlines()] == [
        f"{POINTS}, line {first}, field sections.quiz",
        f"{POINTS}, line {second}, field sections.oral",
    ]


def test_a_route_needs_the_remediation_file(course):
    (course.path / REMEDIATION).unlink()
    assert f"{REMEDIATION} has no route `pipeline`" in course.refusal()


def test_an_empty_file_is_named(course):
    (course.path / POINTS).write_bytes(b"")
    assert course.refusal().startswith(POINTS)


def test_a_file_saved_as_gbk_says_how_to_save_it(course):
    file = course.path / POINTS
    file.write_bytes(file.read_text(encoding="utf-8").encode("gbk"))
    assert course.refusal() == f"{POINTS} is not UTF-8 text. Save it again as UTF-8."


def test_a_file_saved_by_notepad_reads_like_a_clean_one(course, compiled):
    file = course.path / POINTS
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert course.compile().bundle == compiled.bundle


@pytest.mark.parametrize("line", ["def f(:", "from scipy.special import softmax"])
def test_a_line_of_the_solutions_that_gradescope_could_not_run_is_named(course, line):
    (course.path / "solutions/helper.py").write_text(f"x = 1\n{line}\n", encoding="utf-8")
    assert course.refusal().startswith("solutions/helper.py, line 2:")
