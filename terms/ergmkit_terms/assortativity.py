"""Whether nodes with many ties are tied to each other."""

from ergmkit.plugin import BoundTerm, Network, define_term
from ergmkit_terms import LIBRARY
from ergmkit_terms.sides import UNDIRECTED


@define_term(networks=UNDIRECTED, examples=("degcor",))
def degcor(net: Network) -> BoundTerm:
    """The correlation of the degrees at the two ends of a tie, or 0 if they never vary.

    Formula: cor(d_i, d_j), over the ties in both directions
    """
    kernel = LIBRARY.kernel("degree_moments", standardized=True)
    return BoundTerm(("degcor",), kernel, closure=False)


@define_term(networks=UNDIRECTED, examples=("degcrossprod",))
def degcrossprod(net: Network) -> BoundTerm:
    """The mean, over ties, of the product of their ends' degrees, or 0 without ties.

    Formula: Σ y_ij d_i d_j / Σ y_ij
    """
    kernel = LIBRARY.kernel("degree_moments", standardized=False)
    return BoundTerm(("degcrossprod",), kernel, closure=False)
