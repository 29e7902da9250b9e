# Points and the pass rule. For a course in one language, list only that one; its texts can then
# be plain strings.
format: 1
languages: [en, zh]
title: {en: New assignment, zh: 新作业}
points: 1
pass_mark: 1

# `questions` gives each question of the master its points. They add up to the section's, and the
# sections to `points` above.
sections:
  lab:
    title: {en: Lab, zh: 实验}
    points: 1
    questions: {centre: 1}
    minimum: all
    required: true
    scored_by: autograder
    visibility: visible
    route: lesson
