"""A fitted model."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.errors import ModelError
from ergmkit.estimation.problem import Estimate, Problem, Sample
from ergmkit.estimation.summary import Summary, summarize
from ergmkit.model.binding import bind
from ergmkit.model.model import Model
from ergmkit.network.network import Network
from ergmkit.sampling.simulation import Simulation, simulate


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A model, its data and an estimate: plain data that can be pickled.

    Attributes:
        method: The estimator that was asked for.
        seed: Repeats this fit, also if none was given.
        names: Of all the coefficients.
        fixed: For each coefficient, NaN if it was estimated, else its offset or ±inf.
        is_offset: The coefficients that the user fixed.
        exact: The likelihood itself was maximised, without simulation.
        errors: What kind of standard errors these are, in words.
        target: The statistics that were matched in place of the network's, if any.
        start_ties: With `target`, a graph whose statistics are close to it.
        survey: If `target` was estimated from a sample, replicates of what the sample says of each
            family that `gof` compares. Their mean is the estimate and their spread its error.
    """

    model: Model
    net: Network
    estimate: Estimate
    method: str
    seed: int
    names: tuple[str, ...]
    fixed: Floats
    is_offset: Bools
    exact: bool = False
    errors: str = "inverse information"
    target: Floats | None = None
    start_ties: Ints | None = None
    survey: Mapping[str, Floats] = field(default_factory=dict)

    def problem(self) -> Problem:
        """Bind the model to the data again."""
        return Problem(bind(self.model, self.net), self.fixed, self.target, self.start_ties)

    @property
    def estimated(self) -> Bools:
        """The coefficients that are neither offsets nor infinite."""
        return np.isnan(self.fixed)

    @property
    def coef(self) -> pd.Series:
        return self._named(self.estimate.theta, "coef")

    @property
    def cov(self) -> pd.DataFrame:
        """Includes the Monte Carlo error. It is zero for offsets and infinite coefficients."""
        matrix = np.zeros((len(self.names), len(self.names)))
        total = self.estimate.covariance + self.estimate.mc_covariance
        matrix[np.ix_(self.estimated, self.estimated)] = total
        return pd.DataFrame(matrix, list(self.names), list(self.names))

    @property
    def se(self) -> pd.Series:
        """Includes the Monte Carlo error. It is 0 for offsets and NaN for infinite estimates."""
        errors = np.sqrt(np.diag(self.cov))
        return self._named(np.where(self.estimated | self.is_offset, errors, np.nan), "se")

    @property
    def mc_se(self) -> pd.Series:
        """How far another seed would move each coefficient."""
        return self._spread(np.sqrt(np.diag(self.estimate.mc_covariance)), "mc_se")

    @property
    def t_ratios(self) -> pd.Series:
        """Expected less observed statistics, in standard deviations. Offsets have none."""
        return self._spread(self.estimate.t_ratios, "t_ratio")[~self.is_offset]

    @property
    def tconv_max(self) -> float:
        """The largest t-ratio of any combination of the statistics."""
        return float(self.estimate.tconv_max)

    @property
    def converged(self) -> bool:
        return bool(self.estimate.converged)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.estimate.notes

    @property
    def sample(self) -> Sample | None:
        """The last Monte Carlo sample, if the estimator drew one."""
        return self.estimate.sample

    @property
    def df(self) -> int:
        """Degrees of freedom: the coefficients that are not offsets."""
        return int((~self.is_offset).sum())

    def conf_int(self, level: float = 0.95) -> pd.DataFrame:
        """Wald intervals, in the columns `lower` and `upper`."""
        if not 0 < level < 1:
            raise ModelError(f"`level` must lie between 0 and 1, such as 0.95, not {level!r}.")
        margin = NormalDist().inv_cdf((1 + level) / 2) * self.se
        return pd.DataFrame({"lower": self.coef - margin, "upper": self.coef + margin})

    def odds_ratios(self, level: float = 0.95) -> pd.DataFrame:
        """By how much one more unit of each statistic multiplies the odds of a tie."""
        table = self.conf_int(level)
        table.insert(0, "odds_ratio", self.coef)
        with np.errstate(over="ignore"):
            return table.apply(np.exp)

    def simulate(self, draws: int = 1, **options: Any) -> Simulation:
        """Draw whole graphs from the fitted model. The options are those of `ergmkit.simulate`."""
        start = self.net if self.start_ties is None else self.net.with_ties(self.start_ties)
        return simulate(self.model, start, self.estimate.theta, draws, **options)

    def summary(self) -> Summary:
        """The table of coefficients, with convergence and notes."""
        return summarize(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write this, with its model and network, to one file that `ergmkit.load` reads."""
        from ergmkit.storage.saving import save_fit

        save_fit(self, path)

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def _named(self, values: Floats, name: str) -> pd.Series:
        return pd.Series(values, list(self.names), name=name, copy=True)

    def _spread(self, of_estimated: Floats, name: str) -> pd.Series:
        values = np.zeros(len(self.names))
        values[self.estimated] = of_estimated
        return self._named(values, name)
