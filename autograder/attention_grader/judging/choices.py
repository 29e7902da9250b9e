"""Marking a multiple-choice item, and explaining the option that was chosen."""

from functools import partial

from attention_grader.judging.answers import Answers
from attention_grader.judging.forms import read_letter
from attention_grader.judging.quiz import QuizItem
from attention_grader.scoring.findings import Choice, Mistake, Outcome
from attention_grader.text import Text, join


def mark_choice(name: str, item: QuizItem, answers: Answers) -> Outcome:
    options, say, number = item.lettered, answers.say, name.removeprefix("quiz_")
    is_numbered = number.isdecimal() and f"title.{name}" not in say.entries
    title = say("title.quiz", number=number) if is_numbered else say.title(name)
    chosen = answers.read(name, partial(read_letter, letters=list(options)))
    texts = {letter: option.text for letter, option in options.items()}
    named = {letter: each.misconception for letter, each in options.items() if each.misconception}
    choice = Choice(item.id, item.prompt, texts, item.key, chosen, named, item.void, item.accepted)

    def explained(message: str, letter: str) -> Text:
        return join(say(message, letter=letter, option=texts[letter]), options[letter].explanation)

    if item.void or chosen in item.accepted:
        remarks = [say("quiz.void" if item.void else "quiz.accepted")]
        remarks += [explained("quiz.chosen", chosen)] if chosen else []
        remarks += [explained("quiz.key", item.key)] if chosen != item.key else []
        return Outcome(1, title, remarks=tuple(remarks), choice=choice)
    if chosen is None:
        return Outcome(0, title, form_problem=answers.problems[name], choice=choice)
    family = options[chosen].family
    if family is None:
        return Outcome(1, title, remarks=(explained("quiz.chosen", chosen),), choice=choice)
    asked = say("quiz.asked", title=title, prompt=item.prompt)
    mistake = Mistake(family, join(asked, explained("quiz.chosen", chosen)))
    return Outcome(0, title, (mistake,), (explained("quiz.key", item.key),), choice=choice)
