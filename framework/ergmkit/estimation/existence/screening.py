"""Existence checks for models that need simulation.

Flipping one dyad of the data shows some ways in which the statistics can move. That usually proves
the estimate finite and unique at no cost. Where it leaves a suspicion, a search of the whole space
looks for graphs that refute it, and only what survives is reported.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ergmkit.arrays import Bools, Floats
from ergmkit.core.measure import measure
from ergmkit.estimation.exact.subsets import Mixture
from ergmkit.estimation.existence import refusals
from ergmkit.estimation.existence.evidence import (
    dependency,
    evident_boundaries,
    movements,
    require_possible,
    with_infinities,
)
from ergmkit.estimation.existence.search import Search
from ergmkit.estimation.logistic import plain, rough_estimate
from ergmkit.estimation.newton import Local, ascend
from ergmkit.estimation.problem import Estimate, Problem
from ergmkit.estimation.rows import Rows, Table

_MOST_SEARCHES = 8
_FLAT_ERROR = 25.0  # a standard error, in the log odds of a tie


class Screening:
    """`table` is one piece of rows at the data. `problem` gains the infinite coefficients."""

    def __init__(self, problem: Problem, table: Table, seed: np.random.SeedSequence) -> None:
        self.problem, self.table, self.seed = problem, table, seed
        (self._rows,) = table
        self._found = np.zeros((0, table.width))  # differences from the data, of other graphs
        self._gap = np.zeros(table.width)  # by which the graph behind the rows misses the targets
        if problem.target is None:
            require_possible(problem, table)
        else:
            bound = problem.bound
            self._gap = problem.target - measure(bound.terms, bound.net, problem.start_ties)

    @property
    def _basis(self) -> Floats:
        return self.problem.linear.jacobian(self.problem.origin)

    @property
    def _scale(self) -> Floats:
        return self.table.scale(self._basis)

    def _evidence(self) -> Rows:
        """Legal flips, and the graphs found so far as if each were one dyad without a tie."""
        rows = self._rows if self._rows.legal.all() else self._rows[self._rows.legal]
        if len(self._found):
            rows = Rows.joined([rows, Rows.uniform(self._found, np.ones(len(self._found)), False)])
        return rows.undecided(self.problem.bound.eta(self.problem.origin))

    def _search(self, direction: Floats) -> Floats:
        """How the estimated coefficients' statistics differ from the data's in the graphs met."""
        push = self._basis @ direction
        differences = Search(self.problem, self.table, self.seed).differences(push)
        self._found = np.unique(np.vstack([self._found, differences]), axis=0)
        return differences @ self._basis

    def fix_boundaries(self, finite: Bools | None = None) -> None:
        """Fix each coefficient whose statistic is extreme, but for those known to be `finite`."""
        linear, basis, scale = self.problem.linear, self._basis, self._scale
        signs = evident_boundaries(self.problem, self.table)[linear.estimated]
        moves = movements(self._evidence().flips @ basis, scale)
        gap = self._gap @ basis / scale
        gap[np.abs(gap) < 1e-7] = 0
        moves |= np.array([gap > 0, gap < 0])  # the graph itself lies on one side of its target
        while (suspect := ~moves.all(axis=0) & (signs == 0)).any():
            sides = np.where(moves[1], -1.0, 1.0) * suspect
            unit = np.where(np.abs(self._rows.changes @ basis).any(axis=0), scale.clip(max=1), 1)
            more = moves | movements(self._search(sides / unit) - gap * scale, scale)
            if (more == moves).all():
                signs += suspect * (moves[0] * 1.0 - moves[1])
                break
            moves = more
        if (signs * gap > 0).any():
            raise refusals.unreachable(linear, gap * scale * (signs * gap > 0), scale)
        if linear.has_unknowns:
            # Only unknown dyads stop a statistic that no row touches from rising: the rows hold
            # every tie, and the search would have filled any observed non-tie that they lack.
            untouched = linear.independent[linear.estimated] & ~(self._rows.changes @ basis).any(0)
            is_certain = self.table.complete and not linear.bound.net.counts
            if (unseen := untouched & ((signs > 0) | is_certain)).any():
                raise refusals.collinear(linear, np.eye(len(unseen))[unseen.argmax()], scale)
        signs = linear.spread(signs * (gap == 0))
        self.problem = with_infinities(self.problem, signs if finite is None else signs * ~finite)

    def require_unique(self) -> None:
        """Refuse a statistic that is constant, or a combination of others."""
        linear, basis, scale = self.problem.linear, self._basis, self._scale
        if self.table.complete and not linear.bound.net.counts:
            own = linear.independent[linear.estimated]
            x = self._rows.changes @ basis[:, own]
            if (relation := dependency(x.T @ x, scale[own])) is not None:
                raise refusals.collinear(linear, np.eye(len(own))[:, own] @ relation, scale)
        while True:
            x = self._evidence().changes @ basis
            x /= np.abs(x / scale).max(axis=1, keepdims=True, initial=1)
            if (relation := dependency(x.T @ x, scale)) is None:
                return
            relation /= np.abs(relation * scale).max()
            known = len(self._found)
            moved = np.abs(self._search(relation) @ relation).max(initial=0)
            if moved < 1e-4 or len(self._found) == known:
                raise refusals.collinear(linear, relation, scale, "in every graph that was tried")

    def require_finite(self, start: Floats) -> None:
        """Refuse a combination of statistics that is extreme.

        The pseudo-likelihood then rises for ever along it, however many graphs join its rows.
        """
        linear, scale = self.problem.linear, self._scale
        for _ in range(_MOST_SEARCHES):
            evidence = Table.of(self._evidence())
            direction = ascend(linear, plain(linear, evidence), start, scale).onward
            if direction is None:
                return
            simple = linear.holding(~linear.independent, start)  # a plainer direction, if any
            own = simple.estimated[linear.estimated]
            if (
                plainer := ascend(simple, plain(simple, evidence), start, scale[own]).onward
            ) is not None:
                direction = simple.spread(plainer)[linear.estimated]
            direction /= np.abs(direction * scale).max()
            involved = linear.spread(np.abs(direction * scale)) > 1e-4
            unsure = linear.has_unknowns and (involved & ~linear.independent).any()
            if unsure or abs(self._gap @ self._basis @ direction) > 1e-4:
                return
            if (self._search(direction) @ direction).max(initial=0) < 1e-3:
                raise refusals.combination(linear, direction, scale)

    def require_reachable(self) -> None:
        """Refuse targets that lie beyond every graph along some combination of the statistics."""
        linear, basis, scale = self.problem.linear, self._basis, self._scale
        gap = self._gap @ basis
        found = np.vstack(
            [0 * gap, self._search(gap / scale**2 / np.abs(gap / scale).max(initial=1))]
        )
        for _ in range(_MOST_SEARCHES):
            if (direction := _separation(linear, found - gap, scale)) is None:
                return
            found = np.vstack([found, self._search(direction)])
            if ((found - gap) @ direction).max() < -1e-6:
                raise refusals.unreachable(linear, direction * scale**2, scale)

    def with_flatness(self, estimate: Estimate) -> Estimate:
        """An infinite or undetermined estimate that escaped the checks shows in its errors."""
        x = self._rows.changes @ self.problem.jacobian(estimate.theta)
        variances = (x @ estimate.covariance * x).sum(axis=1)
        if variances.max(initial=0) < _FLAT_ERROR**2:
            return estimate
        direction = estimate.covariance @ x[variances.argmax()]
        note = refusals.flat(self.problem, direction, np.abs(x).max(axis=0))
        return replace(estimate, converged=False).noting(note)

    def start(self) -> Floats:
        """Rough coefficients from the pseudo-likelihood, finite even if it is separated."""
        rows = self._rows
        ties = rows.count * rows.tied
        nulls = rows.count - ties
        if ties @ rows.legal < 0.05 * ties.sum() or nulls @ rows.legal < 0.01 * nulls.sum():
            rows = _as_choices(rows)
        return rough_estimate(self.problem, Table.of(rows))


def _separation(problem: Problem, points: Floats, scale: Floats) -> Floats | None:
    """A direction in which every point is negative, if there is one."""
    origin = problem.origin

    def objective(theta: Floats) -> Local:
        mixture = Mixture.of(points @ theta[problem.estimated], points)
        return Local(-float(mixture.log_total), -mixture.mean, mixture.covariance(mixture.shares))

    summit = ascend(problem, objective, origin, scale, ceiling=0)
    direction = summit.theta[problem.estimated]
    return direction / np.abs(direction * scale).max() if summit.local.value > 0 else None


def _as_choices(rows: Rows) -> Rows:
    """Where the bounds allow hardly a flip, compare ties with non-ties as if they allowed all.

    Such a model has no term for the density, so the two kinds of row get the same total weight.
    """
    ties, nulls = rows.count[rows.tied].sum(), rows.count[~rows.tied].sum()
    count = rows.count * np.where(rows.tied, 1, ties / max(nulls, 1))
    centred = rows.changes - count @ rows.changes / max(count.sum(), 1)
    return Rows(centred, count, rows.tied, np.ones(len(count), bool))
