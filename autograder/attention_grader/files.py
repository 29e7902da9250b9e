"""Writing files so that a reader sees the old content or the new, never a part."""

# pathlib would take as long as the writing does, and a class has thousands of files.
# ruff: noqa: PTH102, PTH103, PTH105, PTH108, PTH116, PTH118, PTH120, PTH123, PTH208

import contextlib
import io
import os
import sys
import time
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import IO

PARTIAL_SUFFIX = ".partial"
_CHUNK_BYTES = 1 << 20
_NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


def file_name(name: str) -> str:
    """The name, in UTF-8 where the locale cannot spell it."""
    try:
        os.fsencode(name)
    except UnicodeEncodeError:
        return os.fsdecode(name.encode())
    return name


def named_in(folder: Path, name: str) -> Path:
    return folder / file_name(name)


def write_atomically(
    path: Path | str, content: bytes | IO[bytes], *, is_derived: bool = False
) -> None:
    """Replace `path` in one step, creating its folder if needed.

    A file that `is_derived` need not survive a power cut, since it is checked and made again.
    """
    while True:
        partial = _written_beside(path, content, reserved=is_derived)
        try:
            return os.replace(partial, path)
        except FileNotFoundError:
            # Another command took it for a leftover: see `tidied`.
            continue
        except BaseException:
            _remove(partial)
            raise


def write_if_changed(path: Path | str, content: bytes, *, is_derived: bool = False) -> None:
    try:
        size = os.stat(path).st_size
    except FileNotFoundError:
        return write_atomically(path, content)
    if size != len(content) or content_of(path) != content:
        write_atomically(path, content, is_derived=is_derived)


def content_of(path: Path | str) -> bytes | None:
    """None if there is no such file."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except (FileNotFoundError, NotADirectoryError):
        return None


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
    partials: dict[Path, str] = {}
    try:
        for path, content in files.items() if isinstance(files, Mapping) else files:
            partials[path] = _written_beside(path, content, 0o600 if path in private else 0o666)
        for path, partial in partials.items():
            os.replace(partial, path)
    finally:
        for partial in partials.values():
            _remove(partial)
    return [*partials]


def tidied(folder: Path | str) -> list[str]:
    """The names in the folder, which is made if need be, without what a killed writer left behind.

    That is removed. A live writer notices, and writes its file again.
    """
    try:
        names = os.listdir(folder)
    except FileNotFoundError:
        with contextlib.suppress(FileExistsError):
            os.mkdir(folder)
        return []
    for name in [name for name in names if name.endswith(PARTIAL_SUFFIX) and name[0] == "."]:
        _remove(os.path.join(folder, name))
        names.remove(name)
    return names


def _written_beside(
    path: Path | str, content: bytes | IO[bytes], mode: int = 0o666, *, reserved: bool = False
) -> str:
    """A hidden file with the content, in the folder of `path`."""
    folder = os.path.dirname(path) or os.curdir
    partial = f"{folder}/.{os.urandom(6).hex()}{PARTIAL_SUFFIX}"
    try:
        descriptor = os.open(partial, _NEW_FILE, mode)
    except (FileNotFoundError, NotADirectoryError):
        os.makedirs(folder, exist_ok=True)
        descriptor = os.open(partial, _NEW_FILE, mode)
    try:
        with io.FileIO(descriptor, "w") as file:
            if isinstance(content, bytes):
                _write(file, content, reserved=reserved)
            else:
                content.seek(0)
                while chunk := content.read(_CHUNK_BYTES):
                    _write(file, chunk)
    except BaseException:
        _remove(partial)
        raise
    return partial


def _write(file: io.FileIO, content: bytes, *, reserved: bool = False) -> None:
    if reserved and sys.platform == "linux":
        # Otherwise ext4 waits for the disk whenever a new file replaces an old one.
        with contextlib.suppress(OSError):
            os.posix_fallocate(file.fileno(), 0, len(content))
    while content:
        content = content[file.write(content) :]


def _remove(path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)
