"""Constraints that hold a total: the number of ties, a distance or any term's statistics."""

from typing import Any

import numpy as np

from ergmkit.plugin import (
    DyadSet,
    Kernel,
    ModelError,
    Network,
    Space,
    TermsLike,
    as_terms,
    define_constraint,
)
from ergmkit_constraints import LIBRARY
from ergmkit_constraints.dyads import counted_dyads, holding
from ergmkit_constraints.moves import Move, moves
from ergmkit_constraints.pairs import listed_dyads
from ergmkit_constraints.reported import require_complete

_KEEPING_COUNT = {Move.RELOCATE: 4, Move.MOVE_HEAD: 1, Move.MOVE_TAIL: 1, Move.CROSS: 1}


def _same_distance(net: Network, reference: DyadSet) -> Kernel:
    tails, heads = reference.pairs().astype(np.int64).T
    return LIBRARY.kernel("same_distance", size=len(tails), keys=tails * net.n + heads)


@define_constraint(examples=("edges",))
def edges(net: Network) -> Space:
    """The number of ties stays the same."""
    require_complete(net, "the number of ties")
    kernels = (_same_distance(net, DyadSet.none(net.n)), moves(net, _KEEPING_COUNT))
    return Space(kernels=kernels, has_toggles=False)


@define_constraint(examples=("hamming('near')",))
def hamming(net: Network, x: Any = None) -> Space:
    """The number of dyads in which the graph differs from a reference graph stays the same.

    `x` is a network, a matrix, the name of a covariate, or pairs of node ids.
    """
    if x is None:
        raise ModelError("Give the graph to measure the distance from, as in hamming('last_year').")
    require_complete(net, "the distance")
    reference = listed_dyads(net, x, "x")

    def objection(other: Space) -> None:
        if any((bounds.low > 0).any() for bounds in other.bounds):
            raise ModelError(
                "A distance cannot be sampled under minimum or exact degrees: no move is known "
                "that connects those graphs. Use the term hamming in place of the constraint."
            )

    toggles = moves(net, {Move.TWO_TOGGLES: 1}, marked=net.canonical(reference.pairs()))
    kernels = (_same_distance(net, reference), toggles)
    return Space(kernels=kernels, has_toggles=False, objections=(objection,))


@define_constraint(
    examples=("ChangeStats(~dsp(2))", "ChangeStats(~nodematch('flag'), check_dind=FALSE)")
)
def ChangeStats(net: Network, fix: TermsLike, check_dind: bool = True) -> Space:
    """The statistics of some terms keep their observed values.

    As in R, dyad-independent terms instead fix every dyad that they count, like `Dyads(fix)`,
    unless `check_dind` is false. Use this for counts, such as to rule a motif out. Few graphs share
    the value of a real-valued statistic, and the chain may not find its way between them.
    """
    parts = as_terms(fix).bind(net)
    if check_dind and all(part.independent for part in parts):
        return holding(net, counted_dyads(net, parts))
    require_complete(net, "the value of the statistics")
    vetoes = tuple(LIBRARY.kernel("same_statistics", term=part) for part in parts)
    shares = {**_KEEPING_COUNT, Move.TWO_TOGGLES: 1, Move.REVERSE: 1}
    return Space(kernels=(*vetoes, moves(net, shares)))
