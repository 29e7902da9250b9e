"""Telling without parsing it that a workbook of ours still holds these rows and nothing else.

Its identifier, a document property, is a digest of the rows and of the checksum of every other part
of the file. It stops fitting as soon as any program saves a change.
"""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Sequence

from attention_grader.tables.cells import Value

# The identifier that `sealed` replaces.
UNSEALED = "unsealed"
_PROPERTIES = "docProps/core.xml"


def sealed(content: bytes, rows: Sequence[Sequence[Value]]) -> bytes:
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as book, zipfile.ZipFile(copy, "w") as target:
        for part in book.infolist():
            data = book.read(part)
            if part.filename == _PROPERTIES:
                data = data.replace(UNSEALED.encode(), _seal(book, rows))
            target.writestr(part.filename, data, zipfile.ZIP_DEFLATED)
    return copy.getvalue()


def is_sealed(content: bytes, rows: Sequence[Sequence[Value]]) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as book, book.open(_PROPERTIES) as properties:
            return _seal(book, rows) in properties.read(4096) and book.testzip() is None
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError):
        return False


def _seal(book: zipfile.ZipFile, rows: Sequence[Sequence[Value]]) -> bytes:
    parts = [(each.filename, each.CRC) for each in book.infolist() if each.filename != _PROPERTIES]
    return hashlib.sha256(ascii((parts, rows)).encode()).hexdigest().encode()
