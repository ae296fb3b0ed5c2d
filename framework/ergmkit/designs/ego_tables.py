"""Egocentric data from the tables that surveys keep."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Ints
from ergmkit.designs.ego_networks import EgoNetworks
from ergmkit.errors import DataError, listing
from ergmkit.network.columns import Sets, separators
from ergmkit.network.headers import column_named
from ergmkit.network.ids import find, ids_named, locate, typed_ids
from ergmkit.network.tables import Table, as_frame, attribute_table, is_path

_EGO = ("ego", "ego_id", "egoid", ".egoid")
_ALTER = ("alter", "alter_id", "altid", ".altid", "id")
_ENDS = (("source", "from", ".srcid"), ("target", "to", ".tgtid"))


def read_ego_networks(
    egos: Table, alters: Table, alter_ties: Table | None, sets: Sets
) -> EgoNetworks:
    frame = as_frame(egos, "`egos`")
    if column_named(frame, "id", *_EGO) is None and frame.index.name is not None:
        frame = frame.reset_index(names="id")
    key = _label(frame, "`egos`", ("id", *_EGO))
    ids = typed_ids(frame[key]) if is_path(egos) else frame[key]
    respondents = attribute_table(ids, frame.drop(columns=key), sets, is_path(egos))

    frame = as_frame(alters, "`alters`")
    if frame.empty:
        raise DataError("`alters` is empty. Give it a row for each contact that an ego named.")
    ego_of = locate(respondents.index, frame[_label(frame, "`alters`", _EGO)], "`alters`")
    shared = respondents.columns.intersection(frame.columns)
    own_sets = {k: v for k, v in separators(sets, respondents.columns).items() if k in shared}
    contacts = attribute_table(range(len(frame)), frame[shared], own_sets, is_path(alters))
    pairs = None
    if alter_ties is not None:
        labels = frame[_label(frame, "With `alter_ties`, `alters`", _ALTER)]
        pairs = _alter_pairs(
            as_frame(alter_ties, "`alter_ties`"), respondents.index, ego_of, labels
        )
    return EgoNetworks(respondents, contacts, ego_of, pairs)


def _label(frame: pd.DataFrame, what: str, names: tuple[str, ...]) -> Any:
    if (label := column_named(frame, *names)) is None:
        raise DataError(f"{what} needs a column {names[0]!r}, but has only {listing(frame, 30)}.")
    return label


def _alter_pairs(ties: pd.DataFrame, egos: pd.Index, ego_of: Ints, labels: pd.Series) -> Ints:
    """Rows of the alter table. An alter's label need only be unique among one ego's alters."""
    if ties.empty:
        return np.empty((0, 2), int)
    columns = [_label(ties, "`alter_ties`", names) for names in (_EGO, *_ENDS)]
    if others := [name for name in ties.columns if name not in columns]:
        raise DataError(
            f"`alter_ties` has the further columns {listing(others)}, which may say that a pair is "
            "not tied. Keep the rows that are ties, and just the columns ego, source and target."
        )
    known = ids_named(labels)
    codes = find(known, labels)
    nominations = pd.Index(ego_of * len(known) + codes)
    if (bad := nominations.duplicated() | (codes < 0)).any():
        raise DataError(
            f"The egos {listing(egos[ego_of[bad]].unique())} have alters with the same id or none. "
            "Give each of an ego's alters an id of its own."
        )
    owner, ends = locate(egos, ties[columns[0]], "`alter_ties`"), []
    for name in columns[1:]:
        code = find(known, ties[name])
        ends.append(nominations.get_indexer(pd.Index(owner * len(known) + code)))
        if (lost := (ends[-1] < 0) | (code < 0)).any():
            cases = zip(ties[name][lost], egos[owner[lost]], strict=True)
            raise DataError(
                f"`alter_ties` names {listing(f'alter {a} of ego {e}' for a, e in cases)}, whom "
                "`alters` does not list. Add them, or drop these ties."
            )
    if (loops := ends[0] == ends[1]).any():
        raise DataError(
            f"`alter_ties` ties an alter of ego {listing(egos[owner[loops]].unique())} to itself. "
            "Drop those rows."
        )
    return np.unique(np.sort(np.column_stack(ends), axis=1), axis=0)
