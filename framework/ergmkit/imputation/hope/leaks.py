"""Bounds that were copied from the data, and would so give the hidden values away."""

from __future__ import annotations

import numpy as np

from ergmkit.arrays import Bools, Ints
from ergmkit.errors import ModelError, listing
from ergmkit.model.binding import BoundModel, bind
from ergmkit.network.dyads import DyadSet
from ergmkit.network.network import Network

_FEWEST_COINCIDENCES = 3


def require_design_bounds(bound: BoundModel) -> None:
    """Refuse limits that equal what each node reported, and stay when its ties are hidden."""
    net = bound.net
    for k, bounds in enumerate(bound.design.bounds):
        known, is_whole = bounds.counts(net.ties, net.directed), bounds.room(net.unknown) == 0
        for name in ("low", "high"):
            limits = getattr(bounds, name)
            copied = _copied(limits, known, is_whole)
            if copied.sum() < _FEWEST_COINCIDENCES:
                continue
            nodes = copied.sum(axis=1) > 0
            after = bind(bound.model, _without_ties_of(net, nodes, bounds.side)).design.bounds
            is_kept = len(after) == len(bound.design.bounds)
            if is_kept and np.array_equal(getattr(after[k], name), limits):
                raise ModelError(
                    f"The degree limits of {listing(net.ids[nodes])} equal what these nodes "
                    "reported, so they would tell the model what was hidden. Give HOPE the "
                    "survey's own limits (with excess='allow' if some nodes exceed them), and put "
                    "known counts in the network as `unidentified`."
                )


def _copied(limits: Ints, known: Ints, is_whole: Bools) -> Bools:
    """The limits that depart from their group's commonest, if each of them equals its count."""
    copied = np.zeros(limits.shape, bool)
    for g in np.flatnonzero(is_whole.any(axis=0)):
        values, counts = np.unique(limits[is_whole[:, g], g], return_counts=True)
        special = is_whole[:, g] & (limits[:, g] != values[counts.argmax()])
        copied[:, g] = special & (limits[special, g] == known[special, g]).all()
    return copied


def _without_ties_of(net: Network, nodes: Bools, side: str) -> Network:
    rows = DyadSet.block(nodes)
    return net.hiding(rows.transposed() if side == "in" else rows)
