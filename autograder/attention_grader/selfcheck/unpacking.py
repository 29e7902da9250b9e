"""The first code that a set-up cell runs: it makes the packed modules importable.

They get a top-level name of their own, apart from any installed copy of this package.
"""

import importlib
import importlib.abc
import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec
from types import ModuleType

# Gradescope's.
OLDEST_PYTHON = 3, 10


class PackedModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, sources: Mapping[str, str]) -> None:
        self._sources = sources

    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> "ModuleSpec | None":
        is_package = any(other.startswith(f"{name}.") for other in self._sources)
        is_there = is_package or name in self._sources
        return ModuleSpec(name, self, is_package=is_package) if is_there else None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        exec(compile(self._sources.get(name, ""), f"<{name}>", "exec"), vars(module))


def load(sources: Mapping[str, str], name: str) -> ModuleType:
    if sys.version_info < OLDEST_PYTHON:
        raise RuntimeError(
            "This notebook needs Python 3.10 or newer. 需要 Python 3.10 或更高版本。"
        )
    if name not in sys.modules:
        sys.meta_path.append(PackedModules(sources))
    return importlib.import_module(name)
