"""Numeric attributes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.errors import DataError, ModelError, listing
from ergmkit.network.attributes.columns import Attribute, columns, in_mode, require_present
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
        return np.where(self.own_level, -2, pd.factorize(self.values)[0])


def quantities(
    net: Network, attr: Attribute, na: object = None, mode: int | None = None
) -> tuple[Quantity, ...]:
    """One quantity for each attribute named, or for each column that a formula gives.

    `na` treats missing values: "never", "level", "median", "mean" or a number; by default they
    are an error. With a `mode`, the nodes of the other mode are NaN and may lack values.
    """
    table, among = columns(net, attr, mode), in_mode(net, mode)
    if na is None:
        require_present(table, _TREATMENTS)
    found = []
    for name, column in table.items():
        values = np.full(net.n, np.nan)
        values[among] = _filled(_numbers(column), na)
        found.append(Quantity(str(name), values, np.isnan(values) & among & (na == "level")))
    return tuple(found)


def quantity(net: Network, attr: Attribute, na: object = None, mode: int | None = None) -> Quantity:
    """As `quantities`, where there must be just one."""
    first, *others = quantities(net, attr, na, mode)
    if others:
        raise ModelError("This takes one numeric attribute. Add a term for each of them.")
    return first


def _numbers(column: pd.Series[Any]) -> Floats:
    if pd.api.types.is_numeric_dtype(column):
        values = column.to_numpy(float, na_value=np.nan)
    else:
        single = [cell if isinstance(cell, Real | str | np.bool_) else None for cell in column]
        values = pd.to_numeric(pd.Series(single), errors="coerce").to_numpy(float, na_value=np.nan)
    if len(odd := column[column.notna().to_numpy() & ~np.isfinite(values)]):
        raise DataError(
            f"The attribute {column.name!r} must hold finite numbers, but has "
            f"{listing(map(repr, odd.tolist()), 3)} at the nodes {listing(odd.index, 3)}. Correct "
            "those, or use a term for categories."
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
