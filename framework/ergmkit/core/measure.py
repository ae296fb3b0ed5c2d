"""The statistics of one graph, without the plan and the state that a chain needs to move."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ergmkit.arrays import Floats, Ints
from ergmkit.core.instance import Instances, finite
from ergmkit.core.native import ffi, lib, pointer
from ergmkit.core.pacing import FIRST_DYADS, Pacer
from ergmkit.core.pairs import engine_dyads, engine_modes
from ergmkit.model.term import BoundTerm, empty_statistics
from ergmkit.network.network import Network


def measure(terms: Sequence[BoundTerm], net: Network, ties: Ints | None = None) -> Floats:
    """The terms' statistics of the network's known ties, or of these distinct ones instead."""
    pairs = net.ties if ties is None else ties
    keeps_ties = not all(term.independent for term in terms)
    return _replay(terms, net, pairs, empty_statistics(terms), keeps_ties)


def lone_changes(terms: Sequence[BoundTerm], net: Network, pairs: ArrayLike) -> Floats:
    """For each (tail, head), the effect of its tie as the graph's only one."""
    changes = np.zeros((np.size(pairs) // 2, sum(len(term.names) for term in terms)))
    return _replay(terms, net, pairs, changes, False)


def _replay(
    terms: Sequence[BoundTerm], net: Network, pairs: ArrayLike, totals: Floats, keeps_ties: bool
) -> Floats:
    """Add the ties' changes to `totals`: to a row each, if it has rows."""
    instances, mode = Instances(), engine_modes(net)
    ties = engine_dyads(net, mode, pairs)
    table = ffi.new("ek_instance *[]", [instances.of_term(term) for term in terms])
    replay = ffi.new("ek_replay *")
    replay.terms, replay.n_terms, replay.keeps_ties = table, len(table), keeps_ties
    replay.totals, replay.stride = pointer(totals), totals.shape[1] if totals.ndim > 1 else 0
    try:
        instances.check(lib.ek_replay_start(replay, net.n, net.directed, mode))
        for part in Pacer(FIRST_DYADS).chunks(len(ties)):
            instances.check(lib.ek_replay_ties(replay, part.stop - part.start, pointer(ties[part])))
    finally:
        instances.tear_down()
        lib.ek_replay_end(replay)
    return finite(totals, terms)
