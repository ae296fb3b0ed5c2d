"""How far a node's ties reach, among groups and on the globe."""

from typing import Any

import numpy as np

import ergmkit as ek
from ergmkit.plugin import Dyads, Graph, Ints, Network, categories

EARTH_RADIUS_KM = 6371.0


def no_contacts(net: Network, attr: str) -> Ints:
    return np.zeros((net.n, len(categories(net, attr).labels)), np.int32)


def count_contact(net: Graph, i: int, j: int, added: bool, attr: Ints, state: Ints) -> None:
    state[i, attr[j]] += 1 if added else -1
    if not net.directed:
        state[j, attr[i]] += 1 if added else -1


@ek.term(
    groups=["attr"],
    state=no_contacts,
    toggled=count_contact,
    statistic=lambda net, attr: sum(len(set(attr[net.out_neighbors(k)])) for k in range(net.n)),
    examples=['group_range("team")', 'group_range("rank")'],
)
def group_range(net: Graph, i: int, j: int, attr: Ints, state: Ints) -> int:
    """The number of groups of `attr` that a node sends a tie to, summed over the nodes."""
    return int(state[i, attr[j]] == 0) + int(not net.directed and state[j, attr[i]] == 0)


@ek.dyad_term(examples=['log_distance("score", "rank")'])
def log_distance(dyad: Dyads, lat: str = "lat", lon: str = "lon") -> Any:
    """The sum, over ties, of log(1 + great-circle kilometres). Coordinates are in degrees."""
    north, other_north = np.radians(dyad.tail[lat]), np.radians(dyad.head[lat])
    east, other_east = np.radians(dyad.tail[lon]), np.radians(dyad.head[lon])
    haversine = (
        np.sin((north - other_north) / 2) ** 2
        + np.cos(north) * np.cos(other_north) * np.sin((east - other_east) / 2) ** 2
    )
    return np.log1p(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1))))
