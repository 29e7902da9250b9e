"""Trying, from inside the walls, each thing that student code must not be able to do."""

import functools
import importlib
import os
import socket
from collections.abc import Callable
from pathlib import Path


def breaches(
    files: list[str], folders: list[str], judge_pid: int, libraries: list[str]
) -> list[str]:
    """What succeeded though it must not, and what failed though it must work."""
    forbidden: dict[str, Callable[[], object]] = {
        "open a socket": lambda: socket.socket().close(),
        "start a process": _fork,
        "signal the grader": lambda: os.kill(judge_pid, 0),
        "inspect the grader": Path(f"/proc/{judge_pid}/environ").read_bytes,
        **{f"read {path}": functools.partial(_read, path) for path in files},
        **{f"write in {path}": functools.partial(_write_in, path) for path in folders},
    }
    needed: dict[str, Callable[[], object]] = {
        "import from Python's own folder": lambda: importlib.import_module("colorsys"),
        "write in its scratch folder": lambda: _write_in("."),
        **{f"read {path}": functools.partial(_read, path) for path in libraries},
    }
    return [f"can {what}" for what, attempt in forbidden.items() if _succeeds(attempt)] + [
        f"cannot {what}" for what, attempt in needed.items() if not _succeeds(attempt)
    ]


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except (OSError, ImportError):
        return False
    return True


def _fork() -> None:
    if child := os.fork():
        os.waitpid(child, 0)
    else:
        os._exit(0)


def _read(path: str) -> None:
    os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))


def _write_in(folder: str) -> None:
    path = Path(folder, f".attention-grader-probe-{os.getpid()}")
    path.touch(exist_ok=False)
    path.unlink()
