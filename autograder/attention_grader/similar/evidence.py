"""One kind of evidence across the class: what each pair shares, and how much of that is chance."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from attention_grader.similar.chance import Chance, Couple, weight_at
from attention_grader.similar.matching import FEW, Index, Keys, Rule, Weights
from attention_grader.similar.passages import Kind, Passage, keys_of

# Code is weighed in operations, and wording in words. benchmarks/copying/ measures the rules.
RULES: dict[Kind, Rule] = {
    "code": Rule(enough=11, least=1, part=0.3, rare_anyway=0.3, most=20, enough_parts=1.4),
    "wording": Rule(enough=18, least=3, part=0.1, rare_anyway=0.4, most=20, enough_parts=5),
    "typo": Rule(enough=1.95, rare_anyway=0.66),
    "mistake": Rule(enough=2, rare_anyway=0.35),
    "cell_id": Rule(enough=1, rare_anyway=1),
}
# A passage that more than a few have gives only this part of what is enough. A larger ring is found
# by sharing several.
_FROM_ONE_SOURCE = 0.3
# Parts that up to so many authors have show how often two would share a part by chance.
_SEVERAL = 7
# In a smaller class, most parts of anybody's work are rare.
_CLASS_FOR_PARTS = 30
# A whole copy shares this part of what is rare in the work, in at least so many passages.
_WHOLE_PART, _WHOLE_PASSAGES = 0.7, 4
_LARGE_CLASS = 200
# An answer counts up to double as shared rare phrases cover from this to this part of it.
_THROUGHOUT, _PHRASE_CHARS = (0.55, 0.75), 25
# Any right answer is near the solution, so a passage must have so much more of that.
_SOLUTION_PART = 0.1

# In place of a couple's second author.
SOLUTION = -1


@dataclass(slots=True)
class Shared:
    """Two passages that match."""

    first: Passage
    second: Passage
    weight: float
    # Of that weight, the parts that at most one other author has. Honest students who use the usual
    # parts often put them together in the same rare way, but seldom think of the same rare ones.
    parts: float = 0
    # With those that several have.
    parts_of_several: float = 0
    # By what part of its weight it counts more, for being alike throughout.
    further: float = 0


class PairEvidence:
    def __init__(
        self,
        kind: Kind,
        authors: Sequence[Sequence[Passage]],
        given: Keys,
        published: Sequence[Passage],
        papers: Keys | None = None,
    ) -> None:
        """With `papers`, each author's, a trace is rare only among those who could have it."""
        self.kind, self.rule = kind, RULES[kind]
        self._index = index = Index(authors, given, self.rule)
        self._published = [each for each in published if each.kind == kind]
        self.shared: dict[Couple, list[Shared]] = defaultdict(list)

        count, most = len(authors), self.rule.most_among(len(authors))
        among = count if papers is None else index.sitting_beside(papers)
        counts = (index.users <= most) & ~np.isin(index.keys, keys_of(self._published))
        self._weights = index.weights * index.rarity(index.users - 1, among) * counts
        self._totals: list[float] = index.totals(self._weights).tolist()
        for couple, shared in self._among_themselves():
            self.shared[couple].append(shared)

        # No reasoning leads to the words of a model answer, so more students may have them.
        counts = index.users <= (max(most, count // 5) if kind == "wording" else most)
        self._solution_weights = index.weights * index.rarity(index.users, count) * counts
        self._solution_totals: list[float] = index.totals(self._solution_weights).tolist()
        # Each passage once, whichever its language and build.
        wholes = ((p.title.en, index.whole(p, self._solution_weights)) for p in self._published)
        self._published_total = sum(dict(sorted(wholes)).values())
        for author, shared in self._with_solution(self._solution_weights):
            self.shared[author, SOLUTION].append(shared)

    def whole_copies(self) -> set[Couple]:
        return {
            couple
            for couple, own in self.shared.items()
            if len(own) >= _WHOLE_PASSAGES and self._overlap(couple) >= _WHOLE_PART
        }

    def weight(self, couple: Couple, trust: float = 0) -> float:
        """Several times as much for two who share all that is rare, in many passages."""
        own, overlap = self.shared[couple], self._overlap(couple)
        # In a small class much is rare, and honest pairs share a good part of it.
        telling = overlap * min(1, self._index.authors / _LARGE_CLASS) + 2.5 * overlap**4
        weight = sum(each.weight * (1 + trust * each.further) for each in own)
        # Rounded, so that the order of a sum cannot change a result.
        return round(weight * (1 + min(1, len(own) / _WHOLE_PASSAGES) * telling), 4)

    def strengths(self, whole_copies: Collection[Couple]) -> dict[Couple, float]:
        """How far each couple is beyond an ordinary close one, where 1 is enough."""
        authors, rule = self._index.authors, self.rule
        weights = {couple: self.weight(couple) for couple in self.shared}
        solution = [weights.pop(couple) for couple in self.shared if couple[1] == SOLUTION]
        typical = weight_at(sorted(solution, reverse=True), authors // 2)
        others = [couple for couple in weights if couple not in whole_copies]
        # The weights of mistakes allow for chance already.
        by_weight = Chance({c: weights[c] for c in others if self.kind != "mistake"}, authors)
        # Code and wording are alike for many reasons, which a small class cannot all show.
        caution = by_weight.caution if rule.part else 1
        by_parts = self._strengths_by_parts(others, rule.enough_parts * caution)
        found = {}
        for couple in self.shared:
            ordinary = typical if couple[1] == SOLUTION else by_weight.ordinary(couple)
            # Where ordinary pairs share much, some also match in the way that a copy does.
            trust = max(0, 1 - ordinary / rule.enough)
            strength = by_weight.beyond(self.weight(couple, trust), ordinary, rule.enough * caution)
            strength = max(strength, by_parts.get(couple, 0))
            if strength > 0:
                found[couple] = strength
        return found

    def like_the_solution(self) -> set[int]:
        """The authors who have much of the solution, however many they are."""
        found: dict[int, float] = defaultdict(float)
        for author, shared in self._with_solution(self._index.weights):
            found[author] += shared.weight
        return {author for author, weight in found.items() if weight >= 3 * self.rule.enough}

    def traces(self, shared: Shared, with_solution: bool) -> tuple[Keys, int]:
        """The keys that count in a match, and how many authors have the rarest of them."""
        index = self._index
        keys = np.intersect1d(shared.first.traces["key"], shared.second.traces["key"])
        columns = index.columns(keys)
        columns = columns[(self._solution_weights if with_solution else self._weights)[columns] > 0]
        return index.keys[columns], int(index.users[columns].min())

    def _strengths_by_parts(self, others: Sequence[Couple], enough: float) -> dict[Couple, float]:
        """For the one passage in which a couple shares the most rare parts."""
        authors, shared = self._index.authors, self.shared
        if authors < _CLASS_FOR_PARTS:
            return {}
        parts = {couple: max(each.parts for each in own) for couple, own in shared.items()}
        of_several = {c: max(each.parts_of_several for each in shared[c]) for c in others}
        chance, wider = Chance({c: parts[c] for c in others}, authors), Chance(of_several, authors)
        found = {}
        for couple, own in parts.items():
            if own and (usual := wider.ordinary(couple)) < self.rule.enough_parts:
                strength = chance.beyond(own, chance.ordinary(couple), enough)
                found[couple] = min(strength, (own - usual) / enough)
        return found

    def _overlap(self, couple: Couple) -> float:
        """The part of what is rare in their code or wording that two authors share."""
        first, second = couple
        if not self.rule.part:
            return 0
        own = sum(each.weight for each in self.shared[couple])
        if second == SOLUTION:
            return own / math.sqrt(self._solution_totals[first] * self._published_total)
        return own / math.sqrt(self._totals[first] * self._totals[second])

    def _among_themselves(self) -> Iterator[tuple[Couple, Shared]]:
        index = self._index
        matches = index.among_themselves(self._weights)
        of_few = index.in_both(matches, self._weights * (index.users <= FEW))
        weights = np.minimum(matches.weights, of_few + _FROM_ONE_SOURCE * self.rule.enough)
        parts = (
            index.in_both(matches, self._weights * index.is_part * (index.users <= most))
            for most in (FEW - 1, _SEVERAL)
        )
        owners, passages = index.owners.tolist(), index.passages
        columns = (*matches[:2], weights.tolist(), *(each.round(4).tolist() for each in parts))
        for first, second, *own in zip(*columns, strict=True):
            shared = Shared(passages[first], passages[second], *own)
            if self.kind == "wording" and shared.weight > _FROM_ONE_SOURCE * self.rule.enough:
                shared.further = self._alike_throughout(shared)
            yield (owners[first], owners[second]), shared

    def _alike_throughout(self, shared: Shared) -> float:
        """From 0 to 1. A copy has rare phrases all through; honest answers share a sentence."""
        index, passages = self._index, (shared.first, shared.second)
        phrases = (
            traces["key"][traces["end"] - traces["start"] <= _PHRASE_CHARS]
            for traces in (each.traces for each in passages)
        )
        columns = index.columns(np.intersect1d(*phrases))
        keys = index.keys[columns[index.users[columns] < FEW]]
        covered = min(
            sum(end - start for start, end in each.stretches(keys)) / len(each.text)
            for each in passages
        )
        least, most = _THROUGHOUT
        return min(1, max(0, (covered - least) / (most - least)))

    def _with_solution(self, weights: Weights) -> Iterator[tuple[int, Shared]]:
        index = self._index
        matches = index.against(self._published, weights, self.rule.part + _SOLUTION_PART)
        ranked = sorted(zip(matches.weights.tolist(), *matches[:2], strict=True))
        # The solution has a passage in each language and build. The closest stands for them.
        for row, (at, weight) in {row: (at, weight) for weight, row, at in ranked}.items():
            yield int(index.owners[row]), Shared(index.passages[row], self._published[at], weight)
