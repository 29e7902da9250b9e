"""A class's traces take several times the room of its text, so they wait in a temporary file."""

import io
from dataclasses import dataclass, replace
from typing import IO

import numpy as np

from attention_grader.similar.passages import TRACE, Passage, Traces


def stored(passage: Passage, file: IO[bytes]) -> Passage:
    """The same passage, which reads its traces from the file whenever they are asked for."""
    content, start = passage.traces.tobytes(), file.seek(0, io.SEEK_END)
    file.write(content)
    return replace(passage, held=_InFile(file, start, len(content)))


@dataclass(slots=True)
class _InFile:
    file: IO[bytes]
    start: int
    size: int

    def __call__(self) -> Traces:
        self.file.seek(self.start)
        return np.frombuffer(self.file.read(self.size), TRACE)
