"""Recognising a model that cannot reproduce the data, and the term to blame."""

from __future__ import annotations

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.estimation.problem import Problem, Sample

_FAR = 10.0  # standard deviations
_VALLEY = 0.1  # a bell curve has 0.38 of its draws within half a standard deviation of its mean
_LEAST_DRAWS = 400


def escape(problem: Problem, sample: Sample) -> Floats | None:
    """How far from the data the worst chain has ended up, if one has gone to another phase."""
    jacobian, observed = problem.jacobian(sample.theta), sample.conditional.mean(axis=(0, 1))
    quarters = np.array_split(sample.free, min(4, sample.free.shape[1]), axis=1)
    # A stretch that holds a jump is wide, but few do.
    spread = np.median([(part @ jacobian).std(axis=1) for part in quarters], axis=(0, 1))
    # A count that hardly ever changes has no spread to speak of, but is not far from the next one.
    spread = np.maximum(spread, np.abs(jacobian).max(axis=0) / 2 + 1e-9)
    gaps = quarters[-1].mean(axis=1) - observed
    distances = np.abs(gaps @ jacobian / spread).max(axis=1)
    return gaps[distances.argmax()] if distances.max() > _FAR else None


def two_phases(problem: Problem, sample: Sample) -> Floats | None:
    """The difference between two clusters of draws, if their mean lies in a valley between them."""
    draws = sample.free.reshape(-1, sample.free.shape[2])
    if len(draws) < _LEAST_DRAWS:
        return None
    for scores in (draws @ problem.jacobian(sample.theta)).T:
        offsets, width = scores - scores.mean(), scores.std() / 2
        is_fine_grained = width > 2 * np.diff(np.unique(scores.round(6))).min(initial=np.inf)
        if is_fine_grained and np.mean(np.abs(offsets) < width) < _VALLEY:
            gap: Floats = draws[offsets > 0].mean(axis=0) - draws[offsets <= 0].mean(axis=0)
            return gap
    return None


def blame(problem: Problem, theta: Floats, direction: Floats) -> str:
    """Name the dependent term whose weight matters most in a move along `direction`."""
    bound = problem.bound
    rewards = np.clip(bound.eta(theta), -1e3, 1e3) * direction
    suspects = {
        ", ".join(term.coef_names[:3]): abs(rewards[stats].sum())
        for term, stats, _ in bound.layout()
        if not term.independent
    }
    if not suspects:
        return "Check the constraints and any offsets."
    return (
        f"The term to blame is {max(suspects, key=suspects.__getitem__)}, which feeds on itself. "
        "Try a form of it that levels off sooner (geometrically weighted, with a small fixed "
        "decay), terms for the attributes that explain clustering and degree, or degree bounds."
    )
