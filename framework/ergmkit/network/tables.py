"""Tables of nodes and of dyads, from files or from memory."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from ergmkit.atomic import PathLike
from ergmkit.errors import DataError, listing
from ergmkit.network import headers
from ergmkit.network.columns import Sets, as_sets, holds_sets, is_number, separators, typed_column
from ergmkit.network.grid import read_grid
from ergmkit.network.headers import column_named
from ergmkit.network.ids import as_index, checked_ids, find, typed_ids

Table = pd.DataFrame | PathLike | Mapping[str, Any] | Iterable[Any]
NODE_SHEETS = ("nodes", "vertices", "roster", "attributes")
TIE_SHEETS = ("edges", "ties")
_ID_LIKE = re.compile(r"(?i).*(?:id|name|label|node|vertex|actor|pupil|student|person)s?|")


def is_path(table: object) -> TypeGuard[PathLike]:
    return isinstance(table, str | os.PathLike)


def as_frame(table: Any, what: str) -> pd.DataFrame:
    """A file's cells come as text."""
    if is_path(table):
        return keyed_cells(filled_grid(table, ()), str(table))
    try:
        whole = isinstance(table, pd.DataFrame | Mapping | np.ndarray)
        frame = pd.DataFrame(table if whole else list(table))
    except (TypeError, ValueError) as error:
        raise DataError(f"{what} must be a DataFrame, a path or rows: {error}.") from None
    return headers.require_distinct(frame, what)


def filled_grid(path: PathLike, sheets: tuple[str, ...]) -> pd.DataFrame:
    grid = read_grid(path, sheets)
    if grid.empty:
        raise DataError(f"{path} is empty. Even a table without rows needs its column names.")
    return grid


def keyed_cells(grid: pd.DataFrame, what: str) -> pd.DataFrame:
    """A file's table that has a row for each node, as text under its column names."""
    named = headers.from_header(grid, lambda row: "id" in row)
    if named is None:
        named = headers.below_title(grid)
        first = named.iloc[0].tolist()
        if len(first) == 1 and is_number(first[0]):
            return headers.without_total(named.set_axis(["id"], axis=1), what)
        recurs = (named.iloc[1:] == first).any(axis=None) or any(map(is_number, first))
        if (recurs or len(first) == 1) and not _ID_LIKE.fullmatch(first[0]):
            raise DataError(
                f"{what}: line {named.index[0]} ({listing(first, 5)}) may be data rather than "
                'column names. Start with a line of names, and call the column of ids "id".'
            )
    return headers.require_distinct(headers.with_header(named, what), what)


def id_column(frame: pd.DataFrame) -> Any:
    """The column "id", or else the first, which may follow the row numbers of R or pandas."""
    key = column_named(frame, "id")
    return frame.columns[0] if key is None else key


def node_table(nodes: Table, sets: Sets = ()) -> pd.DataFrame:
    """Attributes, indexed by id: the column "id", or else a labelled index or the first column."""
    if isinstance(nodes, int | np.integer):
        nodes = range(nodes)
    if isinstance(nodes, range | pd.Index):
        return pd.DataFrame(index=checked_ids(nodes))
    if is_path(nodes):
        return typed_nodes(keyed_cells(filled_grid(nodes, NODE_SHEETS), str(nodes)), sets)
    frame = as_frame(nodes, "`nodes`")
    labelled = frame.index.name is not None or frame.index.dtype.kind not in "iu"
    is_index = frame.index.name == "id" or (labelled and column_named(frame, "id") is None)
    if is_index or frame.columns.empty:
        return attribute_table(frame.index, frame, sets)
    key = id_column(frame)
    return attribute_table(as_index(frame[key]), frame.drop(columns=key), sets)


def typed_nodes(cells: pd.DataFrame, sets: Sets = ()) -> pd.DataFrame:
    """The nodes of a table of text."""
    key = id_column(cells)
    if (blank := cells[key] == "").any():
        raise DataError(f"Line {listing(cells.index[blank])} of the nodes has no id. Give it one.")
    attributes = cells.drop(columns=[key, ""], errors="ignore")
    return attribute_table(typed_ids(cells[key]), attributes, sets, is_text=True)


def attribute_table(
    ids: Iterable[Any], attributes: pd.DataFrame, sets: Sets = (), is_text: bool = False
) -> pd.DataFrame:
    frame = attributes.set_axis(checked_ids(ids)).copy()
    split, decimal_comma = separators(sets, frame.columns), frame.attrs.get("decimal_comma", False)
    frame.attrs = {}
    for name, cells in list(frame.items()):
        if name in split or (not is_text and holds_sets(cells)):
            frame[name] = as_sets(cells, split.get(str(name)))
        elif is_text:
            frame[name] = typed_column(cells, decimal_comma)
    return frame


def dyad_table(
    table: Table, what: str, ids: pd.Index | None, sheets: tuple[str, ...] = TIE_SHEETS
) -> pd.DataFrame:
    """A table whose first two columns hold the ends of dyads."""
    if is_path(table):
        frame = dyad_cells(filled_grid(table, sheets), what := str(table), ids)
    else:
        frame = as_frame(table, what)
    if frame.empty and len(frame.columns) < 2:
        return pd.DataFrame({"source": [], "target": []})
    if len(frame.columns) < 2:
        raise DataError(f"{what} needs the columns source and target, but has {listing(frame)}.")
    ends = headers.end_columns(frame) or list(frame.columns[:2])
    if str(ends[0]).lower() == "id" and len(frame.columns) > 2:
        raise DataError(
            f"{what} has the columns {listing(frame)}, where id may number the ties or their "
            "senders. Call the two ends source and target."
        )
    return frame[[*ends, *(label for label in frame.columns if label not in ends)]]


def dyad_cells(grid: pd.DataFrame, what: str, ids: pd.Index | None) -> pd.DataFrame:
    """A file's list of dyads, which may lack column names."""
    named = headers.from_header(grid, headers.names_ends)
    if named is None:
        named = headers.below_title(grid)
        if named.shape[1] > 1 and _starts_with_data(named, what, ids):
            if (named.iloc[:, 2:] == "").any(axis=None):
                raise DataError(
                    f"{what} has no column names, and rows of different lengths. Start it with "
                    '"source,target,weight", or read it with format="nominations".'
                )
            names = ["source", "target", "weight", *range(4, named.shape[1] + 1)]
            return headers.without_total(named.set_axis(names[: named.shape[1]], axis=1), what)
    frame = headers.require_distinct(headers.with_header(named, what), what)
    return frame.drop(columns="", errors="ignore")  # the row numbers of R or pandas


def _starts_with_data(grid: pd.DataFrame, what: str, ids: pd.Index | None) -> bool:
    first, rest = grid.iloc[0, :2].tolist(), grid.iloc[1:, :2].to_numpy().ravel()
    if ids is not None:
        return bool((find(ids, first) >= 0).any()) or all(map(is_number, first))
    if any(map(is_number, grid.iloc[0])) or np.isin(rest, [cell for cell in first if cell]).any():
        return True
    stems = {re.sub(r"(?i)[\W_]*(?:\d|[ab])$", "", cell) for cell in first}
    if all(map(is_number, rest[:100])) or (len(stems) == 1 and _ID_LIKE.fullmatch(stems.pop())):
        return False
    raise DataError(
        f"{what}: line {grid.index[0]} ({listing(first)}) may be a tie or the column names. Start "
        'with the line "source,target", or give the nodes.'
    )
