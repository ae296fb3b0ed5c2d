"""The table and plot of a bias study."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ergmkit.diagnostics.canvas import ACCENT, COLOURS, GREY, new_figure, plain, tidy
from ergmkit.diagnostics.display import Report

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

ESTIMATORS = ("correct", "naive")
_LEVEL = 0.95
_STYLES = {"correct": (COLOURS[0], "o", -0.13), "naive": (ACCENT, "x", 0.13)}


@dataclass(frozen=True, eq=False, repr=False)
class BiasStudy(Report):
    """The result of `bias_study`.

    Attributes:
        truth: The true coefficients.
        estimates: Each finite estimate of each converged fit, with its standard error.
        failures: The other fits, and the reason for each.
    """

    truth: pd.Series
    designs: tuple[str, ...]
    replicates: int
    estimates: pd.DataFrame
    failures: pd.DataFrame

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each design, estimator and coefficient, over the `fits` that estimated it.

        `bias_se` is the Monte Carlo error of `bias`, `sd` the spread of the estimates, `se` their
        mean standard error, and `coverage` the share of 95% intervals that hold the truth.
        """
        keys, rows = ["design", "estimator", "coefficient"], self.estimates
        error = rows["estimate"] - rows["coefficient"].map(self.truth)
        covered = error.abs() <= NormalDist().inv_cdf((1 + _LEVEL) / 2) * rows["se"]
        groups = rows.assign(error=error, squared=error**2, covered=covered).groupby(keys)
        table = groups.agg(
            bias=("error", "mean"),
            bias_se=("error", "sem"),
            rmse=("squared", "mean"),
            sd=("error", "std"),
            se=("se", "mean"),
            coverage=("covered", "mean"),
            fits=("error", "size"),
        )
        levels = [list(self.designs), list(ESTIMATORS), list(self.truth.index)]
        table = table.reindex(pd.MultiIndex.from_product(levels, names=keys))
        table.insert(0, "true", np.resize(self.truth.to_numpy(), len(table)))
        return table.assign(rmse=table["rmse"] ** 0.5, fits=table["fits"].fillna(0).astype(int))

    def coverage_band(
        self, fits: int | None = None, quantities: int | None = None
    ) -> tuple[float, float]:
        """Where the coverages of valid intervals all lie, in at least 95% of studies.

        By default for the correct estimator's rows of `table`, with a fit for every replicate.
        """
        from scipy.stats import binom

        fits = fits or self.replicates
        quantities = quantities or len(self.designs) * len(self.truth)
        low, high = binom.interval(1 - 0.05 / quantities, fits, _LEVEL)
        return float(low) / fits, float(high) / fits

    def plot(self) -> Figure:
        """Bias, RMSE and coverage, in a row of panels for each coefficient."""
        height = 0.6 + 0.3 * len(self.designs)
        figure = new_figure(10, 0.6 + height * len(self.truth))
        panels = figure.subplots(len(self.truth), 3, sharey=True, squeeze=False)
        for name, (bias, rmse, coverage) in zip(self.truth.index, panels, strict=True):
            bias.axvline(0, color=GREY, linewidth=0.8)
            coverage.axvspan(*self.coverage_band(), color=GREY, alpha=0.2, linewidth=0)
            for axes, measure in ((bias, "bias"), (rmse, "rmse"), (coverage, "coverage")):
                self._draw(axes, name, measure)
            rmse.set_xlim(left=0)
            coverage.set_xlim(-0.03, 1.03)
        panels[0, 0].set_yticks(range(len(self.designs)), map(plain, self.designs))
        panels[0, 0].set_ylim(len(self.designs) - 0.5, -0.5)
        handles = panels[0, 0].get_legend_handles_labels()
        figure.legend(*handles, loc="outside lower center", ncols=2, frameon=False)
        return figure

    def _draw(self, axes: Axes, name: str, measure: str) -> None:
        for estimator, (colour, marker, shift) in _STYLES.items():
            rows = self.table.xs((estimator, name), level=[1, 2])
            axes.errorbar(
                rows[measure],
                np.arange(len(rows)) + shift,
                xerr=2 * rows["bias_se"] if measure == "bias" else None,
                fmt=marker,
                color=colour,
                markersize=4,
                label=estimator,
            )
        axes.set_title(f"{plain(name)}: {measure.replace('rmse', 'RMSE')}", fontsize=9, loc="left")
        tidy(axes)

    def _parts(self) -> Iterator[str | tuple[str, pd.DataFrame]]:
        low, high = self.coverage_band()
        yield (
            f"Bias study of {self.replicates:,} replicates. Valid 95% intervals should all cover "
            f"between {low:.3f} and {high:.3f}."
        )
        for design in self.designs:
            rows = self.table.xs(design)
            text = rows.map(lambda x: "" if pd.isna(x) else f"{x:.3f}").assign(fits=rows["fits"])
            yield design, pd.DataFrame(text)
            lost = self.failures[self.failures["design"] == design]
            for estimator, reasons in lost.groupby("estimator")["reason"]:
                yield f"{len(reasons):,} {estimator} fits failed. Most often: {reasons.mode()[0]}"
