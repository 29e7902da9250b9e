# Points and the pass rule. A student passes with `pass_mark` or more, provided that every
# section with `required: true` is met.
format: 1
title: {en: Multi-head attention, zh: 多头注意力}
points: 10
pass_mark: 8

sections:
  lab:
    title: {en: Lab, zh: 实验}
    points: 5
    questions:
      {split_heads: 1, merge_heads: 1, multi_head_attention: 1, layer_norm: 1, decoder_block: 1}
    minimum: all
    required: true
    scored_by: autograder
    visibility: visible
    route: contract
  checks:
    title: {en: Your own checks, zh: 自写检查}
    points: 2
    questions: {check_split: 0.5, check_causal: 1, check_layer_norm: 0.5}
    minimum: 2
    scored_by: autograder
    visibility: visible
    route: contract
  paper:
    title: {en: On paper, zh: 纸笔推导}
    points: 3
    questions: {shapes: 1.5, norm_by_hand: 1.5}
    minimum: all
    scored_by: autograder
    route: layer-norm
