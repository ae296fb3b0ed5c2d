"""Imputed networks."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from ergmkit.arrays import Ints
from ergmkit.errors import LimitError
from ergmkit.model.model import Model
from ergmkit.network.dyads import dyad_keys, key_pairs
from ergmkit.sampling.graphs import GraphSequence

_ZEROS_LISTED, _MOST_ZEROS = 5_000_000, 50_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Imputation(GraphSequence):
    """Complete networks, as a sequence of igraph graphs. Only the imputed ties are stored.

    Attributes:
        coefficients: Those of each draw.
        mixing: For each node with unknown dyads, the autocorrelation of its row from one draw of
            a chain to the next.
        sweeps: How many passes over the unknown rows lie between those draws.
        seed: Repeats these draws, also if none was given.
    """

    model: Model
    coefficients: pd.DataFrame
    mixing: pd.Series
    sweeps: int
    seed: int

    def tie_probabilities(self, zeros: bool | None = None) -> pd.DataFrame:
        """The share of draws in which each unknown dyad is a tie: source, target, probability.

        `zeros` says whether to list the dyads that no draw has. By default they are listed
        unless more than five million dyads are unknown.
        """
        net, unknown = self.net, self.net.count(self.net.unknown)
        keys, counts = self._tie_counts()
        if zeros and unknown > _MOST_ZEROS:
            raise LimitError(
                f"{unknown:,} unknown dyads are too many to list; the limit is {_MOST_ZEROS:,}. "
                "Pass zeros=False for those that some draw has."
            )
        if unknown <= _ZEROS_LISTED if zeros is None else zeros:
            drawn, keys = keys, dyad_keys(net.n, net.canonical(net.unknown.pairs()))
            counts = np.bincount(np.searchsorted(keys, drawn), counts, len(keys)).astype(int)
        return self.net.dyad_table(key_pairs(net.n, keys)).assign(probability=counts / len(self))

    def imputed_ties(self) -> pd.DataFrame:
        """The ties that each draw adds to the known ones: draw (from 1), source, target."""
        table = self.net.dyad_table(np.vstack(self.drawn_ties))
        sizes = [len(ties) for ties in self.drawn_ties]
        table.insert(0, "draw", np.repeat(np.arange(1, len(self) + 1), sizes))
        return table

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write this, with its model and network, to one file that `ergmkit.load` reads."""
        from ergmkit.storage.saving import save_imputation

        save_imputation(self, path)

    def export(
        self,
        folder: str | os.PathLike[str],
        format: Literal["edges", "graphml", "siena"] = "edges",
        *,
        overwrite: bool = False,
    ) -> Path:
        """Write each complete network, with nodes.csv, probabilities.csv and coefficients.csv.

        `overwrite` replaces an earlier export. Other files in the folder are never touched.
        """
        from ergmkit.imputation.export import export

        return export(self, folder, format, overwrite)

    def __repr__(self) -> str:
        added = np.mean([len(ties) for ties in self.drawn_ties])
        return (
            f"<Imputation: {len(self):,} networks of {self.net.n:,} nodes, each with "
            f"{len(self.common_ties):,} known ties and about {added:,.1f} imputed ones among "
            f"{self.net.count(self.net.unknown):,} unknown dyads>"
        )

    def _tie_counts(self) -> tuple[Ints, Ints]:
        keys = np.concatenate([dyad_keys(self.net.n, ties) for ties in self.drawn_ties])
        return np.unique(keys, return_counts=True)
