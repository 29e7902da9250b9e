"""Putting a forked process behind the strongest walls that this machine offers."""

import contextlib
import ctypes
import os
import resource
import signal
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import landlock
from landlock import FSAccess
from landlock.plumbing import get_restrict_self

from attention_grader.limits import RunLimits
from attention_grader.sandbox.confinement import jail, readable
from attention_grader.sandbox.confinement.syscalls import (
    compile_filter,
    loading,
    prctl,
    system_call,
)
from attention_grader.sandbox.extras import Extras

NOBODY = 65534
# With libraries each fork adds a rule. None can be taken out again, and each fork pays for all.
_FORKS_PER_RULESET = 100

_PR_SET_PDEATHSIG, _PR_SET_KEEPCAPS, _PR_SET_NO_NEW_PRIVS = 1, 8, 38
_CAPABILITY_VERSION, _CAP_DAC_OVERRIDE = 0x20080522, 1

_Step = Callable[[], object]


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
        self._rules = self._jail = None
        self._ruleset: landlock.Ruleset | None = None
        self._needs_to_pass_modes = False
        self._forks = 0
        python = readable.python_files(hidden, extras.readable + extras.metadata)
        if _has_landlock():
            listed = [*readable.standard_paths(), *readable.site_paths(), *extras.sites]
            self._rules = [*python, *readable.system_libraries(hidden)], listed
            needed = (*listed, str(home.parent))
            self._needs_to_pass_modes = not all(_open_to_all(Path(path)) for path in needed)
        elif self._is_root and jail.can_enter():
            self._jail = kept_jail or home
            jail.prepare(self._jail, python)
            self._jail.chmod(0o711)
        self.scratch = Path(tempfile.mkdtemp(prefix="scratch-", dir=self._jail or home))
        if self._is_root:
            home.chmod(0o711)
            os.chown(self.scratch, NOBODY, NOBODY)

    @property
    def scratch_inside(self) -> str:
        return f"/{self.scratch.name}" if self._jail else os.path.realpath(self.scratch)

    def steps(self) -> list[_Step]:
        """What confines the next fork for good, made ready here so that it has little to do."""
        if self._forks % _FORKS_PER_RULESET == 0:
            if self._ruleset:
                os.close(self._ruleset._fd)
            self._ruleset = _ruleset(*self._rules, self.scratch) if self._rules else None
            self._steps = list(self._each_step())
        self._forks += 1
        return self._steps

    def _each_step(self) -> Iterator[_Step]:
        yield partial(os.chdir, str(self.scratch))
        yield from self._resource_limits()
        yield _be_killed_first
        if self._jail:
            yield partial(os.chroot, str(self._jail))
        if self._is_root:
            yield from self._change_of_user()
        # After the change of user, which clears it.
        yield prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        yield prctl(_PR_SET_NO_NEW_PRIVS, 1)
        if ruleset := self._ruleset:
            if self._has_libraries:
                yield partial(ruleset.allow, readable.OWN_MAPS, rules=FSAccess.READ_FILE)
            yield partial(get_restrict_self(), ruleset._fd, 0)
            yield partial(os.close, ruleset._fd)
        yield loading(self._filter)

    def _resource_limits(self) -> Iterator[_Step]:
        mapped_pages = int(Path("/proc/self/statm").read_bytes().split()[0])
        for kind, most in (
            (resource.RLIMIT_AS, mapped_pages * resource.getpagesize() + self._limits.memory_bytes),
            (resource.RLIMIT_FSIZE, self._limits.file_bytes),
            (resource.RLIMIT_NOFILE, self._limits.open_files),
            (resource.RLIMIT_CORE, 0),
        ):
            ceiling = resource.getrlimit(kind)[1]
            allowed = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
            yield partial(resource.setrlimit, kind, (allowed, allowed))

    def _change_of_user(self) -> Iterator[_Step]:
        yield prctl(_PR_SET_KEEPCAPS, self._needs_to_pass_modes)
        yield partial(os.setgroups, [])
        yield partial(os.setresgid, NOBODY, NOBODY, NOBODY)
        yield partial(os.setresuid, NOBODY, NOBODY, NOBODY)
        if self._needs_to_pass_modes:
            # Python is under a private home. Landlock alone then decides which files open.
            kept = 1 << _CAP_DAC_OVERRIDE
            header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
            yield system_call("capset", header, (ctypes.c_uint32 * 6)(kept, kept))


def _be_killed_first() -> None:
    """If the machine runs out of memory, this process goes and the judge stays."""
    with contextlib.suppress(OSError):
        score = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
        try:
            os.write(score, b"1000")
        finally:
            os.close(score)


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


def _ruleset(readable_paths: list[Path], listed: list[str], scratch: Path) -> landlock.Ruleset:
    ruleset = landlock.Ruleset()
    for path in readable_paths:
        listing = FSAccess.READ_DIR if path.is_dir() else 0
        ruleset.allow(path, rules=FSAccess.READ_FILE | listing)
    # Importing lists these folders. That shows names, never contents.
    ruleset.allow(*listed, rules=FSAccess.READ_DIR)
    ruleset.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    # Not its parent, where one submission could leave a file for the next.
    ruleset.allow(scratch)
    return ruleset


def _open_to_all(path: Path) -> bool:
    real = path.resolve()
    return bool(real.stat().st_mode & 0o004) and all(
        up.stat().st_mode & 0o001 for up in real.parents
    )
