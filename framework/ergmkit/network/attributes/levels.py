"""R's ways of selecting and ordering levels."""

from __future__ import annotations

import math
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
    if levels is None:
        return np.arange(len(values)), tuple(map(label, values))
    picked, named = _picked(levels, values, sizes)
    if named is None:
        return picked, tuple([label(values[k]) for k in picked.tolist()])
    if (picked < 0).any():
        warnings.warn(
            f"The level {listing(np.array(named)[picked < 0])} does not occur, so it counts "
            f"nothing. The levels are {listing(map(label, values))}.",
            ErgmWarning,
            stacklevel=2,
        )
    return picked, named


def positions(levels: Levels, values: Sequence[Any], sizes: Ints | None = None) -> Ints:
    """The places in `values`, from 0, that `levels` picks, in its order.

    A level that is named but does not occur has the place -1. `sizes` are the levels' frequencies.
    """
    return _picked(levels, values, sizes)[0]


def _picked(
    levels: Levels, values: Sequence[Any], sizes: Ints | None
) -> tuple[Ints, tuple[str, ...] | None]:
    """The places, and the labels if the selection is by value."""
    levels = _evaluated(levels, values)
    if levels is None or levels is True:
        return np.arange(len(values)), None
    if isinstance(levels, ByFrequency):
        if sizes is None:
            raise ModelError(f"{levels!r} selects levels of an attribute. Give positions here.")
        return levels.positions(sizes), None
    items = _as_list(levels.value if isinstance(levels, Verbatim) else levels)
    if not isinstance(levels, Verbatim) and not any(isinstance(item, str) for item in items):
        return _by_position(as_array(items), values), None
    named = tuple(map(label, items))
    if len(set(named)) < len(named):
        raise ModelError(f"The levels {listing(named)} hold a repeat. Name each once.")
    known = {label(value): k for k, value in enumerate(values)}
    return np.array([known.get(name, -1) for name in named], int), named


def _evaluated(levels: Levels, values: Sequence[Any]) -> Levels:
    if isinstance(levels, Expression):
        return levels.evaluate(pd.DataFrame(dict.fromkeys((".", ".levels"), tuple(values))))
    if callable(levels) and not isinstance(levels, ByFrequency):
        return levels(list(values))
    return levels


def as_array(value: object) -> NDArray[Any]:
    """An argument as an array, whose type says what it holds."""
    try:
        return np.asarray(value)
    except ValueError:
        raise ModelError(f"The rows of {value!r} differ in length. Make them equal.") from None


def _as_list(items: Any) -> list[Any]:
    if isinstance(items, set | frozenset):
        return sorted(items, key=label)
    if isinstance(items, np.ndarray) and items.ndim == 1:
        return list(items.tolist())
    return [items] if np.asarray(items, object).ndim == 0 else list(items)


def _by_position(index: Any, values: Sequence[Any]) -> Ints:
    size = len(values)
    if index.dtype == bool and index.ndim == 1 and len(index) <= max(size, 1):
        return np.flatnonzero(np.resize(index, size))
    numbers = index.tolist()
    is_numeric = index.ndim == 1 and index.dtype.kind in "iuf"
    if not is_numeric or not all(x % 1 == 0 or math.isinf(x) for x in numbers):
        problem = f"{numbers!r} does not select levels"
    elif (least := min([0, *numbers])) < 0 < max([0, *numbers]):
        problem = "Positions to keep and to drop are mixed"
    elif -least > max(size, 1) or max([0, *numbers]) > size:
        problem = f"There is no level number {label(max(map(abs, numbers)))}"
    elif least < 0:
        kept = np.ones(size + 2, bool)
        kept[[-int(x) for x in numbers]] = False
        return kept[1:-1].nonzero()[0]
    elif len(set(numbers)) < len(numbers):
        problem = "A position is repeated"
    else:
        return np.array([x - 1 for x in numbers if x], int)
    raise ModelError(
        f"{problem}. Numbers are positions, from 1, among the {size:,} levels "
        f"({listing(map(label, values[:12]), 12)}{'...' * (size > 12)}). To give the values "
        "themselves, put them in quotes or in I(...)."
    )
