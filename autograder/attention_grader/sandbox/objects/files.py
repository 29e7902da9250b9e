"""Files that a test and a student's code both use, kept the same in their two folders."""

import contextlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from attention_grader.sandbox.objects.parts import as_words, from_words


class SharedFiles:
    """One side. Only these names are ever read or written, whatever the other side sends."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        # Each one's content as the other side knows it. None for a file that is not there.
        self._known: dict[str, bytes | None] = dict.fromkeys(names)
        self.names = self._known.keys()

    def add(self, names: Iterable[str]) -> None:
        for name in names:
            self._known.setdefault(name, None)

    def changes(self) -> list[tuple[str, Any]]:
        now = {name: _content(name) for name in self._known}
        changed = {name: content for name, content in now.items() if content != self._known[name]}
        self._known.update(now)
        return [(name, None if data is None else as_words(data)) for name, data in changed.items()]

    def take(self, changes: Sequence[tuple[str, Any]]) -> None:
        for name, words in changes:
            if name not in self._known:
                raise ValueError("not a file that the test names")
            content = self._known[name] = None if words is None else from_words(words)
            if content is None:
                Path(name).unlink(missing_ok=True)
            else:
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(content)


def _content(name: str) -> bytes | None:
    with contextlib.suppress(OSError):
        return Path(name).read_bytes()
    return None
