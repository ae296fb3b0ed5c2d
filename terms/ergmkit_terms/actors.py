"""A statistic for each node."""

from dataclasses import replace

import numpy as np

from ergmkit.plugin import (
    Attribute,
    BoundTerm,
    Categories,
    Levels,
    ModelError,
    Network,
    as_array,
    define_term,
    positions,
)
from ergmkit_terms.activity import level_counts
from ergmkit_terms.arguments import DROP_FIRST, WholeNumbers, levels_or_base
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
from ergmkit_terms.subgraphs import optionally_within


def _own_ties(net: Network, stem: str, side: Side, nodes: Levels) -> BoundTerm:
    """As in R, nodes are numbered from 1 in names and in `I(...)`. Text gives their ids."""
    members = np.flatnonzero(side.nodes(net))
    by_id = as_array(nodes).dtype.kind == "U"
    picked = positions(nodes, (net.ids[members] if by_id else members + 1).tolist())
    if (picked < 0).any():
        raise ModelError(f"`nodes` names a node that is not among these {len(members):,}.")
    chosen = members[picked]
    order = np.argsort(chosen)
    labels = tuple(str(node + 1) for node in chosen.tolist())
    singletons = Categories("", labels, chosen[order], order, np.zeros(net.n, bool))
    return replace(level_counts(stem, side, singletons), by_position=True)


@define_term(networks=DIRECTED, examples=("sender", "sender(nodes=c(1, 3))"))
def sender(net: Network, base: WholeNumbers = 1, nodes: Levels = DROP_FIRST) -> BoundTerm:
    """The out-degree of each node but the first.

    Statistics are named by position in the node table, from 1. `nodes` selects by position, or by
    id if given as text.

    Formula: out_i, for each i
    """
    return _own_ties(net, "sender", SENDER, levels_or_base(nodes, base))


@define_term(networks=DIRECTED, examples=("receiver",))
def receiver(net: Network, base: WholeNumbers = 1, nodes: Levels = DROP_FIRST) -> BoundTerm:
    """The in-degree of each node but the first. `nodes` is as for `sender`.

    Formula: in_i, for each i
    """
    return _own_ties(net, "receiver", RECEIVER, levels_or_base(nodes, base))


@define_term(networks=UNDIRECTED, examples=("sociality", 'sociality("team")'))
def sociality(
    net: Network,
    attr: Attribute | None = None,
    base: WholeNumbers = 1,
    levels: Levels = None,
    nodes: Levels = DROP_FIRST,
    *,
    na: object = None,
) -> BoundTerm:
    """The degree of each node but the first; with `attr`, its ties within its own level.

    `nodes` is as for `sender`.

    Formula: d_i, for each i
    """
    term = _own_ties(net, "sociality", EITHER, levels_or_base(nodes, base))
    return optionally_within(net, term, attr, False, levels, na)


@define_term(networks=BIPARTITE, examples=("b1sociality",))
def b1sociality(net: Network, nodes: Levels = DROP_FIRST) -> BoundTerm:
    """The degree of each first-mode node but the first. Positions in `nodes` are within the mode.

    Formula: d_i, for each i
    """
    return _own_ties(net, "b1sociality", FIRST_MODE, nodes)


@define_term(networks=BIPARTITE, examples=("b2sociality",))
def b2sociality(net: Network, nodes: Levels = DROP_FIRST) -> BoundTerm:
    """The degree of each second-mode node but the first. Positions in `nodes` are within the mode.

    Formula: d_j, for each j
    """
    return _own_ties(net, "b2sociality", SECOND_MODE, nodes)
