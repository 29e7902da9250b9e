"""Tracing a failure to the slip behind it, so that one slip is told once, wherever it shows.

A slip is no misconception: a syntax error, a failed import, a misspelt or unwritten name, or a
later statement that rebinds a name.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from dataclasses import replace

from attention_grader.phrases import Phrase, sentences
from attention_grader.sandbox.calls import Binding, CallOptions, Failure, Rebinding, Student

_CHARS = 300
# Of statements that each fail for want of the one before.
_LONGEST_CHAIN = 100
_STRING_OR_COMMENT = re.compile(r"""'[^']*'|"[^"]*"|#.*""")
_WIDE_CHARACTER = re.compile(r"[^\w\x00-\x7f]")
_NO_SUCH_MEMBER = re.compile(r"(module '[\w.]+'|'numpy\.ndarray' object) has no attribute")
_NO_SUCH_KEYWORD = re.compile(r"([\w.<>]+)\(\) got an unexpected keyword argument")
_BARE_LETTER = re.compile(r"\w+ *= *\w *(#.*)?")
# By the name under which students use them without importing them.
_LIBRARY_OF = {"torch": "torch", "F": "torch", "nn": "torch", "scipy": "scipy", "pd": "pandas"}
_NEEDS_IMPORT = {"math", "pytest", "numpy", "warnings", "itertools", "inspect", "plt", "pd"}
_WELL_KNOWN = {"torch", "tensorflow", "jax", "scipy", "sklearn", "pandas", "einops", "google"}
# PyTorch's ways, by NumPy's error and the failing line, with the key of NumPy's own way.
_HABITS = {
    "dim": re.compile(r"unexpected keyword argument '(keep)?dims?'"),
    "masked_fill": re.compile(r"no attribute 'masked_fill"),
    "methods": re.compile(
        r"no attribute '(soft\w+|unsqueeze|permute|contiguous|exp|sqrt|tril|triu|bool|float|cat)'"
        r"|'int' object is not callable.*\.size\("
    ),
    "transpose": re.compile(r"axes don't match array.*transpose\("),
}


def error_line(failure: Failure) -> str:
    """The exception as Python ends a traceback, on one line."""
    parts = failure.exception or failure.kind, " ".join(failure.message.split())
    return ": ".join(filter(None, parts))[:_CHARS]


def habit(failure: Failure | None) -> str | None:
    """The PyTorch habit that raised this, if one did."""
    text = f"{failure.message} {failure.line}" if failure else ""
    return next((key for key, pattern in _HABITS.items() if pattern.search(text)), None)


def place(cell: int | None, line: str) -> Phrase:
    key = "place.line" if cell is None else "place.cell_and_line"
    return Phrase(key, cell=cell, line=line[:_CHARS]) if line else Phrase("place.none")


def located(name: str, binding: Binding | None) -> Phrase:
    cell = binding and binding.cell
    return Phrase("name.in_cell" if cell else "name", name=name, cell=cell)


def failed(name: str, failure: Failure) -> Phrase:
    """Why a call of `name` failed, with its line."""
    if failure.kind != "raised":
        return Phrase(f"failure.{failure.kind}", name=name)
    return _raised(failure)


def _raised(failure: Failure) -> Phrase:
    where, used = place(failure.cell, failure.line), habit(failure)
    return sentences(
        Phrase("slip.raised", place=where, error=error_line(failure).rstrip(".")),
        Phrase("slip.called_from", cell=failure.called_from) if failure.called_from else None,
        Phrase("slip.values", values=failure.values[: 2 * _CHARS]) if failure.values else None,
        Phrase(f"interface.habit_{used}") if used else None,
    )


def _rebinding(rebound: Sequence[Rebinding]) -> Phrase:
    first = rebound[0]
    names = tuple(f"`{each.name}`" for each in rebound if each.cell == first.cell)
    return Phrase("slip.rebound", place=place(first.cell, first.line), names=names)


class Slips:
    """One student's. Failures with one root get equal phrases."""

    def __init__(self, student: Student) -> None:
        self._student = student
        # One name that is missing in several places is told at the first.
        self._first: dict[str, Phrase] = {}

    def of_name(self, name: str, _via: Collection[str] = ()) -> Phrase:
        """Why an answer has no value, is still blank, or is no function though it should be."""
        binding, failure = self._student.binding(name), self._student.why_missing(name)
        if failure and failure.kind != "missing":
            return self.of_statement(failure, {*_via, name})
        if binding is None and failure and failure.line:
            return Phrase("slip.compared", place=place(failure.cell, failure.line), name=name)
        if binding is None and failure and failure.similar:
            return Phrase("slip.renamed", name=name, **_similar(failure))
        if binding is None:
            return Phrase("slip.missing", name=name)
        named = located(name, binding)
        if binding.is_function:
            return Phrase(
                "slip.unwritten" if binding.origin.is_blank else "slip.no_return", name=named
            )
        if replaced := self.reassigned([name]):
            return replaced
        if binding.value is ... or binding.value is None:
            return Phrase("slip.blank", name=named)
        return Phrase("slip.no_function", name=named)

    def reassigned(self, names: Sequence[str]) -> Phrase | None:
        """For values that are wrong: the later cell that replaced them, if one did."""
        origins = {name: found.origin for name in names if (found := self._student.binding(name))}
        later = [Rebinding(n, o.cells[-1], o.source) for n, o in origins.items() if o.cells[1:]]
        return _rebinding(later) if later else None

    def rebound(self, name: str, is_right_with: Callable[[CallOptions], bool]) -> Phrase | None:
        """For a function that is right until a later statement rebinds a name that it reads."""
        binding = self._student.binding(name)
        if binding and binding.origin.rebound and is_right_with(CallOptions(earlier_values=True)):
            return _rebinding(binding.origin.rebound)
        return None

    def of_statements(self, failures: Iterable[Failure], at_fault: Set[str]) -> list[Phrase]:
        """Each once. A statement that fails through an answer `at_fault` is no cause of its own."""
        own = (failure for failure in failures if at_fault.isdisjoint(failure.uses))
        return list(dict.fromkeys(map(self.of_statement, own)))

    def of_statement(self, failure: Failure, _via: Collection[str] = ()) -> Phrase:
        if failure.kind != "raised":
            return Phrase(f"slip.{failure.kind}", place=place(failure.cell, failure.line))
        return self.behind(failure, _via) or _raised(failure)

    def behind(self, failure: Failure | None, _via: Collection[str] = ()) -> Phrase | None:
        """None if the failure is no slip, and so says something about the student's method."""
        if failure is None or failure.kind != "raised":
            return None
        where = place(failure.cell, failure.line)
        if "SyntaxError" in failure.bases:
            return _syntax(failure, where)
        if module := failure.missing_module:
            return self._first.setdefault(f"import {module}", _import(module, failure, where))
        if name := failure.missing_name:
            return self._undefined(name, failure, where, _via)
        if habit(failure) not in (None, "transpose"):
            # NumPy has a `transpose` too, so that one is a mistake about axes.
            slip = _raised(replace(failure, values="", called_from=None))
            return self._first.setdefault(f"{failure.cell} {failure.message}", slip)
        if _is_misspelt(failure) or not {"ImportError", "NameError"}.isdisjoint(failure.bases):
            slip = Phrase("slip.raised", place=where, error=error_line(failure).rstrip("."))
            return self._first.setdefault(f"{failure.cell} {failure.message}", slip)
        for name in failure.uses:
            binding = self._student.binding(name)
            if name not in _via and binding and binding.origin.is_blank:
                return self.of_name(name, _via)
        return None

    def _undefined(
        self, name: str, failure: Failure, where: Phrase, via: Collection[str]
    ) -> Phrase:
        if failure.function == "<module>" and _BARE_LETTER.fullmatch(failure.line):
            return Phrase("slip.unquoted", place=where, name=name)
        is_local = failure.similar and failure.similar_cell is None
        may_follow = name not in via and len(via) < _LONGEST_CHAIN and not is_local
        if may_follow and self._student.why_missing(name):
            return self.of_name(name, via)
        if not failure.has_libraries and (library := _LIBRARY_OF.get(name)):
            return self._first.setdefault(f"import {library}", _import(library, failure, where))
        if name in _NEEDS_IMPORT:
            advice = Phrase("advice.import")
        elif failure.similar:
            key = "advice.similar" if is_local else "advice.similar_in_cell"
            advice = Phrase(key, **_similar(failure))
        else:
            advice = Phrase("advice.define")
        slip = sentences(Phrase("slip.undefined", place=where, name=name[:_CHARS]), advice)
        return slip if is_local else self._first.setdefault(name, slip)


def _is_misspelt(failure: Failure) -> bool:
    """An attribute or a keyword. A graded function that lacks a keyword is itself at fault."""
    if keyword := _NO_SUCH_KEYWORD.match(failure.message):
        return bool(failure.line) and keyword[1] not in failure.uses
    return bool(_NO_SUCH_MEMBER.match(failure.message))


def _similar(failure: Failure) -> dict[str, object]:
    return {"similar": failure.similar[:_CHARS], "cell": failure.similar_cell}


def _syntax(failure: Failure, where: Phrase) -> Phrase:
    # From the line, since Python 3.10 blames the number before it: "invalid decimal literal".
    if wide := _WIDE_CHARACTER.search(_STRING_OR_COMMENT.sub("", failure.line)):
        return Phrase("slip.wide", place=where, character=f"`{wide[0]}` (U+{ord(wide[0]):04X})")
    message = " ".join(failure.message.split())[:_CHARS].rstrip(".?")
    advice = Phrase("advice.f_string") if "f-string" in message else None
    return sentences(Phrase("slip.syntax", place=where, message=message), advice)


def _import(module: str, failure: Failure, where: Phrase) -> Phrase:
    if failure.has_libraries:
        return Phrase("slip.not_required", place=where, module=module[:_CHARS])
    if module in ("pytest", "matplotlib"):
        # Only on a student's own computer.
        return Phrase("slip.not_installed", place=where, module=module)
    advice = None
    if module == "torch":
        advice = Phrase("advice.torch")
    elif module not in _WELL_KNOWN:
        key = "advice.similar" if failure.similar else "advice.own_file"
        advice = Phrase(key, **_similar(failure))
    return sentences(Phrase("slip.import", place=where, module=module[:_CHARS]), advice)
