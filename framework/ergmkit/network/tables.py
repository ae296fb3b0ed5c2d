"""Tables of nodes and of dyads, from files or from memory."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.errors import DataError, listing
from ergmkit.network.columns import Sets, as_sets, holds_sets, separators, typed_column
from ergmkit.network.grid import PathLike, read_grid
from ergmkit.network.ids import as_index, checked_ids, typed_ids

Table = pd.DataFrame | PathLike | Mapping[str, Any] | Iterable[Any]
END_NAMES = (
    ("source", "target"),
    ("from", "to"),
    ("sender", "receiver"),
    ("ego", "alter"),
    ("tail", "head"),
)


def is_path(table: object) -> bool:
    return isinstance(table, str | os.PathLike)


def column_named(frame: pd.DataFrame, *names: str) -> Any:
    """The label of the first of `names` that is a column, in any case; or None."""
    labels = {str(label).strip().lower(): label for label in reversed(frame.columns)}
    return next((labels[name.lower()] for name in names if name.lower() in labels), None)


def with_header(grid: pd.DataFrame) -> pd.DataFrame:
    return grid.iloc[1:].set_axis(grid.iloc[0].tolist(), axis=1) if len(grid) else grid


def as_frame(table: Table, what: str) -> pd.DataFrame:
    """A file's cells come as text, under its first row."""
    if isinstance(table, str | os.PathLike):
        frame = with_header(read_grid(table))
    else:
        try:
            whole = isinstance(table, pd.DataFrame | Mapping | np.ndarray)
            frame = pd.DataFrame(table if whole else list(table))  # type: ignore[arg-type]
        except (TypeError, ValueError) as error:
            raise DataError(f"{what} must be a DataFrame, a path or rows: {error}.") from None
    if frame.columns.has_duplicates:
        repeated = listing(map(repr, frame.columns[frame.columns.duplicated()]))
        raise DataError(f"{what} has several columns called {repeated}. Rename them.")
    return frame


def node_table(nodes: Table, sets: Sets = ()) -> pd.DataFrame:
    """Attributes, indexed by id: the column "id", or else a labelled index or the first column."""
    if isinstance(nodes, range | pd.Index):
        return pd.DataFrame(index=checked_ids(nodes))
    frame = as_frame(nodes, "`nodes`")
    key = column_named(frame, "id")
    labelled = frame.index.name is not None or frame.index.dtype.kind not in "iu"
    if key is None and not labelled and len(frame.columns):
        key = frame.columns[0]
    ids = frame.index if key is None else as_index(frame[key])
    attributes = frame if key is None else frame.drop(columns=key)
    return attribute_table(
        typed_ids(ids) if is_path(nodes) else ids, attributes, sets, is_path(nodes)
    )


def attribute_table(
    ids: Iterable[Any], attributes: pd.DataFrame, sets: Sets = (), is_text: bool = False
) -> pd.DataFrame:
    frame = attributes.set_axis(checked_ids(ids)).copy()
    split = separators(sets, frame.columns)
    for name, cells in list(frame.items()):
        if name in split or holds_sets(cells):
            frame[name] = as_sets(cells, split.get(str(name)))
        elif is_text:
            frame[name] = typed_column(cells)
    return frame


def end_columns(frame: pd.DataFrame) -> list[Any] | None:
    named = ([column_named(frame, name) for name in names] for names in END_NAMES)
    return next((ends for ends in named if None not in ends), None)


def dyad_table(table: Table, what: str, ids: pd.Index | None) -> pd.DataFrame:
    """A table whose first two columns hold the ends of dyads."""
    frame = as_frame(table, what)
    if frame.empty and len(frame.columns) < 2:
        return pd.DataFrame({"source": [], "target": []})
    if len(frame.columns) < 2:
        raise DataError(
            f"{what} needs the columns source and target, but has only {listing(frame)}."
        )
    ends = end_columns(frame) or list(frame.columns[:2])
    return frame[[*ends, *(label for label in frame.columns if label not in ends)]]
