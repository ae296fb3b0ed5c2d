"""The estimate from the data that are left after hiding.

Hiding changes the conditional side of the likelihood alone. The free side is a property of the
model, so an earlier fit's free sample serves again, reweighted, as long as the model's space and
statistics are the same and the weights are healthy. Conditional chains are always new, and start
from the ties that are still known.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.estimation.fit import fit_quietly
from ergmkit.estimation.monte_carlo.criteria import judge
from ergmkit.estimation.monte_carlo.reweighting import Surface, climb
from ergmkit.estimation.problem import Problem, Sample
from ergmkit.estimation.result import Fit
from ergmkit.imputation.completions import Completions
from ergmkit.model.binding import BoundModel
from ergmkit.model.constraint import Space
from ergmkit.network.dyads import DyadSet

# Twice the error that `converged` allows, which is still a fifth of the coefficients' own spread.
_MOST_SHORTFALL = 4.0
_MOST_VARIANCE_GROWTH = 3.0
_SPACINGS, _DRAWS_PER_SPACING = 8, 4  # of each conditional chain, at first


@dataclass(frozen=True, eq=False)
class Refit:
    """`fit` is None if an earlier sample was reweighted."""

    problem: Problem
    theta: Floats
    covariance: Floats
    fit: Fit | None = None


class Reference:
    """A converged fit whose free sample may serve other data on the same nodes."""

    def __init__(self, fit: Fit, sample: Sample) -> None:
        self.fit, self.sample, self.problem = fit, sample, fit.problem()
        self._statistics = self._sampled_statistics(self.problem.bound)

    def reweighted(self, completions: Completions) -> Refit | None:
        """The maximum for the data of these chains, or None if the sample cannot vouch for it."""
        bound, sample = completions.bound, self.sample
        if not self._serves(bound):
            return None
        problem, spacing = replace(self.problem, bound=bound), completions.rows
        rows = max(spacing // _DRAWS_PER_SPACING, 2 * completions.ensemble.sweep)
        completions.burn_in(sample.theta)
        draws = completions.ensemble.sample(_SPACINGS * _DRAWS_PER_SPACING, rows)
        for _ in range(3):
            surface, at_top = climb(problem, [replace(sample, conditional=draws)])
            if not at_top:
                return None
            if judge(surface).shortfall <= _MOST_SHORTFALL:
                return self._if_alike(_at(surface))
            if _relative_error(surface, "conditional") < _relative_error(surface, "free") / 3:
                return None
            draws = np.hstack([draws, completions.ensemble.sample(draws.shape[1], rows)])
        return None

    def _if_alike(self, found: Refit) -> Refit | None:
        """An error that has soared marks an estimate on its way to infinity: a real fit knows."""
        growth = np.diag(found.covariance) / np.diag(self.fit.estimate.covariance)
        return found if (growth < _MOST_VARIANCE_GROWTH).all() else None

    def _serves(self, bound: BoundModel) -> bool:
        own = self.problem.bound
        return (
            bound.stat_names == own.stat_names
            and _same_space(bound.design, own.design)
            and np.allclose(self._sampled_statistics(bound), self._statistics, 1e-10, 1e-10)
        )

    def _sampled_statistics(self, bound: BoundModel) -> Floats:
        """These change if a term has taken anything from the ties that it was bound to."""
        return Chain(Plan(bound.terms, bound.net), self.sample.free_ties[0]).statistics


def refit(
    completions: Completions,
    full: Fit,
    reference: Reference | None,
    seed: np.random.SeedSequence,
    workers: int,
    warm: bool,
) -> Refit:
    """By reweighting where that is valid, or else by a real fit."""
    if reference and (found := reference.reweighted(completions)):
        return found
    bound = completions.bound
    is_warm = warm and bound.coef_names == full.names and full.converged
    fit = fit_quietly(
        bound.model,
        bound.net,
        method=full.method,
        seed=seed,
        workers=workers,
        init=full.estimate.theta if is_warm else None,  # never the Fit: its chains hold the truth
        offset=full.fixed[full.is_offset] if full.is_offset.any() else None,
        progress=False,
    )
    covariance = fit.estimate.covariance + fit.estimate.mc_covariance
    return Refit(Problem(bound, fit.fixed), fit.estimate.theta, covariance, fit)


def _at(surface: Surface) -> Refit:
    axes = surface.axes
    covariance = axes.directions / np.maximum(axes.observed_share, 1e-3) @ axes.directions.T
    return Refit(surface.problem, surface.theta, covariance)


def _relative_error(surface: Surface, side: str) -> float:
    variances = np.maximum(np.diag(surface.free.covariance), 1e-18)
    return float(np.max(np.diag(getattr(surface, side).error) / variances))


def _same_space(first: Space, second: Space) -> bool:
    """A veto's inputs may be anything that its constraint took from the data, so they count."""
    if (len(first.bounds), len(first.kernels)) != (len(second.bounds), len(second.kernels)):
        return False
    arrays = [
        (getattr(a, name), getattr(b, name))
        for a, b in zip(first.bounds, second.bounds, strict=True)
        for name in ("groups", "low", "high")
    ]
    for a, b in zip(first.kernels, second.kernels, strict=True):
        arrays += [(a.address, b.address), *((a.inputs[k], b.inputs.get(k)) for k in a.inputs)]
    sets = [(a.scope, b.scope) for a, b in zip(first.bounds, second.bounds, strict=True)]
    return all(np.array_equal(*pair) for pair in arrays) and all(
        _same_dyads(*pair) for pair in [*sets, (first.free, second.free)]
    )


def _same_dyads(first: DyadSet | None, second: DyadSet | None) -> bool:
    if first is None or second is None or first is second:
        return first is second
    return not (first - second) and not (second - first)
