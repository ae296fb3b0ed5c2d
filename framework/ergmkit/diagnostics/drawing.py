"""A picture of a network, with its imputed ties shaded by probability."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ergmkit.arrays import Floats, Ints
from ergmkit.diagnostics.canvas import COLOURS, GREY, new_figure, plain
from ergmkit.errors import LimitError, ModelError, listing
from ergmkit.network.missingness import nonrespondents
from ergmkit.network.network import Network
from ergmkit.network.selection import attribute
from ergmkit.sampling.graphs import GraphSequence
from ergmkit.sampling.options import Seed, seed_sequence

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from ergmkit.imputation.result import Imputation

MOST_NODES, MOST_TIES = 10_000, 200_000
_MOST_ARROWS = 3000
_MISSING_COLOUR = "#CCCCCC"


def plot_network(
    source: Network | Imputation,
    *,
    color: str | None = None,
    labels: bool | str = False,
    min_probability: float = 0.1,
    layout: ArrayLike | None = None,
    seed: Seed = 0,
    ax: Axes | None = None,
) -> Figure:
    """Draw known ties in grey, and imputed ties the darker the more probable they are.

    Non-respondents are triangles, and the second mode's are squares.

    Args:
        source: A network, or the result of `impute`.
        color: The attribute that colours the nodes.
        labels: Write each node's id, or the attribute of this name.
        min_probability: Leave out the imputed ties that are less probable.
        layout: Nodes × 2 coordinates. By default, Fruchterman and Reingold's layout.
        seed: Fixes that layout.
        ax: Where to draw; by default, in a new figure.
    """
    net, pairs, probabilities = _parts(source, min_probability)
    if net.n > MOST_NODES or len(net.ties) + len(pairs) > MOST_TIES:
        raise LimitError(
            f"A picture holds {MOST_NODES:,} nodes and {MOST_TIES:,} ties, not {net.n:,} and "
            f"{len(net.ties) + len(pairs):,}. Draw a `subnetwork`."
        )
    values = None if color is None else _sets_as_text(attribute(net.nodes, color, "`color`"))
    texts: Iterable[Any] = net.ids if labels else ()
    if isinstance(labels, str):
        texts = _sets_as_text(attribute(net.nodes, labels, "`labels`"))
    places = _layout(net, pairs, probabilities, seed) if layout is None else _given(layout, net)
    axes = new_figure(10, 7.5).add_subplot() if ax is None else ax
    _ties(axes, net, places, net.ties, None)
    if len(pairs):
        _ties(axes, net, places, pairs, probabilities)
    _nodes(axes, net, places, values)
    for text, place in zip(texts, places, strict=False):
        axes.annotate(plain(text), place, (3, 3), textcoords="offset points", fontsize=7, zorder=5)
    axes.set_aspect("equal", "datalim")
    axes.set_axis_off()
    figure: Any = axes.figure
    return figure  # type: ignore[no-any-return]


def _parts(source: Network | Imputation, least: float) -> tuple[Network, Ints, Floats]:
    """The network, and its imputed ties from the least probable to the most."""
    if isinstance(source, Network):
        return source, np.empty((0, 2), int), np.empty(0)
    if not (isinstance(source, GraphSequence) and hasattr(source, "tie_probabilities")):
        raise ModelError(
            f"`plot_network` draws a Network or an Imputation, not {type(source).__name__}."
        )
    table = source.tie_probabilities(zeros=False).sort_values("probability", kind="stable")
    table = table[table["probability"] >= least]
    pairs = np.column_stack([source.net.positions(table[end]) for end in ("source", "target")])
    return source.net, pairs, table["probability"].to_numpy()


def _sets_as_text(column: pd.Series) -> pd.Series:
    if column.dtype != object:
        return column
    return column.map(lambda x: listing(sorted(map(str, x))) if isinstance(x, frozenset) else x)


def _given(layout: ArrayLike, net: Network) -> Floats:
    places = np.asarray(layout, float)
    if places.shape != (net.n, 2) or not np.isfinite(places).all():
        raise ModelError(f"`layout` must be {net.n} × 2 finite numbers, not {places.shape}.")
    return places


def _layout(net: Network, pairs: Ints, probabilities: Floats, seed: Seed) -> Floats:
    """igraph has one generator for the whole process, so ours stands in for this call alone."""
    import random

    import igraph

    graph = igraph.Graph(net.n, np.vstack([net.ties, pairs]).tolist())
    weights = np.r_[np.ones(len(net.ties)), probabilities].tolist()
    igraph.set_random_number_generator(random.Random(int(seed_sequence(seed).generate_state(1)[0])))
    try:
        found = graph.layout_fruchterman_reingold(weights=weights or None, grid=net.n > 3000)
    finally:
        igraph.set_random_number_generator(random)
    return np.array(found.coords)


def _ties(axes: Axes, net: Network, places: Floats, pairs: Ints, shades: Floats | None) -> None:
    from matplotlib import colormaps
    from matplotlib.collections import LineCollection
    from matplotlib.colors import ListedColormap, Normalize

    width = float(np.clip(12 / np.sqrt(net.n), 0.2, 1.2))
    style: dict[str, Any] = {"color": "#B4B4B4", "zorder": 1}
    if shades is not None:
        reds = ListedColormap(colormaps["OrRd"](np.linspace(0.25, 1, 128)))
        style = {"cmap": reds, "norm": Normalize(0, 1), "array": shades, "zorder": 2}
    widths = width * (0.7 if shades is None else 0.5 + 2 * shades)
    lines = LineCollection(places[pairs].tolist(), linewidths=widths, **style)
    axes.add_collection(lines)
    if shades is not None:
        axes.figure.colorbar(lines, ax=axes, shrink=0.35, label="Probability of an unknown tie")
    if net.directed and 0 < len(net.ties) + len(pairs) <= _MOST_ARROWS and len(pairs):
        tails, heads = places[pairs[:, 0]], places[pairs[:, 1]]
        (x, y), (u, v) = (tails + 0.7 * (heads - tails)).T, (heads - tails).T
        length = np.maximum(np.hypot(u, v), 1e-12)
        head = {"headwidth": 5, "headlength": 7, "headaxislength": 6, "minshaft": 1}
        size = {"units": "inches", "width": 0.01 * width, "scale": 1 / (0.07 * width)}
        options: dict[str, Any] = head | size | style
        axes.quiver(x, y, u / length, v / length, pivot="mid", **options)


def _nodes(axes: Axes, net: Network, places: Floats, values: pd.Series | None) -> None:
    from matplotlib.lines import Line2D

    colours, key = _colours(axes, net, values)
    handles = [Line2D([], [], marker="o", color=c, linestyle="", label=t) for t, c in key.items()]
    silent = nonrespondents(net)
    shapes = np.where(silent, "^", "o" if net.mode is None else np.array(["o", "s"])[net.mode])
    size = float(np.clip(5000 / net.n, 4, 90))
    for shape in np.unique(shapes):
        own = shapes == shape
        x, y = places[own].T
        area, outline = (1.8 * size, "black") if shape == "^" else (size, "white")
        style: dict[str, Any] = {"edgecolors": outline, "linewidths": 0.5, "zorder": 3}
        axes.scatter(x, y, area, colours[own], marker=shape, **style)
    if silent.any():
        handles.append(Line2D([], [], marker="^", color=GREY, linestyle="", label="No response"))
    if handles:
        title = plain(values.name) if key and values is not None else None
        labels = [str(handle.get_label()) for handle in handles]
        axes.legend(
            handles, labels, title=title, loc="upper right", bbox_to_anchor=(0, 1), frameon=False
        )


def _colours(axes: Axes, net: Network, values: pd.Series | None) -> tuple[Floats, dict[str, Any]]:
    """Each node's colour, and the legend's. Many numbers get a scale, and rare levels one grey."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Normalize, to_rgba_array

    if values is None:
        return to_rgba_array([COLOURS[0]] * net.n), {}
    colours, key = to_rgba_array([_MISSING_COLOUR] * net.n), {}
    known, counts = values.notna().to_numpy(), values.value_counts()
    if pd.api.types.is_numeric_dtype(values) and len(counts) > len(COLOURS):
        scale = ScalarMappable(Normalize(values.min(), values.max()), "viridis")
        colours[known] = scale.to_rgba(values[known].to_numpy(float))
        axes.figure.colorbar(scale, ax=axes, shrink=0.35, label=plain(values.name))
    else:
        shown = list(counts.index[: len(COLOURS) - (len(counts) > len(COLOURS))])
        colours[known] = to_rgba_array(COLOURS[-1])
        order = sorted(shown, key=None if pd.api.types.is_numeric_dtype(values) else str)
        for level, colour in zip(order, COLOURS, strict=False):
            colours[values.isin([level]).to_numpy()] = to_rgba_array(colour)
            key[plain(f"{level:g}" if isinstance(level, float) else level)] = colour
        if len(shown) < len(counts):
            key["(other)"] = COLOURS[-1]
    return colours, key | ({} if known.all() else {"(missing)": _MISSING_COLOUR})
