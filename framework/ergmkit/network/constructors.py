"""Networks from tables and from adjacency matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.errors import DataError, listing
from ergmkit.network import assembly, matrices, tables
from ergmkit.network.columns import Sets, typed_column
from ergmkit.network.ids import checked_ids, ids_named, locate
from ergmkit.network.network import Network
from ergmkit.network.notices import notify
from ergmkit.network.tables import Table
from ergmkit.network.unidentified import unidentified_rows, with_unidentified
from ergmkit.network.values import Coding, Values


@dataclass(frozen=True)
class Settings:
    """`Options`, with their defaults."""

    directed: bool | None = None
    nonrespondents: Iterable[Any] | None = None
    missing: Table | None = None
    unidentified: Table | None = None
    bipartite: str | bool | None = None
    covariates: Mapping[str, Any] | None = None
    sets: Sets = ()
    tie_values: Values | None = None
    unknown_values: Values | None = None

    @staticmethod
    def of(options: Mapping[str, Any]) -> Settings:
        known = [field.name for field in fields(Settings)]
        if odd := [name for name in options if name not in known]:
            raise DataError(f"There is no option {listing(odd)}. The options are {listing(known)}.")
        spent = {
            name: list(value) for name, value in options.items() if isinstance(value, Iterator)
        }
        return Settings(**{**options, **spent})

    @property
    def coding(self) -> Coding:
        return Coding(self.tie_values, self.unknown_values)

    def empty_network(self, nodes: pd.DataFrame) -> Network:
        mode = "mode" if self.bipartite is True else self.bipartite or None
        return assembly.empty_network(nodes, self.directed, mode)

    def complete(self, net: Network) -> Network:
        """Add what was stated besides the nodes and ties."""
        listed = net.ties
        net = assembly.with_nonrespondents(net, self.nonrespondents)
        if self.missing is not None:
            table = tables.dyad_table(self.missing, "`missing`", net.ids)
            net = assembly.with_unknown_pairs(net, _positions(net, table, "`missing`"))
        if self.unidentified is not None:
            table = tables.as_frame(self.unidentified, "`unidentified`")
            if tables.is_path(self.unidentified):
                typed = [name for name in table if name != tables.column_named(table, "source")]
                table = table.assign(**{str(name): typed_column(table[name]) for name in typed})
            net = with_unidentified(net, unidentified_rows(net, table), listed)
        return matrices.with_covariates(net, self.covariates)


def _positions(net: Network, table: pd.DataFrame, what: str) -> Ints:
    return np.column_stack([locate(net.ids, table.iloc[:, end], what) for end in (0, 1)])


def from_tables(ties: Table, nodes: Table | None, settings: Settings) -> Network:
    frame = None if nodes is None else tables.node_table(nodes, settings.sets)
    table = tables.dyad_table(ties, "`ties`", None if frame is None else frame.index)
    if frame is None:
        frame = pd.DataFrame(index=checked_ids(_ids_mentioned(table, settings)))
    net = settings.empty_network(frame)
    pairs, values = _positions(net, table, "`ties`"), _tie_values(table)
    return settings.complete(with_valued_pairs(net, pairs, values, settings.coding, "`ties`"))


def _ids_mentioned(ties: pd.DataFrame, settings: Settings) -> pd.Index:
    lists = [ties]
    if settings.missing is not None:
        lists.append(tables.dyad_table(settings.missing, "`missing`", None))
    columns: list[Iterable[Any]] = [table.iloc[:, end] for table in lists for end in (0, 1)]
    if settings.nonrespondents is not None:
        columns.append(settings.nonrespondents)
    return ids_named(*columns)


def _tie_values(table: pd.DataFrame) -> Floats:
    extra = table.iloc[:, 2:]
    name = tables.column_named(extra, "weight", "value")
    if unused := [label for label in extra.columns if label != name]:
        notify(f"The columns {listing(unused)} of `ties` are not kept.")
    if name is None:
        return np.ones(len(table))
    return pd.to_numeric(extra[name]).to_numpy(float, na_value=np.nan)


def with_valued_pairs(
    net: Network, pairs: Ints, values: Floats, coding: Coding, what: str
) -> Network:
    tied, unknown = coding.of_listed(values, what)
    return assembly.with_unknown_pairs(assembly.with_listed_ties(net, pairs[tied]), pairs[unknown])


def from_adjacency(
    matrix: Any, nodes: Table | None, settings: Settings, what: str = "The matrix"
) -> Network:
    table = matrices.as_matrix(matrix, what)
    if nodes is not None:
        frame = tables.node_table(nodes, settings.sets)
    else:
        frame = _two_modes(table) if settings.bipartite else _one_mode(table, what)
    net = matrices.with_adjacency(settings.empty_network(frame), table, settings.coding, what)
    return settings.complete(net)


def _one_mode(matrix: Any, what: str) -> pd.DataFrame:
    height, width = matrix.shape
    if height != width:
        raise DataError(
            f"{what} is {height} × {width}, not square. If its rows and columns are two kinds of "
            "node, pass bipartite=True."
        )
    labels = (axis for axis in matrices.axis_labels(matrix) if axis is not None)
    return pd.DataFrame(index=checked_ids(next(labels, range(height))))


def _two_modes(matrix: Any) -> pd.DataFrame:
    height, width = matrix.shape
    rows, columns = matrices.axis_labels(matrix)
    ids = [
        *(range(height) if rows is None else rows),
        *(range(height, height + width) if columns is None else columns),
    ]
    return pd.DataFrame({"mode": np.repeat([1, 2], [height, width])}, checked_ids(ids))
