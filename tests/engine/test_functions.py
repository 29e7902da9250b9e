"""What every course gets for its functions, without a hook of its own."""

import numpy as np
import pytest

from attention_grader.authoring import Cause, Chapter, Check, Formula, Input, Text
from attention_grader.judging.judge import Exam, Judge

KEYS = "axis.columns", "spread.variance", "spread.none", "text.case", "bug.uncentred", "own.hook"
MESSAGES = {key: Text(key, key) for key in KEYS}
RIGHT = """
import numpy as np
def centre(x): return x - x.mean(axis=-1, keepdims=True)
def standardise(x, power=1): return (centre(x) / x.std(axis=-1, keepdims=True)) ** power
def count_words(text): return {w: text.lower().split().count(w) for w in text.lower().split()}
def twice(f, x): return f(f(x))
def ends(ids): return min(ids), max(ids)
def check_mean(f): assert np.allclose(f([[1, 2, 6]]).mean(), 0)
"""
REFERENCES = {}
exec(RIGHT, REFERENCES)


def uncentred(x):
    return x


def standardise_in_steps(x, power=1, *, axis=-1, spread=np.std):
    return ((x - x.mean(axis=axis, keepdims=True)) / spread(x, axis=-1, keepdims=True)) ** power


def course(**options):
    chapter = Chapter()
    centre = chapter.function(REFERENCES["centre"], **options)
    standardise = chapter.function(REFERENCES["standardise"], uses=[centre])
    words, twice, ends = (chapter.function(REFERENCES[n]) for n in ("count_words", "twice", "ends"))

    def arrays(draw):
        yield Input(draw.tenths(5, 7))
        yield "batch", Input(draw.tenths(2, 3, 7))
        yield "batch", Input(draw.tenths(4, 3, 6))

    centre.inputs(arrays)
    standardise.inputs(arrays)
    standardise.inputs(lambda draw: [Input(draw.tenths(2, 5), power=2)])
    words.inputs(lambda _: [Input("The cat and the dog"), Input("a a"), ("empty", Input(""))])
    twice.inputs(lambda draw: [Input(Formula("np.sin(x) + 1"), draw.tenths(3))])
    ends.inputs(lambda _: [Input([3, 9_000_000, 1]), Input([5, 2])])

    centre.wrong("axis.columns")(lambda x: x - x.mean(axis=0))
    standardise.vary(standardise_in_steps, "axis.columns", axis=0)
    standardise.vary(standardise_in_steps, "spread.variance", spread=np.var)
    words.wrong("text.case")(lambda text: {w: text.split().count(w) for w in text.split()})
    for function in chapter.functions.values():
        chapter.evidence(function.name, function)
    chapter.evidence("check", check=Check("check_mean", centre, [uncentred]))
    return Exam(chapter, MESSAGES, {}, {}, "seed")


@pytest.fixture
def judged(sandbox):
    def judge(code, **options):
        exam = course(**options)
        with sandbox.run({1: RIGHT, 2: code}) as student:
            judge = Judge(exam, student, b"order")
            outcomes = {name: judge.evidence(name) for name in exam.chapter.pieces}
        lost = [name for name, outcome in outcomes.items() if not outcome.credit]
        return lost, list(dict.fromkeys(m for each in outcomes.values() for m in each.mistakes))

    return judge


def test_right_answers_in_other_forms_pass(judged):
    code = "def centre(x): return (x - np.mean(x, -1)[..., None]).tolist()\n"
    code += (
        "import collections\ndef count_words(t): return collections.Counter(t.lower().split())\n"
    )
    assert judged(f"{code}def ends(ids): return [np.min(ids), float(max(ids))]") == ([], [])


def test_a_helpers_mistake_is_told_once_with_the_smallest_input(judged):
    lost, [mistake] = judged("def centre(x): return x - x.mean(axis=0)")
    assert (lost, mistake.message.en) == (["centre", "standardise"], "axis.columns")
    shown = {"np": np}
    exec(mistake.exhibits[0].value.removesuffix("centre(x)"), shown)
    assert np.size(shown["x"]) == 2


def test_a_lost_return_is_no_misconception(judged):
    assert judged("def centre(x): x - 1") == (["centre", "standardise"], [])


def test_a_callers_own_mistake_shows_beside_its_helpers(judged):
    _, mistakes = judged(
        "def centre(x): return x - x.mean(axis=0)\n"
        "def standardise(x, power=1): return (centre(x) / x.var(-1, keepdims=True)) ** power"
    )
    assert [mistake.message.en for mistake in mistakes] == ["axis.columns", "spread.variance"]


def test_two_variations_are_named_together(judged):
    code = "def standardise(x, power=1): return ((x - x.mean(0)) / x.var(-1)[..., None]) ** power"
    assert [mistake.family for mistake in judged(code)[1]] == ["axis", "spread"]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("def centre(x):\n x -= x.mean(-1, keepdims=True); return x", "changes the array"),
        ("def centre(x): return (x - x.mean(-1, keepdims=True)).round(3)", "rounds"),
        ("def centre(x): return np.float16(x - x.mean(-1, keepdims=True))", "double precision"),
        ("def centre(x): return x - x.mean(1, keepdims=True)", "leading batch axes"),
        ("def centre(x): return x - x.mean(2, keepdims=True)", "certain number of axes"),
        ("def centre(x): return np.arange(35.0).reshape(5, 7)", "same result for different"),
        ("def centre(x): return x.mean(-1)", "type and shape"),
        ("def centre(x): return x.mean(axis=7)", "fails on a valid input"),
        ("def centre(x): return x + 1", "cannot tell why"),
        ("def count_words(text): return {w: text.split().count(w) for w in text.split()}", "case"),
        ("f = count_words\ndef count_words(text): return f(text) or None", "empty input"),
        ("def twice(f, x): return f(x)", "cannot tell why"),
        ("def ends(ids): return min(ids), max(ids) + (max(ids) > 99)", "cannot tell why"),
        ("def ends(ids):\n ids.sort(); return ids[0], ids[-1]", "changes the"),
    ],
)
def test_a_breach_of_the_contract_is_named_in_both_languages(judged, code, said):
    lost, [mistake] = judged(code)
    assert lost and said in mistake.message.en and mistake.message.zh


@pytest.mark.parametrize(
    "result", ["object()", "'text'", "[[1], [2, 3]]", "{}", "10**5000", "1j", "np.empty(0)", "b''"]
)
def test_no_result_however_odd_breaks_the_judge(judged, result):
    names = "centre", "count_words", "twice", "ends"
    lost, mistakes = judged("\n".join(f"def {name}(*_): return {result}" for name in names))
    assert set(names) <= set(lost) and len(mistakes) >= len(names)


def test_a_function_that_is_passed_in_is_shown_as_its_formula(judged):
    [mistake] = judged("def twice(f, x): return f(x)")[1]
    assert mistake.exhibits[0].value.startswith("f = lambda x: np.sin(x) + 1\n")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"diagnose": lambda seen, _: [Cause("own.hook", seen[0])]}, "own.hook"),
        ({"diagnose": lambda seen, _: [Cause("own.hook")]}, "own.hook"),
        ({"diagnose": lambda seen, _: [Cause("no.such-key", seen[0])]}, "cannot tell why"),
        ({"diagnose": lambda seen, _: 1 / 0}, "cannot tell why"),
        ({"smaller": lambda x: 1 / 0}, "cannot tell why"),
    ],
)
def test_a_hook_names_a_mistake_and_a_broken_one_costs_only_the_name(judged, options, said):
    [mistake] = judged("def centre(x): return x + 1", **options)[1]
    assert said in mistake.message.en


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("f([[1, 2]])", "bug.uncentred"),
        ("assert False", "does not call"),
        ("assert f(np.ones((100, 100))) is None", "too large for a check"),
        ("assert f(np.ones(2000)) is None", "too large for a check"),
        ("assert f([1]) is None", "rejects a right implementation"),
    ],
)
def test_a_check_that_proves_nothing_is_told_why(judged, body, said):
    lost, [mistake] = judged(f"def check_mean(f): {body}")
    assert (lost, mistake.family) == (["check"], "weak-assertion")
    assert said in mistake.message.en
