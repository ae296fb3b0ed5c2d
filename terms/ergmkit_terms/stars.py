"""Stars: a centre and some of its neighbours."""

from ergmkit.plugin import Attribute, BoundTerm, Levels, Network, define_term
from ergmkit_terms.arguments import WholeNumbers, distinct_numbers
from ergmkit_terms.degrees import degree_term
from ergmkit_terms.sides import (
    BIPARTITE,
    DIRECTED,
    EITHER,
    FIRST_MODE,
    RECEIVER,
    SECOND_MODE,
    SENDER,
    UNDIRECTED,
    Side,
)
from ergmkit_terms.steps import Steps
from ergmkit_terms.subgraphs import optionally_within


def _stars(
    net: Network, side: Side, k: WholeNumbers, attr: Attribute | None, levels: Levels, na: object
) -> BoundTerm:
    sizes = distinct_numbers("k", k, 1)
    steps = Steps.of_subsets(sizes, side.most_ties(net))
    names = tuple(f"{side.prefix or 'k'}star{size:.0f}" for size in sizes.tolist())
    return optionally_within(net, degree_term(net, side, names, steps), attr, False, levels, na)


@define_term(networks=UNDIRECTED, examples=("kstar(2:3)", 'kstar(2, "team")'))
def kstar(
    net: Network,
    k: WholeNumbers,
    attr: Attribute | None = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each number in `k`, the ways to pick a node and k of its ties.

    With `attr`, all the nodes of a star must have the same level. `kstar(1)` is twice `edges`.

    Formula: Σ_i C(d_i, k)
    """
    return _stars(net, EITHER, k, attr, levels, na)


@define_term(networks=DIRECTED, examples=("istar(2:3)", 'istar(2, "team")'))
def istar(
    net: Network,
    k: WholeNumbers,
    attr: Attribute | None = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each number in `k`, the ways to pick a node and k ties that it receives.

    With `attr`, all the nodes of a star must have the same level.

    Formula: Σ_i C(in_i, k)
    """
    return _stars(net, RECEIVER, k, attr, levels, na)


@define_term(networks=DIRECTED, examples=("ostar(2:3)", 'ostar(2, "team")'))
def ostar(
    net: Network,
    k: WholeNumbers,
    attr: Attribute | None = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each number in `k`, the ways to pick a node and k ties that it sends.

    With `attr`, all the nodes of a star must have the same level.

    Formula: Σ_i C(out_i, k)
    """
    return _stars(net, SENDER, k, attr, levels, na)


@define_term(networks=BIPARTITE, examples=("b1star(2:3)", 'b1star(2, "team")'))
def b1star(
    net: Network,
    k: WholeNumbers,
    attr: Attribute | None = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each number in `k`, the ways to pick a first-mode node and k of its ties.

    With `attr`, all the nodes of a star must have the same level.

    Formula: Σ_i C(d_i, k)
    """
    return _stars(net, FIRST_MODE, k, attr, levels, na)


@define_term(networks=BIPARTITE, examples=("b2star(2:3)", 'b2star(2, "team")'))
def b2star(
    net: Network,
    k: WholeNumbers,
    attr: Attribute | None = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each number in `k`, the ways to pick a second-mode node and k of its ties.

    With `attr`, all the nodes of a star must have the same level.

    Formula: Σ_j C(d_j, k)
    """
    return _stars(net, SECOND_MODE, k, attr, levels, na)
