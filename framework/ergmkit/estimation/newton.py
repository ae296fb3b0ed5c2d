"""Newton's method for likelihoods that can be computed, and what it shows if there is no top."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.estimation.problem import Estimate, Problem

_MOST_STEPS = 300
_FLAT = 1e-8  # twice the gain that a step promises


@dataclass(frozen=True)
class Local:
    """A function's value, its slope and its negated curvature, in the estimated coefficients."""

    value: float
    score: Floats
    information: Floats

    @staticmethod
    def zero(width: int) -> Local:
        return Local(0.0, np.zeros(width), np.zeros((width, width)))

    def __add__(self, other: Local) -> Local:
        return Local(
            self.value + other.value, self.score + other.score, self.information + other.information
        )

    def __sub__(self, other: Local) -> Local:
        return self + Local(-other.value, -other.score, -other.information)


Objective = Callable[[Floats], Local]


@dataclass(frozen=True)
class Summit:
    """Where the climb ended. `onward` is a direction in which the function rises for ever."""

    theta: Floats
    local: Local
    converged: bool
    onward: Floats | None = None

    def estimate(self) -> Estimate:
        covariance, score = inverse(self.local.information), self.local.score
        t_ratios = score / np.sqrt(np.abs(np.diag(self.local.information)).clip(1e-300))
        tconv = float(np.sqrt(abs(score @ covariance @ score)))
        return Estimate(self.theta, covariance, 0 * covariance, t_ratios, tconv, self.converged)


def inverse(information: Floats) -> Floats:
    """Whatever the units. Negative curvature counts as positive, so that steps lead uphill."""
    spread = np.sqrt(np.abs(information.diagonal()))
    scale = ((spread > 1e-100) / np.maximum(spread, 1e-100))[:, None]
    values, vectors = np.linalg.eigh(information * (scale * scale.T))
    vectors *= scale
    inverted: Floats = vectors / np.maximum(np.abs(values), 1e-15) @ vectors.T
    return inverted


def ascend(
    problem: Problem,
    objective: Objective,
    theta: Floats,
    scale: Floats,
    *,
    enough: float = 1e-11,
    ceiling: float = np.inf,
    first: Local | None = None,
) -> Summit:
    """Climb until a step promises less than `enough`, or the value passes `ceiling`.

    `scale` turns steps into log odds. Near a true top the steps shrink with the gains; on the way
    to infinity the gains vanish while each step still moves some log odds by about 1.
    `first` is the objective at `theta`, if that is known.
    """
    here, radius, flat_steps = first or objective(theta), 4.0, 0
    is_shape = problem.is_shape[problem.estimated]
    scale = np.where(is_shape, 1, scale)
    least = np.diag(1e-14 * scale**2)  # the curvature may have underflowed
    active = np.ones(len(scale), bool)
    for _ in range(_MOST_STEPS):
        curvature = here.information + least
        if problem.bound.curved:
            active = ~((theta <= problem.lower)[problem.estimated] & (here.score < 0))
            curvature *= np.outer(active, active)
        step = inverse(curvature) @ here.score
        gain, reach = here.score @ step, np.abs(step * scale).max(initial=0)
        if gain < enough and (reach < 1e-2 or enough > _FLAT):
            if (lost := is_shape & active & (np.diag(here.information) < _FLAT)).any():
                return Summit(theta, here, False, lost.astype(float))  # a decay past all effect
            top = Local(here.value, here.score * active, here.information)
            return Summit(problem.moved(theta, step), top, True)
        flat_steps = flat_steps + 1 if gain < _FLAT and reach > 0.1 else 0
        if flat_steps == 3 or here.value > ceiling:
            return Summit(theta, here, False, step)
        length = min(1, radius / reach, 1 / max([1, *np.abs(step[is_shape])]))
        for _ in range(40):
            there = objective(ahead := problem.moved(theta, length * step))
            if there.value >= here.value - 1e-11 * (abs(here.value) + 1):
                break
            length /= 3
        else:
            break
        theta, here, radius = ahead, there, max(3 * length * reach, 1)
    return Summit(theta, here, False)
