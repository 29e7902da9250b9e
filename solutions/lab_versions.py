"""Which versions of solutions/public.py each `check_*` function is tried on."""

import operator

import numpy as np
from numpy.typing import NDArray

from attention_grader.authoring import Function, Suite
from solutions import public
from solutions.oracle import causal_mask, single_head_attention, stable_softmax
from solutions.public import attention, right_attention, right_softmax, softmax


def bounded_mask(tq: int, tk: int) -> NDArray[np.bool_]:
    public.refuse_huge((max(operator.index(tq), 1), max(operator.index(tk), 1)))
    return causal_mask(tq, tk)


def attention_suite(*bugs: Function) -> Suite:
    return Suite(attention, (right_attention,), bugs)


# What takes the place of a student's faulty function while its callers are diagnosed.
STAND_INS: dict[str, Function] = {
    "stable_softmax": lambda *args, **kwargs: stable_softmax(*softmax(*args, **kwargs)),
    "causal_mask": bounded_mask,
    "single_head_attention": lambda *args, **kw: single_head_attention(*attention(*args, **kw)),
}

SUITES = {
    "check_future_zero": attention_suite(public.no_mask, public.mask_faces_future),
    "check_rows_sum_to_one": attention_suite(
        public.rows_not_normalised, public.masked_after_softmax, public.normalised_over_queries
    ),
    "check_mask_ablation": attention_suite(public.always_masks, public.never_masks),
    "check_stable_softmax": Suite(softmax, (right_softmax,), (public.overflows,)),
}
