"""What student code may read: Python, NumPy, matplotlib, pytest and a course's libraries."""

import functools
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

# NumPy, matplotlib and pytest with what they need, by the names that they have in site-packages.
LIBRARIES = frozenset(
    {"numpy", "matplotlib", "mpl_toolkits", "pylab", "PIL", "pillow", "contourpy", "cycler"}
    | {"dateutil", "fontTools", "kiwisolver", "packaging", "pyparsing", "six", "tzdata"}
    | {"pytest", "_pytest", "py", "pluggy", "iniconfig", "pygments"}
    | {"exceptiongroup", "tomli", "typing_extensions"}
)
LOADER_CACHE = "/etc/ld.so.cache"
# scikit-learn looks here for the thread pools that its own process has loaded.
OWN_MAPS = "/proc/self/maps"

_STANDARD_LIBRARY = Path(os.__file__).parent
_C_LIBRARY = re.compile(r"/libc\.[^/]*$")


def standard_paths() -> list[str]:
    return [entry for entry in sys.path if _is_standard(Path(entry))]


def site_paths() -> list[str]:
    """The entries of `sys.path` that hold one of the libraries."""
    return [
        entry
        for entry in sys.path
        if not _is_standard(Path(entry)) and any(Path(entry, name).exists() for name in LIBRARIES)
    ]


def _is_standard(entry: Path) -> bool:
    return entry == _STANDARD_LIBRARY or entry.name == "lib-dynload"


def python_files(hidden: Iterable[Path], of_course: Iterable[str] = ()) -> list[Path]:
    """Files and whole folders, with every `hidden` path and all other packages cut out."""
    libraries = [
        path
        for entry in site_paths()
        for path in Path(entry).iterdir()
        if path.name.removesuffix(".py").removesuffix(".libs") in LIBRARIES
    ]
    unwanted = [_STANDARD_LIBRARY / name for name in ("site-packages", "dist-packages", "test")]
    roots = dict.fromkeys([*map(Path, standard_paths()), *libraries, *map(Path, of_course)])
    return list(_without(roots, [path.resolve() for path in (*hidden, *unwanted)]))


def system_libraries(hidden: Iterable[Path]) -> list[Path]:
    """What Python's extension modules link to, such as libz."""
    mapped = Path(OWN_MAPS).read_text(encoding="utf-8", errors="replace").split()
    folders = {Path(name).parent for name in mapped if _C_LIBRARY.search(name)}
    # A Python from conda or pyenv keeps some beside itself.
    beside = [] if sys.base_prefix == "/usr" else Path(sys.base_prefix, "lib").glob("*.so*")
    roots = [*folders, *beside, Path(LOADER_CACHE)]
    return list(_without(roots, [path.resolve() for path in hidden]))


def _without(paths: Iterable[Path], hidden: list[Path]) -> Iterator[Path]:
    around = {parent for path in hidden for parent in path.parents}
    real_folder = functools.cache(Path.resolve)
    for path in paths:
        is_plain = path.name != ".." and not path.is_symlink()
        real = real_folder(path.parent) / path.name if is_plain else path.resolve()
        if real in around:
            yield from _without(path.iterdir(), hidden)
        elif real not in hidden and real.exists():
            yield path
