"""Maximum pseudo-likelihood, plain or penalised, with naive or sandwich errors."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.mix import has_veto
from ergmkit.core.plan import Plan
from ergmkit.errors import EstimationError, LimitError, listing
from ergmkit.estimation.cells import Classes
from ergmkit.estimation.existence import refusals
from ergmkit.estimation.existence.evidence import dependency
from ergmkit.estimation.logistic import logistic, penalized, plain
from ergmkit.estimation.newton import Summit, ascend, inverse
from ergmkit.estimation.problem import Estimate, Problem, Resources
from ergmkit.estimation.rows import (
    Pieces,
    Rows,
    Table,
    chain_rows,
    independent_table,
    observed_dyads,
    observed_plan,
)
from ergmkit.model.binding import BoundModel
from ergmkit.model.constraint import Space
from ergmkit.sampling.autocorrelation import mean_covariance
from ergmkit.sampling.ensemble import Ensemble

MOST_DYADS = 2 * 10**10
_EARLY_IMPUTATIONS, _LEAST_IMPUTATIONS, _MOST_IMPUTATIONS, _MOST_ROUNDS = 4, 16, 48, 30
_IMPUTED_DYADS = 500_000  # small networks can afford more imputations
_SANDWICH_DRAWS, _CHAINS = 500, 4


def is_likelihood(problem: Problem) -> bool:
    """Whether the pseudo-likelihood is the likelihood itself."""
    design = problem.bound.design
    restricted = design.bounds or has_veto(design) or problem.bound.net.counts
    return problem.bound.independent and not restricted


def require_affordable(problem: Problem) -> None:
    bound, net = problem.bound, problem.bound.net
    dyads = net.count(observed_dyads(bound))
    if dyads > MOST_DYADS and not (is_likelihood(problem) and Classes.of(bound.terms, net)):
        raise LimitError(
            f"The pseudo-likelihood visits every dyad: at most {MOST_DYADS:,}, but this network "
            f"has {dyads:,}. Use method='mle', whose cost grows with the ties."
        )


class PseudoLikelihood:
    """`sampled` is the table that the existence checks used; it serves again if it is complete."""

    def __init__(
        self, problem: Problem, sampled: Table, resources: Resources, penalize: bool
    ) -> None:
        self.problem, self.resources, self.penalize = problem, resources, penalize
        bound = problem.bound
        self._imputes = problem.has_unknowns and problem.estimated.any() and _needs_unknowns(bound)
        if sampled.complete or self._imputes:
            self.table = sampled
        elif is_likelihood(problem):
            self.table = independent_table(bound, self._plan.free)
        else:
            self.table = self._table_of([bound.net.ties])
        self.value = math.nan

    @cached_property
    def _plan(self) -> Plan:
        return observed_plan(self.problem.bound)

    def maximize(self, start: Floats) -> Estimate:
        if self._imputes:
            return self._maximize_over_imputations(start)
        return self._estimate(self._climb(start))

    def _table_of(self, graphs: list[Ints]) -> Table:
        """The rows of the observed dyads, averaged over some completions."""
        pieces = Pieces(
            lambda: (
                replace(rows, count=rows.count / len(graphs))
                for ties in graphs
                for rows in chain_rows(Chain(self._plan, ties))
            )
        )
        if len(graphs) > 1 and len(graphs) * len(self._plan.free) * self._plan.n_stats < 3e8:
            return Table.of(Rows.joined(pieces).merged())
        return Table(pieces, self._plan.n_stats)

    def _climb(self, start: Floats) -> Summit:
        problem, table = self.problem, self.table
        scale = table.scale(problem.linear.jacobian(start))
        first = plain(problem.linear, table)(start)
        if (relation := dependency(first.information, scale)) is not None:
            sizes = problem.linear.spread(np.abs(relation * scale))
            raise EstimationError(
                f"The pseudo-likelihood cannot estimate {listing(problem.names(sizes > 1e-4))}: "
                "no flip of one dyad that the constraints allow changes the statistic by itself. "
                "Use method='mle'."
            )
        objective, known = (penalized, None) if self.penalize else (plain, first)
        summit = ascend(problem.linear, objective(problem.linear, table), start, scale, first=known)
        if problem.is_shape.any() and summit.converged:
            scale = table.scale(problem.jacobian(summit.theta))
            summit = ascend(problem, objective(problem, table), summit.theta, scale)
        elif summit.onward is not None:
            onward = problem.linear.spread(summit.onward)[problem.estimated]
            summit = replace(summit, onward=onward)
        return summit

    def _estimate(self, summit: Summit) -> Estimate:
        local = plain(self.problem, self.table)(summit.theta)
        self.value = local.value
        estimate = replace(summit, local=local).estimate()
        if not summit.converged:
            return estimate.noting(
                refusals.no_top(self.problem, summit, self.table, "pseudo-likelihood")
            )
        solved = summit.estimate()  # its score includes any penalty
        return replace(estimate, t_ratios=solved.t_ratios, tconv_max=solved.tconv_max)

    def _maximize_over_imputations(self, theta: Floats) -> Estimate:
        """Impute at the estimate, estimate from the imputations, and repeat until it stays."""
        problem, bound = self.problem, self.problem.bound
        affordable = _IMPUTED_DYADS // len(self._plan.free)
        enough = int(np.clip(affordable, _LEAST_IMPUTATIONS, _MOST_IMPUTATIONS))
        ensemble, count = self._ensemble(bound.completions, None), _EARLY_IMPUTATIONS
        spacing, settled = self._settle(ensemble, theta), False
        for _ in range(_MOST_ROUNDS):
            ensemble.burn_in(bound.eta(theta), spacing)
            graphs, _ = self._draw(ensemble, count, spacing)
            self.table = self._table_of(graphs)
            summit = self._climb(theta)
            distance = 0.0  # squared, in standard errors
            if summit.converged:  # a few imputations may be separated where more are not
                step = summit.theta[problem.estimated] - theta[problem.estimated]
                theta, distance = summit.theta, float(step @ summit.local.information @ step)
            is_near = distance < 0.25 * problem.estimated.sum() / math.sqrt(count)
            if (settled := is_near and count == enough) or self.resources.seconds_left <= 0:
                break
            count = enough if is_near or distance < 1 else count
        estimate = self._estimate(summit)
        scores = np.array([self._score(ties, summit.theta) for ties in graphs])
        error = estimate.covariance @ mean_covariance(scores[None]) @ estimate.covariance
        estimate = replace(estimate, mc_covariance=error, converged=summit.converged and settled)
        note = "The estimate was still moving between rounds of imputation. Use method='mle'."
        return estimate if settled else estimate.noting(note)

    def sandwich(self, estimate: Estimate) -> Estimate:
        """Replace the naive covariance, from the pseudo-scores of graphs simulated at the estimate.

        Averaging over imputations removes the part of the score that varies between completions.
        """
        problem, theta = self.problem, estimate.theta
        bound, slope, home = problem.bound, inverse(estimate.covariance), None
        variance = np.zeros_like(slope)
        if self._imputes:
            scores, statistics, home = self._simulate(bound.completions, None, theta)
            slope -= scores.T @ statistics
            variance -= scores.T @ scores
        elif problem.has_unknowns:
            home = self._ensemble(bound.completions, None).chains[0].ties()
        scores, _, _ = self._simulate(bound.design, home, theta)
        bread = np.linalg.inv(slope)
        covariance = bread @ (variance + scores.T @ scores) @ bread.T
        if (np.diag(covariance) <= 0).any():
            raise EstimationError("Too much is unknown for sandwich errors. Use method='mle'.")
        return replace(estimate, covariance=covariance)

    def _simulate(
        self, space: Space, home: Ints | None, theta: Floats
    ) -> tuple[Floats, Floats, Ints]:
        """Pseudo-scores and statistics whose cross-products are covariances, and one graph."""
        ensemble = self._ensemble(space, home)
        graphs, statistics = self._draw(ensemble, _SANDWICH_DRAWS, self._settle(ensemble, theta))
        scores = np.array([self._score(ties, theta) for ties in graphs])
        scores, statistics = (
            (x - x.mean(axis=0)) / math.sqrt(len(x) - 1)
            for x in (scores, statistics @ self.problem.jacobian(theta))
        )
        return scores, statistics, graphs[-1]

    def _score(self, ties: Ints, theta: Floats) -> Floats:
        eta, basis = self.table.finite(self.problem.bound.eta(theta)), self.problem.jacobian(theta)
        return logistic(chain_rows(Chain(self._plan, ties)), eta, basis).score

    def _ensemble(self, space: Space, home: Ints | None) -> Ensemble:
        bound, resources = self.problem.bound, self.resources
        plan, seed = Plan(bound.terms, bound.net, space), resources.seed.spawn(1)[0]
        ensemble = Ensemble(plan, [home] * _CHAINS, seed, resources.workers)
        for chain in ensemble.chains:
            chain.limit(self._most_ties)
        return ensemble

    @property
    def _most_ties(self) -> int:
        net = self.problem.bound.net
        share = len(self._plan.free) / len(self.problem.bound.design.free_dyads(net))
        return int(4 * len(net.ties) / share) + 2 * net.n + 100

    def _settle(self, ensemble: Ensemble, theta: Floats) -> int:
        ensemble.burn_in(self.problem.bound.eta(theta), 10 * ensemble.sweep)
        self._require_sparse(ensemble)
        return ensemble.settle(self.problem.bound.eta(theta))

    def _draw(self, ensemble: Ensemble, count: int, spacing: int) -> tuple[list[Ints], Floats]:
        each = -(-count // _CHAINS)
        runs = ensemble.each(
            lambda chain: [(chain.run(1, spacing), chain.ties()) for _ in range(each)],
            each * spacing,
        )
        self._require_sparse(ensemble)
        statistics, graphs = zip(*(draw for run in runs for draw in run), strict=True)
        return list(graphs), np.vstack(statistics)

    def _require_sparse(self, ensemble: Ensemble) -> None:
        if any(chain.n_ties > self._most_ties for chain in ensemble.chains):
            raise EstimationError(
                "Graphs simulated at the pseudo-likelihood estimate fill with ties, so it can "
                "neither impute nor give sandwich errors. Use method='mle'."
            )


def _needs_unknowns(bound: BoundModel) -> bool:
    """Whether the unknown dyads bear on the changes or the legality of flipping observed ones."""
    if not bound.independent or has_veto(bound.design):
        return True
    observed, unknown = observed_dyads(bound), bound.completions.free_dyads(bound.net)
    return any(((b.room(observed) > 0) & (b.room(unknown) > 0)).any() for b in bound.design.bounds)
