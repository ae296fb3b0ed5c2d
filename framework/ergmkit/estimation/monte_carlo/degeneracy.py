"""Recognising a model that cannot reproduce the data, and the term to blame."""

from __future__ import annotations

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.estimation.problem import Problem, Sample

_FAR = 5.0  # standard deviations


def escape(problem: Problem, sample: Sample) -> Floats | None:
    """How far from the data the worst chain has ended up, if one has gone to another phase."""
    jacobian, observed = problem.jacobian(sample.theta), sample.conditional.mean(axis=(0, 1))
    late = sample.free[:, sample.free.shape[1] // 2 :]
    spread = np.median((late @ jacobian).std(axis=1), axis=0)
    # A count that is nearly always zero has no spread to speak of, but is not far from 1.
    spread = np.maximum(spread, np.sqrt(np.abs(observed @ jacobian).clip(max=1)) / 2 + 1e-9)
    gaps = late.mean(axis=1) - observed
    distances = np.abs(gaps @ jacobian / spread).max(axis=1)
    return gaps[distances.argmax()] if distances.max() > 2 * _FAR else None


def two_phases(problem: Problem, sample: Sample) -> Floats | None:
    """The difference between two clusters of draws, if the data lie in a valley between them."""
    draws = sample.free.reshape(-1, sample.free.shape[2])
    jacobian = problem.jacobian(sample.theta)
    observed = sample.conditional.mean(axis=(0, 1)) @ jacobian
    for scores, seen in zip((draws @ jacobian).T, observed, strict=True):
        width = scores.std() / 2
        if width < 2 * np.diff(np.unique(scores)).min(initial=np.inf):  # too coarse to tell
            continue
        if np.mean(np.abs(scores - seen) < width) < 0.1 < np.mean(scores > seen) + 0.09 < 1.08:
            return draws[scores > seen].mean(axis=0) - draws[scores <= seen].mean(axis=0)
    return None


def blame(problem: Problem, theta: Floats, direction: Floats) -> str:
    """Name the dependent term that most rewards the denser end of a move along `direction`."""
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
        "Try its geometrically weighted form or a smaller decay, terms for the attributes that "
        "explain clustering and degree, or bounds on the degrees."
    )
