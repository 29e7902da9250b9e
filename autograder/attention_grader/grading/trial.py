"""Grading a build's own notebooks in a new process, as `grade` will grade the students'.

The build's process cannot: Otter has imported pandas there, and the course may require another.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from attention_grader.errors import ConfinementError, UserError
from attention_grader.grading.bundle import Bundle
from attention_grader.grading.engine import Engine
from attention_grader.grading.otter_tests.running import HandedOver
from attention_grader.intake.models import Notebook
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.stored import encode_stored


class _Request(Struct):
    bundle: Bundle
    files: dict[str, str]
    solution: Notebook
    others: tuple[Notebook, ...]
    learned: HandedOver


class _Reply(Struct):
    findings: list[Findings]
    learned: HandedOver


def try_notebooks(
    bundle: Bundle,
    files: Mapping[str, Path],
    solution: Notebook,
    others: Sequence[Notebook],
    learned: HandedOver,
) -> list[Findings]:
    """The solution's findings, then the others'. `learned` is filled as by `Engine.grade`."""
    paths = {name: str(path) for name, path in files.items()}
    search_path = os.pathsep.join(entry for entry in sys.path if Path(entry).is_absolute())
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder, "trial.json")
        exchange.write_bytes(encode_stored(_Request(bundle, paths, solution, (*others,), learned)))
        done = subprocess.run(
            [sys.executable, "-m", __name__, exchange],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": search_path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise UserError(f"The master's tests broke: {cause or 'their process was killed'}")
        reply = msgspec.json.decode(exchange.read_bytes(), type=_Reply)
    learned.update(reply.learned)
    return reply.findings


def _answer(request: _Request) -> _Reply:
    files = {name: Path(path) for name, path in request.files.items()}
    # Confined where that can be done, since a solution that needs the network must fail now.
    try:
        engine = Engine(request.bundle, files)
    except ConfinementError:
        engine = Engine(request.bundle, files, confined=False)
    with engine:
        solution = msgspec.structs.replace(request.solution, helpers=engine.workplace.handed_in)
        solved = engine.grade(solution, request.learned)
        return _Reply([solved, *map(engine.grade, request.others)], request.learned)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_bytes(encode_stored(_answer(msgspec.json.decode(path.read_bytes(), type=_Request))))
