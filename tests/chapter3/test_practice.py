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
from attention_grader.compiling.sources.yaml_files import YamlFiles
from attention_grader.errors import UserError
from attention_grader.text import LANGUAGES
from tests.chapter3.answering import BANK, COURSE, FILES, PAGE, shape_keys, softmax, worked

PRACTICE = FILES.read(CONTENT, Practice)
FLOW = {name: ", ".join(stage.shape) for name, stage in PRACTICE.drills.flow.items()}
ROUNDS = [replace(PAGE, sizes=each.sizes, tokens=each.tokens) for each in PRACTICE.drills.rounds]


def unprefixed(answers):
    return {name.partition("_")[2]: answer for name, answer in answers.items()}


def shown(notebook):
    return [out.data["text/html"] for cell in notebook.cells for out in cell.get("outputs", ())]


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


@pytest.mark.parametrize("language", LANGUAGES)
def test_options_and_cards_are_outputs_with_no_source_for_a_double_click_to_open(
    notebooks, language
):
    _, set_up, *others = notebooks[language].cells
    self_test, cards = shown(notebooks[language])
    assert self_test.count("<details") == sum(len(item.options) for item in PRACTICE.self_test)
    assert re.findall(r"\d\.\d", cards) == [f"2.{number}" for number in range(1, 9)]
    assert not [cell for cell in others if re.search("<details|[✓✗]", cell.source)]

    names = {}
    exec(set_up.source, names)
    rerun = []
    names["display"] = rerun.append
    for cell in others:
        if cell.get("outputs"):
            exec(cell.source, names)
    assert [each.data for each in rerun] == [self_test, cards]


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
    assert not re.search(r"np\.\w+\(|\bexp\([a-z]|sqrt\([a-zA-Z]|tril|triu| @ \w", code)


def test_the_right_option_is_not_always_in_one_place(notebooks):
    verdicts = (re.findall(">([✓✗])", item) for item in shown(notebooks["en"])[0].split("<b>"))
    assert len({marks.index("✓") for marks in verdicts if marks}) >= 3


def test_the_right_flow_is_accepted_however_it_is_typed(check):
    lines = check("flow", **FLOW | {"embed": "[b, t, H*D]", "score": "Ｂ，H，T，T"})
    assert [line[0] for line in lines] == ["✓"] * (1 + len(FLOW))


@pytest.mark.parametrize(
    ("stage", "ways"),
    [
        ("embed", ["B x T x C", "B×T×C", "B*T*C", "BxTxC", "BTC", "b t c", ("B", "T", "C")]),
        ("embed", ["B x T x (H x D)", "B x T x H*D", "(B, T, H x D)", "B, T, HD", "B, Tk, D·H"]),
        ("score", ["B, H, Tq, Tk", "B, H, T, T", "[B,H,T_q,T_k]", "BxHxTqxTk", "B、H、T、Tk"]),
        ("mix_values", ["B, H, Tq, D", "B x H x T x D", "B, H, T, C/H", "BHTD"]),
    ],
)
def test_a_right_shape_in_the_flow_may_be_written_in_any_usual_way(check, stage, ways):
    assert [way for way in ways if f"✓ {stage}" not in check("flow", **FLOW | {stage: way})] == []


@pytest.mark.parametrize(
    ("stage", "shape", "words"),
    [
        ("score", "B, H, Tk, Tq", "Tq and Tk are mixed up"),
        ("mix_values", "B, H, Tk, D", "Tq and Tk are mixed up"),
        ("project", "B x T x H x D", "still packed"),
        ("project", "BTHD", "still packed"),
        ("embed", "batch, tokens, width", "with the letters"),
        ("embed", (2, 6, 12), "with the letters"),
    ],
)
def test_other_shapes_in_the_flow_get_advice_that_fits(check, stage, shape, words):
    (line,) = [line for line in check("flow", **FLOW | {stage: shape}) if line[0] == "✗"]
    assert words in line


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
        ({"merged": "B x Tq x C"}, "Name the axes"),
        ({"merged": {"B": 4, "Tq": 10, "C": ...}}, "give their sizes"),
        ({"q_reshaped": {"B": 4, "Tq": 10, "H D": 2}}, "not those of this step"),
        ({"elements": np.array([4, 2, 10, 13])}, "whole number"),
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


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({(0, 1): -100}, "The right entry is singled out"),
        ({(0, 1): np.inf}, "The right entry is singled out"),
        ({(0, 1): -100, (1, 1): 9}, "can still read the second token"),
        ({(1, 0): -100}, "can still read the second token"),
        ({(1, 1): -np.inf}, "The wrong entries are masked"),
        ({(0, 1): -np.inf, (0, 0): -1e9}, "The wrong entries are masked"),
        ({(0, 1): -np.inf, (1, 1): 9}, "The right entry is masked, but"),
    ],
)
def test_what_is_said_of_a_wrong_mask_is_true(check, changes, words):
    scores = np.array(worked(ROUNDS[0])["hand_scaled"])
    for place, number in changes.items():
        scores[place] = number
    assert words in check("numbers", 1, masked=scores)[0]


@pytest.mark.parametrize(
    "entry",
    ["-np.inf", "-numpy.inf", "-math.inf", "-inf", "-1e9", "'−∞'", "'-np.inf'", "'负无穷'"],
)
def test_a_drill_takes_what_is_typed_in_the_graded_notebook(notebooks, capsys, entry):
    masked = f"[[2 / sqrt(2), {entry}], ['0/1', -3 / np.sqrt(2)]]"
    exec(f"{notebooks['en'].cells[1].source}\ncheck_numbers(1, masked={masked})", {})
    assert capsys.readouterr().out == "✓ masked\n"


def test_sizes_may_be_pairs_or_text(check):
    lines = check("shapes", 1, merged=[("b", 4), ("Tq", "10"), ("H*D", 16.0)], elements="1040")
    assert lines == ["✓ merged", "✓ elements"]


@pytest.mark.parametrize("what", ["shapes", "numbers"])
@pytest.mark.parametrize("drill", [0, 3, ...])
def test_a_round_that_does_not_exist_is_named(check, what, drill):
    assert "from 1 to 2" in check(what, drill)[0]


@pytest.mark.parametrize("entry", [..., "abc", np.nan, True])
def test_an_entry_that_is_no_number_is_named(check, entry):
    assert "not a number" in check("numbers", 1, qk=[[1, entry], [2, 3]])[0]


@pytest.mark.parametrize("answer", [[1, 2], "abc", None])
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
