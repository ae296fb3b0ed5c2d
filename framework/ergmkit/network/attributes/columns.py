"""From the ways of naming an attribute to its values."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ergmkit.arrays import Bools, Ints
from ergmkit.errors import DataError, ModelError, listing
from ergmkit.network.network import Network


@dataclass(frozen=True)
class Verbatim:
    """What `AsIs` means here: values, not positions among levels or names of attributes."""

    value: Any


class Expression(ABC):
    """R's `~ age^2` or `sex ~ race`. `evaluate` and `label` are those of the right side."""

    @property
    @abstractmethod
    def label(self) -> str: ...

    @property
    @abstractmethod
    def lhs(self) -> Expression | None: ...

    @abstractmethod
    def evaluate(self, nodes: pd.DataFrame) -> Any: ...


Attribute: TypeAlias = (
    str | Sequence[str] | Expression | Verbatim | Callable[..., Any] | pd.Series | NDArray[Any]
)


@dataclass(frozen=True, eq=False)
class Column:
    """The cells of the nodes at the positions `node`, among `ids`.

    They are a NumPy array wherever that loses nothing, since on most networks each operation of
    pandas costs more than a term does. Categories, dates and the like stay pandas arrays.
    """

    name: str
    cells: Any
    node: Ints
    ids: pd.Index

    def require_present(self, remedy: str) -> None:
        if len(absent := self.ids[self.node[pd.isna(self.cells)]]):
            raise DataError(
                f"The attribute {self.name!r} is missing for {len(absent):,} of "
                f"{len(self.node):,} nodes: {listing(absent)}. Fill it in, or pass {remedy}."
            )


def columns(net: Network, attr: Attribute, mode: int | None = None) -> list[Column]:
    """One named column for each attribute meant, for all nodes or those of one mode."""
    node = np.arange(net.n) if mode is None else in_mode(net, mode).nonzero()[0]
    if isinstance(attr, str):
        return [_named(net, node, attr)]
    if isinstance(attr, Expression):
        return _computed(net, node, attr.evaluate(net.nodes), attr.label)
    if isinstance(attr, Verbatim):
        return _computed(net, node, attr.value, "")
    if isinstance(attr, pd.Series | np.ndarray):
        return _computed(net, node, attr, str(getattr(attr, "name", None) or ""))
    if callable(attr):
        values = attr(net.nodes.copy())
        name = getattr(attr, "__name__", "<lambda>")
        if name == "<lambda>":
            name = str(getattr(values, "name", None) or "function")
        return _computed(net, node, values, name)
    if not (isinstance(attr, list | tuple) and attr and all(isinstance(x, str) for x in attr)):
        raise ModelError(f"{attr!r} is not an attribute. Give its name, in quotes.")
    return [_named(net, node, name) for name in attr]


def in_mode(net: Network, mode: int | None) -> Bools:
    """The nodes of one mode of a bipartite network, or all nodes."""
    return np.ones(net.n, bool) if mode is None or net.mode is None else net.mode == mode


def cells_of(values: pd.Series[Any] | pd.Index) -> Any:
    """The values in the form that a `Column` holds."""
    kind = values.dtype
    if isinstance(kind, np.dtype) and kind.kind in "biufO":
        return values.values
    return np.asarray(values.array) if isinstance(kind, pd.StringDtype) else values.array


def _named(net: Network, node: Ints, name: str) -> Column:
    if name in net.nodes:
        cells = cells_of(net.nodes[name])
    elif name in (net.ids.name, "vertex.names"):
        cells = cells_of(net.ids)
    else:
        known = f"It has {listing(net.nodes, 30)}" if len(net.nodes.columns) else "It has none"
        raise ModelError(f"The network has no node attribute {name!r}. {known}.")
    return Column(name, cells if len(node) == len(cells) else cells[node], node, net.ids)


def _computed(net: Network, node: Ints, values: Any, name: str) -> list[Column]:
    if isinstance(values, list | tuple):
        values = pd.Series(values)
    elif np.ndim(values) == 0:
        values = np.full(net.n, values)
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "biufO":
        return [Column(name, values[_rows(net, node, range(len(values)), name)], node, net.ids)]
    table = pd.DataFrame(values)
    rows = _rows(net, node, table.index, name)
    names = [c if isinstance(c, str) and c else f"{name}.{k}" for k, c in enumerate(table, 1)]
    return [
        Column(name if len(names) == 1 else own, cells_of(column)[rows], node, net.ids)
        for own, (_, column) in zip(names, table.items(), strict=True)
    ]


def _rows(net: Network, node: Ints, index: pd.Index | range, name: str) -> Ints:
    """Where each node's value is, among values for the whole network or for just these nodes."""
    if len(index) not in (net.n, len(node)):
        raise ModelError(
            f"The attribute {name} has {len(index):,} values, but needs one for each of "
            f"{len(node):,} nodes."
        )
    is_whole = len(index) == net.n
    if isinstance(index, range) or (isinstance(index, pd.RangeIndex) and index.start == 0):
        return node if is_whole else np.arange(len(node))  # no ids, so in order
    if not (index.is_unique and index.isin(net.ids if is_whole else net.ids[node]).all()):
        raise ModelError(
            f"The attribute {name} is indexed by other things than the nodes' ids. Index it by "
            "id, or pass its .to_numpy() in the order of the nodes."
        )
    return index.get_indexer(net.ids[node])
