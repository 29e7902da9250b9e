"""The computed quiz items, one file for each topic. Their wording is in messages.yaml."""

from attention_grader.authoring import ComputedItem
from solutions.quiz import block, embedding, heads, roles, scores


def computed_items() -> list[ComputedItem]:
    return [*embedding.ITEMS, *roles.ITEMS, *scores.ITEMS, *heads.ITEMS, *block.ITEMS]
