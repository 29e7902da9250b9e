"""A build's data files and libraries, made ready for the sandbox and for the judge."""

import contextlib
import dataclasses
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from attention_grader.grading.course_files import Origin, files_in, unpacked
from attention_grader.grading.needs import HANDED_IN, PRIVATE, SHARED, WHEELS, Needs
from attention_grader.sandbox.confinement.readable import standard_paths
from attention_grader.sandbox.extras import Extras
from attention_grader.sandbox.working_copy import WorkingCopy

_BACKEND = "MPLBACKEND"


class Workplace(contextlib.ExitStack):
    """Until it is closed, this process can import the course's libraries.

    It installs those that are missing. For a course that needs nothing, it does nothing.
    """

    def __init__(self, needs: Needs, origin: Origin | None = None) -> None:
        super().__init__()
        # For `Sandbox`.
        self.extras = Extras()
        self._materials: Path | None = None
        self._judges: WorkingCopy | None = None
        if needs.files or needs.requirements:
            try:
                self._set_up(needs, origin or {})
            except BaseException:
                self.close()
                raise

    def _set_up(self, needs: Needs, origin: Origin) -> None:
        if needs.files and not origin:
            raise ValueError("this build has data files, and nothing says where they are")
        spare = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="attention-grader-")))
        materials = self._materials = unpacked(origin, spare) if needs.files else spare
        if needs.requirements:
            # Slow to import, and most courses do without.
            from attention_grader.grading.installing import provide

            libraries = provide(needs, [materials / WHEELS] if needs.wheels else [])
            self.extras = libraries.extras(needs.imports)
            if libraries.added:
                self.enter_context(_on_path(libraries.added))
            self.enter_context(_without_windows())
        if (shared := materials / SHARED).is_dir():
            self.extras = dataclasses.replace(self.extras, files=str(shared))
        self._judges = WorkingCopy([shared, materials / PRIVATE], spare / "judge")

    @property
    def handed_in(self) -> dict[str, bytes]:
        """The helper files of the solution: the master's `student_files`."""
        files = files_in(self._materials / HANDED_IN) if self._materials else {}
        return {name: path.read_bytes() for name, path in files.items()}

    @contextlib.contextmanager
    def judging(self) -> Iterator[None]:
        """For running tests: `files` and `autograder_files` are here, and can be imported.

        What the tests write or import there is gone by the next time.
        """
        if not self._judges:
            yield
            return
        before, folder, known = Path.cwd(), self._judges.restore(), set(sys.modules)
        os.chdir(folder)
        try:
            with _on_path(folder):
                try:
                    yield
                finally:
                    for name in [n for n in sys.modules.keys() - known if _is_from(n, folder)]:
                        del sys.modules[name]
        finally:
            os.chdir(before)


def _is_from(module: str, folder: Path) -> bool:
    spec = getattr(sys.modules[module], "__dict__", {}).get("__spec__")
    places = (spec.origin or "", *(spec.submodule_search_locations or ())) if spec else ()
    return any(place.startswith(f"{folder}{os.sep}") for place in places)


@contextlib.contextmanager
def _without_windows() -> Iterator[None]:
    """A test that draws must not open one."""
    before = os.environ.get(_BACKEND)
    os.environ[_BACKEND] = "agg"
    try:
        yield
    finally:
        os.environ.pop(_BACKEND, None)
        os.environ.update({_BACKEND: before} if before else {})


@contextlib.contextmanager
def _on_path(folder: Path) -> Iterator[None]:
    """Behind the standard library and ahead of installed packages, as in a Jupyter kernel."""
    sys.path.insert(max(map(sys.path.index, standard_paths())) + 1, str(folder))
    if finder := sys.path_importer_cache.get(str(folder)):
        finder.invalidate_caches()  # type: ignore[attr-defined]
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):
            sys.path.remove(str(folder))
