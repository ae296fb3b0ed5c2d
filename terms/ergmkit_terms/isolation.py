"""Nodes and ties that stand alone."""

from ergmkit.plugin import BoundTerm, Network, define_term
from ergmkit_terms import LIBRARY
from ergmkit_terms.sides import UNDIRECTED


@define_term(examples=("isolates",))
def isolates(net: Network) -> BoundTerm:
    """The number of nodes without a tie in either direction.

    Formula: Σ_i [d_i = 0]
    """
    return BoundTerm(("isolates",), LIBRARY.kernel("isolated_nodes"), [net.n], closure=False)


@define_term(networks=UNDIRECTED, examples=("isolatededges",))
def isolatededges(net: Network) -> BoundTerm:
    """The number of ties whose ends have no other tie.

    Formula: Σ y_ij [d_i = d_j = 1]
    """
    return BoundTerm(("isolatededges",), LIBRARY.kernel("isolated_ties"), closure=False)
