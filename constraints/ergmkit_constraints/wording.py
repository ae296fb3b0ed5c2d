"""What R's formulas may hold without restricting the graphs: hints, and pasted constraints."""

from functools import reduce
from typing import Any

from ergmkit.plugin import (
    ConstraintsLike,
    ModelError,
    Network,
    Space,
    as_constraints,
    define_constraint,
)


@define_constraint(examples=("I(~edges + bd(maxout=2, excess='allow'))",))
def I(net: Network, formula: ConstraintsLike) -> Space:  # noqa: E743
    """Constraints that were written elsewhere: a formula, strings, or constraint objects."""
    spaces = [constraint.bind(net) for constraint in as_constraints(formula)]
    if len(spaces) > 1 and any(space.is_observation for space in spaces):
        raise ModelError("`observed` plays another part than the rest. Write it outside I().")
    return reduce(Space.__and__, spaces) if spaces else Space()


@define_constraint(examples=("sparse",))
def sparse(net: Network) -> Space:
    """A hint to R's sampler. It does nothing, as proposals here always follow the model."""
    return Space()


@define_constraint(examples=("strat('team')",))
def strat(net: Network, attr: Any = None, pmat: Any = None, empirical: bool = False) -> Space:
    """A hint to R's sampler. It does nothing, as proposals here follow the model's own mixing."""
    return Space()


@define_constraint(examples=("triadic",))
def triadic(net: Network, triFocus: float = 0.25, type: str = "OTP") -> Space:
    """A hint to R's sampler. It does nothing, as the terms here ask for triadic proposals."""
    return Space()
