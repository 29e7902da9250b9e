"""Where one worker's time goes, stage by stage, beside the floor."""

import contextlib
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from attention_grader.classroom.facts import Graded
from attention_grader.classroom.store import pack
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.grading.bundle import read_bundle
from attention_grader.grading.carried import identify
from attention_grader.grading.engine import Engine, exam_of
from attention_grader.grading.local.recording import record_upload
from attention_grader.grading.local.tasks import TaskResult
from attention_grader.grading.sittings import admit
from attention_grader.intake.collect import single
from attention_grader.intake.read import read
from attention_grader.judging.judge import Judge
from attention_grader.sandbox.host import Sandbox
from benchmarks.students import made_up_class, save

_NOTEBOOKS = 90


@contextlib.contextmanager
def _on_one_core() -> Iterator[None]:
    """As a worker and its sandbox are in a batch."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def profile(work: Path) -> dict[str, float]:
    """Mean seconds of each stage, judge and sandbox together, with one worker."""
    bundle = read_bundle(work / "dist/autograder.zip")
    names, evidence = bundle.handout.answer_names, bundle.rubric.sections["lab"].questions
    exam = exam_of(bundle)
    totals: dict[str, float] = defaultdict(float)

    @contextlib.contextmanager
    def stage(name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        totals[name] += (time.perf_counter() - start) / _NOTEBOOKS

    with (
        _on_one_core(),
        ResultsFolder(work / "profile", may_be_new=True) as folder,
        Engine(bundle) as engine,
        Sandbox(precompiled_cells=bundle.handout.code) as sandbox,
        Sandbox(confined=False, precompiled_cells=bundle.handout.code) as unconfined,
    ):
        for number, made_up in enumerate(made_up_class(work / "dist", _NOTEBOOKS)):
            submission = single(save(made_up, work / "profiled" / f"s{number}.ipynb"))
            with stage("Read the notebook"):
                notebook = read(submission, bundle.handout)
            with contextlib.ExitStack() as running:
                with stage("Fork, confine and run its cells"):
                    student = running.enter_context(sandbox.run(notebook.code, watched=names))
                judge = Judge(exam, student, bytes(number))
                with stage("Hidden lab checks, diagnosis, and the student's four checks"):
                    for name in evidence:
                        judge.evidence(name)
                with stage("Five probes"):
                    for name in bundle.probes.values():
                        judge.probe(name)
                with stage("End the process"):
                    running.close()
            with stage("The engine in all: the four stages above, quiz and derivations"):
                findings = engine.grade(notebook)
            with stage("Record it, in a commit of its own"), folder.record.writing():
                stored, found = pack(notebook), pack(findings)
                graded = Graded(stored.digest, bundle.build.id, found.digest)
                result = TaskResult(
                    stored.digest, True, identify(notebook), graded, [stored, found]
                )
                people = {person.id: person for person in submission.people}
                sitting = admit(folder.record, bundle)
                record_upload(folder.record, sitting, submission, people, result, None)
            with stage("Write results and feedback"):
                folder.write_files(people)
            with stage("Floor: an unconfined fork that runs nothing"), unconfined.run({}):
                pass
            with stage("Floor: that fork and the student's cells"), unconfined.run(notebook.code):
                pass
    return totals
