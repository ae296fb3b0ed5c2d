"""The ways to say which nodes are meant: by id, by a mask, or by an attribute."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools
from ergmkit.errors import DataError, listing
from ergmkit.network.columns import holds_sets
from ergmkit.network.ids import as_index, find, id_text, locate, texts

Selection = str | Iterable[Any]
_COMPARISON = re.compile(r"""\s*(.+?)\s*(==?|!=)\s*(['"]?)(.*?)\3\s*""")
_FLAGS = {"1": True, "true": True, "yes": True, "y": True} | dict.fromkeys(
    ("0", "false", "no", "n"), False
)


def attribute(nodes: pd.DataFrame, name: str, argument: str) -> pd.Series:
    if not isinstance(name, str | int) or name not in nodes.columns:
        raise DataError(
            f"{argument} names the attribute {name!r}, but the nodes have "
            f"{listing(nodes.columns, 30) or 'none'}."
        )
    return nodes[name]


def has_value(column: pd.Series, values: Iterable[Any]) -> Bools:
    """The nodes that have one of the values, or hold one in their set."""
    wanted = list(values)
    if holds_sets(column):
        words = set(texts(wanted))
        return np.array([not words.isdisjoint(map(id_text, cell or ())) for cell in column])
    written = find(texts(wanted).unique(), column) >= 0
    equal: Bools = column.isin(wanted).to_numpy(bool) | written
    return equal


def as_flags(column: pd.Series) -> Bools:
    """A column of yes and no, in which a blank is no."""
    codes, distinct = pd.factorize(column)
    words = [id_text(value).lower() or "no" for value in distinct]
    if odd := [word for word in words if word not in _FLAGS]:
        raise DataError(
            f"The column {column.name!r} must hold yes and no, true and false or 1 and 0, but "
            f"holds {listing(odd, 5)}."
        )
    flags: Bools = np.array([*(_FLAGS[word] for word in words), False])[codes]
    return flags


def selected(nodes: pd.DataFrame, who: Selection, argument: str) -> Bools:
    """The nodes in a list of ids or a mask, with a flag ("absent") or a value ("present == 0")."""
    if isinstance(who, str) and (who in nodes.columns or find(nodes.index, [who])[0] < 0):
        return _described(nodes, who, argument)
    values = as_index(who)
    if len(values) == len(nodes) > 2 and values.isin([0, 1]).all() and values.dtype.kind != "b":
        raise DataError(f"{argument} may be ids or a mask of 0 and 1. Pass ids, or True and False.")
    if values.dtype.kind == "b":
        if len(values) != len(nodes):
            raise DataError(f"{argument} marks {len(values)} nodes, but there are {len(nodes)}.")
        flags = values.to_numpy(bool, na_value=False)
        if not isinstance(who, pd.Series) or who.index.name != "id":
            return flags
        values = who.index[flags]
    marked = np.zeros(len(nodes), bool)
    marked[locate(nodes.index, values, argument)] = True
    return marked


def _described(nodes: pd.DataFrame, text: str, argument: str) -> Bools:
    comparison = None if text in nodes.columns else _COMPARISON.fullmatch(text)
    if comparison is None:
        return as_flags(attribute(nodes, text, argument))
    name, operator, _, value = comparison.groups()
    column = attribute(nodes, name, argument)
    if (blank := column.isna().to_numpy()).any():
        raise DataError(
            f"{argument} asks for {text}, but nodes {listing(nodes.index[blank])} lack {name!r}. "
            "Fill it in, or list the ids."
        )
    words = {id_text(cell).lower() for cell in column.unique()}
    if value.lower() in _FLAGS and words <= _FLAGS.keys():
        equal = as_flags(column) == _FLAGS[value.lower()]
    elif not (equal := has_value(column, [value])).any():
        raise DataError(
            f"{argument} asks for {text}, but {name!r} holds {listing(column.unique())}."
        )
    matching: Bools = equal ^ (operator == "!=")
    return matching
