"""Questions about each dyad of a chain's graph, given all the others."""

from collections.abc import Iterator

import numpy as np

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.native import ffi, lib, pointer
from ergmkit.core.pacing import FIRST_DYADS, Pacer
from ergmkit.core.pairs import engine_modes
from ergmkit.core.plan import Plan
from ergmkit.network.network import Network

_MOST_ROWS, _MOST_CELLS = 1 << 16, 1 << 22


def all_dyads(net: Network) -> Ints:
    """Each dyad once, oriented and in order."""
    dyads = np.empty((net.count(net.dyads), 2), np.int32)
    lib.ek_all_dyads(net.n, net.directed, engine_modes(net), pointer(dyads))
    return dyads


def add_chances(chain: Chain, pairs: Ints, totals: Floats) -> None:
    """Add each dyad's chance of a tie. `pairs` must be oriented dyads, and the chain weighed."""
    dyads, is_local = np.ascontiguousarray(pairs, np.int32), _is_local(chain.plan)
    for part in Pacer(FIRST_DYADS).chunks(len(dyads)):
        some, out = dyads[part], pointer(totals[part])
        chain.check(lib.ek_chain_chances(chain.handle, is_local, len(some), pointer(some), out))


def _is_local(plan: Plan) -> bool:
    pairs = zip(plan.all_terms, plan.tabled.tolist(), strict=True)
    return all(is_tabled or term.kernel.is_local for term, is_tabled in pairs)


def untied_rows(chain: Chain, stride: int = 1) -> Iterator[tuple[Floats, Floats, Bools]]:
    """Batches of the changes on free dyads without a tie, their numbers and their legality.

    With a `stride`, one dyad in so many is visited and counts for that many.
    """
    n, width = chain.plan.net.n, chain.plan.n_stats
    wanted = max(min(_MOST_ROWS, _MOST_CELLS // max(width, 1), n * n), 2)
    capacity = 1 << (wanted - 1).bit_length()
    rows = ffi.new("ek_rows *", {"stride": stride, "capacity": capacity})
    is_local = _is_local(chain.plan)
    while rows.tail < n:
        slots, hashes = np.zeros(2 * capacity, np.int32), np.empty(capacity, np.uint64)
        changes, dyads = np.empty((capacity, width)), np.empty(capacity)
        legal, first, rows.count = np.empty(capacity, bool), rows.tail, 0
        rows.slots, rows.hashes, rows.legal = pointer(slots), pointer(hashes), pointer(legal)
        rows.changes, rows.dyads = pointer(changes), pointer(dyads)
        for part in Pacer().chunks(n - first):
            chain.check(lib.ek_chain_rows(chain.handle, is_local, rows, first + part.stop))
            if rows.count == capacity:
                break
        used = slice(rows.count)
        yield chain.finite(changes[used].copy()), dyads[used].copy(), legal[used].copy()
