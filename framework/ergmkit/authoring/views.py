"""What a Python term or constraint sees of a chain. native_views.py compiles the same."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ergmkit.arrays import Ints
from ergmkit.authoring.program import LIBRARY
from ergmkit.core.native import address, ffi, lib

NO_SUCH_NODE = "there is no such node: they are numbered from 0 to net.n - 1"
NO_MODES = "only the nodes of a bipartite network have a mode"
NO_CHOICE = "rng.integers(n) needs an n of at least 1"
TOO_MANY_TOGGLES = f"a move can toggle at most {lib.EK_MAX_TOGGLES} dyads"


@cache
def uniform_function() -> Callable[[int], float]:
    return ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_ssize_t)(LIBRARY.address("uniform"))


class Graph:
    """A chain's graph, to read only. Nodes are positions from 0, and neighbours are in no order.

    In an undirected graph, a neighbour counts as both an out-neighbour and an in-neighbour.
    """

    def __init__(self, graph: Any) -> None:
        self._graph = graph
        self.n: int = graph.n
        self.directed = bool(graph.directed)

    @property
    def n_edges(self) -> int:
        return int(self._graph.n_ties)

    def has_edge(self, tail: int, head: int) -> bool:
        node = self._node(tail)
        self._node(head)
        return head in ffi.unpack(node.ids, node.out_degree)

    def out_neighbors(self, node: int) -> Ints:
        return self.neighbors(node)[: self._node(node).out_degree]

    def in_neighbors(self, node: int) -> Ints:
        return self.neighbors(node)[self._node(node).out_only :]

    def neighbors(self, node: int) -> Ints:
        """The nodes tied to this one in either direction, once each."""
        adjacency = self._node(node)
        return np.array(ffi.unpack(adjacency.ids, adjacency.degree), np.int64)

    def out_degree(self, node: int) -> int:
        return int(self._node(node).out_degree)

    def in_degree(self, node: int) -> int:
        adjacency = self._node(node)
        return int(adjacency.degree - adjacency.out_only)

    def degree(self, node: int) -> int:
        """The number of `neighbors`."""
        return int(self._node(node).degree)

    def mode(self, node: int) -> int:
        """0 or 1, in a bipartite graph."""
        self._node(node)
        if not self._graph.mode:
            raise ValueError(NO_MODES)
        return int(self._graph.mode[node])

    def adjacency(self) -> Ints:
        """The n × n matrix of 0 and 1. It is for a full statistic, and cannot be compiled."""
        matrix = np.zeros((self.n, self.n), np.int64)
        for tail in range(self.n):
            matrix[tail, self.out_neighbors(tail)] = 1
        return matrix

    def _node(self, node: int) -> Any:
        if not 0 <= node < self.n:
            raise IndexError(NO_SUCH_NODE)
        return self._graph.nodes[node]


class Rng:
    """The chain's own random numbers, which follow its seed."""

    def __init__(self, rng: Any) -> None:
        self._address = address(rng)

    def random(self) -> float:
        """Uniform on [0, 1)."""
        return uniform_function()(self._address)

    def integers(self, n: int) -> int:
        """Uniform on 0 to n − 1."""
        if n < 1:
            raise ValueError(NO_CHOICE)
        return int(self.random() * n)


class Move:
    """The dyads that a proposal flips together. One that names a dyad twice is not made."""

    def __init__(self, move: Any) -> None:
        self._move = move

    def toggle(self, tail: int, head: int) -> None:
        move = self._move
        if move.count == lib.EK_MAX_TOGGLES:
            raise ValueError(TOO_MANY_TOGGLES)
        move.tail[move.count], move.head[move.count] = tail, head
        move.count += 1


class End:
    """One end of each dyad. `end["age"]` gives an attribute's value there."""

    def __init__(self, read: Callable[[Any], Any]) -> None:
        self._read = read

    def __getitem__(self, attr: Any) -> Any:
        return self._read(attr)


class Dyads(End):
    """Many dyads at once: `dyad.tail["age"]`, `dyad.head["age"]`, and the covariate `dyad["km"]`.

    In a bipartite network the tail is the node of the first mode.
    """

    def __init__(self, read: Callable[[Any], Any], tail: End, head: End) -> None:
        super().__init__(read)
        self.tail, self.head = tail, head
