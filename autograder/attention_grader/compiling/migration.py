"""Bringing a course folder of release 1.0.0 up to date, once, with its instructor's edits."""

import contextlib
from pathlib import Path

from attention_grader.compiling.course import BUILDS, FOLDERS, FROM_OTTER
from attention_grader.files import write_together
from attention_grader.grading.bundle import Bundle
from attention_grader.grading.format_1 import MESSAGES, TEMPLATE, has_old_imports, upgraded_files
from attention_grader.templates import files_under

BACKUP = "backup-format-1"
_PREVIEW = "attention_grader.build.preview", "attention_grader.compiling.variants"


def migrate(course: Path, last: Bundle | None) -> list[str]:
    """Returns what to tell the instructor. Nothing is touched in a folder that is up to date."""
    if (course / FROM_OTTER).exists():
        return []
    present = {
        file.relative_to(course).as_posix(): file
        for folder in FOLDERS
        for file in files_under(course / folder)
    }
    texts = {}
    for path, file in present.items():
        # The build itself reports a file that is not UTF-8.
        if path.endswith((".py", ".ipynb")) or path == MESSAGES:
            with contextlib.suppress(UnicodeDecodeError):
                texts[path] = file.read_text(encoding="utf-8-sig")
    new = {path: text.replace(*_PREVIEW) for path, text in texts.items()}
    if any(map(has_old_imports, texts.values())) or _was_last_built_by_1_0(course, last):
        new = upgraded_files(new)
    changed = {path: text for path, text in new.items() if text != texts.get(path)}
    if not changed:
        return []

    backup = course / BACKUP
    while backup.exists():
        backup = backup.with_name(f"{backup.name}+")
    files = {backup / path: file.read_bytes() for path, file in present.items()}
    # New files go before edited ones, so that a run which is killed between them is taken up again.
    for path in sorted(changed, key=lambda path: (path in texts, path.endswith("chapter.py"))):
        files[course / path] = changed[path].encode()
    ignored = course / ".gitignore"
    if ignored.is_file() and BUILDS.encode() not in (rules := ignored.read_bytes()):
        files[ignored] = rules.rstrip() + f"\n{BUILDS}\n".encode()
    write_together(files)
    return [
        "This course folder was made by release 1.0.0, and is now up to date, with your edits. "
        f"Its files from before are in {backup}, which is as private as they are.\n"
    ]


def _was_last_built_by_1_0(course: Path, last: Bundle | None) -> bool:
    """As in a checkout, where merging the new release has already brought its files."""
    if (course / BUILDS).exists() or not (course / "assignment" / f"{TEMPLATE}.ipynb").exists():
        return False
    return last is not None and last.build.sitting == 0
