"""Which passages share rare traces: a sparse product, so the cost follows the size of the class."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from attention_grader.similar.passages import Passage, Traces, joined

Keys = NDArray[np.int64]
Weights = NDArray[np.float64]
# What more authors than these have may be a hint or a tutorial's.
FEW = 4
# A trace has its full weight if only one in this many of the other authors has it too.
_ONE_IN = 256
# These bound the memory of a step.
_ROWS_AT_A_TIME = 2000
_AUTHORS_AT_A_TIME = 200


class Rule(NamedTuple):
    """How one kind of evidence is weighed. Weights are those of `Passage.traces`."""

    # What two authors must share to be listed for this kind alone.
    enough: float
    # Two passages match if they share this weight, and this part of what is rare in the shorter.
    least: float = 0
    part: float = 0
    # What a shared trace is worth even in a class that is too small to show how rare it is.
    rare_anyway: float = 0
    # In the largest class, a trace that more authors have is usual, and weighs nothing.
    most: int = 6
    # Also enough: this weight of parts that hardly anyone else has, within one passage.
    enough_parts: float = 0

    def most_among(self, authors: int) -> int:
        """A ring of three fits in any class."""
        return min(self.most, max(3, authors // 4))


class PassageMatches(NamedTuple):
    """Pairs of passages, by their rows in an `Index`, and the weight of what each pair shares."""

    first: Keys
    second: Keys
    weights: Weights


class Index:
    """The passages of one kind as rows, and their traces as columns."""

    def __init__(self, authors: Sequence[Sequence[Passage]], given: Keys, rule: Rule) -> None:
        self.rule, self.authors, self._given = rule, len(authors), given
        # By title, so that what an author repeats is put down to the same passage in a copy.
        ordered = [sorted(own, key=lambda passage: passage.title.en) for own in authors]
        self.passages = [passage for own in ordered for passage in own]
        self.owners = np.repeat(np.arange(len(authors)), [len(own) for own in authors])
        # Author by author, in two passes: all traces in one array take several times the room.
        self.keys, first, self.users = _distinct(_first_traces(own, given)[1] for own in ordered)
        self.weights = first["weight"].astype(float)
        self.is_part = first["is_part"].copy()
        self._has = self._as_matrix(ordered)

    def _as_matrix(self, authors: Sequence[Sequence[Passage]]) -> sparse.csr_array:
        columns, filled = np.empty(self.users.sum(), np.int32), 0
        sizes: list[Keys] = [np.zeros(1, np.int64)]
        for own in authors:
            rows, traces = _first_traces(own, self._given)
            keys = traces["key"][np.argsort(rows, kind="stable")]
            columns[filled : (filled := filled + len(keys))] = self.keys.searchsorted(keys)
            sizes.append(np.bincount(rows, minlength=len(own)))
        starts = np.concatenate(sizes).cumsum(dtype=np.int32)
        shape = (len(self.passages), len(self.keys))
        return sparse.csr_array((np.ones(filled, np.float32), columns, starts), shape)

    def rarity(self, others: "int | Keys", among: "int | Keys") -> Weights:
        """From 0 to 1, for a trace that so many other authors have, among so many."""
        shown = np.log(np.maximum(among, 1) / np.maximum(others, 1)) / np.log(_ONE_IN)
        rarity: Weights = np.clip(shown, self.rule.rare_anyway, 1)
        return rarity

    def among_themselves(self, weights: Weights) -> PassageMatches:
        """`weights` has one for each of `keys`, and 0 for those that do not count."""
        totals = self._has @ weights
        counted = np.flatnonzero((weights > 0) & (self.users > 1))
        has = self._has[:, counted]
        found = []
        for first, second, shared in _products(has, (has * weights[counted]).T.tocsr()):
            matches = self._match(shared, np.minimum(totals[first], totals[second]))
            matches &= self.owners[first] < self.owners[second]
            found.append((first[matches], second[matches], shared[matches]))
        return _gathered(found)

    def against(self, others: Sequence[Passage], weights: Weights, part: float) -> PassageMatches:
        """`second` is a place in `others`. A match has this part of the other passage's traces."""
        found = []
        for at, other in enumerate(others):
            columns = self.columns(np.unique(other.traces["key"]))
            shared, whole = self._has[:, columns] @ weights[columns], self.whole(other, weights)
            rows = np.flatnonzero(self._match(shared, 0) & (shared >= part * whole))
            found.append((rows, np.full(len(rows), at), shared[rows]))
        return _gathered(found)

    def whole(self, other: Passage, weights: Weights) -> float:
        """What a passage from outside the class weighs. A trace that no author has is rare."""
        _, traces = _first_traces([other], self._given)
        unseen = traces["weight"][~_is_among(traces["key"], self.keys)].sum(dtype=float)
        seen = weights[self.columns(traces["key"])].sum()
        return float(seen + unseen * self.rarity(1, self.authors))

    def columns(self, keys: Keys) -> Keys:
        """The places in `self.keys` of those that are there."""
        return np.searchsorted(self.keys, keys[_is_among(keys, self.keys)])

    def in_both(self, matches: PassageMatches, weights: Weights) -> Weights:
        """What each match shares, by other weights."""
        has = self._has[:, (counted := np.flatnonzero((weights > 0) & (self.users > 1)))]
        found: Weights = (has[matches.first] * has[matches.second]) @ weights[counted]
        return found

    def sitting_beside(self, papers: Keys) -> Keys:
        """For each of `keys`, how many could have it: those who sat its paper, or all the authors
        if it is found on several. `papers` is by author."""
        rows, sizes = np.arange(len(self.passages)), np.bincount(papers)
        on_paper = (np.ones(len(rows)), (papers[self.owners], rows))
        found = (sparse.csr_array(on_paper, (len(sizes), len(rows))) @ self._has).sign()
        return np.where(found.sum(axis=0) > 1, self.authors, sizes @ found)

    def totals(self, weights: Weights) -> Weights:
        """By author."""
        return np.bincount(self.owners, self._has @ weights, self.authors).astype(float)

    def _match(self, shared: Weights, shorter: "Weights | int") -> NDArray[np.bool_]:
        return (shared > self.rule.least) & (shared >= self.rule.part * shorter)


def _first_traces(passages: Sequence[Passage], given: Keys) -> tuple[Keys, Traces]:
    """Each of an author's traces once, in the order of the keys, and the place of its passage."""
    parts = [passage.traces for passage in passages]
    traces, rows = joined(parts), np.repeat(np.arange(len(parts)), [*map(len, parts)])
    keys, first = np.unique(traces["key"], return_index=True)
    first = first[~_is_among(keys, given)]
    return rows[first], traces[first]


def _distinct(authors: Iterator[Traces]) -> tuple[Keys, Traces, Keys]:
    """The keys in order, the first trace of each, and how many authors have it."""
    found = joined(())
    users: Keys = np.zeros(0, np.int64)
    while some := list(islice(authors, _AUTHORS_AT_A_TIME)):
        new = joined(some)
        keys, first, counts = np.unique(new["key"], return_index=True, return_counts=True)
        known: Keys = np.ascontiguousarray(found["key"])
        places, is_known = np.asarray(np.searchsorted(known, keys)), _is_among(keys, known)
        users[places[is_known]] += counts[is_known]
        found = np.insert(found, places[~is_known], new[first[~is_known]])
        users = np.insert(users, places[~is_known], counts[~is_known])
    return found["key"].copy(), found, users


def _is_among(keys: Keys, ordered: Keys) -> NDArray[np.bool_]:
    """As `np.isin`, without sorting the long array each time."""
    found: NDArray[np.bool_] = np.searchsorted(ordered, keys) < ordered.searchsorted(keys, "right")
    return found


def _products(
    rows: sparse.csr_array, columns: sparse.csr_array
) -> Iterator[tuple[Keys, Keys, Weights]]:
    for start in range(0, rows.shape[0], _ROWS_AT_A_TIME):
        product = (rows[start : start + _ROWS_AT_A_TIME] @ columns).tocoo()
        yield product.row + start, product.col, product.data


def _gathered(parts: Sequence[tuple[Keys, Keys, Weights]]) -> PassageMatches:
    empty = (np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))
    return PassageMatches(*map(np.concatenate, zip(empty, *parts, strict=True)))
