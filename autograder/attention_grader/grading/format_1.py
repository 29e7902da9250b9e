"""What release 1.0.0 stored of a course, in today's form.

That release had one assignment, whose checks were part of the program. They are now the files of
its template, and are added to what the instructor's own `solutions/*.py` held.
"""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
import yaml

from attention_grader.errors import UserError
from attention_grader.judging.loading import ENTRY, CourseModules
from attention_grader.scoring.stored import digest
from attention_grader.templates import files_under, template_folder

TEMPLATE = "chapter3"
MESSAGES = "solutions/messages.yaml"

_MOVED_IN = (
    ENTRY,
    MESSAGES,
    "solutions/lab/",
    "solutions/diagnosis/",
    "solutions/paper/",
    "solutions/quiz/",
    "assignment/practice.py",
    "assignment/drills.py",
)
_OLD_MODULES = re.compile(r"attention_grader\.checks\.lab\.(?:solutions|arrays)\b")


def has_old_imports(source: str) -> bool:
    return bool(_OLD_MODULES.search(source))


def upgraded_files(own: Mapping[str, str]) -> dict[str, str]:
    """A course's Python and messages, by path, with all that today's release needs of them."""
    files = {path: _OLD_MODULES.sub("attention_grader.authoring", own[path]) for path in own}
    if ENTRY not in files:
        files = _moved_in() | files
    described = files.get(MESSAGES, "")
    for bug in _planted_bugs(files):
        # 1.0.0 built without a description of an instructor's own bug.
        if described and f"\nbug.{bug}:" not in described:
            words = bug.replace("_", " ").strip()
            described = f"{described.rstrip()}\nbug.{bug}: {{en: '{words}', zh: '{words}'}}\n"
            files[MESSAGES] = described
    return files


def upgraded_bundle(content: bytes) -> dict[str, Any]:
    """A format 1 `assignment.json` as the fields of today's, but for `format`."""
    old: dict[str, Any] = msgspec.json.decode(content)
    files = upgraded_files({f"solutions/{name}.py": s for name, s in old["solutions"].items()})
    messages: dict[str, Any] = {}
    for path in (path for path in files if path.endswith(".yaml")):
        messages |= yaml.load(files[path], yaml.CSafeLoader)
    return old | {
        "items": old["given"].pop("items"),
        "solutions": {p: s for p, s in files.items() if re.fullmatch(r"solutions/.*\.py", p)},
        "messages": {key: text for key, text in messages.items() if key != "format"},
        "build": {"id": digest(content)},
    }


def _moved_in() -> dict[str, str]:
    template = template_folder(TEMPLATE)
    found = (file for name in ("solutions", "assignment") for file in files_under(template / name))
    paths = {file.relative_to(template).as_posix(): file for file in found}
    if MESSAGES not in paths or "solutions/paper/steps.py" not in paths:
        raise UserError(
            f"A zip or course folder of release 1.0.0 needs the {TEMPLATE} template, which is not "
            f"in {template}. Use an unchanged installation of attention-grader for it."
        )
    wanted = (path for path in paths if path.startswith(_MOVED_IN))
    return {path: paths[path].read_text(encoding="utf-8") for path in wanted}


def _planted_bugs(files: Mapping[str, str]) -> list[str]:
    try:
        suites = CourseModules(files).chapter().suites
    except Exception:
        # The build, or grading, says where the course's code is broken.
        return []
    return [bug.__name__ for suite in suites for bug in suite.bugs]
