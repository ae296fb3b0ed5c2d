"""Parts of networks."""

from dataclasses import replace

import numpy as np

from ergmkit.arrays import Ints
from ergmkit.network.assembly import empty_network
from ergmkit.network.network import Network


def copies(net: Network, positions: Ints) -> Network:
    """A network without ties on copies of these nodes, which may repeat."""
    return replace(
        empty_network(net.nodes.take(positions).reset_index(drop=True), net.directed),
        mode=None if net.mode is None else net.mode[positions],
        covariates={name: x[np.ix_(positions, positions)] for name, x in net.covariates.items()},
    )


class Contacts:
    """Whom each node would name: its out-neighbours, or its neighbours if ties are undirected."""

    def __init__(self, n: int, ties: Ints, directed: bool) -> None:
        arcs = ties if directed else np.vstack([ties, ties[:, ::-1]])
        self._heads = arcs[np.lexsort(arcs.T[::-1]), 1].astype(np.int64)
        self.degrees = np.bincount(arcs[:, 0], minlength=n)
        self._firsts = self.degrees.cumsum() - self.degrees

    def of(self, nodes: Ints) -> tuple[Ints, Ints]:
        """For each nomination by `nodes`, in order: who made it (a place in `nodes`), and whom."""
        sizes = self.degrees[nodes]
        places = np.repeat(self._firsts[nodes], sizes) + ranks(sizes)
        return np.repeat(np.arange(len(nodes)), sizes), self._heads[places]


def ranks(sizes: Ints) -> Ints:
    """0, 1, 2 ... within each of a series of runs."""
    counted: Ints = np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)
    return counted
