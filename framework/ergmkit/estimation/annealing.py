"""Simulated annealing towards target statistics, for a graph that can stand in for the data.

The energy is the squared distance from the targets. Over a short run it is nearly linear in the
statistics, so the engine's own moves sample it, within any constraints. Runs shorten as it cools.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.estimation.existence.search import swapping_plan
from ergmkit.estimation.logistic import chances, rough_estimate, typical_changes
from ergmkit.estimation.newton import inverse
from ergmkit.estimation.problem import Problem, Resources
from ergmkit.estimation.rows import Table, sampled_table
from ergmkit.sampling.start import feasible_chain

_TEMPERATURES = (1, 1, 1, 1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 64)
_RUNS, _SAMPLED_DYADS = 24, 30_000  # at each temperature
_MOST_PUSH, _LEARNING = 2.0, 0.15  # in log odds, and the share of a push that lasts
_BAN = -30.0


def anneal(problem: Problem, resources: Resources) -> tuple[Ints, Floats]:
    """The graph closest to `problem.target` that was met, and coefficients that held it there."""
    problem, bound = problem.linear, problem.bound
    assert problem.target is not None
    chain = feasible_chain(swapping_plan(bound, bound.design), resources.seed.spawn(1)[0])
    state = _Annealing(problem, problem.target, chain)
    for temperature in _TEMPERATURES:
        if resources.seconds_left > 0:
            state.run(temperature)
    return state.best_ties, state.theta


class _Annealing:
    """Begins with a draw from the dyad-independent terms, fitted to their targets."""

    def __init__(self, problem: Problem, target: Floats, chain: Chain) -> None:
        self.problem, self.target, self.chain = problem, target, chain
        self.basis = problem.jacobian(problem.origin)
        # A statistic with a target of zero is banned, unless it turns out to have negative values.
        self.banned = target @ self.basis == 0
        table = self._table(10 * _SAMPLED_DYADS)
        independent = problem.holding(~problem.independent, problem.origin)
        self.theta = rough_estimate(independent, table, target - chain.statistics)
        eta = table.finite(problem.bound.eta(self.theta))
        expected = sum(rows.count @ chances(rows.changes @ eta) for rows in table)
        self.most_ties = int(4 * expected) + 2 * chain.plan.net.n + 100
        chain.limit(self.most_ties)
        chain.weigh(problem.bound.eta(self.theta))
        chain.tune(4 * chain.plan.n_senders)
        self.best_ties, self.best_gap = chain.ties(), self._gap()

    def _table(self, most: int) -> Table:
        """Bounds are left out: where they forbid single flips, swaps move the statistics."""
        (rows,) = sampled_table(self.chain, most)
        return Table.of(replace(rows, legal=np.ones_like(rows.legal)))

    def _gap(self) -> Floats:
        return (self.target - self.chain.statistics) @ self.basis

    def run(self, temperature: float) -> None:
        problem, chain, table = self.problem, self.chain, self._table(_SAMPLED_DYADS)
        unit = typical_changes(table, self.basis)
        (rows,) = table
        flow = rows[rows.tied].changes @ self.basis * np.sqrt(rows.count[rows.tied, None])
        response = flow.T @ flow  # in balance, as many ties come as go
        metric = inverse(response + np.diag(0.02 * np.diag(response) + 2 * unit**2))
        length = temperature * chain.plan.n_senders / (1 if chain.plan.net.directed else 2)
        gap = self._gap()
        for _ in range(_RUNS):
            self.banned &= gap <= 1e-9
            push = metric @ gap * ~self.banned / (2 * temperature)
            push /= max(1, np.abs(push * unit).max(initial=0) / _MOST_PUSH)
            self.theta = problem.moved(self.theta, _LEARNING * temperature * push)
            pushed = problem.moved(self.theta, push + _BAN * self.banned / unit)
            chain.weigh(problem.bound.eta(pushed))
            chain.advance(math.ceil(length))
            if chain.n_ties > self.most_ties:
                chain.move_to(self.best_ties)
            gap = self._gap()
            if self._energy(gap, metric) < self._energy(self.best_gap, metric):
                self.best_ties, self.best_gap = chain.ties(), gap

    def _energy(self, gap: Floats, metric: Floats) -> tuple[int, float]:
        return int((np.abs(gap[self.banned]) > 1e-9).sum()), float(gap @ metric @ gap)
