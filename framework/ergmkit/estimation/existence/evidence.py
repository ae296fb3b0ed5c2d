"""What the rows of change statistics show by themselves."""

from __future__ import annotations

import numpy as np

from ergmkit.arrays import Bools, Floats
from ergmkit.core.mix import has_veto
from ergmkit.errors import EstimationError, listing
from ergmkit.estimation.problem import Problem
from ergmkit.estimation.rows import Table

_NO_INFORMATION, _SINGULAR = 1e-10, 1e-12


def dependency(gram: Floats, scale: Floats) -> Floats | None:
    """A combination without variance that ends as early in the model as any, if there is one."""
    variances = np.abs(np.diag(gram))
    if (flat := variances < _NO_INFORMATION * scale**2).any():
        return np.where(np.arange(len(flat)) == flat.argmax(), 1.0, 0.0)
    spread = np.sqrt(variances)
    values, vectors = np.linalg.eigh(gram / np.outer(spread, spread))
    null = vectors[:, np.abs(values) < _SINGULAR * len(values)]
    while null.shape[1] > 1:
        last = null[np.flatnonzero(np.abs(null).max(axis=1) > 1e-6)[-1]]
        pivot = np.abs(last).argmax()
        null = np.delete(null - np.outer(null[:, pivot], last / last[pivot]), pivot, axis=1)
    return null[:, 0] / spread if null.size else None


def movements(differences: Floats, scale: Floats) -> Bools:
    """Two rows: whether each column ever falls, and whether it ever rises."""
    least = 1e-7 * scale
    return np.array([(differences < -least).any(axis=0), (differences > least).any(axis=0)])


def evident_boundaries(problem: Problem, table: Table) -> Floats:
    """−1 or 1 for each dyad-independent statistic that no observed dyad can push further that way.

    Under bounds the completions must reach the same extreme. They do if it calls for no ties.
    """
    problem, bound = problem.linear, problem.bound
    eta, basis = bound.eta(problem.origin), problem.jacobian(problem.origin)
    moves, by_ties = np.zeros((2, 2, basis.shape[1]), bool)
    least = 1e-5 * table.scale(basis)
    for piece in table:
        rows = piece.undecided(eta)
        flips = rows.flips @ basis
        moves |= movements(flips, least)
        by_ties |= movements(flips[rows.tied], least)
    signs = moves[0] * 1.0 - moves[1]
    if problem.has_unknowns and (limits := bound.completions.bounds):
        signs *= ~by_ties.any(axis=0) & (not any(bounds.low.any() for bounds in limits))
    elif any(bounds.low.any() for bounds in bound.design.bounds) or has_veto(bound.design):
        signs *= 0  # the statistic may have no other value
    return problem.spread(signs) * problem.independent * table.complete


def with_infinities(problem: Problem, signs: Floats) -> Problem:
    """The problem with each coefficient that has a sign fixed at that infinity."""
    if not signs.any():
        return problem
    limited = problem.holding(signs != 0, np.copysign(np.inf, signs))
    for term, _, own in problem.bound.layout():
        if term.curve is not None and signs[own].any():
            with np.errstate(invalid="ignore"):
                undefined = np.isnan(term.curve.eta(limited.origin[own])).any()
            if undefined or problem.is_shape[own].any():
                raise EstimationError(
                    f"The estimate of {listing(np.array(term.coef_names)[signs[own] != 0])} is "
                    "infinite, since its statistic is as extreme as it can be, and that leaves the "
                    "shape of its curve undefined. Fix the decay, or remove the term."
                )
    return limited


def require_possible(problem: Problem, table: Table) -> None:
    """Refuse infinite offsets that rule out the data."""
    eta, names = problem.bound.eta(problem.origin), np.array(problem.bound.stat_names)
    for rows in table if np.isinf(eta).any() else ():
        pull = rows.pull(eta)
        against = rows.legal & np.where(rows.tied, pull < 0, pull > 0)
        blamed = np.isinf(eta) & rows.changes[against].any(axis=0)
        if problem.has_unknowns:  # unknown ties may yet put a dependent statistic right
            blamed &= [term.independent for term in problem.bound.terms for _ in term.names]
        if blamed.any():
            raise EstimationError(
                f"The infinite offset of {listing(names[blamed])} rules out the observed network, "
                "which has a tie that it forbids or lacks one that it demands. Correct the data, "
                "make the offset finite, or hold those dyads fixed with a constraint."
            )
