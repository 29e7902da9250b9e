"""The proof that no student file holds anything that students must not see."""

import ast
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from nbformat import NotebookNode
from otter.assign.blocks import BlockType
from otter.test_files import ExceptionTestFile

from attention_grader.compiling.compiled import Compiled
from attention_grader.compiling.course import BANK, SECRET
from attention_grader.compiling.master.assign import Edition, otter_tests_in
from attention_grader.compiling.notebook_files import notebook_path
from attention_grader.compiling.public.checks import PublicChecks
from attention_grader.compiling.public.functions import PUBLIC
from attention_grader.compiling.variants import Variant
from attention_grader.errors import refuse
from attention_grader.grading.bundle import Bundle
from attention_grader.text import LANGUAGES, Text

# Shorter lines, such as `return total, count`, are common property and tell nothing.
# The length is in bytes without spaces, so that a Chinese character counts for three letters.
_TELLING_BYTES = 24
# An import, a conversion or a bare call, which a public test may need as well.
_COMMONPLACE = re.compile(r"(import|from) .*|([\w, ]+= ?)?(np\.(as)?array|\w+)\([\w, =*()]*\)")
_OTTER_COMMENT = re.compile(r"# ?(BEGIN |END )?(SOLUTION|PROMPT).*")


class Secret(NamedTuple):
    what: str
    text: str


def check_papers(
    compiled: Compiled,
    checks: PublicChecks,
    practice: Mapping[str, NotebookNode],
    course_secret: bytes,
) -> None:
    """Each variant's notebooks and the `practice` ones, against that variant's secrets."""
    texts = [text for language in compiled.by_language for text in checks.course_texts(language)]
    packed = {
        f"{PUBLIC}, or a message of the public checks,": NotebookNode(cells=[texts], metadata={})
    }
    for number, variant in compiled.variants.items():
        editions = compiled.editions_of(number)
        files = {
            notebook_path(compiled, "student", number, language): edition.student
            for language, edition in editions.items()
        }
        secrets = secrets_of(compiled.bundle, variant, editions.values(), course_secret)
        check_no_leaks({**files, **practice, **packed}, secrets)


def secrets_of(
    bundle: Bundle, variant: Variant, editions: Collection[Edition], course_secret: bytes
) -> list[Secret]:
    printed = (pair for edition in editions for pair in edition.master.printed_keys)
    return [
        Secret(f"the content of {SECRET}", course_secret.decode(errors="replace")),
        Secret("the seed of the hidden inputs", bundle.seed),
        *(Secret(f"the key of {name}", text) for name, text in (*variant.giveaways(), *printed)),
        *(secret for edition in editions for secret in _hidden_tests(edition)),
        *_explanations(variant),
        *_marking_guides(bundle, variant.number),
        *(secret for edition in editions for secret in _solution_lines(edition)),
    ]


def check_no_leaks(student_files: Mapping[str, NotebookNode], secrets: list[Secret]) -> None:
    refuse(_leaks(student_files, secrets))


def _leaks(student_files: Mapping[str, NotebookNode], secrets: list[Secret]) -> Iterator[str]:
    """Search every string of every file, spacing and the kind of quotes aside."""
    # A practice notebook holds its text as JSON, perhaps escaped.
    forms = {
        _squeezed(form): secret
        for secret in secrets
        for form in (secret.text, json.dumps(secret.text)[1:-1])
    }
    for name, notebook in student_files.items():
        parts = {f"cell {number}": cell for number, cell in enumerate(notebook.cells, 1)}
        # The set-up cell holds these too, but packed.
        tests = otter_tests_in(notebook)
        parts |= {f"the public tests of {question}": file for question, file in tests.items()}
        parts["the metadata"] = notebook.metadata
        texts = {place: _squeezed("\0".join(_strings(part))) for place, part in parts.items()}
        whole = "\0".join(texts.values())
        for form, secret in forms.items():
            if form in whole:
                place = next(place for place, text in texts.items() if form in text)
                shown = "" if SECRET in secret.what else f" (`{secret.text.splitlines()[0][:80]}`)"
                yield (
                    f"{name} would show students {secret.what}{shown} in {place}. "
                    "Remove or reword that copy, in the master or wherever it was written."
                )


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace('"', "'")


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _telling(what: str, lines: Iterable[str]) -> Iterator[Secret]:
    for line in map(str.strip, lines):
        if len(_squeezed(line).encode()) >= _TELLING_BYTES and not _COMMONPLACE.fullmatch(line):
            yield Secret(what, line)


def _prose(what: str, texts: Iterable[Text]) -> Iterator[Secret]:
    for text in texts:
        for language in LANGUAGES:
            words = text[language].partition("```")[0]
            yield from _telling(what, re.sub(r"(?m)^(\d+\.|-) ", "", words).splitlines())


def _solution_lines(edition: Edition) -> Iterator[Secret]:
    blanks = {cell.id: cell.source for cell in edition.student.cells}
    for question in edition.master.questions.values():
        for cell in question.cells[BlockType.SOLUTION]:
            handed_out = blanks.get(cell.id, "").splitlines()
            removed = (line for line in cell.source.splitlines() if line not in handed_out)
            lines = (_OTTER_COMMENT.sub("", line) for line in removed)
            yield from _telling(f"a line of the solution of {question.name}", lines)


def _hidden_tests(edition: Edition) -> Iterator[Secret]:
    for name, test_file in edition.tests.items():
        for form in _hidden_forms(test_file, *edition.master.questions[name].tests.values()):
            yield Secret(f"a hidden test of {name}", form)


@lru_cache(maxsize=256)
def _hidden_forms(test_file: str, *sources: str) -> list[str]:
    """Each hidden test as it was written, and as Otter rewrites it."""
    cases = ExceptionTestFile.from_string(test_file).test_cases
    hidden = (source for source, case in zip(sources, cases, strict=True) if case.hidden)
    return [form for source in hidden for form in (source, ast.unparse(ast.parse(source)))]


def _explanations(variant: Variant) -> Iterator[Secret]:
    for item in variant.items.values():
        what = f"an explanation of item {item.id} in {BANK}"
        yield from _prose(what, (option.explanation for option in item.options))


def _marking_guides(bundle: Bundle, variant: int) -> Iterator[Secret]:
    for name, item in bundle.rubric.manual.items():
        if model_answer := item.in_variant(variant).model_answer:
            yield from _prose(f"the model answer of {name}", [model_answer])
        if not item.written:
            yield from _prose(f"a checkpoint of {name}", item.checklist)
