"""A course's libraries in the zygote: finding exactly those, and importing them once for all."""

import contextlib
import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from attention_grader.sandbox.confinement.readable import LIBRARIES
from attention_grader.sandbox.extras import Extras
from attention_grader.sandbox.inside import figures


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


def load(extras: Extras, site_paths: list[str], standard_paths: Sequence[str], home: Path) -> None:
    """After this, the process imports only what student code may."""
    sys.path[:] = standard_paths
    sys.meta_path.insert(0, CourseLibraries(extras, site_paths))
    settings = home / "settings"
    settings.mkdir()
    # No library reads the instructor's own settings. joblib works in turn, without processes.
    os.environ.update(HOME=str(settings), MPLCONFIGDIR=str(settings), JOBLIB_MULTIPROCESSING="0")
    figures.use_inline_backend()
    for name in extras.preloaded:
        # It may name a function. A real failure recurs in the notebook, which reports it.
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    figures.prepare()
