"""A course's libraries in the zygote: finding exactly those, and importing them once for all."""

import builtins
import contextlib
import importlib
import mimetypes
import os
import sys
from collections.abc import Iterator, Sequence, Set
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from attention_grader.sandbox.confinement.readable import LIBRARIES
from attention_grader.sandbox.extras import Extras
from attention_grader.sandbox.inside import figures
from attention_grader.sandbox.inside.stand_ins import DISPLAY, Imports


class CourseLibraries:
    """Others that this machine happens to have stay unseen, so each door offers the same."""

    def __init__(self, extras: Extras, site_paths: list[str]) -> None:
        self._sites = dict.fromkeys(LIBRARIES, site_paths) | extras.modules
        self._metadata = [Path(folder) for folder in extras.metadata]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, self._sites[name]) if name in self._sites else None

    def find_distributions(self, context: Any) -> Iterator[Any]:
        """For `importlib.metadata`, which many libraries ask for their own version."""
        from importlib.metadata import PathDistribution

        for folder in self._metadata:
            name = folder.stem.partition("-")[0]
            if not context.name or _normal(context.name) == _normal(name):
                yield PathDistribution(folder)


def _normal(name: str) -> str:
    return name.lower().replace("-", "_").replace(".", "_")


class _StandInsForNotebooks:
    """Takes the place of `__import__`. A library that tries an import never gets a stand-in.

    So they stay out of `sys.modules`, where libraries also look for what is in use.
    """

    def __init__(self, names: Set[str], library_folders: Sequence[str]) -> None:
        self._names = names
        self._library_folders = tuple(f"{folder}{os.sep}" for folder in library_folders)
        self._finder = Imports([], real_plots=True)
        self._modules: dict[str, ModuleType] = {}
        self._import = builtins.__import__

    def __call__(self, name: str, *args: Any, **options: Any) -> ModuleType:
        if (top := name.partition(".")[0]) not in self._names or self._is_for_a_library():
            return self._import(name, *args, **options)
        real = _take_modules(top)
        sys.modules.update({n: m for n, m in self._modules.items() if n.partition(".")[0] == top})
        sys.meta_path.insert(0, self._finder)
        try:
            return self._import(name, *args, **options)
        finally:
            sys.meta_path.remove(self._finder)
            self._modules |= _take_modules(top)
            sys.modules.update(real)

    def _is_for_a_library(self) -> bool:
        return sys._getframe(2).f_code.co_filename.startswith(self._library_folders)


def _take_modules(top: str) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in [*sys.modules] if name.partition(".")[0] == top}


def load(extras: Extras, site_paths: list[str], standard_paths: Sequence[str], home: Path) -> None:
    """After this, the process imports only what student code may."""
    sys.path[:] = standard_paths
    sys.meta_path.insert(0, CourseLibraries(extras, site_paths))
    settings = home / "settings"
    settings.mkdir()
    # No library reads the instructor's own settings. joblib works in turn, without processes.
    os.environ.update(HOME=str(settings), MPLCONFIGDIR=str(settings), JOBLIB_MULTIPROCESSING="0")
    # Under Landlock the machine's own lists exist and cannot be read, which stops openpyxl.
    mimetypes.knownfiles.clear()
    figures.use_inline_backend()
    for name in extras.preloaded:
        # A failure recurs in the notebook, which reports it.
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    figures.prepare()
    missing = DISPLAY - {"otter", *extras.modules}
    folders = [*standard_paths, *site_paths, *extras.sites]
    vars(builtins)["__import__"] = _StandInsForNotebooks(missing, folders)
