"""How well the chains behind a Monte Carlo fit have mixed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats
from ergmkit.diagnostics.display import Report, as_text
from ergmkit.diagnostics.fits import by_coefficient, require_fit
from ergmkit.errors import ModelError, listing
from ergmkit.estimation.result import Fit
from ergmkit.sampling.autocorrelation import autocovariances, effective_sizes, varies
from ergmkit.sampling.options import whole_number
from ergmkit.sampling.simulation import Simulation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FEWEST_DRAWS = 8
_GEWEKE_PARTS = (0.1, 0.5)
_MOST_RHAT, _FEWEST_EFFECTIVE, _FALSE_ALARMS = 1.05, 100, 0.01
_MOST_CORRELATIONS_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False)
class Diagnostics(Report):
    """Tables and plots of one set of chains. Measures of a constant statistic are NaN.

    Attributes:
        draws: Chains × draws × statistics. For a fit, less their observed values.
        names: Of the statistics.
        title: Which chains these are.
        conditional: The same for the chains over unknown dyads, if the fit had any.
    """

    draws: Floats
    names: tuple[str, ...]
    title: str
    conditional: Diagnostics | None = None

    @cached_property
    def _moving(self) -> Floats:
        """1 for a statistic that varies and NaN for one that does not, as a factor."""
        return np.where(varies(self.draws), 1, np.nan)

    @property
    def effective_sizes(self) -> pd.Series:
        """How many independent draws would estimate each mean as well (Geyer's method)."""
        return self._named(effective_sizes(self.draws), "effective_size")

    @property
    def rhat(self) -> pd.Series:
        """Split R-hat: near 1 if all halves of all chains agree."""
        half = self.draws.shape[1] // 2
        halves = np.concatenate([self.draws[:, :half], self.draws[:, -half:]])
        within = halves.var(axis=1, ddof=1).mean(axis=0)
        between = halves.mean(axis=1).var(axis=0, ddof=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            return self._named(np.sqrt((half - 1) / half + between / within), "rhat")

    @property
    def geweke(self) -> pd.Series:
        """The first tenth of the chains against their last half, as z-scores.

        The error comes from the last half alone, so a drift at the start cannot inflate it.
        """
        first, last = (max(1, int(part * self.draws.shape[1])) for part in _GEWEKE_PARTS)
        early, late = self.draws[:, :first], self.draws[:, -last:]
        late_variance = late.var(axis=(0, 1)) / effective_sizes(late)
        rare = self.draws.var(axis=(0, 1)) / (len(late) * last)  # it may never move in one half
        error = np.sqrt(np.maximum(late_variance, rare) * (1 + last / first))
        with np.errstate(divide="ignore", invalid="ignore"):
            return self._named((early.mean(axis=(0, 1)) - late.mean(axis=(0, 1))) / error, "geweke")

    @property
    def correlations(self) -> pd.DataFrame:
        """The cross-correlations of the statistics."""
        flat = self.draws.reshape(-1, len(self.names))
        scores = (flat - flat.mean(axis=0)) / (flat.std(axis=0) * self._moving)
        return pd.DataFrame(scores.T @ scores / len(flat), list(self.names), list(self.names))

    def autocorrelations(self, lags: Iterable[int] = (0, 1, 2, 5, 10, 50)) -> pd.DataFrame:
        """Lags (in draws) × statistics. Lags past the end of the chains are left out."""
        covariances = autocovariances(self.draws)
        kept = [int(lag) for lag in lags if whole_number(lag, "lags") < len(covariances)]
        table = covariances[kept] / (covariances[0] * self._moving)
        return pd.DataFrame(table, pd.Index(kept, name="lag"), list(self.names))

    @property
    def table(self) -> pd.DataFrame:
        """For each statistic: `mean`, `sd`, `mc_se`, `effective_size`, `rhat` and `geweke`."""
        spread, sizes = self.draws.std(axis=(0, 1), ddof=1), self.effective_sizes
        columns = {
            "mean": self.draws.mean(axis=(0, 1)),
            "sd": np.nan_to_num(spread * self._moving),
            "mc_se": spread / np.sqrt(sizes.to_numpy()),
            **{column.name: column.to_numpy() for column in (sizes, self.rhat, self.geweke)},
        }
        return pd.DataFrame(columns, list(self.names))

    @property
    def problems(self) -> tuple[str, ...]:
        """What looks wrong in these chains, in words; empty if nothing does."""
        table = self.table
        most_z = NormalDist().inv_cdf(1 - _FALSE_ALARMS / 2 / len(table))
        checks = {
            f"The chains disagree (R-hat above {_MOST_RHAT})": table["rhat"] > _MOST_RHAT,
            f"The chains drift (Geweke's |z| above {most_z:.1f})": table["geweke"].abs() > most_z,
            f"There are under {_FEWEST_EFFECTIVE} effective draws": (
                table["effective_size"] < _FEWEST_EFFECTIVE
            ),
        }
        return tuple(
            f"{what} for {listing(table.index[bad])}." for what, bad in checks.items() if bad.any()
        )

    def plot(self, statistics: str | Iterable[str] | None = None) -> Figure:
        """Each chain's trace and density, for all statistics or those named."""
        from ergmkit.diagnostics.plots import plot_chains

        wanted = [statistics] if isinstance(statistics, str) else list(statistics or self.names)
        if odd := [name for name in wanted if name not in self.names]:
            raise ModelError(f"No statistic is named {listing(odd)}. Try {listing(self.names)}.")
        columns = [k for k, name in enumerate(self.names) if name in wanted]
        return plot_chains(self.draws[:, :, columns], [self.names[k] for k in columns], self.title)

    def _named(self, values: Floats, name: str) -> pd.Series:
        return pd.Series(values * self._moving, list(self.names), name=name)

    def _overview(self) -> Iterator[str | tuple[str, pd.DataFrame]]:
        cells = as_text(self.table, effective_size=0, rhat=3)
        chains, draws, _ = self.draws.shape
        yield f"{self.title}: {chains} × {draws:,} draws", cells
        yield " ".join(self.problems) or "No sign of poor mixing."

    def _parts(self) -> Iterator[str | tuple[str, pd.DataFrame]]:
        yield from self._overview()
        lags = self.autocorrelations().iloc[1:].T.add_prefix("lag ")
        yield "Autocorrelations", as_text(lags)
        if len(self.names) <= _MOST_CORRELATIONS_SHOWN:
            places = range(1, len(self.names) + 1)
            cells = as_text(self.correlations).set_axis(places, axis=1)
            labels = [f"{k:>2} {name}" for k, name in zip(places, self.names, strict=True)]
            yield "Cross-correlations", cells.set_axis(labels)
        if self.conditional is not None:
            yield from self.conditional._overview()


def mcmc_diagnostics(result: Fit | Simulation) -> Diagnostics:
    """Diagnose the last sample of a Monte Carlo fit, or the draws of a simulation.

    A fit's sample was drawn just before its last step, so its means need not be quite zero.
    """
    if isinstance(result, Simulation):
        chains = [part.to_numpy() for _, part in result.statistics.groupby(result.chain)]
        shortest = min(map(len, chains))
        draws = _long_enough(np.stack([chain[:shortest] for chain in chains]))
        return Diagnostics(draws, tuple(result.statistics.columns), "Simulated statistics")
    require_fit(result, "mcmc_diagnostics")
    sample = result.sample
    if sample is None:
        raise ModelError(
            "This fit ran no chains, so there is nothing to diagnose: it is exact, or maximises "
            "a pseudo-likelihood. To judge the model, use `gof`."
        )
    bound, kept = result.problem().bound, result.estimated
    free, conditional = (
        by_coefficient(bound, sample.theta, draws)[:, :, kept]
        for draws in (_long_enough(sample.free), sample.conditional)
    )
    observed, names = conditional.mean(axis=(0, 1)), tuple(np.array(result.names)[kept].tolist())
    inner = None
    if conditional.shape[1] >= _FEWEST_DRAWS:
        inner = Diagnostics(
            conditional - observed, names, "Completions of the data less their mean"
        )
    return Diagnostics(free - observed, names, "Simulated less observed statistics", inner)


def _long_enough(draws: Floats) -> Floats:
    if draws.shape[1] < _FEWEST_DRAWS:
        raise ModelError(
            f"Diagnostics need {_FEWEST_DRAWS} draws a chain, and there are {draws.shape[1]}. "
            "Draw more, or give the fit more time."
        )
    return draws
