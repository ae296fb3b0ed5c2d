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
from ergmkit.network.assembly import attribute
from ergmkit.network.bounds import UNBOUNDED, DegreeBounds
from ergmkit.network.columns import as_sets, holds_sets
from ergmkit.network.dyads import DyadSet
from ergmkit.network.ids import find, id_text, locate, texts
from ergmkit.network.network import Network
from ergmkit.network.tables import column_named

_FEWER_GROUPS = "Describe the unidentified ties by fewer, coarser groups."


@dataclass(frozen=True, eq=False)
class Unidentified:
    """Each of `sources` has `counts` further ties to `members`. A source may recur."""

    label: str
    members: Bools
    sources: Ints
    counts: Ints


def unidentified_rows(net: Network, table: pd.DataFrame) -> list[Unidentified]:
    """From the columns source and count, and attributes that describe the group."""
    if table.empty:
        return []
    source, count = column_named(table, "source"), column_named(table, "count")
    if source is None or count is None:
        raise DataError(
            f"`unidentified` needs the columns source and count, but has {listing(table)}."
        )
    sources = locate(net.ids, table[source], "`unidentified`")
    counts = pd.to_numeric(table[count], errors="coerce").to_numpy(float, na_value=np.nan)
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
        column = attribute(net.nodes, name, "`unidentified`")
        if values:
            blank = column.isna().to_numpy()
            members &= has_value(column, values) | blank
            doubtful |= blank
            parts.append(f"{name} = {' or '.join(sorted(map(id_text, values)))}")
    label = " and ".join(parts) or "anyone"
    if (doubtful := doubtful & members).any():
        raise DataError(
            f"`unidentified` has ties to {label}, but nodes {listing(net.ids[doubtful])} lack that "
            "attribute. Give them a value. If they may be meant, give them one such as '?' and "
            "name both in the cell, as in {'F', '?'}."
        )
    return label, members


def has_value(column: pd.Series, values: frozenset[Any]) -> Bools:
    """The nodes that have one of the values, or hold one in their set."""
    if holds_sets(column):
        wanted = set(texts(values))
        return np.array([not wanted.isdisjoint(map(id_text, cell or ())) for cell in column])
    equal: Bools = column.isin(values).to_numpy(bool) | (find(texts(values).unique(), column) >= 0)
    return equal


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
        np.flatnonzero(np.any([rows[g].members for g in np.flatnonzero(own)], axis=0))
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
        own, sources = np.flatnonzero(profile), np.flatnonzero(kind == k)
        given = counts[np.ix_(sources, own)]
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
