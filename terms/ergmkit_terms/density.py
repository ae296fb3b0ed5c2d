"""Terms that count ties."""

import numpy as np

from ergmkit.plugin import BoundTerm, Network, define_term
from ergmkit_terms import LIBRARY


def tie_count(net: Network, name: str, weight: float) -> BoundTerm:
    kernel = LIBRARY.kernel("tie_count", weight=weight)
    return BoundTerm((name,), kernel, independent=True, node_types=np.zeros(net.n, int))


@define_term(examples=("edges",))
def edges(net: Network) -> BoundTerm:
    """The number of ties: the model's intercept.

    Formula: Σ y_ij
    """
    return tie_count(net, "edges", 1)


@define_term(examples=("density",))
def density(net: Network) -> BoundTerm:
    """The share of dyads that are ties.

    Formula: Σ y_ij / number of dyads
    """
    return tie_count(net, "density", 1 / max(net.count(net.dyads), 1))


@define_term(examples=("meandeg",))
def meandeg(net: Network) -> BoundTerm:
    """The mean degree; in a directed network, the mean out-degree.

    Formula: Σ_i d_i / n
    """
    return tie_count(net, "meandeg", (1 if net.directed else 2) / max(net.n, 1))
