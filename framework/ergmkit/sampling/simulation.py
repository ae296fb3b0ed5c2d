"""Draws from a model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.errors import ModelError
from ergmkit.model.binding import Coefficients, bind
from ergmkit.model.model import ModelLike
from ergmkit.network.network import Network
from ergmkit.sampling.ensemble import TUNING_ROWS, Ensemble
from ergmkit.sampling.graphs import GraphSequence
from ergmkit.sampling.options import Seed, seed_sequence, whole_number, worker_count
from ergmkit.sampling.progress import Progress, progress_bar

PROPOSALS_PER_ROW = 8  # about what a row's update evaluates; fixed, so that spacing is too
_ROWS_PER_REPORT = 50_000


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(GraphSequence):
    """The statistics of each draw; with `keep_networks`, also a sequence of igraph graphs.

    Draws are in the order of their chains, and `chain` says which gave each. `interval` is the
    number of proposals between two draws of a chain.
    """

    statistics: pd.DataFrame
    chain: Ints
    interval: int

    def __len__(self) -> int:
        return len(self.statistics)

    def network(self, index: int) -> Network:
        if not self.drawn_ties:
            raise ModelError("This simulation kept no graphs. Pass keep_networks=True.")
        return super().network(index)

    def __repr__(self) -> str:
        summary = self.statistics.agg(["mean", "std"]).T
        return f"Simulation of {len(self):,} draws, {self.interval:,} proposals apart\n{summary}"


def simulate(
    model: ModelLike,
    net: Network,
    coef: Coefficients,
    draws: int = 1,
    *,
    seed: Seed = None,
    workers: int | None = None,
    keep_networks: bool = True,
    burnin: int | None = None,
    interval: int | None = None,
    chains: int | None = None,
    update: Literal["metropolis", "gibbs"] = "metropolis",
    progress: bool | None = None,
) -> Simulation:
    """Draw graphs on the nodes of `net`, starting from its ties.

    Args:
        model: Its constraints bound the draws.
        net: Supplies the nodes, the start and any dyads that the constraints fix.
        coef: In the model's order, or by name. They may be infinite.
        draws: How many graphs.
        seed: Fixes the result, whatever `workers` is.
        workers: Threads; by default, all cores.
        keep_networks: Keep each draw's ties as well as its statistics.
        burnin: Proposals before each chain's first draw. By default, until it has settled.
        interval: Proposals between draws. By default, enough to make them nearly independent.
        chains: How many independent chains share the draws; by default up to 4, or 8 for many.
        update: Accept moves by the Metropolis–Hastings rule, or by Gibbs's conditional odds.
        progress: Show a bar; by default, for slow runs that someone is watching.
    """
    bound = bind(model, net)
    eta, draws = bound.eta(bound.coefficients(coef)), whole_number(draws, "draws", 1)
    chains = (4 if draws < 2000 else 8) if chains is None else whole_number(chains, "chains", 1)
    plan = Plan(bound.terms, net, bound.sample_space)
    if update == "gibbs":
        plan = Plan(bound.terms, net, plan.space, replace(plan.mix, heat_bath=1))
    elif update != "metropolis":
        raise ModelError(f"`update` must be 'metropolis' or 'gibbs', not {update!r}.")
    burnin = None if burnin is None else whole_number(burnin, "burnin")
    interval = None if interval is None else whole_number(interval, "interval", 1)

    shares = [len(part) for part in np.array_split(np.empty((draws, 0)), min(chains, draws))]
    ensemble = Ensemble(plan, [None] * len(shares), seed_sequence(seed), worker_count(workers))
    share_of = dict(zip(ensemble.chains, shares, strict=True))
    with progress_bar("Simulating", draws, progress) as bar:
        spacing = prepare(ensemble, eta, draws, burnin, interval)
        results = ensemble.each(
            lambda chain: _collect(chain, share_of[chain], spacing, keep_networks, bar),
            shares[0] * spacing // PROPOSALS_PER_ROW,
        )
    ensemble.require_movement()
    return Simulation(
        net,
        net.ties[~plan.free.contains(net.ties[:, 0], net.ties[:, 1])],
        tuple(ties for _, kept in results for ties in kept),
        pd.DataFrame(np.vstack([stats for stats, _ in results]), columns=list(bound.stat_names)),
        np.repeat(np.arange(len(shares)), shares),
        spacing,
    )


def prepare(
    ensemble: Ensemble, eta: Floats, draws: int, burnin: int | None, interval: int | None
) -> int:
    """Burn in and tune, and return the interval."""
    starts = {} if burnin is None else {chain: chain.ties() for chain in ensemble.chains}
    if burnin is None or interval is None:
        is_spaced = interval is None and draws > len(ensemble.chains)
        rows = ensemble.settle(eta, np.clip(draws / 10, 16, 200) if is_spaced else 0)
        interval = interval or rows * PROPOSALS_PER_ROW
    else:
        ensemble.burn_in(eta, TUNING_ROWS)
    if burnin is not None:  # the pilot has tuned the proposals; the user's burn-in starts afresh
        for chain, ties in starts.items():
            chain.move_to(ties)
        rows, singles = divmod(burnin, PROPOSALS_PER_ROW)
        ensemble.burn_in(eta, rows)
        ensemble.each(lambda chain: chain.run(1, 0, singles), 0)
    return interval


def _collect(
    chain: Chain, draws: int, interval: int, keep_ties: bool, bar: Progress
) -> tuple[Floats, list[Ints]]:
    rows, singles = divmod(interval, PROPOSALS_PER_ROW)
    batch = 1 if keep_ties else max(1, _ROWS_PER_REPORT // max(rows, 1))
    statistics, ties = [], []
    for done in range(0, draws, batch):
        statistics.append(chain.run(min(batch, draws - done), rows, singles))
        if keep_ties:
            ties.append(chain.ties(only_free=True))
        bar.advance(len(statistics[-1]))
    return np.vstack(statistics), ties
