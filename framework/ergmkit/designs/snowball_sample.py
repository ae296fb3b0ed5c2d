"""A snowball sample, and the choice between its two estimators."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from ergmkit.arrays import Ints
from ergmkit.designs.base import Sample, with_notes
from ergmkit.designs.rosters import LEAST_SHARE_SEEN, as_roster, embed, share_seen
from ergmkit.designs.waves import WAVE, labelled, require_identified, snowball, wave_numbers
from ergmkit.errors import DataError, listing
from ergmkit.estimation.fit import fit_quietly
from ergmkit.estimation.result import Fit
from ergmkit.model.model import ModelLike, as_model
from ergmkit.network.assembly import describe_pairs
from ergmkit.network.network import Network, Options
from ergmkit.network.selection import attribute
from ergmkit.network.tables import Table
from ergmkit.sampling.options import whole_number


class SnowballSample(Sample):
    """Seeds (wave 0) named all of their contacts (wave 1), who named all of theirs, and so on.

    Args:
        net: Everyone who was reached, and the ties that were reported.
        wave: The attribute that holds each node's wave, or those numbers.
        waves: The last wave, whose members did not name new contacts; by default the highest.
            If the snowball ran out of new contacts, give a number above the highest.
        last_wave_ties: Whether the last wave reported its ties with everyone in the sample. By
            default, true if `net` has any tie that only the last wave could have reported.
        population: Everyone's id and attributes, as a table or Network, if they are known.
    """

    def __init__(
        self,
        net: Network,
        wave: str | Ints = "wave",
        *,
        waves: int | None = None,
        last_wave_ties: bool | None = None,
        population: Network | Table | None = None,
    ) -> None:
        if not isinstance(net, Network):
            raise DataError(f"`net` must be a Network, not {type(net).__name__}. Use from_tables.")
        if net.unknown:
            raise DataError(
                "A snowball's waves are undefined if some of its dyads are unknown. Fit a Network "
                "of the whole population, with all that was not seen unknown."
            )
        if isinstance(wave, str):
            self.wave = wave_numbers(attribute(net.nodes, wave, "`wave`"))
            net = replace(net, nodes=net.nodes.drop(columns=wave))
        elif np.shape(wave) == (net.n,):
            self.wave = wave_numbers(net.nodes.assign(**{WAVE: wave})[WAVE])
        else:
            raise DataError(f"`wave` must name an attribute or give {net.n} numbers.")
        self.net, highest = net, max(int(self.wave.max()), 1)
        self.waves = highest if waves is None else whole_number(waves, "waves", highest)
        self._require_traced()
        ends = self.wave[net.ties] == self.waves
        reported = bool((ends[:, 0] & (net.directed | ends[:, 1])).any())
        if reported and last_wave_ties is False:
            raise DataError("The last wave reported ties. Drop them, or pass last_wave_ties=True.")
        self.last_wave_ties = reported or bool(last_wave_ties) or highest < self.waves
        self.population = None if population is None else as_roster(population, net)

    @staticmethod
    def from_tables(
        ties: Table,
        nodes: Table,
        *,
        wave: str = "wave",
        waves: int | None = None,
        last_wave_ties: bool | None = None,
        population: Network | Table | None = None,
        **options: Unpack[Options],
    ) -> SnowballSample:
        """From the tables and options of `Network.from_tables`; `nodes` has a column of waves."""
        net = Network.from_tables(ties, nodes, **options)
        return SnowballSample(
            net, wave, waves=waves, last_wave_ties=last_wave_ties, population=population
        )

    def _require_traced(self) -> None:
        net, wave = self.net, self.wave
        arcs = net.ties if net.directed else np.vstack([net.ties, net.ties[:, ::-1]])
        ahead = wave[arcs[:, 1]] - wave[arcs[:, 0]]
        if (ahead > 1).any():
            pairs = describe_pairs(net, arcs[ahead > 1])
            raise DataError(
                f"These ties skip a wave: {pairs}. Put each node in the wave after the first one "
                "that named it."
            )
        if (lost := (wave > 0) & ~np.isin(np.arange(net.n), arcs[ahead == 1, 1])).any():
            raise DataError(
                f"Nobody in the wave before named {listing(net.ids[lost])}. Number the seeds 0, "
                "and list the tie by which each other node was reached."
            )

    def without_population(self) -> SnowballSample:
        """The same sample, to be fitted conditionally."""
        return SnowballSample(
            self.net, self.wave, waves=self.waves, last_wave_ties=self.last_wave_ties
        )

    def in_population(self) -> Network:
        """The whole population, unknown wherever the snowball did not look."""
        if self.population is None:
            raise DataError("This sample's population is unknown. Give its `population`.")
        return embed(self.net, self.population, self.wave < self.waves, self.last_wave_ties)

    def estimate(self, model: ModelLike, **options: Any) -> Fit:
        """The observed-data likelihood if the population is known; else the conditional one."""
        model, note = as_model(model), "Conditional on the snowball's waves"
        if self.population is not None:
            whole = self.in_population()
            seen = share_seen(whole)
            if seen >= LEAST_SHARE_SEEN:
                return fit_quietly(model, whole, **options)
            note += f", as it saw only {seen:.2%} of the population's dyads"
        inner = int((self.wave < self.waves).sum())
        if inner < 3:
            raise DataError(
                f"Only {inner} nodes come before the last wave, and a conditional fit uses just "
                "the dyads among those. Use more seeds or waves."
            )
        require_identified(model, self.net, self.last_wave_ties)
        conditional = model + snowball(WAVE, self.waves)
        fit = fit_quietly(conditional, labelled(self.net, self.wave), **options)
        return with_notes(fit, f"{note}: it uses the {inner:,} nodes before the last wave.")

    def fit_naively(self, model: ModelLike, **options: Any) -> Fit:
        return fit_quietly(model, self.net, **options)

    def __repr__(self) -> str:
        of = "an unknown population" if self.population is None else f"{self.population.n:,} nodes"
        sizes = " + ".join(f"{size:,}" for size in np.bincount(self.wave))
        return f"<Snowball of {sizes} nodes from {of}, with {len(self.net.ties):,} ties>"
