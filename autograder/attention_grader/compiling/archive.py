"""The autograder zip. The same members always give the same bytes."""

import io
import json
import stat
import zipfile
from collections.abc import Mapping
from pathlib import Path

import msgspec

from attention_grader.compiling.wording import MESSAGES
from attention_grader.grading.bundle import BUNDLE_FILE, Bundle
from attention_grader.marking.bundled import MARKS_FILE
from attention_grader.templates import PACKAGE, PACKAGED, files_under

ZIP_FILE = "autograder.zip"
SOLUTION_FILE = "solution.ipynb"

_GRADESCOPE = Path(__file__).with_name("gradescope")
_EXECUTABLES = ("setup.sh", "run_autograder")
_FALLBACK = "fallback_results.json"
_OTTER_CONFIG = "otter_config.json"
_OTTER_PLUGIN = "attention_grader.grading.otter_plugin.AttentionGrader"
_UNIX = 3


def autograder_zip(
    bundle: Bundle,
    solution: bytes,
    otter_files: Mapping[str, bytes],
    grader: Mapping[str, bytes],
    marks: str = "",
    materials: Mapping[str, Path] | None = None,
) -> bytes:
    """Otter's own files serve `otter run`. Our scripts replace its two for Gradescope.

    `materials` is `Materials.in_zip`.
    """
    config = {**json.loads(otter_files[_OTTER_CONFIG]), "plugins": [_OTTER_PLUGIN]}
    # Otter's name check would turn away a notebook whose metadata was stripped.
    config.pop("assignment_name", None)
    return _pack(
        {
            **otter_files,
            _OTTER_CONFIG: json.dumps(config, indent=2).encode(),
            **grader,
            **{name: path.read_bytes() for name, path in (materials or {}).items()},
            **bundle_files(bundle),
            SOLUTION_FILE: solution,
            **({MARKS_FILE: marks.encode()} if marks else {}),
        }
    )


def bundle_files(bundle: Bundle) -> dict[str, bytes]:
    """The bundle, and the results that stand on Gradescope if the grader cannot even start."""
    summary = {
        "sections": {},
        "status": "grader-fault",
        **{f"{key}_passed": False for key in bundle.rubric.passable},
        "total": 0,
        "verdict": "pending",
        "mistakes": [],
    }
    entry = {"name": "Summary", "tags": ["summary"], "visibility": "after_published"}
    apology = MESSAGES("grader-failed")
    fallback = {
        "score": 0,
        "output": f"{apology.en}\n{apology.zh}",
        "tests": [{**entry, "extra_data": summary}],
    }
    return {BUNDLE_FILE: msgspec.json.encode(bundle), _FALLBACK: msgspec.json.encode(fallback)}


def grader_files() -> dict[str, bytes]:
    """The package, and Gradescope's scripts and lock, by their names in the zip."""
    package = (file for file in files_under(PACKAGE) if PACKAGED not in file.parents)
    return {
        **{file.relative_to(PACKAGE.parent).as_posix(): file.read_bytes() for file in package},
        **{file.name: file.read_bytes() for file in files_under(_GRADESCOPE)},
    }


def with_files(zip_path: Path, files: Mapping[str, bytes]) -> bytes:
    """A built zip with these members added or replaced."""
    with zipfile.ZipFile(zip_path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    return _pack({**members, **files})


def _pack(members: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(members):
            # A bare ZipInfo has a fixed date.
            entry = zipfile.ZipInfo(name)
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if name in _EXECUTABLES else 0o644)) << 16
            archive.writestr(entry, members[name], zipfile.ZIP_DEFLATED)
    return packed.getvalue()
