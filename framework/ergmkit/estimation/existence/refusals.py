"""What to say when there is no estimate. Directions cover the estimated coefficients."""

from __future__ import annotations

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.errors import EstimationError, listing
from ergmkit.estimation.newton import Summit
from ergmkit.estimation.problem import Problem
from ergmkit.estimation.rows import Table


def _parts(
    problem: Problem, direction: Floats, scale: Floats, least: float = 1e-4
) -> dict[str, float]:
    """The coefficients that a direction involves, scaled so that the last moves by ±1."""
    sizes = np.abs(direction * scale)
    involved = sizes > least * sizes.max()
    weights = direction[involved] / abs(direction[involved][-1])
    return dict(zip(problem.names(problem.spread(involved * 1.0) > 0), weights, strict=True))


def _along(parts: dict[str, float]) -> str:
    steps = listing(f"{weight:+.3g}" for weight in parts.values())
    return f"({steps}) in ({listing(parts)})"


def collinear(
    problem: Problem, relation: Floats, scale: Floats, where: str = ""
) -> EstimationError:
    parts = _parts(problem, relation, scale)
    name, sign = parts.popitem()
    where = where or ("on the observed dyads" if problem.has_unknowns else "on this network")
    if problem.bound.model.constraints:
        where += ", under the constraints"
    if np.isinf(problem.fixed).any():
        where += f", with {listing(problem.names(np.isinf(problem.fixed)))} infinite"
    if not parts:
        return EstimationError(
            f"{name} is constant {where}, so its coefficient cannot be estimated. Remove the term, "
            "or leave out that level."
        )
    total = listing(f"{-sign * weight:+.4g} × {other}" for other, weight in parts.items())
    return EstimationError(
        f"The terms are collinear {where}: {name} is a linear combination of {listing(parts)} "
        f"({total}), so their coefficients cannot be told apart. Remove one of them, or leave out "
        "a level."
    )


def combination(problem: Problem, direction: Floats, scale: Floats) -> EstimationError:
    return EstimationError(
        "There is no finite estimate: the likelihood rises without end along "
        f"{_along(_parts(problem, direction, scale))}, because that combination of the statistics "
        "is as large as it can be. Remove one of these terms, merge levels or choose another base "
        "level, or use method='penalized-mple', which is always finite."
    )


def unreachable(problem: Problem, gap: Floats, scale: Floats) -> EstimationError:
    names = listing(_parts(problem, gap / scale**2, scale, 0.05))
    return EstimationError(
        f"No graphs average to these targets. Check those of {names} against each other, the "
        "number of nodes and the constraints."
    )


def flat(problem: Problem, direction: Floats, scale: Floats) -> str:
    return (
        f"The likelihood is all but flat along {_along(_parts(problem, direction, scale, 0.05))}: "
        "the estimate is infinite that way, or the known dyads do not determine it. Remove one of "
        "these terms."
    )


def no_top(problem: Problem, summit: Summit, table: Table, function: str) -> str:
    if summit.onward is None:
        return f"Newton's method found no maximum of the {function}. Try another `init`."
    parts = _parts(problem, summit.onward, table.scale(problem.jacobian(summit.theta)))
    remedy = "Use method='penalized-mple' or 'mle'"
    if set(parts) & set(problem.names(problem.is_shape)):
        remedy = "Fix the decay"
    return (
        f"The {function} is separated: it rises without end along {_along(parts)}, so these "
        f"coefficients have no finite estimate and their values mean nothing. {remedy}."
    )


def infinity_notes(problem: Problem) -> list[str]:
    notes = []
    for value, extreme in ((-np.inf, "smallest"), (np.inf, "largest")):
        if names := problem.names((problem.fixed == value) & ~problem.bound.is_offset):
            notes.append(
                f"The estimate is {value:+} for {listing(names)}: the statistic has the {extreme} "
                "value that it can take, so no finite coefficient fits as well. The model keeps it "
                "there, and the other coefficients are estimated given that."
            )
    return notes
