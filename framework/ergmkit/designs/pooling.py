"""One estimate from many snowballs of one network."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.designs.base import Sample, with_notes
from ergmkit.designs.snowball_sample import SnowballSample
from ergmkit.designs.waves import SNOWBALL, WAVE, labelled, require_identified, snowball
from ergmkit.errors import DataError
from ergmkit.estimation.fit import fit_quietly
from ergmkit.estimation.result import Fit
from ergmkit.model.model import ModelLike, as_model
from ergmkit.network.assembly import empty_network
from ergmkit.network.network import Network


class PooledSnowballs(Sample):
    """Snowballs that were drawn separately from one network.

    The estimate maximises the sum of their conditional log-likelihoods. To first order that is the
    inverse-variance mean of their own estimates, but it needs none of those to be finite.

    Args:
        samples: The snowballs.
        shared_ids: An id means the same node in every snowball, so that standard errors can allow
            for overlap. Pass False if each snowball numbers its nodes afresh.
    """

    def __init__(self, samples: Iterable[SnowballSample], shared_ids: bool = True) -> None:
        self.samples, self.shared_ids = tuple(samples), shared_ids
        if not self.samples or not all(isinstance(s, SnowballSample) for s in self.samples):
            raise DataError("Pooling takes a list of one or more SnowballSample objects.")
        nets = [sample.net for sample in self.samples]
        if len({(n.directed, n.is_bipartite, frozenset(n.nodes.columns)) for n in nets}) > 1:
            raise DataError("Pooled snowballs must be of one kind, with the same attributes.")

    @property
    def overlap(self) -> float:
        """In how many snowballs, on average, a node that came before a last wave did so."""
        if not self.shared_ids:
            return 1.0
        inner = [s.net.ids[s.wave < s.waves].to_series() for s in self.samples]
        times = pd.concat(inner).value_counts().to_numpy()
        return float((times**2).sum() / times.sum())

    def side_by_side(self) -> Network:
        """One network in which the snowballs do not touch."""
        from scipy.linalg import block_diag

        nets = [sample.net for sample in self.samples]
        firsts = np.cumsum([0, *(net.n for net in nets)])
        ids = [f"{number}:{id_}" for number, net in enumerate(nets, 1) for id_ in net.ids]
        nodes = pd.concat([net.nodes for net in nets]).set_axis(pd.Index(ids, name="id"))
        shared = [name for name in nets[0].covariates if all(name in n.covariates for n in nets)]
        modes = [net.mode for net in nets if net.mode is not None]
        whole = replace(
            empty_network(nodes, nets[0].directed),
            mode=np.concatenate(modes) if modes else None,
            covariates={name: block_diag(*(n.covariates[name] for n in nets)) for name in shared},
        )
        return whole.with_ties(np.vstack([net.ties + firsts[k] for k, net in enumerate(nets)]))

    def estimate(self, model: ModelLike, **options: Any) -> Fit:
        model, net, samples = as_model(model), self.side_by_side(), self.samples
        require_identified(model, net, all(sample.last_wave_ties for sample in samples))
        last = max(
            int(sample.wave.max()) + (sample.wave.max() < sample.waves) for sample in samples
        )
        wave = np.concatenate([np.where(s.wave < s.waves, s.wave, last) for s in samples])
        group = np.repeat(np.arange(len(samples)), [sample.net.n for sample in samples])
        conditional = model + snowball(WAVE, int(last), SNOWBALL)
        fit = fit_quietly(conditional, labelled(net, wave, group), **options)
        note = f"Conditional on the waves of {len(samples):,} snowballs."
        if (overlap := self.overlap) > 1:  # nodes counted twice add no information
            note += f" They overlap, so the variances are multiplied by {overlap:.3g}."
            estimate = replace(fit.estimate, covariance=fit.estimate.covariance * overlap)
            fit = replace(fit, estimate=estimate, errors=f"{fit.errors}, widened for overlap")
        return with_notes(fit, note)

    def fit_naively(self, model: ModelLike, **options: Any) -> Fit:
        return fit_quietly(model, self.side_by_side(), **options)

    def __repr__(self) -> str:
        nodes = sum(sample.net.n for sample in self.samples)
        return f"<{len(self.samples):,} snowballs of {nodes:,} nodes in all>"
