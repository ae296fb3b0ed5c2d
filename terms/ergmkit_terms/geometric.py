"""Geometric weights, with a fixed decay or one that is estimated."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ergmkit.plugin import BoundTerm, Curve, Floats, ModelError, require_few_statistics
from ergmkit_terms import LIBRARY
from ergmkit_terms.arguments import flag, number, whole_number

CUTOFF = 30
_START_DECAY = 0.5
_LARGEST_DECAY = 100.0  # beyond it, the weight of a count is the count, to the last digit
_TAIL_ERROR = 1e-10


def fixed_value(name: str, value: object, fixed: bool | None) -> float | None:
    """A parameter's value if it is fixed, as it is by default when one is given; else None."""
    if not (value is not None if fixed is None else flag("fixed", fixed)):
        return None
    if value is None:
        raise ModelError(f"A fixed `{name}` needs a value. Give one, or remove `fixed`.")
    return number(name, value, 0)


def fixed_if_given(arguments: Mapping[str, Any]) -> dict[str, bool]:
    """So that `gwesp(0.25)` equals `gwesp(0.25, fixed=True)`."""
    value = next(iter(arguments.values()))
    return {"fixed": value is not None} if arguments["fixed"] is None else {}


def gains(decay: float, most: int) -> Floats:
    """The weight gained as a count rises from 0, 1, ..., `most`, cut short once it vanishes."""
    ratio = -math.expm1(-decay)
    needed = 1 if ratio == 0 else most if ratio == 1 else math.ceil(-45 / math.log(ratio))
    powers = ratio ** np.arange(min(needed, most + 1) + 1.0)
    powers[-1] = 0
    return powers


def weights(decay: float, counts: Floats) -> tuple[Floats, Floats]:
    """e^decay (1 − (1 − e^−decay)^count) for counts from 1, and its derivative in the decay."""
    step = math.exp(-min(max(decay, 1e-12), _LARGEST_DECAY))
    log_ratio = math.log1p(-step)
    weight = -np.expm1(counts * log_ratio) / step
    return weight, weight - counts * np.exp((counts - 1) * log_ratio)


def geometric_curve(name: str, decay: object) -> Callable[[Floats], Curve]:
    start = _START_DECAY if decay is None else number("decay", decay, 0)
    return partial(scaled_curve, (name, f"{name}.decay"), weights, start, 0)


def scaled_curve(
    names: tuple[str, str],
    shape: Callable[[float, Floats], tuple[Floats, Floats]],
    start: float,
    lower: float,
    counts: Floats,
) -> Curve:
    """A coefficient times weights that `shape` gives, with their derivative, for a parameter."""

    def eta(theta: Floats) -> Floats:
        return float(theta[0]) * shape(theta[1], counts)[0]

    def jacobian(theta: Floats) -> Floats:
        weight, slope = shape(theta[1], counts)
        return np.column_stack([weight, theta[0] * slope])

    return Curve(names, eta, jacobian, (0, start), (-np.inf, lower))


def curved(
    stem: str,
    histogram: Callable[[tuple[str, ...]], BoundTerm],
    most: int,
    cutoff: object,
    curve: Callable[[Floats], Curve],
) -> BoundTerm:
    """A curved term over a count that can reach `most`; `histogram` counts 1, 2, ... by name.

    Counts up to the cutoff have a statistic each. Larger ones are neither dropped nor refused:
    a weight is a smooth function of the count's logarithm, so it is interpolated between a few
    Chebyshev knots, whose statistics collect each count's shares.
    """
    exact = min(whole_number("cutoff", cutoff, 1), max(most, 1))
    n_knots = _knots_needed(exact + 1, most)
    if most <= exact + n_knots:
        exact, n_knots = max(most, 1), 0
    require_few_statistics(exact + n_knots)
    counts = np.arange(1.0, exact + 1)
    names = tuple(f"{stem}#{k}" for k in range(1, exact + 1))
    if not n_knots:
        return replace(histogram(names), curve=curve(counts))
    angles = (np.arange(n_knots) + 0.5) * np.pi / n_knots
    log_knots = np.interp(-np.cos(angles), [-1, 1], np.log([exact + 1, most]))
    whole = histogram((stem,) * most)
    kernel = LIBRARY.kernel(
        "folded_histogram",
        histogram=whole,
        n_exact=exact,
        n_knots=n_knots,
        log_knot=log_knots,
        knot_weight=np.sin(angles) * (-1.0) ** np.arange(n_knots),
    )
    names += tuple(f"{stem}#tail{k}" for k in range(1, n_knots + 1))
    return replace(
        whole,
        names=names,
        kernel=kernel.local(whole.kernel.is_local),
        curve=curve(np.append(counts, np.exp(log_knots))),
    )


def _knots_needed(first: int, last: int) -> int:
    """As a function of log(count), a weight is bounded within π/2 of the real axis."""
    if last <= first:
        return 1
    return math.ceil(-math.log(_TAIL_ERROR) / math.asinh(math.pi / math.log(last / first))) + 2
