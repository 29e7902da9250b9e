"""What a file's name says about it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import takewhile

CHECKPOINTS = ".ipynb_checkpoints"
# Otter names an export after the notebook and the time, so a later one sorts last.
EXPORT_TIME = re.compile(r"_\d{4}_\d\d_\d\dT[\d_]+")

# Browsers, mail and chat programs add to the end: `a.ipynb.txt`, `a.ipynb (1)`, `a.ipynb-1.json`.
_NOTEBOOK = re.compile(r"(\.ipynb)+(\s?\(\d+\)|[-.]\d+)?(\.(txt|json|bin))?\s*$", re.I)
_OTHER_ARCHIVE = re.compile(r"\.(rar|7z|tar|tgz|(tar\.)?(gz|bz2|xz|zst))$", re.I)
_DOCUMENT = re.compile(r"\.(pdf|html?|mhtml|docx?|odt|wps|pages)$", re.I)
_DATA = re.compile(r"\.(txt|csv|tsv|json|ya?ml|toml|np[yz]|dat|pkl|md|png|jpe?g)$", re.I)
_SUFFIX = re.compile(r"(?<=.)(\.ipynb|\.tar)?\.[a-z0-9]{1,5}$", re.I)
_CLUTTER = frozenset(
    {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
)
# What macOS, Jupyter and Emacs put before the name of a file that they keep beside it.
_TOOLS_COPIES = ("._", ".~", ".#")
_LISTED = 8
_SHOWN_CHARS = 120


def is_notebook(name: str) -> bool:
    return bool(_NOTEBOOK.search(name))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_other_archive(name: str) -> bool:
    return bool(_OTHER_ARCHIVE.search(name))


def may_hold_notebook(name: str) -> bool:
    return is_notebook(name) or is_zip(name) or is_other_archive(name)


def is_document(name: str) -> bool:
    """What students hand in by mistake in place of the notebook."""
    return bool(_DOCUMENT.search(name))


def is_script(name: str) -> bool:
    return name.endswith(".py")


def is_helper(name: str) -> bool:
    return (is_script(name) or bool(_DATA.search(name))) and not is_notebook(name)


def is_checkpoint(path: str) -> bool:
    return CHECKPOINTS in path.split("/")


def is_clutter(name: str) -> bool:
    """Whether a file or folder was left by a tool. Checkpoints stay, as a last resort."""
    if is_notebook(name):
        return name.startswith(_TOOLS_COPIES)
    return (name.startswith(".") and name != CHECKPOINTS) or name.lower() in _CLUTTER


def stem(name: str) -> str:
    return (_NOTEBOOK if is_notebook(name) else _SUFFIX).sub("", name) or name


def decode(raw: bytes) -> str:
    """A name stored with no word of its encoding: UTF-8, or as Chinese Windows zips it."""
    try:
        name = raw.decode("utf-8")
    except UnicodeDecodeError:
        name = raw.decode("gb18030", errors="replace")
    return unicodedata.normalize("NFC", name)


def shared_start(names: Sequence[Sequence[str]]) -> list[str]:
    """The parts that all of these split names begin with, leaving each its last part."""
    columns = zip(*(parts[:-1] for parts in names), strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]


def listing(names: Iterable[str]) -> str:
    """A few names for a message, however many and however long they are."""
    ordered = sorted(names)
    shown = [name[-_SHOWN_CHARS:] for name in ordered[:_LISTED]]
    return ", ".join(shown) + (", …" if len(ordered) > _LISTED else "")
