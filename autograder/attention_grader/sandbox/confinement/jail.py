"""For root without Landlock: a root folder that holds only what student code may read."""

import contextlib
import os
import re
import shutil
import stat
import subprocess
from pathlib import Path

from attention_grader.sandbox.confinement.readable import LOADER_CACHE, OWN_MAPS

_SHARED_OBJECT = re.compile(r"\.so(\.\d+)*$")
# In what `ldd` prints: "libz.so.1 => /lib/libz.so.1 (0x00007f)".
_LIBRARY_PATH = re.compile(r"(?:=> |^\t)(/.*) \(0x[0-9a-f]+\)$", re.MULTILINE)
_COMPLETE = "complete"


def can_enter() -> bool:
    try:
        os.chroot("/")
    except PermissionError:
        return False
    return True


def prepare(jail: Path, readable: list[Path]) -> None:
    """Mirror each path, and what it links to, at its own place under `jail`. Once is enough."""
    if (jail / _COMPLETE).exists():
        return
    for path in (*readable, *_linked_libraries(readable)):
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
    # Empty will do, since every pool has one thread as it is.
    maps = jail / OWN_MAPS.lstrip("/")
    maps.parent.mkdir(parents=True, exist_ok=True)
    maps.touch()
    (jail / _COMPLETE).touch()


def _linked_libraries(readable: list[Path]) -> list[Path]:
    """The system's libraries that the extension modules need, and the loader's list of them."""
    files = (file for path in readable for file in (path, *path.rglob("*.so*")))
    modules = [file for file in files if _SHARED_OBJECT.search(file.name)]
    listing = subprocess.run(["ldd", *modules], capture_output=True, check=False).stdout
    names = {*map(os.path.normpath, _LIBRARY_PATH.findall(os.fsdecode(listing))), LOADER_CACHE}
    return [path for path in map(Path, sorted(names)) if path.exists()]


def _link(source: str | Path, target: str | Path) -> None:
    try:
        os.link(os.path.realpath(source), target)
    except FileExistsError:
        pass
    except OSError:
        shutil.copy2(source, target)
