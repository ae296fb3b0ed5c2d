"""The degree distribution, degree by degree."""

import numpy as np

from ergmkit.plugin import (
    Attribute,
    BoundTerm,
    Categories,
    Floats,
    Levels,
    ModelError,
    Network,
    categories,
    define_term,
    require_few_statistics,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.arguments import (
    WholeNumbers,
    distinct_numbers,
    flag,
    without_attribute,
)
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
from ergmkit_terms.subgraphs import within


def degree_term(
    net: Network,
    side: Side,
    names: tuple[str, ...],
    steps: Steps,
    groups: Categories | None = None,
    at_zero: Floats | None = None,
) -> BoundTerm:
    """The sum over nodes of a function of degree, with a set of statistics for each of `groups`."""
    counted, empty = side.nodes(net), None
    if groups is None:
        first = counted.astype(np.int32) - 1
        if at_zero is not None:
            empty = at_zero * np.count_nonzero(counted)
    else:
        codes, n_groups = np.where(counted, groups.codes, -1), len(groups.labels)
        first = codes * max(len(names) // max(n_groups, 1), 1)  # negative for no statistics
        if at_zero is not None:
            empty = (np.bincount(codes + 1, minlength=n_groups + 1)[1:, None] * at_zero).ravel()
    kernel = LIBRARY.kernel("weighted_degree", **steps.inputs(), ends=side.ends, first=first)
    return BoundTerm(names, kernel, empty, closure=False)


def degree_term_by(
    net: Network,
    side: Side,
    stems: tuple[str, ...],
    steps: Steps,
    by: Attribute | None,
    levels: Levels,
    na: object,
    *,
    joint: str = "",
    at_zero: Floats | None = None,
) -> BoundTerm:
    """As `degree_term`, split by an optional attribute. R puts a `joint` before the level."""
    if by is None:
        without_attribute("by", levels=levels, na=na)
        return degree_term(net, side, stems, steps, None, at_zero)
    groups = categories(net, by, levels, na, side.mode)
    require_few_statistics(len(stems) * len(groups.labels))
    names = tuple(f"{s}.{groups.name}{joint}{level}" for level in groups.labels for s in stems)
    return degree_term(net, side, names, steps, groups, at_zero)


def nodes_in_ranges(
    net: Network,
    side: Side,
    ranges: dict[str, tuple[float, float]],
    by: Attribute | None,
    homophily: bool,
    levels: Levels,
    na: object,
    joint: str = "",
) -> BoundTerm:
    """Count the nodes with low ≤ degree < high, for each named range."""
    low, high = np.array(list(ranges.values()), float).T
    steps, at_zero = Steps.of_ranges(low, high, side.most_ties(net)), (low == 0) * 1.0
    if not flag("homophily", homophily):
        stems = tuple(ranges)
        return degree_term_by(net, side, stems, steps, by, levels, na, joint=joint, at_zero=at_zero)
    if by is None:
        raise ModelError("`homophily` needs an attribute. Give `by` too, or remove it.")
    groups = categories(net, by, levels, na)
    names = tuple(f"{stem}.homophily.{groups.name}" for stem in ranges)
    return within(degree_term(net, side, names, steps, groups.pooled(), at_zero), groups)


def _degree(
    net: Network,
    side: Side,
    d: WholeNumbers,
    by: Attribute | None,
    homophily: bool,
    levels: Levels,
    na: object,
) -> BoundTerm:
    stem = side.prefix + ("degree" if by is None else "deg")
    ranges = {f"{stem}{k:.0f}": (k, k + 1) for k in distinct_numbers("d", d).tolist()}
    return nodes_in_ranges(net, side, ranges, by, homophily, levels, na, joint=".")


@define_term(
    networks=UNDIRECTED,
    examples=("degree(0:2)", 'degree(1:2, by="team")', 'degree(0:1, "team", homophily=TRUE)'),
)
def degree(
    net: Network,
    d: WholeNumbers,
    by: Attribute | None = None,
    homophily: bool = False,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each number in `d`, the nodes of that degree.

    `by` gives each level of an attribute its own counts. With `homophily`, there is one set of
    counts, and a degree includes only the ties within a level.

    Formula: Σ_i [d_i = d]
    """
    return _degree(net, EITHER, d, by, homophily, levels, na)


@define_term(
    networks=DIRECTED,
    examples=("idegree(0:2)", 'idegree(1:2, by="team")', 'idegree(0:1, "team", homophily=TRUE)'),
)
def idegree(
    net: Network,
    d: WholeNumbers,
    by: Attribute | None = None,
    homophily: bool = False,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each number in `d`, the nodes of that in-degree.

    The options are those of `degree`.

    Formula: Σ_i [in_i = d]
    """
    return _degree(net, RECEIVER, d, by, homophily, levels, na)


@define_term(
    networks=DIRECTED,
    examples=("odegree(0:2)", 'odegree(1:2, by="team")', 'odegree(0:1, "team", homophily=TRUE)'),
)
def odegree(
    net: Network,
    d: WholeNumbers,
    by: Attribute | None = None,
    homophily: bool = False,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each number in `d`, the nodes of that out-degree.

    The options are those of `degree`.

    Formula: Σ_i [out_i = d]
    """
    return _degree(net, SENDER, d, by, homophily, levels, na)


@define_term(networks=BIPARTITE, examples=("b1degree(0:2)", 'b1degree(1:2, by="team")'))
def b1degree(
    net: Network,
    d: WholeNumbers,
    by: Attribute | None = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each number in `d`, the first-mode nodes of that degree.

    `by` gives each level of an attribute its own counts.

    Formula: Σ_i [d_i = d]
    """
    return _degree(net, FIRST_MODE, d, by, False, levels, na)


@define_term(networks=BIPARTITE, examples=("b2degree(0:2)", 'b2degree(1:2, by="team")'))
def b2degree(
    net: Network,
    d: WholeNumbers,
    by: Attribute | None = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each number in `d`, the second-mode nodes of that degree.

    `by` gives each level of an attribute its own counts.

    Formula: Σ_j [d_j = d]
    """
    return _degree(net, SECOND_MODE, d, by, False, levels, na)
