"""Samples of nodes, with the ties among them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from ergmkit.checks import require_choice
from ergmkit.designs.base import Design, Sample, with_notes
from ergmkit.designs.identification import SEEN, UNSEEN, View, refusal
from ergmkit.designs.rosters import (
    LEAST_SHARE_SEEN,
    Population,
    as_roster,
    embed,
    share_seen,
)
from ergmkit.designs.selection import Bias, choose
from ergmkit.errors import DataError
from ergmkit.estimation.fit import fit_quietly
from ergmkit.estimation.result import Fit
from ergmkit.model.definition import Call
from ergmkit.model.model import Model, ModelLike, as_model
from ergmkit.network.network import Network
from ergmkit.network.tables import Table
from ergmkit.sampling.options import whole_number

_VIEW = View(((SEEN, UNSEEN, UNSEEN), (UNSEEN,) * 3, (UNSEEN,) * 3))


class InducedSample(Sample):
    """The network among sampled nodes. Who was sampled may depend on attributes, but not on ties.

    Args:
        net: The sampled nodes and the ties among them.
        population: Everyone's id and attributes, as a table or Network, if they are known.
    """

    def __init__(self, net: Network, population: Network | Table | None = None) -> None:
        if not isinstance(net, Network):
            raise DataError(f"`net` must be a Network, not {type(net).__name__}. Convert it.")
        if net.counts and population is not None:
            raise DataError("Describe unidentified ties on a Network of the whole population.")
        self.net = net
        self.population = None if population is None else as_roster(population, net)

    def in_population(self) -> Network:
        """The whole population, unknown outside the sample."""
        if self.population is None:
            raise DataError("This sample's population is unknown. Give its `population`.")
        return embed(self.net, self.population, np.zeros(self.net.n, bool), True)

    def estimate(self, model: ModelLike, **options: Any) -> Fit:
        """Fit to the sample if the model is projective; otherwise the unseen dyads must count."""
        model = as_model(model)
        remedy = ", or give the sample its `population`"
        if self.population is not None:
            whole = self.in_population()
            if share_seen(whole) >= LEAST_SHARE_SEEN:
                return fit_quietly(model, whole, **options)
            remedy = f", or sample at least {LEAST_SHARE_SEEN**0.5:.0%} of the population"
        if unseen := self._unidentified(model):
            reason = "that takes ties with nodes outside the sample"
            raise refusal(unseen, "the ties among sampled nodes", reason, remedy)
        note = "Fitted to the sampled nodes: under this model the others do not affect their ties."
        return with_notes(fit_quietly(model, self.net, **options), note)

    def fit_naively(self, model: ModelLike, **options: Any) -> Fit:
        return fit_quietly(model, self.net, **options)

    def _unidentified(self, model: Model) -> list[Call]:
        spaces = ((constraint, constraint.bind(self.net)) for constraint in model.constraints)
        binding = [c for c, s in spaces if (s.bounds or s.kernels) and not s.is_observation]
        return [*_VIEW.unidentified(model.terms, self.net), *binding]

    def __repr__(self) -> str:
        of = "an unknown population" if self.population is None else f"{self.population.n:,}"
        return f"<Sample of {self.net.n:,} nodes from {of}, with {len(self.net.ties):,} ties>"


@dataclass(frozen=True, repr=False)
class NodeSample(Design):
    """Draw nodes, and see only the ties among them.

    Attributes:
        size: How many nodes.
        bias: For a convenience sample, factors on the chance of being drawn, such as
            `{"party": {"blue": 3}}`, or the name of a column of relative chances.
        population: Whether the analyst knows everyone's attributes.
    """

    size: int
    bias: Bias = None
    population: Population = "known"

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", whole_number(self.size, "size", 2))
        require_choice(self.population, get_args(Population), "population")

    def _draw(self, net: Network, rng: np.random.Generator) -> InducedSample:
        chosen, _ = choose(net.nodes, self.size, self.bias, rng)
        return InducedSample(net.take(chosen), net if self.population == "known" else None)
