"""How much each row of a draw remembers of the draw before it.

A row's autocorrelation is one less the ratio of two mean Hamming distances: between successive
draws of a chain, and between draws of independent chains. A row that is stuck shows as 1.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.network.dyads import dyad_keys
from ergmkit.network.network import Network


class RowMixing:
    """`draws[c][t]` holds the free ties of chain c at time t. It takes two chains or more."""

    def __init__(self, net: Network, draws: Sequence[Sequence[Ints]]) -> None:
        self._net = net
        self._near, self._far, self._near2, self._far2, self._both = np.zeros((5, net.n))
        before: list[Ints] = []
        for moment in zip(*draws, strict=False):
            now = [np.sort(dyad_keys(net.n, ties)) for ties in moment]
            for c, earlier in enumerate(before):
                self._add(self._distance(now[c], earlier), self._distance(now[c - 1], earlier))
            before = now

    @property
    def autocorrelations(self) -> Floats:
        """For each node; 0 where the row never varied."""
        ratio = np.divide(self._near, self._far, out=np.ones(self._net.n), where=self._far > 0)
        return np.asarray(1 - ratio)

    def surely_above(self, autocorrelation: float) -> Bools:
        """The rows that exceed it by more than chance would give in this many rows."""
        keep = 1 - autocorrelation
        excess = keep * self._far - self._near
        squares = keep**2 * self._far2 - 2 * keep * self._both + self._near2
        margin = math.sqrt(2 * math.log(20 * max(np.count_nonzero(self._far), 1)))
        above: Bools = excess > margin * np.sqrt(np.maximum(squares, 0))
        return above

    def _add(self, near: Ints, far: Ints) -> None:
        self._near += near
        self._far += far
        self._near2 += near**2
        self._far2 += far**2
        self._both += near * far

    def _distance(self, first: Ints, second: Ints) -> Ints:
        n = self._net.n
        tails, heads = np.divmod(np.setxor1d(first, second, assume_unique=True), n)
        return np.bincount(tails if self._net.directed else np.r_[tails, heads], minlength=n)
