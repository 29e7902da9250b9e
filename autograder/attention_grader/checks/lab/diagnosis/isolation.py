"""Telling attention's own mistakes from those that it inherits from faulty helpers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

from attention_grader.checks.lab.cases import MASK, SOFTMAX, Case
from attention_grader.checks.lab.diagnosis.attention import (
    MISREAD_MINUS_INFINITY,
    diagnose_attention,
)
from attention_grader.checks.lab.diagnosis.causes import Cause
from attention_grader.checks.lab.observe import Seen, Subject
from attention_grader.checks.lab.solutions import Function
from attention_grader.scoring.findings import UNKNOWN_FAMILY

# What a helper's mistake can look like in attention, by its key, or its family, or the helper.
ECHOES = {
    "softmax-formula.exponent": ("softmax-", "scale"),
    "interface.unwritten": ("interface.raises", "interface.result", "mask-application"),
    "interface.mask_type": ("mask-application",),
    "interface.changes_input": ("interface",),
    "softmax-unstable": ("softmax-unstable", *MISREAD_MINUS_INFINITY.values()),
    "mask-shape": ("mask-shape", "mask-application"),
    "hard-coded": ("softmax-", "mask-", "interface", "hard-coded"),
    SOFTMAX: ("softmax-", "mask-shape.other", *MISREAD_MINUS_INFINITY.values()),
    MASK: ("mask-",),
}


class Explanation(NamedTuple):
    causes: list[Cause]
    # Attention as it was when these were seen.
    subject: Subject


@dataclass
class Isolation:
    """Attention is run again with the oracle in place of faulty helpers, for diagnosis alone."""

    subject: Subject
    seen: Sequence[Seen]
    example: Case
    helper_causes: Mapping[str, Sequence[Cause]]
    stand_ins: Mapping[str, Function]
    # Attention may hold a helper under another name, where no replacement reaches it.
    _reached: set[str] = field(default_factory=set)

    def explain(self) -> Explanation:
        """The fewest causes win, since attention may make up for a helper and need its fault."""
        best = self._replacing(list(self.helper_causes))
        for kept in self._choices():
            if not best.causes or best.subject.stopped:
                break
            other = self._replacing([name for name in self.helper_causes if name not in kept])
            if len(other.causes) < len(best.causes) and not self._echoes(other.causes, kept):
                best = other
        return best

    def _choices(self) -> Iterator[tuple[str, ...]]:
        for count in range(1, len(self._reached) + 1):
            yield from combinations(sorted(self._reached), count)

    def _replacing(self, helpers: Sequence[str]) -> Explanation:
        subject, seen = self.subject, self.seen
        if helpers:
            stand_ins = {name: partial(self._stand_in, name) for name in helpers}
            subject = replace(subject, replacing=stand_ins)
            seen = subject.observe([one.case for one in seen])
        causes = [] if subject.stopped else diagnose_attention(seen, subject, self.example)
        echoes = self._echoes(
            causes, [name for name in self.helper_causes if name not in self._reached]
        )
        return Explanation([cause for cause in causes if cause not in echoes], subject)

    def _stand_in(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        self._reached.add(name)
        return self.stand_ins[name](*args, **kwargs)

    def _echoes(self, causes: Sequence[Cause], helpers: Sequence[str]) -> list[Cause]:
        originals = [cause for name in helpers for cause in self.helper_causes[name]]
        return [cause for cause in causes if any(_may_echo(cause, other) for other in originals)]


def _may_echo(cause: Cause, original: Cause) -> bool:
    helper, failure = original.seen.case.function, cause.seen.failure
    if failure and helper in (failure.function, failure.missing_name):
        return True
    if cause.family == UNKNOWN_FAMILY or cause.key == original.key:
        return True
    looks = ECHOES.get(original.key) or ECHOES.get(original.family) or ECHOES[helper]
    return cause.key.startswith(looks)
