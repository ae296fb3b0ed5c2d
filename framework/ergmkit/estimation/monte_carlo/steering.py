"""Equilibrium expectation: find rough coefficients with a chain that never leaves the data's phase.

After each sweep the coefficients push the free chain's statistics back towards the observed ones,
by proportional and integral feedback. Their average is the push that holds it there.
"""

from __future__ import annotations

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.core.chain import Chain
from ergmkit.estimation.monte_carlo.chains import Chains
from ergmkit.estimation.problem import Problem

_PROPORTIONAL, _INTEGRAL = 0.35, 0.12  # as quick as a statistic without any pull of its own allows
_MOST_PUSH = 1.5  # in the log odds of a typical tie
_BLOCK = 25  # sweeps with one gain
_MOST_TIES = 2000  # that the gain is measured on
_MOST_DOUBLINGS = 4


class Steering:
    def __init__(self, problem: Problem, chains: Chains, rng: np.random.Generator) -> None:
        self.problem, self.chains, self.rng = problem, chains, rng
        self.chain = chains.free.chains[0]
        dyads = self.chain.plan.free.sample(min(_MOST_TIES, 4 * len(chains.home) + 50), rng)
        self._some_dyads = dyads[np.argsort(dyads[:, 0])]

    def steer(self, theta: Floats, blocks: int) -> tuple[Floats, int]:
        """Rough coefficients and the sweeps spent; every free chain is left near the data."""
        self._centre = theta
        self.chain.move_to(self.chains.home)
        means = [self._block() for _ in range(blocks)]
        for _ in range(_MOST_DOUBLINGS):
            if self._has_settled(means) or self.chains.resources.seconds_left <= 0:
                break
            means += [self._block() for _ in means]
        ties = self.chains.home if self.chains.have_run_away else self.chain.ties()
        for chain in self.chains.free.chains:
            chain.move_to(ties)
        return self._average(means[len(means) // 2 :]), _BLOCK * len(means)

    def _average(self, thetas: list[Floats]) -> Floats:
        theta = self._centre.copy()
        theta[self.problem.estimated] = np.mean(thetas, axis=0)
        return theta

    def _has_settled(self, means: list[Floats]) -> bool:
        """Whether the last two quarters differ by no more than noise."""
        quarter = len(means) // 4
        drift = np.mean(means[-quarter:], axis=0) - np.mean(means[-2 * quarter : -quarter], axis=0)
        return bool(drift @ self._response @ drift * quarter * _BLOCK < 16 * (len(drift) + 2))

    def _block(self) -> Floats:
        """Steer for a while with one gain, and return the mean of the estimated coefficients."""
        problem, chains = self.problem, self.chains
        theta = self._centre
        if chains.resources.seconds_left <= 0:
            self._response = np.zeros((problem.estimated.sum(),) * 2)
            return theta[problem.estimated]
        if chains.have_run_away:
            self.chain.move_to(chains.home)
        jacobian = problem.jacobian(theta)
        self._response, reach = self._measure(theta, jacobian)
        gain, path = np.linalg.solve(self._response, jacobian.T), []
        for sweep in range(_BLOCK):
            eta = problem.bound.eta(theta)
            push = gain @ (self._target(eta, sweep == 0) - _sweep(self.chain, eta, sweep == 0))
            push /= max(1, np.abs(push / reach).max())
            self._centre = problem.moved(self._centre, _INTEGRAL * push)
            theta = problem.moved(self._centre, _PROPORTIONAL * push)
            path.append(theta[problem.estimated])
            if chains.resources.seconds_left <= 0:
                break
        chains.resources.progress.advance(_BLOCK * chains.free.sweep)
        mean: Floats = np.mean(path, axis=0)
        return mean

    def _target(self, eta: Floats, tune: bool) -> Floats:
        if self.chains.conditional is None:
            return self.chains.observed
        return _sweep(self.chains.conditional.chains[0], eta, tune)

    def _measure(self, theta: Floats, jacobian: Floats) -> tuple[Floats, Floats]:
        """How far one sweep moves the statistics for a unit push, and the largest safe push.

        In balance as many ties come as go, so the present ties alone give the flow.
        """
        ties = self.chain.ties(only_free=True)
        stride = len(ties) // _MOST_TIES + 1
        changes = self.chain.changes(ties[self.rng.integers(stride) :: stride])
        log_odds = changes @ np.clip(self.problem.bound.eta(theta), -1e3, 1e3)
        flow = (
            np.exp(-np.clip(log_odds, 0, 3)) * stride * (1 if self.chain.plan.net.directed else 2)
        )
        changes = changes @ jacobian
        response = changes.T @ (changes * flow[:, None])

        squares = np.vstack([changes, self.chain.changes(self._some_dyads) @ jacobian]) ** 2
        totals = squares.sum(axis=0)
        unit = np.sqrt(
            np.divide((squares**2).sum(axis=0), totals, out=totals * 0 + 1, where=totals > 0)
        )
        reach = _MOST_PUSH / unit
        is_shape = self.problem.is_shape[self.problem.estimated]
        reach[is_shape] = np.minimum(reach[is_shape], 0.5)  # a curve's slope holds only nearby
        return response + np.diag(0.003 * np.diag(response) + (2 * _MOST_PUSH / reach) ** 2), reach


def _sweep(chain: Chain, eta: Floats, tune: bool) -> Floats:
    chain.weigh(eta)
    (chain.tune if tune else chain.advance)(chain.plan.n_senders)
    return chain.statistics
