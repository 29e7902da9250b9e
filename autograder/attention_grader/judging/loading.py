"""Importing a course's Python from the source that the zip carries."""

import builtins
import importlib
import importlib.abc
import sys
import traceback
from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib.machinery import ModuleSpec
from itertools import count
from types import CodeType, ModuleType
from typing import Any

from attention_grader.judging.chapter import Chapter

ENTRY = "solutions/chapter.py"
# The folders of a course that hold Python.
PACKAGES = ("solutions", "assignment")

_numbers = count()


class CourseModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """They live in a package with a name of its own, so that two courses can share a process."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        """`sources` is by path in the course folder, such as `solutions/chapter.py`."""
        self._sources = sources
        self._root = f"_course_{next(_numbers)}"
        sys.meta_path.append(self)

    def module(self, path: str) -> ModuleType:
        return importlib.import_module(".".join((self._root, *path.removesuffix(".py").split("/"))))

    def chapter(self) -> Chapter:
        """A course with only ordinary Otter tests needs no entry file."""
        if ENTRY not in self._sources:
            return Chapter()
        chapter = getattr(self.module(ENTRY), "chapter", None)
        if not isinstance(chapter, Chapter):
            raise TypeError(f"{ENTRY} must have the line `chapter = Chapter()`")
        return chapter

    def find_spec(
        self, fullname: str, path: object = None, target: object = None
    ) -> ModuleSpec | None:
        root, *parts = fullname.split(".")
        if root != self._root:
            return None
        stem = "/".join(parts)
        if not parts or any(name.startswith(f"{stem}/") for name in self._sources):
            return ModuleSpec(fullname, self, origin=f"{stem}/__init__.py", is_package=True)
        is_there = f"{stem}.py" in self._sources
        return ModuleSpec(fullname, self, origin=f"{stem}.py") if is_there else None

    def exec_module(self, module: ModuleType) -> None:
        path = str(module.__spec__ and module.__spec__.origin)
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
        exec(_compiled(self._sources.get(path, ""), path), vars(module))

    def _import(
        self,
        name: str,
        globals: Any = None,  # noqa: A002
        locals: Any = None,  # noqa: A002
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """Turns `import solutions.oracle` to this course's own."""
        top = name.partition(".")[0]
        if level or top not in PACKAGES:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self._root}.{name}", fromlist=fromlist)
        return module if fromlist else sys.modules[f"{self._root}.{top}"]


@lru_cache(maxsize=256)
def _compiled(source: str, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


def course_line(error: BaseException) -> tuple[str, int | None] | None:
    """The innermost line of the course's own files that led to an error: the one to mend."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.partition("/")[0] in PACKAGES]
    return (own[-1].filename, own[-1].lineno) if own else None
