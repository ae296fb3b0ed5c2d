"""The sum of exp(η·g) over a bounded space, for dyad-independent terms, and its derivatives."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.core.measure import measure
from ergmkit.errors import LimitError
from ergmkit.estimation.cells import Classes, batches, distinct, heads_by_class, totals
from ergmkit.estimation.exact.layout import Family, Layout, lay_out
from ergmkit.estimation.exact.subsets import IMPOSSIBLE, Mixture, Subsets
from ergmkit.estimation.logistic import chances, logistic
from ergmkit.estimation.newton import Local
from ergmkit.estimation.rows import Pieces, Rows
from ergmkit.model.constraint import Space
from ergmkit.model.term import BoundTerm
from ergmkit.network.network import Network

_MOST_CELLS = 3e7  # senders × classes × statistics; beyond it, simulation is quicker
_MOST_PATTERNS = 20_000  # of the numbers of ties in the pools of one block
_USUAL_TIES = 40  # in a pool without a cap
_MOST_WORK = 3e8


@dataclass(frozen=True, eq=False)
class _Batch:
    """Some blocks of a family. `row_of` and `copies` are items × pools, block after block.

    `cells` gives the kind of sender, the part and the head's class of each cell, and `place` the
    item and pool that its dyads belong to.
    """

    family: Family
    alike: Floats
    changes: Floats
    row_of: Ints
    copies: Floats
    cells: tuple[Ints, Ints, Ints]
    place: tuple[Ints, Ints]

    @property
    def nbytes(self) -> int:
        return self.changes.nbytes + 2 * self.copies.nbytes + 5 * self.cells[0].nbytes

    def solve(self, eta: Floats, basis: Floats) -> tuple[Local, Floats]:
        """The log normaliser with its derivatives, and the chance of each item's dyads."""
        log_odds = (self.changes @ eta)[self.row_of]
        if not len(self.family.member):
            counts = totals(self.row_of.ravel(), (self.copies * self.alike).ravel())
            empty = logistic([Rows.uniform(self.changes, counts, False)], eta, basis)
            return Local(-empty.value, -empty.score, empty.information), chances(log_odds)
        most = self._most_ties(log_odds, basis.shape[1] + 1)
        subsets = Subsets(log_odds, self.copies, (self.changes @ basis)[self.row_of], most)
        patterns, allowed = self._patterns(len(subsets.logs) - 1)
        pools = np.arange(self.copies.shape[1]).reshape(len(self.alike), -1)
        chosen = patterns[:, None], pools  # patterns × blocks × pools
        logs = np.where(allowed, subsets.logs[chosen].sum(axis=2), IMPOSSIBLE)
        blocks = Mixture.of(logs, subsets.means[chosen].sum(axis=2))
        weights, sizes = blocks.shares * self.alike, np.zeros(subsets.logs.shape)
        np.add.at(sizes, chosen, weights[..., None])
        within, ties = subsets.within(sizes)
        total = Local(
            float(self.alike @ blocks.log_total),
            self.alike @ blocks.mean,
            blocks.covariance(weights) + within,
        )
        return total, ties / (self.copies.clip(1) * np.repeat(self.alike, pools.shape[1]))

    def _most_ties(self, log_odds: Floats, width: int) -> int:
        """The caps, or fewer if more ties than that have a chance below about 1e-15."""
        expected = (self.copies * chances(log_odds)).sum(axis=0).max()
        enough = self.family.low.max() + expected + 8 * math.sqrt(expected) + 15
        most = int(min(self.family.most.max(), enough))
        longest = min(most, self.copies.max())
        if self.copies.size * most * longest * width > _MOST_WORK:
            raise LimitError(f"The exact sum over rows of up to {most:,} ties is too large.")
        return most

    def _patterns(self, most: int) -> tuple[Ints, Bools]:
        """The numbers of ties in the pools that some block allows, and patterns × blocks: which."""
        family = self.family
        shape = np.minimum(family.most.max(axis=0), most).astype(int) + 1
        if shape.prod(dtype=float) > 10 * _MOST_PATTERNS:
            raise LimitError("The exact sum over these overlapping bounds is too large.")
        patterns = np.indices(shape).reshape(len(shape), -1).T
        counts = (patterns @ family.member)[:, None]
        allowed = np.asarray(((counts >= family.low) & (counts <= family.high)).all(axis=2))
        used = allowed.any(axis=1)
        return patterns[used], allowed[used]


class Normalizer:
    """Call it with finite weights and a basis: the value is the logarithm of the sum."""

    def __init__(self, layout: Layout, classes: Classes) -> None:
        self._layout, self._classes = layout, classes
        self._batches = Pieces(self._make_batches)
        self._fixed = measure(classes.terms, classes.net, layout.fixed_ties)

    @staticmethod
    def of(terms: Sequence[BoundTerm], net: Network, space: Space) -> Normalizer | None:
        """None if the space has no such sum, or it would take longer than simulation."""
        classes = Classes.of(terms, net)
        codes = np.arange(net.n) if classes is None else classes.codes
        if (layout := lay_out(space, net, codes)) is None:
            return None
        classes = Classes(terms, net, distinct(np.column_stack([codes, layout.signature]))[1])
        width = sum(len(term.names) for term in terms)
        work = sum(len(family.kinds) for family in layout.families) * classes.count * width
        if work > _MOST_CELLS or any(_patterns(f) > _MOST_PATTERNS for f in layout.families):
            return None
        return Normalizer(layout, classes)

    def __call__(self, eta: Floats, basis: Floats) -> Local:
        width = basis.shape[1]
        fixed = Local(float(self._fixed @ eta), self._fixed @ basis, np.zeros((width, width)))
        return sum((batch.solve(eta, basis)[0] for batch in self._batches), fixed)

    def probabilities(self, eta: Floats, pairs: Ints) -> Floats:
        """The chance of a tie on each of these oriented dyads, which must be free."""
        layout, classes = self._layout, self._classes
        table = np.zeros((len(layout.examples), len(layout.parts), classes.count))
        for batch in self._batches:
            table[batch.cells] = batch.solve(eta, np.zeros((len(eta), 0)))[1][batch.place]
        senders, heads = pairs.T[::-1] if layout.reverse else pairs.T
        part = sum(k * dyads.contains(senders, heads) for k, dyads in enumerate(layout.parts) if k)
        found: Floats = table[layout.kind_of[senders], part, classes.codes[heads]]
        return found

    def _make_batches(self) -> Iterator[_Batch]:
        width = len(self._fixed)
        for family in self._layout.families:
            ties = min(family.most.max(initial=1), _USUAL_TIES)
            cells = self._classes.count * ties + _patterns(family) * len(family.member)
            for some in batches(len(family.kinds), int(cells * width)):
                yield self._batch(family[some])

    def _batch(self, family: Family) -> _Batch:
        layout, codes = self._layout, self._classes.codes
        senders, signature = layout.examples[family.kinds], np.zeros(codes.max() + 1, int)
        signature[codes] = layout.signature
        counts = np.stack([heads_by_class(part, senders, codes) for part in layout.parts], axis=1)
        pool_of = family.pool_of.reshape(len(senders), len(layout.parts), -1)[:, :, signature]
        block, part, head = cells = np.nonzero((counts > 0) & (pool_of >= 0))
        ends = codes[senders[block]], head
        changes, rows = self._classes.changes(*(ends[::-1] if layout.reverse else ends))

        pools_each = max(len(family.member), 1)
        keys = (block * pools_each + pool_of[cells]) * len(changes) + rows
        keys, item_of = np.unique(keys, return_inverse=True)
        pool, row = np.divmod(keys, len(changes))
        item = np.arange(len(keys)) - np.searchsorted(pool, pool)
        shape = (item.max() + 1, len(senders) * pools_each)
        row_of, copies = np.zeros(shape, int), np.zeros(shape)
        row_of[item, pool], copies[item, pool] = row, np.bincount(item_of, counts[cells])
        where, place = (family.kinds[block], part, head), (item[item_of], pool[item_of])
        return _Batch(family, layout.alike[family.kinds], changes, row_of, copies, where, place)


def _patterns(family: Family) -> float:
    return float((family.most.max(axis=0).clip(max=_USUAL_TIES) + 1).prod())
