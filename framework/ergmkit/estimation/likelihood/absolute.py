"""Log-likelihoods: a path from some model whose own is known."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from ergmkit.arrays import Bools, Floats
from ergmkit.core.chain import Chain
from ergmkit.core.mix import has_veto
from ergmkit.core.plan import Plan, node_classes
from ergmkit.errors import ModelError
from ergmkit.estimation.exact.likelihood import ExactLikelihood
from ergmkit.estimation.exact.normalizer import Normalizer
from ergmkit.estimation.likelihood.paths import Likelihood, Paths
from ergmkit.estimation.logistic import density_direction, rough_estimate
from ergmkit.estimation.newton import ascend
from ergmkit.estimation.problem import Problem, Resources
from ergmkit.estimation.rows import observed_dyads, observed_plan, sampled_table
from ergmkit.model.binding import BoundModel, Coefficients, bind
from ergmkit.model.model import ModelLike
from ergmkit.network.network import Network
from ergmkit.sampling.options import Seed, seed_sequence, whole_number, worker_count
from ergmkit.sampling.progress import progress_bar
from ergmkit.sampling.threads import serial_algebra

if TYPE_CHECKING:
    from ergmkit.estimation.result import Fit

_OWN_STREAM = 0x10611C  # keeps these draws apart from those of the fit, which has the same seed


def log_likelihood(
    fit: Fit,
    *,
    precision: float | None = None,
    bridges: int | None = None,
    seed: Seed = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Likelihood:
    """A fit's log-likelihood, as `.value`, with its Monte Carlo error `.se`.

    Args:
        fit: `fit.loglik` is this function's result with the defaults.
        precision: The Monte Carlo error to aim at. Halving it takes four times as long.
        bridges: The number of points on the path; by default 10, doubled while that is too few.
        seed: By default, the fit's.
        workers: Threads; by default, all cores.
        progress: Show a bar; by default, for slow runs that someone is watching.
    """
    problem, theta = _problem_of(fit), fit.estimate.theta
    eta = problem.bound.eta(theta)
    with _working(fit.seed if seed is None else seed, workers, progress) as resources:
        if (exact := ExactLikelihood.of(problem)) is not None:
            return Likelihood(exact.value(eta))
        paths = _paths(problem, resources, bridges, precision)
        if (anchor := _solvable_submodel(problem, theta)) is not None:
            return anchor[1] + paths.between(anchor[0], eta)
        if (emptied := _from_no_ties(problem, paths, eta)) is not None:
            return emptied
        relative = _from_uniform(problem, theta, paths)
        uniform = _uniform(problem.bound)
        return replace(relative, absolute=False) if uniform is None else uniform + relative


def null_log_likelihood(fit: Fit) -> Likelihood:
    """On the scale of `fit.loglik`, with every graph of the design equally likely."""
    problem = _problem_of(fit)
    with _working(fit.seed, None, None) as resources:
        if (uniform := _uniform(problem.bound)) is not None:
            return uniform
        if not fit.likelihood.absolute:
            return Likelihood(0.0, absolute=False)
        paths = Paths(problem, resources, None, None)
        return fit.likelihood - _from_uniform(problem, fit.estimate.theta, paths)


def log_likelihood_ratio(
    model: ModelLike,
    net: Network,
    start: Coefficients,
    end: Coefficients,
    *,
    precision: float | None = None,
    bridges: int | None = None,
    seed: Seed = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Likelihood:
    """The log-likelihood at the coefficients `end` less that at `start`, as `.value` and `.se`.

    It is exact where a fit would be. The options are those of `log_likelihood`.
    """
    bound = bind(model, net)
    first, last = (bound.eta(bound.coefficients(coef)) for coef in (start, end))
    problem = Problem(bound, np.full(len(bound.coef_names), np.nan))
    with _working(seed, workers, progress) as resources:
        paths = _paths(problem, resources, bridges, precision)
        if np.isfinite([first, last]).all() and (exact := ExactLikelihood.of(problem)):
            return Likelihood(exact.value(last) - exact.value(first))
        return paths.between(first, last)


def gain(first: Fit, second: Fit) -> Likelihood:
    """The second fit's log-likelihood less the first's, on the same data and space.

    The path runs straight from one model to the other, so the closer they are, the smaller its
    error. The two log-likelihoods each have the error of a much longer path.
    """
    if first is second:
        return Likelihood(0.0)
    if not (first.loglik_se or second.loglik_se):
        return Likelihood(second.loglik - first.loglik)
    one, other = (_problem_of(fit).bound for fit in (first, second))
    both = BoundModel(other.model, other.net, one.terms + other.terms)
    weights = np.r_[one.eta(first.estimate.theta), other.eta(second.estimate.theta)]
    is_first = np.arange(len(weights)) < len(one.stat_names)
    labels = list(zip(both.stat_names, weights, strict=True))
    shared = np.isinf(weights) & [labels.count(label) > 1 for label in labels]
    start, end = (np.where(own | shared, weights, 0) for own in (is_first, ~is_first))
    problem = Problem(both, np.full(len(both.coef_names), np.nan))
    with _working(second.seed, None, None) as resources:
        return Paths(problem, resources, None, None).between(start, end)


def _problem_of(fit: Fit) -> Problem:
    if fit.target is not None:
        raise ModelError(
            "A fit to target statistics or to an egocentric sample has no likelihood, since no "
            "network was observed. Judge its terms by their standard errors."
        )
    problem = fit.problem()
    problem.bound.require_true_reports("The log-likelihood")
    return problem


@contextmanager
def _working(seed: Seed, workers: int | None, progress: bool | None) -> Iterator[Resources]:
    root = seed_sequence(seed)
    own = np.random.SeedSequence(root.entropy, spawn_key=(*root.spawn_key, _OWN_STREAM))
    with serial_algebra(), progress_bar("Log-likelihood", None, progress) as bar:
        yield Resources(own, worker_count(workers), progress=bar)


def _paths(problem: Problem, resources: Resources, bridges: object, precision: object) -> Paths:
    if precision is not None and not (isinstance(precision, Real) and float(precision) > 0):
        raise ModelError(f"`precision` must be a positive number, not {precision!r}.")
    count = None if bridges is None else whole_number(bridges, "bridges", 1)
    return Paths(problem, resources, count, None if precision is None else float(precision))


def _submodel(problem: Problem, theta: Floats, kept: Bools) -> tuple[Problem, Bools]:
    """The problem with only some terms, and which statistics those have."""
    bound = problem.bound
    terms = tuple(term for term, keep in zip(bound.terms, kept, strict=True) if keep)
    coefs = np.repeat(kept, [len(term.coef_names) for term in bound.terms])
    fixed = np.where(problem.is_shape, theta, problem.fixed)[coefs]
    stats = np.repeat(kept, [len(term.names) for term in bound.terms])
    return Problem(BoundModel(bound.model, bound.net, terms), fixed), stats


def _placed(own: Floats, stats: Bools) -> Floats:
    eta = np.zeros(len(stats))
    eta[stats] = own
    return eta


def _solvable_submodel(problem: Problem, theta: Floats) -> tuple[Floats, Likelihood] | None:
    """The best weights for the dyad-independent terms alone, and their exact log-likelihood."""
    terms = problem.bound.terms
    for kept in (
        np.array([t.independent for t in terms]),
        node_classes(terms, problem.bound.net)[1],
    ):
        if kept.any():
            part, stats = _submodel(problem, theta, kept)
            if (exact := ExactLikelihood.of(part)) is not None:
                own = part.bound.eta(_near_maximum(part, exact))
                return _placed(own, stats), Likelihood(exact.value(own))
    return None


def _from_uniform(problem: Problem, theta: Floats, paths: Paths) -> Likelihood:
    """The gain over all weights being zero. Dependent terms join once the graphs are sparse."""
    eta, kept = problem.bound.eta(theta), np.array([t.independent for t in problem.bound.terms])
    if kept.all() or not kept.any():
        return paths.between(np.zeros(len(eta)), eta)
    part, stats = _submodel(problem, theta, kept)
    own = part.bound.eta(rough_estimate(part, sampled_table(Chain(observed_plan(part.bound)))))
    first = Paths(part, paths.resources, paths.bridges, paths.precision)
    return first.between(np.zeros(len(own)), own) + paths.between(_placed(own, stats), eta)


def _near_maximum(problem: Problem, exact: ExactLikelihood) -> Floats:
    start = rough_estimate(problem, exact.table)
    return ascend(
        problem,
        lambda theta: exact(problem.bound.eta(theta), problem.jacobian(theta)),
        start,
        exact.table.scale(problem.jacobian(start)),
        enough=0.1,
    ).theta


def _from_no_ties(problem: Problem, paths: Paths, eta: Floats) -> Likelihood | None:
    """Under caps alone, lower the density until each space is left with one graph.

    None if a space has minimums or vetoes, or no combination of the terms counts the ties.
    """
    bound, net = problem.bound, problem.bound.net
    spaces = [bound.design, *[bound.completions] * problem.has_unknowns]
    if any(has_veto(space) or any(b.low.any() for b in space.bounds) for space in spaces):
        return None
    free = bound.design.free_dyads(net)
    chain = Chain(Plan(bound.terms, net, bound.design))
    counted = np.repeat([t.independent for t in bound.terms], [len(t.names) for t in bound.terms])
    basis = np.eye(len(eta))[:, counted & np.isfinite(eta)]
    step, counts_ties = density_direction(sampled_table(chain), basis)
    known = chain.statistics
    chain.move_to(net.ties[~free.contains(net.ties[:, 0], net.ties[:, 1])])
    gap = known - chain.statistics
    if not counts_ties or (np.abs(gap[np.isinf(eta)]) > 1e-9).any():
        return None
    finite, thinning = np.isfinite(eta), -basis @ step
    rest = paths.ray(eta, thinning, float(gap @ thinning))
    return Likelihood(float(gap[finite] @ eta[finite])) - rest


def _uniform(bound: BoundModel) -> Likelihood | None:
    """The share of the design's graphs that agree with the data, if they can be counted."""
    net, spaces = bound.net, (bound.completions, bound.design)
    if not any(space.bounds or has_veto(space) for space in spaces):
        return Likelihood(-math.log(2) * net.count(observed_dyads(bound)))
    sums: Sequence[Normalizer | None] = [Normalizer.of((), net, space) for space in spaces]
    logs = [total(np.zeros(0), np.zeros((0, 0))).value for total in sums if total is not None]
    return Likelihood(logs[0] - logs[1]) if len(logs) == 2 else None
