"""Nodes whose degree lies in a range."""

import math

import numpy as np

from ergmkit.plugin import Attribute, BoundTerm, Levels, ModelError, Network, define_term
from ergmkit_terms.arguments import WholeNumbers, distinct_numbers, whole_numbers
from ergmkit_terms.degrees import nodes_in_ranges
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


def _named_ranges(
    side: Side, from_: WholeNumbers, to: WholeNumbers
) -> dict[str, tuple[float, float]]:
    low, high = whole_numbers("from", from_), whole_numbers("to", to, 1, unbounded=True)
    if len({len(low), len(high), 1}) > 2:
        raise ModelError(
            "`from` and `to` must have the same length, unless one is a single number."
        )
    pairs = [(float(a), float(b)) for a, b in np.broadcast(low, high)]
    ranges = {
        f"{side.prefix}deg{a:.0f}{'+' if b == math.inf else f'to{b:.0f}'}": (a, b) for a, b in pairs
    }
    if any(a >= b for a, b in pairs) or len(ranges) < len(pairs):
        raise ModelError("Each `from` must be less than its `to`, and no range may be repeated.")
    return ranges


@define_term(
    networks=UNDIRECTED, examples=("degrange(c(0, 2), c(2, Inf))", 'degrange(0, 2, "team", TRUE)')
)
def degrange(
    net: Network,
    from_: WholeNumbers,
    to: WholeNumbers = math.inf,
    by: Attribute | None = None,
    homophily: bool = False,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each range, the nodes of degree at least `from` and less than `to`.

    The options are those of `degree`.

    Formula: Σ_i [from ≤ d_i < to]
    """
    return nodes_in_ranges(net, EITHER, _named_ranges(EITHER, from_, to), by, homophily, levels, na)


@define_term(
    networks=DIRECTED, examples=("idegrange(c(0, 2), c(2, Inf))", 'idegrange(0, 2, "team", TRUE)')
)
def idegrange(
    net: Network,
    from_: WholeNumbers,
    to: WholeNumbers = math.inf,
    by: Attribute | None = None,
    homophily: bool = False,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each range, the nodes of in-degree at least `from` and less than `to`.

    The options are those of `degree`.

    Formula: Σ_i [from ≤ in_i < to]
    """
    return nodes_in_ranges(
        net, RECEIVER, _named_ranges(RECEIVER, from_, to), by, homophily, levels, na
    )


@define_term(
    networks=DIRECTED, examples=("odegrange(c(0, 2), c(2, Inf))", 'odegrange(0, 2, "team", TRUE)')
)
def odegrange(
    net: Network,
    from_: WholeNumbers,
    to: WholeNumbers = math.inf,
    by: Attribute | None = None,
    homophily: bool = False,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each range, the nodes of out-degree at least `from` and less than `to`.

    The options are those of `degree`.

    Formula: Σ_i [from ≤ out_i < to]
    """
    return nodes_in_ranges(net, SENDER, _named_ranges(SENDER, from_, to), by, homophily, levels, na)


@define_term(
    networks=BIPARTITE,
    examples=("b1degrange(c(0, 2), c(2, Inf))", 'b1degrange(0, 2, "team", TRUE)'),
)
def b1degrange(
    net: Network,
    from_: WholeNumbers,
    to: WholeNumbers = math.inf,
    by: Attribute | None = None,
    homophily: bool = False,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each range, the first-mode nodes of degree at least `from` and less than `to`.

    The options are those of `degree`.

    Formula: Σ_i [from ≤ d_i < to]
    """
    return nodes_in_ranges(
        net, FIRST_MODE, _named_ranges(FIRST_MODE, from_, to), by, homophily, levels, na
    )


@define_term(
    networks=BIPARTITE,
    examples=("b2degrange(c(0, 2), c(2, Inf))", 'b2degrange(0, 2, "team", TRUE)'),
)
def b2degrange(
    net: Network,
    from_: WholeNumbers,
    to: WholeNumbers = math.inf,
    by: Attribute | None = None,
    homophily: bool = False,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each range, the second-mode nodes of degree at least `from` and less than `to`.

    The options are those of `degree`.

    Formula: Σ_j [from ≤ d_j < to]
    """
    return nodes_in_ranges(
        net, SECOND_MODE, _named_ranges(SECOND_MODE, from_, to), by, homophily, levels, na
    )


@define_term(networks=UNDIRECTED, examples=("concurrent", 'concurrent("team")'))
def concurrent(
    net: Network, by: Attribute | None = None, levels: Levels = None, *, na: object = None
) -> BoundTerm:
    """The number of nodes with two or more ties, for each level of `by`.

    Formula: Σ_i [d_i ≥ 2]
    """
    return nodes_in_ranges(net, EITHER, {"concurrent": (2, math.inf)}, by, False, levels, na)


@define_term(networks=BIPARTITE, examples=("b1concurrent", 'b1concurrent("team")'))
def b1concurrent(
    net: Network, by: Attribute | None = None, levels: Levels = None, *, na: object = None
) -> BoundTerm:
    """The number of first-mode nodes with two or more ties, for each level of `by`.

    Formula: Σ_i [d_i ≥ 2]
    """
    return nodes_in_ranges(net, FIRST_MODE, {"b1concurrent": (2, math.inf)}, by, False, levels, na)


@define_term(networks=BIPARTITE, examples=("b1mindegree(1:2)",))
def b1mindegree(net: Network, d: WholeNumbers) -> BoundTerm:
    """For each number in `d`, the first-mode nodes with at least that many ties.

    Formula: Σ_i [d_i ≥ d]
    """
    ranges = {f"b1mindeg{k:.0f}": (k, math.inf) for k in distinct_numbers("d", d)}
    return nodes_in_ranges(net, FIRST_MODE, ranges, by=None, homophily=False, levels=None, na=None)


@define_term(networks=BIPARTITE, examples=("b2concurrent", 'b2concurrent("team")'))
def b2concurrent(
    net: Network, by: Attribute | None = None, levels: Levels = None, *, na: object = None
) -> BoundTerm:
    """The number of second-mode nodes with two or more ties, for each level of `by`.

    Formula: Σ_j [d_j ≥ 2]
    """
    return nodes_in_ranges(net, SECOND_MODE, {"b2concurrent": (2, math.inf)}, by, False, levels, na)


@define_term(networks=BIPARTITE, examples=("b2mindegree(1:2)",))
def b2mindegree(net: Network, d: WholeNumbers) -> BoundTerm:
    """For each number in `d`, the second-mode nodes with at least that many ties.

    Formula: Σ_j [d_j ≥ d]
    """
    ranges = {f"b2mindeg{k:.0f}": (k, math.inf) for k in distinct_numbers("d", d)}
    return nodes_in_ranges(net, SECOND_MODE, ranges, by=None, homophily=False, levels=None, na=None)
