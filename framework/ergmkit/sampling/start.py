"""Chains that start inside their space."""

import numpy as np
from numpy.typing import ArrayLike

from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.errors import SamplingError
from ergmkit.model.feasibility import describe_cells

_PATIENCE = 2000  # passes without progress, in a small network


def feasible_chain(
    plan: Plan, seed: np.random.SeedSequence | int, ties: ArrayLike | None = None
) -> Chain:
    """A chain at `ties` (default: the network's), with free dyads changed to meet the bounds."""
    chain = Chain(plan, ties, seed)
    patience = max(50, min(_PATIENCE, 10**9 // max(plan.net.n, 1) ** 2))
    best, idle = (np.inf, 0), 0
    while broken := chain.repair():
        standing = (broken, -chain.n_ties)  # a row far below its minimum gains one tie a pass
        best, idle = (standing, 0) if standing < best else (best, idle + 1)
        if idle > patience:
            raise SamplingError(
                f"No graph was found that meets all the bounds at once; still unmet: "
                f"{_unmet(chain)}. Check these nodes' minimums against the caps and fixed dyads."
            )
    return chain


def _unmet(chain: Chain) -> str:
    net, found = chain.plan.net, []
    for bounds in chain.plan.space.bounds:
        counts = bounds.counts(chain.ties(), net.directed)
        limits = np.clip(counts, bounds.low, bounds.high)
        if (counts != limits).any():
            found.append(describe_cells(net, bounds, counts != limits, counts, limits))
    return "; ".join(found)
