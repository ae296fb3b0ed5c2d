"""The route from a problem to its estimate: checks, a start, and the estimator that suits it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ergmkit.arrays import Bools, Floats
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.errors import DegeneracyError
from ergmkit.estimation.annealing import anneal
from ergmkit.estimation.exact.estimate import maximize_exactly
from ergmkit.estimation.exact.likelihood import ExactLikelihood
from ergmkit.estimation.existence.boundaries import false_boundaries
from ergmkit.estimation.existence.screening import Screening
from ergmkit.estimation.monte_carlo import maximize_likelihood
from ergmkit.estimation.problem import Estimate, Problem, Resources, Sample
from ergmkit.estimation.pseudo import PseudoLikelihood, is_likelihood, require_affordable
from ergmkit.estimation.robbins_monro import robbins_monro
from ergmkit.estimation.rows import observed_plan, sampled_table

_NAIVE = "naive, from the logistic regression; dependence between dyads makes them too small"
_SANDWICH = "sandwich, from graphs simulated at the estimate"
_MONTE_CARLO = "inverse information, with the Monte Carlo error"


@dataclass(frozen=True)
class WarmStart:
    """`theta` is NaN where it says nothing. `sample` is from the same model and data."""

    theta: Floats
    sample: Sample | None = None

    def over(self, problem: Problem, start: Floats) -> Floats:
        given = problem.estimated & np.isfinite(self.theta)
        return np.where(given, np.maximum(self.theta, problem.lower), start)

    def of(self, problem: Problem) -> Sample | None:
        """The sample, if it was drawn with the same coefficients fixed."""
        if self.sample is None:
            return None
        theta = self.sample.theta
        agrees = np.where(problem.estimated, np.isfinite(theta), theta == problem.fixed)
        return self.sample if agrees.all() else None


@dataclass(frozen=True)
class Outcome:
    """`problem` has the infinite coefficients fixed; the rest are fields of `Fit`."""

    problem: Problem
    estimate: Estimate
    errors: str
    exact: bool = False
    pseudo_loglik: float | None = None


def by_method(
    problem: Problem,
    warm: WarmStart | None,
    resources: Resources,
    method: str,
    sandwich: bool = False,
) -> Outcome:
    if method.endswith("mple"):
        return by_pseudo_likelihood(problem, warm, resources, method != "mple", sandwich)
    return by_likelihood(problem, warm, resources, method)


def by_likelihood(
    problem: Problem, warm: WarmStart | None, resources: Resources, method: str
) -> Outcome:
    if method == "mle" and (likelihood := ExactLikelihood.of(problem)) is not None:
        near = None if warm is None else warm.theta
        return Outcome(*maximize_exactly(problem, likelihood, near), "inverse information", True)
    if problem.target is not None:
        ties, theta = anneal(problem, resources)
        problem, warm = replace(problem, start_ties=ties), warm or WarmStart(theta)
    outcome = _by_simulation(problem, warm, resources, method)
    finite = false_boundaries(outcome.problem, outcome.estimate, resources.seed)
    return _by_simulation(problem, warm, resources, method, finite) if finite.any() else outcome


def _by_simulation(
    problem: Problem,
    warm: WarmStart | None,
    resources: Resources,
    method: str,
    finite: Bools | None = None,
) -> Outcome:
    screening = _screening(problem, resources)
    screening.fix_boundaries(finite)
    problem = screening.problem
    if not problem.estimated.any():
        nothing = np.zeros((0, 0))
        estimate = Estimate(problem.fixed, nothing, nothing, np.zeros(0), 0.0, True)
        return Outcome(problem, estimate, _MONTE_CARLO)
    screening.require_unique()
    start = screening.start()
    screening.require_finite(start)
    start, resume = (start, None) if warm is None else (warm.over(problem, start), warm.of(problem))
    try:
        if method == "robbins-monro" and resume is None:
            estimate = robbins_monro(problem, start, resources)
        else:
            estimate = maximize_likelihood(problem, start, resources, resume)
    except DegeneracyError:
        if problem.target is not None:
            screening.require_reachable()
        raise
    if problem.target is not None and not estimate.converged and resources.seconds_left > 0:
        screening.require_reachable()
    return Outcome(problem, screening.with_flatness(estimate), _MONTE_CARLO)


def by_pseudo_likelihood(
    problem: Problem, warm: WarmStart | None, resources: Resources, penalize: bool, sandwich: bool
) -> Outcome:
    problem.bound.require_true_reports("A pseudo-likelihood")
    require_affordable(problem)
    screening = _screening(problem, resources)
    if not penalize:
        screening.fix_boundaries()
    screening.require_unique()
    problem, start = screening.problem, screening.start()
    pseudo = PseudoLikelihood(problem, screening.table, resources, penalize)
    if warm is not None:  # the linear coefficients have one maximum, so only decays need a start
        start = np.where(problem.is_shape, warm.over(problem, start), start)
    estimate, errors = pseudo.maximize(start), _NAIVE
    if is_likelihood(problem):
        errors = "inverse information"
    elif sandwich and estimate.converged:
        estimate, errors = pseudo.sandwich(estimate), _SANDWICH
    exact = is_likelihood(problem) and estimate.converged and not penalize
    return Outcome(problem, estimate, errors, exact, pseudo.value)


def _screening(problem: Problem, resources: Resources) -> Screening:
    bound = problem.bound
    if problem.target is None:
        plan = observed_plan(bound)
    else:
        plan = Plan(bound.terms, bound.net, bound.design)
    chain = Chain(plan, problem.start_ties, resources.seed.spawn(1)[0])
    return Screening(problem, sampled_table(chain), resources.seed)
