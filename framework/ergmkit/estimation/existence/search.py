"""A search for graphs that refute what the data's neighbourhood suggests."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.mix import Mix
from ergmkit.core.plan import Plan
from ergmkit.estimation.logistic import rough_estimate
from ergmkit.estimation.problem import Problem
from ergmkit.estimation.rows import Table
from ergmkit.model.binding import BoundModel
from ergmkit.model.constraint import Space
from ergmkit.sampling.start import feasible_chain

# Pushes in log odds: climb, wander and climb again, then leap the other way and climb once more.
_SCHEDULE = (30, 0, 2, 6, -3, 2, 30, -30, 30)
_DRAWS, _LEAST_ROWS, _FILLING_PROPOSALS = 100, 300, 200


def swapping_plan(bound: BoundModel, space: Space) -> Plan:
    """For chains that are never tuned, and may be pushed up against their caps."""
    mix = Mix.suited_to(space, bound.net.directed)
    return Plan(bound.terms, bound.net, space, replace(mix, swaps=0.5) if space.bounds else mix)


class Search:
    """Chains of the model's dyad-independent part, pushed along a combination of statistics."""

    def __init__(self, problem: Problem, table: Table, seed: np.random.SeedSequence) -> None:
        self.problem, self.table, self.seed = problem, table, seed

    @cached_property
    def _base(self) -> Floats:
        problem = self.problem.holding(~self.problem.independent, self.problem.origin)
        return problem.bound.eta(rough_estimate(problem, self.table))

    def differences(self, push: Floats) -> Floats:
        """The statistics of many graphs of the design, less those of the data.

        Unknown dyads are filled in so as to take the data as far along `push` as they can.
        """
        bound, base = self.problem.bound, self._base
        home = self._furthest_completion(push)
        chain = Chain(swapping_plan(bound, bound.design), home, self.seed.spawn(1)[0])
        seen, most = chain.statistics, 3 * len(home) + 2 * bound.net.n + 200
        chain.limit(most)
        rows, found = -(-max(2 * chain.plan.n_senders, _LEAST_ROWS) // _DRAWS), []
        for strength in _SCHEDULE:
            chain.weigh(base + strength * push)
            found.append(chain.run(_DRAWS, rows))
            if chain.n_ties > most:
                chain.move_to(home)
        # Fill the graph tie by tie, for statistics that only denser graphs have.
        chain.limit(max(most, 5000))
        chain.weigh(np.where(np.isinf(base), base, 0))
        found.append(chain.run(_DRAWS, 0, _FILLING_PROPOSALS))
        differences = np.vstack(found) - seen
        differences[np.abs(differences) < 1e-9 * (np.abs(seen) + 1)] = 0  # rounding in the totals
        return differences[~differences[:, np.isinf(base)].any(axis=1)]

    def _furthest_completion(self, push: Floats) -> Ints:
        problem, bound = self.problem, self.problem.bound
        if not problem.has_unknowns:
            return bound.net.ties if problem.start_ties is None else problem.start_ties
        plan = swapping_plan(bound, bound.completions)
        chain = feasible_chain(plan, self.seed.spawn(1)[0])
        chain.limit(10 * chain.n_ties + 20 * bound.net.n)
        best = []
        for strength in (30, 3, 30):
            chain.weigh(self._base + strength * push)
            chain.advance(max(8 * plan.n_senders, _LEAST_ROWS))
            best.append((chain.statistics @ push, chain.ties()))
        return max(best, key=lambda pair: pair[0])[1]
