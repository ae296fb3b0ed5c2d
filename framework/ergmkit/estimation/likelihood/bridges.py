"""The mean of the statistics along a path's slope, at one point of the path."""

from __future__ import annotations

import math

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.core.chain import Chain
from ergmkit.core.scores import scored_draws
from ergmkit.errors import DegeneracyError
from ergmkit.sampling.autocorrelation import autocorrelation_times

_PILOT_SWEEPS, _MOST_PILOT_SWEEPS, _TIMES_IN_PILOT, _TIMES_IN_RUN = 20, 4096, 8, 20
_LEAST_DRAWS, _DRAWS_PER_CONTROL, _LEAST_ROWS = 40, 5, 1500
_MOST_BLOCKS, _CELLS_AT_ONCE = 1024, 1 << 20
_SCORE_COST = 1.2  # in sweeps
_FOLDS, _RIDGE = 5, 0.3


class Bridge:
    """One chain, which settles and can then be run for longer and longer.

    `jump` is about how far one tie moves the statistics along the `slope`.

    Attributes:
        mean, variance: The estimate so far, and its Monte Carlo variance.
        spread, time: Of the draws themselves: their standard deviation, and autocorrelation time.
        sweeps: How many went into the estimate.
    """

    def __init__(self, chain: Chain, eta: Floats, slope: Floats, jump: float) -> None:
        self._jump = jump
        self.chain, self.slope, self.sweep = chain, slope, max(chain.plan.n_senders, 1)
        self._most_ties = max(4 * chain.n_ties + 2 * chain.plan.net.n, 200_000)
        chain.limit(self._most_ties)
        chain.weigh(eta)
        self._settle()
        self._controls = _control_directions(chain, eta, slope)
        # Means over blocks of sweeps: of a draw less the centre, its square, and the controls.
        self._blocks = np.empty((0, 2 + self._controls.shape[1]))
        self._block = 1
        self.mean, self.variance = self._centre, math.inf

    @property
    def sweeps(self) -> int:
        return len(self._blocks) * self._block

    @property
    def cost(self) -> float:
        """Of one sweep, in row updates."""
        return self.sweep * (1 + _SCORE_COST / self._spacing)

    @property
    def least_sweeps(self) -> int:
        """With fewer, the error itself could not be trusted."""
        draws = max(_LEAST_DRAWS, _DRAWS_PER_CONTROL * self._controls.shape[1])
        return math.ceil(
            max(draws * self._spacing, _TIMES_IN_RUN * self.time, _LEAST_ROWS / self.sweep)
        )

    @property
    def _spacing(self) -> int:
        """Sweeps between draws, a power of two. Closer ones would not repay their scores."""
        return 1 << int(math.log2(max(self.time / 2, 1)))

    def _settle(self) -> None:
        self.chain.tune(max(6 * self.sweep, 200))
        sweeps = max(_PILOT_SWEEPS, 400 // self.sweep)
        while True:
            draws = self.chain.run(sweeps, self.sweep) @ self.slope
            self._require_sparse()
            self._centre, self.spread, self.time = draws.mean(), draws.std(ddof=1), _time(draws)
            if not _TIMES_IN_PILOT * self.time > sweeps < _MOST_PILOT_SWEEPS:
                return
            sweeps *= 2  # drift looks slow too

    def extend(self, sweeps: int) -> None:
        """Run for at least that many more sweeps."""
        spacing = self._spacing
        while self._block < spacing or self.sweeps + sweeps > _MOST_BLOCKS * self._block:
            even = len(self._blocks) // 2 * 2
            self._blocks = (self._blocks[0:even:2] + self._blocks[1:even:2]) / 2
            self._block *= 2
        count, draws = math.ceil(sweeps / self._block), self._block // spacing
        at_once = max(1, _CELLS_AT_ONCE // (draws * len(self.slope)))
        parts = [self._run(min(at_once, count - k), draws) for k in range(0, count, at_once)]
        self._blocks = np.vstack([self._blocks, *parts])

        plain = self._blocks[:, 0]
        self.spread = math.sqrt(max(self._blocks[:, 1].mean() - plain.mean() ** 2, 0))
        controlled = _controlled(plain, self._blocks[:, 2:])
        both = np.column_stack([plain, controlled])
        times = autocorrelation_times(both[None])
        variances = both.var(axis=0, ddof=1) * times / np.maximum(len(both) - times, 1)
        self.mean = self._centre + controlled.mean()
        # One more jump stands for those too rare to have come up in the run.
        self.variance = variances[1] + (self._jump * self.time / self.sweeps) ** 2
        if times[0] > 2:  # otherwise the blocks are too long to show it
            self.time = float(times[0]) * self._block

    def _run(self, blocks: int, draws: int) -> Floats:
        rows = self._block // draws * self.sweep
        statistics, scores = scored_draws(self.chain, blocks * draws, rows)
        self._require_sparse()
        along = statistics @ self.slope - self._centre
        columns = np.column_stack([along, along**2, scores @ self._controls])
        means: Floats = columns.reshape(blocks, draws, -1).mean(axis=1)
        return means

    def _require_sparse(self) -> None:
        if self.chain.n_ties > self._most_ties:
            raise DegeneracyError(
                f"Graphs simulated on the way to these coefficients pass {self._most_ties:,} ties, "
                "so the likelihood cannot be measured. Check that the fit has converged, or take "
                "the difference between two nearby models with `log_likelihood_ratio`."
            )


def _time(draws: Floats) -> float:
    return float(autocorrelation_times(draws[None, :, None])[0])


def _control_directions(chain: Chain, eta: Floats, slope: Floats) -> Floats:
    """Statistics × terms: each term's scores count along the slope, or else along its weights."""
    widths = [len(term.names) for term in chain.plan.terms]
    is_own = np.repeat(np.eye(len(widths), dtype=bool), widths, axis=0)
    along = is_own * slope[:, None]
    own: Floats = np.where(along.any(axis=0), along, is_own * np.clip(eta, -10, 10)[:, None])
    return own


def _controlled(values: Floats, controls: Floats) -> Floats:
    """The values less what the controls, whose means are zero, predict of them.

    Each stretch is predicted from the others, which keeps the mean and its error unbiased. The
    controls are not centred, so one that still waits for a rare event gets little weight.
    """
    controls = controls / np.sqrt((controls**2).mean(axis=0)).clip(1e-9)
    folds = np.arange(len(values)) * _FOLDS // len(values)
    is_used = folds != np.arange(_FOLDS)[:, None]
    used = controls.T * is_used[:, None]
    centred = values - (is_used @ values / is_used.sum(axis=1))[:, None]
    gram = used @ controls + _RIDGE * np.eye(controls.shape[1])
    weights = np.linalg.solve(gram, used @ centred[..., None])[..., 0]
    adjusted: Floats = values - (controls * weights[folds]).sum(axis=1)
    return adjusted
