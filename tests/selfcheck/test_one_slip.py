"""One slip at a time in the solution: the feedback has one item, which names that cell."""

import copy
import io
import keyword
import re
import tokenize

import pytest

from attention_grader.scoring.marks import Marks
from attention_grader.scoring.score import score
from attention_grader.text import lines_of
from tests.selfcheck.notebooks import add_cell, as_submitted, edit, filled_in


@pytest.fixture(scope="module")
def solution(dist):
    return filled_in(dist)


@pytest.fixture
def notebook(solution):
    return copy.deepcopy(solution)


def told(engine, submitted):
    """The slips, the mistakes and the notes, in English, and whether all points were earned."""
    findings = engine.grade(submitted)
    result = score(engine.bundle.rubric, findings, Marks())
    problems = [test.outcome.form_problem for test in findings.tests]
    problems += (probe.form_problem for probe in findings.probes.values())
    slips = dict.fromkeys(line.en for each in filter(None, problems) for line in lines_of(each))
    mistakes = [item.mistake.message.en for item in result.mistakes]
    return list(slips), mistakes, [note.en for note in findings.notes], result.total == 6


def changed_tokens(solution, change):
    """Each submission with one token of an answer replaced, its cell's number, and its line."""
    submitted = as_submitted(solution)
    for at, cell in enumerate(solution.cells):
        if cell.cell_type != "code" or not cell.id.endswith(("-answer", "-given", "imports")):
            continue
        lines = cell.source.split("\n")
        tokens = list(tokenize.generate_tokens(io.StringIO(cell.source).readline))
        for token, following in zip(tokens, tokens[1:], strict=False):  # noqa: RUF007
            if (new := change(token, following)) is not None:
                (row, start), (_, end) = token.start, token.end
                line = lines[row - 1][:start] + new + lines[row - 1][end:]
                source = "\n".join([*lines[: row - 1], line, *lines[row:]])
                cells = list(submitted.cells)
                cells[at] = type(cells[at])("code", source, cell.id)
                yield type(submitted)("work.ipynb", "en", tuple(cells)), at + 1, line


def lost_colon(token, following):
    return "" if token.string == ":" and following.type == tokenize.NEWLINE else None


def misspelt_name(token, following):
    is_name = token.type == tokenize.NAME and not keyword.iskeyword(token.string)
    return f"{token.string}z" if is_name else None


def misspelt_keyword(token, following):
    return f"{token.string}z" if token.string in ("def", "return", "if", "import") else None


def lost_bracket(token, following):
    return "" if token.string == ")" and following.type == tokenize.NEWLINE else None


def lost_quotes(token, following):
    return token.string[1] if re.fullmatch('"[A-D]"', token.string) else None


@pytest.mark.parametrize(
    ("change", "least"),
    [
        (lost_colon, 14),
        (misspelt_name, 350),
        (misspelt_keyword, 18),
        (lost_bracket, 30),
        (lost_quotes, 6),
    ],
)
def test_one_slip_is_one_item_that_names_its_cell(engine, solution, change, least):
    slipped, faults = list(changed_tokens(solution, change)), []
    assert len(slipped) >= least
    for submitted, cell, line in slipped:
        slips, mistakes, notes, has_all = told(engine, submitted)
        items = [*slips, *mistakes, *notes]
        is_named = len(items) == 1 and re.search(rf"[Cc]ell {cell}\b", items[0])
        # This one runs without an error, and only fails to mask.
        if line.lstrip().startswith("scoresz = np.where"):
            assert len(items) == len(mistakes) == 1
        elif mistakes or not (is_named or (has_all and not items)):
            faults.append((cell, line, items))
    assert not faults, "\n".join(map(str, faults))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("stable_softmax = stable_softmax(np.ones(3))", "`stable_softmax`"),
        ("causal_mask = causal_mask(2, 2)", "`causal_mask`"),
        ("single_head_attention = None", "`single_head_attention`"),
        ("two_tokens = two_tokens()", "`two_tokens`"),
        ("np = 3", "`np`"),
        ("float = 0.5", "`float`"),
        ("baseline_output = np.zeros(3)", "`baseline_output`"),
        ("check_future_zero = True", "`check_future_zero`"),
    ],
)
def test_a_later_cell_that_rebinds_a_name_is_the_one_item(engine, notebook, line, said):
    cell = add_cell(notebook, line)
    [slip], mistakes, notes, has_all = told(engine, as_submitted(notebook))
    assert slip.startswith(f"Cell {cell}, `{line}`") and f"replaces {said}" in slip
    assert (mistakes, notes, has_all) == ([], [], False)


def test_a_check_whose_global_is_replaced_later_points_at_the_later_cell(engine, notebook):
    edit(notebook, "def check_future_zero", "Q, K, V = two_tokens()\ndef check_future_zero")
    edit(notebook, "attention(*two_tokens(), causal=True)", "attention(Q, K, V)")
    edit(notebook, "np.all(np.triu(weights, k=1) == 0)", "weights[0, 1] == 0")
    cell = add_cell(notebook, "Q = K = V = np.ones((2, 3, 4))")
    [slip], mistakes, notes, _ = told(engine, as_submitted(notebook))
    assert slip.startswith(f"Cell {cell},") and "`Q`, `K`, `V`" in slip
    assert (mistakes, notes) == ([], [])


SOFTMAX = "    exps = np.exp(x - x.max(axis=axis, keepdims=True))"
MASK = "np.arange(tk)[None, :] <= np.arange(tq)[:, None]"


@pytest.mark.parametrize(
    ("imports", "old", "new", "said"),
    [
        ("from scipy.special import logsumexp", SOFTMAX, "    exps = np.exp(x - logsumexp(x))", ""),
        ("import torch\nimport torch.nn.functional as F", SOFTMAX, "    exps = F.exp(x)", "axis="),
        ("from einops import reduce", SOFTMAX, "    exps = reduce(x)", "`einops` is not there"),
        ("import maths", SOFTMAX, "    exps = maths.e**x", "Did you mean `math`?"),
    ],
)
def test_a_failed_import_is_the_one_item(engine, notebook, imports, old, new, said):
    cell = edit(notebook, "import numpy as np", f"import numpy as np\n{imports}")
    edit(notebook, old, new)
    [slip], mistakes, notes, _ = told(engine, as_submitted(notebook))
    assert slip.startswith(f"Cell {cell},") and said in slip and "spelling" not in slip
    assert (mistakes, notes) == ([], [])


def test_a_stand_in_computes_no_answer(engine, notebook):
    edit(notebook, "import numpy as np", "import numpy as np\nimport pandas as pd")
    cell = edit(notebook, MASK, "pd.DataFrame(np.tri(tq, tk)).astype(bool).to_numpy()")
    [slip], mistakes, notes, _ = told(engine, as_submitted(notebook))
    assert "`pandas` is not there" in slip and re.search(rf"[Cc]ell {cell}\b", slip)
    assert (mistakes, notes) == ([], [])


def test_each_answer_that_is_left_blank_is_the_one_item(engine, dist, solution):
    blank = filled_in(dist, filled=False)
    for at, cell in enumerate(blank.cells):
        if cell.cell_type == "code" and "    ..." in cell.source and cell.id.endswith("-answer"):
            notebook = copy.deepcopy(solution)
            notebook.cells[at] = cell
            slips, mistakes, notes, _ = told(engine, as_submitted(notebook))
            assert [f"(cell {at + 1}) is not written yet" in slip for slip in slips] == [True]
            assert (mistakes, notes) == ([], [])


@pytest.mark.parametrize("line", ["pip install numpy", "conda install -y numpy", "cd .."])
def test_a_magic_without_its_sign_is_no_syntax_error(engine, notebook, line):
    add_cell(notebook, line)
    assert told(engine, as_submitted(notebook)) == ([], [], [], True)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('quiz_2 = "', 'quiz_2 == "', "`==` compares"),
        ("scores, -np.inf)", "scores, -inf)", "Did you mean `np.inf`?"),
        ("keepdims=True))", "keepdim=True))", "`keepdims=`"),
        ("Q.shape[-1]", "Q.size(-1)", "`a.shape[-1]`"),
    ],
)
def test_a_habit_from_elsewhere_gets_the_advice_that_fits(engine, notebook, old, new, said):
    cell = edit(notebook, old, new)
    [slip], mistakes, notes, _ = told(engine, as_submitted(notebook))
    assert slip.startswith(f"Cell {cell},") and said in slip and (mistakes, notes) == ([], [])


def test_a_scratch_cell_that_misuses_a_right_function_is_named(engine, notebook):
    cell = add_cell(notebook, "single_head_attention(1, 2, 3)")
    _, _, [note], has_all = told(engine, as_submitted(notebook))
    assert has_all and f"called from cell {cell}." in note
