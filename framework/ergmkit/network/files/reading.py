"""Reading a network from a file or folder of any format."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from ergmkit.atomic import PathLike
from ergmkit.errors import DataError, listing
from ergmkit.network import tables, workbooks
from ergmkit.network.constructors import Settings, listed_network, matrix_network
from ergmkit.network.files import bundles, layouts, markup, siena
from ergmkit.network.files.notes import Notes
from ergmkit.network.files.pajek import read_pajek
from ergmkit.network.files.relations import Relation
from ergmkit.network.files.ucinet import read_dl
from ergmkit.network.graphs import RECORD, Graph, from_graph, graph_network
from ergmkit.network.grid import checked_file, read_text
from ergmkit.network.ids import find, ids_named, locate
from ergmkit.network.matrices import Matrix, one_way
from ergmkit.network.matrix_cells import grid_matrix
from ergmkit.network.network import Network, Options
from ergmkit.network.nominations import Questionnaire, nominated_network
from ergmkit.network.notices import notify
from ergmkit.network.record import checking, parsed
from ergmkit.network.sheets import SHEETS, parse_sheet, sheet_cells
from ergmkit.network.tables import Table


@dataclass(frozen=True)
class _Request:
    path: str
    nodes: pd.DataFrame | None
    settings: Settings
    notes: Notes | None = None

    def with_notes(self, notes: Notes | None) -> _Request:
        if notes is None:
            return self
        if self.settings.directed not in (None, notes.directed):
            raise DataError(
                f"{self.path} was written with directed={notes.directed}. Leave out `directed`."
            )
        settings = replace(
            self.settings, directed=notes.directed, bipartite=self.settings.bipartite or False
        )
        return replace(self, notes=notes, settings=settings)


def read(
    path: PathLike,
    nodes: Table | None = None,
    *,
    format: str | None = None,
    relation: Relation = None,
    **options: Unpack[Options],
) -> Network:
    """The network in a file, or in a folder of nodes.csv, edges.csv and perhaps missing.csv.

    Args:
        path: "book.xlsx#sheet" names a sheet of a workbook.
        nodes: A table of ids and attributes, which also gives the isolates and the nodes' order.
        format: "tables", "edges", "matrix", "nominations", "graphml", "gml", "pajek", "dl" or
            "siena". By default the contents tell.
        relation: Which of the networks in a Pajek or DL file: its name, or its number from 1.
        options: See `Options`.
    """
    if not tables.is_path(path):
        raise DataError(
            f"`read` takes a path, not {type(path).__name__}. For data in memory, use "
            "Network.from_tables, from_adjacency, from_igraph or from_networkx."
        )
    settings = Settings.of(options)
    request = _Request(
        str(path), None if nodes is None else tables.node_table(nodes, settings.sets), settings
    )
    name, sheet = workbooks.split_sheet(path)
    file = Path(name).expanduser()
    layout = None if format is None else layouts.require_format(format)
    if file.is_dir() or (workbooks.is_workbook(checked_file(file)) and sheet is None):
        request = request.with_notes(bundles.bundle_notes(file))
        if layout is None and request.notes is None and (file.is_dir() or _is_bundle(file)):
            layout = "tables"
    elif sheet is None:
        request = request.with_notes(Notes.beside(file))
        layout = layout or (None if request.notes else layouts.file_format(file))
    if layout is None and request.notes is not None:
        layout = layouts.require_format(request.notes.layout)
    if relation is not None and layout not in ("pajek", "dl"):
        raise DataError(
            '`relation` is for Pajek and DL files. Name a sheet as in "book.xlsx#sheet".'
        )
    if layout in ("graphml", "gml"):
        return _read_markup(file, layout, request)
    return _finished(_read_plain(file, layout, relation, request), request)


def _is_bundle(workbook: Path) -> bool:
    parts = bundles.bundle_parts(workbook)
    return "edges" in parts and len(parts) > 1


def _finished(net: Network, request: _Request) -> Network:
    net = net if request.notes is None else request.notes.complete(net)
    return request.settings.complete(net)


def _read_plain(file: Path, layout: str | None, relation: Relation, request: _Request) -> Network:
    if layout == "tables":
        if not (file.is_dir() or workbooks.is_workbook(file)):
            raise DataError(
                f'The format "tables" is for a folder or a workbook, and {file} is neither.'
            )
        net = bundles.read_bundle(file, request.nodes, request.settings, request.notes)
        return _mentioning_direction(net, request)
    if request.notes is not None:
        request = replace(
            request, nodes=_joined(request.notes.nodes(), request.nodes, request.path)
        )
    if layout not in ("pajek", "dl"):
        return _mentioning_direction(_read_table(layout, request), request)
    parse = read_pajek if layout == "pajek" else read_dl
    content = parse(read_text(file), relation, request.path)
    if isinstance(content, Matrix):
        return _mentioning_direction(_of_matrix(content, request), request)
    return _of_graph(content, request)


def _read_table(layout: str | None, request: _Request) -> Network:
    what, nodes, settings = request.path, request.nodes, request.settings
    grid = (
        bundles.written_grid(what)
        if request.notes
        else tables.filled_grid(what, (*SHEETS, "matrix"))
    )
    told = layout is not None
    layout = layout or layouts.table_format(grid, what, bool(settings.bipartite))
    if layout == "edges":
        cells = tables.dyad_cells(grid, what, None if nodes is None else nodes.index)
        return listed_network(tables.dyad_table(cells, what, None), nodes, settings, what)
    if layout == "nominations":
        return _of_sheet(sheet_cells(grid, what), request)
    matrix = grid_matrix(grid, what, has_labels=not (layout == "siena" and request.notes))
    is_bare = matrix.rows is None and matrix.columns is None
    is_data_file = Path(what).suffix.lower() in (".dat", ".txt")
    if not told and is_bare and is_data_file and siena.has_siena_codes(matrix):
        layout = "siena"
        if settings.unknown_values is None and (matrix.cells == 9).any():
            notify(
                f'{what} is read as an RSiena matrix, with 9 missing. Confirm with format="siena".'
            )
    return _of_matrix(matrix, request, is_siena=layout == "siena")


def _of_matrix(matrix: Matrix, request: _Request, is_siena: bool = False) -> Network:
    what, nodes, settings = request.path, request.nodes, request.settings
    if request.notes is not None:
        return _of_written_matrix(matrix, request, request.notes, is_siena)
    if matrix.is_undirected and settings.directed is None:
        settings = replace(settings, directed=False)
    if matrix.is_two_mode and settings.bipartite is None:
        settings = replace(settings, bipartite=True)
    if nodes is not None and matrix.rows is None and matrix.columns is None:
        order = find(nodes.index, range(1, len(nodes) + 1))
        if (order >= 0).all() and (np.diff(order) < 0).any():
            raise DataError(
                f"{what} has no labels, so its rows may follow the order of `nodes` or their ids "
                "1, 2, ... Sort `nodes` by id, or label the matrix."
            )
    if is_siena:
        return siena.siena_network(matrix, nodes, settings, what)
    return matrix_network(matrix, nodes, settings, what, first_id=1)


def _of_written_matrix(matrix: Matrix, request: _Request, notes: Notes, is_siena: bool) -> Network:
    """Rows are in the order of the notes, unless the format keeps ids exactly."""
    assert request.nodes is not None
    if notes.layout != "matrix":
        with checking(notes.what):
            ids, second = notes.ids(), notes.record["second_mode"]
            two_mode = is_siena and second is not None
            rows, columns = (ids.delete(second), ids[second]) if two_mode else (ids, ids)
        if matrix.cells.shape != (len(rows), len(columns)):
            raise DataError(f"{request.path} no longer fits the {notes.what}. Delete that.")
        cells = np.zeros((len(ids), len(ids)))
        cells[np.ix_(find(ids, columns), find(ids, rows))] = matrix.cells.T
        cells[np.ix_(find(ids, rows), find(ids, columns))] = matrix.cells
        matrix = Matrix(cells, ids, ids)
    build = siena.siena_network if is_siena else matrix_network
    return build(matrix, request.nodes, request.settings, request.path)


def _of_sheet(cells: pd.DataFrame, request: _Request) -> Network:
    sheet = parse_sheet(cells, request.nodes, sets=request.settings.sets)
    entries = sheet.entries["entry"]
    if len(strangers := entries[find(sheet.nodes.index, entries) < 0]):
        raise DataError(
            f"{request.path} names {listing(ids_named(strangers))}, who are not among the nodes. "
            "Pass the roster as nodes=, or use Network.from_nominations, which takes special codes."
        )
    return nominated_network(sheet, Questionnaire(), request.settings)


def _of_graph(graph: Graph, request: _Request) -> Network:
    settings, own = request.settings, graph.nodes
    if request.notes is not None and request.notes.layout in ("pajek", "dl"):
        written = request.notes.ids()  # the file's labels may be simplified
        if len(written) != len(own):
            raise DataError(f"{request.path} no longer fits the {request.notes.what}. Delete that.")
        own = pd.DataFrame(index=written)
    elif graph.is_two_mode and settings.bipartite is None:
        settings = replace(settings, bipartite="mode")
    nodes = _joined(own, request.nodes, request.path)
    pairs = find(nodes.index, own.index)[graph.pairs]
    return graph_network(replace(graph, nodes=nodes, pairs=pairs), settings, request.path)


def _joined(own: pd.DataFrame, given: pd.DataFrame | None, what: str) -> pd.DataFrame:
    """The user's table of nodes, with the further attributes that a file has for them."""
    if given is None:
        return own
    further = own.set_axis(given.index[locate(given.index, own.index, what)])
    return given.join(further.drop(columns=given.columns, errors="ignore"))


def _read_markup(file: Path, layout: str, request: _Request) -> Network:
    graph = markup.read_markup(checked_file(file), layout)
    if RECORD not in graph.attributes:
        return _finished(_of_graph(markup.identified(graph), request), request)
    what = f"graph attribute {RECORD!r} of {file}"
    with parsed(graph.attributes[RECORD], what) as record:
        if "format" not in record:  # igraph wrote the result of `to_igraph`
            return from_graph(markup.identified(graph), request.settings)
        notes = Notes.parse(graph.attributes[RECORD], what)
        labels = {
            name: label for label, name in markup.stored_names(record["types"], layout).items()
        }
        cells = graph.nodes.drop(columns=["id", "name", "label"], errors="ignore")
        cells = cells.reindex(columns=[*labels, *cells.columns.difference(list(labels))])
        nodes = notes.nodes(graph.nodes["name"], cells.rename(columns=labels))
    request = request.with_notes(notes)
    return _finished(_of_graph(replace(graph, nodes=nodes), request), request)


def _mentioning_direction(net: Network, request: _Request) -> Network:
    """Tables do not say whether they are directed, but undirected ones have a look."""
    if request.settings.directed is None and net.directed and len(net.ties) >= 12:
        forward = net.ties[:, 0] < net.ties[:, 1]
        if forward.all() or not forward.any() or not len(one_way(net.n, net.ties)):
            notify(
                f"{request.path} is read as directed, but looks undirected: its ties all run both "
                "ways, or all down the list of nodes. Pass directed=False, or directed=True."
            )
    return net
