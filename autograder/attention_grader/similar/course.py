"""What the course itself wrote, in every build and paper of the record. None of it is evidence."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

import msgspec

from attention_grader.classroom.facts import Build
from attention_grader.classroom.record import ClassRecord
from attention_grader.grading.bundle import Bundle
from attention_grader.intake.models import Cell, Handout
from attention_grader.similar.code import assigned_names, code_passages, parsed
from attention_grader.similar.flow import Numbers, Vocabulary, numbers_in
from attention_grader.similar.passages import Passage
from attention_grader.similar.prose import wording_passage
from attention_grader.similar.wording import MESSAGES
from attention_grader.text import LANGUAGES, Text

# A handed-out cell with this many lines and no answer is not for students to edit.
_SET_UP_LINES = 5
_FENCE = "```python\n"
_ASSIGNED = re.compile(r"\b(\w+)[ \t)\]]*[=:,]")

# A paper in the record: its sitting, and its variant if that is known.
PaperKey = tuple[int, int | None]


class Course:
    def __init__(self, record: ClassRecord) -> None:
        self.rubrics = list(record.rubrics.values())
        self.handouts: dict[tuple[str, int], Handout] = {}
        # The numbers of each right answer.
        self.keys: dict[PaperKey, dict[str, Numbers]] = {}
        self._solution: dict[Cell, None] = {}
        # Its reference and wrong versions, its tests, and all that it says to students.
        self.code: set[str] = set()
        self.texts: set[str] = {text for rubric in self.rubrics for text in _texts(rubric)}
        for build in (each for own in record.entries.builds.values() for each in own):
            if build.bundle:
                self._take(build, record.store.content(build.bundle, Bundle))

        handouts = self.handouts.values()
        self._cells = {cell for each in handouts for own in each.cells.values() for cell in own}
        self.answer_names = {name for each in handouts for name in each.answer_names}
        self.ids = {cell.id for cell in self._cells}
        self.sources = {cell.source for cell in self._cells}
        self.lines = {line.strip() for source in self.sources for line in source.split("\n")} - {""}
        self.texts |= {cell.source for cell in self._cells if cell.kind != "code"}
        self._read_handed_out_code()

    @property
    def has_solution(self) -> bool:
        return bool(self._solution)

    def has_a_line_of(self, cell: Cell) -> bool:
        lines = (line.strip() for line in cell.source.split("\n"))
        asked = (assigned_names(each) & self.answer_names for each in parsed(cell.source).body)
        return any(line in self.lines for line in lines) or any(asked)

    def handed_out(self) -> Iterator[Passage]:
        for source in {cell.source for cell in self._cells if cell.kind == "code"}:
            yield from code_passages(source, self.vocabulary)
        yield from (wording_passage(MESSAGES("other_text"), text) for text in self.texts)

    def foreseen(self) -> Iterator[Passage]:
        """The course's own code shows the usual ways to solve the tasks, and to go wrong."""
        for source in self.code:
            yield from (p for p in code_passages(source, self.vocabulary) if p.kind == "code")

    @cached_property
    def published(self) -> list[Passage]:
        """The solution and the model answers. Older records have only the model answers."""
        code = [cell.source for cell in self._solution if cell.kind == "code"]
        prose: dict[str, Text] = {}
        for item in (item for rubric in self.rubrics for item in rubric.manual.values()):
            for language in LANGUAGES if item.model_answer else ():
                assert item.model_answer
                text, *probes = item.model_answer[language].split(_FENCE)
                prose[text.strip()] = item.title
                code += [probe.rpartition("```")[0] for probe in probes]
        passages = [wording_passage(title, text) for text, title in prose.items()]
        for source in dict.fromkeys(code):
            passages += code_passages(source, self.vocabulary, self.answer_names)
        return passages

    def _take(self, build: Build, bundle: Bundle) -> None:
        self.code |= {*bundle.solutions.values(), *(each.source for each in bundle.questions)}
        self.texts.update(_texts(bundle.messages))
        for paper in map(bundle.paper, bundle.draws):
            variant = paper.handout.variant
            self.handouts[build.id, variant] = paper.handout
            self._solution |= dict.fromkeys(paper.solution)
            self.keys[build.sitting, variant] = written_numbers(paper.solution, paper.handout)
            self.texts.update(_texts(paper.items))

    def _read_handed_out_code(self) -> None:
        numbers = {each for key in self.keys.values() for each in key.values()}
        # A notebook from a build that the record never had has other versions of these.
        self.functions: set[str] = set()
        self.set_up_ids: set[str] = set()
        for cell in (cell for cell in self._cells if cell.kind == "code"):
            tree = parsed(cell.source)
            functions = {each.name for each in tree.body if isinstance(each, ast.FunctionDef)}
            names = functions.union(*map(assigned_names, tree.body))
            self.functions |= functions - self.answer_names
            if not names & self.answer_names and cell.source.count("\n") >= _SET_UP_LINES:
                self.set_up_ids.add(cell.id)
            numbers.update(_lists(tree))
        for cell in (cell for cell in self._solution if cell.kind == "code"):
            for statement in parsed(cell.source).body:
                numbers.update(_lists(statement) if assigned_names(statement) else ())
        self.vocabulary = Vocabulary(self.functions | self.answer_names, numbers)


def written_numbers(cells: Iterable[Cell], handout: Handout) -> dict[str, Numbers]:
    """The numbers in each answer that is written out, such as `x = np.array([1, 2])`."""
    found = {}
    for cell in (cell for cell in cells if cell.kind == "code"):
        # Parsing is the slow part, and most cells assign no answer.
        if not set(_ASSIGNED.findall(cell.source)).isdisjoint(handout.answer_names):
            for statement in parsed(cell.source).body:
                for name in assigned_names(statement).intersection(handout.answer_names):
                    found[name] = tuple(_in_order(statement))
    return found


def _in_order(statement: ast.AST) -> Iterator[float]:
    waiting = [statement]
    while waiting:
        node = waiting.pop()
        if (numbers := numbers_in(node)) is None:
            waiting += reversed([*ast.iter_child_nodes(node)])
        yield from numbers or ()


def _lists(tree: ast.AST) -> Iterator[Numbers]:
    return filter(None, map(numbers_in, ast.walk(tree)))


def _texts(data: object) -> Iterator[str]:
    """Every string in it but for model answers, which students do not get with the handout."""
    waiting = [msgspec.to_builtins(data)]
    while waiting:
        match waiting.pop():
            case str() as text:
                yield text
            case dict() as parts:
                waiting += [part for name, part in parts.items() if name != "model_answer"]
            case list() | tuple() as parts:
                waiting += parts
