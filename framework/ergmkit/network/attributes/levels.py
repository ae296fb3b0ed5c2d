"""R's ways of selecting and ordering levels."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ergmkit.arrays import Ints
from ergmkit.errors import ErgmWarning, ModelError, listing
from ergmkit.network.attributes.columns import Expression, Verbatim
from ergmkit.network.attributes.labels import label

Levels: TypeAlias = Any
"""None or True (all), positions from 1 (negative ones drop), a mask, names, `AsIs` values,
`LARGEST` or `SMALLEST`, or a formula or function of the levels that returns one of these."""


@dataclass(frozen=True)
class ByFrequency:
    """The `count` commonest or rarest levels; negated, all but those."""

    commonest: bool
    count: int = 1
    dropped: bool = False

    def __call__(self, count: int) -> ByFrequency:
        return replace(self, count=count)

    def __neg__(self) -> ByFrequency:
        return replace(self, dropped=not self.dropped)

    def __repr__(self) -> str:
        return f"{'-' * self.dropped}{'LARGEST' if self.commonest else 'SMALLEST'}({self.count})"

    def positions(self, sizes: Ints) -> Ints:
        ranked = np.argsort(sizes, kind="stable")[:: -1 if self.commonest else 1]  # ties as in R
        return np.sort(ranked[self.count :] if self.dropped else ranked[: self.count])


LARGEST = ByFrequency(commonest=True)
SMALLEST = ByFrequency(commonest=False)


def select(
    levels: Levels, values: Sequence[Any], sizes: Ints | None = None
) -> tuple[Ints, tuple[str, ...]]:
    """As `positions`, with the labels too. It warns of a level that does not occur."""
    levels = _evaluated(levels, values)
    picked = positions(levels, values, sizes)
    named = _named(levels)
    labels = tuple(label(values[k]) for k in picked.tolist()) if named is None else named
    if (picked < 0).any():
        warnings.warn(
            f"The level {listing(np.array(labels)[picked < 0])} does not occur, so it counts "
            f"nothing. The levels are {listing(map(label, values))}.",
            ErgmWarning,
            stacklevel=2,
        )
    return picked, labels


def positions(levels: Levels, values: Sequence[Any], sizes: Ints | None = None) -> Ints:
    """The places in `values`, from 0, that `levels` picks, in its order.

    A level that is named but does not occur has the place -1. `sizes` are the levels' frequencies.
    """
    levels = _evaluated(levels, values)
    if levels is None:
        return np.arange(len(values))
    if isinstance(levels, ByFrequency):
        if sizes is None:
            raise ModelError(f"{levels!r} selects levels of an attribute. Give positions here.")
        return levels.positions(sizes)
    named = _named(levels)
    if named is None:
        return _by_position(as_array(_as_list(levels)), values)
    if len(set(named)) < len(named):
        raise ModelError(f"The levels {listing(named)} hold a repeat. Name each once.")
    known = {label(value): k for k, value in enumerate(values)}
    return np.array([known.get(name, -1) for name in named], int)


def _evaluated(levels: Levels, values: Sequence[Any]) -> Levels:
    if isinstance(levels, Expression):
        return levels.evaluate(pd.DataFrame(dict.fromkeys((".", ".levels"), tuple(values))))
    if callable(levels) and not isinstance(levels, ByFrequency):
        return levels(list(values))
    return levels


def _named(levels: Levels) -> tuple[str, ...] | None:
    """The labels in a selection by value."""
    items = _as_list(levels.value if isinstance(levels, Verbatim) else levels)
    by_value = isinstance(levels, Verbatim) or any(isinstance(item, str) for item in items)
    return tuple(map(label, items)) if by_value else None


def as_array(value: object) -> NDArray[Any]:
    """An argument as an array, whose type says what it holds."""
    try:
        return np.asarray(value)
    except ValueError:
        raise ModelError(f"The rows of {value!r} differ in length. Make them equal.") from None


def _as_list(items: Any) -> list[Any]:
    if isinstance(items, set | frozenset):
        return sorted(items, key=label)
    return [items] if np.ndim(np.asarray(items, object)) == 0 else list(items)


def _by_position(index: Any, values: Sequence[Any]) -> Ints:
    size = len(values)
    if index.dtype == bool and index.ndim == 1 and len(index) <= max(size, 1):
        return np.flatnonzero(np.resize(index, size))
    if index.ndim > 1 or index.dtype.kind not in "iuf" or (index != np.floor(index)).any():
        problem = f"{index.tolist()!r} does not select levels"
    elif (index < 0).any() and (index > 0).any():
        problem = "Positions to keep and to drop are mixed"
    elif np.abs(index).max(initial=0) > max(size, 1) or index.max(initial=0) > size:
        problem = f"There is no level number {label(np.abs(index).max())}"
    elif (index < 0).any():
        return np.flatnonzero(np.isin(np.arange(size), -index.astype(int) - 1, invert=True))
    elif len(np.unique(index)) < len(index):
        problem = "A position is repeated"
    else:
        kept: Ints = index[index > 0].astype(int) - 1
        return kept
    raise ModelError(
        f"{problem}. Numbers are positions, from 1, among the {size:,} levels "
        f"({listing(map(label, values[:12]), 12)}{'...' * (size > 12)}). To give the values "
        "themselves, put them in quotes or in I(...)."
    )
