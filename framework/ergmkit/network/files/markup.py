"""GraphML and GML, through igraph."""

from __future__ import annotations

import codecs
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ergmkit.errors import DataError
from ergmkit.network.graphs import RECORD, Graph, igraph_of, igraph_parts
from ergmkit.network.ids import checked_ids, texts, typed_ids
from ergmkit.network.network import Network
from ergmkit.network.notices import notify

_RESERVED = ("id", "name", "label")


@contextmanager
def _reporting(failure: str) -> Iterator[None]:
    import igraph

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            yield
        except (
            igraph.InternalError,
            NotImplementedError,
            OverflowError,
            OSError,
            UnicodeError,
        ) as error:
            raise DataError(f"{failure}: {_reason(error)}") from None
    for reason in dict.fromkeys(_reason(warning.message) for warning in caught):
        notify(reason)


def _reason(problem: object) -> str:
    return re.sub(r"Error at \S+: |\s*(?:at|Location:) src/\S+", "", str(problem)).strip()


def read_markup(path: Path, layout: str) -> Graph:
    """The nodes are numbered from 0, with all that might be their ids among the attributes."""
    import igraph

    if layout == "graphml":
        _require_plain_graph(path)
    read = igraph.Graph.Read_GML if layout == "gml" else igraph.Graph.Read_GraphML
    with _reporting(f"{path} is not a readable {layout} file"), path.open("rb", 0) as file:
        file.seek(3 * (file.read(3) == codecs.BOM_UTF8))
        graph = read(file)
        names = graph.vs["name"] if "name" in graph.vs.attributes() else None
        if names is not None:
            del graph.vs["name"]
        parts = igraph_parts(graph)
    nodes = parts.nodes if names is None else parts.nodes.assign(name=names)
    usual = {name: 1 for name in parts.edges if str(name).lower() in ("weight", "value")}
    return replace(parts, nodes=nodes, edges=parts.edges.fillna(usual))


def _require_plain_graph(path: Path) -> None:
    """igraph would pass over these."""
    text = path.read_bytes()
    graphs = re.findall(rb"<(?:\w+:)?graph\s[^>]*|<(?:\w+:)?graph>", text)
    if len(graphs) > 1 or b"<hyperedge" in text:
        raise DataError(
            f"{path} has several graphs, nested ones or hyperedges. Export one plain graph."
        )
    other = b"true" if graphs and re.search(rb"""["']undirected""", graphs[0]) else b"false"
    if re.search(rb"""<edge\s[^>]*\bdirected\s*=\s*["']""" + other, text):
        raise DataError(
            f"{path} has edges that depart from its edgedefault. Export them all one way."
        )


def identified(graph: Graph) -> Graph:
    """Index the nodes by "name", "label" or "id": the first that tells them all apart."""
    nodes = graph.nodes.mask(graph.nodes.isin([""]))
    for name, column in nodes.select_dtypes("float").items():  # the formats have no other numbers
        if ((column % 1 == 0) & (column.abs() < 2**53)).all():
            nodes[name] = column.astype(int)
    for key in ("name", "label", "id"):
        if key in nodes and nodes[key].notna().all() and (ids := typed_ids(nodes[key])).is_unique:
            nodes = nodes.drop(columns=[key, "id"], errors="ignore").set_axis(checked_ids(ids))
            break
    return replace(graph, nodes=nodes)


def stored_names(labels: Iterable[object], layout: str) -> dict[str, str]:
    """The name under which the file holds each attribute. GML allows only letters and digits."""
    stored: dict[str, str] = {}
    for label in map(str, labels):
        name = re.sub("[^A-Za-z0-9]|^[^A-Za-z]+", "", label) if layout == "gml" else label.strip()
        while not name or name in _RESERVED or name in stored.values():
            name = f"{name or 'x'}1"
        stored[label] = name
    return stored


def write_markup(
    net: Network, columns: pd.DataFrame, notes: str | None, path: Path, layout: str
) -> None:
    ids, stored = texts(net.ids).tolist(), stored_names(columns.columns, layout)
    lists = {"name": ids} | ({"label": ids} if layout == "gml" else {})
    for label, column in columns.items():
        is_native = column.dtype.kind in ("iuf" if layout == "gml" else "biuf")
        lists[stored[str(label)]] = (column if is_native else column.fillna("").map(str)).tolist()
    graph = igraph_of(net, lists, {RECORD: notes} if notes else {})
    with _reporting(f"Cannot write {path.name}"), path.open("wb") as file:
        (graph.write_gml if layout == "gml" else graph.write_graphml)(file)
