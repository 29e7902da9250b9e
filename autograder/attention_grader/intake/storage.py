"""Files in folders and zips, listed and read in place. No link is followed, nothing extracted."""

import hashlib
import io
import os
import re
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from msgspec import Struct, structs

from attention_grader import limits
from attention_grader.intake import filenames
from attention_grader.intake.messages import unreadable

_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
# The header before a member's data ends with the lengths of two fields that follow it.
_LOCAL_HEADER = struct.Struct("<26xHH")
# zipfile cannot bound what one read of any other method unpacks to.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError)
# No real path is longer, and patterns are matched against every name.
_PATH_CHARS = 1024
_LEADING_DOTS = re.compile(r"^([A-Za-z]:/)?(\.{0,2}/)*")


class File(Struct, frozen=True):
    """`name` is a relative path with slashes. A folder's ends in one, so an empty one is seen."""

    name: str
    size: int
    # The file on disk; for a member, its zip, on disk or in memory.
    source: Path | bytes
    # Carried along so that a worker need not read the directory of a whole class's zip.
    member: zipfile.ZipInfo | None = None
    regular: bool = True

    @property
    def is_folder(self) -> bool:
        return self.name.endswith("/")

    def named(self, name: str) -> "File":
        return structs.replace(self, name=name)

    def read(self, at_most: int | None = None) -> bytes:
        """No more than `size` bytes, even from a zip that lies about it."""
        with self.open() as stream:
            return stream.read(self.size if at_most is None else min(at_most, self.size))

    def digest(self) -> bytes:
        return hashlib.sha256(self.read(limits.UNPACKED_BYTES)).digest()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if not self.regular:
            raise unreadable("not_a_file", file=self.name)
        try:
            with _open(self.source) as stream:
                yield self._unpacking(stream, self.member) if self.member else stream
        except OSError as error:
            raise unreadable("cannot_open", file=self.name, reason=error.strerror) from None
        except _DAMAGE:
            raise unreadable("damaged_zip", file=self.name) from None

    def _unpacking(self, archive: IO[bytes], member: zipfile.ZipInfo) -> IO[bytes]:
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise unreadable("encrypted_zip", file=self.name)
        if member.compress_type not in _BOUNDED_METHODS:
            raise unreadable("other_archive", file=self.name)
        archive.seek(member.header_offset)
        archive.seek(sum(_LOCAL_HEADER.unpack(archive.read(_LOCAL_HEADER.size))), io.SEEK_CUR)
        return zipfile.ZipExtFile(archive, "r", member)  # type: ignore[return-value]


def shown(path: Path | str) -> str:
    """A path as text that can be stored, whatever bytes it is made of."""
    return filenames.decode(os.fsencode(path))


def given_file(path: Path) -> File:
    """A file that the instructor named, who may well have named a link to it."""
    return _on_disk(shown(path.name), path.resolve(), path.stat())


def list_folder(root: Path, skip: Collection[Path] = ()) -> Iterator[File]:
    """Everything under `root` but clutter and the resolved paths in `skip`."""
    pending = [(root.resolve(), "")]
    while pending:
        folder, prefix = pending.pop()
        for path, status in _children(folder):
            name = prefix + shown(path.name)
            if not stat.S_ISDIR(status.st_mode):
                yield _on_disk(name, path, status)
            elif path not in skip:
                yield File(f"{name}/", 0, path)
                pending.append((path, f"{name}/"))


def list_zip(source: Path | bytes, name: str) -> list[File]:
    """Everything in a zip but clutter. `name` is for the message if it is damaged."""
    try:
        with _open(source) as stream, zipfile.ZipFile(stream) as archive:
            members = archive.infolist()
    except (*_DAMAGE, OSError, NotImplementedError):
        raise unreadable("damaged_zip", file=name) from None
    files = (
        File(
            _member_name(member),
            # Empty blocks unpack to nothing and still take time to read.
            max(member.file_size, member.compress_size),
            source,
            member,
            regular=stat.S_IFMT(member.external_attr >> 16) != stat.S_IFLNK,
        )
        for member in members
    )
    return [file for file in files if _is_listed(file.name)]


def _is_listed(name: str) -> bool:
    return 0 < len(name) <= _PATH_CHARS and not any(map(filenames.is_clutter, name.split("/")))


def _member_name(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & _UTF8_FLAG:
        name = unicodedata.normalize("NFC", member.orig_filename)
    else:
        name = filenames.decode(member.orig_filename.encode("cp437"))
    return re.sub(r"/(\.?/)+", "/", _LEADING_DOTS.sub("", name.replace("\\", "/")))


def _children(folder: Path) -> list[tuple[Path, os.stat_result]]:
    try:
        paths = [path for path in folder.iterdir() if not filenames.is_clutter(path.name)]
        return [(path, path.lstat()) for path in paths]
    except OSError:
        # A folder that cannot be entered looks empty; its student still gets a result.
        return []


def _on_disk(name: str, path: Path, status: os.stat_result) -> File:
    return File(name, status.st_size, path, regular=stat.S_ISREG(status.st_mode))


def _open(source: Path | bytes) -> IO[bytes]:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    # The flags hold even if the file was swapped for a link or a pipe after it was listed.
    return os.fdopen(os.open(source, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")
