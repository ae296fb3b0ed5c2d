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

_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(?:\.0+)?")  # but "007" is a label
_SCIENTIFIC = re.compile(r"[1-9](?:\.\d+)?[eE]\+0?\d")  # R's 1e+05; longer ones have lost digits


def as_index(values: Any) -> pd.Index:
    if not isinstance(values, pd.Index | pd.Series | np.ndarray | range):
        alone = isinstance(values, str) or not isinstance(values, Iterable)
        values = [values] if alone else list(values)
    if isinstance(values, np.ndarray) and values.ndim != 1:
        raise DataError(f"Expected a list of ids, not an array of shape {values.shape}.")
    index: pd.Index = pd.Index(values, tupleize_cols=False)
    return index


def id_text(value: object) -> str:
    whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value)) if whole else normalize("NFC", str(value).strip())  # type: ignore[call-overload]


def texts(values: Iterable[Any]) -> pd.Index:
    return pd.Index([id_text(value) for value in as_index(values).tolist()], dtype=object)


def integer_id(text: str) -> int | None:
    """The integer that an id stands for, however a program has written it."""
    plain = normalize("NFKC", text)
    if found := _WHOLE.fullmatch(plain):
        return int(found[1])
    return int(float(plain)) if _SCIENTIFIC.fullmatch(plain) and float(plain).is_integer() else None


def typed_ids(values: Iterable[Any]) -> pd.Index:
    """Integers if every id is written as one, and otherwise text."""
    written: list[Any] = texts(values).tolist()
    if None not in (numbers := [integer_id(text) for text in written]):
        written = numbers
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
    lost = np.flatnonzero(found < 0)  # a column with gaps comes back from pandas as 7.0
    numbers = (integer_id(text) for text in written[lost])
    found[lost] = known.get_indexer(texts("" if x is None else x for x in numbers))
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
        return as_index(np.unique(np.concatenate(distinct)))
    ids = typed_ids(x for index in distinct for x in index).unique()
    return ids[ids.argsort()]
