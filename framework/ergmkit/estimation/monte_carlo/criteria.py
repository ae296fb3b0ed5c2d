"""The promise behind `converged`, and how much more sampling it would take to make it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.estimation.monte_carlo.reweighting import Surface

MOST_T_RATIO, MOST_TCONV = 0.1, 0.25
_RISK = 0.025  # half the promised 5%: the Monte Carlo error is itself an estimate
_INFORMATION_ERROR = 0.15  # relative, so about 7% in a standard error
_SCENARIOS = 2000


@dataclass(frozen=True)
class Verdict:
    """`shortfall` is the factor by which the sample must grow for the promise to hold.

    The pooled ratios are zero at the maximum by construction, so those reported are what half of
    the chains measure there. `information_shortfall` is the like factor for standard errors.
    """

    t_ratios: Floats
    tconv_max: float
    shortfall: float
    information_shortfall: float

    @property
    def converged(self) -> bool:
        measured = np.abs(self.t_ratios).max(initial=0) <= MOST_T_RATIO
        return bool(self.shortfall <= 1 and measured and self.tconv_max <= MOST_TCONV)


@lru_cache(maxsize=1)
def _scenarios(width: int) -> Floats:
    return np.random.default_rng(0).standard_normal((_SCENARIOS, width))


def judge(surface: Surface) -> Verdict:
    free, conditional, axes = surface.free, surface.conditional, surface.axes
    spread = np.maximum(np.sqrt(np.diag(free.covariance)), 1e-9)
    per_spread = surface.active / spread

    def ratios(gaps: Floats) -> tuple[Floats, Floats]:
        return gaps * per_spread, np.linalg.norm(gaps @ axes.directions, axis=-1)

    error = free.error + conditional.error
    variances, vectors = np.linalg.eigh(error / np.outer(spread, spread))
    root = (vectors * np.sqrt(variances.clip(0))).T * spread
    t, tconv = ratios(surface.score + _scenarios(len(spread)) @ root)
    worst = np.maximum(np.abs(t).max(axis=1) / MOST_T_RATIO, tconv / MOST_TCONV)
    shortfall = np.inf if axes.is_still.any() else np.quantile(worst, 1 - _RISK) ** 2

    noise = np.einsum("ik,ij,jk->k", axes.directions, error, axes.directions)
    allowed = (_INFORMATION_ERROR * axes.information) ** 2
    t, tconv = ratios(free.half_error - conditional.half_error - surface.score)
    return Verdict(t, float(tconv), float(shortfall), float((noise / allowed).max(initial=0)))
