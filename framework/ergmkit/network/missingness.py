"""How much of each network is unknown."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools
from ergmkit.errors import DataError
from ergmkit.network.network import Network


def missingness(networks: Network | Mapping[Any, Network] | Iterable[Network]) -> pd.DataFrame:
    """A row for each network: how many nodes have no, partial and complete missingness.

    Missingness is complete if nothing is known of a node's own ties, not even a count. The columns
    are nodes; none, partial and complete, and the share of each; and the number and share of the
    dyads that are unknown.
    """
    several = [networks] if not isinstance(networks, Iterable) else networks
    named = several if isinstance(several, Mapping) else dict(enumerate(several))
    if not named or not all(isinstance(net, Network) for net in named.values()):
        raise DataError("`missingness` takes a Network, or a list or dictionary of them.")
    index = pd.Index(list(named), name="network", tupleize_cols=False)
    return pd.DataFrame([_row(net) for net in named.values()], index)


def unknown_rows(net: Network) -> Bools:
    """The nodes all of whose own dyads are unknown."""
    unknown = net.unknown.row_sizes()
    return np.asarray((unknown == net.dyads.row_sizes()) & (unknown > 0))


def nonrespondents(net: Network) -> Bools:
    """Whoever named only people who could not be identified has an unknown row, but responded."""
    return unknown_rows(net) & ~net.has_unidentified


def _row(net: Network) -> dict[str, float]:
    unknown, complete = net.unknown.row_sizes(), nonrespondents(net)
    if not net.directed:  # the gap that a non-respondent leaves in other rows is not theirs
        unknown = net.unknown.row_sizes(~complete) + complete
    counts = {
        "none": int(np.sum(unknown == 0)),
        "partial": int(np.sum((unknown > 0) & ~complete)),
        "complete": int(complete.sum()),
    }
    return {
        "nodes": net.n,
        **counts,
        **{f"{name}_share": count / net.n for name, count in counts.items()},
        "unknown_dyads": net.count(net.unknown),
        "unknown_share": len(net.unknown) / max(len(net.dyads), 1),
    }
