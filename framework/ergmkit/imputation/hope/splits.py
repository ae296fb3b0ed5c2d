"""Which known dyads to hide. Nothing here depends on a model's terms, so models share splits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools, Ints
from ergmkit.batch.runner import keyed_seed
from ergmkit.checks import require_choice, share
from ergmkit.errors import DataError, LimitError, ModelError
from ergmkit.network.assembly import describe_pairs
from ergmkit.network.dyads import DyadSet, dyad_keys
from ergmkit.network.integers import in_sorted
from ergmkit.network.missingness import nonrespondents
from ergmkit.network.network import Network
from ergmkit.sampling.options import whole_number

MOST_SCORED = 10_000_000


@dataclass(frozen=True, eq=False)
class Split:
    """`cells` are scored. They are part of `hidden`, and `truth` marks those that are ties."""

    hide_rows: float
    repeat: int
    cells: Ints
    truth: Bools
    hidden: DyadSet


@dataclass(frozen=True, eq=False)
class Scheme:
    """The arguments of `hope` that say what to hide, checked."""

    ties: int
    nulls: int
    repeats: int
    hide_rows: tuple[float, ...]
    folds: int | None
    by: Literal["dyads", "senders"]
    cells: Any

    @staticmethod
    def of(
        ties: int,
        nulls: int,
        repeats: int | None,
        hide_rows: float | Sequence[float],
        folds: int | None,
        by: Literal["dyads", "senders"],
        cells: Any = None,
    ) -> Scheme:
        shares = [share(value, "hide_rows") for value in np.ravel(np.asarray(hide_rows, object))]
        require_choice(by, ("dyads", "senders"), "by")
        if by == "senders" and folds is None:
            raise ModelError("by='senders' divides folds. Give `folds` too, or use `hide_rows`.")
        if folds is not None and cells is not None:
            raise ModelError("Give `folds` or `cells`, not both.")
        ties, nulls = whole_number(ties, "ties"), whole_number(nulls, "nulls")
        if not ties + nulls:
            raise ModelError("`ties` and `nulls` are both 0, so there is nothing to score.")
        if repeats is None:
            repeats = 20 if folds is None and cells is None else 1
        return Scheme(
            ties,
            nulls,
            whole_number(repeats, "repeats", 1),
            tuple(dict.fromkeys(shares or [0.0])),
            None if folds is None else whole_number(folds, "folds", 2),
            by,
            cells,
        )

    @property
    def options(self) -> dict[str, Any]:
        """As plain values, but for any `cells`."""
        return {name: value for name, value in vars(self).items() if name != "cells"}

    def splits(self, net: Network, free: DyadSet, seed: np.random.SeedSequence) -> list[Split]:
        """Among the `free` dyads. A repeat scores the same cells whatever rows are hidden too."""
        known, complete, splits = free - net.unknown, complete_respondents(net), []
        if any(self.hide_rows) and not len(complete):
            raise DataError("No row is completely known, so `hide_rows` has none to hide.")
        for repeat, cells in enumerate(self._scored(net, known, seed), 1):
            truth = has_ties(net, cells)
            order = np.random.default_rng(keyed_seed(seed, ("rows", repeat))).permutation(complete)
            scored = DyadSet.from_pairs(net.n, cells, symmetric=not net.directed)
            for hidden in self.hide_rows:
                rows = _rows(net, order[: round(hidden * len(order))]) & known
                splits.append(Split(hidden, repeat, cells, truth, scored | rows))
        return sorted(splits, key=lambda split: self.hide_rows.index(split.hide_rows))

    def _scored(self, net: Network, known: DyadSet, seed: np.random.SeedSequence) -> Iterator[Ints]:
        for repeat in range(self.repeats):
            rng = np.random.default_rng(keyed_seed(seed, ("cells", repeat)))
            if self.cells is not None:
                yield _given(net, known, self.cells)
            elif self.folds is not None:
                yield from self._folds(net, known, self.folds, rng)
            else:
                yield self._sampled(net, known, rng)

    def _sampled(self, net: Network, known: DyadSet, rng: np.random.Generator) -> Ints:
        ties = net.ties[known.contains(net.ties[:, 0], net.ties[:, 1])]
        nulls = known - DyadSet.from_pairs(net.n, ties, symmetric=not net.directed)
        n_nulls = net.count(nulls)
        for name, wanted, have in (("ties", self.ties, len(ties)), ("nulls", self.nulls, n_nulls)):
            if wanted and wanted >= have:
                raise DataError(
                    f"The network has {have:,} known {name} that can be hidden, so hiding "
                    f"{wanted:,} would leave none to fit to. Lower `{name}`."
                )
        if 2 * self.nulls > n_nulls:
            chosen = rng.choice(net.canonical(nulls.pairs()), self.nulls, replace=False)
        else:
            chosen = ties[:0]
            while short := self.nulls - len(chosen):
                chosen = net.canonical(np.vstack([chosen, nulls.sample(short, rng)]))
        return net.canonical(np.vstack([rng.choice(ties, self.ties, replace=False), chosen]))

    def _folds(
        self, net: Network, known: DyadSet, folds: int, rng: np.random.Generator
    ) -> Iterator[Ints]:
        if (total := net.count(known) * self.repeats * len(self.hide_rows)) > MOST_SCORED:
            raise LimitError(
                f"These folds would score {total:,} dyads; the limit is {MOST_SCORED:,}. Hide a "
                "sample with `ties`, `nulls` and `hide_rows` instead."
            )
        cells = net.canonical(known.pairs())
        senders = np.unique(cells[:, 0] if net.directed or net.is_bipartite else cells)
        if (units := len(cells if self.by == "dyads" else senders)) < folds:
            raise DataError(f"{units} known {self.by} cannot fill {folds} folds. Lower `folds`.")
        for members in np.array_split(rng.permutation(units), folds):
            if self.by == "dyads":
                yield cells[np.sort(members)]
            else:
                yield cells[_rows(net, senders[members]).contains(cells[:, 0], cells[:, 1])]


def has_ties(net: Network, pairs: Ints) -> Bools:
    """Which of these oriented pairs are known ties."""
    return in_sorted(dyad_keys(net.n, net.ties), dyad_keys(net.n, pairs))


def _rows(net: Network, nodes: Ints) -> DyadSet:
    rows = DyadSet.block(np.isin(np.arange(net.n), nodes))
    return rows if net.directed else rows | rows.transposed()


def complete_respondents(net: Network) -> Ints:
    """Without direction, a non-respondent's dyads do not make the other node incomplete."""
    answered = ~nonrespondents(net)
    complete = answered & (net.unknown.row_sizes(None if net.directed else answered) == 0)
    return np.flatnonzero(complete if net.mode is None else complete & (net.mode == 0))


def _given(net: Network, known: DyadSet, cells: Any) -> Ints:
    table = pd.DataFrame(cells)
    table = table[["source", "target"]] if {"source", "target"} <= set(table) else table
    if table.shape[1] != 2 or table.empty:
        raise DataError("`cells` must list pairs of ids, or have the columns source and target.")
    pairs = net.canonical(np.column_stack([net.positions(ids) for _, ids in table.items()]))
    if not (can_hide := known.contains(pairs[:, 0], pairs[:, 1])).all():
        named = describe_pairs(net, pairs[~can_hide])
        raise DataError(
            f"The cells {named} are unknown already, or fixed by the model's constraints. "
            "Leave them out of `cells`."
        )
    return pairs
