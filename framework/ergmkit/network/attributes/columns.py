"""From the ways of naming an attribute to its values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ergmkit.arrays import Bools
from ergmkit.errors import DataError, ModelError, listing
from ergmkit.network.network import Network


@dataclass(frozen=True)
class Verbatim:
    """What `AsIs` means here: values, not positions among levels or names of attributes."""

    value: Any


@runtime_checkable
class Expression(Protocol):
    """R's `~ age^2` or `sex ~ race`. `evaluate` and `label` are those of the right side."""

    @property
    def label(self) -> str: ...

    @property
    def lhs(self) -> Expression | None: ...

    def evaluate(self, nodes: pd.DataFrame) -> Any: ...


Attribute: TypeAlias = (
    str | Sequence[str] | Expression | Verbatim | Callable[..., Any] | pd.Series | NDArray[Any]
)


def columns(net: Network, attr: Attribute, mode: int | None = None) -> pd.DataFrame:
    """One named column for each attribute meant, for all nodes or those of one mode."""
    ids = net.ids if mode is None else net.ids[in_mode(net, mode)]
    if isinstance(attr, Expression):
        return _computed(net, ids, attr.evaluate(net.nodes), attr.label)
    if isinstance(attr, Verbatim):
        return _computed(net, ids, attr.value, "")
    if isinstance(attr, pd.Series | np.ndarray):
        return _computed(net, ids, attr, str(getattr(attr, "name", None) or ""))
    if callable(attr):
        values = attr(net.nodes.copy())
        name = getattr(attr, "__name__", "<lambda>")
        if name == "<lambda>":
            name = str(getattr(values, "name", None) or "function")
        return _computed(net, ids, values, name)
    names = list(attr) if isinstance(attr, list | tuple) else [attr]
    if not names or not all(isinstance(name, str) for name in names):
        raise ModelError(f"{attr!r} is not an attribute. Give its name, in quotes.")
    found = [_named(net, str(name)) for name in names]
    table = found[0].to_frame() if len(found) == 1 else pd.concat(found, axis=1)
    return table if mode is None else table[in_mode(net, mode)]


def in_mode(net: Network, mode: int | None) -> Bools:
    """The nodes of one mode of a bipartite network, or all nodes."""
    return np.ones(net.n, bool) if mode is None or net.mode is None else net.mode == mode


def require_present(table: pd.DataFrame, remedy: str) -> None:
    for name, column in table.items():
        if column.hasnans:
            absent = column.index[column.isna()]
            raise DataError(
                f"The attribute {name!r} is missing for {len(absent):,} of {len(column):,} nodes: "
                f"{listing(absent)}. Fill it in, or pass {remedy}."
            )


def _named(net: Network, name: str) -> pd.Series[Any]:
    if name in net.nodes:
        return net.nodes[name]
    if name in (net.ids.name, "vertex.names"):
        return net.ids.to_series(name=name)
    known = f"It has {listing(net.nodes, 30)}" if len(net.nodes.columns) else "It has none"
    raise ModelError(f"The network has no node attribute {name!r}. {known}.")


def _computed(net: Network, ids: pd.Index, values: Any, name: str) -> pd.DataFrame:
    if isinstance(values, pd.Series | pd.DataFrame):
        table = pd.DataFrame(values)
    elif isinstance(values, list | tuple):
        table = pd.DataFrame(pd.Series(values))
    else:
        table = pd.DataFrame(np.full(net.n, values) if np.ndim(values) == 0 else values)
    if len(table) not in (net.n, len(ids)):
        raise ModelError(
            f"The attribute {name} has {len(table):,} values, but needs one for each of "
            f"{len(ids):,} nodes."
        )
    nodes = net.ids if len(table) == net.n else ids
    if isinstance(table.index, pd.RangeIndex) and table.index.start == 0:  # no ids, so in order
        table = table.set_axis(nodes)
    elif not (table.index.is_unique and table.index.isin(nodes).all()):
        raise ModelError(
            f"The attribute {name} is indexed by other things than the nodes' ids. Index it by "
            "id, or pass its .to_numpy() in the order of the nodes."
        )
    names = [c if isinstance(c, str) and c else f"{name}.{k}" for k, c in enumerate(table, 1)]
    return table.loc[ids].set_axis([name] if len(names) == 1 else names, axis=1)
