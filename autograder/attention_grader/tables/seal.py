"""Telling without parsing it that a workbook of ours still holds these rows and nothing else.

A document property holds a digest of the rows and of the checksum of every other part of the
file. It stops fitting as soon as any program saves a change.
"""

import hashlib
import io
import shutil
import zipfile
import zlib
from collections.abc import Sequence

from attention_grader.tables.cells import Value

# The property's value that `sealed` replaces.
UNSEALED = "unsealed"
_PROPERTIES = "docProps/custom.xml"


def sealed(content: bytes, rows: Sequence[Sequence[Value]]) -> bytes:
    copy = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as book,
        zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in book.namelist():
            with book.open(name) as part, target.open(name, "w") as own:
                if name == _PROPERTIES:
                    own.write(part.read().replace(UNSEALED.encode(), _seal(book, rows)))
                else:
                    shutil.copyfileobj(part, own)
    return copy.getvalue()


def is_sealed(content: bytes, rows: Sequence[Sequence[Value]]) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as book, book.open(_PROPERTIES) as properties:
            return _seal(book, rows) in properties.read(4096) and book.testzip() is None
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError):
        return False


def _seal(book: zipfile.ZipFile, rows: Sequence[Sequence[Value]]) -> bytes:
    parts = [(each.filename, each.CRC) for each in book.infolist() if each.filename != _PROPERTIES]
    seal = hashlib.sha256(ascii(parts).encode())
    for row in rows:
        seal.update(ascii(row).encode())
    return seal.hexdigest().encode()
