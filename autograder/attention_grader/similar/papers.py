"""Another's paper: a notebook that was given to someone else, or answers that are right for one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attention_grader.similar.authors import Author, Script
from attention_grader.similar.course import Course
from attention_grader.similar.flow import Numbers
from attention_grader.similar.wording import MESSAGES
from attention_grader.text import Text

# So many different answers, of several numbers each, are not right for another paper by a slip.
_ANSWERS = 4
# A lone number or a shape is right for many papers.
_TELLING_PLACES = 2


class Borrowed(NamedTuple):
    script: Script
    # The sitting and variant of the paper that it has, or answers.
    paper: tuple[int, int]
    reason: Text


def borrowed_papers(author: Author, answers: "RightAnswers") -> Iterator[Borrowed]:
    for script in author:
        who = ", ".join(person.id for person in script.people)
        if script.assigned is not None and script.variant is not None:
            reason = MESSAGES(
                "handed_in_paper", who=who, variant=script.variant, own=script.assigned
            )
            yield Borrowed(script, (script.sitting, script.variant), reason)
        elif found := answers.of_another_paper(script, {each.paper for each in author}):
            paper, names = found
            reason = MESSAGES(
                "answered_paper",
                who=who,
                variant=paper[1],
                own=script.variant,
                names=", ".join(names),
            )
            yield Borrowed(script, paper, reason)


class RightAnswers:
    def __init__(self, course: Course) -> None:
        self._keys = course.keys
        self._papers: dict[tuple[str, Numbers], list[tuple[int, int]]] = defaultdict(list)
        for paper, key in course.keys.items():
            for answer in key.items():
                self._papers[answer].append(paper)

    def of_another_paper(
        self, script: Script, own: set[tuple[int, int | None]]
    ) -> tuple[tuple[int, int], Sequence[str]] | None:
        """The paper that most of its wrong answers are right for, with their names."""
        fitting: dict[tuple[int, int], dict[Numbers, str]] = defaultdict(dict)
        for name, numbers in script.answers.items():
            papers = self._papers.get((name, numbers), ())
            if len(numbers) >= _TELLING_PLACES and own.isdisjoint(papers):
                for paper in papers:
                    fitting[paper].setdefault(numbers, name)
        counts = Counter({paper: len(found) for paper, found in fitting.items()})
        for paper, count in counts.most_common(1):
            # Variant 0 is open to all.
            if count >= _ANSWERS and paper[1] != 0:
                return paper, list(fitting[paper].values())
        return None
