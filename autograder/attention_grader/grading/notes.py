"""Telling a student what happened while their notebook ran, but for what is told elsewhere."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from attention_grader.grading.bundle import Bundle
from attention_grader.judging.judge import Judge
from attention_grader.sandbox.session import Session
from attention_grader.text import Catalogue, Text, join, lines_of

say = Catalogue(Path(__file__).with_name("messages.yaml"))

_SHOWN = 12


def run_notes(
    session: Session, judge: Judge, problems: Iterable[Text | None], bundle: Bundle
) -> Iterator[Text]:
    """`problems` are the form problems of the tests and probes."""
    told = {line for problem in filter(None, problems) for line in lines_of(problem)}
    slips = map(judge.say.phrase, judge.slips.of_statements(session.failures, judge.at_fault))
    failures = [slip for slip in slips if slip not in told]
    went_on = say("next-cell" if bundle.otter else "went-on")
    yield from (join(failure, went_on) for failure in failures[:_SHOWN])
    if len(failures) > _SHOWN:
        yield say("more-failures", count=len(failures) - _SHOWN)
    if any(failure.exception == "PermissionError" for failure in session.failures):
        yield say("forbidden")
    for cell in session.noisy_cells[:_SHOWN]:
        yield say("noisy", cell=cell)
    if not bundle.otter:
        yield from _reassigned(session, bundle.handout.answer_names, told)
    if session.gave_up or session.ran_essentials_only:
        yield say("gave-up" if session.gave_up else "hurried")


def _reassigned(session: Session, answer_names: Iterable[str], told: set[Text]) -> Iterator[Text]:
    by_cell: dict[int, list[str]] = {}
    for name in answer_names:
        cells = binding.origin.cells if (binding := session.binding(name)) else ()
        if len(cells) > 1 and not any(f"`{name}`" in line.en for line in told):
            by_cell.setdefault(cells[-1], []).append(f"`{name}`")
    for cell, names in by_cell.items():
        yield say("reassigned", names=", ".join(names), cell=cell)


def was_stopped(session: Session) -> bool:
    stopped_cell = any(failure.kind != "raised" for failure in session.failures)
    return stopped_cell or session.gave_up or session.a_call_was_stopped
