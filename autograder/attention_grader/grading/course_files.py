"""A build's data files: where they are found, and their copy in a results folder."""

import hashlib
import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from attention_grader.errors import UserError
from attention_grader.files import named_in, write_atomically
from attention_grader.grading.needs import MATERIALS, Needs

# An autograder zip, the folder that it was unpacked into, or its files by their names in it.
Origin = Path | Mapping[str, Path]

_KEPT = ".course-files"
_CHUNK_BYTES = 1 << 20


def files_digest(files: Mapping[str, Path]) -> str:
    """Empty for no files."""
    whole = hashlib.sha256()
    for name in sorted(files):
        whole.update(f"{name}\0{files[name].stat().st_size}\0".encode())
        with files[name].open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                whole.update(chunk)
    return whole.hexdigest()[:32] if files else ""


def files_in(folder: Path) -> dict[str, Path]:
    """By their names from there."""
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in found}


def unpacked(origin: Origin, spare: Path) -> Path:
    """A folder that holds `MATERIALS`: `origin` if it is one, or else `spare`, filled."""
    if not isinstance(origin, Path):
        for name, source in origin.items():
            named_in(spare, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, named_in(spare, name))
        return spare
    if (origin / MATERIALS).is_dir():
        return origin.absolute()
    try:
        with zipfile.ZipFile(origin) as archive:
            if members := [*_members(archive)]:
                archive.extractall(spare, members)
                return spare
        cause = "it holds none"
    except (OSError, zipfile.BadZipFile, zlib.error) as error:
        cause = str(error)
    raise UserError(
        f"The course's data files cannot be read from {origin}: {cause}. "
        "Give --autograder the zip that `dist` built with them."
    )


def kept_in(out: Path, needs: Needs) -> Path:
    """Where a results folder has them. Its record may still grade with a build that is gone."""
    return out / _KEPT / f"{needs.files}.zip"


def keep(autograder: Path, needs: Needs, out: Path) -> None:
    """Once for all builds that have the same files."""
    if not needs.files or kept_in(out, needs).exists():
        return
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        if autograder.is_dir():
            for name, path in files_in(autograder / MATERIALS).items():
                copy.writestr(f"{MATERIALS}/{name}", path.read_bytes())
        else:
            with zipfile.ZipFile(autograder) as archive:
                for name in _members(archive):
                    copy.writestr(name, archive.read(name))
    write_atomically(kept_in(out, needs), packed.getvalue())


def _members(archive: zipfile.ZipFile) -> Iterator[str]:
    return (name for name in archive.namelist() if name.startswith(f"{MATERIALS}/"))
