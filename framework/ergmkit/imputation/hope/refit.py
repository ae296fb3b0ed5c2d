"""The estimate from the data that are left after hiding.

Hiding changes the conditional side of the likelihood alone. The free side is a property of the
model, so the full fit's free sample serves again, reweighted, as long as the model's space and
statistics are the same. Where it cannot see as far as the new maximum, short new samples carry
on from it. Conditional chains are always new, and start from the ties that are still known.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.core.chain import Chain
from ergmkit.core.measure import measure
from ergmkit.core.plan import Plan
from ergmkit.estimation.estimators import WarmStart, by_method
from ergmkit.estimation.monte_carlo.criteria import judge
from ergmkit.estimation.monte_carlo.reweighting import climb
from ergmkit.estimation.problem import Estimate, Problem, Resources, Sample
from ergmkit.estimation.result import Fit
from ergmkit.estimation.rows import observed_plan, sampled_table
from ergmkit.estimation.sameness import same_space
from ergmkit.imputation.completions import Completions
from ergmkit.model.binding import BoundModel
from ergmkit.sampling.autocorrelation import autocorrelation_times
from ergmkit.sampling.ensemble import Ensemble

_MOST_SHORTFALL = 4.0  # twice the error that `converged` allows
_MOST_VARIANCE_GROWTH = 5.0
_ROUNDS, _SHARE_OF_SAMPLE, _LONGEST_STEP = 4, 0.35, 3.0
_CONDITIONAL_DRAWS = 32  # of each chain in the first round


@dataclass(frozen=True, eq=False)
class Refit:
    """`estimate` is None if the maximum was reached from the full fit's sample."""

    problem: Problem
    theta: Floats
    covariance: Floats
    estimate: Estimate | None = None


def real_refit(problem: Problem, full: Fit, resources: Resources, warm: bool) -> Refit:
    """It may start from the full fit's estimate, but never from its chains: they hold the truth."""
    is_warm = warm and problem.bound.coef_names == full.names and full.converged
    start = WarmStart(full.estimate.theta) if is_warm else None
    found = by_method(problem, start, resources, full.method)
    estimate = found.estimate
    covariance = estimate.covariance + estimate.mc_covariance
    return Refit(found.problem, estimate.theta, covariance, estimate)


class Reference:
    """A converged fit whose free sample may serve other data on the same nodes."""

    def __init__(self, fit: Fit, sample: Sample) -> None:
        self.fit, self.sample, self.problem = fit, sample, fit.problem()
        self._statistics = self._sampled_statistics(self.problem.bound)
        self._most_variances = _MOST_VARIANCE_GROWTH * np.diag(fit.estimate.covariance)
        self._burn_in = math.ceil(3 * autocorrelation_times(sample.free).max() * sample.sweeps)

    def suits(self, bound: BoundModel) -> bool:
        """An infinite estimate that rested on hidden cells alone would give their values away."""
        if bound.stat_names != self.problem.bound.stat_names:
            return False
        if not (infinite := np.isinf(bound.eta(self.sample.theta))).any():
            return True
        (rows,) = sampled_table(Chain(observed_plan(bound)))
        return bool(rows.changes[:, infinite].any(axis=0).all())

    def refit(self, completions: Completions, seed: np.random.SeedSequence) -> Refit | None:
        """The maximum for the data of these chains, or None if it takes a real fit to find it."""
        problem, theta = replace(self.problem, bound=completions.bound), self.sample.theta
        samples: list[Sample] = []
        for k, own_seed in enumerate(seed.spawn(_ROUNDS)):
            is_reused = not samples and self._has_same_model(problem.bound)
            free = self.sample.free if is_reused else self._free(completions, theta, own_seed)
            if free is None:
                return None
            completions.burn_in(theta)
            rows = max(completions.sweeps // 4, 2) * completions.ensemble.sweep
            conditional = completions.ensemble.sample(_CONDITIONAL_DRAWS * (k + 1), rows)
            samples.append(replace(self.sample, theta=theta, free=free, conditional=conditional))
            surface, at_top = climb(problem, samples)
            covariance, (step, length) = surface.axes.inverse_information, surface.newton_step()
            # A variance that has soared marks an estimate on its way to infinity.
            if length > _LONGEST_STEP or (np.diag(covariance) > self._most_variances).any():
                return None
            if at_top and judge(surface).shortfall <= _MOST_SHORTFALL:
                return Refit(problem, surface.theta, covariance)
            theta = problem.moved(surface.theta, step)
        return None

    def _free(
        self, completions: Completions, theta: Floats, seed: np.random.SeedSequence
    ) -> Floats | None:
        """A short sample from where the full fit's chains stopped; None if a chain runs away."""
        bound, sample = completions.bound, self.sample
        plan, most_ties = Plan(bound.terms, bound.net, bound.design), 2 * len(sample.free_ties[0])
        chains = Ensemble(plan, sample.free_ties, seed, completions.ensemble.workers)
        for chain in chains.chains:
            chain.limit(most_ties)
        chains.burn_in(bound.eta(theta), self._burn_in * chains.sweep)
        draws = math.ceil(_SHARE_OF_SAMPLE * sample.free.shape[1])
        free = chains.sample(draws, sample.sweeps * chains.sweep)
        return free if all(chain.n_ties <= most_ties for chain in chains.chains) else None

    def _has_same_model(self, bound: BoundModel) -> bool:
        return same_space(bound.design, self.problem.bound.design) and np.allclose(
            self._sampled_statistics(bound), self._statistics, 1e-10, 1e-10
        )

    def _sampled_statistics(self, bound: BoundModel) -> Floats:
        """These change if a term has taken anything from the ties that it was bound to."""
        return measure(bound.terms, bound.net, self.sample.free_ties[0])
