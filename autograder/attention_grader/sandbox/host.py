"""The sandbox as the judge uses it: proved once, then one fresh process for each notebook."""

import contextlib
import dataclasses
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import attention_grader
from attention_grader.errors import UserError
from attention_grader.limits import RunLimits
from attention_grader.sandbox import wire
from attention_grader.sandbox.child import Child
from attention_grader.sandbox.launch import SandboxError, ZygoteProcess
from attention_grader.sandbox.session import Session
from attention_grader.sandbox.watchdog import Budget, StoppedError

_PACKAGE = Path(attention_grader.__file__).parent
_SHARED_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm")


class UnconfinedError(UserError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Student code cannot be confined on this machine: {reason}.\n"
            "Grade on Linux 5.13 or later with Landlock and libseccomp (on Windows, in WSL 2), "
            "or as root in a container. For notebooks that you trust, add --trust-submissions."
        )


class Sandbox:
    """`hidden` names what student code must not read, beyond this package, for the probe to try.

    `familiar` cells are compiled once for all notebooks. A `zygote` that was started earlier
    saves waiting for its imports. `jail` is where a chroot, if one is needed, may be kept.
    """

    def __init__(
        self,
        *,
        confined: bool = True,
        hidden: Sequence[Path] = (),
        familiar: Sequence[str] = (),
        limits: RunLimits = RunLimits(),  # noqa: B008
        zygote: ZygoteProcess | None = None,
        jail: Path | None = None,
    ) -> None:
        self.limits = limits
        self._confined = confined
        self._hidden = [os.path.abspath(path) for path in (_PACKAGE, *hidden)]  # noqa: PTH100
        self._settings = {
            "confined": confined,
            "hidden": self._hidden,
            "familiar": list(familiar),
            "limits": dataclasses.asdict(limits),
            "jail": jail and str(jail),
        }
        self._session: Session | None = None
        self._zygote = zygote or ZygoteProcess()
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._zygote.close()

    @contextlib.contextmanager
    def run(
        self,
        cells: Mapping[int, str],
        helpers: Mapping[str, bytes] | None = None,
        watched: Sequence[str] = (),
    ) -> Iterator[Session]:
        """Run code cells, given by their numbers. One notebook at a time."""
        if self._session:
            raise SandboxError("a sandbox runs one notebook at a time")
        if not self._zygote.is_alive:
            self._zygote.close()
            self._zygote = ZygoteProcess()
            self._prepare()
        request = wire.Run(dict(cells), dict(helpers or {}), list(watched))
        session = self._session = Session(self._zygote, self.limits, request)
        try:
            session.start()
            yield session
        finally:
            self._session = None
            session.close()

    def _prepare(self) -> None:
        if not self._confined:
            self._zygote.configure(self._settings)
            return
        if sys.platform != "linux":
            raise UnconfinedError("this is not Linux")
        try:
            self._zygote.configure(self._settings)
            breaches = self._probe()
        except SandboxError as error:
            raise UnconfinedError(str(error)) from None
        except StoppedError:
            raise UnconfinedError("the system refused to set up the sandbox") from None
        if breaches:
            raise UnconfinedError("it " + "; it ".join(breaches[:3]))

    def _probe(self) -> list[str]:
        files = [str(_PACKAGE / "__init__.py"), *self._hidden[1:]]
        folders = list(dict.fromkeys([tempfile.gettempdir(), *_SHARED_FOLDERS, *self._hidden]))
        budget = Budget(self.limits.statement_s, deadline_s=self.limits.total_s)
        with contextlib.closing(Child(self._zygote, self.limits, budget)) as child:
            request = wire.Probe(files, folders, os.getpid())
            breaches = child.ask(lambda _: request, lambda message, _: message)
        assert isinstance(breaches, wire.Breaches)
        return breaches.found
