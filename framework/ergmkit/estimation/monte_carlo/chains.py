"""The free and the conditional chains of one problem."""

from __future__ import annotations

import math
import time

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.core.chain import Chain
from ergmkit.core.measure import measure
from ergmkit.core.plan import Plan
from ergmkit.estimation.problem import Problem, Resources, Sample
from ergmkit.sampling.ensemble import Ensemble
from ergmkit.sampling.threads import map_threads

CHAINS = 4  # fixed, so that the number of workers cannot change a result
_MOST_DRAWS = 1024  # of one chain in one sample
_ROWS_PER_REPORT = 50_000
_FIRST_SWEEPS = 10  # fill the unknown dyads before the free chains copy them


class Chains:
    """`conditional` is None if nothing is unknown; `observed` then holds the statistics."""

    def __init__(
        self, problem: Problem, theta: Floats, resources: Resources, resume: Sample | None
    ) -> None:
        bound, net = problem.bound, problem.bound.net
        self.bound, self.resources = bound, resources
        free_seed, conditional_seed = resources.seed.spawn(2)
        self.conditional = None
        starts = [problem.start_ties] * CHAINS
        if problem.has_unknowns:
            plan = Plan(bound.terms, net, bound.completions)
            ends = list(resume.conditional_ties) if resume else []
            self.conditional = Ensemble(plan, ends or starts, conditional_seed, resources.workers)
            self.conditional.burn_in(bound.eta(theta), _FIRST_SWEEPS * self.conditional.sweep)
            starts = [chain.ties() for chain in self.conditional.chains]
        plan = Plan(bound.terms, net, bound.design)
        self.observed = measure(bound.terms, net) if problem.target is None else problem.target
        ends = list(resume.free_ties) if resume else []
        self.free = Ensemble(plan, ends or starts, free_seed, resources.workers)
        self.home = self.free.chains[0].ties()
        self.most_ties = 4 * len(self.home) + 2 * net.n + 100
        for chain in self.all():
            chain.limit(self.most_ties)

    def all(self) -> list[Chain]:
        return self.free.chains + (self.conditional.chains if self.conditional else [])

    @property
    def have_run_away(self) -> bool:
        return any(chain.n_ties > self.most_ties for chain in self.free.chains)

    def sample(self, theta: Floats, sweeps: int, conditional_sweeps: int, burn: int) -> Sample:
        """Run each chain for about that many sweeps after `burn` more, or until time is up."""
        eta = self.bound.eta(theta)
        jobs = [(chain, sweeps) for chain in self.free.chains]
        if self.conditional is not None:
            jobs += [(chain, conditional_sweeps) for chain in self.conditional.chains]
        workers = self.free.workers_for(sweeps * self.free.sweep)
        # Runs are cut to the shortest, so each may take only its share of the time that is left.
        rows = {chain: (burn + length) * max(chain.plan.n_senders, 1) for chain, length in jobs}
        left, each = self.resources.seconds_left, sum(rows.values()) / min(workers, CHAINS)
        runs = map_threads(
            lambda job: self._run(*job, eta, burn, left * min(rows[job[0]] / each, 1)),
            jobs,
            workers,
        )
        count = len(self.free.chains)
        ties = [chain.ties() for chain, _ in jobs]
        conditional = _stack(runs[count:]) if self.conditional else self.observed[None, None]
        return Sample(
            theta,
            _stack(runs[:count]),
            conditional,
            _spacing(sweeps),
            tuple(ties[:count]),
            tuple(ties[count:]),
        )

    def _run(self, chain: Chain, sweeps: int, eta: Floats, burn: int, seconds: float) -> Floats:
        deadline = time.monotonic() + seconds
        sweep = max(chain.plan.n_senders, 1)
        chain.weigh(eta)
        for part in range(0, burn, batch := max(1, _ROWS_PER_REPORT // sweep)):
            if time.monotonic() < deadline:
                chain.tune(min(batch, burn - part) * sweep)
        rows, draws = _spacing(sweeps) * sweep, math.ceil(sweeps / _spacing(sweeps))
        batch, parts = max(1, _ROWS_PER_REPORT // rows), []
        for done in range(0, draws, batch):
            parts.append(chain.run(min(batch, draws - done), rows))
            self.resources.progress.advance(len(parts[-1]) * rows)
            if time.monotonic() >= deadline:
                break
        return np.vstack(parts)


def _spacing(sweeps: int) -> int:
    return math.ceil(sweeps / _MOST_DRAWS)


def _stack(runs: list[Floats]) -> Floats:
    shortest = min(map(len, runs))
    return np.stack([run[:shortest] for run in runs])
