"""Egocentric estimation (Krivitsky and Morris 2017): match the survey's estimates on a stand-in."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.core.plan import Plan
from ergmkit.designs.base import with_notes
from ergmkit.designs.ego_networks import EgoNetworks
from ergmkit.designs.ego_statistics import Evaluator, ego_shares
from ergmkit.designs.network_size import SizeAdjustment, netsize
from ergmkit.designs.selection import systematic
from ergmkit.designs.weighting import Weighting
from ergmkit.errors import DataError, ModelError
from ergmkit.estimation.fit import fit_quietly
from ergmkit.estimation.result import Fit
from ergmkit.model.binding import BoundModel, Coefficients, bind, in_order
from ergmkit.model.feasibility import require_completable
from ergmkit.model.model import Model
from ergmkit.network.assembly import empty_network
from ergmkit.network.limits import require_node_count
from ergmkit.network.network import Network
from ergmkit.sampling.options import whole_number

_LARGEST_SIMULATED_WHOLE, _LEAST_STAND_IN, _COPIES_OF_AN_EGO = 10_000, 1000, 3
_LARGEST_CHECKED = 100_000  # nodes on which triadic size offsets are calibrated
_REPLICATES = 200  # of the survey's estimates, for goodness of fit


@dataclass(frozen=True, eq=False)
class EgoData:
    local: EgoNetworks
    weighting: Weighting
    directed: bool
    population_size: int | None

    @property
    def default_size(self) -> int:
        enough = _COPIES_OF_AN_EGO * self.local.n_egos
        if self.population_size is None:
            return max(enough, _LEAST_STAND_IN)
        return min(self.population_size, max(enough, _LARGEST_SIMULATED_WHOLE))

    def pseudo_population(self, size: int) -> Network:
        """Copies of the egos in proportion to their weights, without ties."""
        egos = self.local.people.iloc[: self.local.n_egos]
        # Like egos stand together, so rounding errors cancel within each coarse group.
        codes = sorted((pd.factorize(egos[name])[0] for name in egos), key=np.max, reverse=True)
        order = np.lexsort([np.arange(len(egos)), *codes])
        copied = order[systematic(self.weighting.shares[order], size, 0.5)]
        nodes = egos.take(copied).set_axis(pd.RangeIndex(size, name="id"))
        return empty_network(nodes, self.directed)

    def errors(self, values: Floats) -> Floats:
        return self.weighting.errors(values, self.population_size)


def population_statistics(model: Model, data: EgoData) -> pd.DataFrame:
    population = data.pseudo_population(data.default_size)
    shares = ego_shares(Evaluator(model.terms, population, data.local))
    bound, size = bind(model, population), data.population_size or 1
    empty = Plan(bound.terms, population).empty / population.n
    columns = {
        "estimate": size * (empty + data.weighting.mean(shares)),
        "se": size * np.linalg.norm(data.errors(shares), axis=0),
    }
    return pd.DataFrame(columns, list(bound.stat_names))


def fit_egocentric(
    model: Model,
    data: EgoData,
    *,
    pseudo_population: int | None = None,
    offset: Coefficients | None = None,
    **options: Any,
) -> Fit:
    if "target" in options:
        raise ModelError("An egocentric fit takes its targets from the sample. Drop `target`.")
    if not data.local.n_alters:
        raise DataError("No ego named an alter, so there is nothing to estimate from.")
    size = data.default_size if pseudo_population is None else pseudo_population
    size = whole_number(size, "pseudo_population", data.local.n_egos)
    require_node_count(size)
    population = data.pseudo_population(size)
    evaluator = Evaluator(model.terms, population, data.local)
    shares, bound = ego_shares(evaluator), bind(model, population)
    own_offsets = tuple(np.array(bound.coef_names)[bound.is_offset])
    fixed = in_order(() if offset is None else offset, own_offsets, "offsets")
    _require_within_bounds(model, data)
    per_node, errors = data.weighting.mean(shares), data.errors(shares)
    if size == data.population_size:
        fit = _match(bound, per_node, fixed, options)
    else:
        sizing = SizeAdjustment.of(bound, evaluator, data.population_size)
        if not isinstance(init := options.get("init"), Fit | None):
            options["init"] = np.r_[bound.coefficients(init), sizing.offsets]
        bound = bind(model + netsize(sizing.terms), population)
        per_node, errors = per_node[sizing.statistics], errors[:, sizing.statistics]
        fit = _match(bound, per_node, np.r_[fixed, sizing.offsets], options)
        checked = min(data.population_size or 0, _LARGEST_CHECKED)
        if sizing.is_clustered and checked > size and fit.converged:
            sizing = sizing.calibrated(fit, data.pseudo_population(checked), per_node)
            fit = _match(bound, per_node, np.r_[fixed, sizing.offsets], options | {"init": fit})
        fit = with_notes(fit, sizing.note)
    fit = _with_survey_errors(fit, bound, data, size * errors)
    return with_notes(fit, f"Estimated from {data.local.n_egos:,} egos.")


def _match(bound: BoundModel, per_node: Floats, offsets: Floats, options: dict[str, Any]) -> Fit:
    target = Plan(bound.terms, bound.net).empty + bound.net.n * per_node
    offset = offsets if len(offsets) else None
    return fit_quietly(bound.model, bound.net, target=target, offset=offset, **options)


def _require_within_bounds(model: Model, data: EgoData) -> None:
    """The pseudo-population starts without ties, so the egos' own must be held to the caps."""
    stars = empty_network(data.local.people, data.directed).with_ties(data.local.spokes)
    for constraint in model.constraints:
        caps = [replace(b, low=np.zeros_like(b.low)) for b in constraint.bind(stars).bounds]
        require_completable(stars, caps, repr(constraint))


def _with_survey_errors(fit: Fit, bound: BoundModel, data: EgoData, errors: Floats) -> Fit:
    size, inverse_information = bound.net.n, fit.estimate.covariance
    jacobian = bound.jacobian(fit.estimate.theta)[:, fit.estimated]
    influence = errors @ jacobian @ inverse_information
    covariance = influence.T @ influence
    if data.population_size is not None:  # even a census leaves the coefficients uncertain
        covariance += inverse_information * size / data.population_size
    return replace(
        fit,
        estimate=replace(fit.estimate, covariance=covariance),
        errors="design-based",
        survey={"model": _replicates(np.asarray(fit.target), errors), **_distributions(data, size)},
    )


def _distributions(data: EgoData, size: int) -> dict[str, Floats]:
    """What the egos reveal of the distributions that goodness of fit compares."""
    local = data.local
    family = "odegree" if data.directed else "degree"
    counts = {family: _tallies(local.n_egos, np.arange(local.n_egos), local.degrees)}
    if local.alter_ties is not None and not data.directed:
        partners = np.bincount(local.alter_ties.ravel(), minlength=local.n_alters)
        counts["espartners"] = _tallies(local.n_egos, local.ego_of, partners) / 2
    return {
        name: _replicates(size * data.weighting.mean(values), size * data.errors(values))
        for name, values in counts.items()
    }


def _tallies(n_egos: int, ego: Ints, value: Ints) -> Floats:
    tallies = np.zeros((n_egos, value.max() + 1))
    np.add.at(tallies, (ego, value), 1)
    return tallies


def _replicates(estimate: Floats, errors: Floats) -> Floats:
    """Normal draws with the survey's covariance, in mirrored pairs so that the mean is exact."""
    root = np.linalg.qr(errors, mode="r")
    noise = np.random.default_rng(0).standard_normal((_REPLICATES // 2, len(root))) @ root
    replicates: Floats = estimate + np.stack([noise, -noise], axis=1).reshape(_REPLICATES, -1)
    return replicates
