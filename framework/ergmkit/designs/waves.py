"""Conditioning on the waves of a snowball (Pattison, Robins, Snijders and Wang 2013)."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from ergmkit.arrays import Ints
from ergmkit.designs.identification import ABSENT, SEEN, UNSEEN, View, refusal
from ergmkit.designs.selection import group_codes
from ergmkit.errors import DataError, listing
from ergmkit.model.constraint import Space, define_constraint
from ergmkit.model.definition import Call
from ergmkit.model.kernel import CLibrary
from ergmkit.model.model import Model
from ergmkit.network.bounds import UNBOUNDED, DegreeBounds
from ergmkit.network.dyads import DyadSet
from ergmkit.network.network import Network
from ergmkit.network.selection import attribute
from ergmkit.sampling.options import whole_number

WAVE, SNOWBALL = "_wave", "_snowball"  # the attributes that a conditional fit adds
_LIBRARY = CLibrary("ergmkit.designs._kernels")


@define_constraint(examples=("snowball('flag', 1)",))
def snowball(net: Network, wave: str, last: int, by: str | None = None) -> Space:
    """The graphs from which the same seeds would have led to the same waves.

    Dyads that touch the wave `last` are fixed. Ties reach at most one wave ahead, and each node
    keeps a tie from the wave before it. `wave` names the attribute that holds each node's wave,
    from 0 for the seeds; `by` names one that tells separate snowballs apart.
    """
    waves, last = wave_numbers(attribute(net.nodes, wave, "`wave`")), whole_number(last, "last", 1)
    group = np.zeros(net.n, int) if by is None else group_codes(net.nodes, by, "`by`")
    inner = waves < last
    last = min(last, int(waves.max()) + 1)
    cell = np.where(inner, group * last + waves, -1)
    members = np.flatnonzero(inner)[np.argsort(cell[inner], kind="stable")]
    first = np.r_[0, np.bincount(cell[inner], minlength=(group.max() + 1) * last).cumsum()]
    heads = []
    for own in range(len(first) - 1):
        seeds = own - own % last
        nearest = seeds if net.directed else max(own - 1, seeds)
        heads.append(np.sort(members[first[nearest] : first[min(own + 2, seeds + last)]]))
    free = DyadSet.from_rows(cell, heads) & net.dyads
    if not len(recruits := np.flatnonzero(inner & (waves > 0))):
        return Space(free)
    move = _LIBRARY.kernel(
        "change_recruiter",
        n_recruits=len(recruits),
        recruits=recruits,
        cell=cell,
        first=first,
        members=members,
    )
    return Space(free, (_recruited(waves, last, net.directed),), (move,))


def _recruited(waves: Ints, last: int, directed: bool) -> DegreeBounds:
    """Each node after the seeds and before the last wave has a tie from the wave before."""
    earlier = np.arange(last - 1)
    low = (waves[:, None] == earlier + 1).astype(np.int32)
    return DegreeBounds(
        waves[:, None] == earlier,
        tuple(f"wave {number}" for number in earlier),
        low,
        np.full_like(low, UNBOUNDED),
        "in" if directed else "out",
    )


def wave_numbers(values: pd.Series) -> Ints:
    numbers = pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan)
    if (odd := ~((numbers >= 0) & (numbers <= len(values)) & (np.floor(numbers) == numbers))).any():
        raise DataError(
            f"The waves of {listing(values.index[odd])} are {listing(values[odd])}. Number them "
            "0 for the seeds, then 1, 2 and so on."
        )
    return numbers.astype(int)


def labelled(net: Network, wave: Ints, group: Ints | None = None) -> Network:
    columns = {WAVE: wave} if group is None else {WAVE: wave, SNOWBALL: group}
    return replace(net, nodes=net.nodes.assign(**columns))


def require_identified(model: Model, net: Network, last_wave_ties: bool) -> None:
    """Refuse what depends on more of the network than the snowball has seen."""
    if not (unseen := _unidentified(model, net, last_wave_ties)):
        return
    design = "a snowball that is conditioned on its waves"
    if not last_wave_ties and not _unidentified(model, net, True):
        reason = "that takes the ties among the last wave"
        raise refusal(unseen, design, reason, ", or pass last_wave_ties=True if they were asked")
    remedy = ", or use a large sample from a known `population`"
    raise refusal(unseen, design, "that takes ties or nodes beyond the last wave", remedy)


def _unidentified(model: Model, net: Network, last_wave_ties: bool) -> list[Call]:
    rim = SEEN if last_wave_ties else UNSEEN
    view = View(((SEEN, SEEN, ABSENT), (rim, rim, UNSEEN), (UNSEEN, UNSEEN, UNSEEN)))
    if not net.directed:
        view = View(((SEEN, SEEN, ABSENT), (SEEN, rim, UNSEEN), (ABSENT, UNSEEN, UNSEEN)))
    spaces = ((constraint, constraint.bind(net)) for constraint in model.constraints)
    binding = [
        constraint
        for constraint, space in spaces
        if space.kernels or (net.directed and any(b.side == "in" for b in space.bounds))
    ]
    return [*view.unidentified(model.terms, net), *binding]
