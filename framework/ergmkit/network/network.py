"""A partly observed network: nodes, known ties, unknown dyads and what is known about them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.errors import DataError, listing
from ergmkit.network.bounds import DegreeBounds
from ergmkit.network.dyads import DyadSet, dyad_keys, key_pairs
from ergmkit.network.ids import locate
from ergmkit.network.integers import sorted_unique
from ergmkit.network.values import Values

if TYPE_CHECKING:
    from ergmkit.network.columns import Sets
    from ergmkit.network.tables import Table

STRUCTURAL = "structurally_fixed"  # the covariate whose ones mark dyads that no model may change


class Options(TypedDict, total=False):
    """The keyword arguments that every constructor and `read` take.

    Attributes:
        directed: By default true, unless the network is bipartite or its source says otherwise.
        nonrespondents: The nodes whose whole rows are unknown: ids, a mask, the name of a yes/no
            attribute, a comparison such as "responded == 0", or "silent" for all who name nobody.
        missing: Single unknown dyads, as source and target. They override listed ties.
        unidentified: Further ties that are known only by their group: source, count, and attribute
            columns that say which group (an empty cell means any).
        bipartite: The attribute that gives each node's mode; its lower value is the first mode.
        covariates: Dyadic matrices by name. A DataFrame's labels are ids.
        sets: The attributes whose text lists several values, as in "chess;band"; or a mapping from
            each to its separator.
        value: The column or edge attribute that holds weights, if not "weight" or "value".
        tie_values: Which weights are ties: numbers, "positive", or a function of an array.
        unknown_values: Which weights stand for unknown dyads, besides NaN.
    """

    directed: bool | None
    nonrespondents: str | Iterable[Any] | None
    missing: Table | None
    unidentified: Table | None
    bipartite: str | bool | None
    covariates: Mapping[str, Any] | None
    sets: Sets
    value: str | None
    tie_values: Values | None
    unknown_values: Values | None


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

    # The constructors' modules build on this one, so each is imported on use.

    @staticmethod
    def from_tables(ties: Table, nodes: Table | None = None, **options: Unpack[Options]) -> Network:
        """From ties (source, target) and nodes (id, then attributes), as DataFrames or paths.

        Without `nodes`, the nodes are the ids that are mentioned, sorted. See `Options`.
        """
        from ergmkit.network.constructors import Settings, from_tables

        return from_tables(ties, nodes, Settings.of(options))

    @staticmethod
    def from_adjacency(
        matrix: Any, nodes: Table | None = None, **options: Unpack[Options]
    ) -> Network:
        """From an array, DataFrame, sparse matrix or path, in which NaN is an unknown dyad.

        Rows send and columns receive. With `bipartite=True` they are the two modes. See `Options`.
        """
        from ergmkit.network.constructors import Settings, from_adjacency

        return from_adjacency(matrix, nodes, Settings.of(options))

    @staticmethod
    def from_igraph(graph: Any, **options: Unpack[Options]) -> Network:
        """Ids come from "name". An edge whose "na" is true is an unknown dyad. See `Options`."""
        from ergmkit.network.constructors import Settings
        from ergmkit.network.graphs import from_graph, igraph_parts

        return from_graph(igraph_parts(graph), Settings.of(options))

    @staticmethod
    def from_networkx(graph: Any, **options: Unpack[Options]) -> Network:
        """An edge whose "na" is true is an unknown dyad. See `Options`."""
        from ergmkit.network.constructors import Settings
        from ergmkit.network.graphs import from_graph, networkx_parts

        return from_graph(networkx_parts(graph), Settings.of(options))

    @staticmethod
    def from_nominations(roster: Table, sheet: Table | None = None, **options: Any) -> Network:
        """From a roster (id, then attributes) and a sheet of who named whom.

        A wide sheet has a row for each respondent; a long one has the columns source, target and
        perhaps list. Without a sheet, the roster's own columns hold the nominations. Whoever has no
        row is a non-respondent. Besides `Options`, it takes:

        Args:
            lists: The columns of nominations, or their stem ("friend" for friend1, friend2, ...).
                With `by`, a mapping from each of its values to those, or to a name in "list".
            by: The attribute that says who belongs on which list, such as "sex".
            off_roster: Who is in the network but was left off the printed roster.
            unidentified_codes: The codes for someone who belongs on the list but is not identified.
            off_roster_codes: The codes for someone who belongs on the list and is off the roster.
            outside_codes: The codes for someone outside the network.
            blank_codes: The codes for an unused place.
        """
        from ergmkit.network.nominations import from_nominations

        return from_nominations(roster, sheet, options)

    def to_igraph(self) -> Any:
        """The known ties, with ids in "name". `from_igraph` recovers all else from the graph."""
        from ergmkit.network.graphs import to_igraph

        return to_igraph(self)

    def to_networkx(self) -> Any:
        """The known ties. `from_networkx` recovers all else from the graph."""
        from ergmkit.network.graphs import to_networkx

        return to_networkx(self)

    def to_adjacency(self) -> pd.DataFrame:
        """Nodes × nodes, labelled by id: 1 for a tie, 0 for none and NaN where unknown."""
        from ergmkit.network.matrices import adjacency

        return pd.DataFrame(adjacency(self), self.ids, self.ids.rename(None))

    def tie_table(self) -> pd.DataFrame:
        """The known ties, as source and target ids."""
        return self.dyad_table(self.ties)

    def dyad_table(self, pairs: Ints) -> pd.DataFrame:
        """Pairs of positions, as source and target ids."""
        return pd.DataFrame({"source": self.ids[pairs[:, 0]], "target": self.ids[pairs[:, 1]]})

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        size = f"{self.n:,}"
        if self.mode is not None:
            kind, size = "bipartite", f"{self.n - self.mode.sum():,} + {self.mode.sum():,}"
        parts = [f"{kind}, {size} nodes, {len(self.ties):,} ties"]
        if self.unknown:
            parts[0] += f", {self.count(self.unknown):,} unknown dyads"
        if self.counts:
            parts.append(f"unidentified ties from {self.has_unidentified.sum():,} nodes")
        for what, names in (("attributes", self.nodes.columns), ("covariates", self.covariates)):
            if len(names):
                parts.append(f"{what}: {listing(names)}")
        return f"<Network: {'; '.join(parts)}>"

    @property
    def n(self) -> int:
        return len(self.nodes)

    @property
    def ids(self) -> pd.Index:
        return self.nodes.index

    @property
    def is_bipartite(self) -> bool:
        return self.mode is not None

    @property
    def has_unidentified(self) -> Bools:
        """Which nodes are known to have ties that are not among `ties`."""
        lows = [np.zeros((self.n, 1), bool), *(bounds.low > 0 for bounds in self.counts)]
        return np.asarray(np.hstack(lows).any(axis=1))

    @cached_property
    def dyads(self) -> DyadSet:
        """Every dyad that could hold a tie."""
        if self.mode is None:
            return DyadSet.all(self.n)
        return DyadSet.from_rows(self.mode, [np.flatnonzero(self.mode == k) for k in (1, 0)])

    @cached_property
    def changeable(self) -> DyadSet:
        """The dyads that a model is about: all but structural zeros and ones."""
        if STRUCTURAL not in self.covariates:
            return self.dyads
        fixed = np.argwhere(self.covariates[STRUCTURAL] == 1)
        return self.dyads - DyadSet.from_pairs(self.n, fixed, symmetric=not self.directed)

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
        return key_pairs(self.n, sorted_unique(dyad_keys(self.n, self.oriented(pairs))))

    def with_ties(self, ties: ArrayLike) -> Network:
        """The fully observed network on the same nodes that has these ties."""
        return replace(self, ties=self.canonical(ties), unknown=DyadSet.none(self.n), counts=())

    def hiding(self, dyads: DyadSet) -> Network:
        """This network with more dyads unknown. Counts stay on the dyads that they covered."""
        hidden = (dyads if self.directed else dyads | dyads.transposed()) & self.dyads
        kept = ~hidden.contains(self.ties[:, 0], self.ties[:, 1])
        return replace(self, ties=self.ties[kept], unknown=self.unknown | hidden)

    def positions(self, ids: Iterable[Any]) -> Ints:
        """Where some ids stand in `nodes`."""
        return locate(self.ids, ids, "The list")

    def subnetwork(self, ids: Iterable[Any]) -> Network:
        """The network among some nodes, in their given order."""
        return self.take(self.positions(ids))

    def take(self, order: Ints) -> Network:
        """The network among the nodes at some positions, which become 0, 1, ..."""
        if not 0 < len(np.unique(order)) == len(order):
            raise DataError("A part of a network needs at least one node, and each only once.")
        place = np.full(self.n, -1)
        place[order] = np.arange(len(order))
        part = replace(
            self,
            nodes=self.nodes.iloc[order],
            unknown=self.unknown.take(order),
            counts=tuple(bounds.take(order) for bounds in self.counts),
            mode=None if self.mode is None else self.mode[order],
            covariates={name: x[np.ix_(order, order)] for name, x in self.covariates.items()},
        )
        ties = place[self.ties]
        return replace(part, ties=part.canonical(ties[(ties >= 0).all(axis=1)]))
