"""Cells as codes into their distinct values, in R's order of levels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Ints
from ergmkit.errors import DataError
from ergmkit.network.attributes.columns import Column
from ergmkit.network.attributes.labels import MISSING_LABEL, label
from ergmkit.network.integers import sorted_unique

_SETS = (set, frozenset, list, tuple)


@dataclass(frozen=True, eq=False)
class Coding:
    """Node `node[k]` has the value `values[codes[k]]`, or lacks one if the code is -1.

    The nodes are in order. One whose cell holds a set comes once for each member.
    """

    node: Ints
    codes: Ints
    values: list[Any]

    @staticmethod
    def of(column: Column) -> Coding:
        node, cells = column.node, column.cells
        if _is_mixed(cells) and any(isinstance(cell, _SETS) for cell in cells):
            members = [cell if isinstance(cell, _SETS) else (cell,) for cell in cells]
            node = node.repeat([len(own) for own in members])
            cells = np.fromiter((x for own in members for x in own), object, len(node))
        return Coding(node, *_factorized(cells))

    @property
    def sizes(self) -> Ints:
        """How often each value occurs."""
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    def filled(self, code: int) -> Coding:
        """With this code for the missing values."""
        return Coding(self.node, np.where(self.codes < 0, code, self.codes), self.values)

    def renamed(self, values: Sequence[Any]) -> Coding:
        """With a new value for each old one; those that become equal merge."""
        codes, found = _factorized(np.fromiter(values, object, len(values)))
        return Coding(self.node, np.append(codes, -1)[self.codes], found)


def combined(parts: Sequence[Coding], keep_missing: bool) -> Coding:
    """Each combination of a node's values, as their labels joined with dots."""
    found = [value for part in parts for value in part.values]
    numeric = all(isinstance(value, Real | np.bool_) for value in found)
    as_numbers = numeric and not all(isinstance(value, bool | np.bool_) for value in found)
    node = sorted_unique(parts[0].node)
    codes, words = np.zeros(len(node), int), list[tuple[str, ...]]([()])
    for part in parts:
        # Beside numbers, R writes TRUE as 1.
        labels = [MISSING_LABEL, *(label(x * 1 if as_numbers else x) for x in part.values)]
        left, right = _matches(node, part.node)
        kept = (part.codes[right] >= 0) | keep_missing
        left, right = left[kept], right[kept]
        codes, keys = pd.factorize(codes[left] * len(labels) + part.codes[right] + 1)
        node = node[left]
        words = [(*words[key // len(labels)], labels[key % len(labels)]) for key in keys.tolist()]
    joined = [".".join(own) for own in words]
    if len(set(joined)) < len(set(words)):
        raise DataError(
            "Different combinations of these attributes read the same once joined with dots. "
            "Rename the values that hold a dot."
        )
    return Coding(node, codes, words).renamed(joined)


def _matches(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Every pair of places at which two sorted arrays hold the same number."""
    end = right.searchsorted(left, "right")
    counts = end - right.searchsorted(left)
    places = np.arange(len(left)).repeat(counts)
    return places, np.arange(len(places)) + (end - counts.cumsum())[places]


def _is_mixed(cells: Any) -> bool:
    """Whether the cells are Python objects, and not all of them text."""
    return bool(cells.dtype == object) and pd.api.types.infer_dtype(cells) != "string"


def _factorized(cells: Any) -> tuple[Ints, list[Any]]:
    """Codes, with -1 for missing, into the sorted distinct values."""
    codes, found = pd.factorize(cells)
    place = np.empty(len(found) + 1, int)
    place[-1] = -1
    if not _is_mixed(found):
        order = found.argsort()
        place[order] = np.arange(len(order))
        return place[codes], found[order].tolist()
    # The number 9 and the text "9" would share a name, so they share a level.
    by_label = {label(value): value for value in sorted(found, key=_order, reverse=True)}
    values = sorted(by_label.values(), key=_order)
    position = {label(value): k for k, value in enumerate(values)}
    place[:-1] = [position[label(value)] for value in found]
    return place[codes], values


def _order(value: object) -> tuple[bool, float, str]:
    return (False, float(value), "") if isinstance(value, Real) else (True, 0.0, label(value))
