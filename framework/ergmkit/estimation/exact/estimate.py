"""The maximum of an exact likelihood, with the coefficients that turn out to be infinite."""

from __future__ import annotations

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.estimation.exact.likelihood import ExactLikelihood
from ergmkit.estimation.existence import refusals
from ergmkit.estimation.existence.evidence import (
    dependency,
    evident_boundaries,
    require_possible,
    with_infinities,
)
from ergmkit.estimation.logistic import at_density, rough_estimate
from ergmkit.estimation.newton import Local, Summit, ascend
from ergmkit.estimation.problem import Estimate, Problem


def maximize_exactly(
    problem: Problem, likelihood: ExactLikelihood, near: Floats | None = None
) -> tuple[Problem, Estimate]:
    """The problem with its infinite coefficients fixed, and the estimate of the others."""
    table = likelihood.table
    if problem.target is None:
        require_possible(problem, table)
        problem = with_infinities(problem, evident_boundaries(problem, table))
    while True:
        if problem.target is not None:
            start = at_density(problem.linear, table, problem.bound.net.n / 2)
        elif likelihood.design is None:
            start = at_density(problem.linear, table)
        else:
            start = rough_estimate(problem, table)
        summit = _climb(problem.linear, likelihood, start, near)
        if summit.onward is None:
            break
        problem = with_infinities(problem, _boundaries(problem.linear, likelihood, start, summit))
    if problem.is_shape.any():
        summit = _climb(problem, likelihood, summit.theta, None)
    estimate = summit.estimate()
    if not summit.converged:
        estimate = estimate.noting(refusals.no_top(problem, summit, table, "likelihood"))
    return problem, estimate


def _climb(
    problem: Problem, likelihood: ExactLikelihood, start: Floats, near: Floats | None
) -> Summit:
    def evaluate(theta: Floats) -> Local:
        return likelihood(problem.bound.eta(theta), problem.jacobian(theta))

    first, scale = evaluate(start), likelihood.table.scale(problem.jacobian(start))
    relation = dependency(first.information, scale) if problem.linear is problem else None
    if relation is not None:
        raise refusals.collinear(problem, relation, scale)
    if near is not None:
        near = np.where(problem.estimated & np.isfinite(near), near, start)
        if (warm := evaluate(near)).value > first.value:
            start, first = near, warm
    # No probability exceeds 1, so a higher likelihood means targets that no graphs average to.
    summit = ascend(problem, evaluate, start, scale, ceiling=1e-6, first=first)
    if problem.target is not None and summit.local.value > 1e-6:
        raise refusals.unreachable(problem, summit.local.score, scale)
    return summit


def _boundaries(
    problem: Problem, likelihood: ExactLikelihood, start: Floats, summit: Summit
) -> Floats:
    """The sign of each coefficient that goes to infinity by itself."""
    assert summit.onward is not None
    scale, eta = likelihood.table.scale(problem.jacobian(start)), problem.bound.eta
    moves, signs = problem.spread(summit.onward * scale), np.zeros(len(start))
    heights = [(start, likelihood.value(eta(start))), (summit.theta, summit.local.value)]
    for k in np.flatnonzero(np.abs(moves) > 1e-3 * np.abs(moves).max()):
        alone, limit = np.arange(len(start)) == k, np.sign(moves[k]) * np.inf
        limits = (likelihood.value(eta(np.where(alone, limit, x))) - top for x, top in heights)
        signs[k] = np.sign(moves[k]) * all(gain > -1e-6 for gain in limits)
    if not signs.any():
        raise refusals.combination(problem, summit.onward, scale)
    return signs
