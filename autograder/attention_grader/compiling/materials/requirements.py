"""A master's requirements, in each form that Otter reads, as lines for pip."""

import codecs
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import yaml
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename

from attention_grader.errors import Problems, UserError
from attention_grader.grading.installing import without_version
from attention_grader.grading.libraries import GRADERS, HELD, installed_in, own_sites

_COMMENT = re.compile(r"(^|\s)#.*")
_INCLUDE = re.compile(r"(?:-r|--requirement)[ =]*(.+)")
_ANOTHER_INDEX = re.compile(r"-[if]|--(?:extra-)?index-url|--find-links")
_NAMED_LINK = re.compile(r"(\w[\w+]*://\S+)#egg=([\w.-]+)")
# They run notebooks, and grading uses none of them.
_JUPYTER = re.compile(r"jupyter.*|notebook|nbclassic|nbconvert|ipykernel|nb-conda.*")
_NOT_FOR_PIP = re.compile(
    r"python|pip|conda.*|mamba|r-.*|.*-compiler|g(cc|xx).*|c?make|git|nodejs|pandoc|texlive.*"
    r"|ffmpeg|graphviz|openjdk|sqlite|openssl|ca-certificates|(no)?mkl|cudatoolkit|cpuonly"
)
_CONDA_NAMES = {
    "matplotlib-base": "matplotlib",
    "opencv": "opencv-python-headless",
    "py-opencv": "opencv-python-headless",
    "py-xgboost": "xgboost",
    "pytables": "tables",
    "python-graphviz": "graphviz",
    "pytorch": "torch",
    "seaborn-base": "seaborn",
}


class Requirements:
    """Gathers them. `find` gives a file beside the master, or raises a `UserError`."""

    def __init__(
        self, find: Callable[[str, str], Path], imported: Collection[str], problems: Problems
    ) -> None:
        self._find, self._problems = find, problems
        self._imported = {canonicalize_name(name) for name in imported}
        self._read: set[Path] = set()
        self.lines: list[str] = []
        self.wheels: list[Path] = []
        self.remarks: list[str] = []

    def add_setting(self, key: str, value: Any) -> None:
        """`requirements`: a file's name, or its lines."""
        if isinstance(value, str):
            self._add_file(key, value)
        elif isinstance(value, list) and all(isinstance(line, str) for line in value):
            for line in value:
                self.add_line(f"`{key}`", line)
        else:
            self._problems.add(f"`{key}` must be a file's name or a list of packages.")

    def add_environment(self, key: str, name: Any) -> None:
        """conda's environment.yml. Its packages are installed with pip."""
        with self._problems.noting():
            text = _text(self._find(key, str(name)))
            try:
                listed = list(yaml.safe_load(text).get("dependencies") or ())
            except (yaml.YAMLError, AttributeError, TypeError):
                raise UserError(f"{name} is not a conda environment. Check its YAML.") from None
            for entry in listed:
                if not isinstance(entry, dict):
                    self._add_conda(str(name), str(entry))
                    continue
                for line in entry.get("pip") or ():
                    self.add_line(str(name), str(line))

    def add_line(self, where: str, line: str, folder: str = "") -> None:
        line = _COMMENT.sub("", line).partition(" --hash")[0].strip()
        with self._problems.noting():
            if included := _INCLUDE.fullmatch(line):
                self._add_file(where, folder + included[1])
            elif _ANOTHER_INDEX.match(line):
                raise UserError(
                    f"{where}: `{re.split('[ =]', line)[0]}` names a package index, and the zip "
                    "stores none. Remove the line. If a package is only there, put its wheel "
                    "beside the master and list that file."
                )
            elif line.endswith(".whl") and "://" not in line:
                self._add_wheel(where, folder + line)
            elif line and not re.match(r"--(?!editable)", line):
                self._add(where, _NAMED_LINK.sub(r"\2 @ \1", line))

    def _add_file(self, where: str, name: str) -> None:
        with self._problems.noting():
            path = self._find(where.strip("`"), name)
            if path not in self._read:
                self._read.add(path)
                for line in re.sub(r"\\\r?\n", " ", _text(path)).splitlines():
                    self.add_line(name, line, name[: name.rfind("/") + 1])

    def _add_wheel(self, where: str, name: str) -> None:
        path = self._find(where.strip("`"), name)
        try:
            distribution, version, *_ = parse_wheel_filename(path.name)
        except InvalidWheelFilename:
            raise UserError(f"{where}: {name} is not a wheel's name. Restore its own.") from None
        self.wheels.append(path)
        self.lines.append(f"{distribution}=={version}")

    def _add_conda(self, where: str, entry: str) -> None:
        name, version = re.findall(r"(?:\S+::)?([\w.-]*)\s*(.*)", entry.strip())[0]
        name = canonicalize_name(name)
        if exact := re.fullmatch(r"(==)?=?([\w.]+?)(\.?\*)?([= ]\S+)?", version):
            # Only an export names builds, and it lists the system's libraries too.
            if exact[4] and _CONDA_NAMES.get(name, name) not in self._imported:
                return
            version = f"=={exact[2]}" if exact[1] and not exact[3] else f"=={exact[2]}.*"
        if not _NOT_FOR_PIP.fullmatch(name):
            self.add_line(where, _CONDA_NAMES.get(name, name) + version)

    def _add(self, where: str, line: str) -> None:
        try:
            requirement = Requirement(line)
        except InvalidRequirement:
            requirement = None
        if not requirement or (requirement.url or "").startswith("file:"):
            raise UserError(
                f"{where}: `{line}` cannot be installed on another machine. Write a name such as "
                "`seaborn>=0.13`, `name @ URL`, or the path of a wheel beside the master."
            )
        name = requirement.name = canonicalize_name(requirement.name)
        if name in GRADERS or (_JUPYTER.fullmatch(name) and name not in self._imported):
            return
        if name in HELD and requirement.specifier:
            version = installed_in(own_sites())[name].version
            if version not in requirement.specifier:
                self.remarks.append(
                    f"{where} asks for {line}. The grader itself runs on {name}, so students' "
                    f"code gets its version, {version}."
                )
            self.lines.append(without_version(str(requirement)))
        else:
            self.lines.append(str(requirement))


def _text(path: Path) -> str:
    content = path.read_bytes()
    # PowerShell writes `pip freeze > requirements.txt` in UTF-16.
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
