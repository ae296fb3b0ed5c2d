"""What all chains of one model and space share, laid out for the engine."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from ergmkit.arrays import Bools, Ints
from ergmkit.core.mix import Mix
from ergmkit.core.native import Memory, ffi
from ergmkit.core.notable import notable_dyads
from ergmkit.model.constraint import Space
from ergmkit.model.term import BoundTerm, empty_statistics
from ergmkit.network.bounds import DegreeBounds
from ergmkit.network.dyads import DyadSet
from ergmkit.network.integers import ranks
from ergmkit.network.network import Network

MOST_CLASSES = 256  # the engine keeps a class in a byte


def node_classes(
    terms: Sequence[BoundTerm], net: Network, most: int = MOST_CLASSES
) -> tuple[Ints, Bools]:
    """At most `most` classes of nodes, and the terms whose changes they determine."""
    classes = np.zeros(net.n, np.intp) if net.mode is None else ranks(net.mode)[0]
    tabled, is_plain = np.zeros(len(terms), bool), net.mode is None
    ranked = {
        k: ranks(np.asarray(term.node_types))
        for k, term in enumerate(terms)
        if term.independent and term.node_types is not None
    }
    for k in sorted(ranked, key=lambda k: ranked[k][1]):
        codes, count = ranked[k]
        if count > 1:
            codes, count = (codes, count) if is_plain else ranks(classes * count + codes)
            if count > most:
                continue
            classes, is_plain = codes, False
        tabled[k] = True
    return classes, tabled


class Plan:
    """Terms on a network's nodes, within a space (by default, every graph)."""

    def __init__(
        self,
        terms: Sequence[BoundTerm],
        net: Network,
        space: Space | None = None,
        mix: Mix | None = None,
    ) -> None:
        self.terms, self.net, self.space = tuple(terms), net, space or Space()
        self.free = self.space.free_dyads(net)
        self.mix = mix or Mix.suited_to(self.space, net.directed)
        # A noisy observation's weights follow the model's terms, unseen by the chain's users.
        self.all_terms = (*terms, *(term for term, _ in self.space.log_weights))
        self.hidden_weights = np.array([weight for _, weight in self.space.log_weights], float)
        first_stat = [0, *accumulate(len(term.names) for term in self.all_terms)]
        self.n_stats = first_stat[len(terms)]
        self.empty = empty_statistics(terms)

        self._memory = memory = Memory()
        bounds = [self._bounds(bounds) for bounds in self.space.bounds]
        fields = {
            "n": net.n,
            "directed": net.directed,
            "closure": net.mode is None and any(t.closure and not t.independent for t in terms),
            "mode": ffi.NULL if net.mode is None else memory.array(net.mode, np.uint8),
            "n_stats": first_stat[-1],
            "n_terms": len(self.all_terms),
            "n_rules": len(self.space.kernels),
            "n_bounds": len(bounds),
            "first_stat": memory.array(first_stat, np.int32),
            "free": self._dyads(self.free),
            "bounds": memory.new("ek_bounds[]", bounds),
            "mix": vars(self.mix),
        }
        self.struct = memory.new(
            "ek_plan *", fields | self._classes() | self._rows() | self._notable()
        )

    @property
    def n_senders(self) -> int:
        """How many rows make one sweep over the free dyads."""
        return int(self.struct.n_senders)

    def _classes(self) -> dict[str, Any]:
        classes, self.tabled = node_classes(self.all_terms, self.net)
        start = np.bincount(classes + 1, minlength=1).cumsum()
        return {
            "n_classes": len(start) - 1,
            "tabled": self._memory.array(self.tabled, np.uint8),
            "class_of": self._memory.array(classes, np.uint8),
            "class_start": self._memory.array(start, np.int32),
            "class_members": self._memory.array(classes.argsort(kind="stable"), np.int32),
        }

    def _rows(self) -> dict[str, Any]:
        net, sizes = self.net, self.free.row_sizes()
        whole, sends = sizes == net.dyads.row_sizes(), sizes > 0
        if net.mode is not None:
            sends &= net.mode == 0
        elif not net.directed:  # whole rows already cover the others' dyads
            sends &= whole | (sizes > np.count_nonzero(whole))
        pinned = np.zeros(net.n, bool)
        for bounds in self.space.bounds:
            pinned |= bounds.low.any(axis=1) & (bounds.side == "out" or not net.directed)
        (senders,) = sends.nonzero()
        return {
            "n_senders": len(senders),
            "free_share": sizes[senders].sum() / len(senders) / net.n if len(senders) else 1,
            "senders": self._memory.array(senders, np.int32),
            "whole_row": self._memory.array(whole, np.uint8),
            "pinned_row": self._memory.array(pinned, np.uint8),
        }

    def _notable(self) -> dict[str, Any]:
        untabled = [t for t, tabled in zip(self.all_terms, self.tabled, strict=True) if not tabled]
        sets = [self._dyads(dyads) for dyads in notable_dyads(untabled, self.net)]
        return {"n_notable": len(sets), "notable": self._memory.new("ek_dyads *[]", sets)}

    def _dyads(self, dyads: DyadSet) -> Any:
        array, lists = self._memory.array, [pattern.listed for pattern in dyads.patterns]
        tails, heads = np.divmod(dyads.flips, max(dyads.n, 1))
        fields = {
            "pattern_of": array(dyads.pattern_of, np.int32),
            "listed": array(np.concatenate([np.empty(0, int), *lists]), np.int32),
            "listed_start": array([0, *accumulate(map(len, lists))], np.int64),
            "inverted": array([pattern.inverted for pattern in dyads.patterns], np.uint8),
            "flips": array(heads, np.int32),
            "flip_start": array(np.bincount(tails + 1, minlength=dyads.n + 1).cumsum(), np.int64),
        }
        return self._memory.new("ek_dyads *", fields)

    def _bounds(self, bounds: DegreeBounds) -> dict[str, Any]:
        array = self._memory.array
        return {
            "n_groups": len(bounds.labels),
            "incoming": bounds.side == "in",
            "group_start": array(np.append(0, bounds.groups.sum(axis=1).cumsum()), np.int32),
            "groups": array(np.nonzero(bounds.groups)[1], np.int32),
            "low": array(bounds.low, np.int32),
            "high": array(bounds.high, np.int32),
            "scope": ffi.NULL if bounds.scope is None else self._dyads(bounds.scope),
        }
