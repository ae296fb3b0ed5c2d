"""Constraints that hold each node's degree, or the distribution of degrees."""

from typing import Literal

import numpy as np

from ergmkit.plugin import (
    UNBOUNDED,
    DegreeBounds,
    Kernel,
    LimitError,
    ModelError,
    Network,
    Space,
    define_constraint,
    in_mode,
)
from ergmkit_constraints import LIBRARY
from ergmkit_constraints.groups import everyone
from ergmkit_constraints.moves import MOST_TRADED, Move, moves
from ergmkit_constraints.reported import known_degrees, require_complete

Side = Literal["out", "in"]


def _held(net: Network, side: Side, mode: int | None = None) -> DegreeBounds:
    among, groups = in_mode(net, mode), everyone(net)
    degree = known_degrees(net, side, among)
    low, high = (np.where(among, degree, free)[:, None].astype(np.int32) for free in (0, UNBOUNDED))
    return DegreeBounds(groups.members, groups.labels, low, high, side)


@define_constraint(examples=("degrees",))
def degrees(net: Network) -> Space:
    """Every node keeps its degree; in a directed network, both its in-degree and its out-degree.

    `nodedegrees` is another name for it.
    """
    bounds = (_held(net, "out"), _held(net, "in")) if net.directed else (_held(net, "out"),)
    crossing = moves(net, {Move.CROSS: 7, Move.REVERSE: 1}, degrees=bounds[0].low[:, 0])
    return Space(bounds=bounds, kernels=(crossing,), has_toggles=False)


@define_constraint(networks=("directed",), examples=("odegrees",))
def odegrees(net: Network) -> Space:
    """Every node keeps its out-degree."""
    return Space(bounds=(_held(net, "out"),), has_toggles=False)


@define_constraint(networks=("directed",), examples=("idegrees",))
def idegrees(net: Network) -> Space:
    """Every node keeps its in-degree."""
    return _keeping_heads(net, _held(net, "in"))


@define_constraint(networks=("bipartite",), examples=("b1degrees",))
def b1degrees(net: Network) -> Space:
    """Every node of the first mode keeps its degree."""
    return Space(bounds=(_held(net, "out", 0),), has_toggles=False)


@define_constraint(networks=("bipartite",), examples=("b2degrees",))
def b2degrees(net: Network) -> Space:
    """Every node of the second mode keeps its degree."""
    return _keeping_heads(net, _held(net, "out", 1))


def _keeping_heads(net: Network, bounds: DegreeBounds) -> Space:
    return Space(bounds=(bounds,), kernels=(moves(net, {Move.MOVE_TAIL: 1}),), has_toggles=False)


@define_constraint(examples=("degreedist",))
def degreedist(net: Network) -> Space:
    """The number of nodes of each degree stays the same, but not which nodes they are.

    A directed network keeps the distributions of both in-degrees and out-degrees, and a bipartite
    one the distribution within each mode.
    """
    shares = {Move.CROSS: 4, Move.REVERSE: 1, Move.TRADE_OUT: 2, Move.TRADE_IN: 2}
    return _distribution(net, ("out", "in") if net.directed else ("out",), shares)


@define_constraint(networks=("directed",), examples=("odegreedist",))
def odegreedist(net: Network) -> Space:
    """The number of nodes of each out-degree stays the same."""
    return _distribution(net, ("out",), {Move.MOVE_HEAD: 3, Move.CROSS: 1, Move.TRADE_OUT: 2})


@define_constraint(networks=("directed",), examples=("idegreedist",))
def idegreedist(net: Network) -> Space:
    """The number of nodes of each in-degree stays the same."""
    return _distribution(net, ("in",), {Move.MOVE_TAIL: 3, Move.CROSS: 1, Move.TRADE_IN: 2})


def _distribution(net: Network, sides: tuple[Side, ...], shares: dict[Move, int]) -> Space:
    require_complete(net, "the distribution of degrees")

    def objection(other: Space) -> None:
        if other.free is not None and len(other.free) < len(net.dyads):
            raise ModelError(
                "A distribution of degrees cannot be sampled with fixed dyads, which keep nodes "
                "from exchanging degrees. Hold the degrees themselves, or free the dyads."
            )

    vetoes = tuple(_same_distribution(net, side) for side in sides)
    return Space(kernels=(*vetoes, moves(net, shares)), has_toggles=False, objections=(objection,))


def _same_distribution(net: Network, side: Side) -> Kernel:
    degree = known_degrees(net, side)
    gap = max(np.diff(np.unique(degree[in_mode(net, mode)])).max(initial=0) for mode in (0, 1))
    if gap > MOST_TRADED:
        raise LimitError(
            f"Two successive degrees differ by {gap}, and one move can pass on {MOST_TRADED} ties, "
            "so the hubs could never change places. Hold the degrees themselves."
        )
    return LIBRARY.kernel("same_distribution", way=1 if side == "out" else 2)
