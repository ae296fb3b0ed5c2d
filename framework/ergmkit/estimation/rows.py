"""The observed dyads as distinct rows of change statistics."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.dyadwise import untied_rows
from ergmkit.core.plan import Plan
from ergmkit.estimation.cells import Classes, batches, distinct, totals
from ergmkit.model.binding import BoundModel
from ergmkit.model.constraint import Space
from ergmkit.network.dyads import DyadSet

_KEPT_BYTES = 200 * 2**20
_CERTAIN = 200.0  # log odds that stand for an infinite weight
_SAMPLED_DYADS, _SAMPLED_CELLS = 1_000_000, 1_500_000


class _Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


T = TypeVar("T", bound=_Sized)


class Pieces(Generic[T]):
    """Pieces that are kept if they fit in memory, and otherwise made again for each pass."""

    def __init__(self, make: Callable[[], Iterator[T]]) -> None:
        self._make = make
        self._kept: list[T] | None = None

    def __iter__(self) -> Iterator[T]:
        if self._kept is not None:
            yield from self._kept
            return
        kept, size = [], 0
        for piece in self._make():
            size += piece.nbytes
            kept.append(piece)
            if size > _KEPT_BYTES:
                kept.clear()
            yield piece
        self._kept = kept if size <= _KEPT_BYTES else None


@dataclass(frozen=True, eq=False)
class Rows:
    """Each row stands for `count` dyads: ties or not, which may be flipped or not."""

    changes: Floats
    count: Floats
    tied: Bools
    legal: Bools

    @staticmethod
    def uniform(changes: Floats, count: Floats, tied: bool) -> Rows:
        return Rows(changes, count, np.full(len(count), tied), np.ones(len(count), bool))

    @staticmethod
    def joined(pieces: Iterable[Rows]) -> Rows:
        fields = zip(*((r.changes, r.count, r.tied, r.legal) for r in pieces), strict=True)
        return Rows(*map(np.concatenate, fields))

    def __getitem__(self, chosen: Bools | Ints) -> Rows:
        return Rows(self.changes[chosen], self.count[chosen], self.tied[chosen], self.legal[chosen])

    @property
    def nbytes(self) -> int:
        return self.changes.nbytes + 3 * self.count.nbytes

    @cached_property
    def sign(self) -> Floats:
        return np.where(self.tied, 1.0, -1.0)

    @cached_property
    def legal_count(self) -> Floats:
        return self.count * self.legal

    @property
    def flips(self) -> Floats:
        """How the statistics would move if each row's dyad were flipped."""
        return self.changes * -self.sign[:, None]

    def merged(self) -> Rows:
        firsts, kinds = distinct(np.column_stack([self.changes, self.tied, self.legal]))
        count = totals(kinds, self.count)
        return Rows(self.changes[firsts], count, self.tied[firsts], self.legal[firsts])

    def pull(self, eta: Floats) -> Floats:
        """Positive where infinite weights demand a tie, and negative where they forbid one."""
        infinite = np.isinf(eta)
        return self.changes[:, infinite] @ np.sign(eta[infinite])

    def undecided(self, eta: Floats) -> Rows:
        return self[self.pull(eta) == 0] if np.isinf(eta).any() else self


@dataclass(frozen=True, eq=False)
class Table:
    """Rows in any number of pieces. They are `complete` unless the non-ties are a sample."""

    pieces: Iterable[Rows]
    width: int
    complete: bool = True

    def __iter__(self) -> Iterator[Rows]:
        return iter(self.pieces)

    @staticmethod
    def of(rows: Rows, complete: bool = True) -> Table:
        return Table([rows], rows.changes.shape[1], complete)

    @cached_property
    def extents(self) -> tuple[Floats, Floats]:
        """Each statistic's smallest and largest change, ignoring signs and zeros; else 1."""
        least, most = np.full(self.width, np.inf), np.zeros(self.width)
        for rows in self:
            sizes = np.abs(rows.changes)
            least = np.minimum(least, sizes.min(axis=0, where=sizes > 1e-12, initial=np.inf))
            most = np.maximum(most, sizes.max(axis=0, initial=0))
        return np.where(least < np.inf, least, 1), np.where(least < np.inf, most, 1)

    def finite(self, eta: Floats) -> Floats:
        """Weights in which each infinite one is just large enough to act as such."""
        if np.count_nonzero(np.isfinite(eta)) == len(eta):
            return eta
        return np.where(np.isinf(eta), np.sign(eta) * _CERTAIN / self.extents[0], eta)

    def scale(self, basis: Floats) -> Floats:
        """About the most by which each column of `basis` moves the log odds of a tie."""
        scale = np.abs(basis.T * self.extents[1]).max(axis=1, initial=0)
        return np.where(scale > 0, scale, 1)


def observed_dyads(bound: BoundModel) -> DyadSet:
    """The dyads that the design leaves free and the data settle."""
    free, unknown = bound.design.free_dyads(bound.net), bound.net.unknown
    return free - unknown if unknown else free


def observed_plan(bound: BoundModel) -> Plan:
    return Plan(bound.terms, bound.net, replace(bound.design, free=observed_dyads(bound)))


def chain_rows(chain: Chain, stride: int = 1) -> Iterator[Rows]:
    """The rows of a chain's free dyads, given the rest of its graph."""
    ties = chain.ties(only_free=True)
    for part in batches(max(len(ties), 1), chain.plan.n_stats):
        some = ties[part]
        ones = np.ones(len(some))
        yield Rows(chain.changes(some), ones, ones > 0, chain.allows(some)).merged()
    for changes, count, legal in untied_rows(chain, stride):
        yield Rows(changes, count, np.zeros(len(count), bool), legal)


def independent_table(bound: BoundModel, dyads: DyadSet) -> Table:
    """Every row of dyad-independent terms on these dyads, without regard to any bounds."""
    net, classes = bound.net, Classes.of(bound.terms, bound.net)
    if classes is None:
        chain = Chain(Plan(bound.terms, net, Space(dyads)))
        return Table(Pieces(lambda: chain_rows(chain)), len(bound.stat_names))
    ties = net.ties[dyads.contains(net.ties[:, 0], net.ties[:, 1])]
    counts = classes.counts(dyads) / (1 if net.directed else 2)
    tied = np.zeros_like(counts)
    np.add.at(tied, tuple(classes.codes[ties.T]), 1)
    tied = tied if net.directed else (tied + tied.T) / 2

    def pieces() -> Iterator[Rows]:
        tails, heads = np.nonzero(counts)
        for part in batches(len(tails), len(bound.stat_names)):
            cells = tails[part], heads[part]
            changes, row_of = classes.changes(*cells)
            kinds = ((tied[cells], True), (counts[cells] - tied[cells], False))
            rows = Rows.joined(Rows.uniform(changes, totals(row_of, c), t) for c, t in kinds)
            yield rows[rows.count > 0]

    return Table(Pieces(pieces), len(bound.stat_names))


def sampled_table(chain: Chain, most: int = _SAMPLED_DYADS) -> Table:
    """One piece of modest size: every tie, and as many of the other dyads as are cheap."""
    plan = chain.plan
    if any(t.independent and not own for t, own in zip(plan.all_terms, plan.tabled, strict=True)):
        most = min(most, max(_SAMPLED_CELLS // plan.n_stats, 50_000))  # every row may differ
    dyads = plan.net.count(plan.free)
    stride = 1 if dyads <= 2 * most else math.ceil(dyads / most)
    return Table.of(Rows.joined(chain_rows(chain, stride)), stride == 1)
