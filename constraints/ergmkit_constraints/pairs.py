"""The ways of listing dyads in a constraint's arguments."""

from typing import Any

import numpy as np
import pandas as pd

from ergmkit.plugin import DyadSet, Ints, ModelError, Network, dyadic_covariate, listing


def listed_dyads(net: Network, given: Any, name: str) -> DyadSet:
    """From pairs of ids, a network's ties, or the nonzero cells of a matrix or named covariate."""
    if isinstance(given, DyadSet):
        if given.n != net.n:
            raise ModelError(f"`{name}` is a set on {given.n} nodes, not {net.n}.")
        return (given if net.directed else given | given.transposed()) & net.dyads
    pairs = _pairs(net, given, name)
    if len(odd := pairs[~net.dyads.contains(pairs[:, 0], pairs[:, 1])]):
        raise ModelError(f"`{name}` lists {spelled(net, odd)}, where no tie can be. Remove them.")
    return DyadSet.from_pairs(net.n, pairs, symmetric=not net.directed)


def _pairs(net: Network, given: Any, name: str) -> Ints:
    if isinstance(given, pd.DataFrame) and {"source", "target"} <= set(given):
        given = given[["source", "target"]]
    is_matrix = getattr(given, "ndim", 0) == 2 and given.shape[1] > 2
    if is_matrix or isinstance(given, str | Network) or hasattr(given, "get_edgelist"):
        return np.column_stack(dyadic_covariate(net, given, name=name).cells.nonzero())
    listed = [] if given is None else list(given) if isinstance(given, set) else given
    table = np.asarray(listed, object)
    if table.size and table.shape[-1:] != (2,):
        raise ModelError(f"`{name}` must list pairs of node ids, as a table of two columns.")
    return net.positions(table.ravel().tolist()).reshape(-1, 2)


def spelled(net: Network, pairs: Ints) -> str:
    """Some dyads by their nodes' ids, for a message."""
    joint, ids = ">" if net.directed else "–", net.ids.tolist()
    return listing(f"{ids[tail]}{joint}{ids[head]}" for tail, head in net.canonical(pairs).tolist())


def tie_set(net: Network) -> DyadSet:
    return DyadSet.from_pairs(net.n, net.ties, symmetric=not net.directed)
