"""Networks to and from igraph and networkx.

A graph's edges are the known ties. Unknown dyads, counts and modes travel as JSON text in the graph
attribute "ergmkit", with the ids that they refer to; covariates in the attribute "covariates".
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Ints
from ergmkit.errors import DataError
from ergmkit.network.constructors import Settings, edge_values, with_valued_pairs
from ergmkit.network.ids import texts
from ergmkit.network.limits import require_node_count
from ergmkit.network.network import Network
from ergmkit.network.record import parsed, restored, to_record
from ergmkit.network.tables import attribute_table

RECORD, COVARIATES = "ergmkit", "covariates"


@dataclass(frozen=True, eq=False)
class Graph:
    """A graph as another library or a file holds it. `edges` has the attributes of `pairs`."""

    nodes: pd.DataFrame
    pairs: Ints
    edges: pd.DataFrame
    directed: bool
    attributes: Mapping[str, Any] = field(default_factory=dict)
    is_two_mode: bool = False  # by the attribute "mode"


def _exported(net: Network, ids: str | None, mode: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The lists of the nodes' attributes, and the graph's attributes.

    A library keeps ids and modes under fixed names. An attribute of such a name gains a "_".
    """
    lists: dict[str, Any] = {} if ids is None else {ids: net.ids.tolist()}
    if net.mode is not None:
        lists[mode] = (net.mode if ids is None else net.mode.astype(bool)).tolist()
    renamed = {}
    for label, column in net.nodes.items():
        name = str(label)
        while name in lists or (name != str(label) and name in net.nodes):
            name += "_"
        if name != str(label):
            renamed[name] = str(label)
        lists[name] = column.astype(object).where(column.notna(), None).tolist()
    attributes: dict[str, Any] = {COVARIATES: dict(net.covariates)} if net.covariates else {}
    levels = {
        str(name): [column.cat.categories.tolist(), column.cat.ordered]
        for name, column in net.nodes.select_dtypes("category").items()
    }
    mistakable = not net.directed and mode in lists
    if net.unknown or mistakable or net.covariates or renamed or levels:
        record = to_record(net) | {"ids": texts(net.ids).tolist(), "renamed": renamed}
        record |= {"levels": levels, "added": [] if net.mode is None else [mode]}
        attributes[RECORD] = json.dumps(record, separators=(",", ":"), default=str)
    return lists, attributes


def igraph_of(net: Network, lists: dict[str, Any], attributes: dict[str, Any]) -> Any:
    """The known ties, with these attributes of the nodes and of the graph."""
    import igraph

    pairs = zip(*net.ties.T.tolist(), strict=True)  # a list for each tie keeps the collector busy
    return igraph.Graph(net.n, pairs, net.directed, attributes, lists)


def to_igraph(net: Network) -> Any:
    return igraph_of(net, *_exported(net, "name", "type"))


def to_networkx(net: Network) -> Any:
    import networkx

    lists, attributes = _exported(net, None, "bipartite")
    graph = networkx.DiGraph() if net.directed else networkx.Graph()
    graph.graph.update(attributes)
    ids = net.ids.tolist()
    graph.add_nodes_from((x, {name: lists[name][i] for name in lists}) for i, x in enumerate(ids))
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
        _edge_table({name: graph.es[name] for name in graph.es.attributes()}, graph.ecount()),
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
    return Graph(
        attribute_table(list(graph), attributes),
        np.array([(position[i], position[j]) for i, j, _ in edges], np.int64).reshape(-1, 2),
        _edge_table({x: [data.get(x) for _, _, data in edges] for x in names}, len(edges)),
        graph.is_directed(),
        graph.graph,
    )


def _edge_table(lists: dict[str, list[Any]], size: int) -> pd.DataFrame:
    if "weight" in lists:  # an edge that was never given one has the usual weight
        lists["weight"] = [1 if weight is None else weight for weight in lists["weight"]]
    return pd.DataFrame(lists, range(size))


def from_graph(graph: Graph, settings: Settings) -> Network:
    if RECORD not in graph.attributes:
        return settings.complete(graph_network(graph, settings, "The graph"))
    what = f"graph attribute {RECORD!r}"
    with parsed(graph.attributes[RECORD], what) as record:
        nodes = graph.nodes.drop(columns=record["added"], errors="ignore")
        nodes = nodes.rename(columns=dict(record["renamed"]))
        for name, (levels, ordered) in record["levels"].items():
            if name in nodes and nodes[name].dropna().isin(levels).all():
                nodes[name] = pd.Categorical(nodes[name], levels, ordered)
    plain = replace(settings, bipartite=settings.bipartite or False)
    net = graph_network(replace(graph, nodes=nodes), plain, "The graph")
    covariates = graph.attributes.get(COVARIATES)
    return settings.complete(restored(net, record, covariates, what))


def graph_network(graph: Graph, settings: Settings, what: str) -> Network:
    pairs, values = graph.pairs, edge_values(graph.edges, settings.value, what)
    if settings.directed is None:
        settings = replace(settings, directed=graph.directed)
    elif settings.directed and not graph.directed:
        pairs, values = np.vstack([pairs, pairs[:, ::-1]]), np.tile(values, 2)
    if settings.bipartite is None and not settings.directed:
        settings = replace(settings, bipartite=_conventional_mode(graph))
    net = settings.empty_network(attribute_table(graph.nodes.index, graph.nodes, settings.sets))
    return with_valued_pairs(net, pairs, values, settings.coding, what)


def _conventional_mode(graph: Graph) -> str | None:
    """igraph marks modes by a boolean "type", and networkx by "bipartite"."""
    for name, kinds in (("type", "b"), ("bipartite", "bif")):
        column = graph.nodes.get(name)
        if column is not None and column.dtype.kind in kinds and set(column) == {0, 1}:
            ends = column.to_numpy()[graph.pairs]
            if (ends[:, 0] != ends[:, 1]).all():
                return name
    return None
