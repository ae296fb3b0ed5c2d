"""The terms of a projection, each a weight for every count of shared partners."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ergmkit.plugin import Floats, Formula, ModelError, label

Weights = list[tuple[str, Any]]  # a name, and a weight for each count


def _numbers(given: Any) -> list[float]:
    values = np.ravel(given)
    if not values.size or values.dtype.kind not in "iuf" or np.isnan(values).any():
        raise ModelError(f"Expected numbers, not {given!r}.")
    return list(values)


def _sum(counts: Floats, pow: float = 1) -> Weights:
    if min(_numbers(pow)) <= 0:
        raise ModelError("`pow` must be positive.")
    return [("sum" + label(power) * bool(power != 1), counts**power) for power in _numbers(pow)]


def _nonzero(counts: Floats) -> Weights:
    return [("nonzero", 1.0 * (counts > 0))]


def _threshold(name: str, compare: np.ufunc) -> Callable[..., Weights]:
    def weights(counts: Floats, threshold: Any = 0) -> Weights:
        return [(f"{name}.{label(x)}", 1.0 * compare(counts, x)) for x in _numbers(threshold)]

    return weights


def _equalto(counts: Floats, value: float = 0, tolerance: float = 0) -> Weights:
    value, tolerance = _numbers([value, tolerance])
    name = f"equalto.{label(value)}.pm.{label(tolerance)}"
    return [(name, 1.0 * (np.abs(counts - value) <= tolerance))]


def _ininterval(
    counts: Floats, lower: float = -np.inf, upper: float = np.inf, open: Any = (True, True)
) -> Weights:
    lower, upper = _numbers([lower, upper])
    left, right = (end in "()" for end in open) if isinstance(open, str) else np.resize(open, 2)
    inside = (counts > lower if left else counts >= lower) & (
        counts < upper if right else counts <= upper
    )
    ends = f"{'(' if left else '['}{label(lower)},{label(upper)}{')' if right else ']'}"
    return [(f"ininterval{ends}", 1.0 * inside)]


VALUED: dict[str, Callable[..., Weights]] = {
    "sum": _sum,
    "nonzero": _nonzero,
    "edges": _nonzero,
    "atleast": _threshold("atleast", np.greater_equal),
    "atmost": _threshold("atmost", np.less_equal),
    "greaterthan": _threshold("greaterthan", np.greater),
    "smallerthan": _threshold("smallerthan", np.less),
    "equalto": _equalto,
    "ininterval": _ininterval,
}


def weights_of(term: Formula, counts: Floats) -> Weights:
    """The weights of a call such as `atleast(2)`."""
    args, kwargs = term.arguments()
    if term.callee not in VALUED:
        raise ModelError(f"{term.label} is none of the valued terms {', '.join(VALUED)}.")
    try:
        return VALUED[term.callee](counts, *args, **kwargs)
    except (TypeError, ValueError) as error:
        raise ModelError(f"The arguments of {term.label} do not fit: {error}") from None
