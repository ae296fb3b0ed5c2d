"""The probability of each tie under a fitted model."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.checks import require_choice
from ergmkit.core.chain import Chain
from ergmkit.core.dyadwise import add_chances, all_dyads
from ergmkit.core.plan import Plan
from ergmkit.errors import DataError, LimitError, ModelError, listing
from ergmkit.estimation.exact.likelihood import ExactLikelihood
from ergmkit.estimation.problem import Problem
from ergmkit.estimation.pseudo import is_likelihood
from ergmkit.network.network import Network
from ergmkit.sampling.ensemble import Ensemble
from ergmkit.sampling.options import Seed, seed_sequence, whole_number, worker_count
from ergmkit.sampling.threads import serial_algebra

if TYPE_CHECKING:
    from ergmkit.estimation.result import Fit

MOST_DYADS = 30_000_000
_CHAINS = 4


def tie_probabilities(
    fit: Fit,
    kind: str,
    pairs: Iterable[tuple[Any, Any]] | pd.DataFrame | None,
    draws: int,
    seed: Seed,
    workers: int | None,
) -> pd.DataFrame:
    """See `Fit.tie_probabilities`."""
    require_choice(kind, ("conditional", "marginal"), "kind")
    problem, net, marginal = fit.problem(), fit.net, kind == "marginal"
    if fit.target is not None and not (marginal or is_likelihood(problem)):
        raise ModelError("A fit to targets has no ties to condition on. Use kind='marginal'.")
    wanted = _all_dyads(net) if pairs is None else _chosen_dyads(net, pairs)
    sampling = (whole_number(draws, "draws", 1), seed_sequence(seed), worker_count(workers))
    dyads = wanted if pairs is None else net.oriented(wanted)
    with serial_algebra():
        eta = problem.bound.eta(fit.estimate.theta)
        chances = _chances(problem, eta, dyads, marginal, *sampling)
    ids = net.ids.to_numpy() if net.ids.dtype.kind in "iuf" else net.ids
    source, target = (ids.take(end) for end in wanted.T)
    return pd.DataFrame({"source": source, "target": target, "probability": chances}, copy=False)


def _all_dyads(net: Network) -> Ints:
    if (count := net.count(net.dyads)) > MOST_DYADS:
        raise LimitError(
            f"The network has {count:,} dyads, but a table of them all may have at most "
            f"{MOST_DYADS:,} rows. Choose some with `pairs`."
        )
    return all_dyads(net)


def _chosen_dyads(net: Network, pairs: Iterable[tuple[Any, Any]] | pd.DataFrame) -> Ints:
    table = pairs if isinstance(pairs, pd.DataFrame) else pd.DataFrame(list(pairs))
    if {"source", "target"} <= set(table.columns):
        table = table[["source", "target"]]
    if table.shape[1] != 2:
        raise DataError("`pairs` must hold pairs of ids, or the columns source and target.")
    dyads = np.column_stack([net.positions(table.iloc[:, end]) for end in (0, 1)])
    if not (possible := net.dyads.contains(dyads[:, 0], dyads[:, 1])).all():
        raise DataError(f"No tie can join {listing(table[~possible].to_numpy().tolist())}.")
    return dyads


def _chances(
    problem: Problem,
    eta: Floats,
    dyads: Ints,
    marginal: bool,
    draws: int,
    seed: np.random.SeedSequence,
    workers: int,
) -> Floats:
    """Each dyad's chance given all the others, averaged over the graphs that are in doubt."""
    bound, net = problem.bound, problem.bound.net
    bound.require_true_reports("A tie's probability")
    space = bound.design
    if problem.has_unknowns and not marginal:
        space = replace(space, bounds=bound.completions.bounds)
    asking = Plan(bound.terms, net, space)
    if is_likelihood(problem) or not (marginal or problem.has_unknowns):
        return _averaged(asking, eta, dyads, [net.ties])

    sampled = bound.design if marginal else bound.completions
    exact = ExactLikelihood.of(problem)
    sums = exact and (exact.design if marginal else exact.completions)
    free = sampled.free_dyads(net).contains(dyads[:, 0], dyads[:, 1]) if sums else None
    if sums and marginal:
        chances = _averaged(asking, eta, dyads, [net.ties])  # right for the fixed dyads
    else:
        plan, each = Plan(bound.terms, net, sampled), -(-draws // _CHAINS)
        ensemble = Ensemble(plan, [problem.start_ties] * _CHAINS, seed, workers)
        rows = ensemble.settle(eta)

        def average(chain: Chain) -> Floats:
            return _averaged(asking, eta, dyads, (_next(chain, rows) for _ in range(each)))

        chances = np.mean(ensemble.each(average, each * (rows + len(dyads) // 100)), axis=0)
    if exact and sums and free is not None:
        chances[free] = sums.probabilities(exact.table.finite(eta), dyads[free])
    return chances


def _next(chain: Chain, rows: int) -> Ints:
    chain.advance(rows)
    return chain.ties()


def _averaged(plan: Plan, eta: Floats, dyads: Ints, graphs: Iterable[Ints]) -> Floats:
    totals, count = np.zeros(len(dyads)), 0
    for ties in graphs:
        chain = Chain(plan, ties)
        chain.weigh(eta)
        add_chances(chain, dyads, totals)
        count += 1
    return totals if count == 1 else totals / count
