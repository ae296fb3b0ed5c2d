"""A matrix in a grid of text cells, which may label its rows, its columns, both or neither."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.errors import DataError
from ergmkit.network import headers
from ergmkit.network.columns import BLANKS, as_numbers, is_number
from ergmkit.network.ids import typed_ids


@dataclass(frozen=True, eq=False)
class Matrix:
    """Dense or sparse cells, with the ids of the rows and columns where they are known."""

    cells: Any
    rows: pd.Index | None = None
    columns: pd.Index | None = None
    is_undirected: bool = False  # these two are what its file says of it
    is_two_mode: bool = False


def axis_ids(labels: list[str] | None) -> pd.Index | None:
    return None if labels is None else typed_ids(labels)


def _is_label(cell: str) -> bool:
    number = is_number(cell.replace(",", "."))
    return not (number or cell in BLANKS or cell.lower() in ("true", "false"))


def _distinct(cells: Sequence[str]) -> bool:
    return all(cells) and len(set(cells)) == len(cells)


def _are_labels(cells: Sequence[str]) -> bool:
    return _distinct(cells) and 2 * sum(map(_is_label, cells)) > len(cells)


def _labels_both(top: list[str], side: list[str]) -> bool:
    corner, columns, rows = top[0], top[1:], side[1:]
    if not _distinct(columns) or (corner and not _is_label(corner)):
        return False
    if set(rows) == set(columns):
        return True
    if {*rows, *columns} <= {"0", "1"} | BLANKS:
        return False
    return not corner or len(rows) == len(columns) or (_are_labels(rows) and _are_labels(columns))


def split_labels(grid: pd.DataFrame) -> tuple[list[str] | None, list[str] | None, pd.DataFrame]:
    """The labels of the rows, those of the columns, and the cells."""
    top, side = grid.iloc[0].tolist(), grid.iloc[:, 0].tolist()
    if len(top) > 1 and len(side) > 1 and _distinct(side[1:]):
        if _labels_both(top, side):
            return side[1:], top[1:], grid.iloc[1:, 1:]
        if not top[-1] and _distinct(top[:-1]) and len(top) == len(side):  # as R's write.table
            return side[1:], top[:-1], grid.iloc[1:, 1:]
    if _distinct(top) and (_are_labels(top) or (len(side) == len(top) + 1 and len(top) > 2)):
        return None, top, grid.iloc[1:]
    if _distinct(side) and (_are_labels(side) or (len(top) == len(side) + 1 and len(side) > 2)):
        return side, None, grid.iloc[:, 1:]
    return None, None, grid


def matrix_grid(grid: pd.DataFrame, what: str) -> pd.DataFrame:
    """The grid without a title above the matrix or remarks beside it."""
    table = headers.below_title(grid)
    if "1" in grid.iloc[: len(grid) - len(table), 1:].to_numpy():  # a sparse row, and no title
        table = grid
    table = headers.without_total(table, what)
    return next(
        (found for place in (0, -1) if (found := _by_labels(table, place)) is not None), table
    )


def _by_labels(table: pd.DataFrame, place: int) -> pd.DataFrame | None:
    """The column at `place`, if it labels the rows, and the columns of the same labels."""
    names, place = table.iloc[0].tolist(), place % table.shape[1]
    labels = {label.casefold(): label for label in table.iloc[1:, place]}
    own = [k for k, name in enumerate(names) if name.casefold() in labels and k != place]
    others = sorted(set(range(len(names))) - {place, *own})
    if not len(own) == len(labels) == len(table) - 1 > 2 or is_number(names[place]):
        return None
    remarks = [[cell for cell in table.iloc[1:, k] if cell] for k in others]
    if not all(cells and all(map(_is_label, cells)) for cells in remarks):
        return None
    square = table.iloc[:, [place, *own]].copy()
    square.iloc[0] = ["", *(labels[names[k].casefold()] for k in own)]
    return square


def grid_matrix(grid: pd.DataFrame, what: str, has_labels: bool = True) -> Matrix:
    """Empty cells are zeros in a matrix that has no others, and else unknown."""
    rows, columns, body = (
        split_labels(matrix_grid(grid, what)) if has_labels else (None, None, grid)
    )
    text = body.to_numpy()
    cells = as_numbers(text, what, grid.attrs.get("decimal_comma", False))
    empty = text == ""
    if not (cells == 0).any():
        cells[empty] = 0
    elif len(cells) == cells.shape[1] > 2:
        above = np.triu(np.ones(cells.shape, bool), 1)
        if empty[above].all() or empty[above.T].all():
            raise DataError(f"{what} fills only one triangle of the matrix. Fill in the other too.")
    return Matrix(cells, axis_ids(rows), axis_ids(columns))
