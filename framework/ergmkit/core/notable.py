"""The dyads that terms single out for the sampler, which would seldom find them by chance."""

from collections.abc import Sequence

import numpy as np

from ergmkit.arrays import Ints
from ergmkit.core.native import lib
from ergmkit.model.term import BoundTerm
from ergmkit.network.dyads import DyadSet
from ergmkit.network.integers import ranks
from ergmkit.network.network import Network

_LARGEST_GROUP = 1024  # a row's update touches all the sender's group


def notable_dyads(terms: Sequence[BoundTerm], net: Network) -> list[DyadSet]:
    """The listed dyads as one set, and then one set for each way of grouping the nodes."""
    named = [term.notable for term in terms if term.notable is not None]
    sets = (
        [DyadSet.from_pairs(net.n, np.vstack(named), symmetric=not net.directed)] if named else []
    )
    for term in terms:
        if term.favors_alike and term.node_types is not None:
            sets += _within_groups(np.asarray(term.node_types))
    return sets[: lib.EK_MOST_NOTABLE]


def _within_groups(types: Ints) -> list[DyadSet]:
    codes, _ = ranks(types)
    sizes = np.bincount(codes)
    kept = (sizes > 1) & (sizes <= _LARGEST_GROUP)
    if not kept.any():
        return []
    group = np.where(kept, kept.cumsum() - 1, -1)[codes]
    members = np.argsort(group, kind="stable")[np.count_nonzero(group < 0) :]
    return [DyadSet.from_rows(group, np.split(members, sizes[kept].cumsum()[:-1]))]
