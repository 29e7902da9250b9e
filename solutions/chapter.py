"""Chapter 3, as the grader knows it: three functions, five pieces of evidence, and the paper."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from attention_grader.authoring import Chapter, Check, GradedFunction
from solutions import lab_versions, oracle, probe_versions
from solutions.lab import baseline, cases, properties
from solutions.lab.observations import WeightsSeen
from solutions.paper.given import fields
from solutions.paper.shapes import declare_shapes
from solutions.paper.steps import declare_steps

# An unstable softmax mistreats the mask's -inf too, which looks like a mistake with the mask.
MISREAD_MINUS_INFINITY = "mask-application.not_a_number", "mask-application.not_excluded"
# What a helper's mistake can look like in attention, by its key, or its family, or the helper.
ECHOES = {
    "softmax-formula.exponent": ("softmax-", "scale"),
    "interface.unwritten": ("interface.raises", "interface.result", "mask-application"),
    "interface.habit_transpose": ("qkv-roles", "value-mix"),
    "interface.mask_type": ("mask-application",),
    "interface.changes_input": ("interface",),
    "softmax-unstable": ("softmax-unstable", *MISREAD_MINUS_INFINITY),
    "mask-shape": ("mask-shape", "mask-application"),
    "hard-coded": ("softmax-", "mask-", "interface", "hard-coded"),
    cases.SOFTMAX: ("softmax-", "mask-shape.other", *MISREAD_MINUS_INFINITY),
    cases.MASK: ("mask-",),
}
NORMALISING = "softmax-", "mask-application"
# The fixed items that come with this project, and so can be looked up.
PUBLISHED_ITEMS = """
    repeated-token embedding-lookup word-order
    change-one-value pronoun-lookup shared-projection
    zero-for-future wider-heads equal-scores
    more-heads reshape-only one-more-key
    without-attention ffn-width edit-one-token
"""


def on_demand(module: str, name: str) -> Callable[..., Any]:
    """Imported when it is first called, since grading a right notebook does not need it."""
    return lambda *args: getattr(import_module(module, __package__), name)(*args)


def lab_function(reference: Callable[..., Any], **options: Any) -> GradedFunction:
    stand_in = lab_versions.STAND_INS[reference.__name__]
    return chapter.function(reference, stand_in=stand_in, observation=WeightsSeen, **options)


def check(name: str, of: GradedFunction, **options: Any) -> Check:
    suite = lab_versions.SUITES[name]
    return Check(name, of, suite.bugs, right=suite.right, accepts=suite.read, **options)


chapter = Chapter(
    given=on_demand(".paper.variants", "given_values"),
    fields=fields,
    # Its question is fixed by the task, so a retake only shuffles its options.
    fixed_items=["hand_counterfactual"],
    computed_items=on_demand(".quiz", "computed_items"),
    published_items=PUBLISHED_ITEMS.split(),
)
shapes = declare_shapes(chapter)
steps = declare_steps(chapter)

softmax = lab_function(
    oracle.stable_softmax,
    diagnose=on_demand(".diagnosis.softmax", "diagnose_softmax"),
    smaller=cases.smaller_logits,
)
mask = lab_function(
    oracle.causal_mask,
    diagnose=on_demand(".diagnosis.mask", "diagnose_mask"),
    # Its inputs are small as they are.
    smaller=lambda tq, tk: (),
)
attention = lab_function(
    oracle.single_head_attention,
    uses=[softmax, mask],
    results=("output", "weights"),
    diagnose=on_demand(".diagnosis.attention", "diagnose_attention"),
    echoes=ECHOES,
    smaller=cases.smaller_attention,
)
softmax.inputs(cases.softmax_inputs)
mask.inputs(cases.mask_inputs)
attention.inputs(cases.attention_inputs)

check_attention = partial(check, of=attention, kept_wrong_results=properties.kept_wrong_weights)
chapter.evidence(
    "baseline",
    attention,
    holds=properties.baseline,
    kept=baseline.kept(attention),
    heatmaps=baseline.heatmaps,
)
chapter.evidence(
    "future_zero",
    mask,
    attention,
    holds=properties.future_zero,
    check=check_attention("check_future_zero"),
    about=("mask-",),
)
chapter.evidence(
    "rows_sum_to_one",
    softmax,
    attention,
    holds=properties.rows_sum_to_one,
    check=check_attention("check_rows_sum_to_one"),
    about=NORMALISING,
)
chapter.evidence(
    "mask_ablation",
    attention,
    holds=properties.mask_ablation,
    check=check_attention("check_mask_ablation"),
)
chapter.evidence(
    "stability",
    softmax,
    attention,
    holds=properties.stability,
    check=check("check_stable_softmax", softmax),
    about=NORMALISING,
)

for name, suite in probe_versions.SUITES.items():
    chapter.probe(name, suite)
