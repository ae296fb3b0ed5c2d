"""Degree limits, from any of their spellings to a table of nodes × groups."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.plugin import UNBOUNDED, Floats, Formula, Ints, ModelError, Network, label, listing
from ergmkit_constraints.groups import Groups


def limit_table(net: Network, groups: Groups, given: Any, name: str, default: int) -> Ints:
    """`default` stands wherever the limit is missing."""
    table = _by_group(net, groups, given, name)
    if (odd := (table < 0) | (np.floor(table) < table)).any():
        raise ModelError(
            f"`{name}` holds {listing(np.unique(table[odd]))}. Limits are whole numbers from 0, "
            "or NA for none."
        )
    limits = np.where(np.isnan(table), default, np.minimum(table, UNBOUNDED)).astype(np.int32)
    return np.broadcast_to(limits, groups.members.shape).copy()


def _by_group(net: Network, groups: Groups, given: Any, name: str) -> Floats:
    size = len(groups.levels)
    if isinstance(given, pd.DataFrame) and set(map(label, given)) & set(groups.levels):
        given = dict(given.items())
    if isinstance(given, pd.Series) and set(map(label, given.index)) == set(groups.levels):
        given = given.to_dict()
    if isinstance(given, Mapping):
        own = {label(level): limit for level, limit in given.items()}
        if strange := [level for level in own if level not in groups.levels]:
            raise ModelError(
                f"`{name}` has limits for {listing(strange)}, but the groups are "
                f"{listing(groups.levels)}. Name those, and choose them with `by=`."
            )
        columns = [_by_node(net, own.get(level), name, 1) for level in groups.levels]
        return np.hstack([np.broadcast_to(column, (net.n, 1)) for column in columns])
    return _by_node(net, given, name, size)


def _by_node(net: Network, given: Any, name: str, size: int) -> Floats:
    """One row or one for each node, and one column or `size` of them."""
    try:
        table = np.asarray(_values(net, given, name), object)
        table = np.where(pd.isna(table), np.nan, table).astype(float)
    except (TypeError, ValueError) as error:
        if isinstance(error, ModelError):
            raise
        raise ModelError(f"`{name}` must hold numbers, or name a numeric attribute.") from None
    shape = table.shape
    table = table.reshape(-1, 1) if table.ndim < 2 else table
    if table.ndim > 2 or len(table) not in (1, net.n) or table.shape[1] not in (1, size):
        per_group = f", a {net.n} × {size} matrix or a dict by group" if size > 1 else ""
        raise ModelError(
            f"`{name}` has {' × '.join(map(str, shape))} values. Give one number, one for each of "
            f"the {net.n} nodes{per_group}."
        )
    return table


def _values(net: Network, given: Any, name: str) -> Any:
    if isinstance(given, Formula):
        return np.asarray(given.evaluate(net.nodes))
    names = [given] if isinstance(given, str) else given
    if isinstance(names, list | tuple) and names and all(isinstance(x, str) for x in names):
        if absent := [x for x in names if x not in net.nodes]:
            raise ModelError(
                f"`{name}` names the attribute {listing(absent)}, but the network has "
                f"{listing(net.nodes) or 'none'}."
            )
        return net.nodes[list(names)]
    if isinstance(given, pd.Series | pd.DataFrame):
        if given.index.is_unique and given.index.isin(net.ids).all():
            return given.reindex(net.ids)
        if not given.index.equals(pd.RangeIndex(net.n)):
            raise ModelError(f"Index `{name}` by node id, or pass its values in the nodes' order.")
    return given
