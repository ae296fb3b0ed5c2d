"""Observed against simulated values: the result of a goodness-of-fit check."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats
from ergmkit.diagnostics.display import Report, as_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BAND = (0.025, 0.975)
_MOST_ROWS_SHOWN = 40


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """One family of statistics, as graphs × values.

    Attributes:
        title: What the values are.
        unit: What a distribution counts at each value; None for a model's statistics.
        simulated: A row for each draw from the model.
        observed: A row for the data, or for each imputation; none if the data do not tell.
    """

    title: str
    unit: str | None
    simulated: pd.DataFrame
    observed: pd.DataFrame

    @cached_property
    def table(self) -> pd.DataFrame:
        draws = self.simulated.to_numpy()
        lower, upper = np.quantile(draws, BAND, axis=0)
        columns = {
            "observed": self.observed.mean().to_numpy(),
            "mean": draws.mean(axis=0),
            "sd": draws.std(axis=0, ddof=1),
            "lower": lower,
            "upper": upper,
            "p": self._p_values() if len(self.observed) else np.nan,
        }
        return pd.DataFrame(columns, self.simulated.columns)

    @cached_property
    def rounding(self) -> Floats:
        """A statistic that the constraints fix still drifts in its last digits."""
        tolerance: Floats = 1e-11 * np.abs(self.simulated.to_numpy()).max(axis=0) + 1e-9
        return tolerance

    def _p_values(self) -> Floats:
        """Two-sided ranks among the draws, with each imputation ranked by itself."""
        draws = self.simulated.to_numpy()
        above, below = np.zeros((2, draws.shape[1]))
        for row in self.observed.to_numpy():
            above += (draws >= row - self.rounding).sum(axis=0)
            below += (draws <= row + self.rounding).sum(axis=0)
        rank = 1 + np.minimum(above, below) / len(self.observed)
        return np.minimum(1, 2 * rank / (len(draws) + 1))

    @cached_property
    def p_value(self) -> float:
        """The share of graphs, the data among them, that lie as far out as the data in all.

        Distance is the sum of squared z-scores. The data help to set the means and spreads, so
        the rank is uniform if they are one more draw.
        """
        shares = []
        for row in self.observed.to_numpy():
            graphs = np.vstack([row, self.simulated.to_numpy()])
            spread = graphs.std(axis=0)
            scores = (graphs - graphs.mean(axis=0)) / np.where(
                spread > self.rounding, spread, np.inf
            )
            distances = (scores**2).sum(axis=1)
            shares.append((distances >= distances[0] - 1e-9).mean())
        return float(np.mean(shares)) if shares else np.nan


@dataclass(frozen=True, eq=False, repr=False)
class GoodnessOfFit(Report, Mapping[str, pd.DataFrame]):
    """A table for each family of statistics, by name.

    Each table has `observed`; the `mean`, `sd` and central 95% (`lower`, `upper`) of the draws;
    and a two-sided Monte Carlo `p`.

    Attributes:
        comparisons: The measurements behind each table.
        draws: How many graphs were drawn from the model.
        imputations: How many completions of the data `observed` averages; 0 if nothing is unknown.
    """

    comparisons: Mapping[str, Comparison]
    draws: int
    imputations: int
    notes: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.comparisons:
            raise KeyError(f"{name!r} was not compared. There are {', '.join(self)}.")
        return self.comparisons[name].table.copy()

    def __iter__(self) -> Iterator[str]:
        return iter(self.comparisons)

    def __len__(self) -> int:
        return len(self.comparisons)

    @property
    def p_values(self) -> pd.Series:
        """One p-value for each family as a whole."""
        return pd.Series({name: c.p_value for name, c in self.comparisons.items()}, name="p")

    def to_frame(self) -> pd.DataFrame:
        """All the tables in one, with the columns `family` and `value` in front."""
        return pd.concat(dict(self), names=["family", "value"]).reset_index()

    def plot(self) -> Figure:
        """A panel for each family: the draws as boxes, and the data as a line."""
        from ergmkit.diagnostics.plots import plot_comparisons

        return plot_comparisons(list(self.comparisons.values()))

    def _parts(self) -> Iterator[str | tuple[str, pd.DataFrame]]:
        imputed = f" Observed values average {self.imputations:,} imputations of the unknown dyads."
        heading = f"Goodness of fit: {self.draws:,} draws from the model."
        yield " ".join([heading + imputed * bool(self.imputations), *self.notes])
        for comparison in self.comparisons.values():
            table = comparison.table
            if comparison.unit is not None:
                table = table[(table["observed"] > 0) | (table["mean"] > 0)]
            overall = f" (overall p = {comparison.p_value:.2f})" * bool(len(comparison.observed))
            yield comparison.title + overall, as_text(table.head(_MOST_ROWS_SHOWN), p=2)
            if len(table) > _MOST_ROWS_SHOWN:
                yield f"... and {len(table) - _MOST_ROWS_SHOWN:,} more rows, in to_frame()."
