"""The layouts of a nomination sheet: a row for each respondent, or one for each nomination."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.errors import DataError, listing
from ergmkit.network import headers, tables
from ergmkit.network.columns import BLANKS, Sets, is_number
from ergmkit.network.ids import find, id_text, texts
from ergmkit.network.notices import notify
from ergmkit.network.tables import Table

Names = str | Iterable[str]
Lists = Mapping[Any, Names] | Names | None
SHEETS = ("nominations", *tables.TIE_SHEETS)
_NUMBERED = re.compile(r"(.*?)[\W_]*\d+")
_ONLY = "all"


@dataclass(frozen=True, eq=False)
class Sheet:
    """`entries` has a row of source, list and entry (as text) for each filled cell."""

    nodes: pd.DataFrame
    respondents: pd.Index
    entries: pd.DataFrame
    levels: tuple[Any, ...]
    is_wide: bool


def read_sheet(
    roster: Table, sheet: Table | None, lists: Lists, by: str | None, sets: Sets
) -> Sheet:
    """Without a sheet, the roster's own columns hold the nominations."""
    if by is None and isinstance(lists, Mapping):
        raise DataError('Several lists need `by`, the attribute that divides them, as in by="sex".')
    if by is not None and lists is not None and not isinstance(lists, Mapping):
        raise DataError(
            f"`lists` must map each value of {by!r} to its columns, as in {{'F': 'girl'}}."
        )
    source = roster if sheet is None else sheet
    if tables.is_path(source):
        frame = sheet_cells(tables.filled_grid(source, SHEETS), str(source))
    else:
        frame = tables.as_frame(source, "The sheet")
        frame = frame.reset_index() if frame.index.name is not None else frame
    if frame.columns.empty:
        raise DataError("The sheet is empty. It needs a column of ids and one of nominations.")
    nodes = None if sheet is None else tables.node_table(roster, sets)
    return parse_sheet(frame, nodes, lists, by, sets, is_text=tables.is_path(source))


def sheet_cells(grid: pd.DataFrame, what: str) -> pd.DataFrame:
    if headers.from_header(grid, headers.names_ends) is not None:
        return tables.dyad_cells(grid, what, None)
    if all(is_number(cell) for cell in grid.iloc[0] if cell):  # a bare adjacency list
        return grid.set_axis(["id", *(f"nomination{k}" for k in range(1, grid.shape[1]))], axis=1)
    return tables.keyed_cells(grid, what)


def parse_sheet(
    frame: pd.DataFrame,
    nodes: pd.DataFrame | None,
    lists: Lists = None,
    by: str | None = None,
    sets: Sets = (),
    is_text: bool = True,
) -> Sheet:
    if ends := headers.end_columns(frame):
        if nodes is None:
            raise DataError("A sheet with a row for each nomination needs a roster too.")
        return _long(frame, ends, nodes, lists, by)
    key = tables.id_column(frame)
    rest = [label for label in frame.columns if label not in (key, "")]
    if lists is None and nodes is not None:
        rest = [label for label in rest if label not in nodes] or rest
    columns = _list_columns(rest, lists, by)
    named = [label for own in columns.values() for label in own]
    if len(set(named)) < len(named):
        raise DataError("`lists` puts a column on two lists. Give each list its own columns.")
    if lists is None and nodes is not None and (unused := [x for x in rest if x not in named]):
        notify(f"The sheet's columns {listing(unused)} are not read as nominations. See `lists`.")
    if nodes is None:
        attributes = frame.drop(columns=named)
        nodes = (tables.typed_nodes if is_text else tables.node_table)(attributes, sets)
    if (twice := texts(frame[key]).duplicated()).any():
        raise DataError(
            f"The sheet has several rows for {listing(frame[key][twice].unique())}. Keep one each "
            "or, if a row is one nomination, call the columns source and target."
        )
    levels = [level for level, own in columns.items() for _ in own]
    entries = pd.DataFrame(
        {
            "source": np.repeat(frame[key].to_numpy(), len(named)),
            "list": pd.Series(levels * len(frame), dtype=object),
            "entry": pd.Series(frame[named].to_numpy(object).ravel(), dtype=object),
        }
    )
    return Sheet(nodes, pd.Index(frame[key]), _filled(entries, nodes.index), tuple(columns), True)


def stems(labels: Iterable[Any]) -> dict[str, list[Any]]:
    """Numbered columns, such as friend1 and friend_2, by the lower-case start of their names."""
    found: dict[str, list[Any]] = {}
    for label in labels:
        if numbered := _NUMBERED.fullmatch(str(label).strip()):
            found.setdefault(numbered[1].lower(), []).append(label)
    return found


def _list_columns(labels: list[Any], lists: Lists, by: str | None) -> dict[Any, list[Any]]:
    numbered = stems(labels)
    if lists is None:
        if by is None and (len(numbered) == 1 or len(labels) == 1):
            return {_ONLY: next(iter(numbered.values()), labels)}
        raise DataError(
            f"Tell from_nominations which of {listing(labels, 20)} hold nominations, as in "
            'lists="friend" for friend1, friend2 ... or by="sex", lists={"F": "girl", "M": "boy"}.'
        )

    def columns(name: Any) -> list[Any]:
        found = [name] if name in labels else numbered.get(str(name).lower().rstrip("_. -"))
        if not found:
            raise DataError(f"`lists` names {name!r}, but the sheet has {listing(labels, 20)}.")
        return found

    chosen = lists if isinstance(lists, Mapping) else {_ONLY: lists}
    return {
        level: [label for name in _several(names) for label in columns(name)]
        for level, names in chosen.items()
    }


def _several(names: Any) -> list[Any]:
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def _long(
    frame: pd.DataFrame, ends: list[Any], nodes: pd.DataFrame, lists: Lists, by: str | None
) -> Sheet:
    column = headers.column_named(frame, "list")
    if by is not None and column is None:
        raise DataError(
            'With `by`, a long sheet needs a column "list" that names each row\'s list.'
        )
    written = _ONLY if by is None else texts(frame[column]).to_numpy()
    entries = pd.DataFrame({"source": frame[ends[0]], "list": written, "entry": frame[ends[1]]})
    entries = _filled(entries.reset_index(drop=True), nodes.index)
    if isinstance(lists, Mapping):
        level_of = {id_text(x): level for level, names in lists.items() for x in _several(names)}
        if odd := set(entries["list"]) - level_of.keys():
            raise DataError(f"The sheet has the lists {listing(sorted(odd))}. Add them to `lists`.")
        entries["list"] = entries["list"].map(level_of)
    return Sheet(nodes, pd.Index(frame[ends[0]]), entries, tuple(entries["list"].unique()), False)


def _filled(entries: pd.DataFrame, ids: pd.Index) -> pd.DataFrame:
    """One row for each name, where a cell may be blank or hold several."""
    entries = entries.explode("entry").dropna(subset="entry")
    codes, words = pd.factorize(texts(entries["entry"]))
    names = [
        [word] if position >= 0 else [x for x in _parts(word) if x not in BLANKS]
        for word, position in zip(words, find(ids, words).tolist(), strict=True)
    ]
    spread = entries.assign(entry=pd.Series(names, dtype=object).to_numpy()[codes]).explode("entry")
    return spread.dropna(subset="entry").reset_index(drop=True)


def _parts(word: str) -> list[str]:
    """A comma or space separates numbers, but is part of a name."""
    marks = r"[;,\s]+" if re.fullmatch(r"[\d;,\s]+", word) else r"\s*;\s*"
    return re.split(marks, word)
