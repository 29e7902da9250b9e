"""Every printed example runs as pasted, shows its own mistake, and is small."""

import contextlib
import io
import re

import numpy as np
import pytest

from solutions import oracle
from tests.chapter3.corpus.entries import BATCHES, Entry, entries, grade

# These go wrong only after an earlier call, or through the very globals that an example sets.
DEPEND_ON_STATE = {"the last shape's mask kept", "the first answer kept", "the example's globals"}
WRONG = [
    e for batch in BATCHES for e in entries(batch) if e.families and e.name not in DEPEND_ON_STATE
]
NUMBER = re.compile(r"-?\d+\.?\d*(?:e-?\d+)?|nan|inf|True|False")
MOST_NUMBERS = 110


def pasted(example, functions):
    """What a notebook would show of it: the last value or the error, the inputs, and the prints."""
    names, printed = {"np": np}, io.StringIO()
    with np.errstate(all="ignore"), contextlib.redirect_stdout(printed):
        exec(functions, names) if isinstance(functions, str) else names.update(vars(functions))
        before, call = re.fullmatch(r"(?s)(.*)\n(\w+\(.*\))", example).groups()
        exec(before, names)
        try:
            result = eval(call, names)
        except Exception as error:
            result = error
    parts = result if isinstance(result, tuple) else (result,)
    return [*parts, *(names.get(name) for name in "QKVx")], printed.getvalue()


def alike(first, second):
    try:
        pairs = zip(first, second, strict=True)
        return all(
            a is b
            or (
                (np.shape(a) == np.shape(b) and np.allclose(a, b, 1e-6, 1e-6))
                and (np.asarray(a).dtype == bool) == (np.asarray(b).dtype == bool)
            )
            for a, b in pairs
        )
    except (TypeError, ValueError):
        return False


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("share", range(4))
def test_an_example_runs_on_the_solution_and_goes_wrong_on_the_students_code(sandbox, share):
    shown, faults = 0, []
    for entry in WRONG[share::4]:
        with sandbox.run(entry.cells()) as student:
            mistakes = grade(student, share).mistakes
        for exhibits in (mistake.exhibits for mistake in mistakes if mistake.exhibits):
            example, shown = exhibits[0].value, shown + 1
            (right, right_prints), (own, prints) = (
                pasted(example, f) for f in (oracle, entry.source)
            )
            is_wrong = not alike(own, right) or (prints != right_prints and "first" in example)
            numbers = len(NUMBER.findall(" ".join(each.value for each in exhibits)))
            if isinstance(right[0], Exception) or not is_wrong or numbers > MOST_NUMBERS:
                faults.append(f"{entry.name}: {numbers} numbers, {is_wrong}, {example[-300:]}")
    assert shown > 45 and not faults, "\n".join(faults)


def test_a_changed_input_is_shown_afterwards(graded):
    [mistake] = graded(edit={"shifted = x - ": "shifted = x; shifted -= "}).mistakes
    given, afterwards = mistake.exhibits
    assert afterwards.label.en == "The input after the call"
    assert afterwards.value.startswith("x = ") and "0." in afterwards.value
    assert "stable_softmax(x" in given.value


@pytest.mark.parametrize(
    "other", [{"np.sqrt(d)": "d"}, {"np.tril": "np.trl"}, {"np.tril": "np.triu"}]
)
def test_a_helpers_overflow_is_not_laid_on_tests_that_it_does_not_fail_alone(graded, other):
    unstable = {"x - np.max(x, axis=axis, keepdims=True)": "x"}
    alone, together = graded(edit=unstable), graded(edit=unstable | other)
    seen_in = [
        name
        for name, outcome in together.outcomes.items()
        if any(mistake.family == "softmax-unstable" for mistake in outcome.mistakes)
    ]
    assert seen_in == alone.failed == ["stability"]


@pytest.mark.parametrize("call", ["axis=-1, tau=1.0", "-1, 1"])
def test_a_helpers_further_parameter_is_no_mistake(graded, call):
    edit = {
        "def stable_softmax(x, axis=-1)": "def stable_softmax(x, axis=-1, tau=1.0)",
        "np.sum(exps, axis=axis, keepdims=True)": "np.sum(exps, axis=axis)",
        "stable_softmax(scores, axis=-1)": f"stable_softmax(scores, {call})",
    }
    assert graded(edit=edit).labels == ["softmax-axis"]


def test_single_precision_does_not_hide_an_ignored_axis(graded):
    result = graded(edit={"dtype=float)": "dtype=np.float32)", "axis=axis": "axis=-1"})
    axis, precision = result.mistakes
    assert axis.family == "softmax-axis" and "axis=0" in axis.exhibits[0].value
    assert "float64" in precision.message.en and "axis=0" not in precision.exhibits[0].value


def test_the_heatmap_says_which_input_it_shows(sandbox):
    with sandbox.run(Entry().cells()) as student:
        own, _ = grade(student).outcomes["baseline"].heatmaps
    names = {"np": np}
    exec(own.legend.en.split("`")[1], names)
    weights = oracle.single_head_attention(names["Q"], names["K"], names["V"])[1]
    assert np.allclose(own.rows, weights, atol=1e-4)
