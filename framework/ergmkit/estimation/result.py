"""A fitted model."""

from __future__ import annotations

import math
import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.checks import require_level
from ergmkit.errors import ErgmWarning
from ergmkit.estimation.problem import Estimate, Problem, Sample
from ergmkit.estimation.summary import Summary, summarize
from ergmkit.model.binding import bind
from ergmkit.model.model import Model
from ergmkit.network.network import Network
from ergmkit.sampling.options import Seed
from ergmkit.sampling.simulation import Simulation, simulate

if TYPE_CHECKING:
    from ergmkit.estimation.likelihood.paths import Likelihood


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
        pseudo_loglik: The log pseudo-likelihood, if that was maximised.
        survey: What a sample says about the population, as replicates × bins, for `gof`.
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
    pseudo_loglik: float | None = None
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

    @cached_property
    def n_obs(self) -> int:
        """The observed dyads that the constraints leave free."""
        from ergmkit.estimation.rows import observed_dyads

        return self.net.count(observed_dyads(self.problem().bound))

    @cached_property
    def likelihood(self) -> Likelihood:
        """The log-likelihood with its error, computed on first use from the fit's seed."""
        from ergmkit.estimation.likelihood.absolute import log_likelihood

        result = log_likelihood(self)
        if not result.absolute:
            warnings.warn(
                "The graphs that these constraints allow cannot be counted, so log-likelihoods are "
                "relative to the model in which all are equally likely. Only differences between "
                "fits under the same constraints have a meaning.",
                ErgmWarning,
                4,
            )
        return result

    @property
    def loglik(self) -> float:
        """The logarithm of the probability of what was observed."""
        return self.likelihood.value

    @property
    def loglik_se(self) -> float:
        """The Monte Carlo error of `loglik`."""
        return self.likelihood.se

    @cached_property
    def null_loglik(self) -> float:
        """The log-likelihood if every graph that the constraints allow is equally likely."""
        from ergmkit.estimation.likelihood.absolute import null_log_likelihood

        return null_log_likelihood(self).value

    @property
    def aic(self) -> float:
        return 2 * self.df - 2 * self.loglik

    @property
    def bic(self) -> float:
        """The sample size is `n_obs`."""
        return self.df * math.log(self.n_obs) - 2 * self.loglik

    def tie_probabilities(
        self,
        kind: Literal["conditional", "marginal"] = "conditional",
        pairs: Iterable[tuple[Any, Any]] | pd.DataFrame | None = None,
        *,
        draws: int = 100,
        seed: Seed = None,
        workers: int | None = None,
    ) -> pd.DataFrame:
        """The probability of a tie on each dyad: source, target, probability.

        Args:
            kind: "conditional" on what is known of all other dyads, or "marginal": in a new graph.
            pairs: The ids of the dyads wanted; by default, all.
            draws: How many graphs to average over, where there is no exact answer.
            seed: By default, the fit's.
            workers: Threads; by default, all cores.
        """
        from ergmkit.estimation.probabilities import tie_probabilities

        seed = self.seed if seed is None else seed
        return tie_probabilities(self, kind, pairs, draws, seed, workers)

    def conf_int(self, level: float = 0.95) -> pd.DataFrame:
        """Wald intervals, in the columns `lower` and `upper`."""
        require_level(level)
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
