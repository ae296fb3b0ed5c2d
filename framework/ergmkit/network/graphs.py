"""Networks to and from igraph and networkx.

A graph's edges are the known ties. Unknown dyads, counts and modes travel as JSON text in the graph
attribute "ergmkit", with the ids that they refer to; covariates in the attribute "covariates".
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.errors import DataError, listing
from ergmkit.network import assembly
from ergmkit.network.constructors import Settings, with_valued_pairs
from ergmkit.network.ids import find, texts
from ergmkit.network.limits import require_node_count
from ergmkit.network.matrices import with_covariates
from ergmkit.network.network import Network
from ergmkit.network.notices import notify
from ergmkit.network.record import to_record, with_record
from ergmkit.network.tables import attribute_table, column_named

RECORD, COVARIATES = "ergmkit", "covariates"


@dataclass(frozen=True, eq=False)
class Graph:
    """A graph as another library or a file holds it, before any check."""

    nodes: pd.DataFrame
    pairs: Ints
    edge_attributes: Mapping[str, Any]
    directed: bool
    attributes: Mapping[str, Any]


def graph_attributes(net: Network, renamed: Mapping[str, str]) -> dict[str, Any]:
    """`renamed` maps the names under which a graph holds node attributes to their own."""
    attributes: dict[str, Any] = {COVARIATES: dict(net.covariates)} if net.covariates else {}
    if net.unknown or net.is_bipartite or net.covariates or renamed:
        record = {**to_record(net), "ids": texts(net.ids).tolist(), "renamed": dict(renamed)}
        attributes[RECORD] = json.dumps(record, separators=(",", ":"))
    return attributes


def attribute_lists(
    net: Network, reserved: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, str]]:
    """The `reserved` lists and the nodes' attributes, and those renamed to make way."""
    lists, renamed = dict(reserved), {}
    for label, column in net.nodes.items():
        name = str(label)
        while name in lists or (name != str(label) and name in net.nodes):
            name += "_"
        if name != str(label):
            renamed[name] = str(label)
        lists[name] = column.astype(object).where(column.notna(), None).tolist()
    return lists, renamed


def to_igraph(net: Network) -> Any:
    import igraph

    reserved = {"name": net.ids.tolist()}
    if net.mode is not None:
        reserved["type"] = net.mode.astype(bool).tolist()
    lists, renamed = attribute_lists(net, reserved)
    return igraph.Graph(
        net.n, net.ties.tolist(), net.directed, graph_attributes(net, renamed), vertex_attrs=lists
    )


def to_networkx(net: Network) -> Any:
    import networkx

    lists, renamed = attribute_lists(
        net, {} if net.mode is None else {"bipartite": net.mode.tolist()}
    )
    graph = networkx.DiGraph() if net.directed else networkx.Graph()
    graph.graph.update(graph_attributes(net, renamed))
    ids = net.ids.tolist()
    graph.add_nodes_from(
        (id_, {name: lists[name][i] for name in lists}) for i, id_ in enumerate(ids)
    )
    graph.add_edges_from((ids[i], ids[j]) for i, j in net.ties.tolist())
    return graph


def igraph_parts(graph: Any) -> Graph:
    if not hasattr(graph, "get_edgelist"):
        raise DataError(f"Expected an igraph.Graph, not {type(graph).__name__}.")
    require_node_count(graph.vcount())
    lists = {name: graph.vs[name] for name in graph.vs.attributes()}
    ids = lists.pop("name", range(graph.vcount()))
    return Graph(
        attribute_table(ids, pd.DataFrame(lists, range(graph.vcount()))),
        np.array(graph.get_edgelist(), np.int64).reshape(-1, 2),
        {name: graph.es[name] for name in graph.es.attributes()},
        graph.is_directed(),
        {name: graph[name] for name in graph.attributes()},
    )


def networkx_parts(graph: Any) -> Graph:
    if not hasattr(graph, "is_multigraph"):
        raise DataError(f"Expected a networkx graph, not {type(graph).__name__}.")
    position = {node: i for i, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    names = dict.fromkeys(name for _, _, data in edges for name in data)
    attributes = pd.DataFrame([data for _, data in graph.nodes(data=True)], range(len(graph)))
    absent = {"weight": 1}  # as networkx itself takes it
    return Graph(
        attribute_table(list(graph), attributes),
        np.array([(position[i], position[j]) for i, j, _ in edges], np.int64).reshape(-1, 2),
        {name: [data.get(name, absent.get(name)) for _, _, data in edges] for name in names},
        graph.is_directed(),
        graph.graph,
    )


def from_graph(graph: Graph, settings: Settings, what: str = "The graph") -> Network:
    if settings.directed is None:
        settings = replace(settings, directed=graph.directed)
    elif settings.directed and not graph.directed:
        graph = _both_ways(graph)
    if settings.bipartite is None and RECORD not in graph.attributes:
        settings = replace(settings, bipartite=_conventional_mode(graph))
    net = settings.empty_network(attribute_table(graph.nodes.index, graph.nodes, settings.sets))
    net = with_valued_pairs(net, graph.pairs, _edge_values(graph, what), settings.coding, what)
    covariates = graph.attributes.get(COVARIATES)
    if RECORD in graph.attributes:
        kept = covariates if isinstance(covariates, Mapping) else None
        net = _restored(net, graph.attributes[RECORD], kept)
    return settings.complete(net)


def _both_ways(graph: Graph) -> Graph:
    values = {name: [*column, *column] for name, column in graph.edge_attributes.items()}
    pairs = np.vstack([graph.pairs, graph.pairs[:, ::-1]])
    return replace(graph, pairs=pairs, edge_attributes=values, directed=True)


def _conventional_mode(graph: Graph) -> str | None:
    """igraph marks modes by a boolean "type", and networkx by "bipartite"."""
    for name in () if graph.directed else ("type", "bipartite"):
        column = graph.nodes.get(name)
        if column is None or column.dtype.kind not in ("b" if name == "type" else "bif"):
            continue
        ends = column.to_numpy()[graph.pairs]
        if set(column) == {0, 1} and (ends[:, 0] != ends[:, 1]).all():
            return name
    return None


def _edge_values(graph: Graph, what: str) -> Floats:
    return edge_values(pd.DataFrame(dict(graph.edge_attributes), range(len(graph.pairs))), what)


def edge_values(attributes: pd.DataFrame, what: str) -> Floats:
    name, flag = column_named(attributes, "weight", "value"), column_named(attributes, "na")
    values = np.ones(len(attributes))
    if name is not None:
        values = pd.to_numeric(attributes[name]).to_numpy(float, na_value=np.nan, copy=True)
    if flag is not None:
        values[attributes[flag].isin([True]).to_numpy()] = np.nan
    return values


def _restored(net: Network, text: Any, covariates: Mapping[str, Any] | None) -> Network:
    """Apply a graph's record, although its vertices may since have been reordered or deleted."""
    try:
        record = json.loads(text)
        ids, renamed = pd.Index(texts(record["ids"])), dict(record["renamed"])
        order = find(ids, net.ids)
    except (LookupError, TypeError, ValueError, RecursionError, pd.errors.InvalidIndexError):
        raise DataError(
            f"The graph attribute {RECORD!r} is damaged. Write the graph again."
        ) from None
    if (order < 0).any():
        raise DataError(
            f"Nodes {listing(net.ids[order < 0])} were added or renamed after the graph attribute "
            f"{RECORD!r} recorded its unknown dyads. Undo that, or delete the attribute."
        )
    original = assembly.empty_network(pd.DataFrame(index=ids), net.directed)
    kept = with_covariates(with_record(original, record), covariates).take(order)
    nodes = net.nodes
    if kept.mode is not None:
        marks = [name for name in ("type", "bipartite") if name in nodes and name not in renamed]
        nodes = nodes.drop(columns=[name for name in marks if set(nodes[name]) <= {0, 1}][:1])
    kept = assembly.with_listed_ties(replace(kept, nodes=nodes.rename(columns=renamed)), net.ties)
    if (clash := kept.unknown.contains(kept.ties[:, 0], kept.ties[:, 1])).any():
        notify(
            f"The edges {assembly.describe_pairs(kept, kept.ties[clash])} are set aside, since the "
            f"graph attribute {RECORD!r} has them as unknown. Delete it to read them as ties."
        )
    return kept.hiding(kept.unknown | net.unknown)
