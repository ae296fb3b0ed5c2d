"""A study's figures."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ergmkit.diagnostics.canvas import COLOURS, GREY, new_figure, plain, tidy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from ergmkit.imputation.studies.result import Study

TITLES = {"ties": "Ties", "nulls": "Non-ties", "overall": "Overall"}
_COLOURS = tuple(colour for colour in COLOURS if colour != "#F0E442")  # yellow lines fade on white
_MARKERS = "os^Dv"
_MOST_IN_LEGEND = 14


def by_model(study: Study, hide_rows: float | None) -> Figure:
    figure, panels = _three_panels(3.9)
    count = len(study.models)
    for axes, measure in zip(panels, TITLES, strict=True):
        table = study.accuracy(measure, hide_rows)
        places = np.arange(table.shape[1])
        for k, (network, row) in enumerate(table.iterrows()):
            style, values = _style(study, k), row.to_numpy()
            axes.plot(places[:count], values[:count], label=plain(network), **style)
            axes.plot(places[count:], values[count:], linestyle="", **style)
        axes.axvspan(count - 0.5, len(places) - 0.5, color=GREY, alpha=0.1, linewidth=0)
        axes.set_xticks(places, [plain(name) for name in table], rotation=40, ha="right")
        axes.set_xlim(-0.5, len(places) - 0.5)
    return _with_legend(figure, panels[0], study)


def by_missing(study: Study, model: str | None) -> Figure:
    table = study.by_missing(model).reset_index().sort_values("missing_actors")
    figure, panels = _three_panels(3.3)
    for axes, measure in zip(panels, TITLES, strict=True):
        for k, network in enumerate(study.networks.index):
            own = table[table["network"] == network]
            shares = 100 * own["missing_actors"]
            axes.plot(shares, own[measure], label=plain(network), **_style(study, k))
        axes.set_xlabel("Missing actors (%)", fontsize=9)
    return _with_legend(figure, panels[0], study)


def by_size(study: Study, model: str) -> Figure:
    accuracy, figure = study.accuracy()[model], new_figure(10, 3.2)
    panels = figure.subplots(1, 2, sharey=True)
    for axes, column in zip(panels, ("nodes", "density"), strict=True):
        for k, (network, x) in enumerate(study.networks[column].items()):
            style = _style(study, k) | {"markersize": 7, "linestyle": ""}
            axes.plot(x, accuracy.iloc[k], label=plain(network), **style)
        axes.set_xlabel(column.capitalize(), fontsize=9)
        tidy(axes)
    panels[0].set_ylabel("Overall accuracy", fontsize=9)
    return _with_legend(figure, panels[0], study)


def _three_panels(height: float) -> tuple[Figure, list[Axes]]:
    figure = new_figure(10, height)
    panels = list(figure.subplots(1, 3))
    for axes, title in zip(panels, TITLES.values(), strict=True):
        axes.set_title(title, fontsize=10)
        tidy(axes)
    panels[0].set_ylabel("Accuracy", fontsize=9)
    return figure, panels


def _style(study: Study, k: int) -> dict[str, Any]:
    """Networks that are too many to tell apart all look alike."""
    if len(study.networks) > _MOST_IN_LEGEND:
        return {"color": _COLOURS[0], "marker": "o", "markersize": 2, "alpha": 0.4}
    colour, marker = _COLOURS[k % len(_COLOURS)], _MARKERS[k % len(_MARKERS)]
    return {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.2}


def _with_legend(figure: Figure, axes: Axes, study: Study) -> Figure:
    if len(study.networks) <= _MOST_IN_LEGEND:
        lines = [line for line in axes.lines if not str(line.get_label()).startswith("_child")]
        names = [plain(name) for name in study.networks.index]
        figure.legend(lines, names, loc="outside right upper", frameon=False, fontsize=8)
    return figure
