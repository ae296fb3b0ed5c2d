"""Columns of text, as the numbers, truth values and sets that they stand for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.errors import DataError, listing

BLANKS = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "<NA>", ".")
Sets = str | Iterable[str] | Mapping[str, str]
_COLLECTIONS = (set, frozenset, list, tuple, np.ndarray)


def typed_column(cells: pd.Series) -> pd.Series:
    present = cells[~cells.isin(BLANKS)]
    if len(present) and present.str.lower().isin(("true", "false")).all():
        return (present.str.lower() == "true").reindex(cells.index)
    numbers = pd.to_numeric(present, errors="coerce")
    if numbers.notna().all() and not present.str.match(r"0\d").any():
        return numbers.reindex(cells.index)
    return present.reindex(cells.index).infer_objects()


def separators(sets: Sets, columns: pd.Index) -> dict[str, str]:
    """The separator of each set-valued column."""
    names = [sets] if isinstance(sets, str) else sets
    chosen = dict(names) if isinstance(names, Mapping) else dict.fromkeys(names, ";")
    if absent := [name for name in chosen if name not in columns]:
        raise DataError(f"`sets` names {listing(absent)}, but the nodes have {listing(columns)}.")
    return chosen


def as_sets(cells: pd.Series, separator: str | None) -> pd.Series:
    """Frozen sets. With a separator, text is split and an empty cell is the empty set."""

    def convert(cell: Any) -> frozenset[Any] | None:
        if isinstance(cell, _COLLECTIONS):
            return frozenset(cell)
        if separator is None:
            return None if pd.isna(cell) else frozenset([cell])
        if pd.isna(cell):
            return frozenset()
        if cell and cell in BLANKS:
            return None
        return frozenset(filter(None, map(str.strip, str(cell).split(separator))))

    return pd.Series([convert(cell) for cell in cells], cells.index, object)


def holds_sets(cells: pd.Series) -> bool:
    return cells.dtype == object and any(isinstance(cell, _COLLECTIONS) for cell in cells)
