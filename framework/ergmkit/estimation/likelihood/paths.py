"""Differences of log-likelihood, by sampling along a path of weights.

The slope of the log-likelihood is the mean of the statistics over the completions less that over
the design. It is measured at Gauss–Legendre points, the *bridges*, and integrated.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from numpy.polynomial.legendre import leggauss, legvander

from ergmkit.arrays import Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.errors import DegeneracyError
from ergmkit.estimation.likelihood.bridges import Bridge
from ergmkit.estimation.problem import Problem, Resources
from ergmkit.sampling.start import feasible_chain
from ergmkit.sampling.threads import map_threads

BRIDGES, _MOST_BRIDGES = 10, 80
_PLAIN_DRAWS, _MOST_PLAIN_DRAWS, _SMALL_NETWORK = 1000, 7000, 64
_LEAST_ERROR = 0.015
_MOST_ROUNDS, _MOST_GROWTH = 12, 6
_ROWS_WORTH_THREADS, _SWEEPS_TO_SETTLE = 30_000, 30
_UNSEEN = 0.002  # the error from bends too slight to stand out from the noise


@dataclass(frozen=True)
class Likelihood:
    """A log-likelihood or a difference of two, with its Monte Carlo error.

    If not `absolute`, it is relative to the model whose coefficients are all zero.
    """

    value: float
    se: float = 0.0
    absolute: bool = True

    def __add__(self, other: Likelihood) -> Likelihood:
        return replace(self, value=self.value + other.value, se=math.hypot(self.se, other.se))

    def __sub__(self, other: Likelihood) -> Likelihood:
        return self + replace(other, value=-other.value)

    def __float__(self) -> float:
        return self.value


Path = Callable[[float], tuple[Floats, Floats]]  # from 0 to 1: the weights and their slope


class Paths:
    """`precision` is the Monte Carlo error to aim at on each leg; by default, what is cheap."""

    def __init__(
        self, problem: Problem, resources: Resources, bridges: int | None, precision: float | None
    ) -> None:
        bound = problem.bound
        self.resources, self.bridges, self.precision = resources, bridges, precision
        self._plans = [Plan(bound.terms, bound.net, bound.design)]
        self._home: Ints = bound.net.ties
        if problem.has_unknowns:
            self._plans.append(Plan(bound.terms, bound.net, bound.completions))
            self._home = feasible_chain(self._plans[1], resources.seed.spawn(1)[0]).ties()
        self._data = Chain(self._plans[0], self._home)

    def between(self, start: Floats, end: Floats) -> Likelihood:
        """The log-likelihood at the weights `end` less that at `start`. Both may be infinite."""
        left, reached = (np.isinf(eta) & (start != end) for eta in (start, end))
        base = np.where(left, 0, start)
        total = self._to_limit(base, np.where(reached, end, 0))
        total -= self._to_limit(base, np.where(left, start, 0))
        base = np.where(reached, end, base)
        step = np.subtract(end, base, out=np.zeros(len(end)), where=end != base)
        if step.any() and math.isfinite(total.value):
            total += self._integrate(lambda t: (base + t * step, step))[0]
        return total

    def _to_limit(self, start: Floats, infinities: Floats) -> Likelihood:
        if not infinities.any():
            return Likelihood(0.0)
        sizes = np.abs(self._some_changes)
        least = sizes.min(axis=0, where=sizes > 1e-12, initial=np.inf)
        unit = np.where(least < np.inf, np.maximum(least, sizes.max(axis=0) / 10), 1)
        return self.ray(start, np.sign(infinities) / unit.clip(max=1))

    @cached_property
    def _some_changes(self) -> Floats:
        rng = np.random.default_rng(self.resources.seed.spawn(1)[0])
        others = self._plans[0].free.sample(2000, rng)
        return self._data.changes(np.vstack([self._home[:2000], others]))

    def ray(self, start: Floats, direction: Floats, limit: float = 0.0) -> Likelihood:
        """What the log-likelihood gains from `start` to infinity, beyond a slope of `limit`."""

        def path(t: float) -> tuple[Floats, Floats]:
            return start - 2 * math.log1p(-t) * direction, 2 / (1 - t) * direction

        total, last_slope = self._integrate(path, lambda t: 2 / (1 - t) * limit)
        return Likelihood(-math.inf) if last_slope < -1 and not limit else total

    def _integrate(
        self, path: Path, baseline: Callable[[float], float] = lambda t: 0.0
    ) -> tuple[Likelihood, float]:
        """The integral, and the slope at the last bridge times the distance to the end."""
        count = self.bridges or BRIDGES
        while True:
            is_final = bool(self.bridges) or count >= _MOST_BRIDGES
            points, weights = leggauss(count)
            places, weights = (points + 1) / 2, weights / 2
            for slopes, variances, aim in self._measure([path(t) for t in places], weights):
                slopes -= [baseline(t) for t in places]
                error = math.sqrt(weights**2 @ variances)
                rough = _roughness(points, weights, slopes, variances)
                if rough > aim / 2 and not is_final:
                    break
                if rough > max(3 * error, 3 * aim, 1) and not self.bridges:
                    raise DegeneracyError(
                        "Simulated graphs jump to another phase on the way to these coefficients, "
                        "so their likelihood cannot be measured. Use a converged maximum "
                        "likelihood fit."
                    )
            else:
                total = Likelihood(float(weights @ slopes), math.hypot(error, rough, _UNSEEN))
                return total, slopes[-1] * (1 - places[-1])
            count *= 2

    def _measure(
        self, points: list[tuple[Floats, Floats]], weights: Floats
    ) -> Iterator[tuple[Floats, Floats, float]]:
        """Ever better slopes of the log-likelihood, with their variances and the error aimed at."""
        bridges = self._build(points)
        weights, statistics = np.tile(weights, len(self._plans)), self._data.statistics
        further = np.array([bridge.least_sweeps for bridge in bridges])
        for _ in range(_MOST_ROUNDS):
            self._extend(bridges, further)
            aim, further = self._allot(bridges, weights)
            means = np.reshape([bridge.mean for bridge in bridges], (-1, len(points)))
            variances = np.reshape([bridge.variance for bridge in bridges], (-1, len(points)))
            seen = means[1] if len(means) > 1 else [statistics @ slope for _, slope in points]
            yield seen - means[0], variances.sum(axis=0), aim
            if not further.any():
                return

    def _build(self, points: list[tuple[Floats, Floats]]) -> list[Bridge]:
        changes, jobs = self._some_changes, list(product(self._plans, points))
        seeds = self.resources.seed.spawn(len(jobs))

        def settled(k: int) -> Bridge:
            plan, (eta, slope) = jobs[k]
            jump = np.linalg.norm(changes @ slope) / math.sqrt(max(len(changes), 1))
            return Bridge(Chain(plan, self._home, seeds[k]), eta, slope, float(jump))

        rows = _SWEEPS_TO_SETTLE * sum(plan.n_senders for plan, _ in jobs)
        return map_threads(settled, range(len(jobs)), self._workers_for(rows))

    def _workers_for(self, rows: float) -> int:
        return self.resources.workers if rows >= _ROWS_WORTH_THREADS else 1

    def _extend(self, bridges: list[Bridge], sweeps: Ints) -> None:
        def run(k: int) -> None:
            bridges[k].extend(int(sweeps[k]))
            self.resources.progress.advance(int(sweeps[k]))

        self.resources.progress.expect(int(sweeps.sum()))
        rows = sweeps * [bridge.cost for bridge in bridges]
        longest_first = np.argsort(-rows)[: np.count_nonzero(rows)]
        map_threads(run, longest_first, self._workers_for(rows.sum()))

    def _allot(self, bridges: list[Bridge], weights: Floats) -> tuple[float, Ints]:
        """The error to aim at, and the further sweeps of each bridge that reach it most cheaply."""
        variances, done, costs, least = np.array(
            [(b.variance, b.sweeps, b.cost, b.least_sweeps) for b in bridges]
        ).T
        spreads = np.sqrt(variances * done)  # of a single sweep
        noise = weights * np.maximum(spreads, spreads.mean() / 4)  # a run may miss a rare event
        effort = float(noise @ np.sqrt(costs))  # the error after the work of one row
        aim = self.precision or _usual_error(bridges, weights, effort)
        wanted = noise / np.sqrt(costs) * effort / aim**2
        if weights**2 @ variances <= (1.05 * aim) ** 2:
            wanted[:] = 0
        wanted = np.maximum(wanted, np.where(done < 0.7 * least, least, 0))
        return aim, np.ceil(np.clip(wanted - done, 0, _MOST_GROWTH * done)).astype(int)


def _usual_error(bridges: list[Bridge], weights: Floats, effort: float) -> float:
    """That of thousands of independent draws: fewer on large networks, or if chains are slow."""
    length = float(weights @ [bridge.spread for bridge in bridges])
    sweep = max(bridge.sweep for bridge in bridges)
    draws = max(_MOST_PLAIN_DRAWS * min(1, _SMALL_NETWORK / sweep) ** (1 / 3), _PLAIN_DRAWS)
    affordable = effort / math.sqrt(2 * draws * sweep)
    error = np.clip(affordable, length / math.sqrt(draws), length / math.sqrt(_PLAIN_DRAWS))
    return max(float(error), _LEAST_ERROR)


def _roughness(points: Floats, weights: Floats, slopes: Floats, variances: Floats) -> float:
    """The two highest Legendre terms bound what the rule, of twice that degree, misses."""
    if len(points) <= 4:
        return 0
    highest = legvander(points, len(points) - 1)[:, -2:].T * weights
    excess = np.abs(highest @ slopes) - 3.5 * np.sqrt(highest**2 @ variances)
    return max(float(excess.max()), 0) / 4
