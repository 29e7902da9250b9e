"""Marking a multiple-choice item, and explaining the option that was chosen."""

from attention_grader.checks.given import Item
from attention_grader.checks.paper.keys import letter_key, lettered
from attention_grader.checks.paper.wording import NAMED, say
from attention_grader.scoring.findings import Choice, Mistake, Outcome
from attention_grader.text import Text, join


def mark_choice(title: Text, item: Item, chosen: str | None) -> Outcome:
    options, key = lettered(item), letter_key(item)
    texts = {letter: option.text for letter, option in options.items()}
    choice = Choice(item.id, item.prompt, texts, key, chosen)
    if chosen is None:
        return Outcome(0, title, choice=choice)

    def explained(message: str, letter: str) -> Text:
        return join(say(message, letter=letter, option=texts[letter]), options[letter].explanation)

    family = options[chosen].family
    if family is None:
        return Outcome(1, title, remarks=(explained("quiz.chosen", chosen),), choice=choice)
    asked = say("quiz.asked", title=title, prompt=item.prompt)
    mistake = Mistake(family, join(asked, explained("quiz.chosen", chosen)), rank=NAMED)
    return Outcome(0, title, (mistake,), (explained("quiz.key", key),), choice=choice)
