"""Writing files so that a reader sees the old content or the new, never a part."""

import contextlib
import os
import time
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

PARTIAL_SUFFIX = ".partial"


def named_in(folder: Path, name: str) -> Path:
    """`folder / name`, with the name in UTF-8 where the locale cannot spell it."""
    try:
        os.fsencode(name)
    except UnicodeEncodeError:
        return folder / os.fsdecode(name.encode())
    return folder / name


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` in one step, creating its folder if needed."""
    write_together({path: content})


def write_if_changed(path: Path, content: bytes) -> None:
    with contextlib.suppress(FileNotFoundError):
        if path.read_bytes() == content:
            return
    write_atomically(path, content)


def keep_dated_copy(path: Path) -> Path:
    """Copy a file that is about to be replaced, and return the copy."""
    stem = f"{path.stem}-before-{time.strftime('%Y%m%d-%H%M%S')}"
    while path.with_stem(stem).exists():
        stem += "+"
    write_atomically(path.with_stem(stem), path.read_bytes())
    return path.with_stem(stem)


def write_together(
    files: Mapping[Path, bytes] | Iterable[tuple[Path, bytes]], private: Collection[Path] = ()
) -> list[Path]:
    """Replace none of the files until all are written, so that a full disk leaves the old set.

    Pairs are not kept in memory. Only their owner can read the `private` files.
    """
    partials: dict[Path, Path] = {}
    try:
        for path, content in files.items() if isinstance(files, Mapping) else files:
            partial = partials[path] = path.with_name(f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}")
            path.parent.mkdir(parents=True, exist_ok=True)
            if path in private:
                partial.touch(0o600)
            partial.write_bytes(content)
        for path, partial in partials.items():
            try:
                partial.replace(path)
            except FileNotFoundError:
                if not isinstance(files, Mapping):
                    raise
                # Another command took it for a leftover: see `remove_partial_files`.
                write_atomically(path, files[path])
    finally:
        for partial in partials.values():
            # Its folder may be what could not be made.
            with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                partial.unlink()
    return [*partials]


def remove_partial_files(folder: Path) -> None:
    """Clear what a killed writer left behind. A live one notices, and writes its file again."""
    for partial in folder.glob(f".*{PARTIAL_SUFFIX}"):
        partial.unlink(missing_ok=True)
