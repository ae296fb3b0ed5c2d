"""Dyads counted by the classes of their nodes, for terms that see nothing else."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ergmkit.arrays import Floats, Ints
from ergmkit.core.measure import lone_changes
from ergmkit.core.plan import node_classes
from ergmkit.model.term import BoundTerm
from ergmkit.network.dyads import DyadSet
from ergmkit.network.integers import examples
from ergmkit.network.network import Network

MOST_CLASSES = 1024
_PIECE_CELLS = 1 << 21


def distinct(table: NDArray[Any]) -> tuple[Ints, Ints]:
    """The place of one row of each kind, and each row's kind, going by a 64-bit hash."""
    words = np.add(table, 0.0, dtype=float).view(np.uint64)  # the sum turns −0 into 0
    words += np.arange(1, 2 * table.shape[1], 2).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        words ^= words >> np.uint64(shift)
        words *= np.uint64(factor)
    return examples(words.sum(axis=1))


def totals(kinds: Ints, amounts: Floats) -> Floats:
    return np.bincount(kinds, amounts).astype(float, copy=False)


def batches(count: int, cells_each: int) -> Iterator[slice]:
    """Slices of `count` items, each small enough to work on at once."""
    size = max(_PIECE_CELLS // max(cells_each, 1), 1)
    return (slice(first, min(first + size, count)) for first in range(0, count, size))


def row_traits(dyads: DyadSet) -> Ints:
    """Nodes × traits. Nodes of one class with the same traits have as many heads of each class."""
    own = np.zeros(dyads.n, np.int64)
    tails = dyads.flips // max(dyads.n, 1)
    own[tails] = tails + 1
    return np.column_stack([dyads.pattern_of, dyads.row_sizes(), own])


def heads_by_class(dyads: DyadSet, tails: Ints, classes: Ints) -> Floats:
    """Tails × classes: how many heads of each class these rows hold."""
    sizes, patterns = np.bincount(classes), dyads.pattern_of[tails]
    counts = np.empty((len(tails), len(sizes)))
    for k in np.bincount(patterns).nonzero()[0]:
        pattern, own = dyads.patterns[k], np.flatnonzero(patterns == k)
        listed = np.bincount(classes[pattern.listed], minlength=len(sizes))
        counts[own] = sizes - listed if pattern.inverted else listed
        counts[own, classes[tails[own]]] -= pattern.contains(tails[own])
    if not len(dyads.flips):
        return counts
    first, end = np.searchsorted(dyads.flips, (tails + np.array([[0], [1]])) * dyads.n)
    owner = np.repeat(np.arange(len(tails)), end - first)
    heads = dyads.flips[np.arange(len(owner)) + (end - np.cumsum(end - first))[owner]] % dyads.n
    np.add.at(counts, (owner, classes[heads]), 2.0 * dyads.contains(tails[owner], heads) - 1)
    return counts


@dataclass(frozen=True, eq=False)
class Classes:
    """Codes for the nodes, such that the codes of its two nodes settle a dyad's changes."""

    terms: Sequence[BoundTerm]
    net: Network
    codes: Ints

    @staticmethod
    def of(terms: Sequence[BoundTerm], net: Network) -> Classes | None:
        """None if some term is dependent, or tells too many nodes apart."""
        codes, tabled = node_classes(terms, net, MOST_CLASSES)
        return Classes(terms, net, codes) if tabled.all() else None

    @cached_property
    def count(self) -> int:
        return int(self.codes.max(initial=-1)) + 1

    @cached_property
    def _members(self) -> tuple[Ints, Ints]:
        """The first and the last node of each class."""
        order, ends = np.argsort(self.codes, kind="stable"), np.bincount(self.codes).cumsum()
        return order[ends - np.bincount(self.codes)], order[ends - 1]

    def changes(self, tail_codes: Ints, head_codes: Ints) -> tuple[Floats, Ints]:
        """The distinct changes of these cells, which must hold dyads, and the row of each cell."""
        cells, cell_of = examples(tail_codes * self.count + head_codes)
        first, last = self._members
        pairs = np.column_stack([first[tail_codes[cells]], last[head_codes[cells]]])
        changes = lone_changes(self.terms, self.net, pairs)
        firsts, row_of = distinct(changes)
        return changes[firsts], row_of[cell_of]

    def counts(self, dyads: DyadSet) -> Floats:
        """Classes × classes: the ordered pairs of a set."""
        plain = replace(dyads, flips=dyads.flips[:0]) if len(dyads.flips) else dyads
        tails, kinds = distinct(np.column_stack([self.codes, row_traits(plain)]))
        counts, alike = np.zeros((self.count, self.count)), np.bincount(kinds)
        for part in batches(len(tails), self.count):
            heads = heads_by_class(plain, tails[part], self.codes)
            np.add.at(counts, self.codes[tails[part]], heads * alike[part, None])
        if len(dyads.flips):
            flips = np.divmod(dyads.flips, dyads.n)
            cells = (self.codes[flips[0]], self.codes[flips[1]])
            np.add.at(counts, cells, 2.0 * dyads.contains(*flips) - 1)
        return counts
