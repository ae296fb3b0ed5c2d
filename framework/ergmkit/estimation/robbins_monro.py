"""Stochastic approximation in three phases (Snijders 2002)."""

from __future__ import annotations

import math

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.estimation.monte_carlo import maximize_likelihood
from ergmkit.estimation.monte_carlo.chains import Chains
from ergmkit.estimation.monte_carlo.degeneracy import escape
from ergmkit.estimation.monte_carlo.steering import steer
from ergmkit.estimation.newton import inverse
from ergmkit.estimation.problem import Estimate, Problem, Resources
from ergmkit.sampling.autocorrelation import autocorrelation_times

_FIRST_GAIN, _SUB_PHASES, _SWEEPS, _STEERING_BLOCKS = 0.2, 4, 64, 4
_LONGEST_STEP = 3.0  # standard deviations, before the gain


def robbins_monro(problem: Problem, start: Floats, resources: Resources) -> Estimate:
    """Measure the covariance, update with falling gains, then sample at the result.

    The last phase is that of the default estimator: it corrects the result by a Newton step, and
    samples until `converged` can keep its promise.
    """
    chains, theta = Chains(problem, start, resources, None), start
    sample = chains.sample(theta, _SWEEPS, _SWEEPS, _SWEEPS // 2)
    if chains.have_run_away or escape(problem, sample) is not None:
        theta, _ = steer(problem, chains, start, _STEERING_BLOCKS)
        sample = chains.sample(theta, _SWEEPS, _SWEEPS, _SWEEPS // 2)
    sweeps = math.ceil(autocorrelation_times(sample.free).max() * sample.sweeps / 2)
    draws, settled = sample.free.reshape(-1, sample.free.shape[2]), theta
    for k in range(_SUB_PHASES):
        length = math.ceil(2 ** (4 * k / 3) * (7 + problem.estimated.sum()))
        theta = _sub_phase(problem, chains, theta, draws, _FIRST_GAIN / 2**k, length, sweeps)
        if chains.have_run_away:
            return maximize_likelihood(problem, settled, resources)
        settled = theta
    sample = chains.sample(theta, max(_SWEEPS, 16 * sweeps), _SWEEPS, 2 * sweeps)
    return maximize_likelihood(problem, theta, resources, sample)


def _sub_phase(
    problem: Problem,
    chains: Chains,
    theta: Floats,
    draws: Floats,
    gain: float,
    length: int,
    sweeps: int,
) -> Floats:
    """The mean of `length` updates with one gain."""
    jacobian = problem.jacobian(theta)
    covariance = np.atleast_2d(np.cov(draws @ jacobian, rowvar=False))
    # A rare count has a variance near zero, which must not make for a huge step.
    scaling = inverse(covariance + np.diag(0.01 * np.diag(covariance) + 0.25))
    path = [theta[problem.estimated]]
    for _ in range(length):
        if chains.have_run_away or chains.resources.seconds_left <= 0:
            break
        sample = chains.sample(theta, sweeps, sweeps, 0)
        gap = sample.conditional.mean(axis=(0, 1)) - sample.free.mean(axis=(0, 1))
        step = scaling @ (score := gap @ problem.jacobian(theta))
        distance = math.sqrt(max(score @ step, 1e-12))
        theta = problem.moved(theta, gain * step * min(1, _LONGEST_STEP / distance))
        path.append(theta[problem.estimated])
    return problem.moved(theta, np.mean(path, axis=0) - path[-1])
