"""Gould and Fernandez's brokerage roles."""

from itertools import permutations

import numpy as np

import ergmkit as ek
from ergmkit.plugin import Floats, Graph, Ints

ROLES = ("coordinator", "consultant", "representative", "gatekeeper", "liaison")


def role(source: int, broker: int, target: int) -> int:
    """The place in ROLES of a broker, from the groups of the three nodes."""
    if source == target:
        return 0 if broker == source else 1
    if broker == source:
        return 2
    return 3 if broker == target else 4


def count_roles(net: Graph, attr: Ints) -> Floats:
    counts = np.zeros(len(ROLES))
    for b in range(net.n):
        for a, c in permutations(net.neighbors(b), 2):
            if net.has_edge(a, b) and net.has_edge(b, c) and not net.has_edge(a, c):
                counts[role(attr[a], attr[b], attr[c])] += 1
    return counts


@ek.term(
    directed=True,
    groups=["attr"],
    names=lambda net, attr: [f"brokerage.{attr}.{name}" for name in ROLES],
    statistic=count_roles,
    tie_may_exist=True,
    examples=['brokerage("team")'],
)
def brokerage(net: Graph, i: int, j: int, attr: Ints, out: Floats) -> None:
    """Paths a -> b -> c without a -> c, by the role that the groups in `attr` give b.

    A coordinator shares a group with both ends, a representative with a alone, a gatekeeper with
    c alone. A consultant is outside their common group, and a liaison joins two other groups.
    """
    for c in net.out_neighbors(j):
        if c != i and not net.has_edge(i, c):
            out[role(attr[i], attr[j], attr[c])] += 1
    for a in net.in_neighbors(i):
        if a != j and not net.has_edge(a, j):
            out[role(attr[a], attr[i], attr[j])] += 1
    for b in net.in_neighbors(j):
        if net.has_edge(i, b):
            out[role(attr[i], attr[b], attr[j])] -= 1
