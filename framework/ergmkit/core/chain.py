"""A graph in the engine, with its terms and constraints: query it, change it, or let it run."""

from __future__ import annotations

import weakref
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.core.instance import Instances, finite
from ergmkit.core.native import ffi, lib, pointer
from ergmkit.core.pacing import FIRST_DYADS, Pacer
from ergmkit.core.pairs import engine_dyads
from ergmkit.core.plan import Plan
from ergmkit.errors import LimitError, ModelError
from ergmkit.network.dyads import dyad_keys, key_pairs

MOST_TIES = 20_000_000
PROBES: int = lib.EK_PROBES
# An infinite weight times a zero change would be NaN. This forbids as surely, and still leaves
# finite weights their precision when two such amounts cancel.
_INFINITE_WEIGHT = 1e9


@dataclass(frozen=True)
class Tally:
    """Proposals that passed the bounds, and those of them that were accepted or vetoed."""

    evaluated: int
    accepted: int
    vetoed: int


def _words(seed: np.random.SeedSequence | int) -> list[int]:
    words: list[int] = np.random.PCG64(seed).random_raw(2).tolist()
    return words


@cache
def _first_words() -> list[int]:
    """Most chains only answer questions, and seeding would be a third of their cost."""
    return _words(0)


def _release(handle: Any, instances: Instances, *_still_needed: object) -> None:
    instances.tear_down()
    lib.ek_chain_free(handle)


class Chain:
    """Starts from `ties` (default: the network's). Use it from one thread at a time."""

    def __init__(
        self, plan: Plan, ties: ArrayLike | None = None, seed: np.random.SeedSequence | int = 0
    ) -> None:
        self.plan, self._instances, self._pacer = plan, Instances(), Pacer()
        made = [self._instances.of_term(term) for term in plan.all_terms]
        made += [self._instances.of_rule(kernel) for kernel in plan.space.kernels]
        table = ffi.new("ek_instance *[]", made)
        words = _first_words() if seed == 0 else _words(seed)
        self.handle = lib.ek_chain_new(plan.struct, table, *words)
        if not self.handle:
            raise MemoryError("There is not enough memory for another chain.")
        weakref.finalize(self, _release, self.handle, self._instances, plan, table).atexit = False
        self.check(lib.ek_chain_setup(self.handle))
        live = ffi.buffer(lib.ek_chain_statistics(self.handle), 8 * plan.n_stats)
        self._statistics = np.frombuffer(live)
        self._statistics[:] = plan.empty
        self._weighed = False
        self.toggle(plan.net.ties if ties is None else ties)

    def check(self, status: int) -> None:
        self._instances.check(status)

    @property
    def statistics(self) -> Floats:
        return self.finite(self._statistics.copy())

    @property
    def tally(self) -> Tally:
        tally = lib.ek_chain_tally(self.handle)
        return Tally(tally.evaluated, tally.accepted, tally.vetoed)

    @property
    def n_ties(self) -> int:
        return int(lib.ek_chain_graph(self.handle).n_ties)

    def ties(self, only_free: bool = False) -> Ints:
        """The current ties, or those on free dyads, oriented and in order of their tails."""
        ties = np.empty((self.n_ties, 2), np.int32)
        count = lib.ek_chain_ties(self.handle, only_free, pointer(ties))
        return ties if count == len(ties) else ties[:count].copy()

    def toggle(self, pairs: ArrayLike) -> None:
        """Flip each dyad in turn, whatever the constraints say."""
        dyads = self._dyads(pairs)
        for part in Pacer(FIRST_DYADS).chunks(len(dyads)):
            self.check(lib.ek_chain_toggle(self.handle, len(dyads[part]), pointer(dyads[part])))

    def move_to(self, ties: ArrayLike) -> None:
        """Make these the ties, whatever the constraints say."""
        net = self.plan.net
        now, wanted = (dyad_keys(net.n, net.oriented(pairs)) for pairs in (self.ties(), ties))
        self.toggle(key_pairs(net.n, np.setxor1d(now, wanted, assume_unique=True)))

    def changes(self, pairs: ArrayLike) -> Floats:
        """For each dyad, the statistics with its tie less those without. Fastest in tail order."""
        dyads = self._dyads(pairs)
        changes = np.zeros((len(dyads), self.plan.struct.n_stats))
        self._ask(lib.ek_chain_changes, dyads, changes)
        return self.finite(changes[:, : self.plan.n_stats])

    def allows(self, pairs: ArrayLike) -> Bools:
        """Whether the space allows each dyad to be flipped by itself."""
        dyads = self._dyads(pairs)
        allowed = np.zeros(len(dyads), bool)
        self._ask(lib.ek_chain_allows, dyads, allowed)
        return allowed

    def refuses(self, pairs: Ints) -> bool:
        """Whether a veto refuses the graph, taking these dyads as the move that led to it."""
        tails, heads = pairs.T.tolist()
        move, refuse = ffi.new("ek_move *", [len(pairs), tails, heads]), ffi.new("int *")
        if len(pairs):
            self.check(lib.ek_chain_refuses(self.handle, move, refuse))
        return bool(refuse[0])

    def repair(self) -> int:
        """Make one pass of repairs, and return how many broken bounds it met."""
        broken = ffi.new("int64_t *")
        self.check(lib.ek_chain_repair(self.handle, broken))
        return int(broken[0])

    def weigh(self, eta: Floats) -> None:
        """Set the weight of each statistic; they may be infinite."""
        weights = np.minimum(np.maximum(eta, -_INFINITE_WEIGHT, dtype=float), _INFINITE_WEIGHT)
        if weights.shape != (self.plan.n_stats,) or np.count_nonzero(np.isnan(weights)):
            raise ModelError(f"A chain needs {self.plan.n_stats} weights, not {eta}.")
        if len(self.plan.hidden_weights):
            weights = np.concatenate([weights, self.plan.hidden_weights])
        lib.ek_chain_weigh(self.handle, pointer(weights))
        self._weighed = True

    def limit(self, most_ties: int) -> None:
        """Stand still once the graph has more ties than this; the caller must then notice."""
        lib.ek_chain_limit(self.handle, most_ties)

    def tune(self, rows: int) -> None:
        """Update rows while the proposals adapt to the current weights. This is burn-in."""
        lib.ek_chain_tune(self.handle, True)
        self.advance(rows)
        lib.ek_chain_tune(self.handle, False)

    def advance(self, rows: int) -> None:
        for part in self._pacer.chunks(rows):
            self._run(1, part.stop - part.start, 0, False, ffi.NULL)

    def run(self, draws: int, rows: int, singles: int = 0, probes: bool = False) -> Floats:
        """The statistics after every `rows` row updates and `singles` lone proposals.

        With `probes`, `PROBES` more columns hold random sums over the ties, which show how fast
        the graph itself changes.
        """
        out = np.empty((draws, self.plan.struct.n_stats + PROBES * probes))
        for part in self._pacer.chunks(draws, max(rows, 1)):
            ahead = max(0, rows - self._pacer.size)  # only a chunk of one draw can be too long
            self.advance(ahead)
            self._run(len(out[part]), rows - ahead, singles, probes, pointer(out[part]))
        if len(self.plan.hidden_weights):
            out = np.delete(out, slice(self.plan.n_stats, self.plan.struct.n_stats), 1)
        return self.finite(out)

    def _run(self, draws: int, rows: int, singles: int, probes: bool, out: Any) -> None:
        if not self._weighed:
            raise ModelError("Give a chain its weights before running it.")
        self.check(lib.ek_chain_run(self.handle, draws, rows, singles, probes, out))
        if self.n_ties > MOST_TIES:
            raise LimitError(
                f"The graph has grown past {MOST_TIES:,} ties, which is the limit. On "
                f"{self.plan.net.n:,} nodes the model needs coefficients that make ties rarer."
            )

    def _ask(self, function: Any, dyads: Ints, out: Floats | Bools) -> None:
        for part in Pacer(FIRST_DYADS).chunks(len(dyads)):
            some = dyads[part]
            self.check(function(self.handle, len(some), pointer(some), pointer(out[part])))

    def _dyads(self, pairs: ArrayLike) -> Ints:
        return engine_dyads(self.plan.net, self.plan.struct.mode, pairs)

    def finite(self, values: Floats) -> Floats:
        return finite(values, self.plan.terms)
