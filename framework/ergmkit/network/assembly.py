"""The steps that every constructor of a network shares."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from ergmkit.arrays import Ints
from ergmkit.errors import DataError, listing
from ergmkit.network.dyads import DyadSet, dyad_keys, key_pairs
from ergmkit.network.integers import sorted_unique
from ergmkit.network.network import Network
from ergmkit.network.notices import notify
from ergmkit.network.selection import Selection, attribute, selected

NO_PAIRS: Ints = np.empty((0, 2), np.int32)


def empty_network(
    nodes: pd.DataFrame, directed: bool | None, bipartite: str | None = None
) -> Network:
    """A network without ties, directed unless it is bipartite or said not to be."""
    if directed not in (None, True, False):
        raise DataError(f"`directed` must be True or False, not {directed!r}.")
    none = DyadSet.none(len(nodes))
    if bipartite is None:
        return Network(nodes, NO_PAIRS, directed is None or bool(directed), none)
    if directed:
        raise DataError("A bipartite network is undirected. Pass directed=False.")
    column = attribute(nodes, bipartite, "`bipartite`")
    mode, levels = pd.factorize(column, sort=True)
    if (mode < 0).any():
        raise DataError(
            f"Nodes {listing(nodes.index[mode < 0])} have no {bipartite!r}. Give each a mode."
        )
    if len(levels) != 2:
        raise DataError(
            f"A bipartite network has two modes, but {bipartite!r} holds {listing(levels)}."
        )
    return Network(nodes, NO_PAIRS, False, none, mode=mode.astype(np.int32))


def describe_pairs(net: Network, pairs: Ints) -> str:
    link = " → " if net.directed else " – "
    shown = listing(f"{net.ids[i]}{link}{net.ids[j]}" for i, j in pairs[:5])
    return shown + (f" and {len(pairs) - 5:,} more" if len(pairs) > 5 else "")


def with_listed_ties(net: Network, pairs: Ints) -> Network:
    """Ties as a user listed them, with a word on the loops and repeats that cannot be kept."""
    pairs = np.asarray(pairs, np.int64).reshape(-1, 2)
    if (loops := pairs[:, 0] == pairs[:, 1]).any():
        selves = listing(net.ids[np.unique(pairs[loops, 0])])
        notify(f"Loops are left out, as an ERGM has none: nodes {selves} are tied to themselves.")
        pairs = pairs[~loops]
    if net.mode is not None and (within := net.mode[pairs[:, 0]] == net.mode[pairs[:, 1]]).any():
        raise DataError(
            f"The ties {describe_pairs(net, pairs[within])} join nodes of the same mode. Correct "
            "them or the modes, or read the network without `bipartite`."
        )
    keys, times = np.unique(dyad_keys(net.n, net.oriented(pairs)), return_counts=True)
    ties = key_pairs(net.n, keys)
    if (times > 1).any() and not _lists_both_ways(net, pairs, times):
        notify(
            "Ties that are listed more than once count once: "
            f"{describe_pairs(net, ties[times > 1])}."
        )
    return replace(net, ties=ties)


def _lists_both_ways(net: Network, pairs: Ints, times: Ints) -> bool:
    return bool((times == 2).all()) and len(sorted_unique(dyad_keys(net.n, pairs))) == len(pairs)


def with_unknown_pairs(net: Network, pairs: Ints) -> Network:
    if not len(pairs):
        return net
    listed = DyadSet.from_pairs(net.n, pairs, symmetric=not net.directed)
    whole = listed.row_sizes() == net.dyads.row_sizes()
    if net.mode is None and whole.any():  # a block takes no room, and its rows sample faster
        net = net.hiding(DyadSet.block(whole))
    return net.hiding(listed)


def means_silent(nodes: pd.DataFrame, who: Selection | None) -> bool:
    """Whether the non-respondents are to be those who name nobody."""
    return isinstance(who, str) and who == "silent" and who not in nodes.columns


def with_nonrespondents(net: Network, who: Selection | None, spoke: Ints) -> Network:
    """The nodes `spoke` named someone who is not among the ties."""
    if who is None:
        return net
    if means_silent(net.nodes, who):
        namers = net.ties[:, 0] if net.directed else net.ties.ravel()
        absent = (np.bincount(np.r_[namers, spoke], minlength=net.n) == 0) & ~net.has_unidentified
    else:
        absent = selected(net.nodes, who, "`nonrespondents`")
    if not absent.any():
        return net
    hidden = net.hiding(DyadSet.block(absent))
    if len(hidden.ties) < len(net.ties):
        lost = net.ties[hidden.unknown.contains(net.ties[:, 0], net.ties[:, 1])]
        notify(
            f"Non-respondents' listed ties are set aside as unknown: {describe_pairs(net, lost)}."
        )
    return hidden
