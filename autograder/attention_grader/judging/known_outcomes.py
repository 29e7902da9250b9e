"""Outcomes of quiz items, shapes and derivations, kept for the next who answers the very same."""

from collections.abc import Callable, Sequence

from attention_grader.sandbox import wire
from attention_grader.sandbox.calls import Student, TooLargeError
from attention_grader.sandbox.values import Packer
from attention_grader.scoring.findings import Outcome

_MOST_KEPT = 512
_MOST_BYTES = 4096


class KnownOutcomes:
    """For one paper."""

    def __init__(self) -> None:
        self._kept: dict[bytes, dict[str, Outcome]] = {}

    def of(
        self, student: Student, names: Sequence[str], mark: Callable[[], dict[str, Outcome]]
    ) -> dict[str, Outcome]:
        """What `mark` makes of the answers of these names."""
        values = {name: (found := student.binding(name)) and found.value for name in names}
        packer = Packer()
        try:
            key = wire.content(wire.Arguments.pack(packer, (), values), packer.arrays)
        except TooLargeError:
            return mark()
        if known := self._kept.get(key):
            return known
        outcomes = mark()
        # A problem of form names a cell of this one notebook.
        is_general = all(name in outcomes and not outcomes[name].form_problem for name in names)
        if is_general and len(key) <= _MOST_BYTES:
            if len(self._kept) >= _MOST_KEPT:
                self._kept.clear()
            self._kept[key] = outcomes
        return outcomes
