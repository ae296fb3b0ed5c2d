"""Counts of cliques."""

from collections.abc import Sequence

import numpy as np

from ergmkit.plugin import BoundTerm, CLibrary, Floats, ModelError, Network, define_term

LIBRARY = CLibrary("ergmkit_cliques._kernels")
LARGEST = 12  # the work for one tie can double with each size


@define_term(networks=("undirected",), examples=("clique(4)", "clique(c(5, 2, 3))"))
def clique(net: Network, k: int | Sequence[int]) -> BoundTerm:
    """The number of complete subgraphs on `k` nodes, for each size in `k`."""
    sizes = np.atleast_1d(k)
    is_whole = sizes.dtype.kind in "iu" and sizes.ndim == 1
    if not is_whole or not 2 <= sizes.min() <= sizes.max() <= LARGEST or len({*sizes}) < len(sizes):
        raise ModelError(f"k is {k!r}. Give distinct whole numbers from 2 to {LARGEST}.")
    stat_of = np.full(sizes.max() + 1, -1)
    stat_of[sizes] = np.arange(len(sizes))

    def recompute(graph: Network) -> Floats:
        drawn = graph.to_igraph()
        return np.array([len(drawn.cliques(size, size)) for size in sizes.tolist()], float)

    kernel = LIBRARY.kernel("cliques", largest=sizes.max(), stat_of=stat_of)
    return BoundTerm(tuple(f"clique{size}" for size in sizes), kernel, recompute=recompute)
