"""All that a master brings along: its data files and its requirements."""

import os
import posixpath
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from msgspec.structs import replace
from packaging.requirements import Requirement

from attention_grader.compiling.materials.imports import distributions_of, imports_in
from attention_grader.compiling.materials.requirements import Requirements
from attention_grader.errors import Problems, UserError
from attention_grader.files import named_in, write_together
from attention_grader.grading.course_files import files_digest
from attention_grader.grading.installing import provide
from attention_grader.grading.needs import HANDED_IN, PRIVATE, SHARED, WHEELS, Needs
from attention_grader.limits import COURSE_FILE_COUNT, COURSE_FILES_BYTES, FILE_COUNT, MB
from attention_grader.sandbox.confinement.readable import LIBRARIES

# The settings that are read here, at the top or under `generate`. Otter Assign must not see them.
MATERIAL_KEYS = (
    "files",
    "autograder_files",
    "student_files",
    "requirements",
    "overwrite_requirements",
    "environment",
)
# Students of any Otter course may import these.
_ALWAYS = ("matplotlib", "numpy", "pandas", "scipy")
# Never data. A checkpoint may be the master's, and bytecode that of a private script.
_CLUTTER = frozenset({".git", ".ipynb_checkpoints", "__pycache__", ".DS_Store", "Thumbs.db"})
_AUDIENCES = {SHARED: ("student", "solution"), HANDED_IN: ("solution",)}


@dataclass(frozen=True)
class Materials:
    """Files are by their names from the master's folder, with `/`."""

    files: Mapping[str, Path] = field(default_factory=dict)
    autograder_files: Mapping[str, Path] = field(default_factory=dict)
    # What students make and hand in beside their notebook. These are the solution's.
    student_files: Mapping[str, Path] = field(default_factory=dict)
    requirements: tuple[str, ...] = ()
    wheels: tuple[Path, ...] = ()
    imports: tuple[str, ...] = ()
    # Every file and folder that the settings lead to.
    sources: Mapping[str, Path] = field(default_factory=dict)
    # For the instructor.
    remarks: tuple[str, ...] = ()

    def copy_into(self, folder: Path) -> None:
        """So that the master finds there all that it finds in its own folder."""
        copies = {named_in(folder, name): source for name, source in self.sources.items()}
        for copy in (copy for copy, source in copies.items() if source.is_dir()):
            copy.mkdir(parents=True, exist_ok=True)
        write_together((c, source.read_bytes()) for c, source in copies.items() if source.is_file())

    @property
    def in_zip(self) -> dict[str, Path]:
        """By their names in the zip. Until there is one, this is the `Origin` of the files."""
        folders = {
            SHARED: self.files,
            PRIVATE: self.autograder_files,
            HANDED_IN: self.student_files,
            WHEELS: {wheel.name: wheel for wheel in self.wheels},
        }
        return {f"{at}/{name}": path for at, own in folders.items() for name, path in own.items()}

    @property
    def in_dist(self) -> dict[str, Path]:
        """Those that lie beside the notebooks, by their paths in `dist/`."""
        return {place: path for name, path in self.in_zip.items() for place in _in_dist(name)}

    @property
    def largest(self) -> tuple[str, ...]:
        """Of `files`, as many as one upload can hold."""
        by_size = sorted(self.files, key=lambda name: -self.files[name].stat().st_size)
        return tuple(sorted(by_size[:FILE_COUNT]))

    def needs(self, tell: Callable[[str], None] = print) -> Needs:
        """For the bundle. This installs the libraries that are missing."""
        members = self.in_zip
        wheels = {name: path for name, path in members.items() if name.startswith(WHEELS)}
        needs = Needs(files_digest(members), self.requirements, files_digest(wheels))
        if not self.requirements:
            return needs
        libraries = provide(needs, [wheel.parent for wheel in self.wheels], tell)
        preloaded = tuple(libraries.extras(self.imports).preloaded)
        return replace(needs, versions=libraries.versions, imports=preloaded)


def in_dist_of(autograder: Path) -> list[str]:
    """`Materials.in_dist` of the build that wrote this zip, for removing what is outdated."""
    try:
        with zipfile.ZipFile(autograder) as archive:
            names = [name for name in archive.namelist() if ".." not in name.split("/")]
    except (OSError, zipfile.BadZipFile):
        return []
    return [place for name in names for place in _in_dist(name)]


def _in_dist(member: str) -> Iterator[str]:
    for folder, audiences in _AUDIENCES.items():
        if member.startswith(f"{folder}/"):
            yield from (audience + member.removeprefix(folder) for audience in audiences)


def modules_of(files: Iterable[str]) -> set[str]:
    """The names by which files of a course folder would be imported."""
    return {name.partition("/")[0].removesuffix(".py") for name in files}


def gather_materials(
    config: Mapping[str, Any], folder: Path, imports: Iterable[str], problems: Problems
) -> Materials:
    """`config` is the master's ASSIGNMENT CONFIG, and `imports` what `imports_in` finds in it."""
    beside = _Folder(folder.resolve(), problems)
    generate = config["generate"] if isinstance(config.get("generate"), dict) else {}
    private = beside.listed("autograder_files", config.get("autograder_files"))
    private |= beside.listed("generate: files", generate.get("files"))
    handed_in = beside.listed("student_files", config.get("student_files"))
    # A folder for students may hold a file that is not for them.
    withheld = {path.resolve() for path in private.values()}
    listed = beside.listed("files", config.get("files"))
    shared = {name: path for name, path in listed.items() if path.resolve() not in withheld}
    problems.add(*_masters_among(shared), *_too_much([shared, private, handed_in]))

    own = {**shared, **private, **handed_in}
    scripts = (path for name, path in own.items() if name.endswith(".py"))
    modules = {*imports, *imports_in(path.read_text("utf-8", "replace") for path in scripts)}
    tops = {name.partition(".")[0] for name in modules} - modules_of(own)
    implied = distributions_of(tops - LIBRARIES)
    required = Requirements(beside.file, {*tops, *implied.values()}, problems)
    for key, usual, add in (
        ("requirements", "requirements.txt", required.add_setting),
        ("environment", "environment.yml", required.add_environment),
    ):
        if value := config.get(key) or generate.get(key) or ((folder / usual).is_file() and usual):
            add(key, value)
    named = {Requirement(line).name for line in required.lines}
    return Materials(
        shared,
        private,
        handed_in,
        tuple(sorted({*required.lines, *({*_ALWAYS, *implied.values()} - named)})),
        tuple(required.wheels),
        tuple(sorted(modules)),
        beside.found,
        (*_answers_among(shared, handed_in), *required.remarks),
    )


class _Folder:
    """The master's folder, which no setting may lead out of."""

    def __init__(self, folder: Path, problems: Problems) -> None:
        self._folder, self._problems = folder, problems
        self.found: dict[str, Path] = {}

    def listed(self, key: str, value: Any) -> dict[str, Path]:
        """The files that a setting names, and those in the folders that it names."""
        files: dict[str, Path] = {}
        for entry in value if isinstance(value, list) else [value] if value else []:
            with self._problems.noting():
                if not isinstance(entry, str | int):
                    raise UserError(f"`{key}` must be a list of files and folders.")
                files.update(self._under(key, self._name(key, str(entry)), ()))
        return files

    def file(self, key: str, entry: str) -> Path:
        if not (path := self.found[self._name(key, entry)]).is_file():
            raise UserError(f"`{key}` names {entry}, which is a folder. Name a file.")
        return path

    def _under(self, key: str, name: str, above: tuple[Path, ...]) -> Iterator[tuple[str, Path]]:
        path = self.found[name]
        if path.is_file():
            yield name, path
        elif path.resolve() not in above:
            for inner in sorted(each.name for each in path.iterdir() if each.name not in _CLUTTER):
                with self._problems.noting():
                    inside = self._name(key, f"{name}/{inner}")
                    yield from self._under(key, inside, (*above, path.resolve()))

    def _name(self, key: str, entry: str) -> str:
        name = posixpath.normpath(entry.replace("\\", "/"))
        path = named_in(self._folder, name)
        leads_out = name.split("/")[0] == ".." or PureWindowsPath(name).anchor
        if (
            "\0" in name
            or leads_out
            or not Path(os.path.realpath(path)).is_relative_to(self._folder)
        ):
            raise UserError(
                f"`{key}` names {entry}, which is outside the master's folder. Move it there, and "
                "name it from there."
            )
        if not (os.path.isfile(path) or os.path.isdir(path)):  # noqa: PTH112, PTH113
            raise UserError(f"`{key}` names {entry}, which is not in {self._folder}. Put it there.")
        if not os.access(path, os.R_OK):
            raise UserError(f"`{key}` names {entry}, which cannot be read. Check its permissions.")
        self.found[name] = path
        return name


def _masters_among(shared: Mapping[str, Path]) -> Iterator[str]:
    for name, path in shared.items():
        if name.endswith(".ipynb") and b"# BEGIN SOLUTION" in path.read_bytes():
            yield f"`files` would give students {name}, which holds solutions. Leave it out."


def _answers_among(shared: Mapping[str, Path], handed_in: Mapping[str, Path]) -> Iterator[str]:
    """Only the instructor knows whether such a file is a start for students, or the answer."""
    own = {path.resolve() for path in handed_in.values()}
    for name in (name for name, path in shared.items() if path.resolve() in own):
        yield (
            f"WARNING: `files` gives students your {name}, which they are to hand in. If it holds "
            "the answer, leave it out of `files`."
        )


def _too_much(groups: Iterable[Mapping[str, Path]]) -> Iterator[str]:
    sizes = [path.stat().st_size for files in groups for path in files.values()]
    if len(sizes) > COURSE_FILE_COUNT or sum(sizes) > COURSE_FILES_BYTES:
        yield (
            f"The master lists {len(sizes):,} files of {sum(sizes) // MB:,} MB. A course may have "
            f"{COURSE_FILE_COUNT:,} files of {COURSE_FILES_BYTES // MB:,} MB. Use a sample."
        )
