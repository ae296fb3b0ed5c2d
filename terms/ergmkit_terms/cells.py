"""Tables of level × level, and R's ways of selecting their cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
import pandas as pd

from ergmkit.plugin import (
    BoundTerm,
    Floats,
    Ints,
    Levels,
    ModelError,
    label,
    positions,
    require_few_statistics,
)
from ergmkit_terms import LIBRARY


def table_term(
    names: Sequence[str],
    row: Ints,
    column: Ints,
    stat: Ints,
    *,
    weight: Floats | None = None,
    both_ways: bool = False,
) -> BoundTerm:
    """A tie adds 1, or a `weight`, to `stat[row[tail], column[head]]`. Codes of -1 add nothing."""
    row, column = row.astype(np.int64) + 1, column + 1
    kernel = LIBRARY.kernel(
        "mixing_table",
        n_columns=stat.shape[1] + 1,
        both_ways=both_ways,
        is_weighted=weight is not None,
        row=row,
        column=column,
        stat=_bordered(stat, -1),
        weight=[] if weight is None else _bordered(weight, 0),
    )
    types = row * (stat.shape[1] + 1) + column
    return BoundTerm(tuple(names), kernel, independent=True, node_types=types)


def _bordered(table: Ints | Floats, value: int) -> Ints | Floats:
    """With a first row and column for the nodes that are in no level."""
    larger = np.full((table.shape[0] + 1, table.shape[1] + 1), value, table.dtype)
    larger[1:, 1:] = table
    return larger


@dataclass(frozen=True)
class LazyNames(Sequence[str]):
    """Names made on demand, so that a selection from millions of cells spells out only its own."""

    count_: int
    name: Callable[[int], str]

    def __len__(self) -> int:
        return self.count_

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        picked = range(self.count_)[index]
        return self.name(picked) if isinstance(picked, int) else [self.name(k) for k in picked]


def select_listed(levels: Levels, count: int, name: Callable[[int], str]) -> tuple[Ints, list[str]]:
    """For each of a list of cells its statistic, or -1, and the statistics' names."""
    picked = positions(levels, LazyNames(count, name))
    require_few_statistics(len(picked))
    if (picked < 0).any():
        example = f" Cells have names like {name(0)!r}." if count else ""
        raise ModelError(f"{levels!r} names a cell that the table lacks.{example}")
    stat = np.full(count, -1, np.int32)
    stat[picked] = np.arange(len(picked))
    return stat, [name(k) for k in picked.tolist()]


def select_cells(
    levels2: Levels, shape: tuple[int, int], symmetric: bool, name: Callable[[int, int], str]
) -> tuple[Ints, list[str]]:
    """Each cell's statistic, or -1, and the statistics' names. R lists cells column by column."""
    columns, rows = np.nonzero(np.tri(*shape, dtype=bool) if symmetric else np.ones(shape[::-1]))
    cells = LazyNames(len(rows), lambda k: name(rows[k], columns[k]))
    stat = np.full(shape, -1, np.int32)
    matrix = np.asarray(levels2, object) if isinstance(levels2, list | np.ndarray) else np.empty(0)
    if matrix.ndim == 2 and any(isinstance(cell, str) for cell in matrix.flat):
        stat[rows, columns], names = _grouped(_fitted(matrix, shape)[rows, columns], cells)
    else:
        if matrix.ndim == 2:
            levels2 = _marked(np.array(matrix.tolist()), shape, symmetric)[rows, columns]
        stat[rows, columns], names = select_listed(levels2, len(cells), cells.name)
    return (np.maximum(stat, stat.T) if symmetric else stat), names


def _fitted(matrix: Any, shape: tuple[int, int]) -> Any:
    if matrix.shape != shape:
        raise ModelError(
            f"`levels2` is a {matrix.shape[0]}×{matrix.shape[1]} matrix. Give one of "
            f"{shape[0]}×{shape[1]}, like the table of levels."
        )
    return matrix


def _marked(matrix: Any, shape: tuple[int, int], symmetric: bool) -> Any:
    """A mask of cells, from a mask or from rows of (row, column) counted from 1."""
    if matrix.dtype == bool:
        marked = _fitted(matrix, shape)
    elif matrix.shape[1] == 2 and all(
        np.isin(matrix[:, k], np.arange(shape[k]) + 1).all() for k in (0, 1)
    ):
        marked = np.zeros(shape, bool)
        marked[tuple(matrix.T.astype(int) - 1)] = True
    else:
        raise ModelError(
            "A matrix in `levels2` holds TRUE and FALSE, names of groups, or two columns that give "
            f"rows from 1 to {shape[0]} and columns from 1 to {shape[1]}."
        )
    return marked | marked.T if symmetric else marked


def _grouped(groups: Any, cells: Sequence[str]) -> tuple[list[int], list[str]]:
    """Cells with the same name share a statistic; "" leaves a cell to itself, and NA drops it."""
    given = [None if pd.isna(group) else label(group) for group in groups]
    names = sorted({group for group in given if group})
    place = {group: k for k, group in enumerate(names)}
    require_few_statistics(len(names) + given.count(""))
    stat = []
    for k, group in enumerate(given):
        if group == "":
            names.append(cells[k])
        stat.append(-1 if group is None else place.get(group, len(names) - 1))
    return stat, names
