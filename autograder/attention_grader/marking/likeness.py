"""Which answers can be marked as one, on the page and in a workbook."""

from attention_grader.intake.answers import has_unseen_picture
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.stored import digest, encode_stored


def likeness(attempt: Attempt, question: str) -> str | None:
    """Equal where all that a marker judges is: the question, the answer and its probe's runs.

    The same probe can behave in two ways, through what it uses from other cells. None for an
    answer with a picture that the record does not hold, which may be another for each student.
    """
    found = attempt.findings
    if found and has_unseen_picture(found.written.get(question, "")):
        return None
    probe, problem = (found.probes.get(question), found.problem) if found else (None, None)
    item = attempt.rubric.manual[question].in_variant(attempt.variant)
    return digest(encode_stored([item, attempt.answers[question], probe and probe.runs, problem]))
