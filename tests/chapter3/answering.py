"""Marking plain values as if a notebook had ended with them."""

from pathlib import Path

import msgspec
import numpy as np

from attention_grader.compiling.quiz.bank import read_bank
from attention_grader.compiling.sources.messages import read_messages
from attention_grader.compiling.sources.yaml_files import YamlFiles
from attention_grader.compiling.variants import draw_variant
from attention_grader.judging.judge import Exam, Judge
from attention_grader.judging.wording import Wording
from attention_grader.sandbox.calls import Binding, Origin
from solutions.chapter import chapter, shapes, steps
from solutions.paper.given import Sizes, TwoTokens, axis_sizes
from solutions.paper.steps import Inputs

COURSE = Path(__file__).resolve().parents[2]
FILES = YamlFiles(COURSE)
MESSAGES = read_messages(FILES)
BANK = read_bank(FILES, None).with_computed(chapter.computed_items(), Wording(MESSAGES))
SECRET = b"a secret for the tests"


class Given(msgspec.Struct):
    sizes: Sizes
    tokens: TwoTokens
    items: dict


def draw(bank, number, secret):
    variant = draw_variant(chapter, bank, number, secret)
    return msgspec.convert({**variant.given, "items": variant.items}, Given)


PAGE = draw(BANK, 0, SECRET)
RETAKE = draw(BANK, 1, SECRET)
EXAM = Exam(chapter, MESSAGES, {}, {}, "")
say = EXAM.say

# As the chapter's review page prints them.
PAGE_SHAPES = {
    "shape_q_packed": {"B": 2, "Tq": 6, "C": 12},
    "shape_q_reshaped": {"B": 2, "Tq": 6, "H": 3, "D": 4},
    "shape_q_transposed": {"B": 2, "H": 3, "Tq": 6, "D": 4},
    "shape_k_transposed": {"B": 2, "H": 3, "D": 4, "Tk": 5},
    "shape_scores": {"B": 2, "H": 3, "Tq": 6, "Tk": 5},
    "shape_weighted_v": {"B": 2, "H": 3, "Tq": 6, "D": 4},
    "shape_merged": {"B": 2, "Tq": 6, "C": 12},
    "shape_elements": 180,
}
PAGE_STEPS = {
    "hand_qk": [[1, 0], [0, 1]],
    "hand_scaled": [[0.7071, 0], [0, 0.7071]],
    "hand_masked": [[0.7071, "-∞"], [0, 0.7071]],
    "hand_weights": [[1, 0], [0.3302, 0.6698]],
    "hand_output": [[2, 0], [0.6605, 2.6790]],
    "hand_unmasked_weights": [0.6698, 0.3302],
    "hand_unmasked_output": [1.3395, 1.3209],
}


class Values:
    def __init__(self, values):
        self.values = values

    def binding(self, name):
        return Binding(self.values[name], Origin((7,))) if name in self.values else None

    def why_missing(self, name):
        return None


def judge_of(given, student):
    values = msgspec.to_builtins({"sizes": given.sizes, "tokens": given.tokens})
    return Judge(EXAM.with_paper(values, given.items), student, b"")


def shape_keys(sizes):
    return shapes.keys(axis_sizes(sizes))


def hand_keys(tokens):
    return {name: np.array(key) for name, key in steps.keys(Inputs.of(tokens)).items()}


def marked(answers, given=PAGE):
    """The outcome of each answer, by name."""
    paper = judge_of(given, Values(answers))
    return {name: getattr(paper, name.partition("_")[0])(name) for name in answers}


def mark(name, value, given=PAGE):
    return marked({name: value}, given)[name]


def lost(outcomes):
    return [name for name, outcome in outcomes.items() if outcome.credit < 1]


def mistakes(outcomes):
    """Each distinct mistake once, as the feedback lists them."""
    return list(dict.fromkeys(m for outcome in outcomes.values() for m in outcome.mistakes))


def right_letters(given):
    return {name: item.key for name, item in given.items.items()}


def softmax(scores, axis=-1):
    return np.exp(scores) / np.exp(scores).sum(axis=axis, keepdims=True)


def worked(given=PAGE, decimals=4, written=None, **own_way):
    """The seven steps, each from the one before, without the grader's own formulas.

    `own_way` replaces a step with a function of the right result and the work so far. `decimals`
    are kept from step to step; `written` rounds only what is handed in.
    """
    Q, K, V = (np.array(m, dtype=float) for m in (given.tokens.Q, given.tokens.K, given.tokens.V))
    work = {"Q": Q, "K": K, "V": V}
    steps = {
        "qk": lambda: Q @ K.T,
        "scaled": lambda: work["qk"] / np.sqrt(2),
        "masked": lambda: work["scaled"] + np.array([[0, -np.inf], [0, 0]]),
        "weights": lambda: softmax(work["masked"]),
        "output": lambda: work["weights"] @ V,
        "unmasked_weights": lambda: softmax(work["scaled"][0]),
        "unmasked_output": lambda: work["unmasked_weights"] @ V,
    }
    for name, step in steps.items():
        result = own_way[name](step(), work) if name in own_way else step()
        work[name] = np.round(np.array(result, dtype=float), decimals)
    return {f"hand_{name}": work[name].round(written or decimals).tolist() for name in steps}
