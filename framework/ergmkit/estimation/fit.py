"""Fitting a model to a network: the arguments, and what is made of the estimate."""

from __future__ import annotations

import math
import time
import warnings
from numbers import Real
from typing import Any, Literal, Protocol, TypedDict, Unpack, get_args, runtime_checkable

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.authoring.preflight import check_custom_terms
from ergmkit.errors import DataError, ErgmWarning, ModelError, listing
from ergmkit.estimation.estimators import WarmStart, by_method
from ergmkit.estimation.existence.refusals import infinity_notes
from ergmkit.estimation.problem import Problem, Resources
from ergmkit.estimation.result import Fit
from ergmkit.estimation.rows import observed_dyads
from ergmkit.estimation.sameness import same_network
from ergmkit.model.binding import BoundModel, Coefficients, bind, in_order
from ergmkit.model.model import Model, ModelLike, as_model
from ergmkit.network.network import Network
from ergmkit.sampling.options import Seed, recorded_seed, seed_sequence, worker_count
from ergmkit.sampling.progress import progress_bar
from ergmkit.sampling.threads import serial_algebra

Method = Literal["mle", "mple", "penalized-mple", "robbins-monro"]


class Options(TypedDict, total=False):
    method: str
    seed: Seed
    workers: int | None
    init: Coefficients | Fit | None
    offset: Coefficients | None
    target: Coefficients | None
    errors: Literal["naive", "sandwich"] | None
    time_limit: float | None
    progress: bool | None


@runtime_checkable
class Estimable(Protocol):
    """Data that know which estimator suits them, such as a sampled network."""

    def estimate(self, model: Model, **options: Any) -> Fit: ...


def fit(model: ModelLike, net: Network | Estimable, **options: Any) -> Fit:
    """Estimate a model's coefficients from a network, which may have unknown dyads, or a sample.

    It warns if the fit has not converged or a coefficient is infinite.

    Args:
        model: Terms and constraints, as a `Model` or a formula.
        net: A `Network`, or a sample from `ergmkit.designs`.
        method: "mle" (the default; exact where it can be), "mple", "penalized-mple" or
            "robbins-monro".
        seed: Fixes the result, whatever `workers` is.
        workers: Threads; by default, all cores.
        init: Coefficients to start from, or an earlier fit. One of the same model and data is
            continued, and another lends the coefficients that have the same names.
        offset: The values of the model's `offset()` coefficients, in order or by name. They may
            be infinite.
        target: Statistics to match in place of the network's, in order or by name.
        errors: For a pseudo-likelihood, "naive" (the default) or "sandwich" standard errors.
        time_limit: Seconds of simulation, after which the best estimate so far is returned.
        progress: Show a bar; by default, for slow runs that someone is watching.

    Raises:
        EstimationError: The terms are collinear, or the estimate is infinite along a combination.
        DegeneracyError: The model cannot produce graphs like the data.
    """
    if not isinstance(net, Network) and isinstance(net, Estimable):
        result = net.estimate(as_model(model), **options)
    else:
        result = fit_quietly(model, net, **options)
    if not result.converged:
        warnings.warn(" ".join(["The fit did not converge.", *result.notes]), ErgmWarning, 2)
    elif np.isinf(result.fixed[~result.is_offset]).any():
        warnings.warn(" ".join(result.notes), ErgmWarning, 2)
    return result


def fit_quietly(model: ModelLike, net: Network, **options: Unpack[Options]) -> Fit:
    """`fit` without its warnings, for callers that read `converged` and `notes` themselves."""
    method, deadline = _method(options), _deadline(options.get("time_limit"))
    seed, workers = recorded_seed(options.get("seed")), worker_count(options.get("workers"))
    bound = bind(model, net)
    check_custom_terms(bound)
    problem = _problem(bound, options.get("offset"), options.get("target"))
    warm = _warm_start(problem, options.get("init"))
    with serial_algebra(), progress_bar("Fitting", None, options.get("progress")) as bar:
        resources = Resources(seed_sequence(seed), workers, deadline, bar)
        found = by_method(problem, warm, resources, method, options.get("errors") == "sandwich")
    return Fit(
        model=bound.model,
        net=net,
        estimate=found.estimate.noting(*infinity_notes(found.problem)),
        method=method,
        seed=seed,
        names=bound.coef_names,
        fixed=found.problem.fixed,
        is_offset=bound.is_offset,
        exact=found.exact,
        errors=found.errors,
        target=problem.target,
        start_ties=found.problem.start_ties,
        pseudo_loglik=found.pseudo_loglik,
    )


def _method(options: Options) -> str:
    if odd := [name for name in options if name not in Options.__annotations__]:
        raise ModelError(
            f"`fit` has no option {listing(odd)}. It takes {listing(Options.__annotations__)}."
        )
    given, errors = options.get("method", "mle"), options.get("errors")
    if (method := str(given).lower().replace("penalised", "penalized")) not in get_args(Method):
        raise ModelError(f"`method` must be one of {listing(get_args(Method))}, not {given!r}.")
    if errors not in (None, "naive", "sandwich"):
        raise ModelError(f"`errors` must be 'naive' or 'sandwich', not {errors!r}.")
    if errors is not None and not method.endswith("mple"):
        raise ModelError("`errors` is for pseudo-likelihoods. Drop it, or use method='mple'.")
    if options.get("target") is not None and method.endswith("mple"):
        raise ModelError("A pseudo-likelihood needs ties, not `target`. Use method='mle'.")
    return method


def _deadline(time_limit: object) -> float:
    if time_limit is None:
        return math.inf
    if not isinstance(time_limit, Real) or not float(time_limit) >= 0:
        raise ModelError(f"`time_limit` must be a number of seconds, not {time_limit!r}.")
    return time.monotonic() + float(time_limit)


def _problem(
    bound: BoundModel, offset: Coefficients | None, target: Coefficients | None
) -> Problem:
    wanted = None
    if target is not None:
        wanted = in_order(target, bound.stat_names, "target statistics")
        if np.isinf(wanted).any():
            raise ModelError("The target statistics must be finite.")
    if not bound.design.free_dyads(bound.net):
        raise DataError(
            "No dyad is free to vary, so there is nothing to fit. Loosen the model's constraints, "
            "and check that the network has two nodes or more."
        )
    if target is None and not observed_dyads(bound):
        raise DataError(
            "Every dyad is unknown, so there is nothing to fit. Check `nonrespondents` and "
            "`missing`."
        )
    return Problem(bound, _offsets(bound, offset), wanted)


def _offsets(bound: BoundModel, offset: Coefficients | None) -> Floats:
    fixed = np.full(len(bound.coef_names), np.nan)
    names = tuple(np.array(bound.coef_names)[bound.is_offset].tolist())
    if offset is None and names:
        raise ModelError(f"Give the coefficients of {listing(names)} as `offset=`.")
    if offset is not None and not names:
        raise ModelError("`offset` was given, but no term is marked. Write offset(term) for it.")
    if offset is not None:
        fixed[bound.is_offset] = in_order(offset, names, "offset coefficients")
    return fixed


def _warm_start(problem: Problem, init: Coefficients | Fit | None) -> WarmStart | None:
    bound = problem.bound
    if not isinstance(init, Fit):
        return None if init is None else WarmStart(bound.coefficients(init))
    known = dict(zip(init.names, init.estimate.theta, strict=True))
    if not known.keys() & set(bound.coef_names):
        return None
    # The lent coefficients suit a model in which the new terms have no effect.
    lent = [
        known.get(name, own) for name, own in zip(bound.coef_names, problem.origin, strict=True)
    ]
    theta = init.estimate.theta if init.names == bound.coef_names else np.array(lent)
    same_target = (init.target is None) == (problem.target is None)
    continues = same_target and init.model == bound.model and same_network(init.net, bound.net)
    if continues and problem.target is not None:
        continues = np.array_equal(problem.target, init.target)  # type: ignore[arg-type]
    return WarmStart(theta, init.sample if continues else None)
