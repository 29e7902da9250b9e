# Points and the pass rule. A student passes with `pass_mark` or more, provided that every
# section with `required: true` is met. Other minimums only steer remediation.
# Lateness costs nothing and the best attempt counts, unless `late` or `retakes` is added here.
format: 1
title: {en: Chapter 3, zh: 第 3 章}
points: 10
pass_mark: 8

# `questions` gives each question of the master its points; they add up to the section's.
# `minimum` is how many of them need full points, or `all`.
sections:
  quiz:
    title: {en: Quiz, zh: 客观题}
    points: 3
    questions: {quiz_1: 0.6, quiz_2: 0.6, quiz_3: 0.6, quiz_4: 0.6, quiz_5: 0.6}
    minimum: 4
    scored_by: autograder
    visibility: after_published
    route: cheat-sheet
  diagnosis:
    title: {en: Diagnosis, zh: 故障诊断}
    points: 2
    questions:
      {diagnosis_1: 0.4, diagnosis_2: 0.4, diagnosis_3: 0.4, diagnosis_4: 0.4, diagnosis_5: 0.4}
    minimum: 4
    scored_by: rubric
    route: pipeline
  oral:
    title: {en: Oral, zh: 口答}
    points: 2
    questions:
      {oral_1: 0.25, oral_2: 0.25, oral_3: 0.25, oral_4: 0.25,
       oral_5: 0.25, oral_6: 0.25, oral_7: 0.25, oral_8: 0.25}
    minimum: 6
    scored_by: rubric
    route: pipeline
  derivation:
    title: {en: Derivations, zh: 推导}
    points: 2
    questions: {shapes: 1, two_tokens: 1}
    minimum: all
    scored_by: autograder
    visibility: after_published
    route: pipeline
  lab:
    title: {en: Lab, zh: 实验}
    points: 1
    questions:
      {baseline: 0.2, future_zero: 0.2, rows_sum_to_one: 0.2, mask_ablation: 0.2, stability: 0.2}
    minimum: all
    required: true
    scored_by: autograder
    visibility: visible
    route: lab
