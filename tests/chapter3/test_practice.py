import dataclasses
import json
import re
import shutil

import nbformat
import numpy as np
import pytest
from msgspec.structs import replace

from assignment.practice import CONTENT, Practice
from attention_grader.compiling.practice import practice_notebooks
from attention_grader.compiling.yaml_files import YamlFiles
from attention_grader.errors import UserError
from attention_grader.text import LANGUAGES
from tests.chapter3.answering import BANK, COURSE, FILES, PAGE, shape_keys, softmax, worked

PRACTICE = FILES.read(CONTENT, Practice)
FLOW = {name: ", ".join(stage.shape) for name, stage in PRACTICE.drills.flow.items()}
ROUNDS = [replace(PAGE, sizes=each.sizes, tokens=each.tokens) for each in PRACTICE.drills.rounds]


def unprefixed(answers):
    return {name.partition("_")[2]: answer for name, answer in answers.items()}


@pytest.fixture(scope="module")
def notebooks(compiled):
    return practice_notebooks(compiled)


@pytest.fixture
def check(notebooks, capsys):
    """Call one of the English notebook's checks, and return the lines that it prints."""
    names = {}
    exec(notebooks["en"].cells[1].source, names)

    def call(what, *args, **answers):
        names[f"check_{what}"](*args, **answers)
        return capsys.readouterr().out.replace("\n  ", " ").splitlines()

    return call


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_untouched_notebook_is_valid_and_runs_without_a_verdict(notebooks, language, capsys):
    nbformat.validate(notebooks[language])
    names = {}
    for cell in notebooks[language].cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    printed = capsys.readouterr().out
    assert printed.count(PRACTICE.words.checks["start"][language]) == 1 + 2 * len(ROUNDS)
    assert not re.search("[✓✗]", printed)
    folds = sum(cell.source.count("<details") for cell in notebooks[language].cells)
    assert folds == 8 + sum(len(item.options) for item in PRACTICE.self_test)


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_gives_nothing_graded_away(notebooks, rubric, language):
    text = json.dumps(notebooks[language], ensure_ascii=False)
    items = [item for items in BANK.questions.values() for item in items]
    secrets = [
        *(item.prompt for item in items),
        *(option.explanation for item in items for option in item.options),
        *(point for item in rubric.manual.values() for point in item.checklist),
    ]
    assert PRACTICE.self_test[0].prompt[language] in text
    assert [secret for secret in secrets if secret[language] in text] == []
    assert not re.search(r"0\.(3302|6698|7071|6605)|2\.679|1\.3395|\b180\b", text)
    code = "\n".join(cell.source for cell in notebooks[language].cells if cell.cell_type == "code")
    assert not re.search(r"numpy|\.exp\(|sqrt|tril|triu| @ \w", code)


def test_the_right_option_is_not_always_in_one_place(notebooks):
    verdicts = (re.findall(">([✓✗])", cell.source) for cell in notebooks["en"].cells)
    assert len({marks.index("✓") for marks in verdicts if marks}) >= 3


def test_the_right_flow_is_accepted_however_it_is_typed(check):
    lines = check("flow", **FLOW | {"embed": "[b, t, H*D]", "score": "Ｂ，H，T，T"})
    assert [line[0] for line in lines] == ["✓"] * (1 + len(FLOW))


def test_a_stage_that_comes_too_early_is_named(check):
    order = list(FLOW)
    order.insert(order.index("mask"), order.pop(order.index("softmax")))
    (line,) = check("flow", **dict.fromkeys(order, ""))
    assert line.startswith("✗ softmax: This comes too early.")


def test_a_wrong_shape_in_the_flow_gets_its_hint(check):
    wrong = [line for line in check("flow", **FLOW | {"score": "B, H, T, D"}) if line[0] == "✗"]
    assert wrong == [f"✗ score: {PRACTICE.drills.flow['score'].hint.en}"]


@pytest.mark.parametrize(("number", "given"), list(enumerate(ROUNDS, start=1)))
def test_right_drills_are_accepted(check, number, given):
    lines = check("shapes", number, **unprefixed(shape_keys(given.sizes)))
    lines += check("numbers", number, **unprefixed(worked(given)))
    assert [line[0] for line in lines] == ["✓"] * 15


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({"q_transposed": {"B": 4, "Tq": 10, "H": 2, "D": 8}}, "H and Tq are swapped"),
        ({"scores": {"B": 4, "H": 2, "Tk": 13, "Tq": 10}}, "Tq and Tk are mixed up"),
        ({"merged": {"B": 4, "Tq": 10, "C": 8}}, "size of C"),
        ({"merged": {"X": 1}}, "not those of this step"),
        ({"merged": (4, 10, 16)}, "Name the axes"),
        ({"elements": 4 * 10 * 13}, "lacks the factor H"),
    ],
)
def test_a_shape_drill_names_the_mistake(check, answer, words):
    (line,) = check("shapes", 1, **answer)
    assert line[0] == "✗"
    assert words in line


@pytest.mark.parametrize(
    ("step", "way", "words"),
    [
        ("qk", lambda right, _: right.T, "This is KQᵀ"),
        ("scaled", lambda _, work: work["qk"] / 2, "divided by D"),
        ("masked", lambda _, work: work["scaled"], "can still read the second token"),
        ("weights", lambda _, work: np.tril(softmax(work["scaled"])), "after the softmax"),
        ("output", lambda right, _: right + 1, "check the arithmetic"),
    ],
)
def test_a_number_drill_names_the_first_mistake_and_stops(check, step, way, words):
    *_, verdict, advice = check("numbers", 1, **unprefixed(worked(ROUNDS[0], **{step: way})))
    assert verdict.startswith(f"✗ {step}:")
    assert words in verdict
    assert advice.startswith("Mend this step first")


@pytest.mark.parametrize("answer", [[1, 2], "abc", None, [[1, ...], [2, 3]]])
def test_a_malformed_drill_answer_gets_advice_and_no_traceback(check, answer):
    assert check("numbers", 1, qk=answer)[0] == "✗ qk: This step needs 4 numbers."


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            PRACTICE.self_test[0].prompt.en,
            PAGE.items["quiz_2"].prompt.en,
            r"self_test\[0\].prompt.*`change-one-value`",
        ),
        ("family: residual", "family: residue", r"self_test\[8\].options\[1\].family.*`residue`"),
        ("Tq: 10, Tk: 13", "Tq: 6, Tk: 5", r"drills.rounds\[0\].*graded variant"),
        ("Q: [[3, -1], [0, 3]]", "Q: [[-1, 0], [0, -1]]", r"rounds\[1\].*same numbers"),
    ],
)
def test_content_that_would_leak_or_mislead_is_refused(tmp_path, compiled, old, new, message):
    shutil.copytree(COURSE / "assignment", tmp_path / "assignment")
    content = tmp_path / CONTENT
    content.write_text(content.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(UserError, match=f"{CONTENT}, line [0-9]+, field .*{message}"):
        practice_notebooks(dataclasses.replace(compiled, files=YamlFiles(tmp_path)))
