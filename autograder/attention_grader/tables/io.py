"""Reading and writing tables. What a file is goes by its content, never by its name.

The modules for workbooks are imported only where they are used, since their libraries are slow to.
"""

import io
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from attention_grader import limits
from attention_grader.errors import UserError
from attention_grader.files import write_atomically
from attention_grader.tables import delimited
from attention_grader.tables.cells import Changes, Part, Table, Value
from attention_grader.tables.seal import is_sealed

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xls", ".xlsx")

_ZIP_START = b"PK\x03\x04"
_OLD_EXCEL_START = b"\xd0\xcf\x11\xe0"


def read_tables(path: Path, encoding: str | None = None) -> list[Table]:
    """The tables in a CSV file, a workbook, or a folder or zip of these."""
    if not path.is_dir():
        return _parse(str(path), _read_bytes(path), encoding)
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and _is_table(file.relative_to(path))
    ]
    return [table for file in files for table in read_tables(file, encoding)]


def write_table(path: Path, header: Sequence[Value], rows: Iterable[Sequence[Value]]) -> None:
    """Write a new .csv or .xlsx that opens right in Excel. Strings stay text."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise UserError(f"Cannot write a table to {path}. End its name in .csv or .xlsx.")
    if suffix == ".xlsx":
        from attention_grader.tables import new_workbook

        write_file(path, new_workbook.write([header, *rows]))
    else:
        write_file(path, delimited.write([header, *rows]))


def holds_table(path: Path, header: Sequence[Value], rows: Iterable[Sequence[Value]]) -> bool:
    """Whether the file is as `write_table` left it, with these very cells."""
    try:
        content, table = _read_bytes(path), [header, *rows]
    except UserError:
        return False
    if path.suffix.lower() == ".xlsx":
        return is_sealed(content, table)
    return path.suffix.lower() == ".csv" and content == delimited.write(table)


def write_changed(table: Table, changes: Changes, path: Path, part: Part | None = None) -> None:
    """Write the table's file, or a part of it, to `path` with only these cells changed."""
    to_workbook = path.suffix.lower() == ".xlsx"
    if table.worksheet is None and not to_workbook:
        write_file(path, delimited.change(table, changes, part))
    elif table.worksheet is not None and to_workbook and not part:
        from attention_grader.tables import workbook

        write_file(path, workbook.change(table, table.worksheet, changes))
    else:
        rows = sorted(part.rows) if part else range(len(table.rows))
        columns = sorted(part.columns) if part else range(max(map(len, table.rows)))
        header, *body = (
            [changes.get((row, column), table.cell(row, column) or None) for column in columns]
            for row in rows
        )
        write_table(path, header, body)


def _parse(name: str, content: bytes, encoding: str | None, *, in_zip: bool = False) -> list[Table]:
    if content.startswith(_OLD_EXCEL_START):
        raise UserError(
            f"{name} is in the Excel 97-2003 or WPS format, or has a password. "
            "Save it as .xlsx without a password, or as CSV UTF-8."
        )
    if not content.startswith(_ZIP_START):
        _check_size(name, len(content))
        return [delimited.read(name, content, encoding)]
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(name, sum(entry.file_size for entry in archive.infolist()), unpacked=True)
            if in_zip or "[Content_Types].xml" in archive.namelist():
                from attention_grader.tables import workbook

                return workbook.read(name, content)
            members = [member for member in sorted(archive.namelist()) if _is_table(Path(member))]
            if not members:
                raise UserError(f"{name} holds no table. Save the sheet as .xlsx or as CSV UTF-8.")
            return [
                table
                for member in members
                for table in _parse(f"{name}/{member}", archive.read(member), encoding, in_zip=True)
            ]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise UserError(f"{name} is damaged ({error}). Save or download it again.") from None


def _is_table(path: Path) -> bool:
    """Not macOS's shadow files, nor the lock file of a workbook that is open."""
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return path.suffix.lower() in TABLE_SUFFIXES and not hidden


def _check_size(name: str, size: int, *, unpacked: bool = False) -> None:
    limit = limits.TABLE_UNPACKED_BYTES if unpacked else limits.TABLE_BYTES
    if size > limit:
        raise UserError(
            f"{name} is larger than {limit // limits.MB} MB{' unpacked' if unpacked else ''}. "
            "Save only the sheet that is needed, as CSV UTF-8."
        )


def _read_bytes(path: Path) -> bytes:
    try:
        _check_size(str(path), path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def write_file(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise UserError(
            f"Cannot write {path}: {error.strerror}. Close it if it is open, or name another file."
        ) from None
