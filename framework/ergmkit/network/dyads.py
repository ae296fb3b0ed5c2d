"""Sets of dyads, in memory that grows with their description and not with n²."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ergmkit.arrays import Bools, Ints
from ergmkit.network.integers import examples, in_sorted, ranks, sorted_unique

_NONE: Ints = np.empty(0, np.int64)


def dyad_keys(n: int, pairs: ArrayLike) -> Ints:
    """One integer for each (tail, head), in row-major order."""
    table = np.asarray(pairs, np.int64).reshape(-1, 2)
    return table[:, 0] * n + table[:, 1]


def key_pairs(n: int, keys: Ints) -> Ints:
    pairs = np.empty((len(keys), 2), np.int32)
    pairs[:, 0], pairs[:, 1] = np.divmod(keys, max(n, 1))
    return pairs


@dataclass(frozen=True, eq=False)
class Pattern:
    """The heads of a row: those listed, or all but those."""

    listed: Ints
    inverted: bool = False

    def contains(self, heads: Ints) -> Bools:
        return in_sorted(self.listed, heads) ^ self.inverted

    def heads(self, n: int) -> Ints:
        return np.setdiff1d(np.arange(n), self.listed, True) if self.inverted else self.listed


@dataclass(frozen=True, eq=False)
class DyadSet:
    """Ordered pairs of distinct nodes, by position. Undirected networks use symmetric sets.

    Rows share patterns, and `flips` lists the sorted keys of the dyads that depart from their
    row's pattern. Combine sets with `&`, `|`, `-` and `~`.
    """

    pattern_of: Ints
    patterns: tuple[Pattern, ...]
    flips: Ints

    @staticmethod
    def none(n: int) -> DyadSet:
        return DyadSet(np.zeros(n, np.int32), (Pattern(_NONE),), _NONE)

    @staticmethod
    def all(n: int) -> DyadSet:
        return DyadSet(np.zeros(n, np.int32), (Pattern(_NONE, True),), _NONE)

    @staticmethod
    def from_pairs(n: int, pairs: ArrayLike, *, symmetric: bool = False) -> DyadSet:
        table = np.asarray(pairs, np.int64).reshape(-1, 2)
        table = table[table[:, 0] != table[:, 1]]
        keys = dyad_keys(n, np.vstack([table, table[:, ::-1]]) if symmetric else table)
        return DyadSet(np.zeros(n, np.int32), (Pattern(_NONE),), sorted_unique(keys))

    @staticmethod
    def from_rows(row_kind: ArrayLike, heads_of_kind: Sequence[Ints]) -> DyadSet:
        """Row i holds the sorted `heads_of_kind[row_kind[i]]`, or nothing if its kind is -1."""
        patterns = (Pattern(_NONE), *(Pattern(heads) for heads in heads_of_kind))
        return DyadSet(np.asarray(row_kind, np.int32) + 1, patterns, _NONE)

    @staticmethod
    def block(tails: Bools, heads: Bools | None = None) -> DyadSet:
        """Every dyad from a node marked in `tails` to one marked in `heads` (default: anyone)."""
        pattern = Pattern(_NONE, True) if heads is None else Pattern(np.flatnonzero(heads))
        return DyadSet(np.asarray(tails, np.int32), (Pattern(_NONE), pattern), _NONE)

    @property
    def n(self) -> int:
        return len(self.pattern_of)

    def __bool__(self) -> bool:
        return len(self) > 0

    def __len__(self) -> int:
        """The number of ordered pairs: twice the number of dyads in a symmetric set."""
        return self._size

    @cached_property
    def _size(self) -> int:
        return int(self.row_sizes().sum())

    def __repr__(self) -> str:
        return f"<DyadSet of {len(self):,} ordered pairs on {self.n:,} nodes>"

    def contains(self, tails: ArrayLike, heads: ArrayLike) -> Bools:
        tail, head = np.asarray(tails, np.int64), np.asarray(heads, np.int64)
        flipped = in_sorted(self.flips, tail * self.n + head)
        found: Bools = (self._in_pattern(tail, head) ^ flipped) & (tail != head)
        return found

    def row(self, tail: int) -> Ints:
        """The sorted heads of one row."""
        first, end = np.searchsorted(self.flips, [int(tail) * self.n, (int(tail) + 1) * self.n])
        heads = self.patterns[self.pattern_of[tail]].heads(self.n)
        if end > first:
            heads = np.setxor1d(heads, self.flips[first:end] % self.n, True)
        others: Ints = heads[heads != tail]
        return others

    def row_sizes(self, among: Bools | None = None) -> Ints:
        """How many heads each row has, counting only those marked in `among`."""
        return self._all_row_sizes if among is None else self._row_sizes(among)

    @cached_property
    def _all_row_sizes(self) -> Ints:
        sizes = self._row_sizes(np.ones(self.n, bool))
        sizes.flags.writeable = False
        return sizes

    def _row_sizes(self, counted: Bools) -> Ints:
        listed = np.array([np.count_nonzero(counted[p.listed]) for p in self.patterns], np.int64)
        sizes: Ints = np.where(self._inverted, np.count_nonzero(counted) - listed, listed)[
            self.pattern_of
        ]
        nodes = np.arange(self.n)
        sizes -= self._in_pattern(nodes, nodes) & counted
        if not len(self.flips):
            return sizes
        tails, heads = np.divmod(self.flips, max(self.n, 1))
        signs = (1 - 2 * self._in_pattern(tails, heads)) * counted[heads]
        total: Ints = sizes + np.bincount(tails, signs, self.n).astype(np.int64)
        return total

    def pairs(self) -> Ints:
        """Every (tail, head), in order. This is the one method that spells the set out."""
        tails = np.flatnonzero(self.row_sizes())
        rows = [self.row(tail) for tail in tails.tolist()]
        repeated = np.repeat(tails, [len(row) for row in rows])
        return np.column_stack([repeated, np.concatenate([_NONE, *rows])]).astype(np.int32)

    def sample(self, size: int, rng: np.random.Generator) -> Ints:
        """Ordered pairs drawn uniformly, with replacement."""
        sizes = self.row_sizes()
        tails = rng.choice(self.n, size, p=sizes / sizes.sum())
        heads = rng.integers(self.n, size=size)
        pending = np.flatnonzero(~self.contains(tails, heads))
        for _ in range(12):  # rejection serves the fuller rows without listing them
            if not len(pending):
                break
            heads[pending] = rng.integers(self.n, size=len(pending))
            pending = pending[~self.contains(tails[pending], heads[pending])]
        pending = pending[np.argsort(tails[pending], kind="stable")]
        firsts = examples(tails[pending])[0]
        for tail, places in zip(
            tails[pending[firsts]], np.split(pending, firsts[1:]), strict=False
        ):
            heads[places] = rng.choice(self.row(tail), len(places))
        return np.column_stack([tails, heads]).astype(np.int32)

    def transposed(self) -> DyadSet:
        kind = np.zeros(self.n, np.int64)
        for pattern in self.patterns:  # split the heads until each kind lies in the same patterns
            split = ranks(kind[pattern.listed])[0]
            kind[pattern.listed] = kind.max(initial=0) + 1 + split
        firsts, pattern_of = examples(kind)
        nodes = np.arange(self.n)
        columns = [self._in_pattern(nodes, np.full(self.n, head)) for head in firsts]
        patterns = tuple(Pattern(np.flatnonzero(column)) for column in columns)
        flips = np.sort(dyad_keys(self.n, key_pairs(self.n, self.flips)[:, ::-1]))
        return DyadSet(pattern_of, patterns, flips)

    def take(self, order: Ints) -> DyadSet:
        """The set among the distinct nodes `order`, which become 0, 1, ..."""
        place = np.full(self.n, -1)
        place[order] = np.arange(len(order))
        moved = [(place[p.listed], p.inverted) for p in self.patterns]
        patterns = tuple(Pattern(np.sort(heads[heads >= 0]), inverted) for heads, inverted in moved)
        flips = place[key_pairs(self.n, self.flips)]
        keys = np.sort(dyad_keys(len(order), flips[(flips >= 0).all(axis=1)]))
        return DyadSet(self.pattern_of[order], patterns, keys)

    def __invert__(self) -> DyadSet:
        patterns = tuple(Pattern(p.listed, not p.inverted) for p in self.patterns)
        return DyadSet(self.pattern_of, patterns, self.flips)

    def __and__(self, other: DyadSet) -> DyadSet:
        return self._combine(other, np.logical_and)

    def __or__(self, other: DyadSet) -> DyadSet:
        return self._combine(other, np.logical_or)

    def __sub__(self, other: DyadSet) -> DyadSet:
        return self & ~other

    def _combine(self, other: DyadSet, rule: Callable[..., Bools]) -> DyadSet:
        width = len(other.patterns)
        joint = self.pattern_of.astype(np.int64) * width + other.pattern_of
        firsts, pattern_of = examples(joint)
        used = joint[firsts].tolist()
        patterns = []
        for first, second in ((self.patterns[k // width], other.patterns[k % width]) for k in used):
            inverted = bool(rule(first.inverted, second.inverted))
            named = sorted_unique(first.listed, second.listed)
            departs = rule(first.contains(named), second.contains(named)) != inverted
            patterns.append(Pattern(named[departs], inverted))
        plain = DyadSet(pattern_of, tuple(patterns), _NONE)
        if not len(keys := sorted_unique(self.flips, other.flips)):
            return plain
        dyads = np.divmod(keys, max(self.n, 1))
        departs = rule(self.contains(*dyads), other.contains(*dyads)) != plain.contains(*dyads)
        return DyadSet(pattern_of, plain.patterns, keys[departs])

    @cached_property
    def _inverted(self) -> Bools:
        return np.array([pattern.inverted for pattern in self.patterns])

    @cached_property
    def _listed_keys(self) -> Ints:
        lists = (p.listed.astype(np.int64) + k * self.n for k, p in enumerate(self.patterns))
        return np.concatenate([_NONE, *lists])

    def _in_pattern(self, tails: Ints, heads: Ints) -> Bools:
        pattern = self.pattern_of[tails].astype(np.int64)
        return in_sorted(self._listed_keys, pattern * self.n + heads) ^ self._inverted[pattern]
