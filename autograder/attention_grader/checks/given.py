"""The numbers and quiz items of one variant. Keys are computed from these."""

from msgspec import Struct

from attention_grader.text import Text

Matrix = tuple[tuple[float, ...], ...]


class Sizes(Struct, frozen=True):
    B: int
    Tq: int
    Tk: int
    H: int
    D: int

    @property
    def C(self) -> int:
        return self.H * self.D


class TwoTokens(Struct, frozen=True):
    """Two rows each. D is the width of Q and K."""

    Q: Matrix
    K: Matrix
    V: Matrix


class Option(Struct, frozen=True, forbid_unknown_fields=True):
    """A wrong option names the family of its misconception; the right one has none."""

    text: Text
    explanation: Text
    family: str | None = None


class Item(Struct, frozen=True, forbid_unknown_fields=True):
    """A multiple-choice item. Its options are in the order shown: A, B, C, D."""

    id: str
    prompt: Text
    options: tuple[Option, ...]


class Given(Struct, frozen=True):
    sizes: Sizes
    tokens: TwoTokens
    # By answer name: `quiz_1` to `quiz_5`, and `hand_counterfactual`.
    items: dict[str, Item]


# Variant 0: the numbers of the chapter's review page, which also prints their answers.
PAGE_SIZES = Sizes(B=2, Tq=6, Tk=5, H=3, D=4)
PAGE_TOKENS = TwoTokens(Q=((1, 0), (0, 1)), K=((1, 0), (0, 1)), V=((2, 0), (0, 4)))
