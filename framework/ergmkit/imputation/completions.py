"""Chains on the completions of the data, spaced until every row forgets its last draw."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.errors import SamplingError, listing
from ergmkit.imputation.mixing import RowMixing
from ergmkit.model.binding import BoundModel
from ergmkit.sampling.ensemble import TUNING_ROWS, Ensemble
from ergmkit.sampling.progress import Progress

R = TypeVar("R")

CHAINS = 4
_TOLERATED = 0.15  # the most autocorrelation that a row may be shown to have
_PILOT_DRAWS, _PILOT_EFFECTIVE = 24, 40
_MOST_SWEEPS, _MOST_ROWS = 2048, 200_000


class Completions:
    """The chains start from the known ties alone. Draws are `sweeps` apart."""

    def __init__(self, bound: BoundModel, seed: np.random.SeedSequence, workers: int) -> None:
        bound.require_true_reports("Imputation")
        self.bound, self.sweeps = bound, 2  # an odd spacing would hide dyads that always flip
        plan = Plan(bound.terms, bound.net, bound.completions)
        self.ensemble = Ensemble(plan, [None] * CHAINS, seed, workers)

    @property
    def rows(self) -> int:
        return self.sweeps * self.ensemble.sweep

    def burn_in(self, theta: Floats) -> None:
        self.ensemble.burn_in(self.bound.eta(theta), max(4 * self.rows, TUNING_ROWS))

    def settle(self, theta: Floats) -> None:
        """Burn in and find the spacing: twice one at which a pilot shows no row to be slow.

        It is no less than the statistics need, since rows that each move fast can drift together.
        """
        rows = self.ensemble.settle(self.bound.eta(theta), _PILOT_EFFECTIVE)
        self.sweeps = 2 * math.ceil(rows / self.ensemble.sweep / 4)
        self.mixed_draws(np.tile(theta, (CHAINS * _PILOT_DRAWS, 1)))
        self.sweeps *= 2

    def mixed_draws(
        self, thetas: Floats, bar: Progress | None = None
    ) -> tuple[list[Ints], RowMixing]:
        """The free ties of one draw for each θ, drawn again further apart while a row is slow."""
        bar = bar or Progress()
        while True:
            bar.expect(len(thetas))
            draws = self.draws(thetas, lambda chain, _: self._next_ties(chain, bar))
            mixing = RowMixing(self.bound.net, [draws[c::CHAINS] for c in range(CHAINS)])
            slow = mixing.surely_above(_TOLERATED)
            if not slow.any():
                return draws, mixing
            if self.sweeps >= _MOST_SWEEPS and self.rows >= _MOST_ROWS:
                raise SamplingError(
                    f"The unknown ties of {listing(self.bound.net.ids[slow > 0])} barely change in "
                    f"{self.sweeps:,} sweeps, so imputations would not be independent. Check "
                    "these nodes' bounds, and the model for very large coefficients."
                )
            worst = min(slow.max(), 0.7)
            self.sweeps *= max(2, round(math.log(0.3) / math.log(worst)))

    def draws(self, thetas: Floats, step: Callable[[Chain, Floats], R]) -> list[R]:
        """What `step`, which must run a chain for `rows`, returns under each θ."""
        first = {chain: c for c, chain in enumerate(self.ensemble.chains)}

        def run(chain: Chain) -> list[R]:
            results = []
            for theta in thetas[first[chain] :: CHAINS]:
                chain.weigh(eta := self.bound.eta(theta))
                results.append(step(chain, eta))
            return results

        by_chain = self.ensemble.each(run, self.rows * len(thetas) // CHAINS)
        return [by_chain[k % CHAINS][k // CHAINS] for k in range(len(thetas))]

    def _next_ties(self, chain: Chain, bar: Progress) -> Ints:
        chain.advance(self.rows)
        bar.advance()
        return chain.ties(only_free=True)
