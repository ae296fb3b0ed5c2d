"""Several chains of one plan, run side by side."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.errors import SamplingError
from ergmkit.sampling.autocorrelation import autocorrelation_times
from ergmkit.sampling.start import feasible_chain
from ergmkit.sampling.threads import map_threads

R = TypeVar("R")

TUNING_ROWS = 2000  # enough for the proposals to settle
_ROWS_WORTH_THREADS = 1000  # for each chain
TIMES_BETWEEN_DRAWS = 1.3  # leaves an autocorrelation of about 0.07
_MOST_PILOT_ROWS, _MOST_PILOT_SWEEPS, _ROWS_TO_FIND_A_MOVE = 2 * 10**7, 8192, 10**5


class Ensemble:
    """One chain for each of `starts` (ties, or None for the network's).

    Work is counted in rows: one row is one sender's update, and `sweep` rows visit every dyad.
    """

    def __init__(
        self, plan: Plan, starts: Sequence[Ints | None], seed: np.random.SeedSequence, workers: int
    ) -> None:
        self.plan, self.workers, self.sweep = plan, workers, max(plan.n_senders, 1)
        self.chains = map_threads(
            lambda pair: feasible_chain(plan, *pair),
            zip(seed.spawn(len(starts)), starts, strict=True),
            self.workers_for(len(plan.net.ties) // 4),
        )

    def workers_for(self, rows: int) -> int:
        return self.workers if rows >= _ROWS_WORTH_THREADS else 1

    def each(self, task: Callable[[Chain], R], rows: int) -> list[R]:
        """Run a task, of about this many rows, on every chain."""
        return map_threads(task, self.chains, self.workers_for(rows))

    def burn_in(self, eta: Floats, rows: int) -> None:
        """Set the weights and run, while the proposals adapt to them."""
        for chain in self.chains:
            chain.weigh(eta)
        self.each(lambda chain: chain.tune(rows), rows)

    def sample(self, draws: int, rows: int, probes: bool = False) -> Floats:
        """Chains × draws × statistics, `rows` apart."""
        return np.stack(self.each(lambda chain: chain.run(draws, rows, 0, probes), draws * rows))

    def settle(self, eta: Floats, effective: float = 20) -> int:
        """Burn in, and return how many rows make two draws nearly independent as graphs.

        Runs double in length until one holds `effective` independent draws, and five a chain. A
        chain that still drifts looks slow, so the same rule ends the burn-in.
        """
        draws, sweeps = 16, 2  # an odd spacing would hide dyads that flip at every visit
        wanted = max(effective / len(self.chains), 5)
        while True:
            rows = draws * sweeps * self.sweep
            self.burn_in(eta, max(rows // 4, min(TUNING_ROWS, rows)))
            time = float(autocorrelation_times(self.sample(draws, sweeps * self.sweep, True)).max())
            searching = not self.has_moved and rows < _ROWS_TO_FIND_A_MOVE and self.plan.n_senders
            if draws / time >= wanted and rows >= TUNING_ROWS and not searching:
                return math.ceil(TIMES_BETWEEN_DRAWS * time * sweeps) * self.sweep
            if rows > max(_MOST_PILOT_ROWS, _MOST_PILOT_SWEEPS * self.sweep):
                raise SamplingError(
                    f"The chains have not mixed after {draws * sweeps:,} sweeps of the network. "
                    "The model may have two phases at these coefficients. Try others, or set "
                    "`burnin` and `interval` to see correlated draws."
                )
            draws, sweeps = (2 * draws, sweeps) if draws < 512 else (draws, 2 * sweeps)

    @property
    def has_moved(self) -> bool:
        return any(chain.tally.accepted for chain in self.chains)

    def require_movement(self) -> None:
        """Tell a space that allows no move from coefficients that merely want none."""
        tallies = [chain.tally for chain in self.chains]
        if not self.has_moved and all(tally.vetoed or not tally.evaluated for tally in tallies):
            raise SamplingError(
                "The chain cannot move: the constraints refuse every proposal. Either they allow "
                "one graph only, so loosen them, or a custom constraint needs a move of its own."
            )
