"""The sandbox as the judge uses it: proved once, then one fresh process for each notebook."""

import contextlib
import dataclasses
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import TypeVar

import attention_grader
from attention_grader.errors import ConfinementError, UserError
from attention_grader.limits import RunLimits
from attention_grader.sandbox import wire
from attention_grader.sandbox.child import Child
from attention_grader.sandbox.clock import Clock
from attention_grader.sandbox.extras import Extras
from attention_grader.sandbox.launch import SandboxError, ZygoteProcess
from attention_grader.sandbox.session import Session
from attention_grader.sandbox.values import Packer
from attention_grader.sandbox.watchdog import Allowance, StoppedError

_PACKAGE = Path(attention_grader.__file__).parent
_SHARED_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm")
_UNCONFINED = "Student code cannot be confined on this machine: {}."

_Result = TypeVar("_Result")


class Sandbox:
    """`hidden` names what student code must not read, beyond this package, for the probe to try.

    `precompiled_cells` are compiled once for all notebooks. A `zygote` that was started earlier
    saves waiting for its imports. `jail` is where a chroot, if one is needed, may be kept.
    `meanwhile` is called while the zygote sets itself up.
    """

    def __init__(
        self,
        *,
        confined: bool = True,
        hidden: Sequence[Path] = (),
        precompiled_cells: Sequence[str] = (),
        limits: RunLimits = RunLimits(),  # noqa: B008
        zygote: ZygoteProcess | None = None,
        jail: Path | None = None,
        clock: Clock = Clock(),  # noqa: B008
        extras: Extras = Extras(),  # noqa: B008
        meanwhile: Callable[[], object] | None = None,
    ) -> None:
        self._clock = clock
        self.limits = extras.widened(limits)
        self._confined = confined
        self._hidden = [os.path.abspath(path) for path in (_PACKAGE, *hidden)]  # noqa: PTH100
        self._settings = {
            "confined": confined,
            "hidden": self._hidden,
            "precompiled_cells": list(precompiled_cells),
            "limits": dataclasses.asdict(self.limits),
            "extras": dataclasses.asdict(extras),
            "jail": jail and str(jail),
        }
        self._session: Session | None = None
        self._zygote = zygote or ZygoteProcess()
        try:
            self._prepare(meanwhile)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._zygote.close()

    def examine(
        self,
        cells: Mapping[int, str],
        helpers: Mapping[str, bytes],
        watched: Sequence[str],
        judge: Callable[[Session], _Result],
        *,
        started_s: float,
        otter: wire.OtterPlan | None = None,
    ) -> _Result:
        """What `judge` makes of a notebook, without waiting for one endless function many times.

        The first try stops each statement that stays in a watched function. That stands if the
        function then uses up the time of one of the judge's calls. If not, it is done again.
        An Otter course has no first try, since its functions may well be slow.
        """
        if otter:
            with self.run(cells, helpers, watched, started_s=started_s, otter=otter) as only:
                return judge(only)
        with self.run(cells, helpers, watched, started_s=started_s, first_try=True) as first:
            result = judge(first)
            if first.machine_fault or not first.stopped_too_early:
                return result
        with self.run(cells, helpers, watched, started_s=started_s, endless=first.endless) as last:
            return judge(last)

    @contextlib.contextmanager
    def run(
        self,
        cells: Mapping[int, str],
        helpers: Mapping[str, bytes] | None = None,
        watched: Sequence[str] = (),
        *,
        started_s: float | None = None,
        first_try: bool = False,
        endless: Set[str] = frozenset(),
        otter: wire.OtterPlan | None = None,
    ) -> Iterator[Session]:
        """Run code cells, given by their numbers, one notebook at a time. See `Session`."""
        if self._session:
            raise SandboxError("a sandbox runs one notebook at a time")
        self.revive()
        session = self._session = Session(
            self._zygote,
            self.limits,
            _request(cells, helpers or {}, watched, otter),
            self._clock,
            started_s=self._clock.now_s() if started_s is None else started_s,
            first_try=first_try,
            endless=endless,
        )
        try:
            session.start()
            yield session
        finally:
            self._session = None
            session.close()

    def revive(self) -> None:
        """Start another zygote if this one has gone."""
        if not self._zygote.is_alive:
            self._zygote.close()
            self._zygote = ZygoteProcess()
            self._prepare()

    def _prepare(self, meanwhile: Callable[[], object] | None = None) -> None:
        require_system(confined=self._confined)
        self._zygote.configure(self._settings)
        if meanwhile:
            meanwhile()
        if not self._confined:
            self._zygote.wait_until_ready()
        elif reason := self._confine():
            raise ConfinementError(_UNCONFINED.format(reason))

    def _confine(self) -> str | None:
        """What stands in the way, if anything."""
        try:
            self._zygote.wait_until_ready()
            breaches = self._probe()
        except SandboxError as error:
            return str(error)
        except StoppedError:
            return "the system refused to set up the sandbox"
        return "; ".join(f"it {breach}" for breach in breaches[:3]) or None

    def _probe(self) -> list[str]:
        files = [str(_PACKAGE / "__init__.py"), *self._hidden[1:]]
        folders = list(dict.fromkeys([tempfile.gettempdir(), *_SHARED_FOLDERS, *self._hidden]))
        time_s = self.limits.total_s
        allowance = Allowance(time_s, time_s, time_s, self._clock.now_s() + self.limits.deadline_s)
        with contextlib.closing(Child(self._zygote, self.limits, self._clock)) as child:
            request = wire.CheckConfinement(files, folders, os.getpid())
            breaches = child.ask(lambda _: request, lambda message, _: message, allowance)
        assert isinstance(breaches, wire.Breaches)
        return breaches.found


def require_system(*, confined: bool) -> None:
    """The refusals that need no trial."""
    if confined and sys.platform != "linux":
        raise ConfinementError(_UNCONFINED.format("this is not Linux"))
    if not hasattr(os, "fork"):
        raise UserError("Notebooks cannot be run on Windows itself. Run this in WSL 2.")


def readable_bytes(cells: Mapping[int, str], helpers: Mapping[str, bytes]) -> bytes:
    """All of a submission that its own code can read, down to cell numbers and file names."""
    return wire.frame(_request(cells, helpers, ()), Packer())


def _request(
    cells: Mapping[int, str],
    helpers: Mapping[str, bytes],
    watched: Sequence[str],
    otter: wire.OtterPlan | None = None,
) -> wire.Run:
    return wire.Run(dict(cells), dict(sorted(helpers.items())), list(watched), otter=otter)
