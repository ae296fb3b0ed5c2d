"""The moves of moves.c, for spaces that the engine's own moves cross too slowly."""

from collections.abc import Mapping, Sized
from enum import IntEnum

import numpy as np

from ergmkit.plugin import Ints, Kernel, Network, in_mode
from ergmkit_constraints import LIBRARY

MOST_TRADED = 32  # half of the toggles that one move may hold


class Move(IntEnum):
    CROSS = 0
    REVERSE = 1
    MOVE_HEAD = 2
    MOVE_TAIL = 3
    TRADE_OUT = 4
    TRADE_IN = 5
    RELOCATE = 6
    TWO_TOGGLES = 7


def moves(
    net: Network,
    shares: Mapping[Move, int],
    *,
    degrees: Ints | None = None,
    marked: Ints | None = None,
) -> Kernel:
    """Propose each kind of move in its share.

    Given fixed out-`degrees`, ties to cross are drawn uniformly. `marked` dyads are flipped often.
    """
    tails, heads = (np.flatnonzero(in_mode(net, mode)) for mode in (0, 1))
    starts = tails if degrees is None or not degrees.any() else tails.repeat(degrees[tails])
    kinds = [
        move
        for move, share in shares.items()
        if net.directed or move != Move.REVERSE
        for _ in range(share)
    ]
    lists: dict[str, Sized] = {"kinds": kinds, "starts": starts, "tails": tails, "heads": heads}
    lists["marked"] = [] if marked is None else marked
    sizes = {f"n_{name}": len(values) for name, values in lists.items()}
    return LIBRARY.kernel("rewiring_moves", **lists, **sizes)
