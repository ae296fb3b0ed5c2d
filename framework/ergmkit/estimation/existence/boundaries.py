"""After a fit: which infinite coefficients the unknown dyads may keep finite."""

import numpy as np

from ergmkit.arrays import Bools, Floats
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.estimation.problem import Estimate, Problem


def false_boundaries(problem: Problem, estimate: Estimate, seed: np.random.SeedSequence) -> Bools:
    """The infinite coefficients that the unknown dyads may keep finite after all.

    With a finite coefficient both the design and the completions leave the boundary. The
    likelihood rises towards infinity only if the design leaves it further.
    """
    bound, sample = problem.bound, estimate.sample
    doubtful = np.isinf(problem.fixed) & ~bound.is_offset
    doubtful &= ~problem.independent | bool(bound.net.counts)
    false = np.zeros(len(doubtful), bool)
    if sample is None or not (problem.has_unknowns and doubtful.any()):
        return false
    spaces = (bound.design, sample.free_ties[0]), (bound.completions, sample.conditional_ties[0])
    chains = [Chain(Plan(bound.terms, bound.net, s), ties, seed.spawn(1)[0]) for s, ties in spaces]
    for size in (2, 0):
        theta = np.where(doubtful, np.sign(estimate.theta) * size, estimate.theta)
        inward = bound.jacobian(theta) * -np.sign(estimate.theta)
        free, given = (
            (_visit(chain, bound.eta(theta)) - sample.conditional[0, -1]) @ inward[:, doubtful]
            for chain in chains
        )
        is_measured = (given > 1e-6).sum(axis=0) >= 20
        false[doubtful] |= is_measured & (given.mean(axis=0) > 0.9 * free.mean(axis=0))
    return false


def _visit(chain: Chain, eta: Floats) -> Floats:
    sweep = max(chain.plan.n_senders, 1)
    chain.limit(4 * chain.n_ties + 2 * chain.plan.net.n + 100)
    chain.weigh(eta)
    chain.tune(8 * sweep)
    return chain.run(int(np.clip(10_000 // sweep, 24, 1000)), sweep)
