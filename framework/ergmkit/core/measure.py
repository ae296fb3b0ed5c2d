"""The statistics of one graph, without the plan and the state that a chain needs to move."""

from collections.abc import Sequence

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.core.instance import Instances, finite
from ergmkit.core.native import ffi, lib, pointer
from ergmkit.core.pacing import FIRST_DYADS, Pacer
from ergmkit.core.pairs import engine_dyads
from ergmkit.model.term import BoundTerm, empty_statistics
from ergmkit.network.network import Network


def measure(terms: Sequence[BoundTerm], net: Network) -> Floats:
    """The terms' statistics of the network's known ties."""
    instances, totals = Instances(), empty_statistics(terms)
    mode = ffi.NULL if net.mode is None else ffi.from_buffer("uint8_t[]", net.mode.astype(np.uint8))
    ties = engine_dyads(net, mode, net.ties)
    replay = ffi.new("ek_replay *")
    replay.terms = table = ffi.new("ek_instance *[]", [instances.of_term(term) for term in terms])
    replay.n_terms, replay.totals = len(table), pointer(totals)
    replay.needs_ties = not all(term.independent for term in terms)
    try:
        instances.check(lib.ek_replay_start(replay, net.n, net.directed, mode))
        for part in Pacer(FIRST_DYADS).chunks(len(ties)):
            instances.check(lib.ek_replay_ties(replay, part.stop - part.start, pointer(ties[part])))
    finally:
        instances.tear_down()
        lib.ek_replay_end(replay)
    return finite(totals, terms)
