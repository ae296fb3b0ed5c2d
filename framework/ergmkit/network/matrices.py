"""Adjacency matrices and dyadic covariates, aligned with the nodes."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.errors import DataError
from ergmkit.network import limits
from ergmkit.network.assembly import describe_pairs, with_listed_ties, with_unknown_pairs
from ergmkit.network.dyads import dyad_keys, key_pairs
from ergmkit.network.grid import read_grid
from ergmkit.network.ids import find, locate, texts
from ergmkit.network.network import Network
from ergmkit.network.values import Coding


def is_sparse(matrix: object) -> bool:
    return hasattr(matrix, "tocoo")


def as_matrix(matrix: Any, what: str) -> Any:
    """A sparse matrix as it is, or else a DataFrame of floats. Unlabelled axes are ranges."""
    if isinstance(matrix, str | os.PathLike):
        matrix = read_grid(matrix).to_numpy()
    if is_sparse(matrix) and matrix.ndim == 2:
        return matrix
    try:
        if isinstance(matrix, pd.DataFrame):
            return pd.DataFrame(
                matrix.to_numpy(float, na_value=np.nan), matrix.index, matrix.columns
            )
        cells = np.ma.filled(np.ma.asarray(matrix, float), np.nan)
    except (TypeError, ValueError) as error:
        raise DataError(f"{what} must be a matrix of numbers: {error}.") from None
    if cells.ndim != 2:
        raise DataError(f"{what} must have rows and columns, but has the shape {cells.shape}.")
    return pd.DataFrame(cells, copy=False)


def axis_labels(matrix: Any) -> tuple[pd.Index | None, pd.Index | None]:
    """The labels of the rows and of the columns, where they have any."""
    if is_sparse(matrix):
        return None, None
    rows, columns = (
        None if isinstance(axis, pd.RangeIndex) and axis.start == 0 else axis
        for axis in (matrix.index, matrix.columns)
    )
    return rows, columns


def axis_positions(net: Network, matrix: Any, what: str) -> tuple[Ints, Ints]:
    """The node of each row and of each column."""
    rows, columns = axis_labels(matrix)
    if matrix.shape == (net.n, net.n):
        expected = [np.arange(net.n)] * 2
        rows, columns = _shared_labels(rows, columns)
    elif net.mode is not None:
        expected = [np.flatnonzero(net.mode == k) for k in (0, 1)]
    else:
        expected = [np.arange(net.n)] * 2
    if net.mode is not None and rows is not None and len(rows) < net.n:
        first = find(net.ids, rows[:1])
        expected = expected[::-1] if len(first) and first[0] in expected[1] else expected
    if matrix.shape != tuple(map(len, expected)):
        raise DataError(
            f"{what} is {matrix.shape[0]} × {matrix.shape[1]}, but the network's {net.n} nodes "
            f"need {len(expected[0])} × {len(expected[1])}."
        )
    found = []
    for labels, positions in zip((rows, columns), expected, strict=True):
        found.append(positions if labels is None else locate(net.ids, labels, what))
        if not np.array_equal(np.sort(found[-1]), positions):
            raise DataError(f"{what} must label each node of a mode once in its rows and columns.")
    return found[0], found[1]


def _shared_labels(
    rows: pd.Index | None, columns: pd.Index | None
) -> tuple[pd.Index | None, pd.Index | None]:
    if rows is None or columns is None:
        labels = columns if rows is None else rows
        return labels, labels
    return rows, unmangled(columns, rows)


def unmangled(columns: pd.Index, rows: pd.Index) -> pd.Index:
    """R writes the columns of the rows 1, 2 as X1, X2 or V1, V2."""
    written = texts(rows)
    same = any(texts(columns).equals(prefix + written) for prefix in "XV")
    return rows if same else columns


def as_covariate(net: Network, matrix: Any, name: str) -> Floats:
    """A nodes × nodes array, from one of that shape or mode 1 × mode 2. Labels are ids."""
    what = f"The covariate {name!r}"
    table = as_matrix(matrix, what)
    rows, columns = axis_positions(net, table, what)
    limits.require_within(
        net.n**2, limits.MOST_CELLS, f"cells of the covariate {name!r}", "Use node attributes."
    )
    cells = table.toarray() if is_sparse(table) else table.to_numpy()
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


def with_adjacency(net: Network, matrix: Any, coding: Coding, what: str) -> Network:
    """The ties and unknown dyads of a matrix from `as_matrix`."""
    rows, columns = axis_positions(net, matrix, what)
    if np.any(coding.of_cells(np.zeros(1), what)):
        raise DataError("0 in a matrix is the absence of a tie. Recode the matrix to change that.")
    if is_sparse(matrix):
        entries = matrix.tocoo(copy=True)
        entries.sum_duplicates()
        i, j, values = entries.row, entries.col, entries.data.astype(float)
    else:
        i, j = np.nonzero(cells := matrix.to_numpy())
        values = cells[i, j]
    pairs = np.column_stack([rows[i], columns[j]])
    on_diagonal = pairs[:, 0] == pairs[:, 1]
    if coding.tie_values is None:  # a diagonal is often filled with a code of its own
        values = np.where(on_diagonal & (values != 1), 0, values)
    tied, unknown = coding.of_cells(values, what)
    if not net.directed and len(rows) == net.n:
        _require_symmetric(net, pairs[tied], pairs[unknown], what)
    return with_unknown_pairs(with_listed_ties(net, pairs[tied]), pairs[unknown])


def _require_symmetric(net: Network, tied: Ints, unknown: Ints, what: str) -> None:
    for pairs in (tied, unknown):
        lone = np.setdiff1d(dyad_keys(net.n, pairs), dyad_keys(net.n, pairs[:, ::-1]))
        if len(lone):
            raise DataError(
                f"{what} is not symmetric, at {describe_pairs(net, key_pairs(net.n, lone))}. "
                "Read it with directed=True, or make it symmetric first, as with np.fmax(m, m.T)."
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
