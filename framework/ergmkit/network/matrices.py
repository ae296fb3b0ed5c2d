"""Adjacency matrices and dyadic covariates, aligned with the nodes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.errors import DataError
from ergmkit.network import limits
from ergmkit.network.assembly import describe_pairs, with_listed_ties, with_unknown_pairs
from ergmkit.network.columns import as_numbers
from ergmkit.network.dyads import dyad_keys
from ergmkit.network.ids import find, locate, texts
from ergmkit.network.integers import in_sorted
from ergmkit.network.matrix_cells import Matrix as Matrix
from ergmkit.network.matrix_cells import grid_matrix
from ergmkit.network.network import Network
from ergmkit.network.tables import filled_grid, is_path
from ergmkit.network.values import Coding


def is_sparse(matrix: object) -> bool:
    return hasattr(matrix, "tocoo")


def is_labelled(axis: pd.Index | None) -> TypeGuard[pd.Index]:
    """Whether labels are more than the numbers that pandas gives to any table."""
    return axis is not None and not (
        isinstance(axis, pd.RangeIndex) and axis.equals(pd.RangeIndex(len(axis)))
    )


def as_matrix(matrix: Any, what: str) -> Matrix:
    if isinstance(matrix, Matrix):
        return matrix
    if is_path(matrix):
        return grid_matrix(filled_grid(matrix, ("matrix",)), str(matrix))
    if isinstance(matrix, pd.DataFrame):
        rest = texts(matrix.columns[1:])
        if len(rest) == len(matrix) > 0 and set(texts(matrix.iloc[:, 0])) == set(rest):
            matrix = matrix.set_index(matrix.columns[0])  # as read_csv leaves row labels
        return Matrix(as_numbers(matrix, what), matrix.index, matrix.columns)
    try:
        cells = matrix if is_sparse(matrix) else _dense(matrix)
    except (TypeError, ValueError) as error:
        raise DataError(f"{what} must be a matrix of numbers: {error}.") from None
    if cells.ndim != 2:
        raise DataError(f"{what} must have rows and columns, but has the shape {cells.shape}.")
    return Matrix(cells)


def _dense(matrix: Any) -> Any:
    if isinstance(matrix, np.ma.MaskedArray):
        return np.ma.filled(matrix.astype(float), np.nan)
    cells = np.asarray(matrix)
    return cells if cells.dtype.kind in "biuf" else cells.astype(float)


def axis_positions(net: Network, matrix: Matrix, what: str) -> tuple[Ints, Ints]:
    """The node of each row and of each column."""
    rows, columns, shape = matrix.rows, matrix.columns, matrix.cells.shape
    expected = [np.arange(net.n)] * 2
    if net.mode is not None and shape != (net.n, net.n):
        expected = [np.flatnonzero(net.mode == k) for k in (0, 1)]
        if is_labelled(rows) and np.isin(find(net.ids, rows), expected[1]).all():
            expected.reverse()
    elif is_labelled(rows) and is_labelled(columns):
        columns = _unprefixed(columns, rows)
    elif is_labelled(rows) or is_labelled(columns):  # one axis's labels serve both
        rows = columns = rows if is_labelled(rows) else columns
    if shape != tuple(map(len, expected)):
        raise DataError(
            f"{what} is {shape[0]} × {shape[1]}, but the network's {net.n} nodes need "
            f"{len(expected[0])} × {len(expected[1])}."
        )
    return _aligned(net, rows, expected[0], what), _aligned(net, columns, expected[1], what)


def _aligned(net: Network, labels: pd.Index | None, expected: Ints, what: str) -> Ints:
    if labels is None:
        return expected
    if np.array_equal(np.sort(positions := find(net.ids, labels)), expected):
        return positions
    if not is_labelled(labels):
        return expected
    positions = locate(net.ids, _unprefixed(labels, net.ids[expected]), what)
    if not np.array_equal(np.sort(positions), expected):
        raise DataError(f"{what} must label each of its nodes once, in its rows and its columns.")
    return positions


def _unprefixed(labels: pd.Index, ids: pd.Index) -> pd.Index:
    """R turns the ids 1, 2 into the column names X1, X2; people into id1, id2."""
    bare = texts(labels).str.replace(r"^(?:X|V|id)(?=\d)", "", regex=True)
    return bare if set(bare) == set(texts(ids)) else labels


def as_covariate(net: Network, matrix: Any, name: str) -> Floats:
    """A nodes × nodes array, from one of that shape or mode 1 × mode 2. Labels are ids."""
    what = f"The covariate {name!r}"
    limits.require_within(
        net.n**2, limits.MOST_CELLS, f"cells of the covariate {name!r}", "Use node attributes."
    )
    table = as_matrix(matrix, what)
    rows, columns = axis_positions(net, table, what)
    cells = table.cells.toarray() if is_sparse(table.cells) else table.cells
    square = np.zeros((net.n, net.n))
    square[np.ix_(rows, columns)] = cells
    if len(rows) < net.n:
        square[np.ix_(columns, rows)] = cells.T
    square.flags.writeable = False
    return square


def with_covariates(net: Network, covariates: Mapping[str, Any] | None) -> Network:
    if covariates is None:
        return net
    if not isinstance(covariates, Mapping):
        raise DataError('`covariates` must map names to matrices, as in {"km": km}.')
    added = {name: as_covariate(net, matrix, name) for name, matrix in covariates.items()}
    return replace(net, covariates={**net.covariates, **added})


def with_adjacency(net: Network, matrix: Matrix, coding: Coding, what: str) -> Network:
    rows, columns = axis_positions(net, matrix, what)
    zero_counts = np.any(coding.of_cells(np.zeros(1), what))
    if is_sparse(matrix.cells):
        if zero_counts:
            raise DataError("0 in a sparse matrix is always the absence of a tie. Recode it.")
        entries = matrix.cells.tocoo(copy=True)
        entries.sum_duplicates()
        i, j, values = entries.row, entries.col, entries.data.astype(float)
    else:
        i, j = np.nonzero(np.ones(matrix.cells.shape, bool) if zero_counts else matrix.cells)
        values = matrix.cells[i, j].astype(float)
    pairs = np.column_stack([rows[i], columns[j]])
    is_cell = (pairs[:, 0] != pairs[:, 1]) | (values == 1)  # diagonals have codes of their own
    if coding.tie_values is not None:
        is_cell |= values != 0
    tied, unknown = (pairs[is_cell][marks] for marks in coding.of_cells(values[is_cell], what))
    if not net.directed and len(rows) == net.n:
        _require_symmetric(net, tied, what)
        _require_symmetric(net, unknown, what)
    return with_unknown_pairs(with_listed_ties(net, tied), unknown)


def one_way(n: int, pairs: Ints) -> Ints:
    """The pairs whose reverse is not among them."""
    return pairs[~in_sorted(np.sort(dyad_keys(n, pairs[:, ::-1])), dyad_keys(n, pairs))]


def _require_symmetric(net: Network, pairs: Ints, what: str) -> None:
    if len(lone := one_way(net.n, pairs)):
        raise DataError(
            f"{what} is not symmetric, at {describe_pairs(net, lone)}. Read it with "
            "directed=True, or make it symmetric first, as with np.fmax(m, m.T)."
        )


def adjacency(net: Network) -> Floats:
    limits.require_within(net.n**2, limits.MOST_CELLS, "cells of a matrix", "Use a list of ties.")
    cells = np.zeros((net.n, net.n))
    cells[net.ties[:, 0], net.ties[:, 1]] = 1
    if not net.directed:
        cells[net.ties[:, 1], net.ties[:, 0]] = 1
    for tail in np.flatnonzero(net.unknown.row_sizes()).tolist():
        cells[tail, net.unknown.row(tail)] = np.nan
    return cells
