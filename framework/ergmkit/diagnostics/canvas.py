"""Figures and colours that all plots share."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import TYPE_CHECKING

from ergmkit.errors import ErgmError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#F0E442", "#000000", "#999999")
ACCENT, GREY = "#D55E00", "#6B6B6B"


def require_matplotlib() -> ModuleType:
    try:
        import matplotlib
    except ImportError:
        raise ErgmError("Plots need matplotlib: pip install matplotlib") from None
    return matplotlib


def new_figure(width: float, height: float) -> Figure:
    """A pyplot figure, so that `plt.show()` finds it; in a notebook it shows only once."""
    require_matplotlib()
    from matplotlib import pyplot

    figure = pyplot.figure(figsize=(width, height), layout="constrained")
    if "ipykernel" in sys.modules and "inline" in pyplot.get_backend():
        pyplot.close(figure)  # the cell displays the figure as its value
    return figure


def plain(text: object) -> str:
    """Users' text as text: matplotlib would read what lies between dollar signs as mathematics."""
    return str(text).replace("$", r"\$")


def tidy(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8)
