"""Equilibrium expectation: find rough coefficients with chains that never leave the data's phase.

After each sweep the coefficients push a free chain's statistics back towards the observed ones,
by proportional and integral feedback. Their average is the push that holds it there.
"""

from __future__ import annotations

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.core.chain import Chain
from ergmkit.estimation.monte_carlo.chains import Chains
from ergmkit.estimation.problem import Problem
from ergmkit.sampling.threads import map_threads

_PILOTS = 2  # more would each spend as long on getting near
_PROPORTIONAL, _INTEGRAL = 0.35, 0.12  # as quick as a statistic without any pull of its own allows
_MOST_PUSH = 1.5  # in the log odds of a typical tie
_BLOCK = 25  # sweeps with one gain
# The gain is measured on all ties that memory allows: a sample may miss a rare statistic.
_FEWEST_TIES, _MOST_CHANGES = 2000, 10**6
_MOST_DYADS = 2000  # that the largest safe push is measured on, beside those ties
_MOST_DOUBLINGS = 4
_ROWS_WORTH_THREADS = 200  # in a sweep, after each of which Python takes a turn


def steer(problem: Problem, chains: Chains, theta: Floats, blocks: int) -> tuple[Floats, int]:
    """Rough coefficients, and the sweeps that each pilot took. Leaves every chain near the data."""
    seeds = chains.resources.seed.spawn(_PILOTS)
    pilots = [_Pilot(problem, chains, k, theta, seed) for k, seed in enumerate(seeds)]
    workers = chains.resources.workers if chains.free.sweep >= _ROWS_WORTH_THREADS else 1

    def fly(count: int) -> Floats:
        means: Floats = np.mean(map_threads(lambda pilot: pilot.fly(count), pilots, workers), 0)
        return means

    means = fly(blocks)
    for _ in range(_MOST_DOUBLINGS):
        if chains.resources.seconds_left <= 0 or _has_settled(means, pilots):
            break
        means = np.vstack([means, fly(len(means))])
    map_threads(_Pilot.hand_over, pilots, workers)
    theta = theta.copy()
    theta[problem.estimated] = means[len(means) // 2 :].mean(axis=0)
    return theta, _BLOCK * len(means)


def _has_settled(means: Floats, pilots: list[_Pilot]) -> bool:
    """Whether the last two quarters differ by no more than noise."""
    quarter = len(means) // 4
    drift = means[-quarter:].mean(axis=0) - means[-2 * quarter : -quarter].mean(axis=0)
    response = sum(pilot.response for pilot in pilots)
    return bool(drift @ response @ drift * quarter * _BLOCK < 16 * (len(drift) + 2))


class _Pilot:
    """Steers the `index`-th chain of each space."""

    def __init__(
        self,
        problem: Problem,
        chains: Chains,
        index: int,
        theta: Floats,
        seed: np.random.SeedSequence,
    ) -> None:
        self.problem, self.chains, self.rng = problem, chains, np.random.default_rng(seed)
        self.free = chains.free.chains[index::_PILOTS]
        self.conditional = chains.conditional.chains[index::_PILOTS] if chains.conditional else []
        self.chain = self.free[0]
        self.centre = theta
        self.chain.move_to(chains.home)
        dyads = self.chain.plan.free.sample(min(_MOST_DYADS, 4 * len(chains.home) + 50), self.rng)
        self.some_dyads = dyads[np.argsort(dyads[:, 0])]

    def fly(self, blocks: int) -> Floats:
        """The mean of the estimated coefficients in each block."""
        return np.array([self._block() for _ in range(blocks)])

    def hand_over(self) -> None:
        self._return_if_lost()
        for own in (self.free, self.conditional):
            for follower in own[1:]:
                follower.move_to(own[0].ties())

    def _return_if_lost(self) -> None:
        if self.chain.n_ties > self.chains.most_ties:
            self.chain.move_to(self.chains.home)

    def _block(self) -> Floats:
        """Steer for a while with one gain."""
        problem, resources, theta = self.problem, self.chains.resources, self.centre
        if resources.seconds_left <= 0:
            return theta[problem.estimated]
        self._return_if_lost()
        jacobian = problem.jacobian(theta)
        self.response, reach = self._measure(theta, jacobian)
        gain, path = np.linalg.solve(self.response, jacobian.T), []
        for sweep in range(_BLOCK):
            eta = problem.bound.eta(theta)
            push = gain @ (self._target(eta, sweep == 0) - _sweep(self.chain, eta, sweep == 0))
            push /= max(1, np.abs(push / reach).max())
            self.centre = problem.moved(self.centre, _INTEGRAL * push)
            theta = problem.moved(self.centre, _PROPORTIONAL * push)
            path.append(theta)
            if resources.seconds_left <= 0:
                break
        resources.progress.advance(_BLOCK * self.chains.free.sweep)
        mean: Floats = np.array(path)[:, problem.estimated].mean(axis=0)
        return mean

    def _target(self, eta: Floats, tune: bool) -> Floats:
        return _sweep(self.conditional[0], eta, tune) if self.conditional else self.chains.observed

    def _measure(self, theta: Floats, jacobian: Floats) -> tuple[Floats, Floats]:
        """How far one sweep moves the statistics for a unit push, and the largest safe push.

        In balance as many ties come as go, so the present ties alone give the flow.
        """
        ties = self.chain.ties(only_free=True)
        stride = len(ties) // max(_FEWEST_TIES, _MOST_CHANGES // len(jacobian)) + 1
        changes = self.chain.changes(ties[self.rng.integers(stride) :: stride])
        log_odds = changes @ np.clip(self.problem.bound.eta(theta), -1e3, 1e3)
        flow = (
            np.exp(-np.clip(log_odds, 0, 3)) * stride * (1 if self.chain.plan.net.directed else 2)
        )
        changes = changes @ jacobian
        response = changes.T @ (changes * flow[:, None])

        squares = np.vstack([changes, self.chain.changes(self.some_dyads) @ jacobian]) ** 2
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
