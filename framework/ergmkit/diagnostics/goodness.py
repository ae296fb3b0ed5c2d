"""Goodness of fit: measure graphs drawn from the model, and completions of the data."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.core.chain import PROBES, Chain
from ergmkit.core.plan import Plan
from ergmkit.diagnostics.census import DISTRIBUTIONS, Census, pick_sources, triad_names
from ergmkit.diagnostics.comparison import Comparison, GoodnessOfFit
from ergmkit.diagnostics.fits import by_coefficient, require_fit
from ergmkit.errors import ModelError, listing
from ergmkit.estimation.result import Fit
from ergmkit.model.binding import BoundModel, bind
from ergmkit.model.definition import kind_of
from ergmkit.model.formula.reading import TermsLike
from ergmkit.network.network import Network
from ergmkit.sampling.autocorrelation import autocorrelation_times, autocovariances
from ergmkit.sampling.ensemble import TIMES_BETWEEN_DRAWS, TUNING_ROWS, Ensemble
from ergmkit.sampling.options import Seed, seed_sequence, whole_number, worker_count
from ergmkit.sampling.progress import Progress, progress_bar
from ergmkit.sampling.simulation import PROPOSALS_PER_ROW, prepare
from ergmkit.sampling.threads import serial_algebra

_CHAINS = 4
_DRAWS_TO_CHECK, _MOST_CORRELATION = 40, 0.2
_FEW_RESPONDENTS = 10
_DEFAULTS = {
    "directed": ("idegree", "odegree", "espartners", "distance", "triadcensus", "model"),
    "undirected": ("degree", "espartners", "distance", "triadcensus", "model"),
    "bipartite": ("b1degree", "b2degree", "dspartners", "distance", "model"),
}
_ALIASES = {
    "indegree": "idegree",
    "outdegree": "odegree",
    "esp": "espartners",
    "dsp": "dspartners",
    "geodesic": "distance",
    "triads": "triadcensus",
}

Measurement = dict[str, Any]


def gof(
    fit: Fit,
    distributions: str | Iterable[str] | None = None,
    *,
    terms: TermsLike | None = None,
    draws: int = 100,
    seed: Seed = None,
    workers: int | None = None,
    burnin: int | None = None,
    interval: int | None = None,
    progress: bool | None = None,
) -> GoodnessOfFit:
    """Compare the data with graphs drawn from the fitted model, under its constraints.

    With unknown dyads, the observed side is measured on `draws` imputations.

    Args:
        fit: Of any method, converged or not.
        distributions: Among "degree", "idegree", "odegree", "b1degree", "b2degree", "espartners",
            "dspartners", "distance", "triadcensus" and "model". By default, the usual ones for
            the kind of network.
        terms: Further statistics to compare, such as `"triangle + isolates"`.
        draws: How many graphs.
        seed: Fixes the result, whatever `workers` is.
        workers: Threads; by default, all cores.
        burnin: Proposals before each chain's first draw. By default, until it has settled.
        interval: Proposals between draws. By default, enough to make them nearly independent.
        progress: Show a bar; by default, for slow runs that someone is watching.
    """
    require_fit(fit, "gof")
    net, bound = fit.net, fit.problem().bound
    draws = whole_number(draws, "draws", 2)
    for_sources, for_model, for_data = seed_sequence(seed).spawn(3)
    meter = _Meter(
        _chosen(distributions, net),
        None if terms is None else bind(terms, net),
        pick_sources(net, np.random.default_rng(for_sources)),
    )
    imputations = draws if fit.target is None and bound.completions.free else 0
    with serial_algebra(), progress_bar("Goodness of fit", draws + imputations, progress) as bar:
        sampler = _Sampler(
            meter,
            bound.eta(fit.estimate.theta),
            draws,
            None if burnin is None else whole_number(burnin, "burnin"),
            None if interval is None else whole_number(interval, "interval", 1),
            worker_count(workers),
            bar,
        )
        free = Plan(bound.terms, net, bound.design)
        starts = (fit.sample.free_ties if fit.sample else ()) or (fit.start_ties,)
        simulated = sampler.measure(free, starts, for_model, _known_time(fit, bound))
        if imputations:
            starts = (fit.sample.conditional_ties if fit.sample else ()) or (None,)
            observed = sampler.measure(Plan(bound.terms, net, bound.completions), starts, for_data)
        else:
            observed = _given(fit, free, meter)
        comparisons = {
            name: _compare(name, fit, bound, meter, simulated[name], observed.get(name))
            for name in meter.names
        }
    return GoodnessOfFit(comparisons, draws, imputations, _notes(fit, meter))


def _chosen(distributions: str | Iterable[str] | None, net: Network) -> tuple[str, ...]:
    kind = kind_of(net)
    if distributions is None:
        return _DEFAULTS[kind]
    if isinstance(distributions, str):
        distributions = distributions.replace("+", " ").replace(",", " ").lstrip("~").split()
    names = [_ALIASES.get(name, name) for name in distributions]
    suited = [*(name for name, d in DISTRIBUTIONS.items() if kind in d.networks), "model"]
    if odd := [name for name in names if name not in suited]:
        raise ModelError(
            f"Goodness of fit has no {listing(map(repr, odd))} for {kind} networks. Choose among "
            f"{listing(suited)}, and give any other statistics as `terms`."
        )
    return tuple(dict.fromkeys(names))


@dataclass(frozen=True)
class _Meter:
    """What to measure on each graph."""

    distributions: tuple[str, ...]
    further: BoundModel | None
    sources: Ints

    def __post_init__(self) -> None:
        if not self.names:
            raise ModelError("There is nothing to compare. Name some distributions or terms.")

    @property
    def names(self) -> tuple[str, ...]:
        return self.distributions + ("terms",) * (self.further is not None)

    def follower(self) -> Chain | None:
        """Further terms live in a chain of their own, where they cannot slow the sampler."""
        return None if self.further is None else Chain(Plan(self.further.terms, self.further.net))

    def read(self, chain: Chain, follower: Chain | None) -> Measurement:
        census = Census(chain, self.sources)
        values: Measurement = {
            name: chain.statistics if name == "model" else DISTRIBUTIONS[name].measure(census)
            for name in self.distributions
        }
        if follower is not None:
            follower.move_to(chain.ties())
            values["terms"] = follower.statistics
        return values


@dataclass(frozen=True)
class _Sampler:
    meter: _Meter
    eta: Floats
    draws: int
    burnin: int | None
    interval: int | None
    workers: int
    bar: Progress

    def measure(
        self,
        plan: Plan,
        starts: Sequence[Ints | None],
        seed: np.random.SeedSequence,
        time: float | None = None,
    ) -> dict[str, Floats]:
        """Draws × values, for each thing measured.

        Given the autocorrelation `time` of settled `starts`, in sweeps, no pilot run is needed.
        It tells of the statistics alone, so the draws are kept only if the graphs differ too.
        """
        chains = min(_CHAINS, self.draws)
        ensemble = Ensemble(plan, list(islice(cycle(starts), chains)), seed, self.workers)
        if time and self.burnin is None and self.interval is None and self.draws >= _DRAWS_TO_CHECK:
            rows = math.ceil(TIMES_BETWEEN_DRAWS * time) * ensemble.sweep
            ensemble.burn_in(self.eta, max(rows, TUNING_ROWS))
            measured, probes = self._collect(ensemble, rows, 0)
            alone, lagged = autocovariances(probes)[:2].sum(axis=1)
            if lagged < _MOST_CORRELATION * alone:
                return measured
            self.bar.expect(self.draws)
        spacing = prepare(ensemble, self.eta, self.draws, self.burnin, self.interval)
        return self._collect(ensemble, *divmod(spacing, PROPOSALS_PER_ROW))[0]

    def _collect(
        self, ensemble: Ensemble, rows: int, singles: int
    ) -> tuple[dict[str, Floats], Floats]:
        """The measurements, and chains × draws × probes."""
        shares = [len(part) for part in np.array_split(range(self.draws), len(ensemble.chains))]
        share_of = dict(zip(ensemble.chains, shares, strict=True))

        def collect(chain: Chain) -> tuple[list[Measurement], list[Floats]]:
            follower, measured, probes = self.meter.follower(), [], []
            for _ in range(share_of[chain]):
                probes.append(chain.run(1, rows, singles, probes=True)[0, -PROBES:])
                measured.append(self.meter.read(chain, follower))
                self.bar.advance()
            return measured, probes[: shares[-1]]

        parts = ensemble.each(collect, shares[0] * (rows + ensemble.plan.net.n))
        measured = [draw for part, _ in parts for draw in part]
        tables = {name: _stacked([draw[name] for draw in measured]) for name in self.meter.names}
        return tables, np.array([probes for _, probes in parts])


def _known_time(fit: Fit, bound: BoundModel) -> float | None:
    """The autocorrelation time, in sweeps, of chains that a converged fit left settled."""
    if not (fit.converged and (sample := fit.sample) and sample.free_ties):
        return None
    matched = by_coefficient(bound, fit.estimate.theta, sample.free)
    return float(autocorrelation_times(matched).max()) * sample.sweeps


def _given(fit: Fit, plan: Plan, meter: _Meter) -> dict[str, Floats]:
    """The observed side where nothing is imputed. A fit to targets knows only those."""
    if fit.target is not None:
        estimates = {name: replicates.mean(axis=0)[None] for name, replicates in fit.survey.items()}
        return estimates | {"model": fit.target[None]}
    measured = meter.read(Chain(plan), meter.follower())
    return {name: _stacked([values]) for name, values in measured.items()}


def _stacked(rows: Sequence[Floats]) -> Floats:
    table = np.zeros((len(rows), max(map(len, rows))))
    for line, values in zip(table, rows, strict=True):
        line[: len(values)] = values
    return table


def _as_surveyed(simulated: Floats, replicates: Floats, are_counts: bool) -> Floats:
    """What a survey with these errors would have made of each simulated graph."""
    errors = islice(cycle(replicates - replicates.mean(axis=0)), len(simulated))
    both = _stacked([*simulated, *errors, replicates.mean(axis=0)])
    (drawn, noise), estimate = np.split(both[:-1], 2), both[-1]
    noisy: Floats = drawn + noise
    if not are_counts:
        return noisy
    # A value that few respondents have shows little error, so take that from the model instead.
    weight = replicates.var(axis=0).sum() / estimate.sum()
    if weight > 1e-6:
        rare = estimate < _FEW_RESPONDENTS * weight
        noisy[:, rare] = weight * np.random.default_rng(0).poisson(drawn[:, rare] / weight)
    return noisy.clip(0)


def _compare(
    name: str, fit: Fit, bound: BoundModel, meter: _Meter, simulated: Floats, seen: Floats | None
) -> Comparison:
    if name in fit.survey:
        simulated = _as_surveyed(simulated, fit.survey[name], name != "model")
    both = _stacked([*simulated, *(() if seen is None else seen)])
    labels: Any = range(both.shape[1])
    if name == "model":
        title, unit, labels = "Model statistics", None, fit.names
        both = by_coefficient(bound, fit.estimate.theta, both)
    elif name == "terms" and meter.further is not None:
        title, unit, labels = "Further statistics", None, meter.further.stat_names
    else:
        title, unit = DISTRIBUTIONS[name].title, DISTRIBUTIONS[name].unit
    if name == "triadcensus":
        labels = triad_names(fit.net)
    if name == "distance":
        both, labels = np.roll(both, -1, axis=1), [*labels[1:], np.inf]
    table = pd.DataFrame(both, columns=pd.Index(labels, dtype=object, name=name))
    observed = table[len(simulated) :].reset_index(drop=True)
    return Comparison(title, unit, table[: len(simulated)], observed)


def _notes(fit: Fit, meter: _Meter) -> tuple[str, ...]:
    notes = [] if fit.converged else ["The fit did not converge."]
    if len(meter.sources) < fit.net.n and {"distance", "dspartners"} & set(meter.names):
        notes.append(
            f"Pairs are counted from the same {len(meter.sources):,} random nodes in every graph, "
            "and scaled up."
        )
    if fit.target is not None:
        notes.append("The fit is to target statistics: rows without an observed value predict.")
    if fit.survey:
        notes.append("Where a survey gives the observed values, the draws include its error.")
    return tuple(notes)
