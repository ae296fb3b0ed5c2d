"""The rounds of sampling and climbing that lead to an estimate."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from ergmkit.arrays import Floats
from ergmkit.errors import DegeneracyError, EstimationError, LimitError, listing
from ergmkit.estimation.monte_carlo.chains import Chains
from ergmkit.estimation.monte_carlo.criteria import Verdict, judge
from ergmkit.estimation.monte_carlo.degeneracy import blame, escape, two_phases
from ergmkit.estimation.monte_carlo.reweighting import Surface, climb
from ergmkit.estimation.monte_carlo.steering import steer
from ergmkit.estimation.problem import Estimate, Problem, Resources, Sample
from ergmkit.sampling.autocorrelation import autocorrelation_times

MOST_STATISTICS = 2000
_STEERING_BLOCKS = (4, 24, 64)  # for the first attempt, and after each escape
_FIRST_SWEEPS, _MOST_GROWTH, _MOST_ROUNDS = 48, 4, 40
_FEWEST_SWEEPS = 16
_MOST_SWEEPS, _MOST_ROWS = 100_000, 10**7  # for one chain; the more generous applies
_MOST_EXTRA_FOR_ERRORS = 16
_LEAST_SHARE = 0.02
_TIMES_TO_SEE_A_CHANGE = 200
_SAME_COEFFICIENTS = 0.25  # standard deviations of the statistics


class _Escaped(Exception):
    def __init__(self, theta: Floats, gap: Floats) -> None:
        self.theta, self.gap = theta, gap


def maximize_likelihood(
    problem: Problem, start: Floats, resources: Resources, resume: Sample | None = None
) -> Estimate:
    """The maximum of the observed-data likelihood, from rough coefficients or an earlier sample.

    Raises DegeneracyError if chains at the best coefficients keep leaving the data behind.
    """
    if (width := len(problem.bound.stat_names)) > MOST_STATISTICS:
        raise LimitError(
            f"A Monte Carlo fit may have at most {MOST_STATISTICS:,} statistics, and this model "
            f"has {width:,}. Group the levels of its attributes, or use method='mple'."
        )
    chains = Chains(problem, start, resources, resume)
    theta, samples = start, [resume] if resume else []
    escapes: list[_Escaped] = []
    for blocks in _STEERING_BLOCKS:
        theta, sweeps = (theta, 0) if samples else steer(problem, chains, theta, blocks)
        try:
            ending = _refine(problem, chains, theta, max(_FIRST_SWEEPS, sweeps // 6), samples)
        except _Escaped as escaped:
            escapes.append(escaped)
            samples = []
            continue
        # Staying near the data was luck if a chain has left them at much the same coefficients.
        if all(ending[0].distance_to(escaped.theta) > _SAME_COEFFICIENTS for escaped in escapes):
            return _estimate(*ending)
        break
    raise DegeneracyError(
        "The model is degenerate for this network: at the coefficients that hold a chain near the "
        "data, free chains run off to graphs that are nothing like it. "
        + blame(problem, escapes[-1].theta, escapes[-1].gap)
    )


def _refine(
    problem: Problem, chains: Chains, theta: Floats, sweeps: int, samples: list[Sample]
) -> tuple[Surface, Verdict, str | None]:
    """Sample and climb until the promise holds. The text says why it does not."""
    budget = max(_MOST_SWEEPS, _MOST_ROWS // chains.free.sweep)
    burn, ratio, stop = (
        sweeps // 4,
        1.0,
        f"its estimate was still moving after {_MOST_ROUNDS} rounds",
    )
    for _ in range(_MOST_ROUNDS):
        sample = chains.sample(
            theta, sweeps, max(min(sweeps, _FIRST_SWEEPS), int(ratio * sweeps)), burn
        )
        budget -= (made := sample.free.shape[1] * sample.sweeps)
        in_time = made >= sweeps and chains.resources.seconds_left > 0
        if in_time:
            chains.free.require_movement()
            _check_phase(problem, chains, sample)
        surface, at_top = climb(problem, [*samples, sample])
        verdict = judge(surface)
        need = max(
            verdict.shortfall,
            min(verdict.information_shortfall, _MOST_EXTRA_FOR_ERRORS * verdict.shortfall),
        )
        if verdict.converged and need <= 1:
            return surface, verdict, None
        time = float(autocorrelation_times(sample.free).max()) * sample.sweeps
        if not in_time:
            stop = "its time ran out. Pass it as `init` to continue"
            break
        if surface.axes.is_still.any() and surface.free.worth > _TIMES_TO_SEE_A_CHANGE * time:
            raise EstimationError(
                f"{listing(_names(problem)[surface.axes.is_still])}: this statistic, or a "
                "combination of these, never changes in the chains. The constraints hold it "
                "constant, or its estimate is infinite. Remove a term, or fix it as an offset."
            )
        if budget <= 0:
            stop = f"its chains mix too slowly, one independent draw in {time:,.0f} sweeps"
            break

        kept = surface.free.shares >= _LEAST_SHARE
        samples = [old for old, keep in zip(surface.samples, kept, strict=True) if keep]
        ratio = _conditional_ratio(chains, surface, ratio)
        theta, burn = surface.theta, math.ceil(time) + 2
        if at_top:
            growth = np.clip(1.08 * need - 1, 0.15, _MOST_GROWTH)
            sweeps = math.ceil(growth * surface.free.worth)
        else:
            sweeps = max(sweeps, math.ceil(6 * time))
        sweeps = max(min(sweeps, budget), int(np.clip(8 * time, _FEWEST_SWEEPS, _FIRST_SWEEPS)))
        chains.resources.progress.expect(_rows_to_go(chains, surface, sweeps, need))
    return surface, verdict, None if verdict.converged else stop


def _names(problem: Problem) -> NDArray[np.str_]:
    return np.array(problem.bound.coef_names)[problem.estimated]


def _check_phase(problem: Problem, chains: Chains, sample: Sample) -> None:
    gap = escape(problem, sample)
    if gap is None and chains.have_run_away:
        gap = sample.free[:, -1].mean(axis=0) - sample.conditional.mean(axis=(0, 1))
    if gap is not None:
        raise _Escaped(sample.theta, gap)


def _conditional_ratio(chains: Chains, surface: Surface, ratio: float) -> float:
    """Conditional sweeps for each free one, so that both reduce the error equally for the cost."""
    if chains.conditional is None:
        return ratio
    variances = np.maximum(np.diag(surface.free.covariance), 1e-18)
    free, conditional = (
        np.max(np.diag(side.error) / variances) for side in (surface.free, surface.conditional)
    )
    cost = chains.conditional.sweep / chains.free.sweep
    return float(np.clip(np.sqrt(conditional * ratio / max(free, 1e-18) / cost), 0.1, 8))


def _rows_to_go(chains: Chains, surface: Surface, sweeps: int, need: float) -> float:
    return max(sweeps, min(need - 1, 100) * surface.free.worth) * sum(
        chain.plan.n_senders for chain in chains.all()
    )


def _estimate(surface: Surface, verdict: Verdict, stopped_because: str | None) -> Estimate:
    problem, axes = surface.problem, surface.axes
    sample = surface.samples[int(surface.free.shares.argmax())]
    names = _names(problem)
    notes = [f"It stopped because {stopped_because}."] if stopped_because else []
    if (valley := two_phases(problem, sample)) is not None:
        notes.append(
            "The fitted model has two phases, and the data lie between them, so it is close to "
            f"degenerate. {blame(problem, surface.theta, valley)}"
        )
    if not surface.active.all():
        notes.append(f"{listing(names[~surface.active])} is at its lower limit.")
    if verdict.information_shortfall > 4 and not stopped_because:
        flattest = axes.directions[:, axes.observed_share.argmin()]
        vague = names[np.abs(flattest * np.sqrt(np.diag(surface.free.covariance))).argmax()]
        notes.append(f"The known dyads say almost nothing about {vague}: its error is rough.")

    covariance = axes.inverse_information
    error = covariance @ (surface.free.error + surface.conditional.error) @ covariance
    return Estimate(
        surface.theta,
        covariance,
        error,
        verdict.t_ratios,
        verdict.tconv_max,
        verdict.converged,
        tuple(notes),
        sample,
    )
