"""Differences of log-likelihood, by sampling along a path of weights.

The slope of the log-likelihood is the mean of the statistics over the completions less that over
the design. It is measured at Gauss–Legendre points, the *bridges*, and integrated.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial.legendre import leggauss, legvander

from ergmkit.arrays import Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.errors import DegeneracyError
from ergmkit.estimation.problem import Problem, Resources
from ergmkit.sampling.autocorrelation import autocorrelation_times
from ergmkit.sampling.start import feasible_chain
from ergmkit.sampling.threads import map_threads

BRIDGES, _MOST_BRIDGES = 10, 80
_EFFECTIVE, _MOST_EFFECTIVE, _CHEAP_ROWS = 1000, 6000, 40_000  # draws along the whole path
_PILOT_SWEEPS, _MOST_PILOT_SWEEPS, _TIMES_IN_PILOT, _TIMES_IN_RUN = 24, 4096, 8, 20
_MOST_DRAWS = 4096
_UNSEEN = 0.01  # the error from events too rare to occur in any run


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


class _Bridge:
    """One chain at one point of a path. It measures the statistics along the path's slope."""

    def __init__(self, chain: Chain, eta: Floats, slope: Floats) -> None:
        self.chain, self.slope, self.sweep = chain, slope, max(chain.plan.n_senders, 1)
        self._most_ties = max(4 * chain.n_ties + 2 * chain.plan.net.n, 200_000)
        chain.limit(self._most_ties)
        chain.weigh(eta)
        chain.tune(max(6 * self.sweep, 200))
        sweeps = max(_PILOT_SWEEPS, 400 // self.sweep)
        self.measure(sweeps)
        while _TIMES_IN_PILOT * self.time > sweeps < _MOST_PILOT_SWEEPS:  # drift looks slow too
            self.measure(sweeps := 2 * sweeps)

    def measure(self, sweeps: int) -> None:
        spacing = math.ceil(sweeps / _MOST_DRAWS)
        draws = self.chain.run(math.ceil(sweeps / spacing), spacing * self.sweep) @ self.slope
        if self.chain.n_ties > self._most_ties:
            raise DegeneracyError(
                f"Graphs simulated on the way to these coefficients pass {self._most_ties:,} ties, "
                "so the likelihood cannot be measured. Check that the fit has converged, or take "
                "the difference between two nearby models with `log_likelihood_ratio`."
            )
        time = float(autocorrelation_times(draws[None, :, None])[0])
        self.mean, self.spread, self.time = draws.mean(), draws.std(ddof=1), time * spacing
        self.error = self.spread**2 * time / max(len(draws) - time, 1)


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
        sizes = np.abs(self._data.changes(self._some_dyads()))
        least = sizes.min(axis=0, where=sizes > 1e-12, initial=np.inf)
        unit = np.where(least < np.inf, np.maximum(least, sizes.max(axis=0) / 10), 1)
        return self.ray(start, np.sign(infinities) / unit.clip(max=1))

    def _some_dyads(self) -> Ints:
        rng = np.random.default_rng(self.resources.seed.spawn(1)[0])
        return np.vstack([self._home[:2000], self._plans[0].free.sample(2000, rng)])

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
            points, weights = leggauss(count)
            places, weights = (points + 1) / 2, weights / 2
            slopes, variances = self._measure([path(t) for t in places], weights)
            slopes -= [baseline(t) for t in places]
            error = math.sqrt(weights**2 @ variances)
            # The two highest Legendre terms bound what the rule, of twice that degree, misses.
            highest = legvander(points, count - 1)[:, -2:].T * weights
            excess = np.abs(highest @ slopes) - 3.5 * np.sqrt(highest**2 @ variances)
            rough = max(excess.max(), 0) / 4 if count > 4 else 0
            if count >= _MOST_BRIDGES and not self.bridges and rough > max(3 * error, 1):
                raise DegeneracyError(
                    "Simulated graphs jump to another phase on the way to these coefficients, so "
                    "their likelihood cannot be measured. Use a converged maximum likelihood fit."
                )
            if rough <= error / 2 + 1e-3 or self.bridges or count >= _MOST_BRIDGES:
                total = Likelihood(float(weights @ slopes), math.hypot(error, rough, _UNSEEN))
                return total, slopes[-1] * (1 - places[-1])
            count *= 2

    def _measure(
        self, points: list[tuple[Floats, Floats]], weights: Floats
    ) -> tuple[Floats, Floats]:
        """The slope of the log-likelihood at each point, and its Monte Carlo variance."""
        jobs = [(plan, *point) for plan in self._plans for point in points]
        workers = self.resources.workers
        bridges = map_threads(
            lambda job: _Bridge(Chain(job[0][0], self._home, job[1]), *job[0][1:]),
            zip(jobs, self.resources.seed.spawn(len(jobs)), strict=True),
            workers,
        )
        sweeps = self._allot(bridges, np.tile(weights, len(self._plans)))
        self.resources.progress.expect(sum(sweeps))

        def run(k: int) -> None:
            bridges[k].measure(sweeps[k])
            self.resources.progress.advance(sweeps[k])

        map_threads(run, np.argsort(sweeps)[::-1], workers)
        means = np.reshape([bridge.mean for bridge in bridges], (-1, len(points)))
        errors = np.reshape([bridge.error for bridge in bridges], (-1, len(points)))
        seen = means[1] if len(means) > 1 else [self._data.statistics @ s for _, s in points]
        return seen - means[0], errors.sum(axis=0)

    def _allot(self, bridges: list[_Bridge], weights: Floats) -> list[int]:
        """Sweeps for each bridge, to reach the precision at the least cost."""
        spreads, times, costs = np.array([(b.spread, b.time, b.sweep) for b in bridges]).T
        spreads = np.maximum(spreads, spreads.mean() / 4)  # a pilot may miss a rare event
        effective = np.clip(_CHEAP_ROWS / costs.max(), _EFFECTIVE, _MOST_EFFECTIVE)
        error = self.precision or max(weights @ spreads / math.sqrt(effective), 0.02)
        noise = weights * spreads * np.sqrt(times)
        sweeps = noise / np.sqrt(costs) * (noise @ np.sqrt(costs)) / error**2
        return [math.ceil(x) for x in np.maximum(sweeps, _TIMES_IN_RUN * times)]
