"""The groups of nodes that degree bounds count ties with."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.plugin import Bools, DataError, ModelError, Network, listing

MOST_CELLS = 50_000_000


@dataclass(frozen=True, eq=False)
class Groups:
    """`members` is nodes × groups. `levels` are the keys by which limits may be given."""

    members: Bools
    levels: tuple[str, ...]
    labels: tuple[str, ...]


def everyone(net: Network) -> Groups:
    return Groups(np.ones((net.n, 1), bool), ("anyone",), ("anyone",))


def from_matrix(net: Network, attribs: Any) -> Groups:
    table = pd.DataFrame(np.asarray(attribs, object))
    if len(table) != net.n or not table.size or not table.isin([0, 1]).all(axis=None):
        raise ModelError("`attribs` must be TRUE or FALSE for each node (row) and group (column).")
    levels = tuple(map(str, getattr(attribs, "columns", range(1, table.shape[1] + 1))))
    return Groups(table.to_numpy(bool), levels, tuple(f"group {level}" for level in levels))


def from_attribute(net: Network, by: Any, na: str) -> Groups:
    if by not in net.nodes:
        raise ModelError(f"There is no attribute {by!r}.")
    values = net.nodes[by].reset_index(drop=True)
    blank = values.isna().to_numpy()
    if blank.any() and na == "error":
        raise DataError(
            f"Nodes {listing(net.ids[blank])} lack {by}. Choose na='level' or 'ignore'."
        )
    cells = values.explode().dropna()
    codes, levels = pd.factorize(cells, sort=True)
    members = np.zeros((net.n, len(levels)), bool)
    members[cells.index, codes] = True
    names = [str(level) for level in levels]
    if blank.any() and na == "level":
        members, names = np.column_stack([members, blank]), [*names, "NA"]
    return Groups(members, tuple(names), tuple(f"{by} = {name}" for name in names))
