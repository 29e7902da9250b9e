"""What a student's notebook calls: `grader.check(question)` and `final_check()`."""

import html
import importlib
import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, cast

import numpy as np

from attention_grader.intake.written import is_only_picture, written_answers
from attention_grader.judging.printing import as_source
from attention_grader.phrases import Phrase, sentences
from attention_grader.sandbox.calls import Failure
from attention_grader.selfcheck import rerun
from attention_grader.selfcheck.current import Cell, Current, current, record_runs
from attention_grader.selfcheck.examination import Examination, Part, Problem
from attention_grader.selfcheck.local import KernelStudent, LocalStudent, settings_kept

_GRADERS_NUMPY = 2
_SHOWN_REMARKS = 5
_LINE_CHARS = 88
_CODE = re.compile(r"`([^`\n]+)`")
_BOX = '<div style="border-left: 4px solid {}; padding: 2px 10px; max-width: 760px">{}</div>'


@dataclass(frozen=True, repr=False)
class Result:
    """Jupyter shows it. `passed_all` is Otter's name."""

    passed_all: bool
    lines: Sequence[str]

    def __bool__(self) -> bool:
        return self.passed_all

    def __repr__(self) -> str:
        return "\n".join(self.lines)

    def _repr_html_(self) -> str:
        shown = (_CODE.sub(r"<code>\1</code>", html.escape(line)) for line in self.lines)
        colour = "#2e8b57" if self.passed_all else "#c9402f"
        return _BOX.format(colour, "".join(f'<p style="margin: 4px 0">{p}</p>' for p in shown))


class Grader:
    """`sources` are the packed modules, from which a fresh Python makes another."""

    def __init__(
        self, paper: dict[str, Any], namespace: dict[str, Any], sources: dict[str, str]
    ) -> None:
        self._paper, self._namespace, self._sources = paper, namespace, sources
        self._public = importlib.import_module(paper["public"])
        # The arguments on which a function last failed.
        self.failed_input: Any = None
        shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
        # Without IPython there is no record of the cells, and only their names can be checked.
        is_real = isinstance(getattr(shell, "meta", None), dict)
        self._shell: Any = shell if is_real and shell.user_ns is namespace else None  # type: ignore[union-attr]
        if self._shell:
            record_runs(self._shell)

    def check(self, question: str) -> Result:
        """Try one question's answers as they are in the kernel now."""
        if question not in self._paper["questions"]:
            known = tuple(self._paper["questions"])
            return Result(False, [self._say(Phrase("public.no_question", questions=known))])
        parts = self._paper["questions"][question]
        problems = self._in_the_kernel(parts)
        kinds = {kind for kind, _ in parts}
        is_evidence = not kinds.isdisjoint({"check", "kept"})
        told = (line for problem in problems for line in self._told(problem, is_evidence))
        lines = list(told)
        if passed := not any(problem.affects for problem in problems):
            key = (
                "form" if kinds <= {"form", "answer"} else "probe" if "probe" in kinds else "tests"
            )
            lines.insert(0, f"✓ {self._say(Phrase(f'passed.{key}', question=question))}")
        return Result(passed, lines)

    def final_check(self) -> bool:
        """Whether the notebook as it stands is complete, and its code would earn its points."""
        found: Current | None = None
        modules: dict[str, str] = {}
        if self._shell:
            found = current(self._shell, self._paper["answer_names"])
            modules = rerun.own_modules(found.code)
            unfinished = [[self._say(Phrase("final.unfinished"))], []]
            faults, remarks = (
                rerun.in_a_fresh_python(self._sources, self._paper, found.code, modules)
                or unfinished
            )
        else:
            faults, remarks = self._worded(self._in_the_kernel(self._paper["final"]))
        faults.extend(map(self._say, self._unwritten(found)))
        if int(np.__version__.partition(".")[0]) < _GRADERS_NUMPY:
            remarks.append(self._say(Phrase("final.older_numpy", version=np.__version__)))
        is_partial = self._paper["written"] and not (found and found.cells)
        if is_partial:
            remarks.append(self._say(Phrase("final.no_file")))

        verdict = "failed" if faults else "passed_but_for_writing" if is_partial else "passed"
        lines = [f"{number}. {fault}" for number, fault in enumerate(faults, start=1)]
        lines.insert(0, self._say(Phrase(f"final.{verdict}")))
        if remarks:
            lines += ["", self._say(Phrase("final.remarks")), *(f"- {each}" for each in remarks)]
        uploads = Phrase("final.own_modules", files=tuple(modules)) if modules else None
        last = Phrase("final.mend") if faults else sentences(self._next_step(found), uploads)
        for line in (*lines, "", self._say(last)):
            # Jupyter would break a long line in the middle of a word.
            is_english = self._paper["language"] == "en"
            print(_wrapped(line) if is_english else line)
        return not faults

    def examine(self, student: LocalStudent, failures: Sequence[Failure]) -> Any:
        """In the fresh Python: the faults and the remarks, as text."""
        examination = Examination(student, self._paper, self._public)
        problems = examination.problems(self._paper["final"])
        faults, remarks = self._worded(problems)
        told = {problem.fault.phrase for problem in problems}
        at_fault = {name for problem in problems for name in problem.affects}
        others = [s for s in examination.slips.of_statements(failures, at_fault) if s not in told]
        return faults, [*remarks, *map(self._say, others[:_SHOWN_REMARKS])]

    def _in_the_kernel(self, parts: Sequence[Part]) -> list[Problem]:
        student = KernelStudent(self._namespace, self._paper["answer_names"])
        with settings_kept():
            return Examination(student, self._paper, self._public).problems(parts)

    def _told(self, problem: Problem, is_evidence: bool) -> Iterator[str]:
        phrase, function, case = problem.fault
        if is_evidence and function in self._paper["questions"]:
            # It is told in full under the function's own question.
            phrase, case = Phrase("public.waits", name=function), None
        if phrase.key == "slip.missing":
            phrase = Phrase("public.not_run", **phrase.values)
        yield f"{'✗' if problem.affects else '!'} {self._say(phrase)}"
        if case:
            self.failed_input = deepcopy(case.call.args)
            keywords = "".join(f", {key}={as_source(v)}" for key, v in case.call.kwargs.items())
            again = f"{case.function}(*grader.failed_input{keywords})"
            yield self._say(Phrase("public.try_it", call=again))

    def _worded(self, problems: Sequence[Problem]) -> tuple[list[str], list[str]]:
        faults: list[str] = []
        remarks: list[str] = []
        for (phrase, *_), affects in problems:
            if len(affects) > 1:
                phrase = sentences(phrase, Phrase("final.affects", names=tuple(affects)))
            (faults if affects else remarks).append(self._say(phrase))
        return faults, remarks

    def _unwritten(self, found: Current | None) -> Iterator[Phrase]:
        written = self._paper["written"]
        if not (written and found and found.cells):
            return
        blank = {"": tuple(Cell(*cell) for cell in written["cells"])}
        handout: Any = SimpleNamespace(cells=blank, written_cells=written["slots"])
        answers = written_answers(cast(Any, found.cells), handout).answers
        titles = written["titles"].items()
        if missing := tuple(title for name, title in titles if name not in answers):
            yield Phrase(
                "final.unwritten_in_file" if found.file else "final.unwritten", titles=missing
            )
        if drawn := tuple(t for name, t in titles if is_only_picture(answers.get(name, ""))):
            yield Phrase("final.only_picture", titles=drawn)

    def _next_step(self, found: Current | None) -> Phrase:
        if "google.colab" in sys.modules:
            return Phrase("final.download")
        if found and found.file:
            return Phrase(
                "final.upload" if found.is_saved else "final.unsaved", file=found.file.name
            )
        return Phrase("final.upload_any")

    def _say(self, phrase: Phrase) -> str:
        return phrase.worded(self._paper["words"])


def _wrapped(line: str) -> str:
    indent = re.match(r"(\d+\. |- |[✓✗] )?", line)
    return textwrap.fill(
        line, _LINE_CHARS, subsequent_indent=" " * len(indent[0] if indent else "")
    )


def start(sources: dict[str, str], paper: dict[str, Any], scope: dict[str, Any]) -> None:
    """The end of the packed program. Its `scope` has a notebook's names, or a rerun's request."""
    if "notebook" in scope:
        grader = Grader(paper, scope["notebook"], sources)
        scope["notebook"].update(grader=grader, final_check=grader.final_check)
    else:
        rerun.serve(scope, paper["answer_names"], Grader(paper, {}, sources).examine)
