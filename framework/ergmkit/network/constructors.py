"""Networks from tables and from adjacency matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.errors import DataError, listing
from ergmkit.network import assembly, matrices, tables
from ergmkit.network.columns import BLANKS, Sets, as_numbers, lookalikes
from ergmkit.network.headers import column_named
from ergmkit.network.ids import as_index, checked_ids, ids_named, integer_id, locate, texts
from ergmkit.network.matrices import Matrix
from ergmkit.network.network import Network
from ergmkit.network.notices import notify
from ergmkit.network.selection import Selection, as_flags
from ergmkit.network.tables import Table
from ergmkit.network.unidentified import unidentified_rows, unidentified_table, with_unidentified
from ergmkit.network.values import Coding, Values


@dataclass(frozen=True)
class Settings:
    """`Options`, with their defaults."""

    directed: bool | None = None
    nonrespondents: Selection | None = None
    missing: Table | None = None
    unidentified: Table | None = None
    bipartite: str | bool | None = None
    covariates: Mapping[str, Any] | None = None
    sets: Sets = ()
    value: str | None = None
    tie_values: Values | None = None
    unknown_values: Values | None = None

    @staticmethod
    def of(options: Mapping[str, Any]) -> Settings:
        known = [field.name for field in fields(Settings)]
        if odd := [name for name in options if name not in known]:
            raise DataError(f"There is no option {listing(odd)}. The options are {listing(known)}.")
        given = {name: value for name, value in options.items() if value is not None}
        spent = {name: list(value) for name, value in given.items() if isinstance(value, Iterator)}
        return Settings(**{**given, **spent})

    @property
    def coding(self) -> Coding:
        return Coding(self.tie_values, self.unknown_values)

    def empty_network(self, nodes: pd.DataFrame) -> Network:
        mode = "mode" if self.bipartite is True else self.bipartite or None
        return assembly.empty_network(nodes, self.directed, mode)

    def complete(self, net: Network, listed: Ints | None = None) -> Network:
        """Add what was stated besides the nodes and the `listed` ties (by default, its own)."""
        listed, rows = net.ties if listed is None else listed, []
        if self.unidentified is not None:
            rows = unidentified_rows(net, unidentified_table(self.unidentified))
        spoke = np.concatenate([np.empty(0, int), *(row.sources for row in rows)])
        net = assembly.with_nonrespondents(net, self.nonrespondents, spoke)
        if self.missing is not None:
            table = tables.dyad_table(self.missing, "`missing`", net.ids, ("missing",))
            net = assembly.with_unknown_pairs(net, dyad_positions(net, table, "`missing`"))
        return matrices.with_covariates(with_unidentified(net, rows, listed), self.covariates)


def dyad_positions(net: Network, table: pd.DataFrame, what: str) -> Ints:
    if (blank := _blank(table.iloc[:, 0]) | _blank(table.iloc[:, 1])).any():
        raise DataError(
            f"{what} lacks a source or a target in row {listing(table.index[blank])}. Fill it in "
            "or delete the row."
        )
    return np.column_stack([locate(net.ids, table.iloc[:, end], what) for end in (0, 1)])


def _blank(cells: pd.Series) -> Any:
    return (cells.isna() | cells.isin([""])).to_numpy()


def from_tables(ties: Table, nodes: Table | None, settings: Settings) -> Network:
    frame = None if nodes is None else tables.node_table(nodes, settings.sets)
    table = tables.dyad_table(ties, "`ties`", None if frame is None else frame.index)
    what = str(ties) if tables.is_path(ties) else "`ties`"
    return settings.complete(listed_network(table, frame, settings, what))


def listed_network(
    table: pd.DataFrame, nodes: pd.DataFrame | None, settings: Settings, what: str
) -> Network:
    """The network of a `dyad_table`, in which a node without ties may have a row to itself."""
    if nodes is None:
        nodes = _nodes_mentioned(table, settings, what)
    kind = column_named(table.iloc[:, 2:], "type")  # as Gephi writes it
    if kind is not None and len(kinds := set(texts(table[kind].unique()).str.lower())) == 1:
        if settings.directed is None and kinds == {"undirected"}:
            settings = replace(settings, directed=False)
        table = table.drop(columns=kind)
    net = settings.empty_network(nodes)
    alone = _blank(table.iloc[:, 1]) & ~_blank(table.iloc[:, 0])
    if (
        alone.any()
        and not alone.all()
        and not table.iloc[alone, 0].isin(table.iloc[~alone, 0]).any()
    ):
        locate(net.ids, table.iloc[alone, 0], what)
        table = table[~alone]
    values = edge_values(table.iloc[:, 2:], settings.value, what)
    return with_valued_pairs(net, dyad_positions(net, table, what), values, settings.coding, what)


def _nodes_mentioned(ties: pd.DataFrame, settings: Settings, what: str) -> pd.DataFrame:
    lists = [ties]
    if settings.missing is not None:
        lists.append(tables.dyad_table(settings.missing, "`missing`", None, ("missing",)))
    ends = [table.iloc[:, end] for table in lists for end in (0, 1)]
    columns: list[Iterable[Any]] = [cells[~_blank(cells)] for cells in ends]
    if settings.unidentified is not None:
        columns.append(unidentified_table(settings.unidentified).iloc[:, 0])
    absent = settings.nonrespondents
    if absent is not None and not isinstance(absent, str) and as_index(absent).dtype.kind != "b":
        columns.append(absent)
    ids = checked_ids(ids_named(*columns))
    if ids.dtype.kind not in "iu":
        _require_plausible(ids, what)
    if settings.bipartite is not True:
        return pd.DataFrame(index=ids)
    mode = np.ones(len(ids), int)
    mode[locate(ids, columns[1], what)] = 2
    return pd.DataFrame({"mode": mode}, ids)


def _require_plausible(ids: pd.Index, what: str) -> None:
    """Without a table of nodes, a stray cell would pass for a node."""
    words = [word for word in ids if not word.isdecimal() and integer_id(word) is None]
    stray = words if 2 * len(words) < len(ids) else [word for word in words if word in BLANKS]
    if doubtful := listing(map(repr, stray), 5) or lookalikes(words):
        raise DataError(
            f"{what} holds {doubtful} among its ids. Correct that or, if each is a node, give the "
            "table of nodes too."
        )


def edge_values(attributes: pd.DataFrame, chosen: str | None, what: str) -> Floats:
    """The value of each listed pair: its weight, NaN if its "na" is true, or else 1."""
    flag = column_named(attributes, "na", ".na")
    name = _value_column(attributes.drop(columns=[] if flag is None else flag), chosen, what)
    values = np.ones(len(attributes))
    if name is not None:
        comma = attributes.attrs.get("decimal_comma", False)
        values = as_numbers(attributes[name], f"The column {name!r} of {what}", comma)
    unknown = np.zeros(len(values), bool) if flag is None else as_flags(attributes[flag])
    if blank := int((np.isnan(values) & ~unknown).sum()):
        notify(f"{what} has no {name} for {blank:,} of its pairs. They are read as unknown dyads.")
    return np.where(unknown, np.nan, values)


def _value_column(attributes: pd.DataFrame, chosen: str | None, what: str) -> Any:
    if chosen is not None:
        if (name := column_named(attributes, chosen)) is None:
            raise DataError(
                f"`value` is {chosen!r}, but {what} has {listing(attributes) or 'none'}."
            )
        return name
    name = column_named(attributes, "weight", "value", "tie")
    others = [label for label in attributes if label != name and str(label).lower() != "id"]
    if name is None and others == [2]:  # rows of (source, target, weight)
        return 2
    for label in others if name is None else ():
        numbers = pd.to_numeric(attributes[label], errors="coerce")
        if numbers.notna().all() and (numbers <= 0).any():
            raise DataError(
                f"The column {label!r} of {what} holds zeros or negative numbers, so some rows may "
                f"not be ties. Pass value={label!r} if it says which are, or else remove it."
            )
    if others and len(attributes):
        notify(f"Every pair in {what} is read, whatever its {listing(others)}. That is not kept.")
    return name


def with_valued_pairs(
    net: Network, pairs: Ints, values: Floats, coding: Coding, what: str
) -> Network:
    tied, unknown = coding.of_listed(values, what)
    return assembly.with_unknown_pairs(assembly.with_listed_ties(net, pairs[tied]), pairs[unknown])


def from_adjacency(matrix: Any, nodes: Table | None, settings: Settings) -> Network:
    frame = None if nodes is None else tables.node_table(nodes, settings.sets)
    what = str(matrix) if tables.is_path(matrix) else "The matrix"
    return settings.complete(
        matrix_network(matrices.as_matrix(matrix, what), frame, settings, what)
    )


def matrix_network(
    matrix: Matrix, nodes: pd.DataFrame | None, settings: Settings, what: str, first_id: int = 0
) -> Network:
    """Without labels or `nodes`, the nodes are numbered from `first_id`."""
    if nodes is None:
        nodes = (
            _two_modes(matrix, first_id)
            if settings.bipartite
            else _one_mode(matrix, what, first_id)
        )
    return matrices.with_adjacency(settings.empty_network(nodes), matrix, settings.coding, what)


def _one_mode(matrix: Matrix, what: str, first_id: int) -> pd.DataFrame:
    height, width = matrix.cells.shape
    if height != width:
        raise DataError(
            f"{what} is {height} × {width}, not square. If its rows and columns are two kinds of "
            "node, pass bipartite=True."
        )
    labels = (axis for axis in (matrix.rows, matrix.columns) if matrices.is_labelled(axis))
    return pd.DataFrame(index=checked_ids(next(labels, range(first_id, first_id + height))))


def _two_modes(matrix: Matrix, first_id: int) -> pd.DataFrame:
    height, width = matrix.cells.shape
    numbers = range(first_id, first_id + height + width)
    ids = [
        *(matrix.rows if matrices.is_labelled(matrix.rows) else numbers[:height]),
        *(matrix.columns if matrices.is_labelled(matrix.columns) else numbers[height:]),
    ]
    return pd.DataFrame({"mode": np.repeat([1, 2], [height, width])}, checked_ids(ids))
