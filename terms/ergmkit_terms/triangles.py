"""Triangles, and ties that lie in them."""

from itertools import product

import numpy as np

from ergmkit.plugin import (
    Attribute,
    BoundTerm,
    Covariate,
    Levels,
    Network,
    categories,
    define_term,
    dyadic_covariate,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.covariates import covariate_term
from ergmkit_terms.homophily import level_names
from ergmkit_terms.shared_partners import pairs
from ergmkit_terms.sides import BOTH, DIRECTED, IN, OUT, UNDIRECTED
from ergmkit_terms.subgraphs import on_subgraph, optionally_within, within

# How a third node stands to the tail and to the head, in each triple that a tie may close.
_TRANSITIVE = [(OUT, IN), (OUT, OUT), (IN, IN)]
_CYCLIC = [(IN, OUT)]


def _triples(name: str, legs: list[tuple[int, int]]) -> BoundTerm:
    closed = [0] * 16
    for first, second in legs:
        for to_tail, to_head in product({first, BOTH}, {second, BOTH}):
            closed[4 * to_tail + to_head] += 1
    return BoundTerm((name,), LIBRARY.kernel("closed_triples", closed=closed).local())


def _triangles(net: Network, name: str) -> BoundTerm:
    return _triples(name, _TRANSITIVE + _CYCLIC if net.directed else [(BOTH, BOTH)])


@define_term(examples=("triangle", 'triangle("team", diff=TRUE)'))
def triangle(
    net: Network,
    attr: Attribute | None = None,
    diff: bool = False,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """The number of triangles; in a directed network, `ttriple` plus `ctriple`.

    With `attr`, the three nodes must have the same level, and `diff` counts each level apart.
    Models with this term are often degenerate: `gwesp` is the usual choice.

    Formula: Σ_{i<j<k} y_ij y_jk y_ik
    """
    return optionally_within(net, _triangles(net, "triangle"), attr, diff, levels, na)


@define_term(networks=DIRECTED, examples=("ttriple", 'ttriple("team")'))
def ttriple(
    net: Network,
    attr: Attribute | None = None,
    diff: bool = False,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """The number of transitive triples: i → j → k with i → k. The options are those of `triangle`.

    Formula: Σ_{i,j,k} y_ij y_jk y_ik
    """
    return optionally_within(net, _triples("ttriple", _TRANSITIVE), attr, diff, levels, na)


@define_term(networks=DIRECTED, examples=("ctriple", 'ctriple("team")'))
def ctriple(
    net: Network,
    attr: Attribute | None = None,
    diff: bool = False,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """The number of cycles i → j → k → i. The options are those of `triangle`.

    Formula: Σ_{i,j,k} y_ij y_jk y_ki / 3
    """
    return optionally_within(net, _triples("ctriple", _CYCLIC), attr, diff, levels, na)


@define_term(networks=("directed", "undirected"), examples=('localtriangle("near")',))
def localtriangle(
    net: Network, x: Covariate, *, na: object = None, x_name: str | None = None
) -> BoundTerm:
    """The triangles in which each pair of nodes is close, as a symmetric covariate marks them.

    Formula: Σ_{i<j<k} y_ij y_jk y_ik [x_ij x_jk x_ik ≠ 0]
    """
    near = dyadic_covariate(net, x, None, na, name=x_name, symmetric=True)
    return on_subgraph(_triangles(net, f"localtriangle.{near.name}"), covariate_term("", near))


@define_term(networks=UNDIRECTED, examples=("tripercent", 'tripercent("team", diff=TRUE)'))
def tripercent(
    net: Network,
    attr: Attribute | None = None,
    diff: bool = False,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """The percentage of connected triples of nodes that are triangles, or 0 if there are none.

    The options are those of `triangle`.

    Formula: 100 triangles / (2-stars − 2 triangles)
    """
    kernel = LIBRARY.kernel("triangle_percent", group=np.zeros(net.n, int))
    if attr is None or not diff:
        return optionally_within(net, BoundTerm(("tripercent",), kernel), attr, diff, levels, na)
    groups = categories(net, attr, levels, na)
    kernel = LIBRARY.kernel("triangle_percent", group=groups.codes)
    return within(BoundTerm(level_names("tripercent", groups, diff), kernel), groups)


@define_term(examples=("transitiveties", 'transitiveties("team")'))
def transitiveties(
    net: Network, attr: Attribute | None = None, levels: Levels = None, *, na: object = None
) -> BoundTerm:
    """The number of ties i → j for which some k has i → k → j.

    With `attr`, the three nodes must have the same level.

    Formula: Σ y_ij max_k (y_ik y_kj)
    """
    term = pairs(net, "esp", "OTP").term(("transitiveties",), weight=np.arange(2.0))
    return optionally_within(net, term, attr, False, levels, na)


@define_term(examples=("cyclicalties", 'cyclicalties("team")'))
def cyclicalties(
    net: Network, attr: Attribute | None = None, levels: Levels = None, *, na: object = None
) -> BoundTerm:
    """The number of ties i → j for which some k has j → k → i.

    With `attr`, the three nodes must have the same level.

    Formula: Σ y_ij max_k (y_jk y_ki)
    """
    term = pairs(net, "esp", "ITP").term(("cyclicalties",), weight=np.arange(2.0))
    return optionally_within(net, term, attr, False, levels, na)


@define_term(networks=DIRECTED, examples=("simmelianties",))
def simmelianties(net: Network) -> BoundTerm:
    """The number of ties that lie in a triad with all six ties.

    Formula: Σ m_ij max_k (m_ik m_kj), where m_ij = y_ij y_ji
    """
    return BoundTerm(("simmelianties",), LIBRARY.kernel("simmelian_ties").local())
