"""What is compared: a passage of a student's work, and the traces that a copy of it would keep."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from attention_grader.text import Text

Kind = Literal["code", "wording", "typo", "mistake", "cell_id"]
# A key that a copy would have too, its weight, where it starts and ends in the text, and whether it
# is a part: one operation or two words. Other traces are of parts that were put together.
Trace = tuple[int, float, int, int, bool]
Span = tuple[int, int]
Traces = NDArray[np.void]

TRACE = np.dtype(
    [("key", "i8"), ("weight", "f4"), ("start", "i4"), ("end", "i4"), ("is_part", "?")]
)


@dataclass(frozen=True, eq=False, slots=True)
class Passage:
    """A function, an answer or the like, as one kind of evidence sees it."""

    kind: Kind
    title: Text
    text: str
    # Its traces, or what fetches them.
    held: Traces | Callable[[], Traces]
    is_code: bool = False
    # Where the text is prose: all of an answer, but only the comments and strings of code.
    prose: Sequence[Span] = ()
    # For what the grader found, which is shown once and in the reader's language.
    found: Text | None = None

    @property
    def traces(self) -> Traces:
        return self.held() if callable(self.held) else self.held

    def stretches(self, keys: NDArray[np.int64]) -> list[Span]:
        """The parts of the text that have these traces."""
        traces = self.traces
        traces = traces[np.isin(traces["key"], keys)]
        return _merged(zip(traces["start"].tolist(), traces["end"].tolist(), strict=True))


def _merged(spans: Iterable[Span]) -> list[Span]:
    found: list[Span] = []
    for start, end in sorted(spans):
        if found and start <= found[-1][1]:
            found[-1] = (found[-1][0], max(end, found[-1][1]))
        else:
            found.append((start, end))
    return found


def packed(traces: Iterable[Trace]) -> Traces:
    return np.array(list(traces), TRACE)


def joined(traces: Iterable[Traces]) -> Traces:
    return np.concatenate([packed(()), *traces])


def keys_of(passages: Iterable[Passage]) -> NDArray[np.int64]:
    keys: NDArray[np.int64] = np.unique(joined(passage.traces for passage in passages)["key"])
    return keys


def titled(name: str) -> Text:
    return Text(en=name, zh=name)
