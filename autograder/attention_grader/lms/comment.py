"""The comment that goes with a grade into an LMS. Moodle and Blackboard show it as HTML."""

import html
import re
from collections.abc import Iterable

from attention_grader.feedback.content import MESSAGES, Feedback
from attention_grader.numerals import rounded
from attention_grader.text import LANGUAGES, Text


def comment_html(feedback: Feedback) -> str:
    """The verdict, its reasons and the markers' comments, on one line of a file."""
    score, say = feedback.score, feedback.say
    lines = [
        feedback.local(_heading(feedback)),
        feedback.verdict,
        say("total_line", score=rounded(score.total), max_score=rounded(feedback.rubric.points)),
        *feedback.verdict_reasons,
        *feedback.problem(),
        *feedback.attempts(),
        *feedback.adjustments(),
        *feedback.lateness(),
    ]
    comments = [(say("comment"), feedback.comment())] + [
        (mark.title, mark.comment)
        for part in score.sections.values()
        if part.section.scored_by == "rubric"
        for mark in feedback.marks_in(part)
    ]
    lines += [say("labelled", label=title, value=text) for title, text in comments if text]
    return as_html(lines)


def as_html(lines: Iterable[str]) -> str:
    return "<br>".join(
        html.escape(part, quote=False) for line in lines for part in line.splitlines()
    )


def without_ours(cell: str, feedback: Feedback) -> tuple[str, str]:
    """What stands before an earlier comment of ours, and that comment."""
    headings = (html.escape(_heading(feedback)[side], quote=False) for side in LANGUAGES)
    found = re.search(rf"(?:<br ?/?>)?((?:{'|'.join(map(re.escape, headings))}).*)", cell, re.S)
    return (cell[: found.start()], found[1]) if found else (cell, "")


def _heading(feedback: Feedback) -> Text:
    return MESSAGES("page_title", assignment=feedback.rubric.title)
