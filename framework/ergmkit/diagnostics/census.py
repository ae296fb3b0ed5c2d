"""Distributions that describe a whole graph: degrees, shared partners, distances and triads."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from itertools import product
from math import comb

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.native import address, lib
from ergmkit.core.pacing import Pacer
from ergmkit.model.definition import ALL_KINDS, NetworkKind
from ergmkit.network.network import Network

_OUT, _IN, _BOTH = 1, 2, 3
_SOURCES_AT_ONCE = 256
_MOST_WORK = 2 * 10**8  # sources × (nodes + ties) in one graph

# Holland and Leinhardt's types, each with one example: how v stands to u, w to u, and w to v.
_TRIADS = {
    "003": (0, 0, 0), "012": (1, 0, 0), "102": (3, 0, 0), "021D": (1, 1, 0),
    "021U": (2, 2, 0), "021C": (1, 2, 0), "111D": (3, 2, 0), "111U": (3, 1, 0),
    "030T": (1, 1, 1), "030C": (1, 2, 1), "201": (3, 3, 0), "120D": (1, 1, 3),
    "120U": (2, 2, 3), "120C": (1, 2, 3), "210": (3, 3, 1), "300": (3, 3, 3),
}  # fmt: skip
_UNDIRECTED_TRIADS = [list(_TRIADS).index(name) for name in ("003", "102", "201", "300")]
_REVERSED = (0, _IN, _OUT, _BOTH)


@cache
def _library() -> ctypes.CDLL:
    spec = find_spec("ergmkit.diagnostics._kernels")
    assert spec is not None
    return ctypes.CDLL(spec.origin)


@cache
def _triad_types() -> Ints:
    """The position in `_TRIADS` of every triple of relations."""
    types = np.zeros((4, 4, 4), int)
    for position, (uv, uw, vw) in enumerate(_TRIADS.values()):
        for _ in range(3):
            uv, uw, vw = vw, _REVERSED[uv], _REVERSED[uw]  # rotate the nodes
            types[uv, uw, vw] = types[uw, uv, _REVERSED[vw]] = position
    return types


@cache
def _triads_from_counts() -> Ints:
    """A matrix that makes six times the connected triads of closed triples and of wedges.

    A triangle is seen from each of its three tied pairs, and holds three wedges that are not open.
    """
    types, matrix = _triad_types(), np.zeros((len(_TRIADS), 64 + 9), np.int64)
    for uv, uw, vw in product((_OUT, _IN, _BOTH), repeat=3):
        column = matrix[:, 16 * uv + 4 * uw + vw]
        column[types[uv, uw, vw]] += 2
        column[types[_REVERSED[uw], _REVERSED[vw], 0]] -= 6
        matrix[types[uv, uw, 0], 64 + 3 * (uv - 1) + uw - 1] = 3
    return matrix


def pick_sources(net: Network, rng: np.random.Generator) -> Ints:
    """The nodes from which pairs are counted: all, or in a large network a random few."""
    batches = max(1, _MOST_WORK // (net.n + len(net.ties)) // _SOURCES_AT_ONCE)
    size = min(net.n, batches * _SOURCES_AT_ONCE)
    return np.sort(rng.choice(net.n, size, replace=False)).astype(np.int32)


class Census:
    """The graph that a chain holds now. Counts of pairs are scaled up from those of `sources`."""

    def __init__(self, chain: Chain, sources: Ints) -> None:
        self._chain, self._net, self._sources = chain, chain.plan.net, sources

    def _call(self, name: str, *arguments: Ints | int) -> None:
        graph = ctypes.c_void_p(address(lib.ek_chain_graph(self._chain.handle)))
        values = [
            ctypes.c_int64(value) if isinstance(value, int) else ctypes.c_void_p(value.ctypes.data)
            for value in arguments
        ]
        if getattr(_library(), f"ek_census_{name}")(graph, *values):
            raise MemoryError("There is not enough memory to measure a simulated graph.")

    def _count(self, name: str, nodes: Ints, *outputs: Ints) -> None:
        for part in Pacer().chunks(-(-len(nodes) // _SOURCES_AT_ONCE)):
            some = nodes[part.start * _SOURCES_AT_ONCE : part.stop * _SOURCES_AT_ONCE]
            self._call(name, some, len(some), *outputs)

    @cached_property
    def _ties_by_way(self) -> Ints:
        """Nodes × (only out, only in, both)."""
        counts = np.zeros((self._net.n, 3), np.int64)
        self._call("degrees", counts)
        return counts

    @cached_property
    def _triangles(self) -> tuple[Ints, Ints]:
        partners, closed = np.zeros(self._net.n, np.int64), np.zeros(64, np.int64)
        self._count("triangles", np.arange(self._net.n, dtype=np.int32), partners, closed)
        return partners, closed

    def _pairs(self, name: str, pairs_in_all: int) -> Floats:
        """Pairs by a positive count, with all the remaining pairs in first place."""
        counts = np.zeros(self._net.n, np.int64)
        self._count(name, self._sources, counts)
        counts[0] = pairs_in_all - counts.sum()
        scale = self._net.n / len(self._sources) / (1 if self._net.directed else 2)
        return _trimmed(counts).astype(np.float64) * scale

    def degrees(self, way: int, mode: int | None = None) -> Ints:
        counts = self._ties_by_way
        degrees = counts[:, way - 1] + counts[:, 2]
        return np.bincount(degrees if mode is None else degrees[self._net.mode == mode])

    def edgewise_partners(self) -> Ints:
        return _trimmed(self._triangles[0])

    def dyadwise_partners(self) -> Floats:
        """In a bipartite graph only nodes of one mode can share partners, so only they count."""
        mode = np.zeros(self._net.n, int) if self._net.mode is None else self._net.mode
        return self._pairs("two_paths", int((np.bincount(mode) - 1)[mode[self._sources]].sum()))

    def distances(self) -> Floats:
        """The first place holds the pairs that no path joins."""
        return self._pairs("distances", len(self._sources) * (self._net.n - 1))

    def triads(self) -> Ints:
        n, ways = self._net.n, self._ties_by_way
        wedges = ways.T @ ways - np.diag(ways.sum(axis=0))
        counts = _triads_from_counts() @ np.concatenate([self._triangles[1], wedges.ravel()]) // 6
        # Every tied pair lies in n - 2 triads; those not counted yet have no other tie.
        counts[1] = ways[:, 0].sum() * (n - 2) - counts @ _ASYMMETRIC_PAIRS
        counts[2] = ways[:, 2].sum() // 2 * (n - 2) - counts @ _MUTUAL_PAIRS
        empty = float(comb(n, 3) - int(counts.sum()))
        census: Ints = np.concatenate([[empty], counts[1:]])
        return census if self._net.directed else census[_UNDIRECTED_TRIADS]


_MUTUAL_PAIRS, _ASYMMETRIC_PAIRS = np.array([[int(name[k]) for name in _TRIADS] for k in (0, 1)])


def _trimmed(counts: Ints) -> Ints:
    return counts[: np.flatnonzero(counts).max(initial=0) + 1].copy()


def triad_names(net: Network) -> list[str]:
    """Undirected triads are named by their number of ties."""
    return list(_TRIADS) if net.directed else ["0", "1", "2", "3"]


@dataclass(frozen=True)
class Distribution:
    """`measure` counts the `unit`s at each value of what `title` names."""

    title: str
    unit: str
    measure: Callable[[Census], Ints | Floats]
    networks: tuple[NetworkKind, ...] = ALL_KINDS


_ONE_MODE: tuple[NetworkKind, ...] = ("directed", "undirected")
DISTRIBUTIONS = {
    "degree": Distribution(
        "Degree", "nodes", lambda census: census.degrees(_OUT), ("undirected", "bipartite")
    ),
    "idegree": Distribution(
        "In-degree", "nodes", lambda census: census.degrees(_IN), ("directed",)
    ),
    "odegree": Distribution(
        "Out-degree", "nodes", lambda census: census.degrees(_OUT), ("directed",)
    ),
    "b1degree": Distribution(
        "Degree in the first mode", "nodes", lambda census: census.degrees(_OUT, 0), ("bipartite",)
    ),
    "b2degree": Distribution(
        "Degree in the second mode", "nodes", lambda census: census.degrees(_OUT, 1), ("bipartite",)
    ),
    "espartners": Distribution(
        "Edgewise shared partners", "ties", Census.edgewise_partners, _ONE_MODE
    ),
    "dspartners": Distribution("Dyadwise shared partners", "pairs", Census.dyadwise_partners),
    "distance": Distribution("Geodesic distance", "pairs", Census.distances),
    "triadcensus": Distribution("Triad census", "triads", Census.triads, _ONE_MODE),
}
