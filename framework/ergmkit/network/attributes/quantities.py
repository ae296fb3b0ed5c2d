"""Numeric attributes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.errors import DataError, ModelError, listing
from ergmkit.network.attributes.columns import Attribute, Column, columns
from ergmkit.network.attributes.labels import MISSING_LABEL
from ergmkit.network.network import Network

_TREATMENTS = (
    'na="level" (a statistic of their own stands for such nodes), na="never" (they add nothing), '
    'or the value to give them: a number, "median" or "mean"'
)


@dataclass(frozen=True, eq=False)
class Quantity:
    """A number for each node: NaN where there is none and `na` gave none.

    `own_level` marks the nodes for which `na="level"` asks a statistic of their own.
    """

    name: str
    values: Floats
    own_level: Bools

    @property
    def types(self) -> Ints:
        """Codes that are equal for nodes with the same value."""
        codes = pd.factorize(self.values)[0]
        codes[self.own_level] = -2
        return codes

    def stat_names(self, name: str) -> tuple[str, ...]:
        """The name, and that of the statistic for missing values if there is one."""
        return (name, f"{name}.{MISSING_LABEL}") if np.count_nonzero(self.own_level) else (name,)


def quantities(
    net: Network, attr: Attribute, na: object = None, mode: int | None = None
) -> tuple[Quantity, ...]:
    """One quantity for each attribute named, or for each column that a formula gives.

    `na` treats missing values: "never", "level", "median", "mean" or a number; by default they
    are an error. With a `mode`, the nodes of the other mode are NaN and may lack values.
    """
    found = []
    for column in columns(net, attr, mode):
        values, own_level = np.full(net.n, np.nan), np.zeros(net.n, bool)
        values[column.node] = numbers = _filled(_numbers(column, na), na)
        if na == "level":
            own_level[column.node] = np.isnan(numbers)
        found.append(Quantity(column.name, values, own_level))
    return tuple(found)


def quantity(net: Network, attr: Attribute, na: object = None, mode: int | None = None) -> Quantity:
    """As `quantities`, where there must be just one."""
    first, *others = quantities(net, attr, na, mode)
    if others:
        raise ModelError("This takes one numeric attribute. Add a term for each of them.")
    return first


def _numbers(column: Column, na: object) -> Floats:
    cells = column.cells
    values: Floats
    if cells.dtype.kind in "biuf":
        is_plain = isinstance(cells, np.ndarray)
        values = cells.astype(float) if is_plain else cells.to_numpy(float, na_value=np.nan)
    else:
        single = [cell if isinstance(cell, Real | str | np.bool_) else None for cell in cells]
        values = pd.to_numeric(pd.Series(single), errors="coerce").to_numpy(float, na_value=np.nan)
    if np.count_nonzero(finite := np.isfinite(values)) == len(values):
        return values
    if na is None:
        column.require_present(_TREATMENTS)
    if (odd := ~finite & ~pd.isna(cells)).any():
        raise DataError(
            f"The attribute {column.name!r} must hold finite numbers, but has "
            f"{listing(map(repr, cells[odd].tolist()), 3)} at the nodes "
            f"{listing(column.ids[column.node[odd]], 3)}. Correct those, or use a term for "
            "categories."
        )
    return values


def _filled(values: Floats, na: object) -> Floats:
    if na is None or na in ("never", "level"):
        return values
    known = values[~np.isnan(values)]
    if isinstance(na, Real) and math.isfinite(na):
        fill = float(na)
    elif na not in ("mean", "median"):
        raise ModelError(f"na={na!r} is not a treatment of missing numbers. Pass {_TREATMENTS}.")
    elif not len(known):
        raise DataError(f"No node has a value, so there is no {na}. Use another attribute.")
    else:  # the lower median is a value that occurs, so it makes no new category of differences
        fill = float(known.mean() if na == "mean" else np.quantile(known, 0.5, method="lower"))
    return np.where(np.isnan(values), fill, values)
