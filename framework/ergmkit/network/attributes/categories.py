"""Categorical attributes, coded as numbers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools, Ints
from ergmkit.errors import DataError, ModelError, listing
from ergmkit.network.attributes.coding import Coding, combined
from ergmkit.network.attributes.columns import Attribute, Column, columns
from ergmkit.network.attributes.labels import MISSING_LABEL, label
from ergmkit.network.attributes.levels import SMALLEST, Levels, select
from ergmkit.network.integers import sorted_unique
from ergmkit.network.network import Network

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
        return np.bincount(self.node + 1, minlength=len(self.missing) + 1).cumsum()

    @property
    def overlap(self) -> bool:
        return _repeats(self.node)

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
        return self._one_level_each()

    def _one_level_each(self) -> Ints:
        codes = np.full(len(self.missing), -1, np.int32)
        codes[self.node] = self.level
        return codes

    @property
    def types(self) -> Ints:
        """Codes that are equal for nodes with the same levels."""
        if not self.overlap:
            return self._one_level_each()
        sets = [part.tobytes() for part in np.split(self.level, self.starts[1:-1])]
        return pd.factorize(np.array(sets, object))[0]

    def matrix(self) -> Bools:
        """Nodes × levels."""
        members = np.zeros((len(self.missing), len(self.labels)), bool)
        members[self.node, self.level] = True
        return members

    def pooled(self) -> Categories:
        """The same nodes, all in one level."""
        node = sorted_unique(self.node)
        return Categories(self.name, ("",), node, np.zeros(len(node), int), self.missing)


@dataclass(frozen=True)
class COLLAPSE_SMALLEST:
    """An attribute with its `n` rarest levels merged into the level `into`."""

    attr: Attribute
    n: int
    into: Any

    def __call__(self, coding: Coding) -> Coding:
        rare = set(SMALLEST(self.n).positions(coding.sizes).tolist())
        return coding.renamed([self.into if k in rare else x for k, x in enumerate(coding.values)])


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
    name, coding, missing = _coded(net, attr, na, mode)
    if na == "level" and (coding.codes < 0).any():
        coding = Coding(coding.node, coding.codes, [*coding.values, MISSING_LABEL])
        coding = coding.filled(len(coding.values) - 1)
    picked, labels = select(levels, coding.values, coding.sizes)
    node, level = coding.node, coding.codes
    if levels is not None:
        place = np.full(len(coding.values) + 1, -1)
        place[picked] = np.arange(len(picked))
        place[-1] = -1  # for missing values, and levels that do not occur
        level = place[level]
    kept = level >= 0
    node, level = node[kept], level[kept]
    if _repeats(node):
        node, level = np.divmod(sorted_unique(node * len(labels) + level), len(labels))
    return Categories(name, labels, node, level, missing)


def _repeats(ordered: Ints) -> bool:
    return bool(np.count_nonzero(ordered[1:] == ordered[:-1]))


def _coded(
    net: Network, attr: Attribute, na: object, mode: int | None
) -> tuple[str, Coding, Bools]:
    """The attribute's name, its values, and who lacks one."""
    if isinstance(attr, COLLAPSE_SMALLEST):
        name, coding, missing = _coded(net, attr.attr, na, mode)
        return name, attr(coding), missing
    found, parts, missing = columns(net, attr, mode), [], np.zeros(net.n, bool)
    for column in found:
        coding = Coding.of(column)
        if np.count_nonzero(coding.codes < 0):
            missing[column.node] |= pd.isna(column.cells)
            if na is None:
                column.require_present(_TREATMENTS)
        parts.append(_filled(column, coding, na))
    coding = parts[0] if len(parts) == 1 else combined(parts, keep_missing=na == "level")
    return ".".join([column.name for column in found]), coding, missing


def _filled(column: Column, coding: Coding, na: object) -> Coding:
    if na is None or na in ("never", "level"):
        return coding
    known = {label(value): k for k, value in enumerate(coding.values)}
    if label(na) not in known:
        raise ModelError(
            f"na={na!r} is not a level of {column.name!r} ({listing(known)}). Pass {_TREATMENTS}."
        )
    return coding.filled(known[label(na)])
