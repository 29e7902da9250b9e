"""Files in folders and zips, listed and read in place. No link is followed, nothing extracted."""

import copy
import io
import os
import re
import stat
import struct
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import IO

from msgspec import Struct, structs

from attention_grader import limits
from attention_grader.intake import filenames
from attention_grader.intake.messages import unreadable
from attention_grader.intake.models import RefusalError
from attention_grader.scoring.stored import digest

_DIRECTORY_ENTRY = b"PK\x01\x02"
_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
# The header before a member's data ends with the lengths of two fields that follow it.
_LOCAL_HEADER = struct.Struct("<26xHH")
# zipfile cannot bound what one read of any other method unpacks to.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError)
# No real path is longer, and patterns are matched against every name.
_PATH_CHARS = 1024
# A large zip that unpacks to more than this many times its size is not searched for a class.
_MOST_COMPRESSION = 50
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
    # Seconds since the epoch.
    modified: float = 0

    @property
    def is_folder(self) -> bool:
        return self.name.endswith("/")

    def named(self, name: str) -> "File":
        return structs.replace(self, name=name)

    def read(self, at_most: int | None = None) -> bytes:
        """No more than `size` bytes, even from a zip that lies about it."""
        with self.open() as stream:
            return stream.read(self.size if at_most is None else min(at_most, self.size))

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
        _seek_data(archive, member)
        return zipfile.ZipExtFile(archive, "r", member)  # type: ignore[return-value]


def copy_in_memory(file: File) -> tuple[File, str] | None:
    """The file with its bytes at hand, and a digest of them. None if it cannot be read.

    A zip's member stays packed, since unpacking takes several times as long as the digest.
    """
    if not file.regular:
        return None
    try:
        with _open(file.source) as stream:
            if not (member := copy.copy(file.member)):
                content = stream.read(file.size)
                return structs.replace(file, source=content), digest(content)
            _seek_data(stream, member)
            content = stream.read(member.compress_size)
    except (OSError, *_DAMAGE):
        return None
    member.header_offset = 0
    packing = (member.flag_bits, member.compress_type, member.file_size, member.CRC)
    copied = structs.replace(file, source=bytes(_LOCAL_HEADER.size) + content, member=member)
    return copied, f"{packing} {digest(content)}"


def _seek_data(archive: IO[bytes], member: zipfile.ZipInfo) -> None:
    archive.seek(member.header_offset)
    archive.seek(sum(_LOCAL_HEADER.unpack(archive.read(_LOCAL_HEADER.size))), io.SEEK_CUR)


def shown(path: Path | str) -> str:
    """A path as text that can be stored, whatever bytes it is made of."""
    return filenames.decode(os.fsencode(path))


def given_file(path: Path) -> File:
    """A file that the instructor named, who may well have named a link to it."""
    return _on_disk(shown(path.name), path.resolve(), path.stat())


def list_folder(
    root: Path, skip: Collection[Path] = (), passed_over: set[str] | None = None
) -> Iterator[File]:
    """Everything under `root` but the resolved paths in `skip`, and clutter.

    The clutter's names are added to `passed_over`.
    """
    pending = [(root.resolve(), "")]
    while pending:
        folder, prefix = pending.pop()
        for path, status in _children(folder):
            name = prefix + shown(path.name)
            if not _is_listed(shown(path.name), passed_over):
                continue
            if not stat.S_ISDIR(status.st_mode):
                yield _on_disk(name, path, status)
            elif path not in skip:
                yield File(f"{name}/", 0, path)
                pending.append((path, f"{name}/"))


def list_zip(source: Path | bytes, name: str, passed_over: set[str] | None = None) -> list[File]:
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
            modified=time.mktime((*member.date_time, 0, 0, -1)),
        )
        for member in members
    )
    return [file for file in files if file.name and _is_listed(file.name, passed_over)]


def check_entry_count(archive: File) -> None:
    """Refuse a student's zip before zipfile builds an object for each of too many entries."""
    count, unread, tail = 0, archive.size, b""
    with archive.open() as stream:
        while chunk := stream.read(min(unread, limits.MB)):
            count += (tail + chunk).count(_DIRECTORY_ENTRY)
            unread, tail = unread - len(chunk), chunk[1 - len(_DIRECTORY_ENTRY) :]
    if count > limits.ARCHIVE_ENTRIES:
        raise unreadable("too_many_entries", file=archive.name, limit=limits.ARCHIVE_ENTRIES)


def look_into_zip(file: File, passed_over: set[str] | None = None) -> list[File]:
    """The members of what may be a class's zip or a student's.

    Nothing if it is no zip or cannot be opened: what is wrong with it is told when it is graded.
    """
    # Only one zip deep in another, so that a student's zips in zips cannot multiply the work.
    too_much = file.member and (isinstance(file.source, bytes) or file.size > limits.UNPACKED_BYTES)
    if too_much or not filenames.is_zip(file.name):
        return []
    try:
        check_entry_count(file)
        source = file.read() if file.member else file.source
        members = list_zip(source, file.name, passed_over)
    except RefusalError:
        return []
    room = max(_MOST_COMPRESSION * file.size, 0 if file.member else limits.UNPACKED_BYTES)
    if sum(member.size for member in members) > room:
        return []
    return _cut_apart(members, source) if isinstance(source, bytes) else members


def _cut_apart(files: list[File], content: bytes) -> list[File]:
    """Give each member its own bytes of the zip, or every worker would be sent the whole."""
    starts = sorted({file.member.header_offset for file in files if file.member})
    bounds = pairwise([*starts, len(content)])
    pieces = {start: content[max(start, 0) : max(end, 0)] for start, end in bounds}
    apart = []
    for file in files:
        if member := copy.copy(file.member):
            piece, member.header_offset = pieces[member.header_offset], 0
            apart.append(structs.replace(file, source=piece, member=member))
    return apart


def _is_listed(name: str, passed_over: set[str] | None) -> bool:
    if len(name) > _PATH_CHARS:
        clutter = f"{name[:_PATH_CHARS]}…"
    else:
        clutter = next(filter(filenames.is_clutter, name.split("/")), "")
    if clutter and passed_over is not None:
        passed_over.add(clutter)
    return not clutter


def _member_name(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & _UTF8_FLAG:
        name = unicodedata.normalize("NFC", member.orig_filename)
    else:
        name = filenames.decode(member.orig_filename.encode("cp437"))
    return re.sub(r"/(\.?/)+", "/", _LEADING_DOTS.sub("", name.replace("\\", "/")))


def _children(folder: Path) -> list[tuple[Path, os.stat_result]]:
    try:
        return [(path, path.lstat()) for path in sorted(folder.iterdir())]
    except OSError:
        # A folder that cannot be entered looks empty; its student still gets a result.
        return []


def _on_disk(name: str, path: Path, status: os.stat_result) -> File:
    regular = stat.S_ISREG(status.st_mode)
    return File(name, status.st_size, path, regular=regular, modified=status.st_mtime)


def _open(source: Path | bytes) -> IO[bytes]:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    # The flags hold even if the file was swapped for a link or a pipe after it was listed.
    return os.fdopen(os.open(source, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")
