"""Another's paper: someone else's notebook, cells out of it, or answers that are right for it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from attention_grader.similar.authors import Author, Script
from attention_grader.similar.course import Course, PaperKey
from attention_grader.similar.flow import Numbers
from attention_grader.similar.wording import MESSAGES
from attention_grader.text import Text

# How many answers must be right for another paper, and the fewest where a paper has less than that.
# One slip can explain fewer.
_ANSWERS, _FEWEST_ANSWERS = 5, 3


class Borrowed(NamedTuple):
    paper: PaperKey
    reason: Text


class Borrowing:
    def __init__(self, course: Course) -> None:
        # A lone number is right for many papers.
        self._keys = {
            paper: {name: numbers for name, numbers in key.items() if len(numbers) > 1}
            for paper, key in course.keys.items()
        }
        self._papers: dict[tuple[str, Numbers], list[PaperKey]] = defaultdict(list)
        for paper, key in self._keys.items():
            for answer in key.items():
                self._papers[answer].append(paper)

    def of(self, author: Author) -> Iterator[Borrowed]:
        own = {script.paper for script in author}
        for script in author:
            for key, paper, values in self._signs(script, own):
                who = ", ".join(person.id for person in script.people)
                yield Borrowed(paper, MESSAGES(key, who=who, variant=paper[1], **values))

    def _signs(
        self, script: Script, own: Collection[PaperKey]
    ) -> Iterator[tuple[str, PaperKey, dict[str, object]]]:
        if script.assigned is not None:
            yield "handed_in_paper", script.paper, {"own": script.assigned}
        for variant in sorted(script.stamped):
            if (paper := (script.sitting, variant)) in self._keys and paper not in own:
                yield "pasted_paper", paper, {"own": script.variant}
        fitting = self._fitting(script, own)
        for best in sorted(fitting, key=lambda each: -len(fitting[each]))[:1]:
            enough = min(_ANSWERS, len(set(self._keys[best].values())))
            # Variant 0 is open to all.
            if len(fitting[best]) >= max(enough, _FEWEST_ANSWERS) and best[1] != 0:
                names = ", ".join(fitting[best].values())
                yield "answered_paper", best, {"own": script.variant, "names": names}

    def _fitting(
        self, script: Script, own: Collection[PaperKey]
    ) -> dict[PaperKey, dict[Numbers, str]]:
        """By paper, the answers that are right for it and do not have the student's own numbers."""
        fitting: dict[PaperKey, dict[Numbers, str]] = defaultdict(dict)
        for name, numbers in script.answers.items():
            right = (self._keys.get(paper, {}).get(name, ()) for paper in own)
            if sorted(numbers) not in map(sorted, right):
                for paper in self._papers.get((name, numbers), ()):
                    fitting[paper].setdefault(numbers, name)
        return fitting
