"""Lists as a sentence gives them."""

from collections.abc import Iterable

from attention_grader.authoring import Text


def positions(numbers: Iterable[int]) -> Text:
    words = [str(number) for number in sorted({int(number) for number in numbers})]
    return Text(en=", ".join(words), zh="、".join(words))
