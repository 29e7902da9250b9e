"""Run a command, as root, with only file modes to guard files: `python with_file_modes.py COMMAND`.

The modes are those of the Gradescope image: Python is open to all, the grader's package is closed,
and only root writes in the shared folders. They exist in this command's mount namespace alone.
"""

import contextlib
import ctypes
import errno
import os
import sys
from pathlib import Path

import pyseccomp

import attention_grader

LIBC = ctypes.CDLL(None, use_errno=True)
CLONE_NEWNS, MS_BIND, MS_REC, MS_PRIVATE = 0x20000, 0x1000, 0x4000, 0x40000


def mount(source, target, kind=b"", flags=0, options=""):
    names = os.fsencode(source), os.fsencode(target)
    if LIBC.mount(*names, kind, ctypes.c_ulong(flags), options.encode()):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(target))


def show_with_mode(folder, mode):
    """Cover the folder with a new one that holds the same entries."""
    descriptor = os.open(folder, os.O_RDONLY)
    mount("tmpfs", folder, b"tmpfs", options=f"mode={mode:o}")
    for entry in Path(f"/proc/self/fd/{descriptor}").iterdir():
        shown = folder / entry.name
        # Other programs' temporary files come and go.
        with contextlib.suppress(FileNotFoundError):
            if entry.is_symlink():
                shown.symlink_to(entry.readlink())
            else:
                shown.mkdir() if entry.is_dir() else shown.touch()
                mount(entry, shown, flags=MS_BIND | MS_REC)


if LIBC.unshare(CLONE_NEWNS):
    raise OSError(ctypes.get_errno(), "unshare failed")
mount("none", "/", flags=MS_REC | MS_PRIVATE)
pythons = (Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix))
closed = {up for python in pythons for up in python.parents if not up.stat().st_mode & 0o001}
for folder in sorted(closed | {Path("/tmp"), Path("/var/tmp"), Path("/dev/shm")}):
    show_with_mode(folder, 0o755)
show_with_mode(Path(attention_grader.__file__).parent, 0o700)

rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.add_rule(pyseccomp.ERRNO(errno.EPERM), "chroot")
rules.load()
os.execvp(sys.argv[1], sys.argv[1:])
