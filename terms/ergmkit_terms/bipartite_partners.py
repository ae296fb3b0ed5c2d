"""Shared partners of pairs within one mode of a bipartite network."""

import math
from dataclasses import replace

import numpy as np

from ergmkit.plugin import (
    Attribute,
    BoundTerm,
    Ints,
    Levels,
    ModelError,
    Network,
    categories,
    define_term,
    label,
    require_few_statistics,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.arguments import WholeNumbers, distinct_numbers, levels_or_keep, number
from ergmkit_terms.geometric import (
    CUTOFF,
    curved,
    fixed_if_given,
    fixed_value,
    gains,
    geometric_curve,
)
from ergmkit_terms.homophily import level_names
from ergmkit_terms.mixed_stars import level_stars
from ergmkit_terms.sides import BIPARTITE, FIRST_MODE, SECOND_MODE, Side
from ergmkit_terms.steps import Steps


def _by_levels(
    names: tuple[str, ...], side: Side, pair: Ints, partner: Ints, stat: Ints, steps: Steps
) -> BoundTerm:
    kernel = LIBRARY.kernel(
        "mode_partners",
        **steps.inputs(),
        ends=side.ends,
        n_partner_levels=stat.shape[1],
        pair_level=pair,
        partner_level=partner,
        first=stat,
    )
    return BoundTerm(names, kernel)


def _all_pairs(net: Network, side: Side, names: tuple[str, ...], steps: Steps) -> BoundTerm:
    alike = np.zeros(net.n, int)
    return _by_levels(names, side, alike, alike, np.zeros((1, 1), int), steps)


def _dsp(net: Network, side: Side, d: WholeNumbers) -> BoundTerm:
    wanted = distinct_numbers("d", d)
    names = tuple(f"{side.prefix}dsp{k:.0f}" for k in wanted)
    term = _all_pairs(net, side, names, Steps.of_ranges(wanted, wanted + 1, side.most_ties(net)))
    return replace(term, empty=(wanted == 0) * float(math.comb(int(side.nodes(net).sum()), 2)))


def _gwdsp(
    net: Network, side: Side, decay: float | None, fixed: bool | None, cutoff: int
) -> BoundTerm:
    stem, most = f"{side.prefix}dsp", side.most_ties(net)
    if (value := fixed_value("decay", decay, fixed)) is not None:
        steps = Steps.of_gains(gains(value, most))
        return _all_pairs(net, side, (f"gw{stem}.fixed.{label(value)}",), steps)
    return curved(
        stem,
        lambda names: _all_pairs(net, side, names, Steps.of_histogram(len(names))),
        most,
        cutoff,
        geometric_curve(f"gw{stem}", decay),
    )


def _nodematch(
    net: Network,
    side: Side,
    attr: Attribute,
    diff: bool,
    discounts: tuple[float, float],
    by: Attribute | None,
    levels: Levels,
    na: object,
) -> BoundTerm:
    alpha, beta = number("alpha", discounts[0], 0, 1), number("beta", discounts[1], 0, 1)
    if alpha < 1 and beta < 1:
        raise ModelError("`alpha` and `beta` exclude each other. Give one of them.")
    groups = categories(net, attr, levels, na, side.mode)
    stems = level_names(f"{side.prefix}nodematch", groups, diff)
    partner: Ints = np.zeros(net.n, int)
    endings = [""]
    if by is not None:
        kinds = categories(net, by, None, na, side.other_mode)
        partner, endings = kinds.codes, [f".{level}" for level in kinds.labels]
    require_few_statistics(len(stems) * len(endings))
    names = tuple(stem + ending for stem in stems for ending in endings)
    listed = np.arange(len(names)).reshape(len(stems), len(endings))
    stat = listed if diff else listed.repeat(len(groups.labels), axis=0)
    counts = np.arange(net.n + 2.0)
    if alpha < 1:
        steps = Steps.of_values(counts**alpha * (counts > 0))
        return _by_levels(names, side, groups.codes, partner, stat, steps)
    steps = Steps.of_values(counts * np.maximum(counts - 1, 0) ** beta * (counts > 1) / 2)
    centres = SECOND_MODE if side is FIRST_MODE else FIRST_MODE
    return level_stars(names, centres, partner, groups.codes, stat.T, steps)


@define_term(networks=BIPARTITE, examples=("b1dsp(0:2)",))
def b1dsp(net: Network, d: WholeNumbers) -> BoundTerm:
    """For each number in `d`, the pairs of first-mode nodes with that many shared partners.

    Formula: Σ_{u<v} [s_uv = d]
    """
    return _dsp(net, FIRST_MODE, d)


@define_term(
    networks=BIPARTITE, examples=("gwb1dsp(0.5)", "gwb1dsp(fixed=FALSE)"), implied=fixed_if_given
)
def gwb1dsp(
    net: Network, decay: float | None = None, fixed: bool | None = None, cutoff: int = CUTOFF
) -> BoundTerm:
    """Geometrically weighted shared partners of first-mode pairs, with the options of `gwesp`.

    Formula: Σ_{u<v} e^decay (1 − (1 − e^−decay)^s_uv)
    """
    return _gwdsp(net, FIRST_MODE, 0 if decay is None and fixed else decay, fixed, cutoff)


@define_term(
    networks=BIPARTITE,
    examples=(
        'b1nodematch("team", beta=0.5)',
        'b1nodematch("team", TRUE, alpha=0.5, byb2attr="team")',
    ),
)
def b1nodematch(
    net: Network,
    attr: Attribute,
    diff: bool = False,
    keep: Levels = None,
    alpha: float = 1,
    beta: float = 1,
    byb2attr: Attribute | None = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """The two-paths between first-mode nodes of the same level, for each level with `diff`.

    `alpha` below 1 discounts a pair's further partners. `beta` below 1 instead gives half the sum,
    over ties, of the number of such two-paths through the tie to the power `beta`. `byb2attr`
    splits the statistic by the level of the second-mode node in the middle.

    Formula: Σ_{u<v} [x_u = x_v] s_uv^alpha
    """
    levels = levels_or_keep(levels, keep)
    return _nodematch(net, FIRST_MODE, attr, diff, (alpha, beta), byb2attr, levels, na)


@define_term(networks=BIPARTITE, examples=("b2dsp(0:2)",))
def b2dsp(net: Network, d: WholeNumbers) -> BoundTerm:
    """For each number in `d`, the pairs of second-mode nodes with that many shared partners.

    Formula: Σ_{u<v} [s_uv = d]
    """
    return _dsp(net, SECOND_MODE, d)


@define_term(
    networks=BIPARTITE, examples=("gwb2dsp(0.5)", "gwb2dsp(fixed=FALSE)"), implied=fixed_if_given
)
def gwb2dsp(
    net: Network, decay: float | None = None, fixed: bool | None = None, cutoff: int = CUTOFF
) -> BoundTerm:
    """Geometrically weighted shared partners of second-mode pairs, with the options of `gwesp`.

    Formula: Σ_{u<v} e^decay (1 − (1 − e^−decay)^s_uv)
    """
    return _gwdsp(net, SECOND_MODE, 0 if decay is None and fixed else decay, fixed, cutoff)


@define_term(
    networks=BIPARTITE,
    examples=(
        'b2nodematch("team", beta=0.5)',
        'b2nodematch("team", TRUE, alpha=0.5, byb1attr="team")',
    ),
)
def b2nodematch(
    net: Network,
    attr: Attribute,
    diff: bool = False,
    keep: Levels = None,
    alpha: float = 1,
    beta: float = 1,
    byb1attr: Attribute | None = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """The two-paths between second-mode nodes of the same level, for each level with `diff`.

    `alpha` below 1 discounts a pair's further partners. `beta` below 1 instead gives half the sum,
    over ties, of the number of such two-paths through the tie to the power `beta`. `byb1attr`
    splits the statistic by the level of the first-mode node in the middle.

    Formula: Σ_{u<v} [x_u = x_v] s_uv^alpha
    """
    levels = levels_or_keep(levels, keep)
    return _nodematch(net, SECOND_MODE, attr, diff, (alpha, beta), byb1attr, levels, na)
