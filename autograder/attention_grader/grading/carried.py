"""Findings that travel in Gradescope's `results.json`, so that its export need not be run again.

They are signed with the sitting's seed, which students never have. Whatever a student uploads or
prints therefore cannot pass for them.
"""

import base64
import hmac
import zlib
from collections.abc import Iterator
from datetime import datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from attention_grader.grading.bundle import Bundle
from attention_grader.intake.models import Notebook
from attention_grader.intake.upload import Submission
from attention_grader.scoring.answer_text import code_cells, figure_names
from attention_grader.scoring.attempt import automatic_questions, present_name
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.stored import digest, encode_stored

_FORMAT = b"\x01"
_SIGNATURE_BYTES = 32


class Identity(Struct, frozen=True):
    """What a notebook is known by. See `scoring.facts.Work`."""

    digest: str = ""
    code: str = ""
    untouched: bool = False


class Carried(Struct, frozen=True):
    build: str
    notebook: Identity
    findings: Findings
    # The names of its build's automatic questions, by section.
    questions: dict[str, list[str]]


def identify(notebook: Notebook) -> Identity:
    """The same whatever the file is called, and whatever saved it."""
    cells = [(cell.kind, cell.source.rstrip()) for cell in notebook.cells if cell.source.strip()]
    code = [source for kind, source in cells if kind == "code"]
    helpers = sorted((name, digest(content)) for name, content in notebook.helpers.items())
    # What a marker sees of a notebook is more than its source.
    answers = notebook.written.values()
    shown = [figure_names(text) for text in answers if figure_names(text) or code_cells(text)]
    parts = ([*cells, *shown], code)
    whole, of_code = (digest(encode_stored([part, helpers])) for part in parts)
    return Identity(whole, of_code, notebook.untouched)


def sealed(bundle: Bundle, notebook: Identity, findings: Findings) -> str:
    carried = Carried(bundle.build.id, notebook, findings, automatic_questions(bundle.rubric))
    body = _FORMAT + zlib.compress(encode_stored(carried))
    return base64.b64encode(
        body + _signature(bundle, bundle.draws[findings.variant], body)
    ).decode()


def unsealed(bundle: Bundle, token: str, likely: int | None) -> Carried | None:
    """None unless a build of this sitting made the token, in today's format.

    The variant `likely` is tried first.
    """
    try:
        signed = base64.b64decode(token)
    except ValueError:
        return None
    body, signature = signed[:-_SIGNATURE_BYTES], signed[-_SIGNATURE_BYTES:]
    if not body.startswith(_FORMAT):
        return None
    draws = bundle.sittings_draws
    signatures = (_signature(bundle, draws[v], body) for v in (likely, *draws) if v in draws)
    if not any(hmac.compare_digest(signature, each) for each in signatures):
        return None
    return msgspec.json.decode(zlib.decompress(body.removeprefix(_FORMAT)), type=Carried)


def earlier_work(
    bundle: Bundle, submission: Submission, likely: int | None
) -> Iterator[tuple[datetime, Carried]]:
    """The student's earlier submissions on Gradescope, with their questions named as they are now.

    One of them stands if the active one is late, by this rule or a later one, or cannot be graded.
    """
    now = submission.handed_in.time
    for time, token in sorted(submission.earlier):
        if now and time < now and (carried := unsealed(bundle, token, likely)):
            tests = tuple(
                replace(
                    test, question=present_name(test.question, carried.questions, bundle.rubric)
                )
                for test in carried.findings.tests
            )
            yield time, replace(carried, findings=replace(carried.findings, tests=tests))


def _signature(bundle: Bundle, draw: str, body: bytes) -> bytes:
    key = f"carried findings/{bundle.seed}/{draw}".encode()
    return hmac.digest(key, body, "sha256")
