"""What a student reads about one Otter test."""

from attention_grader.grading.bundle import ScoredCase
from attention_grader.grading.notes import say
from attention_grader.grading.otter_tests.formats import WrongOutputError
from attention_grader.judging.wording import DEFAULTS
from attention_grader.sandbox.calls import encodable
from attention_grader.sandbox.objects.link import NoEvidence
from attention_grader.scoring.findings import UNKNOWN_FAMILY, Exhibit, Mistake, Outcome, Rank
from attention_grader.text import Text, join

_CHARS = 500
_OWN_REASONS = ("not-data", "equals-everything", "cannot-send", "missing", "raised")


def title_of(question: str, case: ScoredCase) -> Text:
    if case.doctest:
        return Text(case.function, case.function)
    return say("test-title", question=question, test=case.title or case.function)


def passed(question: str, case: ScoredCase) -> Outcome:
    praise = Text(case.success_message, case.success_message)
    return Outcome(1, title_of(question, case), remarks=(praise,) if praise.en else ())


def failed(
    question: str, case: ScoredCase, error: BaseException, line: str, *, quotes_student: bool
) -> Outcome:
    """A hidden test's line and expected output are never shown, since they hold the answer."""
    label, exhibits = case.title or case.function, []
    if line and not case.hidden:
        exhibits.append(Exhibit(say("test-line"), line[:_CHARS]))
    reason: Text | str = ""
    if isinstance(error, WrongOutputError):
        if not case.hidden:
            exhibits.append(Exhibit(say("test-expected"), error.expected.strip()[:_CHARS]))
        if quotes_student:
            exhibits.append(Exhibit(say("test-got"), error.got.strip()[:_CHARS]))
    elif isinstance(error, NoEvidence):
        reason = _reason(error, label) if quotes_student else ""
    elif quotes_student and not case.failure_message:
        reason = _text(error)
    if case.failure_message:
        own = Text(case.failure_message, case.failure_message)
        reason = join(own, reason) if isinstance(reason, Text) else own
    message = say(
        "case-failed" if case.doctest else "test-failed",
        question=question,
        test=label,
        reason=reason,
    )
    message = Text(message.en.rstrip(), message.zh)
    mistake = Mistake(UNKNOWN_FAMILY, message, tuple(exhibits), Rank.FAILED_TEST)
    return Outcome(0, title_of(question, case), (mistake,))


def _reason(error: NoEvidence, label: str) -> Text:
    if error.reason in _OWN_REASONS:
        return say(f"test-{error.reason}", name=error.name)
    kind = error.reason if f"failure.{error.reason}" in DEFAULTS.entries else "crashed"
    return DEFAULTS(f"failure.{kind}", name=error.name or label)


def _text(error: BaseException) -> str:
    try:
        text = str(error)
    except (Exception, NoEvidence):
        # It may hold a handle, whose process is gone.
        text = ""
    named = text if type(error) is AssertionError else f"{type(error).__name__}: {text}"
    return encodable(named[:_CHARS])
