"""The offsets that carry coefficients from one number of nodes to another.

Mean degree and clustering stay as they are if each small connected graph keeps its frequency per
node. One on v nodes can be placed in about N^v ways, so its weight must fall as N^(1 − v). For a
count of ties that gives the offset −log N of Krivitsky, Handcock and Morris (2011).
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.core.plan import Plan
from ergmkit.designs.ego_statistics import Evaluator
from ergmkit.errors import DegeneracyError, ModelError
from ergmkit.estimation.problem import Problem
from ergmkit.estimation.result import Fit
from ergmkit.model.binding import BoundModel, bind
from ergmkit.model.formula.reading import TermsLike, as_terms
from ergmkit.model.term import BoundTerm, Terms, define_term
from ergmkit.network.network import Network
from ergmkit.sampling.autocorrelation import autocorrelation_times
from ergmkit.sampling.ensemble import Ensemble

_BURN_IN_TIMES = 10
_DRAWS_PER_SHARE_SAMPLED = 50  # keeps the calibration's variance near 2% of the survey's


@define_term(examples=("netsize(edges)",))
def netsize(net: Network, terms: TermsLike) -> list[BoundTerm]:
    """Offset copies of some terms, which egocentric fits use to adjust for the network's size."""

    def renamed(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(f"netsize({name})" for name in names)

    return [
        replace(
            part,
            names=renamed(part.names),
            curve=part.curve and replace(part.curve, names=renamed(part.curve.names)),
            offset=True,
        )
        for part in as_terms(terms).bind(net)
    ]


@dataclass(frozen=True, eq=False)
class SizeAdjustment:
    """Carries a model, bound to a pseudo-population, to the population's size.

    Attributes:
        slopes: How each coefficient changes with log N.
        is_clustered: That involves triangles, for which the slopes are only approximate.
        shift: The coefficients on the pseudo-population, less those on the population.
        checked_on: The number of nodes on which `shift` was calibrated, if it was.
    """

    bound: BoundModel
    evaluator: Evaluator
    population_size: int | None
    slopes: Floats
    is_clustered: bool
    shift: Floats
    checked_on: int | None = None

    @staticmethod
    def of(bound: BoundModel, evaluator: Evaluator, population_size: int | None) -> SizeAdjustment:
        slopes, is_clustered = _slopes(bound, evaluator)
        shift = slopes * np.log(bound.net.n / (population_size or 1))
        return SizeAdjustment(bound, evaluator, population_size, slopes, is_clustered, shift)

    @cached_property
    def _term_of(self) -> Ints:
        net, terms = self.bound.net, self.bound.model.terms
        widths = [sum(len(part.coef_names) for part in term.bind(net)) for term in terms]
        return np.repeat(np.arange(len(terms)), widths)

    @cached_property
    def _moved(self) -> Ints:
        return np.unique(self._term_of[self.slopes != 0])

    @property
    def terms(self) -> Terms:
        """Those that need an offset."""
        return Terms(tuple(self.bound.model.terms[k] for k in self._moved.tolist()))

    @property
    def statistics(self) -> Ints:
        """For each statistic of the model with its offsets, the original that it equals."""
        term_of = self.evaluator.term_of
        copied = np.flatnonzero(np.isin(term_of, self._moved))
        return np.concatenate([np.arange(len(term_of)), copied])

    @property
    def offsets(self) -> Floats:
        values: Floats = np.where(self.slopes != 0, self.shift, _origin(self.bound))
        return values[np.isin(self._term_of, self._moved)]

    @property
    def note(self) -> str:
        note = "The population's size is unknown, so the coefficients are per capita"
        if self.population_size is not None:
            note = f"The coefficients are for {self.population_size:,} nodes"
        note += f"; the netsize offsets carry them to the {self.bound.net.n:,} that were simulated."
        if self.checked_on is not None:
            return f"{note} The offsets were calibrated on {self.checked_on:,} nodes."
        return note + " For triadic terms they are approximate." * self.is_clustered

    def calibrated(self, fit: Fit, larger: Network, per_node: Floats) -> SizeAdjustment:
        """Correct the offsets by one Newton step from a short run on a larger pseudo-population.

        Its statistics vary far less than the survey's estimates, so a few draws are enough.
        """
        if fit.sample is None:
            return self
        bound, count = bind(self.bound.model, larger), len(self.slopes)
        theta = fit.estimate.theta[:count] + self.slopes * np.log(
            larger.n / (self.population_size or 1)
        )
        plan = Plan(bound.terms, larger, bound.design)
        ensemble = Ensemble(plan, [None], np.random.SeedSequence(fit.seed), 1)
        most_ties = 4 * larger.n * (len(fit.sample.free_ties[0]) // fit.net.n + 1)
        ensemble.chains[0].limit(most_ties)
        time = math.ceil(autocorrelation_times(fit.sample.free).max() * fit.sample.sweeps)
        ensemble.burn_in(bound.eta(theta), _BURN_IN_TIMES * time * ensemble.sweep)
        draws = max(10, _DRAWS_PER_SHARE_SAMPLED * self.evaluator.local.n_egos // larger.n)
        mean = ensemble.sample(draws, time * ensemble.sweep).mean(axis=(0, 1))
        if ensemble.chains[0].n_ties > most_ties:
            raise DegeneracyError(
                f"The model fits on {fit.net.n:,} nodes but fills the graph on {larger.n:,}. Use "
                "geometrically weighted terms with a smaller decay, or leave out `population_size`."
            )
        gap = fit.net.n * (per_node[: len(mean)] - (mean - plan.empty) / larger.n)
        estimated, step = fit.estimated[:count], np.zeros(count)
        step[estimated] = fit.estimate.covariance @ bound.jacobian(theta)[:, estimated].T @ gap
        return replace(self, shift=self.shift - step, checked_on=larger.n)


def _slopes(bound: BoundModel, evaluator: Evaluator) -> tuple[Floats, bool]:
    """How each coefficient changes with log N, and whether that involves triangles."""
    jacobian = bound.jacobian(_origin(bound))
    trees = np.vstack([evaluator.lone_ties, evaluator.stars]) @ jacobian
    further_nodes = np.r_[np.ones(len(evaluator.lone_ties)), evaluator.local.degrees]
    slopes = _solution(trees, -further_nodes)
    if slopes is None:
        raise ModelError(
            "The model has no term for the number of ties, so its coefficients cannot be carried "
            "to another number of nodes. Add one, or set `pseudo_population` to the population's "
            "size."
        )
    triangles = evaluator.triangles @ jacobian
    wanted = np.r_[-further_nodes, np.full(len(triangles), -2)]
    clustered = _solution(np.vstack([trees, triangles]), wanted) if len(triangles) else None
    return (slopes, False) if clustered is None else (clustered, True)


def _origin(bound: BoundModel) -> Floats:
    """Coefficients at which no term has any effect."""
    return Problem(bound, np.full(len(bound.coef_names), np.nan)).origin


def _solution(matrix: Floats, wanted: Floats) -> Floats | None:
    solution = np.asarray(np.linalg.lstsq(matrix, wanted)[0], float).round(9)
    return solution if np.allclose(matrix @ solution, wanted, 0, 1e-6) else None
