"""What a plain graph cannot hold (unknown dyads, counts and modes), as compact JSON data."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Ints
from ergmkit.errors import DataError, ErgmError, listing
from ergmkit.network import assembly, limits
from ergmkit.network.bounds import UNBOUNDED, DegreeBounds
from ergmkit.network.dyads import DyadSet, Pattern
from ergmkit.network.ids import checked_ids, find
from ergmkit.network.matrices import with_covariates
from ergmkit.network.network import Network
from ergmkit.network.notices import notify

VERSION = 1


def to_record(net: Network) -> dict[str, Any]:
    return {
        "version": VERSION,
        "unknown": _dyads_record(net.unknown),
        "counts": [_bounds_record(bounds) for bounds in net.counts],
        "second_mode": None if net.mode is None else np.flatnonzero(net.mode).tolist(),
    }


@contextmanager
def checking(what: str) -> Iterator[None]:
    """Report whatever goes wrong with a record's contents as damage to it."""
    try:
        yield
    except ErgmError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as e:
        raise DataError(f"The {what} is damaged ({e!r}). Write it again, or delete it.") from None


@contextmanager
def parsed(text: Any, what: str) -> Iterator[dict[str, Any]]:
    with checking(what):
        record = json.loads(text)
        if record["version"] != VERSION:
            raise DataError(f"The {what} has version {record['version']}. Upgrade ergmkit.")
        yield record


def with_record(net: Network, record: dict[str, Any]) -> Network:
    """The network with what `to_record` kept of one on the same nodes."""
    with checking("record of unknown dyads"):
        if record["version"] != VERSION:
            raise ValueError(f"its version is {record['version']}, not {VERSION}")
        if record["second_mode"] is not None:
            mode = np.zeros(net.n, np.int32)
            mode[_below(net.n, record["second_mode"])] = 1
            net = replace(net, mode=mode, directed=False)
            net = replace(net, ties=net.canonical(net.ties))
        counts = tuple(_bounds(net.n, bounds) for bounds in record["counts"])
        for dyads in (_dyads(net.n, record["unknown"]), *(bounds.scope for bounds in counts)):
            net = net.hiding(dyads) if dyads else net
        return replace(net, counts=counts)


def restored(net: Network, record: dict[str, Any], covariates: Any, what: str) -> Network:
    """Apply a record that lists its "ids", whose nodes may since have moved or been deleted."""
    with checking(what):
        ids = checked_ids(record["ids"])
        has_content = covariates or record["second_mode"] or record["counts"]
        if not (has_content or _dyads(len(ids), record["unknown"])):
            return net
    order = find(ids, net.ids)
    if (order < 0).any():
        raise DataError(
            f"Nodes {listing(net.ids[order < 0])} were added or renamed after the {what} recorded "
            "unknown dyads, modes or covariates. Undo that, or delete the record."
        )
    original = with_record(assembly.empty_network(pd.DataFrame(index=ids), net.directed), record)
    kept = replace(with_covariates(original, covariates).take(order), nodes=net.nodes)
    if kept.mode is None:
        kept = replace(kept, mode=net.mode)
    kept = assembly.with_listed_ties(kept, net.ties)
    if (clash := kept.unknown.contains(kept.ties[:, 0], kept.ties[:, 1])).any():
        notify(
            f"The ties {assembly.describe_pairs(kept, kept.ties[clash])} are set aside, since the "
            f"{what} has them as unknown. Delete it to read them as ties."
        )
    kept = replace(kept, covariates={**net.covariates, **kept.covariates})
    return kept.hiding(kept.unknown | net.unknown)


def _below(limit: int, values: Any) -> Ints:
    numbers = np.array(values, np.int64).reshape(-1)
    if ((numbers < 0) | (numbers >= limit)).any():
        raise ValueError("a position is out of range")
    return numbers


def _dyads_record(dyads: DyadSet) -> dict[str, Any]:
    rows = np.flatnonzero(dyads.pattern_of)
    return {
        "patterns": [{"heads": p.listed.tolist(), "inverted": p.inverted} for p in dyads.patterns],
        "rows": rows.tolist(),
        "row_patterns": dyads.pattern_of[rows].tolist(),
        "flips": dyads.flips.tolist(),
    }


def _dyads(n: int, record: dict[str, Any]) -> DyadSet:
    patterns = tuple(
        Pattern(np.unique(_below(n, p["heads"])), bool(p["inverted"])) for p in record["patterns"]
    )
    pattern_of = np.zeros(n, np.int32)
    pattern_of[_below(n, record["rows"])] = record["row_patterns"]
    flips = np.unique(_below(n * n, record["flips"]))
    return DyadSet(_below(len(patterns), pattern_of), patterns, flips[flips % (n + 1) != 0])


def _bounds_record(bounds: DegreeBounds) -> dict[str, Any]:
    cells = np.nonzero((bounds.low > 0) | (bounds.high < UNBOUNDED))
    return {
        "labels": list(bounds.labels),
        "members": [np.flatnonzero(members).tolist() for members in bounds.groups.T],
        "limits": np.column_stack([*cells, bounds.low[cells], bounds.high[cells]]).tolist(),
        "side": bounds.side,
        "scope": None if bounds.scope is None else _dyads_record(bounds.scope),
    }


def _bounds(n: int, record: dict[str, Any]) -> DegreeBounds:
    labels = tuple(map(str, record["labels"]))
    if not 0 < n * len(labels) <= limits.MOST_COUNT_CELLS or record["side"] not in ("out", "in"):
        raise ValueError("its counts are malformed")
    groups = np.zeros((n, len(labels)), bool)
    for g, members in enumerate(record["members"]):
        groups[_below(n, members), g] = True
    low, high = np.zeros(groups.shape, np.int32), np.full(groups.shape, UNBOUNDED, np.int32)
    nodes, columns, least, most = _below(UNBOUNDED + 1, record["limits"]).reshape(-1, 4).T
    low[nodes, columns], high[nodes, columns] = least, most
    scope = None if record["scope"] is None else _dyads(n, record["scope"])
    return DegreeBounds(groups, labels, low, high, record["side"], scope)
