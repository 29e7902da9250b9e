"""The ungraded practice notebooks, whose cells a course's own `practice.py` makes."""

import re
from collections.abc import Sequence
from typing import TypeVar

from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from attention_grader.compiling.compiled import Compiled
from attention_grader.compiling.course import BANK, PRACTICE, read_text
from attention_grader.compiling.master.assign import KERNEL
from attention_grader.compiling.public.packing import Shipment
from attention_grader.compiling.quiz.bank import item_faults
from attention_grader.compiling.sources.code import parse, read_sources, running
from attention_grader.errors import refuse
from attention_grader.judging.loading import CourseModules
from attention_grader.judging.quiz import QuizItem
from attention_grader.judging.wording import Wording
from attention_grader.text import Language

_Record = TypeVar("_Record")
_READERS = re.compile(r"^from attention_grader\.authoring\.forms import ([\w, ]+)$", re.MULTILINE)


def practice_notebooks(compiled: Compiled) -> dict[Language, NotebookNode]:
    if not compiled.files.exists(PRACTICE):
        return {}
    sources = compiled.bundle.solutions | read_sources(compiled.files.course, "assignment")
    notebooks, setting = {}, _Setting(compiled)
    with running(PRACTICE):
        module = CourseModules(sources).module(PRACTICE)
        for language in compiled.editions:
            cells = module.cells(setting, language)
            # Fixed ids make a rebuild give the same file.
            for number, cell in enumerate(cells, start=1):
                cell.id = f"practice-{number}"
            notebooks[language] = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return notebooks


def _packed_readers(statement: re.Match[str]) -> str:
    """Students do not have this package, so the import brings its code along."""
    names = re.findall(r"\w+", statement[1])
    ending = f"notebook.update({{name: getattr(entry, name) for name in {names}}})"
    program = f"zlib.decompress(base64.b64decode({Shipment('authoring.forms', {}).packed(ending)}))"
    return f'import base64, zlib\nexec({program}, {{"notebook": globals()}})'


class _Setting:
    """An `authoring.PracticeSetting`."""

    def __init__(self, compiled: Compiled) -> None:
        self._files, self._bank = compiled.files, compiled.bank
        self._read: dict[str, object] = {}
        self.rubric = compiled.bundle.rubric
        self.say = Wording(compiled.bundle.messages)

    def read_yaml(self, path: str, kind: type[_Record]) -> _Record:
        if not isinstance(record := self._read.get(path), kind):
            record = self._read[path] = self._files.read(path, kind)
        return record

    def read_python(self, path: str) -> str:
        parse(path, source := read_text(self._files.course, path))
        return _READERS.sub(_packed_readers, source)

    def check_items(self, items: Sequence[QuizItem], path: str, field: str) -> None:
        graded = [item for asked in self._bank.questions.values() for item in asked]
        faults = list(item_faults([(field, items)], self.rubric.families))
        for position, item in enumerate(items):
            for other in graded:
                if item.prompt.en == other.prompt.en or item.prompt.zh == other.prompt.zh:
                    problem = f"this would give away the graded item `{other.id}` of {BANK}."
                    faults.append((f"{field}[{position}].prompt", f"{problem} Replace one."))
        refuse(self._files.error(path, *fault) for fault in faults)
