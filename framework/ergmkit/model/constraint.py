"""Constraints, and the spaces of graphs that they describe."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate

from ergmkit.errors import PluginError
from ergmkit.model.definition import ALL_KINDS, Call, Definition, NetworkKind, P, Sum
from ergmkit.model.kernel import Kernel
from ergmkit.model.registry import CONSTRAINTS
from ergmkit.model.term import BoundTerm
from ergmkit.network.bounds import DegreeBounds
from ergmkit.network.dyads import DyadSet
from ergmkit.network.network import Network


@dataclass(frozen=True, eq=False)
class Space:
    """A set of graphs. Intersect spaces with `&`.

    Attributes:
        free: The dyads that may change (default: all). The others stay as the network has them.
        bounds: Limits on degrees. The engine's own moves connect whatever these allow.
        kernels: Vetoes and further moves.
        is_observation: The space restates what was observed, so it bounds the completions of the
            data and not the graphs that the survey could have produced.
        has_toggles: Some single tie may be added or dropped. If not, the engine spends its time on
            swaps and on the kernels' moves. It affects speed alone.
        objections: Each is shown the spaces that this one is intersected with, and raises a
            ModelError if the two cannot be sampled together.
        log_weights: Dyad-independent terms of one statistic, each with its coefficient, that give
            the log probability of the reports given the graph. They make the observation noisy:
            any dyad may then differ from what was reported.
    """

    free: DyadSet | None = None
    bounds: tuple[DegreeBounds, ...] = ()
    kernels: tuple[Kernel, ...] = ()
    is_observation: bool = False
    has_toggles: bool = True
    objections: tuple[Callable[[Space], None], ...] = ()
    log_weights: tuple[tuple[BoundTerm, float], ...] = ()

    @staticmethod
    def completions(net: Network) -> Space:
        """The graphs that agree with everything known about a network."""
        return Space(net.unknown, net.counts, is_observation=True)

    def free_dyads(self, net: Network) -> DyadSet:
        return net.dyads if self.free is None else self.free

    def __and__(self, other: Space) -> Space:
        for one, another in ((self, other), (other, self)):
            for objection in () if another.is_observation else one.objections:
                objection(another)
        if self.free is None or other.free is None:
            free = other.free if self.free is None else self.free
        else:
            free = self.free & other.free
        return Space(
            free,
            self.bounds + other.bounds,
            self.kernels + other.kernels,
            has_toggles=self.has_toggles and other.has_toggles,
            objections=self.objections + other.objections,
            log_weights=self.log_weights + other.log_weights,
        )


class Constraint(Call):
    """A constraint with its arguments. Join constraints with `+`."""

    def __add__(self, other: Constraint | Constraints) -> Constraints:
        return Constraints((self,)) + other

    def bind(self, net: Network) -> Space:
        space = self._apply(net)
        if not isinstance(space, Space):
            raise PluginError(f"{self!r} returned {space!r}. It must return a Space.")
        return space


class Constraints(Sum[Constraint]):
    member = Constraint


def define_constraint(
    name: str | None = None,
    *,
    networks: tuple[NetworkKind, ...] = ALL_KINDS,
    examples: tuple[str, ...] = (),
) -> Callable[[Callable[Concatenate[Network, P], Space]], Definition[P, Constraint]]:
    """Make a constraint of a function that takes a network and the constraint's arguments."""
    return lambda function: CONSTRAINTS.define(
        Definition(function, Constraint, name, networks, examples)
    )
