"""Finding the table in a grid of cells: below any title, and under its column names."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from ergmkit.errors import DataError, listing
from ergmkit.network.columns import is_number

_ENDS = (
    ("source", "target"),
    ("from", "to"),
    ("sender", "receiver"),
    ("ego", "alter"),
    ("tail", "head"),
    ("nominator", "nominee"),
    ("respondent", "nominee"),
)
END_NAMES = [(a + tag, b + tag) for tag in ("", "_id", " id", "id") for a, b in _ENDS]
_TOTAL = re.compile(r"(?:grand )?totals?:?", re.IGNORECASE)
_TOP = 25  # a table starts within this many rows


def column_named(frame: pd.DataFrame, *names: str) -> Any:
    """The label of the first of `names` that is a column, in any case; or None."""
    labels = {str(label).strip().lower(): label for label in reversed(frame.columns)}
    return next((labels[name.lower()] for name in names if name.lower() in labels), None)


def end_columns(frame: pd.DataFrame) -> list[Any] | None:
    named = ([column_named(frame, name) for name in names] for names in END_NAMES)
    return next((ends for ends in named if None not in ends), None)


def names_ends(row: Sequence[str]) -> bool:
    return any(source in row and target in row for source, target in END_NAMES)


def from_header(grid: pd.DataFrame, is_header: Callable[[list[str]], bool]) -> pd.DataFrame | None:
    """The grid from the row whose lower-case cells `is_header` accepts.

    A row as full as the header is data and no title, unless an empty line follows it.
    """
    top = [[cell.lower() for cell in row] for row in grid.iloc[:_TOP].to_numpy().tolist()]
    filled = [sum(map(bool, row)) for row in top]
    for k, row in enumerate(top):
        apart = k > 0 and grid.index[k] - grid.index[k - 1] > 1
        is_sure = row[0] == "id" or names_ends(row)  # then "name, value" lines are a title too
        if is_header(row) and (apart or max(filled[:k], default=0) < max(filled[k], 3 * is_sure)):
            return grid.iloc[k:]
    return None


def below_title(grid: pd.DataFrame) -> pd.DataFrame:
    """The grid without the lines of prose above it."""
    top = grid.iloc[:_TOP].to_numpy().tolist()
    filled = [[cell for cell in row if cell] for row in top]
    widest = max(map(len, filled), default=0)
    for k, cells in enumerate(filled):
        if 2 * len(cells) > widest or any(map(is_number, cells[:1])) or not top[k][0]:
            return grid.iloc[k:]
    return grid


def with_header(grid: pd.DataFrame, what: str) -> pd.DataFrame:
    """The rows under the first, which names the columns."""
    if grid.empty:
        return grid
    names, body = grid.iloc[0].tolist(), grid.iloc[1:]
    kept = []
    for place, name in enumerate(names):
        lines = body.index[:0] if name else body.index[body.iloc[:, place] != ""]
        if len(lines) and place > 0:
            raise DataError(
                f"{what}, line {lines[0]}: column {place + 1} has a value but no name in line "
                f"{grid.index[0]}. Name it, or put quotes around text that holds the separator."
            )
        if name or len(lines):
            kept.append(place)
    return without_total(body.iloc[:, kept].set_axis([names[k] for k in kept], axis=1), what)


def without_total(body: pd.DataFrame, what: str) -> pd.DataFrame:
    """Refuse a closing row of totals, which would pass for a node."""
    if len(body) < 2 or body.attrs.get("has_no_total"):
        return body
    for place, cell in enumerate(body.iloc[-1].tolist()):
        if _TOTAL.fullmatch(cell) and (body.iloc[:, place] == cell).sum() == 1:
            raise DataError(f"{what}, line {body.index[-1]} is a row of totals. Delete it.")
    return body


def require_distinct(frame: pd.DataFrame, what: str) -> pd.DataFrame:
    if frame.columns.has_duplicates:
        repeated = listing(map(repr, frame.columns[frame.columns.duplicated()]))
        raise DataError(f"{what} has several columns called {repeated}. Rename them.")
    return frame
