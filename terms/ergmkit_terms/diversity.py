"""The variety among each node's neighbours."""

import numpy as np

from ergmkit.plugin import (
    Attribute,
    BoundTerm,
    Levels,
    ModelError,
    Network,
    categories,
    define_term,
    quantity,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.mixed_stars import level_stars
from ergmkit_terms.sides import (
    BIPARTITE,
    DIRECTED,
    EITHER,
    FIRST_MODE,
    RECEIVER,
    SECOND_MODE,
    SENDER,
    Side,
)
from ergmkit_terms.steps import Steps


def _range(net: Network, stem: str, side: Side, attr: Attribute, na: object) -> BoundTerm:
    if na == "level":
        raise ModelError('A range has no levels. Pass na="never" to leave such neighbours out.')
    x = quantity(net, attr, na, side.other_mode)
    kernel = LIBRARY.kernel("neighbor_range", ends=side.ends, x=x.values)
    return BoundTerm((f"{stem}.{x.name}",), kernel, closure=False)


def _distinct(
    net: Network, stem: str, side: Side, attr: Attribute, levels: Levels, na: object
) -> BoundTerm:
    groups = categories(net, attr, levels, na, side.other_mode)
    stat = np.zeros((1, len(groups.labels)), int)
    centres = np.zeros(net.n, int)
    names = (f"{stem}.{groups.name}",)
    return level_stars(names, side, centres, groups.codes, stat, Steps.of_gains([1, 0]))


@define_term(examples=('nodecovrange("score")',))
def nodecovrange(net: Network, attr: Attribute, *, na: object = None) -> BoundTerm:
    """The range of a numeric attribute among each node's neighbours, summed over nodes.

    In a directed network it is `nodeicovrange` plus `nodeocovrange`.

    Formula: Σ_i (max x_k − min x_k), over those neighbours k of i
    """
    return _range(net, "nodecovrange", EITHER, attr, na)


@define_term(examples=('nodefactordistinct("team")',))
def nodefactordistinct(
    net: Network, attr: Attribute, levels: Levels = True, *, na: object = None
) -> BoundTerm:
    """The number of levels found among each node's neighbours, summed over nodes.

    Formula: Σ_i |{x_k}|, over those neighbours k of i
    """
    return _distinct(net, "nodefactordistinct", EITHER, attr, levels, na)


@define_term(networks=DIRECTED, examples=('nodeicovrange("score")',))
def nodeicovrange(net: Network, attr: Attribute, *, na: object = None) -> BoundTerm:
    """The range of a numeric attribute among those who name each node, summed over nodes.

    Formula: Σ_i (max x_k − min x_k), over those neighbours k of i
    """
    return _range(net, "nodeicovrange", RECEIVER, attr, na)


@define_term(networks=DIRECTED, examples=('nodeifactordistinct("team")',))
def nodeifactordistinct(
    net: Network, attr: Attribute, levels: Levels = True, *, na: object = None
) -> BoundTerm:
    """The number of levels found among those who name each node, summed over nodes.

    Formula: Σ_i |{x_k}|, over those neighbours k of i
    """
    return _distinct(net, "nodeifactordistinct", RECEIVER, attr, levels, na)


@define_term(networks=DIRECTED, examples=('nodeocovrange("score")',))
def nodeocovrange(net: Network, attr: Attribute, *, na: object = None) -> BoundTerm:
    """The range of a numeric attribute among those whom each node names, summed over nodes.

    Formula: Σ_i (max x_k − min x_k), over those neighbours k of i
    """
    return _range(net, "nodeocovrange", SENDER, attr, na)


@define_term(networks=DIRECTED, examples=('nodeofactordistinct("team")',))
def nodeofactordistinct(
    net: Network, attr: Attribute, levels: Levels = True, *, na: object = None
) -> BoundTerm:
    """The number of levels found among those whom each node names, summed over nodes.

    Formula: Σ_i |{x_k}|, over those neighbours k of i
    """
    return _distinct(net, "nodeofactordistinct", SENDER, attr, levels, na)


@define_term(networks=BIPARTITE, examples=('b1covrange("score")',))
def b1covrange(net: Network, attr: Attribute, *, na: object = None) -> BoundTerm:
    """The range of a numeric attribute among each first-mode node's neighbours, summed over nodes.

    Formula: Σ_i (max x_k − min x_k), over those neighbours k of i
    """
    return _range(net, "b1covrange", FIRST_MODE, attr, na)


@define_term(networks=BIPARTITE, examples=('b1factordistinct("team")',))
def b1factordistinct(
    net: Network, attr: Attribute, levels: Levels = True, *, na: object = None
) -> BoundTerm:
    """The number of levels found among each first-mode node's neighbours, summed over nodes.

    Formula: Σ_i |{x_k}|, over those neighbours k of i
    """
    return _distinct(net, "b1factordistinct", FIRST_MODE, attr, levels, na)


@define_term(networks=BIPARTITE, examples=('b2covrange("score")',))
def b2covrange(net: Network, attr: Attribute, *, na: object = None) -> BoundTerm:
    """The range of a numeric attribute among each second-mode node's neighbours, summed over nodes.

    Formula: Σ_i (max x_k − min x_k), over those neighbours k of i
    """
    return _range(net, "b2covrange", SECOND_MODE, attr, na)


@define_term(networks=BIPARTITE, examples=('b2factordistinct("team")',))
def b2factordistinct(
    net: Network, attr: Attribute, levels: Levels = True, *, na: object = None
) -> BoundTerm:
    """The number of levels found among each second-mode node's neighbours, summed over nodes.

    Formula: Σ_i |{x_k}|, over those neighbours k of i
    """
    return _distinct(net, "b2factordistinct", SECOND_MODE, attr, levels, na)
