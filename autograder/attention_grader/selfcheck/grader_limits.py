"""Keeping the rerun from what the sandbox refuses: files, other programs and the network.

This is no confinement. It makes honest code fail here as it will there, and spares the student's
own files a second round of changes.
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

_REFUSED = {
    "subprocess.Popen",
    "os.system",
    "os.exec",
    "os.fork",
    "os.posix_spawn",
    "socket.connect",
}
_CHANGING = {"os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.truncate", "shutil.rmtree"}
_WRITING = os.O_WRONLY | os.O_RDWR


def keep_within(folder: Path, readable: Iterable[str]) -> None:
    own = [folder.resolve()]
    libraries = [*own, *(Path(path).resolve() for path in readable)]

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event in _REFUSED:
            raise PermissionError("grading allows no other program and no network")
        if (event == "open" or event in _CHANGING) and not isinstance(args[0], int):
            name = os.fsdecode(args[0])
            allowed = libraries if event == "open" and not args[2] & _WRITING else own
            if name != os.devnull and not any(map(Path(name).resolve().is_relative_to, allowed)):
                raise PermissionError(f"{name} is on your computer, and not there during grading")

    sys.addaudithook(audit)
