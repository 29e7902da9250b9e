"""What honest pairs share by chance, as the rest of this class shows it.

A class that learnt from one worked example has many pairs that look alike, and one that did not
has none. So no weight is evidence by itself, but only beside what the other pairs share.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

# Two authors by their numbers, the lower first.
Couple = tuple[int, int]
# A class this small has too few pairs that leave out both of a couple, so one of the two may stay.
_TINY_CLASS = 4


class Chance:
    def __init__(self, weights: Mapping[Couple, float], authors: int) -> None:
        ranked = sorted(weights, key=lambda couple: (-weights[couple], couple))
        self._weights = [weights[couple] for couple in ranked]
        self._ranks: dict[int, list[int]] = defaultdict(list)
        for rank, couple in enumerate(ranked):
            for author in couple:
                self._ranks[author].append(rank)
        self._is_tiny = authors <= _TINY_CLASS
        # So many of the closest pairs may be copies themselves.
        self._passed_over = max(0, min(12 + authors // 20, authors // 2 - 2))
        # How far above an ordinary pair the closest honest one may be, as a multiple of it. That
        # is less certain where there are few pairs.
        doubt = 1 / math.sqrt(max(authors, 1))
        self._spread = min(1.4, 0.3 + 5.5 * doubt)
        # 1.5 for 5 authors, 1.1 for 20 and 0.8 for 300.
        self.caution = 0.7 + 1.8 * doubt

    def ordinary(self, couple: Couple) -> float:
        """What a close pair shares that has neither of the two, who may be part of a ring."""
        place = self._passed_over
        first, second = (set(self._ranks[author]) for author in couple)
        for rank in sorted(first & second if self._is_tiny else first | second):
            if rank > place:
                break
            place += 1
        return weight_at(self._weights, place)

    def beyond(self, weight: float, ordinary: float, enough: float) -> float:
        """1 for a weight that is `enough` above what the closest honest pair may share."""
        return (weight - ordinary) / (enough + self._spread * ordinary)


def weight_at(heaviest_first: Sequence[float], place: int) -> float:
    return heaviest_first[place] if place < len(heaviest_first) else 0
