"""How far a batch has got, in a terminal."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console

_Item = TypeVar("_Item")


def track(items: Iterable[_Item], title: str, count: int) -> Iterable[_Item]:
    console = Console()
    if not console.is_terminal:
        return items
    from rich import progress  # Slow to import, and of no use in a pipe.

    # No refreshing thread: a worker forked while it held a lock would never get that lock.
    return progress.track(items, title, count, auto_refresh=False, console=console, transient=True)
