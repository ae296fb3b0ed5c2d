"""How much each row of a draw remembers of the draw before it.

An autocorrelation here is one less the ratio of two mean Hamming distances: between successive
draws of a chain, and between draws of independent chains. Whatever is stuck shows as 1.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.network.dyads import dyad_keys
from ergmkit.network.integers import in_sorted
from ergmkit.network.network import Network

_FEWEST_STAYS = 8  # a tie that outlasts fewer draws cannot be shown to be slow


class _Distances:
    """Running sums over pairs of draws, for each of some units."""

    def __init__(self, units: int) -> None:
        self._sums = np.zeros((5, units))

    def add(self, near: Ints | Bools, far: Ints | Bools) -> None:
        for total, value in zip(
            self._sums, (near, far, near * near, far * far, near * far), strict=True
        ):
            total += value

    @property
    def autocorrelations(self) -> Floats:
        near, far = self._sums[:2]
        return np.asarray(1 - np.divide(near, far, out=np.ones(len(far)), where=far > 0))

    def surely_above(self, autocorrelation: float) -> Bools:
        """The units that exceed it by more than chance would give among this many."""
        (near, far, near2, far2, both), keep = self._sums, 1 - autocorrelation
        squares = np.maximum(keep**2 * far2 - 2 * keep * both + near2, 0)
        margin = math.sqrt(2 * math.log(20 * max(int((far > 0).sum()), 1)))
        above: Bools = keep * far - near > margin * np.sqrt(squares)
        return above


class RowMixing:
    """`draws[c][t]` holds the free ties of chain c at time t. It takes two chains or more.

    One slow dyad would be lost in a lively row, so ties that tend to stay are also judged alone.
    """

    def __init__(self, net: Network, draws: Sequence[Sequence[Ints]]) -> None:
        self._n, self._directed, self._rows = net.n, net.directed, _Distances(net.n)
        stays: list[Ints] = [np.empty(0, np.int64)]
        for earlier, later, other in self._triples(draws):
            (near, stayed), (far, _) = self._compare(earlier, later), self._compare(earlier, other)
            self._rows.add(near, far)
            stays.append(stayed)
        keys, counts = np.unique(np.concatenate(stays), return_counts=True)
        self._lasting = keys[counts >= _FEWEST_STAYS]
        self._dyads = _Distances(len(self._lasting))
        for triple in self._triples(draws) if len(self._lasting) else ():
            had, has, has_elsewhere = (in_sorted(ties, self._lasting) for ties in triple)
            self._dyads.add(had ^ has, had ^ has_elsewhere)

    @property
    def autocorrelations(self) -> Floats:
        """For each node; 0 where the row never varied."""
        return self._rows.autocorrelations

    def surely_above(self, autocorrelation: float) -> Floats:
        """For each node, the autocorrelation of its row or of a dyad in it, if surely higher."""
        slow = np.where(self._rows.surely_above(autocorrelation), self.autocorrelations, 0)
        marked = self._dyads.surely_above(autocorrelation)
        np.maximum.at(slow, self._lasting[marked] // self._n, self._dyads.autocorrelations[marked])
        return slow

    def _triples(self, draws: Sequence[Sequence[Ints]]) -> Iterator[tuple[Ints, Ints, Ints]]:
        """A draw, the next of its chain, and the next of another chain, as sorted keys."""
        before: list[Ints] = []
        for moment in zip(*draws, strict=False):
            now = [np.sort(dyad_keys(self._n, ties)) for ties in moment]
            yield from ((earlier, now[c], now[c - 1]) for c, earlier in enumerate(before))
            before = now

    def _compare(self, first: Ints, second: Ints) -> tuple[Ints, Ints]:
        """Each row's Hamming distance, and the ties that the two draws share."""
        keys = np.concatenate([first, second])
        keys.sort()
        shared = keys[1:][keys[1:] == keys[:-1]]
        return self._by_row(keys) - 2 * self._by_row(shared), shared

    def _by_row(self, keys: Ints) -> Ints:
        ends = keys // self._n if self._directed else np.concatenate(np.divmod(keys, self._n))
        return np.bincount(ends, minlength=self._n)
