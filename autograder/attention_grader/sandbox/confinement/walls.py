"""Putting a forked process behind the strongest walls that this machine offers."""

import contextlib
import ctypes
import os
import resource
import signal
import tempfile
from io import FileIO
from pathlib import Path

import landlock
from landlock import FSAccess

from attention_grader.limits import RunLimits
from attention_grader.sandbox.confinement import jail, readable
from attention_grader.sandbox.confinement.syscalls import LIBC, compile_filter, load_filter, prctl
from attention_grader.sandbox.extras import Extras

NOBODY = 65534
# A rule cannot be taken out of a ruleset, and each fork pays for all that it holds.
_SCRATCHES_PER_RULESET = 100

_PR_SET_PDEATHSIG, _PR_SET_KEEPCAPS = 1, 8
_CAPABILITY_VERSION, _CAP_DAC_OVERRIDE = 0x20080522, 1


class Walls:
    """Files are guarded by Landlock; failing that, for root, by a chroot or file modes alone.

    Whether that is enough is for the probe to say. `home` is private to one zygote, which runs
    one submission at a time; `kept_jail` is a folder where the chroot may stay between runs.
    """

    def __init__(
        self,
        home: Path,
        hidden: list[Path],
        limits: RunLimits,
        kept_jail: Path | None,
        extras: Extras,
    ) -> None:
        self._limits = limits
        self._is_root = _can_become_nobody(home)
        self._has_libraries = bool(extras.modules)
        self._filter = compile_filter(for_libraries=self._has_libraries)
        self._ruleset = self._jail = None
        self._needs_to_pass_modes = False
        self._home = home
        self._scratches = 0
        python = readable.python_files(hidden, extras.readable + extras.metadata)
        if _has_landlock():
            listed = [*readable.standard_paths(), *readable.site_paths(), *extras.sites]
            self._rules = [*python, *readable.system_libraries(hidden)], listed
            self._ruleset = _ruleset(*self._rules)
            needed = (*listed, str(home.parent))
            self._needs_to_pass_modes = not all(_open_to_all(Path(path)) for path in needed)
        elif self._is_root and jail.can_enter():
            self._jail = kept_jail or home
            jail.prepare(self._jail, python)
            self._jail.chmod(0o711)
        if self._is_root:
            home.chmod(0o711)

    def make_scratch(self) -> Path:
        scratch = Path(tempfile.mkdtemp(prefix="scratch-", dir=self._jail or self._home))
        if self._is_root:
            os.chown(scratch, NOBODY, NOBODY)
        self._scratches += 1
        if self._ruleset:
            if self._scratches % _SCRATCHES_PER_RULESET == 0:
                old, self._ruleset = self._ruleset, _ruleset(*self._rules)
                os.close(old._fd)
            # Not its parent, where one submission could leave a file for the next.
            self._ruleset.allow(scratch)
        return scratch

    def enter(self, scratch: Path) -> None:
        """Confine this process for good, with `scratch` as its working folder."""
        os.chdir(scratch)
        self._limit_resources()
        with contextlib.suppress(OSError), FileIO("/proc/self/oom_score_adj", "w") as score:
            # If the machine runs out of memory, this process goes and the judge stays.
            score.write(b"1000")
        if self._jail:
            os.chroot(self._jail)
        if self._is_root:
            self._become_nobody()
        # After the change of user, which clears it.
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if self._ruleset:
            if self._has_libraries:
                self._ruleset.allow(readable.OWN_MAPS, rules=FSAccess.READ_FILE)
            self._ruleset.apply()
            os.close(self._ruleset._fd)
        load_filter(self._filter)

    def _limit_resources(self) -> None:
        with FileIO("/proc/self/statm") as sizes:
            mapped_pages = int(sizes.readall().split()[0])
        for kind, most in (
            (resource.RLIMIT_AS, mapped_pages * resource.getpagesize() + self._limits.memory_bytes),
            (resource.RLIMIT_FSIZE, self._limits.file_bytes),
            (resource.RLIMIT_NOFILE, self._limits.open_files),
            (resource.RLIMIT_CORE, 0),
        ):
            ceiling = resource.getrlimit(kind)[1]
            allowed = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
            resource.setrlimit(kind, (allowed, allowed))

    def _become_nobody(self) -> None:
        prctl(_PR_SET_KEEPCAPS, self._needs_to_pass_modes)
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        os.setresuid(NOBODY, NOBODY, NOBODY)
        if self._needs_to_pass_modes:
            # Python is under a private home. Landlock alone then decides which files open.
            kept = 1 << _CAP_DAC_OVERRIDE
            header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
            if LIBC.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
                raise OSError(ctypes.get_errno(), "capset failed")


def _can_become_nobody(home: Path) -> bool:
    """Not so for the root of a user namespace that maps no other user."""
    owner = home.stat()
    try:
        os.chown(home, NOBODY, NOBODY)
    except OSError:
        return False
    os.chown(home, owner.st_uid, owner.st_gid)
    return os.geteuid() == 0


def _has_landlock() -> bool:
    try:
        return bool(landlock.landlock_abi_version() > 0)
    except landlock.LandlockError:
        return False


def _ruleset(readable_paths: list[Path], listed: list[str]) -> landlock.Ruleset:
    ruleset = landlock.Ruleset()
    for path in readable_paths:
        listing = FSAccess.READ_DIR if path.is_dir() else 0
        ruleset.allow(path, rules=FSAccess.READ_FILE | listing)
    # Importing lists these folders. That shows names, never contents.
    ruleset.allow(*listed, rules=FSAccess.READ_DIR)
    ruleset.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    return ruleset


def _open_to_all(path: Path) -> bool:
    real = path.resolve()
    return bool(real.stat().st_mode & 0o004) and all(
        up.stat().st_mode & 0o001 for up in real.parents
    )
