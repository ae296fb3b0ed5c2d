"""Ties that are known to exist, to someone in a group, and the bounds that they amount to.

A source's unidentified ties are distinct, so a set of unknown cells can be those ties exactly when
it can be matched to them. By Hall's theorem, that is when it has the right size and every union of
the groups holds at least the ties that must lie within it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools, Ints
from ergmkit.errors import DataError, listing
from ergmkit.network import limits
from ergmkit.network.bounds import UNBOUNDED, DegreeBounds
from ergmkit.network.columns import as_numbers, as_sets, typed_column
from ergmkit.network.dyads import DyadSet
from ergmkit.network.headers import column_named, from_header, require_distinct, with_header
from ergmkit.network.ids import id_text, locate
from ergmkit.network.network import Network
from ergmkit.network.selection import attribute, has_value
from ergmkit.network.tables import Table, as_frame, filled_grid, is_path

_FEWER_GROUPS = "Describe the unidentified ties by fewer, coarser groups."


@dataclass(frozen=True, eq=False)
class Unidentified:
    """Each of `sources` has `counts` further ties to `members`. A source may recur."""

    label: str
    members: Bools
    sources: Ints
    counts: Ints


def unidentified_table(table: Table) -> pd.DataFrame:
    """The columns source and count, then the attributes that describe the group."""
    what = "`unidentified`"
    if is_path(table):
        grid = filled_grid(table, ("unidentified",))
        named = from_header(grid, lambda row: "source" in row and "count" in row)
        frame = require_distinct(with_header(grid if named is None else named, what), what)
        frame = frame.drop(columns="", errors="ignore")
    else:
        frame = as_frame(table, what).rename(columns={0: "source", 1: "count"})
    if not len(frame):
        return pd.DataFrame({"source": [], "count": []})
    source, count = column_named(frame, "source"), column_named(frame, "count")
    if source is None or count is None:
        raise DataError(f"{what} needs the columns source and count, but has {listing(frame)}.")
    described = frame.drop(columns=[source, count])
    if is_path(table):
        for name, cells in list(described.items()):
            several = cells.str.contains(";").any()
            described[name] = as_sets(cells, ";") if several else typed_column(cells)
    return pd.concat([frame[[source, count]], described], axis=1)


def unidentified_rows(net: Network, table: pd.DataFrame) -> list[Unidentified]:
    """The groups of an `unidentified_table`."""
    source, count = table.columns[:2]
    sources = locate(net.ids, table[source], "`unidentified`")
    counts = as_numbers(table[count], "The column of counts in `unidentified`")
    if (odd := ~((counts >= 0) & (counts < UNBOUNDED) & (counts == np.floor(counts)))).any():
        raise DataError(
            f"`unidentified` gives nodes {listing(net.ids[sources[odd]])} the counts "
            f"{listing(table[count][odd])}. A count is a whole number, 0 or more."
        )
    described = table.drop(columns=[source, count])
    wanted = [as_sets(cells.mask(cells == ""), None) for _, cells in described.items()]
    rows: dict[tuple[Any, ...], list[int]] = defaultdict(list)
    for row, (number, *values) in enumerate(zip(counts, *wanted, strict=True)):
        if number:
            rows[tuple(values)].append(row)
    _require_few_groups(net, len(rows))
    return [
        Unidentified(
            *_group(net, dict(zip(described, values, strict=True))),
            sources[own],
            counts[own].astype(np.int64),
        )
        for values, own in rows.items()
    ]


def _group(net: Network, wanted: dict[Any, frozenset[Any] | None]) -> tuple[str, Bools]:
    members, doubtful, parts = np.ones(net.n, bool), np.zeros(net.n, bool), []
    for name, values in wanted.items():
        label = name if name in net.nodes else column_named(net.nodes, str(name)) or name
        column = attribute(net.nodes, label, "`unidentified`")
        if values:
            blank = column.isna().to_numpy()
            members &= has_value(column, values) | blank
            doubtful |= blank
            parts.append(f"{label} = {' or '.join(sorted(map(id_text, values)))}")
    group = " and ".join(parts) or "anyone"
    if (doubtful := doubtful & members).any():
        raise DataError(
            f"`unidentified` has ties to {group}, but nodes {listing(net.ids[doubtful])} lack that "
            "attribute. Give them a value. If they may be meant, give them one such as '?' and "
            "name both in the cell, as in {'F', '?'} or, in a file, F;?."
        )
    return group, members


def _require_few_groups(net: Network, groups: int) -> None:
    limits.require_within(
        groups, limits.MOST_COUNT_GROUPS, "groups of unidentified ties", _FEWER_GROUPS
    )
    limits.require_within(
        groups * net.n,
        limits.MOST_COUNT_CELLS,
        "nodes × groups of unidentified ties",
        _FEWER_GROUPS,
    )


def with_unidentified(net: Network, rows: Sequence[Unidentified], listed: Ints) -> Network:
    """Make the groups' cells unknown, but for the `listed` ties, and count the ties among them."""
    if not rows:
        return net
    _require_few_groups(net, len(rows))
    counts = np.column_stack([np.bincount(row.sources, row.counts, net.n) for row in rows])
    sources = np.flatnonzero(counts.any(axis=1))
    profiles, profile_of = np.unique(counts[sources] > 0, axis=0, return_inverse=True)
    kind = np.full(net.n, -1)
    kind[sources] = profile_of.ravel()
    heads = [
        np.flatnonzero(np.any([rows[g].members for g in np.flatnonzero(own).tolist()], axis=0))
        for own in profiles
    ]
    named = DyadSet.from_pairs(net.n, listed, symmetric=not net.directed)
    scope = (DyadSet.from_rows(kind, heads) & net.dyads) - named
    bounds = _hall_bounds(net, rows, counts, kind, profiles)
    _require_room(net, bounds, scope)
    return replace(net.hiding(scope), counts=(*net.counts, replace(bounds, scope=scope)))


def _hall_bounds(
    net: Network, rows: Sequence[Unidentified], counts: Any, kind: Ints, profiles: Bools
) -> DegreeBounds:
    masks = [int.from_bytes(np.packbits(row.members).tobytes()) for row in rows]
    labels: dict[int, str] = {}
    entries = []
    for k, profile in enumerate(profiles):
        own, sources = np.flatnonzero(profile).tolist(), np.flatnonzero(kind == k)
        given = counts[sources][:, own]
        for union, label in _unions({masks[g]: rows[g].label for g in own}).items():
            labels.setdefault(union, label)
            within = [masks[g] | union == union for g in own]
            meeting = [masks[g] & union != 0 for g in own]
            entries.append((sources, union, given @ within, given @ meeting))
        _require_few_groups(net, len(labels))
    column = {union: g for g, union in enumerate(labels)}
    low = np.zeros((net.n, len(labels)), np.int32)
    high = np.full_like(low, UNBOUNDED)
    for sources, union, least, most in entries:
        low[sources, column[union]] = np.minimum(least, UNBOUNDED)
        high[sources, column[union]] = np.minimum(most, UNBOUNDED)
    packed = [np.frombuffer(union.to_bytes(-(-net.n // 8)), np.uint8) for union in labels]
    groups = np.column_stack([np.unpackbits(bits, count=net.n) for bits in packed]).astype(bool)
    return DegreeBounds(groups, tuple(labels.values()), low, high)


def _unions(groups: dict[int, str]) -> dict[int, str]:
    """The groups, as bit masks, and all unions of overlapping ones: other unions bind no more."""
    found, pending = dict(groups), list(groups)
    while pending:
        union = pending.pop()
        for mask, label in groups.items():
            if union & mask and union | mask not in found:
                found[union | mask] = f"{found[union]}, or {label}"
                pending.append(union | mask)
        limits.require_within(
            len(found), limits.MOST_GROUPS_OF_A_NODE, "overlaps of one node's groups", _FEWER_GROUPS
        )
    return found


def _require_room(net: Network, bounds: DegreeBounds, scope: DyadSet) -> None:
    room = bounds.room(scope)
    if (short := room < bounds.low).any():
        cells = listing(
            f"node {net.ids[i]} has {bounds.low[i, g]} to {bounds.labels[g]}, where only "
            f"{room[i, g]} other nodes are not yet its ties"
            for i, g in np.argwhere(short)
        )
        raise DataError(
            f"Some unidentified ties cannot exist: {cells}. Correct the count or the group."
        )
