"""Terms: unbound descriptions, and what they become on a particular network."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Concatenate

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.errors import PluginError
from ergmkit.model.definition import ALL_KINDS, Call, Definition, Implied, NetworkKind, P, Sum
from ergmkit.model.formula.syntax import INFIX
from ergmkit.model.kernel import Kernel
from ergmkit.model.registry import TERMS
from ergmkit.network.network import Network


@dataclass(frozen=True, eq=False)
class Curve:
    """Coefficients that map onto a term's statistics by `eta`, such as a weight and a decay.

    `jacobian` is statistics × coefficients. Estimation begins at `start`, and keeps each
    coefficient at or above `lower`.
    """

    names: tuple[str, ...]
    eta: Callable[[Floats], Floats]
    jacobian: Callable[[Floats], Floats]
    start: tuple[float, ...]
    lower: tuple[float, ...] | None = None


@dataclass(frozen=True, eq=False)
class BoundTerm:
    """A term's statistics on one set of nodes.

    Attributes:
        names: One for each statistic.
        kernel: Computes their change when a tie is added.
        empty: Their values on the graph without ties; zero by default.
        independent: The change never depends on other ties.
        node_types: For an independent term, codes such that the change depends on nothing but
            the codes of the two nodes. With few codes the engine looks changes up in a table.
        closure: The change may depend on shared neighbours, so the sampler should seek out
            nodes two steps away. It affects speed alone.
        by_position: The statistics are defined by the order of the nodes, so reordering the node
            table may change them.
        notable: A few (tail, head) pairs whose odds the term may raise far above the others', so
            the sampler should visit them often. It affects speed alone.
        favors_alike: Dyads whose nodes have the same `node_types` may have far higher odds. With
            too many codes for a table, the sampler then seeks them out. It affects speed alone.
        curve: The term's coefficients, if it has other than one for each statistic.
        offset: The user fixes the coefficients, and they are not estimated.
        recompute: The statistics of a whole network, against which `check_term` tests the kernel.
    """

    names: tuple[str, ...]
    kernel: Kernel
    empty: Floats | Sequence[float] | None = None
    independent: bool = False
    node_types: Ints | None = None
    closure: bool = True
    notable: Ints | None = None
    curve: Curve | None = None
    offset: bool = False
    recompute: Callable[[Network], Floats] | None = None
    by_position: bool = False
    favors_alike: bool = False

    @property
    def coef_names(self) -> tuple[str, ...]:
        return self.names if self.curve is None else self.curve.names


def empty_statistics(terms: Sequence[BoundTerm]) -> Floats:
    """The terms' statistics on the graph without ties."""
    values, first = np.zeros(sum([len(term.names) for term in terms])), 0
    for term in terms:
        if term.empty is not None:
            values[first : first + len(term.names)] = term.empty
        first += len(term.names)
    return values


class _Interacting:
    """`a @ b` is the formula's `a:b`, and `a * b` its `a*b`."""

    def __matmul__(self, other: Term | Terms) -> Term:
        return self._infix(":", other)

    def __mul__(self, other: Term | Terms) -> Term:
        return self._infix("*", other)

    def _infix(self, symbol: str, other: Term | Terms) -> Term:
        definition = TERMS[INFIX[symbol]]
        chained = isinstance(self, Term) and self.definition is definition
        earlier = self.args if isinstance(self, Term) and chained else (self,)
        term: Term = definition(*earlier, Terms() + other)
        return term


class Term(Call, _Interacting):
    """A term with its arguments. Join terms with `+`."""

    def __add__(self, other: Term | Terms) -> Terms:
        return Terms((self,)) + other

    def bind(self, net: Network) -> tuple[BoundTerm, ...]:
        result = self._apply(net)
        if isinstance(result, BoundTerm):
            return (result,)
        parts = tuple(result) if isinstance(result, Sequence) else (result,)
        if not all(isinstance(part, BoundTerm) for part in parts):
            raise PluginError(f"{self!r} returned {result!r}. It must return BoundTerm objects.")
        return parts


class Terms(Sum[Term], _Interacting):
    member = Term

    def bind(self, net: Network) -> tuple[BoundTerm, ...]:
        return tuple([part for term in self.calls for part in term.bind(net)])


def define_term(
    name: str | None = None,
    *,
    networks: tuple[NetworkKind, ...] = ALL_KINDS,
    examples: tuple[str, ...] = (),
    implied: Implied | None = None,
) -> Callable[
    [Callable[Concatenate[Network, P], BoundTerm | Sequence[BoundTerm]]], Definition[P, Term]
]:
    """Make a term of a function that takes a network and the term's arguments."""
    return lambda function: TERMS.define(
        Definition(function, Term, name, networks, examples, implied)
    )
