"""The likelihood near some samples, by importance weights, and its maximum."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ergmkit.arrays import Bools, Floats
from ergmkit.estimation.problem import Problem, Sample
from ergmkit.sampling.autocorrelation import mean_covariance

_LEAST_EFFICIENCY = 0.3  # of the importance weights: about one standard deviation away
_AT_TOP = 0.003  # standard deviations
_MOST_BEND = 1.0  # in a curve's coefficient, whose slope may vanish far away
_LEAST_INFORMATION = 0.02  # a direction with a smaller observed share is taken as flat


class Tilted:
    """Draws of the scores at `theta`, pooled from samples made at other coefficients.

    `parts` holds each sample's weights of the statistics, its draws and its worth. A part's share
    falls with the efficiency of its importance weights.
    """

    def __init__(
        self, parts: Sequence[tuple[Floats, Floats, float]], eta: Floats, jacobian: Floats
    ) -> None:
        self._scores, self._weights, efficiencies = [], [], []
        for drawn_at, draws, _ in parts:
            tilt = draws @ np.subtract(eta, drawn_at, out=np.zeros(len(eta)), where=eta != drawn_at)
            weights = np.exp(tilt - tilt.max())
            weights /= weights.sum()
            self._scores.append(draws @ jacobian)
            self._weights.append(weights)
            efficiencies.append(1 / (weights.size * (weights**2).sum()))
        self.efficiency: float = efficiencies[-1]
        worths = np.array([part[2] for part in parts]) * np.square(efficiencies)
        self.shares: Floats = worths / worths.sum()
        self.worth = float(worths.sum())
        self._means = [np.tensordot(w, x, 2) for w, x in self._pairs()]
        self.mean: Floats = self.shares @ self._means

    def _pairs(self) -> zip[tuple[Floats, Floats]]:
        return zip(self._weights, self._scores, strict=True)

    @cached_property
    def covariance(self) -> Floats:
        total = np.zeros((len(self.mean),) * 2)
        for share, (weights, scores) in zip(self.shares, self._pairs(), strict=True):
            rows = ((scores - self.mean) * np.sqrt(weights)[..., None]).reshape(weights.size, -1)
            total += share * rows.T @ rows
        return total

    @cached_property
    def _influences(self) -> list[Floats]:
        """Each draw's part in the error of its sample's mean."""
        return [(x - self.mean) * (w * w.size)[..., None] for w, x in self._pairs()]

    @cached_property
    def error(self) -> Floats:
        """The Monte Carlo covariance of `mean`.

        Short runs understate their autocorrelation, so none counts as better, for its worth, than
        the largest.
        """
        main = int(self.shares.argmax())
        return mean_covariance(self._influences[main]) * float(self.shares[main])

    @cached_property
    def half_error(self) -> Floats:
        """Half the difference between two halves of the chains: one real draw of the error."""
        total = np.zeros(len(self.mean))
        for share, influence in zip(self.shares, self._influences, strict=True):
            if len(influence) > 1:
                total += share * (influence[::2].mean((0, 1)) - influence[1::2].mean((0, 1))) / 2
        return total


class Surface:
    """The score and information of the estimated coefficients at `theta`."""

    def __init__(self, problem: Problem, samples: Sequence[Sample], theta: Floats) -> None:
        self.problem, self.samples, self.theta = problem, samples, theta
        eta, jacobian = problem.bound.eta(theta), problem.jacobian(theta)
        etas = [problem.bound.eta(sample.theta) for sample in samples]
        worths = [float(sample.free.shape[1] * sample.sweeps) for sample in samples]
        self.free, self.conditional = (
            Tilted(list(zip(etas, draws, worths, strict=True)), eta, jacobian)
            for draws in ([s.free for s in samples], [s.conditional for s in samples])
        )
        self.score: Floats = self.conditional.mean - self.free.mean

    @property
    def efficiency(self) -> float:
        return min(self.free.efficiency, self.conditional.efficiency)

    @cached_property
    def active(self) -> Bools:
        """The coefficients that are not held at their lower limit."""
        floored = (self.theta <= self.problem.lower)[self.problem.estimated]
        return ~(floored & (self.score < 0))

    @cached_property
    def axes(self) -> Axes:
        return Axes.of(self.free.covariance, self.conditional.covariance, self.active)

    def distance_to(self, theta: Floats) -> float:
        """How many standard deviations the statistics would move under other coefficients."""
        step = theta[self.problem.estimated] - self.theta[self.problem.estimated]
        return float(np.sqrt(step @ self.free.covariance @ step))

    def newton_step(self) -> tuple[Floats, float]:
        """The step, and its length in standard deviations of the statistics."""
        share = np.abs(self.axes.observed_share)
        along = self.score @ self.axes.directions / np.maximum(share, _LEAST_INFORMATION)
        return self.axes.directions @ along, float(np.linalg.norm(along))


@dataclass(frozen=True)
class Axes:
    """Combinations of the scores that are uncorrelated in both spaces, with free variance 1.

    The information along each is `observed_share`: what the unknown dyads leave of it. `is_still`
    marks the scores that never change, alone or in a combination.
    """

    directions: Floats
    observed_share: Floats
    is_still: Bools

    @property
    def information(self) -> Floats:
        """`observed_share`, kept positive where noise has taken a flat direction below zero."""
        return np.maximum(self.observed_share, 1e-3)

    @property
    def inverse_information(self) -> Floats:
        """The estimate's covariance, without its Monte Carlo error."""
        return self.directions / self.information @ self.directions.T

    @staticmethod
    def of(free: Floats, conditional: Floats, active: Bools) -> Axes:
        spread = np.sqrt(np.diag(free))
        scale = np.divide(active, spread, out=np.zeros(len(spread)), where=spread > 1e-9)
        variances, vectors = np.linalg.eigh(free * np.outer(scale, scale))
        kept = variances > 1e-10
        whitening = scale[:, None] * vectors[:, kept] / np.sqrt(variances[kept])
        missing, rotation = np.linalg.eigh(whitening.T @ conditional @ whitening)
        is_still = active & ((vectors[:, ~kept] ** 2).sum(axis=1) > 1e-3)
        return Axes(whitening @ rotation, 1 - missing, is_still)


def climb(problem: Problem, samples: Sequence[Sample]) -> tuple[Surface, bool]:
    """Go up the likelihood as far as the last sample can see. True if that reaches the top."""
    surface, stride = Surface(problem, samples, samples[-1].theta), 0.7
    origin, is_shape = surface.theta[problem.estimated], problem.is_shape[problem.estimated]
    for _ in range(30):
        step, length = surface.newton_step()
        if length < _AT_TOP:
            return surface, True
        bend = np.abs(step[is_shape]).max(initial=0)
        step /= max(1, length / stride, 2 * bend / _MOST_BEND)
        ahead = Surface(problem, samples, problem.moved(surface.theta, step))
        bent = np.abs(ahead.theta[problem.estimated] - origin)[is_shape].max(initial=0)
        rises = (surface.score + ahead.score) @ step > 0
        if ahead.efficiency >= _LEAST_EFFICIENCY and rises and bent <= _MOST_BEND:
            surface = ahead
        elif (stride := min(stride, length) / 3) < _AT_TOP:
            break
    return surface, surface.newton_step()[1] < 10 * _AT_TOP
