"""The observed-data likelihood of a dyad-independent model."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.core.measure import measure
from ergmkit.core.mix import has_veto
from ergmkit.estimation.cells import Classes
from ergmkit.estimation.exact.normalizer import Normalizer
from ergmkit.estimation.logistic import logistic
from ergmkit.estimation.newton import Local
from ergmkit.estimation.problem import Problem
from ergmkit.estimation.rows import Table, independent_table, observed_dyads

_MOST_UNCLASSED_DYADS = 3e7  # beyond it, simulation is quicker


@dataclass(frozen=True, eq=False)
class ExactLikelihood:
    """Call it with the statistics' weights, which may be infinite, and a basis for derivatives.

    Attributes:
        table: The observed dyads. Without bounds the likelihood is their logistic regression.
        design, completions: Under bounds, the sums over the two spaces.
        statistics: Weighted and added: what the data show beyond `table` or `completions`.
    """

    table: Table
    statistics: Floats
    design: Normalizer | None = None
    completions: Normalizer | None = None

    @staticmethod
    def of(problem: Problem) -> ExactLikelihood | None:
        """None if the model or its space needs simulation."""
        bound, net = problem.bound, problem.bound.net
        if not bound.independent or has_veto(bound.design) or bound.is_noisy:
            return None
        free = bound.design.free_dyads(net)
        if net.count(free) > _MOST_UNCLASSED_DYADS and Classes.of(bound.terms, net) is None:
            return None
        table = independent_table(bound, observed_dyads(bound) if problem.target is None else free)
        target, nothing = problem.target, np.zeros(table.width)
        if not (bound.design.bounds or (problem.has_unknowns and net.counts)):
            if target is None:
                return ExactLikelihood(table, nothing)
            return ExactLikelihood(table, target - measure(bound.terms, net))
        if (design := Normalizer.of(bound.terms, net, bound.design)) is None:
            return None
        if not problem.has_unknowns:
            seen = measure(bound.terms, net) if target is None else target
            return ExactLikelihood(table, seen, design)
        if (completions := Normalizer.of(bound.terms, net, bound.completions)) is None:
            return None
        return ExactLikelihood(table, nothing, design, completions)

    def __call__(self, eta: Floats, basis: Floats) -> Local:
        eta, flat = self.table.finite(eta), np.zeros((basis.shape[1],) * 2)
        total = Local(float(self.statistics @ eta), self.statistics @ basis, flat)
        if self.design is None:
            return total + logistic(self.table, eta, basis)
        # A normaliser curves upwards, so the design's covariance is the likelihood's information.
        for sign, normalizer in ((-1, self.design), (1, self.completions)):
            if normalizer is not None:
                local = normalizer(eta, basis)
                total += Local(sign * local.value, sign * local.score, -sign * local.information)
        return total

    def value(self, eta: Floats) -> float:
        return self(eta, np.zeros((len(eta), 0))).value
