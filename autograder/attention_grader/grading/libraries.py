"""Which installed distributions meet a course's requirements, and which files are theirs."""

import csv
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.machinery import all_suffixes
from importlib.metadata import PathDistribution
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from attention_grader.sandbox.extras import Extras

# Student code never gets these, whatever asks for them.
GRADERS = frozenset({"otter-grader", "attention-grader"})
# The grader itself runs on these, so a course cannot choose their versions.
HELD = frozenset({"numpy", "msgspec", "psutil", "ipython"})


class Installed:
    """One distribution, by the folder of its metadata."""

    def __init__(self, metadata: Path) -> None:
        self.metadata = metadata
        self.site = metadata.parent
        self._distribution = PathDistribution(metadata)

    @cached_property
    def version(self) -> str:
        return self.metadata.stem.partition("-")[2].partition("-")[0] or self._distribution.version

    @cached_property
    def requires(self) -> list[Requirement]:
        found = []
        for line in self._distribution.requires or ():
            try:
                found.append(Requirement(line))
            except InvalidRequirement:
                continue
        return found

    @property
    def is_from_an_index(self) -> bool:
        return not (self.metadata / "direct_url.json").exists()

    @cached_property
    def parts(self) -> list[str]:
        """Its packages, and its files outside any: a namespace may hold other distributions."""
        if not (record := self._distribution.read_text("RECORD")):
            # As Linux distributions install them.
            names = (self._distribution.read_text("top_level.txt") or "").split()
            parts = (name + suffix for name in names for suffix in ("", *all_suffixes()))
            return [part for part in parts if (self.site / part).exists()]
        files = [row[0] for row in csv.reader(record.splitlines()) if row]
        whole = {file.removesuffix("/__init__.py") for file in files} | {self.metadata.name}
        inside = (file for file in files if not file.startswith(("/", "..")))
        found = {_outermost(file, whole) for file in inside if not file.endswith(".pyc")}
        return sorted(found - {self.metadata.name})

    @property
    def modules(self) -> set[str]:
        """The top-level names that import it."""
        tops = {part.partition("/")[0] for part in self.parts}
        names = (
            top.partition(".")[0] if top.endswith(tuple(all_suffixes())) else top for top in tops
        )
        return {name for name in names if name.isidentifier() and not name.startswith("__editable")}


def _outermost(file: str, whole: set[str]) -> str:
    end = file.find("/")
    while end >= 0 and file[:end] not in whole:
        end = file.find("/", end + 1)
    return file if end < 0 else file[:end]


def own_sites() -> list[Path]:
    """Where the running Python finds packages."""
    return [Path(entry) for entry in sys.path if Path(entry).is_absolute() and Path(entry).is_dir()]


def installed_in(sites: Iterable[Path]) -> dict[str, Installed]:
    """By name. As on Python's path, the first of a name hides the others."""
    found: dict[str, Installed] = {}
    for site in sites:
        for entry in sorted(os.listdir(site)):  # noqa: PTH208
            stem, _, kind = entry.rpartition(".")
            if kind in ("dist-info", "egg-info"):
                found.setdefault(canonicalize_name(stem.partition("-")[0]), Installed(site / entry))
    return found


@dataclass(frozen=True)
class Libraries:
    """Requirements with all their dependencies, as far as they are installed."""

    found: dict[str, Installed]
    # The requirements and dependencies that are missing, or there in another version.
    unmet: list[str]
    # The folder of those that were installed for the course, ahead of the running Python's.
    added: Path | None = None

    @classmethod
    def meeting(cls, requirements: Iterable[str], added: Path | None = None) -> "Libraries":
        installed = installed_in([*([added] if added else []), *own_sites()])
        found, unmet = {}, []
        waiting = [*_that_apply(map(Requirement, requirements), "")]
        followed: set[tuple[str, str]] = set()
        for wanted in waiting:
            if (name := canonicalize_name(wanted.name)) in GRADERS:
                continue
            has = installed.get(name)
            if not (has and wanted.specifier.contains(has.version, prereleases=True)):
                unmet.append(f"{wanted.name}{wanted.specifier}")
                continue
            found[str(name)] = has
            for extra in ("", *sorted(wanted.extras)):
                if (name, extra) not in followed:
                    followed.add((name, extra))
                    waiting += _that_apply(has.requires, extra)
        return cls(dict(sorted(found.items())), [*dict.fromkeys(unmet)], added)

    @property
    def versions(self) -> dict[str, str]:
        return {name: each.version for name, each in self.found.items()}

    def extras(self, imports: Sequence[str]) -> Extras:
        modules: dict[str, list[str]] = {}
        for each in self.found.values():
            for module in sorted(each.modules):
                modules[module] = [*dict.fromkeys([*modules.get(module, ()), str(each.site)])]
        return Extras(
            modules=modules,
            readable=[str(each.site / part) for each in self.found.values() for part in each.parts],
            metadata=[str(each.metadata) for each in self.found.values()],
            preloaded=[name for name in imports if _is_module(name, modules)],
        )


def _is_module(name: str, modules: Mapping[str, Sequence[str]]) -> bool:
    """Not a function: its name could tell a student what the solution calls."""
    path, sites = name.replace(".", os.sep), modules.get(name.partition(".")[0], ())
    endings = ("", *all_suffixes())
    return any(Path(site, path + ending).exists() for site in sites for ending in endings)


def _that_apply(requirements: Iterable[Requirement], extra: str) -> Iterator[Requirement]:
    return (r for r in requirements if not r.marker or r.marker.evaluate({"extra": extra}))
