"""One model on many splits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.batch.runner import keyed_seed
from ergmkit.core.chain import Chain
from ergmkit.errors import ErgmError
from ergmkit.estimation.result import Fit
from ergmkit.imputation.completions import Completions
from ergmkit.imputation.hope.refit import Reference, Refit, refit
from ergmkit.imputation.hope.scores import Prediction, measure
from ergmkit.imputation.hope.splits import Split
from ergmkit.imputation.impute import coefficient_draws, require_converged
from ergmkit.model.binding import bind
from ergmkit.network.dyads import dyad_keys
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


class Evaluation:
    """Splits that hide the same share of rows are alike, so the first prepares for the others.

    It finds the spacing of draws, and if it needs a real fit, that fit's sample serves them.
    """

    def __init__(
        self, full: Fit, settings: Settings, seed: np.random.SeedSequence, bar: Progress
    ) -> None:
        self.full, self.settings, self.seed, self.bar = full, settings, seed, bar
        self._reference = self._as_reference(full)
        self._sweeps: int | None = None

    def run(self, splits: Sequence[Split], workers: int) -> list[Trial]:
        first, found, self._sweeps = self._trial(splits[0], workers)
        if found.fit is not None:
            self._reference = self._as_reference(found.fit) or self._reference
        inner = max(1, workers // max(len(splits) - 1, 1))
        return [first, *map_threads(lambda s: self._trial(s, inner)[0], splits[1:], workers)]

    def _as_reference(self, fit: Fit) -> Reference | None:
        serves = self.settings.refit == "reuse" and fit.converged
        # A coefficient that one split sends to infinity is finite in the others.
        is_like_full = np.array_equal(fit.fixed, self.full.fixed, equal_nan=True)
        return Reference(fit, fit.sample) if fit.sample and serves and is_like_full else None

    def _trial(self, split: Split, workers: int) -> tuple[Trial, Refit, int]:
        settings, net = self.settings, self.full.net
        key = (split.hide_rows, split.repeat)
        of_chains, of_fit, of_coefficients = keyed_seed(self.seed, key).spawn(3)
        try:
            bound = bind(self.full.model, net.hiding(split.hidden))
            completions = Completions(bound, of_chains, workers)
            if self._sweeps is not None:
                completions.sweeps = self._sweeps
            elif self._reference and bound.coef_names == self.full.names:
                completions.settle(self.full.estimate.theta)
            is_warm = settings.refit != "cold"
            found = refit(completions, self.full, self._reference, of_fit, workers, is_warm)
            if found.fit is not None and not settings.allow_unconverged:
                require_converged(found.fit, "The refit")
            if found.fit is not None:
                (completions.burn_in if self._sweeps else completions.settle)(found.theta)
            spread = None if settings.fix_coef else found.covariance
            thetas = coefficient_draws(
                found.problem, found.theta, spread, settings.draws, of_coefficients
            )
            prediction = _predict(completions, thetas, split.cells)
        except ErgmError as error:
            error.args = (f"With the dyads of repeat {split.repeat} hidden: {error}",)
            raise
        self.bar.advance()
        trial = Trial(
            measure(net, split, prediction),
            prediction.probabilities,
            dict(zip(bound.coef_names, found.theta.tolist(), strict=True)),
            found.fit is None,
            found.fit is None or found.fit.converged,
        )
        return trial, found, completions.sweeps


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
