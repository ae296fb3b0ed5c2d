"""Many graphs on one set of nodes, stored as the ties in which they may differ."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, overload

import numpy as np

from ergmkit.arrays import Ints
from ergmkit.network.network import Network

if TYPE_CHECKING:
    import igraph


@dataclass(frozen=True, eq=False, repr=False)
class GraphSequence(Sequence["igraph.Graph"]):
    """A sequence of igraph graphs: graph k has `common_ties` and `drawn_ties[k]`."""

    net: Network
    common_ties: Ints
    drawn_ties: tuple[Ints, ...]

    def __len__(self) -> int:
        return len(self.drawn_ties)

    @overload
    def __getitem__(self, index: int) -> igraph.Graph: ...
    @overload
    def __getitem__(self, index: slice) -> list[igraph.Graph]: ...
    def __getitem__(self, index: int | slice) -> igraph.Graph | list[igraph.Graph]:
        if isinstance(index, slice):
            return [self[k] for k in range(len(self))[index]]
        return self.network(index).to_igraph()

    def network(self, index: int) -> Network:
        """One graph as a fully observed `Network`."""
        return self.net.with_ties(np.vstack([self.common_ties, self.drawn_ties[index]]))
