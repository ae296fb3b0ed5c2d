"""Degrees under geometric and other weights."""

import math
from functools import partial

import numpy as np

from ergmkit.plugin import (
    Attribute,
    BoundTerm,
    Floats,
    Levels,
    ModelError,
    Network,
    define_term,
    label,
)
from ergmkit_terms.arguments import number, without_attribute
from ergmkit_terms.degrees import degree_term, degree_term_by
from ergmkit_terms.geometric import (
    CUTOFF,
    curved,
    fixed_if_given,
    fixed_value,
    gains,
    geometric_curve,
    scaled_curve,
    weights,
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

_START_LAMBDA = 2.0


def _geometric(
    net: Network,
    side: Side,
    decay: float | None,
    fixed: bool | None,
    attr: Attribute | None,
    cutoff: int,
    levels: Levels,
    na: object,
) -> BoundTerm:
    most = side.most_ties(net)
    if attr is None:
        without_attribute("attr", levels=levels, na=na)
    if (value := fixed_value("decay", decay, fixed)) is not None:
        stem = f"gw{side.prefix}deg{'.fixed.' * (attr is None)}{label(value)}"
        steps = Steps.of_gains(gains(value, most))
        return degree_term_by(net, side, (stem,), steps, attr, levels, na, joint=".")
    if attr is not None:
        raise ModelError("The decay cannot be estimated with `attr`. Fix it, or remove `attr`.")
    stem = f"gw{side.prefix}degree"
    return curved(stem, partial(_histogram, net, side), most, cutoff, geometric_curve(stem, decay))


def _histogram(net: Network, side: Side, names: tuple[str, ...]) -> BoundTerm:
    return degree_term(net, side, names, Steps.of_histogram(len(names)))


def _alternating_weights(lambda_: float, counts: Floats) -> tuple[Floats, Floats]:
    """λ (count − the geometric weight at the decay log λ), and its derivative in λ."""
    weight, slope = weights(math.log(max(lambda_, 1)), counts)
    return lambda_ * (counts - weight), counts - weight - slope


def _power(net: Network, side: Side) -> BoundTerm:
    steps = Steps.of_values(np.arange(side.most_ties(net) + 2.0) ** 1.5)
    return degree_term(net, side, (f"{side.prefix}degree1.5",), steps)


@define_term(
    networks=UNDIRECTED,
    examples=("gwdegree(0.5)", 'gwdegree(0.5, attr="team")', "gwdegree()"),
    implied=fixed_if_given,
)
def gwdegree(
    net: Network,
    decay: float | None = None,
    fixed: bool | None = None,
    attr: Attribute | None = None,
    cutoff: int = CUTOFF,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """Geometrically weighted degrees. A positive coefficient spreads ties evenly over the nodes.

    A node's first tie adds 1, and each further one 1 − e^−decay times as much as the last.
    `gwdegree(0.5)` fixes the decay; `gwdegree()` and `fixed=FALSE` estimate it. With a fixed decay,
    `attr` gives each level its own statistic.

    Formula: Σ_i e^decay (1 − (1 − e^−decay)^d_i)
    """
    return _geometric(net, EITHER, decay, fixed, attr, cutoff, levels, na)


@define_term(
    networks=DIRECTED,
    examples=("gwidegree(0.5)", 'gwidegree(0.5, attr="team")', "gwidegree()"),
    implied=fixed_if_given,
)
def gwidegree(
    net: Network,
    decay: float | None = None,
    fixed: bool | None = None,
    attr: Attribute | None = None,
    cutoff: int = CUTOFF,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """Geometrically weighted in-degrees, with the options of `gwdegree`.

    Formula: Σ_i e^decay (1 − (1 − e^−decay)^in_i)
    """
    return _geometric(net, RECEIVER, decay, fixed, attr, cutoff, levels, na)


@define_term(
    networks=DIRECTED,
    examples=("gwodegree(0.5)", 'gwodegree(0.5, attr="team")', "gwodegree()"),
    implied=fixed_if_given,
)
def gwodegree(
    net: Network,
    decay: float | None = None,
    fixed: bool | None = None,
    attr: Attribute | None = None,
    cutoff: int = CUTOFF,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """Geometrically weighted out-degrees, with the options of `gwdegree`.

    Formula: Σ_i e^decay (1 − (1 − e^−decay)^out_i)
    """
    return _geometric(net, SENDER, decay, fixed, attr, cutoff, levels, na)


@define_term(
    networks=BIPARTITE,
    examples=("gwb1degree(0.5)", 'gwb1degree(0.5, attr="team")', "gwb1degree()"),
    implied=fixed_if_given,
)
def gwb1degree(
    net: Network,
    decay: float | None = None,
    fixed: bool | None = None,
    attr: Attribute | None = None,
    cutoff: int = CUTOFF,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """Geometrically weighted degrees of first-mode nodes, with the options of `gwdegree`.

    Formula: Σ_i e^decay (1 − (1 − e^−decay)^d_i)
    """
    return _geometric(net, FIRST_MODE, decay, fixed, attr, cutoff, levels, na)


@define_term(
    networks=BIPARTITE,
    examples=("gwb2degree(0.5)", 'gwb2degree(0.5, attr="team")', "gwb2degree()"),
    implied=fixed_if_given,
)
def gwb2degree(
    net: Network,
    decay: float | None = None,
    fixed: bool | None = None,
    attr: Attribute | None = None,
    cutoff: int = CUTOFF,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """Geometrically weighted degrees of second-mode nodes, with the options of `gwdegree`.

    Formula: Σ_j e^decay (1 − (1 − e^−decay)^d_j)
    """
    return _geometric(net, SECOND_MODE, decay, fixed, attr, cutoff, levels, na)


@define_term(
    networks=UNDIRECTED, examples=("altkstar(2)", "altkstar(fixed=FALSE)"), implied=fixed_if_given
)
def altkstar(net: Network, lambda_: float | None = None, fixed: bool | None = None) -> BoundTerm:
    """Alternating stars: 2-stars, less 3-stars over λ, plus 4-stars over λ², and so on.

    Beside `edges`, it gives the same models as `gwdegree(log(λ))`. `altkstar(2)` fixes λ;
    `altkstar()` and `fixed=FALSE` estimate it, at 1 or more.

    Formula: Σ_i λ² ((1 − 1/λ)^d_i − 1 + d_i / λ)
    """
    most = EITHER.most_ties(net)
    if (value := fixed_value("lambda", lambda_, fixed)) is None:
        start = _START_LAMBDA if lambda_ is None else number("lambda", lambda_, 1)
        names = ("altkstar", "altkstar.lambda")
        curve = partial(scaled_curve, names, _alternating_weights, start, 1)
        return curved("altkstar", partial(_histogram, net, EITHER), most, CUTOFF, curve)
    if value == 0:
        raise ModelError("`lambda` must be positive. The usual choice is 2.")
    with np.errstate(over="ignore"):
        steps = Steps.of_gains(value * (1 - (1 - 1 / value) ** np.arange(most + 1)))
    return degree_term(net, EITHER, (f"altkstar.{label(value)}",), steps)


@define_term(networks=UNDIRECTED, examples=("concurrentties", 'concurrentties("team")'))
def concurrentties(
    net: Network, by: Attribute | None = None, levels: Levels = None, *, na: object = None
) -> BoundTerm:
    """The ties that nodes have beyond their first, for each level of `by`.

    Formula: Σ_i max(d_i − 1, 0)
    """
    return degree_term_by(net, EITHER, ("concurrentties",), Steps.of_gains([0, 1]), by, levels, na)


@define_term("degree1.5", networks=UNDIRECTED, examples=("degree1.5",))
def degree1_5(net: Network) -> BoundTerm:
    """The sum of degrees to the power 3/2: centralisation, more gently than by 2-stars.

    Formula: Σ_i d_i^1.5
    """
    return _power(net, EITHER)


@define_term("idegree1.5", networks=DIRECTED, examples=("idegree1.5",))
def idegree1_5(net: Network) -> BoundTerm:
    """The sum of in-degrees to the power 3/2: centralisation, more gently than by 2-stars.

    Formula: Σ_i in_i^1.5
    """
    return _power(net, RECEIVER)


@define_term("odegree1.5", networks=DIRECTED, examples=("odegree1.5",))
def odegree1_5(net: Network) -> BoundTerm:
    """The sum of out-degrees to the power 3/2: centralisation, more gently than by 2-stars.

    Formula: Σ_i out_i^1.5
    """
    return _power(net, SENDER)
