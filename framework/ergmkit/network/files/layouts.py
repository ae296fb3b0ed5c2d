"""Telling the format of a file from its name and contents."""

from __future__ import annotations

import re
from pathlib import Path

import pandas as pd

from ergmkit.errors import DataError, listing
from ergmkit.network import headers
from ergmkit.network.columns import BLANKS, is_number
from ergmkit.network.matrix_cells import matrix_grid, split_labels
from ergmkit.network.sheets import stems

FORMATS = ("tables", "edges", "matrix", "nominations", "graphml", "gml", "pajek", "dl", "siena")
BY_SUFFIX = {".graphml": "graphml", ".gml": "gml", ".net": "pajek", ".paj": "pajek", ".dl": "dl"}
_OPENINGS = {
    "graphml": r"<\?xml|<graphml",
    "gml": r"(?:(?:Creator|Version) .*\s+)*graph\s*\[",
    "pajek": r"(?i)(?:%.*\s+)*\*(?:vertices|network)",
    "dl": r"(?i)dl[\s,]+(?:n[rcm]?\b|format)",
}
_NOMINATION = re.compile(r"nomin|friend|alter|choice|named|partner|contact")


def require_format(layout: str) -> str:
    if layout not in FORMATS:
        raise DataError(f"There is no format {layout!r}. The formats are {listing(FORMATS)}.")
    return layout


def file_format(file: Path) -> str | None:
    """None stands for a table of some layout."""
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        head = stream.read(20_000).lstrip()
    found = (name for name, opening in _OPENINGS.items() if re.match(opening, head))
    return next(found, BY_SUFFIX.get(file.suffix.lower()))


def table_format(grid: pd.DataFrame, what: str, is_two_mode: bool) -> str:
    if headers.from_header(grid, headers.names_ends) is not None:
        return "edges"
    if _is_matrix(grid, what, is_two_mode):
        return "matrix"
    table = headers.from_header(grid, lambda row: "id" in row)
    table = headers.below_title(grid) if table is None else table
    names = [name for name in table.iloc[0] if name]
    numbered = stems(names)
    is_pair = any(len(own) == 2 and own == names[:2] for own in numbered.values())  # node1, node2
    if not is_pair and any(map(_NOMINATION.search, numbered)):
        return "nominations"
    if "id" in map(str.lower, names):
        raise DataError(
            f"{what} has the columns {listing(names)}, so it describes nodes and not ties. Pass it "
            'as nodes= with the file of ties. If it holds nominations, use format="nominations".'
        )
    if len(names) <= 3 and table.shape[1] <= 3 + (not table.iloc[0, 0]):
        return "edges"
    raise DataError(
        f"{what} has {len(table)} rows of {table.shape[1]} cells, starting {listing(names, 5)}: "
        "neither a square matrix nor columns called source and target. Say what it is, with "
        'format="edges", "nominations" or "matrix", and bipartite=True for two kinds of node.'
    )


def _is_matrix(grid: pd.DataFrame, what: str, is_two_mode: bool) -> bool:
    rows, columns, body = split_labels(matrix_grid(grid, what))
    if rows is not None and columns is not None and set(rows) == set(columns):
        return True
    words = [cell.lower() for cell in body.to_numpy()[:200].ravel() if cell not in BLANKS]
    is_square = len(body) == body.shape[1] > 0
    if columns and any(map(_NOMINATION.search, stems(columns))):
        return False
    binary = sum(word in ("0", "1", "0.0", "1.0", "true", "false") for word in words)
    if binary == len(words):
        return is_square or is_two_mode or len(body) > 2
    is_keyed = "id" in map(str.lower, [str(grid.iloc[0, 0]), *(columns or ())])
    is_coded = 2 * binary > len(words) or (all(map(is_number, words)) and "0" in words)
    is_wide = body.shape[1] > 3 or (columns is None and set(body.to_numpy().diagonal()) == {"0"})
    return (is_square or is_two_mode) and is_wide and is_coded and not is_keyed
