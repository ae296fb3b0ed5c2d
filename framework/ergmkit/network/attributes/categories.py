"""Categorical attributes, coded as numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools, Ints
from ergmkit.errors import DataError, ModelError, listing
from ergmkit.network.attributes.columns import Attribute, columns, in_mode, require_present
from ergmkit.network.attributes.labels import MISSING_LABEL, label
from ergmkit.network.attributes.levels import SMALLEST, Levels, select
from ergmkit.network.network import Network

_SETS = (set, frozenset, list, tuple)
_TREATMENTS = (
    'na="never" (such nodes are in no level and match nobody), na="level" (they form a level of '
    "their own) or the level to put them in"
)


@dataclass(frozen=True, eq=False)
class Categories:
    """Which nodes are in which levels: node `node[k]` is in level `level[k]`, sorted by both.

    A node is in no level if its own was not selected, and in several if its cell holds a set.
    `missing` marks the nodes without a value, whatever was done with them.
    """

    name: str
    labels: tuple[str, ...]
    node: Ints
    level: Ints
    missing: Bools

    @property
    def starts(self) -> Ints:
        """Node i's levels are `level[starts[i]:starts[i + 1]]`."""
        return np.searchsorted(self.node, np.arange(len(self.missing) + 1))

    @property
    def overlap(self) -> bool:
        return bool((np.diff(self.node) == 0).any())

    def require_single_valued(self) -> None:
        if self.overlap:
            raise DataError(
                f"The attribute {self.name!r} gives some nodes several values, and this needs one "
                "for each node. Make a column with one value, or use a term that takes sets."
            )

    @property
    def codes(self) -> Ints:
        """Each node's level, or -1. Levels that overlap are an error."""
        self.require_single_valued()
        codes = np.full(len(self.missing), -1, np.int32)
        codes[self.node] = self.level
        return codes

    @property
    def types(self) -> Ints:
        """Codes that are equal for nodes with the same levels."""
        if not self.overlap:
            return self.codes
        sets = [part.tobytes() for part in np.split(self.level, self.starts[1:-1])]
        return pd.factorize(np.array(sets, object))[0]

    def matrix(self) -> Bools:
        """Nodes × levels."""
        members = np.zeros((len(self.missing), len(self.labels)), bool)
        members[self.node, self.level] = True
        return members

    def pooled(self) -> Categories:
        """The same nodes, all in one level."""
        node = np.unique(self.node)
        return replace(self, labels=("",), node=node, level=np.zeros_like(node))


@dataclass(frozen=True)
class COLLAPSE_SMALLEST:
    """An attribute with its `n` rarest levels merged into the level `into`."""

    attr: Attribute
    n: int
    into: Any

    def __call__(self, values: pd.Series[Any]) -> pd.Series[Any]:
        codes, found = _factorized(values)
        rare = SMALLEST(self.n).positions(np.bincount(codes[codes >= 0], minlength=len(found)))
        return values.astype(object).mask(np.isin(codes, rare), self.into)


def categories(
    net: Network,
    attr: Attribute,
    levels: Levels = None,
    na: object = None,
    mode: int | None = None,
) -> Categories:
    """Code an attribute, or the combinations of several, in R's order of levels.

    `na` treats missing values: "never", "level", or the level to use; by default they are an
    error. With a `mode`, the nodes of the other mode are in no level and may lack values.
    """
    name, cells, missing = _cells(net, attr, na, mode)
    codes, values = _factorized(cells)
    if na == "level" and (codes < 0).any():
        codes[codes < 0] = len(values)
        values.append(MISSING_LABEL)
    node, codes = cells.index.to_numpy()[codes >= 0], codes[codes >= 0]
    positions, labels = select(levels, values, np.bincount(codes, minlength=len(values)))
    place = np.full(len(values) + 1, -1)
    place[positions] = np.arange(len(positions))
    kept = place[codes] >= 0
    keys = np.unique(node[kept] * len(labels) + place[codes[kept]])
    return Categories(name, labels, *np.divmod(keys, max(len(labels), 1)), missing)


def _cells(
    net: Network, attr: Attribute, na: object, mode: int | None
) -> tuple[str, pd.Series[Any], Bools]:
    """The attribute's name, its single values indexed by node position, and who lacks one."""
    if isinstance(attr, COLLAPSE_SMALLEST):
        name, cells, missing = _cells(net, attr.attr, na, mode)
        return name, attr(cells), missing
    table = columns(net, attr, mode)
    places, missing = np.flatnonzero(in_mode(net, mode)), np.zeros(net.n, bool)
    missing[places] = table.isna().to_numpy().any(axis=1)
    if na is None and missing.any():
        require_present(table, _TREATMENTS)
    table = table.set_axis(places)
    parts = [_filled(_exploded(column), na) for _, column in table.items()]
    cells = parts[0] if len(parts) == 1 else _combined(parts, keep_missing=na == "level")
    return ".".join(map(str, table.columns)), cells, missing


def _exploded(column: pd.Series[Any]) -> pd.Series[Any]:
    if column.dtype != object or not any(isinstance(cell, _SETS) for cell in column):
        return column
    return column[[not isinstance(cell, _SETS) or len(cell) > 0 for cell in column]].explode()


def _filled(column: pd.Series[Any], na: object) -> pd.Series[Any]:
    if na is None or na in ("never", "level"):
        return column
    known = {label(value): value for value in _factorized(column)[1]}
    if label(na) not in known:
        raise ModelError(
            f"na={na!r} is not a level of {column.name!r} ({listing(known)}). Pass {_TREATMENTS}."
        )
    return column.mask(column.isna(), known[label(na)])


def _combined(parts: Sequence[pd.Series[Any]], keep_missing: bool) -> pd.Series[Any]:
    coded = [_factorized(part) for part in parts]
    found = [value for _, values in coded for value in values]
    numeric = all(isinstance(value, Real | np.bool_) for value in found)
    as_numbers = numeric and not all(isinstance(value, bool | np.bool_) for value in found)
    texts = []
    for k, (part, (codes, values)) in enumerate(zip(parts, coded, strict=True)):
        if as_numbers:  # beside numbers, R writes TRUE as 1
            values = [value * 1 for value in values]
        labels = np.array([*map(label, values), MISSING_LABEL if keep_missing else None], object)
        texts.append(pd.DataFrame({k: labels[codes]}, part.index))
    table = texts[0]
    for text in texts[1:]:
        table = table.join(text, how="inner")
    table = table.dropna()
    joined = pd.Series([".".join(row) for row in table.to_numpy()], table.index, object)
    if joined.nunique() < len(table.drop_duplicates()):
        raise DataError(
            "Different combinations of these attributes read the same once joined with dots. "
            "Rename the values that hold a dot."
        )
    return joined


def _factorized(column: pd.Series[Any]) -> tuple[Ints, list[Any]]:
    """Codes, with -1 for missing, into the sorted distinct values."""
    if column.dtype != object:
        codes, found = pd.factorize(column, sort=True)
        return codes, found.tolist()
    codes, found = pd.factorize(column)
    # The number 9 and the text "9" would share a name, so they share a level.
    by_label = {label(value): value for value in sorted(found, key=_order, reverse=True)}
    values = sorted(by_label.values(), key=_order)
    place = {label(value): k for k, value in enumerate(values)}
    return np.array([*(place[label(value)] for value in found), -1])[codes], values


def _order(value: object) -> tuple[bool, float, str]:
    return (False, float(value), "") if isinstance(value, Real) else (True, 0.0, label(value))
