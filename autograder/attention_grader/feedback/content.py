"""What one student is told, in their language. `results.json` and the page both lay this out."""

from functools import cache, cached_property, lru_cache
from pathlib import Path

from msgspec import Struct

from attention_grader.feedback.display import printable
from attention_grader.intake.answers import as_text
from attention_grader.intake.models import Person
from attention_grader.limits import SHOWN_NOTES
from attention_grader.numerals import moment, rounded
from attention_grader.scoring.answer_text import figure_names
from attention_grader.scoring.attempt import Attempt
from attention_grader.scoring.findings import Mistake, ProbeRun
from attention_grader.scoring.marks import WHOLE_SUBMISSION
from attention_grader.scoring.score import RoutedMistake, ScoredTest, SectionScore, exact
from attention_grader.scoring.standing import Standing
from attention_grader.text import Catalogue, Language, Text, lines_of, listed

MESSAGES = Catalogue(Path(__file__).with_name("messages.yaml"))
# Most of one student's feedback is another's too. So many wordings of each kind are kept.
REMEMBERED = 1024
# Fewer of probes' runs, which are long, and often a student's own.
REMEMBERED_RUNS = 128


class ManualMark(Struct, frozen=True, cache_hash=True):
    """Of a question that a person marks. It holds nothing of the checklist or the model answer."""

    question: str
    title: str
    # Only to be shown: sums are made of `Score`'s fractions.
    score: float | None
    max_score: float
    stale: bool
    # Earned in an earlier sitting.
    carried: bool
    comment: str


class Feedback:
    """About one attempt of a student's standing."""

    def __init__(self, standing: Standing, attempt: Attempt) -> None:
        self.standing = standing
        self.attempt = attempt
        self.rubric = attempt.rubric
        self.findings = findings = attempt.findings
        self.marks = attempt.marks
        self.score = attempt.score
        self.language: Language = findings.language if findings else "en"
        self.words = words_in(self.language)
        # The summary knows four statuses. Where nothing was handed in, nothing could be read.
        self.status = findings.status if findings else "unreadable"
        self.probes = findings.probes if findings else {}
        self._routed = {(item.section, item.mistake): item for item in self.score.mistakes}
        self._first_fixes = self._find_first_fixes()
        # Each cause with each test that it fails, in the order of the tests.
        self.failures = [
            (item, test)
            for key, part in self.score.sections.items()
            for test in part.faulted
            for item in self.mistakes_of(key, test)
        ]

    def local(self, text: Text) -> str:
        return localised(text, self.language)

    def say(self, key: str, /, **values: object) -> str:
        return said(self.language, key, **values) if values else self.words[key]

    def listed(self, names: list[str]) -> str:
        return listed(names)[self.language]

    def byline(self, person: Person) -> str:
        notebook = self.findings.notebook if self.findings else None
        parts = dict.fromkeys([person.name or person.id, person.student_id, notebook])
        return printable(" · ".join(filter(None, parts)))

    def problem(self) -> list[str]:
        """Why the notebook was not graded, if it was not."""
        if self.status == "graded":
            return []
        texts = [MESSAGES(f"status_{self.status}" if self.findings else "status_absent")]
        if self.findings and self.findings.problem:
            texts.append(self.findings.problem)
        lines = [self.local(text) for text in texts]
        if self.status == "unreadable":
            # There is no notebook to take the language from.
            other: Language = "zh" if self.language == "en" else "en"
            lines += [printable(text[other]) for text in texts]
        return list(dict.fromkeys(lines))

    def notes(self) -> list[str]:
        notes = self.findings.notes if self.findings else ()
        lines = [self.local(note) for note in notes[:SHOWN_NOTES]]
        if len(notes) > SHOWN_NOTES:
            lines.append(self.say("more_notes", count=len(notes) - SHOWN_NOTES))
        return lines

    def passed_over(self) -> list[str]:
        """Why a later upload is not the one that was graded."""
        if not (work := self.attempt.passed_over):
            return []
        problem = work.findings.problem or MESSAGES("untouched")
        return [self.say("passed_over"), self.local(problem)]

    def _find_first_fixes(self) -> dict[Text, list[str]]:
        """Each slip or problem of form, with what it affects. Those that block a pass lead."""
        fixes: dict[Text, list[str]] = {}
        parts = sorted(self.score.sections.values(), key=lambda part: not part.section.required)
        outcomes = [test.result.outcome for part in parts for test in part.faulted]
        found = [(outcome.form_problem, outcome.title) for outcome in outcomes]
        manual, probes = self.rubric.manual, self.probes
        found += [
            (probes[name].form_problem, manual[name].title) for name in manual if name in probes
        ]
        for problem, title in found:
            for line in lines_of(problem) if problem else ():
                fixes.setdefault(line, []).append(self.local(title))
        return fixes

    def see_first_fixes(self, problem: Text | None) -> str:
        """A pointer from a question to the list at the top, so that each cause is told once."""
        if not problem:
            return ""
        lines = lines_of(problem)
        numbers = [str(n) for n, line in enumerate(self._first_fixes, start=1) if line in lines]
        return self.say("see_first_fixes", numbers=self.listed(numbers)) if numbers else ""

    def form_problems(self) -> list[str]:
        """Slips, and missing and malformed answers. None of this depends on the key."""
        if not self.findings or self.status != "graded":
            return []
        lines = [
            f"{self.local(fix)}\n{self.say('affects', tests=self.listed(titles))}"
            for fix, titles in self._first_fixes.items()
        ]
        unanswered = [
            self.local(item.title)
            for name, item in self.rubric.manual.items()
            if item.written and name not in self.findings.written
        ]
        if unanswered:
            lines.append(self.say("no_written_answer", questions=self.listed(unanswered)))
        return lines

    @cached_property
    def verdict_reasons(self) -> list[str]:
        """The pass rule, then how this student stands against it."""
        if self.rubric.pass_mark is None:
            return self._missing_marks() if self.score.assessed else []
        required = [key for key, section in self.rubric.sections.items() if section.required]
        pass_mark = exact(self.rubric.pass_mark)
        lines = [
            self.say(
                "rule_with_required" if required else "rule",
                pass_mark=rounded(pass_mark),
                sections=self._titles(required),
            )
        ]
        if not self.score.assessed:
            return [*lines, self.say("reason_not_assessed")]
        if unmet := self.score.missed:
            lines.append(self.say("reason_unmet", sections=self._titles(unmet)))
        if self.score.verdict == "fail" and self.score.uncapped < pass_mark:
            lines.append(self.say("reason_short", gap=rounded(pass_mark - self.score.uncapped)))
        lines += self._missing_marks()
        if self.score.verdict == "pass":
            lines.append(self.say("reason_passed"))
        return lines

    def _missing_marks(self) -> list[str]:
        waiting = [key for key, part in self.score.sections.items() if not part.is_complete]
        lines = [self.say("reason_waiting", sections=self._titles(waiting))] if waiting else []
        return [*lines, self.local(self.marks.held_back)] if self.marks.held_back else lines

    @property
    def verdict(self) -> str:
        return self.words[_verdict_key(self.attempt)]

    def attempts(self) -> list[str]:
        """With several: each one's result, and which counts."""
        if len(self.standing.attempts) == 1:
            return []
        lines = [
            self.say(
                "attempt_counts" if each is self.standing.counting else "attempt",
                number=number,
                which=MESSAGES("this_attempt") if each.sitting == self.attempt.sitting else "",
                total=rounded(each.score.known_total),
                verdict=MESSAGES(_verdict_key(each)),
            )
            for number, each in enumerate(self.standing.attempts, start=1)
        ]
        if self.score.over_cap:
            key = "capped_total" if self.rubric.pass_mark is None else "capped"
            lines.append(self.say(key, cap=rounded(self.score.total)))
        return lines

    def lateness(self) -> list[str]:
        late, lines = self.attempt.lateness, []
        if (extension := self.attempt.extension) and late.due:
            lines.append(self.say("extension", due=moment(late.due), reason=extension.reason))
        if late.days and late.time and late.due:
            times = {"time": moment(late.time), "due": moment(late.due), "days": late.days}
            lines.append(self.say("late_by_days", **times))
        elif late.flagged:
            lines.append(self.say("late_flag"))
        if self.score.penalty:
            lines.append(self.say("late_penalty", penalty=rounded(self.score.penalty)))
        if (beaten := self.attempt.beaten) and beaten.lateness.time:
            lines.append(self.say("punctual_counts", time=moment(beaten.lateness.time)))
        return lines

    def adjustments(self) -> list[str]:
        stale = [
            self.say("adjustment_stale", question=self._question_title(question))
            for question in self.attempt.stale_adjustments
        ]
        return [*map(self.adjustment, self.attempt.adjustments), *stale]

    def adjustment(self, question: str) -> str:
        return self.say(
            "adjustment",
            question=self._question_title(question),
            points=rounded(self.attempt.terms.adjusted[question]),
            worth=rounded(self.rubric.question_points[question]),
            was=rounded(self.score.unadjusted[question]),
            reason=self.attempt.adjustments[question].reason,
        )

    def marks_in(self, part: SectionScore) -> tuple[ManualMark, ...]:
        marks, manual = self.marks, self.rubric.manual
        return _manual_marks(
            part,
            (*[manual[name].title for name in part.questions],),
            (*[name for name in marks.stale if name not in self.attempt.adjustments],),
            (*marks.carried,),
            (*[marks.comments.get(name, "") for name in part.questions],),
            self.language,
        )

    def answer(self, question: str) -> str:
        written = self.findings.written.get(question) if self.findings else None
        return printable(as_text(written, self._picture)) if written else ""

    def _picture(self, source: str) -> str:
        return self.say("picture") if figure_names(source) else source

    def comment(self) -> str:
        """The marker's comment on the whole submission."""
        return printable(self.marks.comments.get(WHOLE_SUBMISSION, ""))

    def family(self, mistake: Mistake) -> str:
        return self.local(self.rubric.family_title(mistake.family))

    def mistakes_of(self, key: str, test: ScoredTest) -> list[RoutedMistake]:
        """The causes behind one test of a section, each with its route."""
        found = [self._routed.get((key, mistake)) for mistake in test.result.outcome.mistakes]
        # An upheld appeal withdraws its question's mistakes.
        return [item for item in found if item]

    def _question_title(self, question: str) -> str:
        """Its name too, since that is what the notebook and the instructor call it."""
        tests = self.findings.tests if self.findings else ()
        titles = [test.outcome.title for test in tests if test.question == question]
        if item := self.rubric.manual.get(question):
            titles = [item.title]
        return f"{self.local(titles[0])} ({question})" if len(titles) == 1 else question

    def _titles(self, keys: list[str]) -> str:
        return _listed((*[self.rubric.sections[key].title for key in keys],), self.language)


@lru_cache(REMEMBERED)
def localised(text: Text, language: Language) -> str:
    """Any text may quote a student, so all of it is cleaned."""
    return printable(text[language])


@lru_cache(REMEMBERED, typed=True)
def said(language: Language, key: str, /, **values: object) -> str:
    return printable(MESSAGES(key, **values)[language])


@lru_cache(REMEMBERED)
def _listed(texts: tuple[Text, ...], language: Language) -> str:
    return listed(localised(text, language) for text in texts)[language]


def section_standing(part: SectionScore, is_untried: bool, language: Language) -> str:
    """Whether a section's minimum is met, and what that minimum is."""
    if is_untried:
        return said(language, "not_graded")
    if not part.is_complete:
        return said(language, "minimum_pending")
    if part.met is not False:
        return said(language, "minimum_met") if part.met else ""
    if part.section.minimum == "all":
        return said(language, "minimum_unmet_all")
    return said(language, "minimum_unmet", needed=part.section.minimum, count=len(part.questions))


@lru_cache(REMEMBERED)
def _manual_marks(
    part: SectionScore,
    titles: tuple[Text, ...],
    stale: tuple[str, ...],
    carried: tuple[str, ...],
    comments: tuple[str, ...],
    language: Language,
) -> tuple[ManualMark, ...]:
    own = zip(part.questions.items(), titles, comments, strict=True)
    return tuple(
        ManualMark(
            name,
            localised(title, language),
            None if earned is None else float(earned),
            float(part.section.questions[name]),
            name in stale,
            name in carried,
            printable(comment),
        )
        for (name, earned), title, comment in own
    )


def _verdict_key(attempt: Attempt) -> str:
    """Without a pass rule, only whether the total is final."""
    verdict = attempt.score.verdict
    is_partial = verdict == "pending" and attempt.rubric.pass_mark is None
    return "not_final" if is_partial else f"verdict_{verdict}"


@lru_cache(REMEMBERED)
def _worded_run(version: Text, buggy: bool, objected: bool) -> Text:
    if buggy:
        return MESSAGES("probe_caught" if objected else "probe_missed", version=version)
    return MESSAGES("probe_rejected" if objected else "probe_accepted", version=version)


def probe_run(run: ProbeRun) -> Text:
    return _worded_run(run.version, run.buggy, run.objected)


@lru_cache(REMEMBERED)
def probe_output(run: ProbeRun) -> str:
    printed = printable(run.printed).rstrip()
    return (f"{printed}\n{printable(run.error)}" if run.error else printed).strip("\n")


@cache
def words_in(language: Language) -> dict[str, str]:
    """Most of a page is fixed wording, which needs no filling in and no cleaning."""
    return {key: text[language] for key, text in MESSAGES.entries.items()}
