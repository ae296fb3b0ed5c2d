"""Multiple imputation from a fitted model."""

from __future__ import annotations

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats
from ergmkit.errors import EstimationError, ModelError
from ergmkit.estimation.problem import Estimate, Problem
from ergmkit.estimation.result import Fit
from ergmkit.imputation.completions import Completions
from ergmkit.imputation.result import Imputation
from ergmkit.sampling.options import Seed, recorded_seed, seed_sequence, whole_number, worker_count
from ergmkit.sampling.progress import progress_bar
from ergmkit.sampling.threads import serial_algebra


def impute(
    fit: Fit,
    draws: int = 100,
    *,
    seed: Seed = None,
    workers: int | None = None,
    fix_coef: bool = False,
    allow_unconverged: bool = False,
    progress: bool | None = None,
) -> Imputation:
    """Fill in the unknown dyads of the fitted network, `draws` times and nearly independently.

    Args:
        fit: From `ergmkit.fit`.
        draws: How many complete networks.
        seed: Fixes the result, whatever `workers` is.
        workers: Threads; by default, all cores.
        fix_coef: Draw every network at the estimate. By default each has its own coefficients,
            from N(estimate, covariance), without which pooled intervals are too narrow.
        allow_unconverged: Impute from a fit that did not converge.
        progress: Show a bar; by default, for slow runs that someone is watching.
    """
    if not isinstance(fit, Fit):
        raise ModelError(f"`impute` needs the result of `ergmkit.fit`, not {type(fit).__name__}.")
    if fit.target is not None:
        raise ModelError(
            "This fit matched target statistics, not a network's ties, so it has no unknown dyads "
            "to impute. Draw whole networks with `fit.simulate()`."
        )
    draws, threads = whole_number(draws, "draws", 1), worker_count(workers)
    if not allow_unconverged:
        require_converged(fit, "The fit")
    problem, net, seed = fit.problem(), fit.net, recorded_seed(seed)
    of_coefficients, of_chains = seed_sequence(seed).spawn(2)
    spread = None if fix_coef else fit.estimate.covariance + fit.estimate.mc_covariance
    with serial_algebra(), progress_bar("Imputing", draws, progress) as bar:
        thetas = coefficient_draws(problem, fit.estimate.theta, spread, draws, of_coefficients)
        completions = Completions(problem.bound, of_chains, threads)
        completions.settle(fit.estimate.theta)
        ties, mixing = completions.mixed_draws(thetas, bar=bar)
    has_unknowns = net.unknown.row_sizes() > 0
    return Imputation(
        net,
        net.ties,
        tuple(ties),
        fit.model,
        pd.DataFrame(thetas, columns=list(fit.names)),
        pd.Series(mixing.autocorrelations, net.ids, name="autocorrelation")[has_unknowns],
        completions.sweeps,
        seed,
    )


def require_converged(fit: Fit | Estimate, which: str) -> None:
    if not fit.converged:
        remedy = "Continue it with `init=`, change the model, or pass allow_unconverged=True."
        raise EstimationError(" ".join([f"{which} did not converge.", *fit.notes, remedy]))


def coefficient_draws(
    problem: Problem,
    theta: Floats,
    covariance: Floats | None,
    draws: int,
    seed: np.random.SeedSequence,
) -> Floats:
    """Draws × coefficients. Offsets and infinite ones stay, and none falls below its bound."""
    thetas = np.tile(theta, (draws, 1))
    if covariance is None or not covariance.size:
        return thetas
    if not np.isfinite(covariance).all():
        raise EstimationError(
            "The fit has no finite standard errors, so its coefficients cannot be drawn. Simplify "
            "the model, or pass fix_coef=True to impute at the estimate."
        )
    values, vectors = np.linalg.eigh(covariance)
    root = (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T
    noise = np.random.default_rng(seed).standard_normal((draws, len(root))) @ root
    return np.array([problem.moved(theta, step) for step in noise])
