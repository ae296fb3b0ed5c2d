"""The ends of a tie that a term looks at."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ergmkit.plugin import Bools, Network, in_mode

OUT, IN, BOTH = 1, 2, 3  # as in ergmkit.h

DIRECTED: tuple[Literal["directed"]] = ("directed",)
BIPARTITE: tuple[Literal["bipartite"]] = ("bipartite",)
UNDIRECTED: tuple[Literal["undirected"], Literal["bipartite"]] = ("undirected", "bipartite")


@dataclass(frozen=True)
class Side:
    """Tails, heads or both. A bipartite tie has its tail in mode 0 and its head in mode 1."""

    prefix: str
    ends: int
    mode: int | None = None

    @property
    def other_mode(self) -> int | None:
        return None if self.mode is None else 1 - self.mode

    def nodes(self, net: Network) -> Bools:
        return in_mode(net, self.mode)

    def most_ties(self, net: Network) -> int:
        """The highest degree that a node of this side can have."""
        return max(net.n - (1 if self.mode is None else int(np.count_nonzero(self.nodes(net)))), 0)


EITHER = Side("", BOTH)
SENDER = Side("o", OUT)
RECEIVER = Side("i", IN)
FIRST_MODE = Side("b1", OUT, 0)
SECOND_MODE = Side("b2", IN, 1)
