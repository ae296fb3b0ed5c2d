"""The U|MAN null model: fixed numbers of mutual, asymmetric and null pairs."""

import math

import numpy as np

import ergmkit as ek
from ergmkit.plugin import DataError, DyadSet, Graph, Ints, Move, Network, Rng


def shortfall(net: Network) -> Ints:
    """The ties and mutual pairs that a graph lacks; the empty graph lacks all of them."""
    if net.unknown:
        raise DataError("The dyad census is unknown while some dyads are. Impute them first.")
    returned = DyadSet.from_pairs(net.n, net.ties).contains(net.ties[:, 1], net.ties[:, 0])
    return np.array([len(net.ties), returned.sum() // 2])


def count_toggle(net: Graph, i: int, j: int, added: bool, state: Ints) -> None:
    step = -1 if added else 1
    state[0] += step
    state[1] += step * net.has_edge(j, i)


def exchange(net: Graph, rng: Rng, move: Move) -> float:
    """Give the ties of a pair (a, b) that has some to any pair (c, d), and take that pair's."""
    a, c, d = rng.integers(net.n), rng.integers(net.n), rng.integers(net.n)
    if net.degree(a) == 0 or c == d:
        return 0.0
    b = net.neighbors(a)[rng.integers(net.degree(a))]
    if net.has_edge(a, b) != net.has_edge(c, d):
        move.toggle(a, b)
        move.toggle(c, d)
    if net.has_edge(b, a) != net.has_edge(d, c) and (a, b) != (d, c):
        move.toggle(b, a)
        move.toggle(d, c)
    if net.has_edge(c, d) or net.has_edge(d, c):
        return 0.0  # no node's neighbours change, so the same choices undo the move
    # The way back picks d among the neighbours that c then has.
    return math.log(net.degree(a) / (net.degree(c) + 1 - (c == a) - (c == b)))


@ek.constraint(directed=True, propose=exchange, state=shortfall, toggled=count_toggle)
def dyadcensus(net: Graph, i: int, j: int, state: Ints) -> bool:
    """The numbers of mutual, asymmetric and null pairs stay as the network has them."""
    return bool(state[0] == 0 and state[1] == 0)
