"""One model on many splits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.batch.runner import keyed_seed
from ergmkit.core.chain import Chain
from ergmkit.errors import DataError, ErgmError
from ergmkit.estimation.problem import Problem, Resources
from ergmkit.estimation.result import Fit
from ergmkit.estimation.rows import observed_dyads
from ergmkit.imputation.completions import Completions
from ergmkit.imputation.hope.refit import Reference, Refit, real_refit
from ergmkit.imputation.hope.scores import Prediction, measure
from ergmkit.imputation.hope.splits import Split
from ergmkit.imputation.hope.undetermined import undetermined
from ergmkit.imputation.impute import coefficient_draws, require_converged
from ergmkit.model.binding import BoundModel, bind
from ergmkit.network.dyads import dyad_keys
from ergmkit.sampling.options import seed_sequence
from ergmkit.sampling.progress import Progress
from ergmkit.sampling.threads import map_threads

Refitting = Literal["reuse", "warm", "cold"]
_LOOKS = 4  # at the scored cells, on the way to each draw


@dataclass(frozen=True)
class Settings:
    draws: int
    refit: Refitting
    fix_coef: bool
    allow_unconverged: bool


@dataclass(frozen=True, eq=False)
class Trial:
    """What one split gave."""

    measures: dict[str, float]
    probabilities: Floats
    coefficients: dict[str, float]
    reweighted: bool
    converged: bool
    sweeps: int


class Evaluation:
    """Splits that hide one share of rows are alike, so the first finds the spacing for all."""

    def __init__(
        self, full: Fit, settings: Settings, seed: np.random.SeedSequence, bar: Progress
    ) -> None:
        self.full, self.settings, self.seed, self.bar = full, settings, seed, bar
        serves = settings.refit == "reuse" and full.converged
        self._reference = Reference(full, full.sample) if serves and full.sample else None

    def run(self, splits: Sequence[Split], workers: int) -> list[Trial]:
        first, inner = self._trial(splits[0], None, workers), max(1, workers // len(splits))
        rest = map_threads(lambda s: self._trial(s, first.sweeps, inner), splits[1:], workers)
        return [first, *rest]

    def _trial(self, split: Split, sweeps: int | None, workers: int) -> Trial:
        settings, net = self.settings, self.full.net
        key = (split.hide_rows, split.repeat)
        of_chains, of_fit, of_coefficients = keyed_seed(self.seed, key).spawn(3)
        try:
            bound = bind(self.full.model, net.hiding(split.hidden))
            completions = Completions(bound, of_chains, workers)
            problem, unseen = self._problem(bound)
            found = self._refit(problem, completions, sweeps, of_fit, may_reuse=not unseen.any())
            spread = None if settings.fix_coef else found.covariance
            thetas = coefficient_draws(
                found.problem, found.theta, spread, settings.draws, of_coefficients
            )
            prediction = _predict(completions, thetas, split.cells)
        except ErgmError as error:
            error.args = (f"With the dyads of repeat {split.repeat} hidden: {error}",)
            raise
        self.bar.advance()
        return Trial(
            measure(net, split, prediction),
            prediction.probabilities,
            dict(
                zip(bound.coef_names, np.where(unseen, np.nan, found.theta).tolist(), strict=True)
            ),
            found.estimate is None,
            found.estimate is None or found.estimate.converged,
            completions.sweeps,
        )

    def _problem(self, bound: BoundModel) -> tuple[Problem, Bools]:
        """The problem after hiding, and the coefficients that it holds at 0 for want of data."""
        if not observed_dyads(bound):
            raise DataError("No known dyad is left to fit to. Hide fewer.")
        fixed = np.full(len(bound.coef_names), np.nan)
        fixed[bound.is_offset] = self.full.fixed[self.full.is_offset]
        problem = Problem(bound, fixed)
        if (unseen := undetermined(problem)).any() and bound.net.counts:  # those may determine them
            unseen &= ~undetermined(replace(problem, bound=replace(bound, net=self.full.net)))
        return problem.holding(unseen, problem.origin), unseen

    def _refit(
        self,
        problem: Problem,
        completions: Completions,
        sweeps: int | None,
        seed: np.random.SeedSequence,
        may_reuse: bool,
    ) -> Refit:
        """The estimate after hiding, with the chains burned in and spaced for it."""
        reference = self._reference if may_reuse else None
        completions.sweeps = sweeps or completions.sweeps
        if reference and reference.suits(problem.bound):
            if sweeps is None:
                completions.settle(reference.sample.theta)
            if found := reference.refit(completions, seed):
                return found
        resources = Resources(seed_sequence(seed), completions.ensemble.workers)
        found = real_refit(problem, self.full, resources, self.settings.refit != "cold")
        if found.estimate is not None and not self.settings.allow_unconverged:
            require_converged(found.estimate, "The refit")
        (completions.settle if sweeps is None else completions.burn_in)(found.theta)
        return found


def _predict(completions: Completions, thetas: Floats, cells: Ints) -> Prediction:
    """Average each cell's probability given the rest of the graph.

    That has the expectation of the share of draws with the tie, and far less noise.
    """
    totals = {chain: np.zeros(len(cells)) for chain in completions.ensemble.chains}

    def draw(chain: Chain, eta: Floats) -> Ints:
        for _ in range(_LOOKS):
            chain.advance(-(-completions.sweeps // _LOOKS) * completions.ensemble.sweep)
            totals[chain] += _conditional_probabilities(chain, eta, cells)
        return chain.ties(only_free=True)

    draws = completions.draws(thetas, draw)
    return Prediction(np.sum(list(totals.values()), axis=0) / (_LOOKS * len(thetas)), draws)


def _conditional_probabilities(chain: Chain, eta: Floats, cells: Ints) -> Floats:
    log_odds = chain.changes(cells) @ np.clip(eta, -1e9, 1e9)
    probabilities: Floats = (1 + np.tanh(log_odds / 2)) / 2
    if (held := ~chain.allows(cells)).any():
        n = chain.plan.net.n
        present = dyad_keys(n, chain.ties(only_free=True))
        probabilities[held] = np.isin(dyad_keys(n, cells[held]), present)
    return probabilities
