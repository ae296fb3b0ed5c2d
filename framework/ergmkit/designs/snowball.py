"""Drawing snowballs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import get_args

import numpy as np

from ergmkit.arrays import Ints
from ergmkit.checks import require_choice
from ergmkit.designs.base import Design
from ergmkit.designs.pooling import PooledSnowballs
from ergmkit.designs.rosters import Population
from ergmkit.designs.selection import Bias, choose
from ergmkit.designs.snowball_sample import SnowballSample
from ergmkit.designs.subgraphs import Contacts
from ergmkit.network.network import Network
from ergmkit.sampling.options import whole_number


@dataclass(frozen=True, repr=False)
class Snowball(Design):
    """Draw seeds, and follow all of their ties (outgoing ones, if directed) for some waves.

    Attributes:
        seeds: How many nodes make wave 0.
        waves: How many waves follow the seeds.
        bias: Factors on the chance of being a seed, such as `{"party": {"blue": 3}}`, or the name
            of a column of relative chances.
        population: Whether the analyst knows everyone's attributes.
        last_wave_ties: The last wave reports its ties within the sample.
        snowballs: Draw this many, each with seeds of its own, and pool them conditionally.
    """

    seeds: int
    waves: int = 2
    bias: Bias = None
    population: Population = "known"
    last_wave_ties: bool = True
    snowballs: int = 1

    def __post_init__(self) -> None:
        for name in ("seeds", "waves", "snowballs"):
            object.__setattr__(self, name, whole_number(getattr(self, name), name, 1))
        require_choice(self.population, get_args(Population), "population")

    def _draw(self, net: Network, rng: np.random.Generator) -> SnowballSample | PooledSnowballs:
        contacts = Contacts(net.n, net.ties, net.directed)
        chosen, _ = choose(net.nodes, self.seeds * self.snowballs, self.bias, rng)
        if self.snowballs == 1:
            return self._trace(net, contacts, chosen, self.population == "known")
        starts = rng.permutation(chosen).reshape(self.snowballs, self.seeds)
        return PooledSnowballs(self._trace(net, contacts, seeds, False) for seeds in starts)

    def _trace(self, net: Network, contacts: Contacts, seeds: Ints, known: bool) -> SnowballSample:
        wave, newest = np.full(net.n, -1), seeds
        for number in range(self.waves + 1):
            wave[newest] = number
            named = contacts.of(newest)[1]
            if not len(newest := np.unique(named[wave[named] < 0])):
                break
        reached = np.flatnonzero(wave >= 0)
        part, wave = net.take(reached), wave[reached]
        if not self.last_wave_ties:
            inner = wave[part.ties] < self.waves
            part = part.with_ties(part.ties[inner[:, 0] if net.directed else inner.any(axis=1)])
        return SnowballSample(
            part,
            wave,
            waves=self.waves,
            last_wave_ties=self.last_wave_ties,
            population=net if known else None,
        )
