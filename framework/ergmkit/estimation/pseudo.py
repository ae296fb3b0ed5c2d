"""Maximum pseudo-likelihood."""

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.estimation.problem import Estimate, Problem
from ergmkit.network.dyads import dyad_keys, in_sorted


def maximize_pseudo_likelihood(problem: Problem, theta: Floats) -> Estimate:
    bound, net = problem.bound, problem.bound.net
    chain = Chain(Plan(bound.terms, net, bound.design))
    pairs = net.canonical((chain.plan.free - net.unknown).pairs())
    pairs = pairs[chain.allows(pairs)]
    changes = chain.changes(pairs)
    tied = in_sorted(dyad_keys(net.n, net.ties), dyad_keys(net.n, pairs))
    for _ in range(40):
        chance = (1 + np.tanh(changes @ np.clip(bound.eta(theta), -1e9, 1e9) / 2)) / 2
        x = changes @ problem.jacobian(theta)
        covariance = np.linalg.inv((x.T * (chance * (1 - chance))) @ x + 1e-2 * np.eye(x.shape[1]))
        step = covariance @ (x.T @ (tied - chance))
        theta = problem.moved(theta, step / max(1, np.abs(step).max() / 2))
        if np.abs(step).max() < 1e-6:
            break
    return Estimate(theta, covariance, 0 * covariance, np.zeros(len(covariance)), 0.0, True)
