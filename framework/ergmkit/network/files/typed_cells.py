"""Attributes as the plain cells that any format can hold, and back again with their types."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.network.columns import BLANKS, as_sets, holds_sets, typed_column
from ergmkit.network.ids import checked_ids, id_text, texts, typed_ids

Types = Mapping[str, Any]


def plain_cells(nodes: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Columns of numbers, truth values or text, and the type of each."""
    columns, types = {}, {}
    for name, column in nodes.items():
        columns[str(name)], types[str(name)] = _plain(column)
    return pd.DataFrame(columns, nodes.index), types


def _is_clean(value: object) -> bool:
    return isinstance(value, str) and value == id_text(value) != "" and value.isprintable()


def _plain(column: pd.Series) -> tuple[pd.Series, dict[str, Any]]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        cells, kind = _plain(column.astype(object).infer_objects())
        return cells, kind | {
            "levels": column.cat.categories.tolist(),
            "ordered": column.cat.ordered,
        }
    present = column.dropna().infer_objects()
    if present.dtype.kind == "b":
        return (column.astype(bool) if len(present) == len(column) else column.astype(object)), {
            "type": "boolean"
        }
    if present.dtype.kind in "iu" and (present.abs() < 1e15).all() and len(present) == len(column):
        return column.astype(int), {"type": "integer"}
    if present.dtype.kind == "f" or (present.dtype.kind in "iu" and (present.abs() < 1e15).all()):
        return pd.Series(column.to_numpy(float, na_value=np.nan), column.index), {"type": "number"}
    if present.dtype.kind in "mM":
        return column.astype(object).map(str, na_action="ignore"), {"type": "text"}
    if holds_sets(column):
        members = set().union(*present)
        if all(_is_clean(x) and ";" not in x and x not in BLANKS for x in members):
            joined = column.map(lambda cell: ";".join(sorted(cell)), na_action="ignore")
            return joined.fillna("NA"), {"type": "sets"}
    elif all(map(_is_clean, present.unique())):
        return column.astype(object), {"type": "text"}
    return column.astype(object).map(_as_json, na_action="ignore"), {"type": "json"}


def _as_json(cell: Any) -> str:
    return json.dumps(
        sorted(cell, key=repr) if isinstance(cell, frozenset) else cell, default=json_value
    )


def json_value(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def typed_cells(ids: Any, cells: pd.DataFrame, types: Types, text_ids: bool) -> pd.DataFrame:
    """The nodes, from `plain_cells` as a file returned them. Columns added since are typed anew."""
    index = checked_ids(texts(ids).tolist() if text_ids else typed_ids(ids))
    columns = {}
    for name, column in cells.items():
        words = pd.Series(["" if pd.isna(x) else id_text(x) for x in column], index, object, name)
        columns[name] = _typed(words, types.get(str(name), {"type": None}))
    return pd.DataFrame(columns, index)


def _typed(words: pd.Series, kind: Types) -> pd.Series:
    if kind["type"] == "sets":
        column = as_sets(words, ";")
    elif kind["type"] == "text":
        column = words.mask(words == "").infer_objects()
    elif kind["type"] == "json":
        column = pd.Series([json.loads(word or "null") for word in words], words.index, object)
        column = as_sets(column, None) if holds_sets(column) else column.infer_objects()
    elif kind["type"] == "number":
        column = typed_column(words.str.replace(r"^(-?\d+)$", r"\1.0", regex=True))
    else:
        column = typed_column(words)
    if "levels" in kind and column.dropna().isin(kind["levels"]).all():
        return column.astype(pd.CategoricalDtype(kind["levels"], bool(kind["ordered"])))
    return column
