"""Node ids, which are the same whether a table holds them as 7, 7.0 or "7"."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from ergmkit.arrays import Ints
from ergmkit.errors import DataError, listing
from ergmkit.network.limits import require_node_count

_WHOLE = re.compile(r"(?:0|-?[1-9][0-9]{0,17})(?:\.0+)?")  # but "007" is a label


def as_index(values: Any) -> pd.Index:
    if isinstance(values, pd.Index | pd.Series | np.ndarray | range):
        return pd.Index(values, tupleize_cols=False)
    alone = isinstance(values, str) or not isinstance(values, Iterable)
    return pd.Index([values] if alone else list(values), tupleize_cols=False)


def id_text(value: object) -> str:
    whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value)) if whole else normalize("NFC", str(value).strip())  # type: ignore[call-overload]


def texts(values: Iterable[Any]) -> pd.Index:
    return pd.Index([id_text(value) for value in as_index(values).tolist()], dtype=object)


def typed_ids(values: Iterable[Any]) -> pd.Index:
    """Integers if every id is written as one, and otherwise text."""
    written: list[Any] = texts(values).tolist()
    if all(map(_WHOLE.fullmatch, written)):
        written = [int(text.partition(".")[0]) for text in written]
    ids: pd.Index = pd.Index(np.array(written, object)).infer_objects()
    return ids


def checked_ids(values: Iterable[Any]) -> pd.Index:
    ids = as_index(values)
    ids = ids.to_flat_index() if isinstance(ids, pd.MultiIndex) else ids
    require_node_count(len(ids))
    if not len(ids):
        raise DataError("The network has no nodes. List them in `nodes`.")
    if (blank := ids.isna() | ids.isin([""])).any():
        raise DataError(f"Node number {listing(np.flatnonzero(blank) + 1)} has no id. Give it one.")
    if ids.dtype.kind == "f" and (ids.to_numpy() % 1 == 0).all() and np.abs(ids).max() < 2**53:
        ids = ids.astype(np.int64)
    if isinstance(ids.dtype, pd.CategoricalDtype):
        ids = pd.Index(ids.tolist())
    repeated = (ids if ids.dtype.kind in "iu" else texts(ids)).duplicated()
    if repeated.any():
        raise DataError(
            f"Node ids are repeated: {listing(ids[repeated].unique())}. Give each node one row "
            "and an id of its own."
        )
    return ids.rename("id")


def find(ids: pd.Index, values: Iterable[Any]) -> Ints:
    """The position of each value among `ids`, or -1."""
    wanted = as_index(values)
    if ids.dtype.kind in "iu" and wanted.dtype.kind in "iu":
        return ids.get_indexer(wanted)
    codes, distinct = pd.factorize(wanted)
    known, written = texts(ids), texts(distinct)
    found = known.get_indexer(written)
    if (lost := found < 0).any():  # a column with gaps comes back from pandas as 7.0
        whole = written[lost].str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)
        found[lost] = known.get_indexer(whole)
    positions: Ints = np.append(found, -1)[codes]
    return positions


def locate(ids: pd.Index, values: Iterable[Any], where: str) -> Ints:
    """The position of each value among `ids`. `where` names the values in a message."""
    wanted = as_index(values)
    positions = find(ids, wanted)
    if (positions < 0).any():
        strangers = listing(repr(id_text(value)) for value in wanted[positions < 0].unique())
        raise DataError(
            f"{where} names ids that are not among the nodes: {strangers}. The nodes are "
            f"{listing(ids, 5)}. "
            "Correct the ids, or add them to the nodes."
        )
    return positions


def ids_named(*columns: Iterable[Any]) -> pd.Index:
    """The distinct ids in some columns, sorted."""
    distinct = [as_index(column).dropna().unique() for column in columns]
    distinct = [index for index in distinct if len(index)]
    if distinct and all(index.dtype.kind in "iu" for index in distinct):
        return pd.Index(np.unique(np.concatenate(distinct)))
    ids: pd.Index = typed_ids(x for index in distinct for x in index).unique().sort_values()
    return ids
