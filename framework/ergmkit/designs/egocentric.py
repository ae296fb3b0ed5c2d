"""Egocentric samples: respondents describe contacts who are not themselves followed up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats
from ergmkit.designs.base import Design, Sample
from ergmkit.designs.ego_fit import EgoData, fit_egocentric, population_statistics
from ergmkit.designs.ego_networks import EgoNetworks
from ergmkit.designs.ego_tables import read_ego_networks
from ergmkit.designs.selection import Bias, choose, group_codes, positive_numbers
from ergmkit.designs.weighting import Margins, Weighting
from ergmkit.errors import ModelError
from ergmkit.estimation.result import Fit
from ergmkit.model.model import ModelLike, as_model
from ergmkit.network.columns import Sets
from ergmkit.network.network import Network
from ergmkit.network.selection import attribute
from ergmkit.network.tables import Table
from ergmkit.sampling.options import whole_number


@dataclass(frozen=True, eq=False, repr=False)
class EgoSample(Sample):
    """Egos, their alters and their weights. Build one with `from_tables`."""

    data: EgoData

    @staticmethod
    def from_tables(
        egos: Table,
        alters: Table,
        alter_ties: Table | None = None,
        *,
        population_size: int | None = None,
        weights: str | None = None,
        margins: Margins | None = None,
        strata: str | None = None,
        clusters: str | None = None,
        directed: bool = False,
        sets: Sets = (),
    ) -> EgoSample:
        """From DataFrames or paths.

        Args:
            egos: `id`, then attributes.
            alters: A row for each contact: `ego`, an id `alter`, and attributes named as the egos'.
            alter_ties: `ego`, `source` and `target`: the pairs of an ego's alters who are tied.
            population_size: The number of nodes that the coefficients are to describe. Without it
                they are per capita, as if it were 1.
            weights: The egos' column of survey weights, on any scale.
            margins: Known counts or shares, such as `{"sex": {"F": 0.51, "M": 0.49}}`, to which
                the weights are raked. A tuple of attributes takes tuples of levels.
            strata: The egos' column of sampling strata.
            clusters: The egos' column of primary sampling units.
            directed: The alters are those whom an ego names, and need not name the ego.
            sets: The attributes whose text lists several values.
        """
        local = read_ego_networks(egos, alters, alter_ties, sets)
        if population_size is not None:
            population_size = whole_number(population_size, "population_size", local.n_egos)
        given = np.ones(local.n_egos)
        if weights is not None:
            given = positive_numbers(attribute(local.egos, weights, "`weights`"), "The weights")
        units = (
            None if name is None else group_codes(local.egos, name, role)
            for name, role in ((strata, "`strata`"), (clusters, "`clusters`"))
        )
        weighting = Weighting.of(local.egos, given, margins, *units)
        return EgoSample(EgoData(local, weighting, bool(directed), population_size))

    @property
    def egos(self) -> pd.DataFrame:
        """Attributes, indexed by id."""
        return self.data.local.egos.copy()

    @property
    def alters(self) -> pd.DataFrame:
        """A row for each contact, as `from_tables` takes them."""
        local = self.data.local
        keys = {"ego": local.egos.index[local.ego_of], "alter": np.arange(local.n_alters)}
        return pd.concat([pd.DataFrame(keys), local.alters.reset_index(drop=True)], axis=1)

    @property
    def alter_ties(self) -> pd.DataFrame | None:
        local = self.data.local
        if (pairs := local.alter_ties) is None:
            return None
        ego = local.egos.index[local.ego_of[pairs[:, 0]]]
        return pd.DataFrame({"ego": ego, "source": pairs[:, 0], "target": pairs[:, 1]})

    @property
    def weights(self) -> pd.Series:
        """The final weights. They sum to the population's size, or to 1 if that is unknown."""
        total = self.data.population_size or 1
        return pd.Series(self.data.weighting.shares * total, self.egos.index, name="weight")

    def statistics(self, model: ModelLike) -> pd.DataFrame:
        """The `estimate` of each statistic in the population (or per capita), with its `se`."""
        return population_statistics(as_model(model), self.data)

    def estimate(self, model: ModelLike, **options: Any) -> Fit:
        """Also takes `pseudo_population`, the number of nodes on which the model is simulated."""
        return fit_egocentric(as_model(model), self.data, **options)

    def fit_naively(self, model: ModelLike, **options: Any) -> Fit:
        """Take the egos for the whole population: no weights, size offset or survey errors."""
        n = self.data.local.n_egos
        whole = replace(self.data, weighting=Weighting(np.full(n, 1 / n)), population_size=n)
        return fit_egocentric(as_model(model), whole, **options)

    def __repr__(self) -> str:
        local, size = self.data.local, self.data.population_size
        of = "an unknown population" if size is None else f"{size:,} nodes"
        ties = "" if local.alter_ties is None else f", {len(local.alter_ties):,} ties among them"
        return f"<Egocentric sample of {local.n_egos:,} from {of}: {local.n_alters:,} alters{ties}>"


@dataclass(frozen=True, repr=False)
class Egocentric(Design):
    """Draw egos, who describe all of their contacts without identifying them.

    Attributes:
        size: How many egos.
        bias: Factors on the chance of being drawn, such as `{"party": {"blue": 3}}`, or the name
            of a column of relative chances.
        weights: The analyst knows those chances, and weighs each ego by their inverse.
        margins: The attributes, or tuples of them, whose counts in the population are known.
        alter_ties: Egos say which of their alters are tied to each other.
    """

    size: int
    bias: Bias = None
    weights: bool = True
    margins: Sequence[str | tuple[str, ...]] = ()
    alter_ties: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", whole_number(self.size, "size", 2))
        margins = (self.margins,) if isinstance(self.margins, str) else tuple(self.margins)
        object.__setattr__(self, "margins", margins)

    def _draw(self, net: Network, rng: np.random.Generator) -> EgoSample:
        if net.is_bipartite:
            raise ModelError("Egocentric samples of bipartite networks are not supported.")
        egos, probabilities = choose(net.nodes, self.size, self.bias, rng)
        local = EgoNetworks.around(net, egos, self.alter_ties)
        weights: Floats = 1 / probabilities if self.weights else np.ones(len(egos))
        margins = {by: _counts(net.nodes, by) for by in self.margins}
        weighting = Weighting.of(local.egos, weights, margins)
        return EgoSample(EgoData(local, weighting, net.directed, net.n))


def _counts(nodes: pd.DataFrame, by: str | tuple[str, ...]) -> pd.Series:
    names = [by] if isinstance(by, str) else by
    return nodes.groupby(
        [attribute(nodes, name, "`margins`") for name in names], observed=True
    ).size()
