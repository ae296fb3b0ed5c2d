"""A whole network as a record."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ergmkit.arrays import Ints
from ergmkit.network.assembly import NO_PAIRS, empty_network
from ergmkit.network.network import Network
from ergmkit.network.record import to_record, with_record
from ergmkit.storage.archive import Record
from ergmkit.storage.values import ValueReader, ValueWriter


def network_record(out: ValueWriter, net: Network) -> Record:
    return {
        "directed": bool(net.directed),
        "nodes": out.table(net.nodes),
        "ties": out.array(net.ties, np.int32),
        "covariates": {name: out.array(matrix) for name, matrix in net.covariates.items()},
        "structure": to_record(net),
    }


def read_network(source: ValueReader, saved: Record) -> Network:
    nodes = source.table(saved["nodes"])
    n = len(nodes)
    covariates = {name: source.array(member, n, n) for name, member in saved["covariates"].items()}
    net = empty_network(nodes, bool(saved["directed"])).with_ties(
        read_ties(source, saved["ties"], n)
    )
    return with_record(replace(net, covariates=covariates), saved["structure"])


def read_ties(source: ValueReader, member: str, n: int) -> Ints:
    ties = source.array(member, None, 2)
    if ((ties < 0) | (ties >= n)).any() or (ties[:, 0] == ties[:, 1]).any():
        raise ValueError(f"{member} holds a tie that the network cannot have")
    return ties.astype(np.int32)


def graphs_record(out: ValueWriter, graphs: Sequence[Ints]) -> Record:
    """Several lists of ties, end to end."""
    ties = np.vstack([NO_PAIRS, *graphs])
    return {"ties": out.array(ties, np.int32), "sizes": [len(graph) for graph in graphs]}


def read_graphs(source: ValueReader, saved: Record, n: int) -> tuple[Ints, ...]:
    ties = read_ties(source, saved["ties"], n)
    if sum(saved["sizes"]) != len(ties):
        raise ValueError(f"{saved['ties']} has not the stated number of ties")
    return tuple(np.split(ties, np.cumsum(saved["sizes"], dtype=int))[:-1])
