"""Something to tell a student, before it is put into a language."""

from collections.abc import Mapping

_SENTENCES = "sentences"


class Phrase:
    """A message's key and the values of its placeholders.

    A value that is a `Phrase` stands for its own message, and a tuple for a list of its parts.
    """

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and (self.key, self.values) == (other.key, other.values)

    def __hash__(self) -> int:
        return hash((self.key, *self.values.values()))

    def worded(self, messages: Mapping[str, str]) -> str:
        separator = messages["between.sentences" if self.key == _SENTENCES else "between.items"]

        def text(value: object) -> str:
            if isinstance(value, tuple):
                return separator.join(map(text, value))
            return value.worded(messages) if isinstance(value, Phrase) else str(value)

        values = {name: text(value) for name, value in self.values.items()}
        return values["parts"] if self.key == _SENTENCES else messages[self.key].format_map(values)


def sentences(*parts: Phrase | None) -> Phrase:
    return Phrase(_SENTENCES, parts=tuple(filter(None, parts)))
