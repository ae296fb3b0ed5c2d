"""Limits on how many ties each node has with each group of other nodes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ergmkit.arrays import Bools, Ints
from ergmkit.errors import ModelError
from ergmkit.network.dyads import DyadSet

UNBOUNDED = int(np.iinfo(np.int32).max)


@dataclass(frozen=True, eq=False)
class DegreeBounds:
    """Node i has between `low[i, g]` and `high[i, g]` ties with the members of group g.

    `groups`, `low` and `high` are all nodes × groups; groups may overlap, and `labels` names them
    in messages. `side` says whether a node's outgoing or incoming ties count; an undirected tie
    counts for both its nodes. With a `scope`, a tie counts for node i only if the dyad
    (i, other node) lies in it.
    """

    groups: Bools
    labels: tuple[str, ...]
    low: Ints
    high: Ints
    side: Literal["out", "in"] = "out"
    scope: DyadSet | None = None

    def __post_init__(self) -> None:
        shape = (len(self.groups), len(self.labels))
        if not self.groups.shape == self.low.shape == self.high.shape == shape:
            raise ModelError(f"`groups`, `low` and `high` must each be nodes × groups, {shape}.")

    def counts(self, ties: Ints, directed: bool) -> Ints:
        """How many of `ties` count for each node and group."""
        ends = ties[:, ::-1] if self.side == "in" else ties
        if not directed:
            ends = np.vstack([ends, ends[:, ::-1]])
        if self.scope is not None:
            ends = ends[self.scope.contains(ends[:, 0], ends[:, 1])]
        n = len(self.groups)
        return np.column_stack(
            [np.bincount(ends[members[ends[:, 1]], 0], minlength=n) for members in self.groups.T]
        )

    def room(self, dyads: DyadSet) -> Ints:
        """How many of `dyads` would count for each node and group."""
        rows = dyads.transposed() if self.side == "in" else dyads
        if self.scope is not None:
            rows &= self.scope
        return np.column_stack([rows.row_sizes(members) for members in self.groups.T])

    def take(self, order: Ints) -> DegreeBounds:
        """The bounds among the nodes `order`. Minimums fall by the ties that may have left."""
        left = np.ones(len(self.groups), bool)
        left[order] = False
        rows = DyadSet.all(len(left)) if self.scope is None else self.scope
        lost = np.column_stack([rows.row_sizes(members & left) for members in self.groups.T])
        return replace(
            self,
            groups=self.groups[order],
            low=np.maximum(self.low - lost, 0)[order].astype(np.int32),
            high=self.high[order],
            scope=None if self.scope is None else self.scope.take(order),
        )
