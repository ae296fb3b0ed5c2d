"""Whether the data can meet degree bounds, and a message that says where they cannot."""

from collections.abc import Iterable

import numpy as np

from ergmkit.arrays import Bools, Ints
from ergmkit.errors import DataError, listing
from ergmkit.network.bounds import DegreeBounds
from ergmkit.network.network import Network


def describe_cells(
    net: Network, bounds: DegreeBounds, cells: Bools, have: Ints, limit: Ints
) -> str:
    """Such as "node 17 (6 ties to sex = F, limit 5)", for the marked nodes and groups."""
    way = ("to" if bounds.side == "out" else "from") if net.directed else "with"
    return listing(
        f"node {net.ids[i]} ({have[i, g]} ties {way} {bounds.labels[g]}, limit {limit[i, g]})"
        for i, g in np.argwhere(cells)
    )


def require_completable(net: Network, all_bounds: Iterable[DegreeBounds], source: str) -> None:
    """Refuse bounds that some node breaks however its unknown dyads are filled in."""
    for bounds in all_bounds:
        if (crossed := bounds.low > bounds.high).any():
            cells = describe_cells(net, bounds, crossed, bounds.low, bounds.high)
            raise DataError(f"{source}: the minimum exceeds the maximum for {cells}. Lower it.")
        known = bounds.counts(net.ties, net.directed)
        if (over := known > bounds.high).any():
            cells = describe_cells(net, bounds, over, known, bounds.high)
            raise DataError(
                f"{source}: the data exceed the maximum for {cells}. Raise it or correct the data."
            )
        if (known < bounds.low).any():
            most = known + bounds.room(net.unknown)
            if (under := most < bounds.low).any():
                cells = describe_cells(net, bounds, under, most, bounds.low)
                raise DataError(
                    f"{source}: even if every unknown dyad is a tie, the minimum is out of reach "
                    f"for {cells}. Lower it, or mark the rows of these nodes as unknown."
                )
