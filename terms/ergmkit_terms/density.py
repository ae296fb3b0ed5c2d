"""Terms that count ties."""

import numpy as np

from ergmkit.plugin import BoundTerm, Network, define_term
from ergmkit_terms import LIBRARY


@define_term(examples=("edges",))
def edges(net: Network) -> BoundTerm:
    """The number of ties."""
    kernel = LIBRARY.kernel("tie_count", weight=1.0)
    return BoundTerm(("edges",), kernel, independent=True, node_types=np.zeros(net.n, int))
