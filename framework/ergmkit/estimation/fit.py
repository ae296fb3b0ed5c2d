"""Fitting a model to a network: the arguments, and the choice of estimator."""

from __future__ import annotations

import math
import time
import warnings
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ergmkit.authoring.preflight import check_custom_terms
from ergmkit.errors import ErgmWarning
from ergmkit.estimation.problem import Problem, Resources
from ergmkit.estimation.pseudo import maximize_pseudo_likelihood
from ergmkit.estimation.result import Fit
from ergmkit.model.binding import Coefficients, bind, in_order
from ergmkit.model.model import Model, ModelLike, as_model
from ergmkit.network.network import Network
from ergmkit.sampling.options import Seed, seed_sequence, worker_count
from ergmkit.sampling.progress import progress_bar
from ergmkit.sampling.threads import serial_algebra


@runtime_checkable
class Estimable(Protocol):
    """Data that know which estimator suits them, such as a sampled network."""

    def estimate(self, model: Model, **options: Any) -> Fit: ...


def fit(model: ModelLike, net: Network | Estimable, **options: Any) -> Fit:
    """Estimate a model's coefficients."""
    if not isinstance(net, Network) and isinstance(net, Estimable):
        return net.estimate(as_model(model), **options)
    result = fit_quietly(model, net, **options)
    if not result.converged:
        warnings.warn(" ".join(["The fit did not converge.", *result.notes]), ErgmWarning, 2)
    return result


def fit_quietly(
    model: ModelLike,
    net: Network,
    *,
    method: str = "mle",
    seed: Seed = None,
    workers: int | None = None,
    init: Coefficients | Fit | None = None,
    offset: Coefficients | None = None,
    target: Coefficients | None = None,
    time_limit: float | None = None,
    progress: bool | None = None,
) -> Fit:
    """`fit` without its warnings, for callers that read `converged` and `notes` themselves."""
    bound = bind(model, net)
    check_custom_terms(bound)
    seed = seed if isinstance(seed, int) else int(seed_sequence(seed).generate_state(1)[0])
    fixed = np.full(len(bound.coef_names), np.nan)
    if bound.is_offset.any():
        names = tuple(np.array(bound.coef_names)[bound.is_offset])
        fixed[bound.is_offset] = in_order(() if offset is None else offset, names, "offsets")
    wanted = None if target is None else in_order(target, bound.stat_names, "target statistics")
    problem = Problem(bound, fixed, wanted)
    deadline = time.monotonic() + (math.inf if time_limit is None else time_limit)
    start = np.concatenate(
        [t.curve.start if t.curve else [0.0] * len(t.names) for t in bound.terms]
    )
    if init is not None:
        start = bound.coefficients(init.coef if isinstance(init, Fit) else init)
    start = np.where(problem.estimated, start, fixed)
    with serial_algebra(), progress_bar("Fitting", None, progress) as bar:
        resources = Resources(seed_sequence(seed), worker_count(workers), deadline, bar)
        estimate = maximize_pseudo_likelihood(problem, start)
        if method == "mle" and not bound.independent:
            from ergmkit.estimation.monte_carlo import maximize_likelihood

            start = estimate.theta if init is None else start
            estimate = maximize_likelihood(problem, start, resources)
    return Fit(
        bound.model,
        net,
        estimate,
        method,
        seed,
        bound.coef_names,
        fixed,
        bound.is_offset,
        target=wanted,
    )
