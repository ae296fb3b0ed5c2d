"""What egos report: their alters, and which of them are tied."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ergmkit.arrays import Ints
from ergmkit.designs.subgraphs import Contacts
from ergmkit.network.network import Network


@dataclass(frozen=True, eq=False)
class EgoNetworks:
    """Nobody knows who the alters are, so someone whom two egos name is two alters.

    Attributes:
        egos: Attributes, indexed by id.
        alters: Attributes, one row for each nomination.
        ego_of: The position of each alter's ego.
        alter_ties: Pairs of rows of `alters`, each once; None if the survey did not ask.
    """

    egos: pd.DataFrame
    alters: pd.DataFrame
    ego_of: Ints
    alter_ties: Ints | None

    @staticmethod
    def around(net: Network, egos: Ints, with_alter_ties: bool) -> EgoNetworks:
        contacts = Contacts(net.n, net.ties, net.directed)
        ego_of, named = contacts.of(egos)
        alter_ties = None
        if with_alter_ties and not net.directed:
            first, further = contacts.of(named)
            nominations = pd.Index(ego_of * net.n + named)
            second = nominations.get_indexer(pd.Index(ego_of[first] * net.n + further))
            alter_ties = np.column_stack([first, second])[second > first]
        alters = net.nodes.take(named).reset_index(drop=True)
        return EgoNetworks(net.nodes.take(egos), alters, ego_of, alter_ties)

    def sharing(self, ego_only: Sequence[str]) -> EgoNetworks:
        """These networks, had the alters not been described by these attributes."""
        return replace(self, alters=self.alters.drop(columns=list(ego_only)))

    @property
    def n_egos(self) -> int:
        return len(self.egos)

    @property
    def n_alters(self) -> int:
        return len(self.ego_of)

    @property
    def ego_only(self) -> list[str]:
        return [name for name in self.egos.columns if name not in self.alters.columns]

    @property
    def known_alter_ties(self) -> Ints:
        return np.empty((0, 2), int) if self.alter_ties is None else self.alter_ties

    @property
    def degrees(self) -> Ints:
        return np.bincount(self.ego_of, minlength=self.n_egos)

    @cached_property
    def people(self) -> pd.DataFrame:
        """The egos and then the alters, each under the ego's id.

        An alter borrows any attribute that only egos have. That counts each end of a tie once
        over a census, which is right for the terms that read one end at a time.
        """
        alters = self.egos.take(self.ego_of)
        if not self.n_alters:
            return self.egos
        for name in self.egos.columns.intersection(self.alters.columns):
            alters[name] = self.alters[name].array
        return pd.concat([self.egos, alters])

    @cached_property
    def spokes(self) -> Ints:
        """The tie from ego to alter, as rows of `people`."""
        return np.column_stack([self.ego_of, self.n_egos + np.arange(self.n_alters)])
