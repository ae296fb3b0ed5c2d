"""Whether two fits saw the same data, in the same space of graphs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ergmkit.model.constraint import Space
from ergmkit.model.kernel import Kernel
from ergmkit.network.bounds import DegreeBounds
from ergmkit.network.dyads import DyadSet
from ergmkit.network.network import Network


def same_observations(first: Network, second: Network) -> bool:
    """The same nodes, ties, unknown dyads and counts. Attributes may differ."""
    return first is second or (
        first.directed == second.directed
        and first.ids.equals(second.ids)
        and np.array_equal(first.ties, second.ties)
        and _same_dyads(first.dyads, second.dyads)
        and same_space(Space.completions(first), Space.completions(second))
    )


def same_network(first: Network, second: Network) -> bool:
    mine, theirs = first.covariates, second.covariates
    return (
        same_observations(first, second)
        and first.nodes.equals(second.nodes)
        and mine.keys() == theirs.keys()
        and all(mine[k] is theirs[k] or np.array_equal(mine[k], theirs[k]) for k in mine)
    )


def same_space(first: Space, second: Space) -> bool:
    """Whether they are described alike, in any order."""
    return (
        _same_dyads(first.free, second.free)
        and _implied(first.bounds, second.bounds)
        and _implied(second.bounds, first.bounds)
        and len(first.kernels) == len(second.kernels)
        and all(any(_same_rule(a, b) for b in second.kernels) for a in first.kernels)
    )


def _implied(these: Sequence[DegreeBounds], by: Sequence[DegreeBounds]) -> bool:
    return all(any(_same_bounds(a, b) for b in by) for a in these)


def _same_bounds(first: DegreeBounds, second: DegreeBounds) -> bool:
    arrays = ((getattr(first, name), getattr(second, name)) for name in ("groups", "low", "high"))
    return (
        first.side == second.side
        and all(np.array_equal(*pair) for pair in arrays)
        and _same_dyads(first.scope, second.scope)
    )


def _same_rule(first: Kernel, second: Kernel) -> bool:
    """A veto's inputs may be anything that its constraint took from the data, so they count."""
    return first.address == second.address and all(
        np.array_equal(value, second.inputs.get(name))  # type: ignore[arg-type]
        for name, value in first.inputs.items()
    )


def _same_dyads(first: DyadSet | None, second: DyadSet | None) -> bool:
    if first is None or second is None or first is second:
        return first is second
    return first.n == second.n and not (first - second) and not (second - first)
