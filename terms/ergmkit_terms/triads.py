"""The triad census, and sums over its types."""

import math
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from ergmkit.plugin import (
    BoundTerm,
    Floats,
    Levels,
    ModelError,
    Network,
    as_array,
    define_term,
    listing,
    positions,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.sides import BOTH, DIRECTED, IN, OUT, UNDIRECTED
from ergmkit_terms.steps import Steps

# Mutual, asymmetric and null pairs; then Down, Up, Cyclic or Transitive (Davis and Leinhardt).
_TYPES = "003 012 102 021D 021U 021C 111D 111U 030T 030C 201 120D 120U 120C 210 300".split()  # noqa: SIM905
_UNDIRECTED_TYPES = ["003", "102", "201", "300"]


def _type_of(first: int, second: int, third: int) -> str:
    """The type of a triad, from the relations of its pairs (0, 1), (0, 2) and (1, 2)."""
    relations = {(0, 1): first, (0, 2): second, (1, 2): third}
    mutual = [pair for pair, way in relations.items() if way == BOTH]
    arcs = [p if way == OUT else p[::-1] for p, way in relations.items() if way in (OUT, IN)]
    code = f"{len(mutual)}{len(arcs)}{3 - len(mutual) - len(arcs)}"
    tails, heads = {tail for tail, _ in arcs}, {head for _, head in arcs}
    if code == "111":
        return code + ("D" if arcs[0][1] in mutual[0] else "U")
    if code == "030":
        return code + ("C" if len(tails) == 3 else "T")
    if len(arcs) == 2:
        return code + ("D" if len(tails) == 1 else "U" if len(heads) == 1 else "C")
    return code


@cache
def _type_gains(directed: bool) -> Floats:
    """For each row of the kernel's table, +1 for the type that a tie makes and −1 for the old."""
    gains = np.zeros((32, len(_TYPES)))
    for row in range(32):
        before, to_tail, to_head = IN * (row // 16), row // 4 % 4, row % 4
        for way, sign in ((before | (OUT if directed else BOTH), 1), (before, -1)):
            gains[row, _TYPES.index(_type_of(way, to_tail, to_head))] += sign
    return gains


def _census(net: Network, statistics: Mapping[str, Sequence[str]]) -> BoundTerm:
    """Each named statistic counts the triads of its listed types."""
    counted = np.zeros((len(_TYPES), len(statistics)))
    for k, types in enumerate(statistics.values()):
        for name in types:
            counted[_TYPES.index(name), k] = 1
    steps = Steps.of_gains(_type_gains(net.directed) @ counted)
    kernel = LIBRARY.kernel("triad_types", **steps.inputs())
    return BoundTerm(tuple(statistics), kernel, counted[0] * float(math.comb(net.n, 3)))


@define_term(examples=("triadcensus", "triadcensus(c(0, 2))"))
def triadcensus(net: Network, levels: Levels = None) -> BoundTerm:
    """The number of triads of each type but the empty one.

    Directed types are 003, 012, 102, 021D, 021U, 021C, 111D, 111U, 030T, 030C, 201, 120D, 120U,
    120C, 210 and 300; undirected ones are 0 to 3 ties. `levels` gives their names, or their
    numbers counted from 0.

    Formula: Σ_{i<j<k} [the triad {i, j, k} is of that type]
    """
    types = _TYPES if net.directed else _UNDIRECTED_TYPES
    labels = _TYPES if net.directed else ["0", "1", "2", "3"]
    if levels is None:
        levels = range(1, len(types))
    if (numbers := as_array(levels)).dtype.kind in "iuf":
        levels = numbers + 1 if set(numbers.ravel().tolist()) <= set(range(len(types))) else "none"
    picked = positions(levels, labels)
    if (picked < 0).any() or not len(picked):
        raise ModelError(
            f"`levels` must hold numbers from 0 to {len(types) - 1}, or some of the names "
            f"{listing(labels, 16)}."
        )
    return _census(net, {f"triadcensus.{labels[k]}": [types[k]] for k in picked.tolist()})


@define_term(examples=("balance",))
def balance(net: Network) -> BoundTerm:
    """The number of balanced triads: one mutual pair and nothing else, or three mutual pairs.

    Formula: triads of the types 102, 300
    """
    return _census(net, {"balance": ["102", "300"]})


@define_term(networks=DIRECTED, examples=("transitive",))
def transitive(net: Network) -> BoundTerm:
    """The number of transitive triads. `ttriple` counts triples instead.

    Formula: triads of the types 030T, 120D, 120U, 300
    """
    return _census(net, {"transitive": ["030T", "120D", "120U", "300"]})


@define_term(networks=DIRECTED, examples=("intransitive",))
def intransitive(net: Network) -> BoundTerm:
    """The number of triads with a two-path and no transitive triple.

    Formula: triads of the types 021C, 111D, 111U, 030C, 201
    """
    return _census(net, {"intransitive": ["021C", "111D", "111U", "030C", "201"]})


@define_term(networks=DIRECTED, examples=("simmelian",))
def simmelian(net: Network) -> BoundTerm:
    """The number of triads with all six ties.

    Formula: triads of the type 300
    """
    return _census(net, {"simmelian": ["300"]})


@define_term(networks=DIRECTED, examples=("nearsimmelian",))
def nearsimmelian(net: Network) -> BoundTerm:
    """The number of triads with five of their six ties.

    Formula: triads of the type 210
    """
    return _census(net, {"nearsimmelian": ["210"]})


@define_term(networks=UNDIRECTED, examples=("opentriad",))
def opentriad(net: Network) -> BoundTerm:
    """The number of triads with just two ties: 2-stars less three times the triangles.

    Formula: triads of the type 201
    """
    return _census(net, {"opentriad": ["201"]})
