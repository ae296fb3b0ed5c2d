"""Paths, trails and cycles."""

import numpy as np

from ergmkit.plugin import (
    MOST_CYCLE_LENGTH,
    BoundTerm,
    Levels,
    LimitError,
    Network,
    define_term,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.arguments import WholeNumbers, distinct_numbers, flag, levels_or_keep
from ergmkit_terms.cells import select_listed
from ergmkit_terms.sides import DIRECTED

_TRAILS = ("RRR", "RRL", "LRR", "LRL")


@define_term(examples=("twopath",))
def twopath(net: Network) -> BoundTerm:
    """The number of paths i → j → k with i ≠ k; in an undirected network, of 2-stars.

    Formula: Σ_{i≠k} Σ_j y_ij y_jk
    """
    return BoundTerm(("twopath",), LIBRARY.kernel("two_paths"), closure=False)


@define_term(networks=DIRECTED, examples=("m2star",))
def m2star(net: Network) -> BoundTerm:
    """Mixed 2-stars: a tie into a node and a tie out of it to someone else. It equals `twopath`.

    Formula: Σ_{i≠k} Σ_j y_ij y_jk
    """
    return BoundTerm(("m2star",), LIBRARY.kernel("two_paths"), closure=False)


@define_term(examples=("threetrail", 'threetrail(levels="RRL")'))
def threetrail(net: Network, keep: Levels = None, levels: Levels = None) -> BoundTerm:
    """The number of walks over three distinct ties, so that a triangle holds three.

    A directed network has four kinds, named by whether each tie points right or left: RRR
    (i → j → k → l), RRL, LRR and LRL. `levels` selects among them.

    Formula: Σ y_ij (d_i − 1)(d_j − 1)
    """
    stat_of, kinds = select_listed(levels_or_keep(levels, keep), 4, _TRAILS.__getitem__)
    kernel = LIBRARY.kernel("three_trails", stat_of=stat_of if net.directed else [-1, -1, -1, 0])
    names = tuple(f"threetrail.{kind}" for kind in kinds) if net.directed else ("threetrail",)
    return BoundTerm(names, kernel, closure=False)


@define_term(examples=("cycle(3:5)", "cycle(4, semi=TRUE)"))
def cycle(net: Network, k: WholeNumbers, semi: bool = False) -> BoundTerm:
    """For each length in `k`, the number of cycles through that many distinct nodes.

    Lengths begin at 2 in a directed network and at 3 otherwise. `semi` ignores directions and
    takes a mutual pair as one tie. The time for a move grows as the degree to the power k − 2.

    Formula: Σ y_ab y_bc ⋯ y_za, over each cycle once
    """
    semi = flag("semi", semi) and net.directed
    lengths = distinct_numbers("k", k, 2 if net.directed and not semi else 3)
    if lengths.max() > MOST_CYCLE_LENGTH:
        raise LimitError(f"A cycle may have {MOST_CYCLE_LENGTH} nodes at most. Count shorter ones.")
    stat_of = np.full(int(lengths.max()) + 1, -1)
    stat_of[lengths.astype(int)] = np.arange(len(lengths))
    kernel = LIBRARY.kernel("cycles", longest=lengths.max(), any_direction=semi, stat_of=stat_of)
    return BoundTerm(tuple(f"{'semi' * semi}cycle{length:.0f}" for length in lengths), kernel)
