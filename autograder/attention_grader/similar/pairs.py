"""The pairs that a person should look at: all kinds of evidence together, the strongest first."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO

import numpy as np

from attention_grader.classroom.record import ClassRecord
from attention_grader.intake.models import Person
from attention_grader.similar.authors import Author, read_authors
from attention_grader.similar.chance import Couple
from attention_grader.similar.course import Course
from attention_grader.similar.evidence import RULES, SOLUTION, PairEvidence
from attention_grader.similar.matching import Keys
from attention_grader.similar.mistakes import less_chance
from attention_grader.similar.papers import Borrowed, Borrowing
from attention_grader.similar.passages import Kind, Passage, keys_of
from attention_grader.similar.typos import Typos
from attention_grader.similar.wording import MESSAGES
from attention_grader.text import Text

_PAPER_STRENGTH = 2
# In place of the second author, where another's paper could be any of several people's.
_UNKNOWN = -2


@dataclass(frozen=True)
class Match:
    first: Passage
    second: Passage
    # The traces that count.
    keys: Keys
    # The most authors that can have all of them.
    users: int


@dataclass
class Pair:
    first: list[Person]
    # Empty if `other` says what stands in their place.
    second: list[Person]
    other: Text | None
    # 1 is the least that is listed.
    strength: float
    papers: list[Text] = field(default_factory=list)
    # The strongest kind first, and in each the strongest match.
    matches: dict[Kind, list[Match]] = field(default_factory=dict)


@dataclass
class Comparison:
    pairs: list[Pair]
    students: int
    without_notebook: int
    has_solution: bool
    # Those who have the model answers, but are too many to be listed for it.
    with_model_answers: list[Person]

    @property
    def notes(self) -> list[Text]:
        """What the list leaves out."""
        counts = {
            "without_notebook": self.without_notebook,
            "without_solution": not self.has_solution,
            "with_model_answers": len(self.with_model_answers),
        }
        return [MESSAGES(key, count=count) for key, count in counts.items() if count]


def compare(record: ClassRecord, trace_file: IO[bytes]) -> Comparison:
    """The passages of the pairs can be read for as long as `trace_file` is open."""
    course = Course(record)
    authors = read_authors(record, course, trace_file)
    evidence = {each.kind: each for each in _evidence(authors, course)}
    strengths = _strengths(evidence)
    # Less than their sum, so that a little of each kind does not make a pair.
    totals = {couple: math.hypot(*own.values()) for couple, own in strengths.items()}
    papers: dict[Couple, list[Borrowed]] = defaultdict(list)
    for couple, borrowed in _papers(authors, course, totals):
        papers[couple].append(borrowed)
    for couple in papers:
        totals[couple] = totals.get(couple, 0) + _PAPER_STRENGTH

    pairs = [
        _pair(couple, total, authors, evidence, strengths.get(couple, {}), papers[couple])
        for couple, total in totals.items()
        if round(total, 3) >= 1
    ]
    pairs.sort(key=lambda p: (-round(p.strength, 3), [each.id for each in p.first + p.second]))
    scripts = [script for author in authors for script in author]
    unlisted = [
        person
        for author in sorted(evidence["wording"].like_the_solution())
        if totals.get((author, SOLUTION), 0) < 1
        for person in _people(authors[author], [])
    ]
    return Comparison(
        pairs,
        len({person.id for script in scripts for person in script.people}),
        sum(not script.has_notebook for script in scripts),
        course.has_solution,
        unlisted if len(unlisted) > RULES["wording"].most_among(len(authors)) else [],
    )


def _evidence(authors: Sequence[Author], course: Course) -> Iterator[PairEvidence]:
    passages: dict[Kind, list[list[Passage]]] = {kind: [[] for _ in authors] for kind in RULES}
    for number, author in enumerate(authors):
        for passage in (each for script in author for each in script.passages):
            passages[passage.kind][number].append(passage)
    texts = [*course.texts, *(each.text for each in course.published), *course.code]
    # Names such as `hstack` are one slip away from a word.
    texts.append(" ".join(dir(np)))
    typos = Typos(texts, passages["wording"], RULES["typo"].most_among(len(authors)))
    passages["typo"] = [
        [each for each in map(typos.of, own) if each.traces.size] for own in passages["wording"]
    ]
    passages["mistake"] = less_chance(passages["mistake"])
    given = keys_of([*course.handed_out(), *course.foreseen()])
    numbers: dict[object, int] = {}
    papers = np.array([numbers.setdefault(own[0].paper, len(numbers)) for own in authors], int)
    for kind, own in passages.items():
        # One misunderstanding gives the same wrong numbers only on the same paper.
        yield PairEvidence(
            kind, own, given, course.published, papers if kind == "mistake" else None
        )


def _strengths(evidence: dict[Kind, PairEvidence]) -> dict[Couple, dict[Kind, float]]:
    whole_copies = evidence["code"].whole_copies() | evidence["wording"].whole_copies()
    found: dict[Couple, dict[Kind, float]] = defaultdict(dict)
    for kind, own in evidence.items():
        for couple, strength in own.strengths(whole_copies).items():
            found[couple][kind] = strength
    return found


def _papers(
    authors: Sequence[Author], course: Course, totals: dict[Couple, float]
) -> Iterator[tuple[Couple, Borrowed]]:
    """Its owner is named only if there is just one, or if the two would be listed anyway."""
    owners: dict[object, set[int]] = defaultdict(set)
    for number, author in enumerate(authors):
        for script in author:
            own = script.variant if script.assigned is None else script.assigned
            owners[script.sitting, own].add(number)
    borrowing, listed = Borrowing(course), {c for c, total in totals.items() if total >= 1}
    for number, author in enumerate(authors):
        for borrowed in borrowing.of(author):
            couples = [(min(number, o), max(number, o)) for o in owners[borrowed.paper] - {number}]
            if len(couples) > 1:
                couples = [couple for couple in couples if couple in listed]
            yield from ((couple, borrowed) for couple in couples or [(number, _UNKNOWN)])


def _pair(
    couple: Couple,
    strength: float,
    authors: Sequence[Author],
    evidence: dict[Kind, PairEvidence],
    strengths: dict[Kind, float],
    papers: Sequence[Borrowed],
) -> Pair:
    first, second = couple
    matches: dict[Kind, list[Match]] = {}
    for kind in sorted(strengths, key=lambda kind: -strengths[kind]):
        shared = evidence[kind].shared.get(couple, ())
        for each in sorted(shared, key=lambda each: -round(each.weight, 3)):
            keys, users = evidence[kind].traces(each, second == SOLUTION)
            matches.setdefault(kind, []).append(Match(each.first, each.second, keys, users))
    found = [match for own in matches.values() for match in own]
    other = None
    if second < 0:
        other = MESSAGES("solution" if second == SOLUTION else "anothers_paper")
    return Pair(
        _people(authors[first], [match.first for match in found]),
        [] if other else _people(authors[second], [match.second for match in found]),
        other,
        strength,
        [each.reason for each in papers],
        matches,
    )


def _people(author: Author, passages: Sequence[Passage]) -> list[Person]:
    """Those who handed in these passages: a group's members may sit a retake apart."""
    texts = {passage.text for passage in passages}
    scripts = [own for own in author if any(each.text in texts for each in own.passages)]
    return list({p.id: p for script in scripts or author for p in script.people}.values())
