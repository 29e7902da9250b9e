"""The errors that commands show without a traceback."""

import contextlib
from collections.abc import Iterable, Iterator


class UserError(Exception):
    """A wrong call or unusable input. The message names the cause and the fix."""


class ConfinementError(UserError):
    """Student code cannot be confined on this machine. The message is the cause alone."""


class Problems:
    """Gathers all that is wrong with an input, so that one run reports it all."""

    def __init__(self) -> None:
        self._lines: dict[str, None] = {}

    def add(self, *problems: UserError | str) -> None:
        for problem in problems:
            self._lines.update(dict.fromkeys(str(problem).splitlines()))

    @contextlib.contextmanager
    def noting(self) -> Iterator[None]:
        """A `UserError` ends only this block."""
        try:
            yield
        except UserError as error:
            self.add(error)

    def stop_if_any(self) -> None:
        if self._lines:
            raise UserError("\n".join(self._lines))


def refuse(problems: Iterable[UserError | str]) -> None:
    """Raise one `UserError` with a line for each of these, if there are any."""
    gathered = Problems()
    gathered.add(*problems)
    gathered.stop_if_any()
