"""The public checks of each paper, packed for the `FILL.public_checks` of its set-up cell.

A notebook holds only a mark there until it is written, so the rest of the build never carries them.
"""

import copy
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Any

from nbformat import NotebookNode
from otter.test_files import ExceptionTestFile

from attention_grader.compiling.compiled import Compiled
from attention_grader.compiling.master.assign import Edition, otter_tests_in, plain_cells
from attention_grader.compiling.master.fields import PUBLIC_CHECKS
from attention_grader.compiling.master.reading import MasterQuestion
from attention_grader.compiling.public.functions import check_spec, function_spec, public_source
from attention_grader.compiling.public.packing import Shipment
from attention_grader.intake.landmarks import Landmarks, heading
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.given import as_given
from attention_grader.judging.loading import CourseModules
from attention_grader.judging.printing import as_source
from attention_grader.judging.wording import DEFAULTS
from attention_grader.templates import PACKAGE
from attention_grader.text import Catalogue, Language

_MESSAGES = Catalogue(PACKAGE / "selfcheck" / "messages.yaml")
# The judge's messages that the public checks say too.
_SHARED_WORDS = re.compile(
    r"(between|name|place|slip|advice|failure|check|kept|form|case)\b|unknown\.kept"
    r"|interface\.(habit|result|changes|shares)"
)
_ASKS = re.compile(r"""\bchapter\.(evidence|quiz|shape|hand)\(\s*["'](\w+)["']""")
_COURSE_MODULE = "course"

Part = tuple[str, str]


class PublicChecks:
    def __init__(self, compiled: Compiled) -> None:
        self._compiled, self._bundle = compiled, compiled.bundle
        self._shipment = cache(self._shipment_in)
        self._public_tests = cache(_public_tests)

    @cached_property
    def is_used(self) -> bool:
        """A master may have Otter's own set-up and public tests in their place."""
        cells = self._compiled.main_edition.student.cells
        return any(PUBLIC_CHECKS in cell.source for cell in cells)

    def notebooks(self, edition: Edition, variant: int, language: Language) -> list[NotebookNode]:
        """The student's and the solution, as they are handed out."""
        packed = self.packed(edition, variant, language) if self.is_used else ""
        return [_with_checks(notebook, packed) for notebook in (edition.student, edition.solution)]

    def packed(self, edition: Edition, variant: int, language: Language) -> str:
        own = json.dumps(self._paper(edition, variant, language), ensure_ascii=False)
        ending = f"entry.start(sources, json.loads(shared) | json.loads({own!r}), globals())"
        return self._shipment(language).packed(ending)

    def course_texts(self, language: Language) -> list[str]:
        """All that they hold of the course's own words and code, for the search for leaks."""
        return [self._source, *self._words(language).values()] if self.is_used else []

    @cached_property
    def _chapter(self) -> Chapter:
        return CourseModules(self._bundle.solutions).chapter()

    @cached_property
    def _source(self) -> str:
        return public_source(self._bundle.solutions)

    @cached_property
    def _code(self) -> dict[str, Any]:
        chapter = self._chapter
        return {
            "functions": {name: function_spec(each) for name, each in chapter.functions.items()},
            "checks": {check.name: check_spec(check) for check in chapter.checks},
        }

    def _shipment_in(self, language: Language) -> Shipment:
        shared = self._code | {"language": language, "words": self._words(language)}
        preamble = f"import json\nshared = {json.dumps(shared, ensure_ascii=False)!r}"
        return Shipment("selfcheck.grader", {_COURSE_MODULE: self._source}, preamble)

    def _words(self, language: Language) -> dict[str, str]:
        bugs = {f"bug.{bug.__name__}" for check in self._chapter.checks for bug in check.planted}
        known = {**DEFAULTS.entries, **self._bundle.messages}
        shared = {k: text for k, text in known.items() if k in bugs or _SHARED_WORDS.match(k)}
        return {key: text[language] for key, text in (_MESSAGES.entries | shared).items()}

    def _paper(self, edition: Edition, variant: int, language: Language) -> dict[str, Any]:
        chapter, drawn = self._chapter, self._compiled.variants[variant]
        given = as_given(drawn.given)
        forms = {name: {"letters": list(item.lettered)} for name, item in drawn.items.items()}
        forms |= _forms(chapter, given)
        tests: dict[str, Any] = {}
        questions = {}
        for name, question in edition.master.questions.items():
            own = self._tests_of(edition, question)
            tests |= own
            questions[name] = [*_question_parts(chapter, question), *(("test", t) for t in own)]
        return {
            "public": f"{self._shipment(language).root}.{_COURSE_MODULE}",
            "answer_names": edition.answer_names,
            "forms": forms,
            "kept": _kept(chapter, given),
            "tests": tests,
            "questions": questions,
            "final": _final_parts(chapter, edition.answer_names, questions, forms),
            "written": _written(edition),
        }

    def _tests_of(self, edition: Edition, question: MasterQuestion) -> dict[str, Any]:
        """The instructor's own public Otter tests."""
        file = otter_tests_in(edition.student).get(question.name)
        return {
            f"{question.name}: {test}": {
                "source": question.tests[test],
                "function": test,
                "message": message,
            }
            for test, message in (self._public_tests(file) if file else {}).items()
        }


def _kept(chapter: Chapter, given: Any) -> dict[str, Any]:
    """The results that students keep from a call of their own function."""
    kept = {}
    for each in filter(None, (piece.kept for piece in chapter.pieces.values())):
        call = each.input(given)
        kept[", ".join(each.names)] = {
            "of": each.of.name,
            "names": list(each.names),
            "input": as_source((call.args, call.kwargs)),
            "tolerance": each.tolerance,
        }
    return kept


def _question_parts(chapter: Chapter, question: MasterQuestion) -> Iterator[Part]:
    for kind, name in _ASKS.findall("\n".join(question.tests.values())):
        yield from _parts(chapter, kind, name)
    if question.name in chapter.functions:
        yield "function", question.name
    if question.name in chapter.probes:
        yield "probe", question.name


def _final_parts(
    chapter: Chapter,
    names: tuple[str, ...],
    questions: Mapping[str, list[Part]],
    forms: Mapping[str, Any],
) -> list[Part]:
    """Code leads, in the order in which the notebook asks for it."""
    final = [part for piece in chapter.pieces for part in _parts(chapter, "evidence", piece)]
    final = [part for part in final if part[1].partition(", ")[0] in names]
    final.sort(key=lambda part: names.index(part[1].partition(", ")[0]))
    final += (part for parts in questions.values() for part in parts)
    final += (("form", name) for name in names if name in forms)
    covered = {name for _, listed in final for name in listed.split(", ")}
    final += (("answer", name) for name in names if name not in covered)
    return list(dict.fromkeys(final))


def _with_checks(notebook: NotebookNode, packed: str) -> NotebookNode:
    whole = copy.copy(notebook)
    whole.cells = [
        NotebookNode(cell, source=cell.source.replace(PUBLIC_CHECKS, packed))
        if PUBLIC_CHECKS in cell.source
        else cell
        for cell in notebook.cells
    ]
    return whole


def _parts(chapter: Chapter, kind: str, name: str) -> Iterator[Part]:
    if kind != "evidence":
        yield "form", name
        return
    piece = chapter.pieces[name]
    yield from (("function", function.name) for function in piece.of)
    if piece.check:
        yield "check", piece.check.name
    if piece.kept:
        yield "kept", ", ".join(piece.kept.names)


def _forms(chapter: Chapter, given: Any) -> dict[str, Any]:
    """What the grader tells of each answer's form at once, and no more."""
    forms: dict[str, Any] = {}
    for shapes in chapter.all_shapes:
        named = {"axes": list(shapes.sizes(given)), "products": dict(shapes.products)}
        forms |= dict.fromkeys(shapes.axes, named) | {name: {} for name in shapes.counts}
    for derivation in chapter.derivations:
        for name, numbers in derivation.work_out(derivation.inputs(given)).items():
            first_row_only = derivation.steps[name].first_row_only
            forms[name] = {"shape": numbers.shape, "first_row_only": first_row_only}
    return forms


def _public_tests(test_file: str) -> Mapping[str, str]:
    """Each one's failure message, by its function's name."""
    cases = ExceptionTestFile.from_string(test_file).test_cases
    return {case.body.test_func.__name__: case.failure_message or "" for case in cases}


def _written(edition: Edition) -> dict[str, Any] | None:
    """The part of the handout in which written answers stand, and the cell after it."""
    if not (slots := edition.written_cells):
        return None
    cells = plain_cells(edition.student)
    places = Landmarks([cells], slots).questions
    first, last = min(places), max(places) + 1
    return {
        "cells": [(cell.kind, cell.source, cell.id) for cell in cells[first : last + 1]],
        "slots": {name: slot - first for name, slot in slots.items()},
        "titles": {name: heading(cells, slot) or name for name, slot in slots.items()},
    }
