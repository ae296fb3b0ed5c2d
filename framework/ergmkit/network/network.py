"""A partly observed network: nodes, known ties, unknown dyads and what is known about them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ergmkit.arrays import Floats, Ints
from ergmkit.network.bounds import DegreeBounds
from ergmkit.network.dyads import DyadSet, dyad_keys, key_pairs


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """An immutable network. Arrays refer to nodes by their position in `nodes`, from 0.

    Attributes:
        nodes: Attributes, indexed by id.
        ties: The ties known to exist, as canonical (tail, head) rows.
        unknown: The dyads that may or may not be ties. None of them is in `ties`.
        counts: How many ties some unknown dyads are known to hold; each has those as its scope.
        mode: 0 or 1 for each node of a bipartite network, which is undirected.
        covariates: Dyadic covariates, each nodes × nodes.
    """

    nodes: pd.DataFrame
    ties: Ints
    directed: bool
    unknown: DyadSet
    counts: tuple[DegreeBounds, ...] = ()
    mode: Ints | None = None
    covariates: Mapping[str, Floats] = field(default_factory=dict)

    @property
    def n(self) -> int:
        return len(self.nodes)

    @property
    def ids(self) -> pd.Index:
        return self.nodes.index

    @property
    def is_bipartite(self) -> bool:
        return self.mode is not None

    @cached_property
    def dyads(self) -> DyadSet:
        """Every dyad that could hold a tie."""
        if self.mode is None:
            return DyadSet.all(self.n)
        return DyadSet.from_rows(self.mode, [np.flatnonzero(self.mode == k) for k in (1, 0)])

    def count(self, dyads: DyadSet) -> int:
        """The size of a set, with each undirected dyad counted once."""
        return len(dyads) // (1 if self.directed else 2)

    def oriented(self, pairs: ArrayLike) -> Ints:
        """Undirected pairs with the lower position first, or mode 0 first if bipartite."""
        table = np.asarray(pairs, np.int32).reshape(-1, 2)
        if self.directed:
            return table
        rank = table if self.mode is None else self.mode[table]
        return np.where(rank[:, :1] > rank[:, 1:], table[:, ::-1], table)

    def canonical(self, pairs: ArrayLike) -> Ints:
        """Pairs oriented, sorted and without repeats."""
        return key_pairs(self.n, np.unique(dyad_keys(self.n, self.oriented(pairs))))

    def with_ties(self, ties: ArrayLike) -> Network:
        """The fully observed network on the same nodes that has these ties."""
        return replace(self, ties=self.canonical(ties), unknown=DyadSet.none(self.n), counts=())

    def hiding(self, dyads: DyadSet) -> Network:
        """This network with more dyads unknown. Counts stay on the dyads that they covered."""
        hidden = (dyads if self.directed else dyads | dyads.transposed()) & self.dyads
        kept = ~hidden.contains(self.ties[:, 0], self.ties[:, 1])
        return replace(self, ties=self.ties[kept], unknown=self.unknown | hidden)
