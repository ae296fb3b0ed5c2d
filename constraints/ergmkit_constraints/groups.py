"""The groups of nodes that degree bounds count ties with."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.plugin import Attribute, Bools, LimitError, ModelError, Network, categories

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
    table = pd.DataFrame(np.array(attribs, object, ndmin=1))
    if len(table) != net.n or not table.size or not table.isin([0, 1]).all(axis=None):
        raise ModelError("`attribs` must be TRUE or FALSE for each node (row) and group (column).")
    levels = tuple(map(str, getattr(attribs, "columns", range(1, table.shape[1] + 1))))
    return Groups(table.to_numpy(bool), levels, tuple(f"group {level}" for level in levels))


def from_attribute(net: Network, by: Attribute, na: object) -> Groups:
    coded = categories(net, by, na=na)
    if net.n * len(coded.labels) > MOST_CELLS:
        raise LimitError(
            f"{net.n:,} nodes × {len(coded.labels):,} groups are more than the {MOST_CELLS:,} "
            "limits that bounds may hold. Use fewer groups."
        )
    return Groups(coded.matrix(), coded.labels, tuple(f"{coded.name} = {x}" for x in coded.labels))
