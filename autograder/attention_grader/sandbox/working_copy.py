"""A copy of data files that anyone may change, and that is put back as it was for the next."""

import mmap
import os
import shutil
import stat
import subprocess
from collections.abc import Sequence
from pathlib import Path

# The copies are dated to this day in 2000, so that even a write in the same instant shows.
_LONG_AGO_S = 946_684_800


class WorkingCopy:
    """Only what has changed is copied again, so a large file costs one `stat` for each user.

    `folder` gets the contents of all the `sources` that exist, under its own owner.
    """

    def __init__(self, sources: Sequence[Path], folder: Path) -> None:
        self.folder = folder
        # By the path of its copy. A folder comes before what it holds.
        self._originals = {
            str(folder / path.relative_to(source)): path
            for source in sources
            for path in sorted(source.rglob("*"))
        }
        self._as_made: dict[str, tuple[int, ...]] = {}
        folder.mkdir(exist_ok=True)
        self._owner = folder.stat()
        self._sees_every_write = bool(self._originals) and _dates_mapped_writes(folder)

    def restore(self) -> Path:
        intact: set[str] = set()
        if not os.access(self.folder, os.R_OK | os.W_OK | os.X_OK):
            # Code that runs unconfined can remove or close its own working folder.
            remove_folder(self.folder)
            self.folder.mkdir()
        self._clear(str(self.folder), intact)
        for copy, original in self._originals.items():
            if copy not in intact:
                self._make(Path(copy), original)
        return self.folder

    def _clear(self, folder: str, intact: set[str]) -> None:
        with os.scandir(folder) as listing:
            entries = list(listing)
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            is_same = self._as_made.get(entry.path) == _state(entry.stat(follow_symlinks=False))
            if is_same and (is_folder or self._sees_every_write):
                intact.add(entry.path)
                if is_folder:
                    self._clear(entry.path, intact)
            elif is_folder:
                remove_folder(Path(entry.path))
            else:
                Path(entry.path).unlink()

    def _make(self, copy: Path, original: Path) -> None:
        if original.is_dir():
            copy.mkdir()
        else:
            shutil.copyfile(original, copy)
            os.utime(copy, (_LONG_AGO_S, _LONG_AGO_S))
        if self._owner.st_uid != copy.stat().st_uid:
            os.chown(copy, self._owner.st_uid, self._owner.st_gid)
        self._as_made[str(copy)] = _state(copy.lstat())


def _state(status: os.stat_result) -> tuple[int, ...]:
    if stat.S_ISDIR(status.st_mode):
        return status.st_mode, status.st_uid
    return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _dates_mapped_writes(folder: Path) -> bool:
    """A file system in memory does not, so there every file is copied every time."""
    trial = folder / "trial"
    trial.write_bytes(b"0")
    os.utime(trial, (_LONG_AGO_S, _LONG_AGO_S))
    try:
        with trial.open("r+b") as file, mmap.mmap(file.fileno(), 1) as mapped:
            mapped[0] += 1
        return trial.stat().st_mtime != _LONG_AGO_S
    except OSError:
        return False
    finally:
        trial.unlink()


def remove_folder(folder: Path) -> None:
    try:
        folder.rmdir()
    except OSError:
        # Unlike shutil, these cope with any depth and with folders made unreadable.
        if os.geteuid() != 0:
            subprocess.run(["chmod", "-R", "u+rwx", folder], check=False)
        subprocess.run(["rm", "-rf", folder], check=False)
