"""Samples from a population whose members and attributes are all known."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

import numpy as np

from ergmkit.arrays import Bools
from ergmkit.errors import DataError, listing
from ergmkit.network.assembly import empty_network
from ergmkit.network.dyads import DyadSet
from ergmkit.network.ids import locate
from ergmkit.network.network import Network
from ergmkit.network.tables import Table, node_table

Population = Literal["known", "unknown"]

# The observed information is a difference of two simulated covariances. Below this share of seen
# dyads it drowns in their Monte Carlo error.
LEAST_SHARE_SEEN = 0.05


def as_roster(population: Network | Table, net: Network) -> Network:
    """The population without ties. It must have the attributes that models will read."""
    if isinstance(population, Network):
        if (population.directed, population.is_bipartite) != (net.directed, net.is_bipartite):
            raise DataError("`population` is another kind of network than the sample. Match them.")
        roster = population.with_ties(())
    elif net.is_bipartite or net.covariates:
        raise DataError("Give `population` as a Network, with everyone's mode and covariates.")
    else:
        roster = empty_network(node_table(population), net.directed)
    if absent := [name for name in net.nodes.columns if name not in roster.nodes.columns]:
        raise DataError(
            f"`population` lacks the attributes {listing(absent)}. Give them for everyone, drop "
            "them from the sample, or leave `population` out."
        )
    locate(roster.ids, net.ids, "The sample")
    return roster


def embed(net: Network, roster: Network, whole_rows: Bools, among_sampled: bool) -> Network:
    """The population, unknown but for some sampled nodes' rows and perhaps the sample's dyads."""
    places = locate(roster.ids, net.ids, "The sample")
    sampled, complete = np.zeros((2, roster.n), bool)
    sampled[places], complete[places[whole_rows]] = True, True
    unknown = DyadSet.block(~complete, None if net.directed else ~complete)
    if among_sampled:
        unknown -= DyadSet.block(sampled, sampled)
    if net.unknown:
        unknown |= DyadSet.from_pairs(roster.n, places[net.unknown.pairs()])
    return replace(roster.with_ties(places[net.ties]), unknown=unknown & roster.dyads)


def share_seen(net: Network) -> float:
    return 1 - len(net.unknown) / max(len(net.dyads), 1)
