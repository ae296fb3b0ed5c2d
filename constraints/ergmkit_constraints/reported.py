"""What counts of unidentified ties say about the nodes' degrees."""

from typing import Literal

import numpy as np

from ergmkit.plugin import Bools, DataError, DegreeBounds, Ints, Network, listing


def disjoint_counts(counts: DegreeBounds) -> Bools:
    """For each node, groups with a count that share no member, the largest groups first."""
    members = counts.groups.astype(np.float32)
    meets = members.T @ members > 0
    chosen = np.zeros(counts.low.shape, bool)
    for g in np.argsort(-counts.groups.sum(axis=0), kind="stable"):
        chosen[:, g] = (counts.low[:, g] > 0) & ~(chosen & meets[g]).any(axis=1)
    return chosen


def least_caps(net: Network, bounds: DegreeBounds) -> Ints:
    """Maximums raised as far as each node's known and unidentified ties require."""
    known = bounds.counts(net.ties, net.directed)
    high = np.maximum(bounds.high, known)
    for counts in net.counts:
        if not net.directed or counts.side == bounds.side:
            high = _with_room(net, bounds.groups, counts, known, high)
    return high.astype(np.int32)


def _with_room(net: Network, groups: Bools, counts: DegreeBounds, known: Ints, high: Ints) -> Ints:
    scope = net.unknown if counts.scope is None else counts.scope & net.unknown
    chosen, summed = disjoint_counts(counts), known
    for h in np.argsort(counts.groups.sum(axis=0), kind="stable"):
        members, wanted = counts.groups[:, h], counts.low[:, [h]]
        room = np.column_stack([scope.row_sizes(members & own) for own in groups.T])
        forced = np.maximum(wanted - (scope.row_sizes(members)[:, None] - room), 0)
        summed = summed + chosen[:, [h]] * forced
        high = np.maximum(high, np.maximum(summed, known + forced))
        # Ties that overflow several groups might be in any of them, so each gets room for all.
        ungrouped = scope.row_sizes(members & ~groups.any(axis=1))
        fitting = np.minimum(room, high - known).sum(axis=1) + ungrouped
        high = high + np.maximum(wanted - fitting[:, None], 0) * (room > high - known)
    return high


def known_degrees(net: Network, side: Literal["out", "in"], among: Bools | None = None) -> Ints:
    """Each node's ties, unidentified ones included. Those `among` must have no others unknown."""
    incoming = net.directed and side == "in"
    ends = net.ties[:, int(incoming)] if net.directed else net.ties.ravel()
    degrees = np.bincount(ends, minlength=net.n)
    uncounted = (net.unknown.transposed() if incoming else net.unknown).row_sizes()
    for counts in net.counts[:1]:  # further sets of counts might cover the same dyads again
        if not net.directed or counts.side == side:
            exact = disjoint_counts(counts) & (counts.low == counts.high)
            degrees += (counts.low * exact).sum(axis=1)
            uncounted = uncounted - (counts.room(net.unknown) * exact).sum(axis=1)
    if (unsure := (uncounted > 0) & (True if among is None else among)).any():
        raise DataError(
            f"The {f'{side}-' * net.directed}degrees of nodes {listing(net.ids[unsure])} are "
            "partly unknown, so there is no value to hold. Model them with terms, or bound them "
            "with bd()."
        )
    return degrees


def require_complete(net: Network, what: str) -> None:
    if net.unknown:
        raise DataError(
            f"{net.count(net.unknown):,} dyads are unknown, so {what} is unknown too and cannot be "
            "held fixed. Model it with terms."
        )
