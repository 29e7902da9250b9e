"""For root without Landlock: a root folder that holds only what student code may read."""

import contextlib
import importlib
import os
import shutil
import stat
from pathlib import Path

# The jail holds no system libraries, so the modules that link to one are loaded before entry.
_LINKED_MODULES = "zlib bz2 lzma hashlib decimal pyexpat uuid sqlite3 ssl".split()  # noqa: SIM905
_COMPLETE = "complete"


def can_enter() -> bool:
    try:
        os.chroot("/")
    except PermissionError:
        return False
    return True


def prepare(jail: Path, readable: list[Path]) -> None:
    """Mirror each path at its own place under `jail`, unless an earlier run has."""
    for name in _LINKED_MODULES:
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    if (jail / _COMPLETE).exists():
        return
    for path in readable:
        mirrored = jail / path.relative_to("/")
        mirrored.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(
                path,
                mirrored,
                copy_function=_link,
                ignore_dangling_symlinks=True,
                dirs_exist_ok=True,
            )
        else:
            _link(path, mirrored)
    (jail / "dev").mkdir(exist_ok=True)
    with contextlib.suppress(PermissionError, FileExistsError):
        os.mknod(jail / "dev/null", stat.S_IFCHR, Path(os.devnull).stat().st_rdev)
        (jail / "dev/null").chmod(0o666)
    (jail / _COMPLETE).touch()


def _link(source: str | Path, target: str | Path) -> None:
    try:
        os.link(os.path.realpath(source), target)
    except FileExistsError:
        pass
    except OSError:
        shutil.copy2(source, target)
