"""A network as several tables: the files of a folder, or the sheets of a workbook."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ergmkit.errors import DataError, listing
from ergmkit.network import headers, limits, tables, workbooks
from ergmkit.network.assembly import with_unknown_pairs
from ergmkit.network.constructors import Settings, dyad_positions, listed_network
from ergmkit.network.dyads import DyadSet
from ergmkit.network.files import notes
from ergmkit.network.files.notes import Notes
from ergmkit.network.files.typed_cells import plain_cells
from ergmkit.network.grid import read_grid, read_text, write_table
from ergmkit.network.missingness import unknown_rows
from ergmkit.network.network import Network

_ROLES = {
    "nodes": tables.NODE_SHEETS,
    "edges": tables.TIE_SHEETS,
    "missing": ("missing",),
    "nonrespondents": ("nonrespondents",),
    "unidentified": ("unidentified",),
}
_CHUNK = 30_000  # characters of the notes in one cell


def bundle_parts(path: Path) -> dict[str, str]:
    """The path of each table that a folder or workbook has."""
    if path.is_dir():
        files = (x for x in sorted(path.iterdir()) if x.suffix.lower() in (".csv", ".tsv", ".xlsx"))
        named = [(file.stem, str(file)) for file in files]
    else:
        named = [(sheet, f"{path}#{sheet}") for sheet in workbooks.sheet_names(path)]
    parts: dict[str, str] = {}
    for role, names in _ROLES.items():
        found = [part for name, part in named if name.strip().lower() in names]
        if len(found) > 1:
            raise DataError(
                f"{listing(found)} could each be the {role}. Keep one, or use from_tables."
            )
        parts |= {role: found[0]} if found else {}
    return parts


def bundle_notes(path: Path) -> Notes | None:
    if path.is_dir():
        file = path / notes.IN_FOLDER
        return Notes.parse(read_text(file), f"file {file}") if file.is_file() else None
    if workbooks.NOTES_SHEET not in workbooks.sheet_names(path):
        return None
    chunks = read_grid(f"{path}#{workbooks.NOTES_SHEET}").to_numpy()[1:, :1].ravel()
    text = "".join(chunk[1:-1] for chunk in chunks)
    return Notes.parse(text, f"sheet {workbooks.NOTES_SHEET!r} of {path}")


def notes_sheet(text: str) -> pd.DataFrame:
    chunks = [f"|{text[k : k + _CHUNK]}|" for k in range(0, len(text), _CHUNK)]
    return pd.DataFrame({"What ergmkit needs to read this network back": chunks})


def read_bundle(
    path: Path, nodes: pd.DataFrame | None, settings: Settings, kept: Notes | None
) -> Network:
    parts = bundle_parts(path)
    if "edges" not in parts:
        raise DataError(f"{path} has no table of edges. Add edges.csv, or read one of its files.")
    if nodes is None and "nodes" in parts and kept is not None:
        cells = headers.with_header(written_grid(parts["nodes"]), parts["nodes"])
        nodes = kept.nodes(cells.iloc[:, 0], cells.iloc[:, 1:])
    elif nodes is None and "nodes" in parts:
        nodes = tables.node_table(parts["nodes"], settings.sets)
    ids = None if nodes is None else nodes.index
    ties = _dyads(parts["edges"], ids, kept)
    own = replace(settings, missing=parts.get("missing", settings.missing))
    net = listed_network(ties, nodes, own, parts["edges"])
    listed = net.ties
    if "nonrespondents" in parts:
        absent = tables.keyed_cells(written_grid(parts["nonrespondents"]), parts["nonrespondents"])
        who = absent[tables.id_column(absent)].tolist()
        net = Settings(nonrespondents=who).complete(net)
    if "missing" in parts:
        table = _dyads(parts["missing"], net.ids, kept)
        net = with_unknown_pairs(net, dyad_positions(net, table, parts["missing"]))
    return Settings(unidentified=parts.get("unidentified")).complete(net, listed)


def written_grid(path: str) -> pd.DataFrame:
    """The cells of a table that `write` made, in which no row is one of totals."""
    grid = tables.filled_grid(path, ())
    grid.attrs["has_no_total"] = True
    return grid


def _dyads(path: str, ids: pd.Index | None, kept: Notes | None) -> pd.DataFrame:
    table = path if kept is None else tables.dyad_cells(written_grid(path), path, ids)
    return tables.dyad_table(table, path, ids)


def scattered_unknowns(net: Network) -> DyadSet:
    """The unknown dyads outside the wholly unknown rows."""
    block = DyadSet.block(unknown_rows(net))
    return net.unknown - (block if net.directed else block | block.transposed())


def node_cells(net: Network) -> pd.DataFrame:
    nodes = plain_cells(net.nodes)[0]
    nodes.insert(0, "id", net.ids, allow_duplicates=True)
    return nodes


def bundle_tables(net: Network) -> dict[str, pd.DataFrame]:
    parts = {"nodes": node_cells(net), "edges": net.tie_table()}
    whole, rest = unknown_rows(net), scattered_unknowns(net)
    if whole.any():
        parts["nonrespondents"] = pd.DataFrame({"id": net.ids[whole]})
    if rest:
        limits.require_within(
            len(rest), limits.MOST_LISTED_DYADS, "unknown dyads", "Write GraphML."
        )
        parts["missing"] = net.dyad_table(net.canonical(rest.pairs()))
    return parts


def is_replaceable(folder: Path) -> bool:
    """Whether a folder is empty, or holds just what `write` put there."""
    names = {file.name for file in folder.iterdir()}
    written = {notes.IN_FOLDER, "nodes.csv", "edges.csv", "missing.csv", "nonrespondents.csv"}
    return not names or (notes.IN_FOLDER in names and names <= written)


def write_folder(parts: Mapping[str, pd.DataFrame], text: str | None, folder: Path) -> None:
    folder.mkdir()
    for name, table in parts.items():
        write_table(table, folder / f"{name}.csv")
    if text is not None:
        (folder / notes.IN_FOLDER).write_text(text, encoding="utf-8")
