"""Plots of chains and of goodness of fit."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.diagnostics.canvas import ACCENT, COLOURS, GREY, new_figure, plain, tidy
from ergmkit.diagnostics.comparison import BAND, Comparison
from ergmkit.errors import LimitError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_TRACES, _MOST_TRACE_POINTS, _MOST_TICKS, _MOST_BOXES = 60, 1000, 16, 60
_BOX = "#BBD7EA"


def plot_chains(draws: Floats, names: Sequence[str], title: str) -> Figure:
    if len(names) > _MOST_TRACES:
        raise LimitError(
            f"A figure holds {_MOST_TRACES} traces, not {len(names)}. Name the statistics to plot."
        )
    columns = 1 if len(names) <= 5 else 2
    rows = math.ceil(len(names) / columns)
    figure = new_figure(4 + 4 * columns, 1.35 * rows + 0.6)
    grid = figure.add_gridspec(rows, 2 * columns, width_ratios=[4, 1] * columns)
    shown = np.arange(0, draws.shape[1], math.ceil(draws.shape[1] / _MOST_TRACE_POINTS))
    for k, name in enumerate(names):
        row, column = divmod(k, columns)
        trace = figure.add_subplot(grid[row, 2 * column])
        density = figure.add_subplot(grid[row, 2 * column + 1], sharey=trace)
        values = draws[:, :, k]
        for number, chain in enumerate(values):
            colour = COLOURS[number % len(COLOURS)]
            trace.plot(shown, chain[shown], color=colour, linewidth=0.5, alpha=0.7)
            density.plot(*_density(chain, values), color=colour, linewidth=1)
        if values.min() <= 0 <= values.max():
            for axes in (trace, density):
                axes.axhline(0, color="black", linewidth=0.7)
        trace.set_title(plain(name), loc="left", fontsize=9)
        trace.set_xlabel("Draw" * (k + columns >= len(names)), fontsize=8)
        trace.margins(x=0)
        tidy(trace)
        density.set_axis_off()
    figure.suptitle(title, fontsize=11)
    return figure


def _density(chain: Floats, pooled: Floats) -> tuple[Floats, Floats]:
    """A Gaussian kernel estimate with Scott's bandwidth: heights, and where they stand."""
    width = 1.06 * pooled.std() * len(chain) ** -0.2 or 1.0
    counts, edges = np.histogram(chain, 200, (pooled.min() - width, pooled.max() + width))
    places = (edges[1:] + edges[:-1]) / 2
    return np.exp(-0.5 * (np.subtract.outer(places, places) / width) ** 2) @ counts, places


def plot_comparisons(comparisons: Sequence[Comparison]) -> Figure:
    columns = 2 if len(comparisons) == 4 else min(3, len(comparisons))
    rows = math.ceil(len(comparisons) / columns)
    figure = new_figure(max(4.2 * columns, 6), 3.5 * rows + 0.4)
    for place, comparison in enumerate(comparisons, 1):
        _panel(figure.add_subplot(rows, columns, place), comparison)
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(
        entries.values(), entries, loc="outside lower center", ncols=4, frameon=False, fontsize=8
    )
    return figure


def _panel(axes: Axes, comparison: Comparison) -> None:
    simulated, observed = comparison.simulated.to_numpy(), comparison.observed.to_numpy()
    labels: list[Any] = list(comparison.simulated.columns)
    ordered = not isinstance(labels[0], str)
    if not ordered:  # such statistics differ too much in size to share any other scale
        centre, spread = simulated.mean(axis=0), simulated.std(axis=0)
        spread = np.where(spread > comparison.rounding, spread, 1)
        simulated, observed = (simulated - centre) / spread, (observed - centre) / spread
    _boxes(axes, simulated)
    if len(observed):
        _observed(axes, observed, (len(labels) - (labels[-1] == np.inf)) * ordered)
    if ordered and _spans_magnitudes(simulated):
        axes.set_yscale("symlog", linthresh=1, linscale=0.4)
        axes.set_ylim(-0.3, 2 * max(simulated.max(), observed.max(initial=1)))
    step = math.ceil(len(labels) / (_MOST_TICKS if ordered else 30))
    ticks = sorted({*range(0, len(labels) - step, step), len(labels) - 1})
    slanted = not ordered and sum(len(label) + 2 for label in labels) > 45
    axes.set_xticks(
        ticks,
        ["∞" if labels[k] == np.inf else plain(labels[k]) for k in ticks],
        rotation=50 * slanted,
        ha="right" if slanted else "center",
        rotation_mode="anchor",
    )
    axes.set_xlim(-0.7, len(labels) - 0.3)
    axes.set_title(comparison.title, fontsize=10)
    scale = f"Number of {comparison.unit}" if ordered else "Standard deviations from the mean"
    axes.set_ylabel(scale, fontsize=9)
    tidy(axes)


def _spans_magnitudes(simulated: Floats) -> bool:
    """Whether one value, such as no path or no partner, would flatten all the others."""
    means = np.sort(simulated.mean(axis=0))
    return len(means) > 2 and bool(means[-1] > 8 * means[-2])


def _boxes(axes: Axes, simulated: Floats) -> None:
    places = np.arange(simulated.shape[1])
    low, first, median, third, high = np.quantile(simulated, [BAND[0], 0.25, 0.5, 0.75, BAND[1]], 0)
    width = 0.7 if len(places) <= _MOST_BOXES else 1
    axes.vlines(places, low, high, color=GREY, linewidth=0.8, label="95% of draws", zorder=1)
    bars = axes.bar(places, third - first, width, bottom=first, color=_BOX, label="50% of draws")
    for bar in bars:
        bar.sticky_edges.y[:] = []
    axes.hlines(median, places - width / 2, places + width / 2, color=COLOURS[0], linewidth=1)


def _observed(axes: Axes, observed: Floats, joined: int) -> None:
    """Points, of which the first `joined` lie on a line."""
    places, means = np.arange(observed.shape[1]), observed.mean(axis=0)
    axes.plot(places[:joined], means[:joined], color=ACCENT, linewidth=1.2)
    axes.plot(places, means, "o", color=ACCENT, markersize=3, label="Observed")
    if len(observed) > 1:
        low, high = np.quantile(observed, BAND, axis=0)
        label = "95% of imputations"
        axes.vlines(places, low, high, color=ACCENT, linewidth=3, alpha=0.35, label=label)
