"""Main effects: what each end of a tie adds by its own attributes."""

import numpy as np

from ergmkit.plugin import (
    Attribute,
    BoundTerm,
    Categories,
    Levels,
    Network,
    Quantity,
    categories,
    define_term,
    quantities,
    require_few_statistics,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.arguments import DROP_FIRST, WholeNumbers, levels_or_base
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


def level_counts(stem: str, side: Side, groups: Categories) -> BoundTerm:
    """For each level, the number of tie ends at its members."""
    require_few_statistics(len(groups.labels))
    kernel = LIBRARY.kernel(
        "node_sums",
        ends=side.ends,
        start=groups.starts,
        stat=groups.level,
        value=np.ones(len(groups.level)),
    )
    names = tuple(stem + name for name in groups.labels)
    return BoundTerm(names, kernel, independent=True, node_types=groups.types)


def _sum_of(name: str, side: Side, x: Quantity) -> BoundTerm:
    values = np.where(np.isnan(x.values), x.own_level, x.values)
    kernel = LIBRARY.kernel(
        "node_sums",
        ends=side.ends,
        start=np.arange(len(values) + 1),
        stat=x.own_level,
        value=values,
    )
    return BoundTerm(x.stat_names(name), kernel, independent=True, node_types=x.types)


def _cov(net: Network, stem: str, side: Side, attr: Attribute, na: object) -> list[BoundTerm]:
    return [_sum_of(f"{stem}.{x.name}", side, x) for x in quantities(net, attr, na, side.mode)]


def _factor(
    net: Network, stem: str, side: Side, attr: Attribute, levels: Levels, na: object
) -> BoundTerm:
    groups = categories(net, attr, levels, na, side.mode)
    return level_counts(f"{stem}.{groups.name}.", side, groups)


@define_term(examples=('nodecov("score")',))
def nodecov(net: Network, attr: Attribute, *, na: object = None) -> list[BoundTerm]:
    """The sum over ties of a numeric attribute at both ends, for each one named.

    Formula: Σ y_ij (x_i + x_j)
    """
    return _cov(net, "nodecov", EITHER, attr, na)


@define_term(examples=('nodefactor("team")',))
def nodefactor(
    net: Network,
    attr: Attribute,
    base: WholeNumbers = 1,
    levels: Levels = DROP_FIRST,
    *,
    na: object = None,
) -> BoundTerm:
    """For each level k but the first, the number of tie ends at its members.

    Formula: Σ y_ij ([x_i = k] + [x_j = k])
    """
    return _factor(net, "nodefactor", EITHER, attr, levels_or_base(levels, base), na)


@define_term(networks=DIRECTED, examples=('nodeicov("score")',))
def nodeicov(net: Network, attr: Attribute, *, na: object = None) -> list[BoundTerm]:
    """The sum over ties of a numeric attribute at the receiver, for each one named.

    Formula: Σ y_ij x_j
    """
    return _cov(net, "nodeicov", RECEIVER, attr, na)


@define_term(networks=DIRECTED, examples=('nodeifactor("team")',))
def nodeifactor(
    net: Network,
    attr: Attribute,
    base: WholeNumbers = 1,
    levels: Levels = DROP_FIRST,
    *,
    na: object = None,
) -> BoundTerm:
    """For each level k but the first, the number of ties that its members receive.

    Formula: Σ y_ij [x_j = k]
    """
    return _factor(net, "nodeifactor", RECEIVER, attr, levels_or_base(levels, base), na)


@define_term(networks=DIRECTED, examples=('nodeocov("score")',))
def nodeocov(net: Network, attr: Attribute, *, na: object = None) -> list[BoundTerm]:
    """The sum over ties of a numeric attribute at the sender, for each one named.

    Formula: Σ y_ij x_i
    """
    return _cov(net, "nodeocov", SENDER, attr, na)


@define_term(networks=DIRECTED, examples=('nodeofactor("team")',))
def nodeofactor(
    net: Network,
    attr: Attribute,
    base: WholeNumbers = 1,
    levels: Levels = DROP_FIRST,
    *,
    na: object = None,
) -> BoundTerm:
    """For each level k but the first, the number of ties that its members send.

    Formula: Σ y_ij [x_i = k]
    """
    return _factor(net, "nodeofactor", SENDER, attr, levels_or_base(levels, base), na)


@define_term(networks=BIPARTITE, examples=('b1cov("score")',))
def b1cov(net: Network, attr: Attribute, *, na: object = None) -> list[BoundTerm]:
    """The sum over ties of a numeric attribute at the first-mode end, for each one named.

    Formula: Σ y_ij x_i
    """
    return _cov(net, "b1cov", FIRST_MODE, attr, na)


@define_term(networks=BIPARTITE, examples=('b1factor("team")',))
def b1factor(
    net: Network,
    attr: Attribute,
    base: WholeNumbers = 1,
    levels: Levels = DROP_FIRST,
    *,
    na: object = None,
) -> BoundTerm:
    """For each level k but the first, the number of ties of its first-mode members.

    Formula: Σ y_ij [x_i = k]
    """
    return _factor(net, "b1factor", FIRST_MODE, attr, levels_or_base(levels, base), na)


@define_term(networks=BIPARTITE, examples=('b2cov("score")',))
def b2cov(net: Network, attr: Attribute, *, na: object = None) -> list[BoundTerm]:
    """The sum over ties of a numeric attribute at the second-mode end, for each one named.

    Formula: Σ y_ij x_j
    """
    return _cov(net, "b2cov", SECOND_MODE, attr, na)


@define_term(networks=BIPARTITE, examples=('b2factor("team")',))
def b2factor(
    net: Network,
    attr: Attribute,
    base: WholeNumbers = 1,
    levels: Levels = DROP_FIRST,
    *,
    na: object = None,
) -> BoundTerm:
    """For each level k but the first, the number of ties of its second-mode members.

    Formula: Σ y_ij [x_j = k]
    """
    return _factor(net, "b2factor", SECOND_MODE, attr, levels_or_base(levels, base), na)
