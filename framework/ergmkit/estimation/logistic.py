"""Logistic regression on distinct rows: plain, with Firth's penalty, or tamed for a start."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.estimation.newton import Local, Objective, ascend, inverse
from ergmkit.estimation.problem import Problem
from ergmkit.estimation.rows import Pieces, Rows, Table

_RIDGE = 0.04  # a normal prior with a standard deviation of 5 in the log odds


def chances(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


def _fitted(rows: Rows, eta: Floats) -> tuple[Floats, Floats, Floats]:
    """Each row's log-likelihood, residual and variance. Only legal rows count."""
    sign, count = rows.sign, rows.legal_count
    margin = sign * (rows.changes @ eta)
    small = np.exp(-np.abs(margin))
    larger_chance = 1 / (1 + small)
    miss = np.where(margin > 0, small, 1) * larger_chance
    value = np.minimum(margin, 0) - np.log1p(small)
    return count * value, count * sign * miss, count * small * larger_chance**2


def logistic(pieces: Iterable[Rows], eta: Floats, basis: Floats) -> Local:
    """The log-likelihood at finite weights, and its derivatives along the columns of `basis`."""
    total = None
    for rows in pieces:
        value, residual, variance = _fitted(rows, eta)
        x = rows.changes @ basis
        score = residual @ x
        x *= np.sqrt(variance)[:, None]
        own = Local(float(value.sum()), score, x.T @ x)
        total = own if total is None else total + own
    return total or Local.zero(basis.shape[1])


def plain(problem: Problem, table: Table) -> Objective:
    return lambda theta: logistic(
        table, table.finite(problem.bound.eta(theta)), problem.jacobian(theta)
    )


def penalized(problem: Problem, table: Table) -> Objective:
    """Adds half the log determinant of the information, which is Jeffreys's prior."""

    def objective(theta: Floats) -> Local:
        eta, basis = table.finite(problem.bound.eta(theta)), problem.jacobian(theta)
        total = logistic(table, eta, basis)
        covariance, bend = inverse(total.information), np.zeros(basis.shape)
        total += Local(np.linalg.slogdet(total.information)[1] / 2, 0 * total.score, 0 * covariance)
        for rows in table:
            x, variance = rows.changes @ basis, _fitted(rows, eta)[2]
            influence, chance = x @ covariance * variance[:, None], chances(rows.changes @ eta)
            leverage = (influence * x).sum(axis=1)
            # The penalty curves like half a tie and half a non-tie for each unit of leverage.
            curvature = x.T * (leverage * chance * (1 - chance)) @ x
            total += Local(0, (leverage * (0.5 - chance)) @ x, curvature)
            if problem.is_shape.any():
                bend += rows.changes.T @ influence
        return total + Local(0, _bending(problem, theta, bend), 0 * covariance)

    return objective


def _bending(problem: Problem, theta: Floats, bend: Floats) -> Floats:
    """The part of the penalty's slope that comes from the change in a curve's Jacobian."""
    if not problem.is_shape.any():
        return np.zeros(bend.shape[1])
    here, steps = problem.jacobian(theta), 1e-7 * np.eye(bend.shape[1])
    slopes = ((problem.jacobian(problem.moved(theta, step)) - here) / 1e-7 for step in steps)
    return np.array([(slope * bend).sum() for slope in slopes])


def density_direction(table: Table, basis: Floats) -> tuple[Floats, bool]:
    """The step that comes closest to raising the log odds of every tie by 1, and if it does."""
    gram, total, count = np.zeros((basis.shape[1],) * 2), np.zeros(basis.shape[1]), 0
    for rows in table:
        x = rows.changes @ basis
        gram, total, count = gram + x.T @ x, total + x.sum(axis=0), count + len(x)
    spread = np.sqrt(np.diag(gram))
    scale = np.divide(1, spread, out=np.zeros(len(spread)), where=spread > 0)
    step = scale * np.linalg.lstsq(gram * np.outer(scale, scale), total * scale, rcond=1e-13)[0]
    return step, bool(count - total @ step <= 1e-9 * count)


def at_density(problem: Problem, table: Table, ties: float | None = None) -> Floats:
    """Coefficients that give every dyad the same chance, as far as the terms can."""
    theta = problem.origin
    dyads = sum(float(rows.count.sum()) for rows in table)
    ties = sum(float(rows.count @ rows.tied) for rows in table) if ties is None else ties
    log_odds = math.log((ties + 0.5) / (max(dyads - ties, 0) + 0.5))
    eta = problem.bound.eta(theta)
    offsets = np.where(np.isfinite(eta), eta, 0)
    if offsets.any():
        log_odds -= sum(float(rows.count @ rows.changes @ offsets) for rows in table) / max(
            dyads, 1
        )
    basis = problem.jacobian(theta) * problem.independent[problem.estimated]
    return problem.moved(theta, log_odds * density_direction(table, basis)[0])


def rough_estimate(problem: Problem, table: Table, gap: Floats | None = None) -> Floats:
    """A finite estimate whatever the rows are, with decays left where they start.

    With a `gap`, it is for statistics that exceed those of the rows' graph by that much.
    """
    problem, whole = problem.linear, table
    if np.isinf(eta := problem.bound.eta(problem.origin)).any() and gap is None:
        table = Table(Pieces(lambda: (rows.undecided(eta) for rows in whole)), whole.width)
    centre, likelihood = at_density(problem, table), plain(problem, table)
    basis = problem.jacobian(centre)
    scale = table.scale(basis)
    stiffness = _RIDGE * typical_changes(table, basis) ** 2
    slope, bend = np.zeros(len(scale)) if gap is None else gap @ basis, np.diag(stiffness)

    def objective(theta: Floats) -> Local:
        step = theta[problem.estimated] - centre[problem.estimated]
        pull = slope - stiffness * step
        prior = Local(float((slope + pull) @ step) / 2, pull, bend)
        return likelihood(theta) + prior

    return ascend(problem, objective, centre, scale, enough=1e-2).theta


def typical_changes(table: Table, basis: Floats) -> Floats:
    """The mean size of the changes that are not zero, along each column of `basis`."""
    total, count = np.zeros(basis.shape[1]), np.zeros(basis.shape[1])
    for rows in table:
        sizes = np.abs(rows.changes @ basis)
        total, count = total + rows.count @ sizes, count + rows.count @ (sizes > 0)
    return np.divide(total, count, out=np.ones(len(count)), where=count > 0)
