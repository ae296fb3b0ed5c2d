"""Differences in a numeric attribute between the ends of a tie."""

import math
from dataclasses import replace

import numpy as np

from ergmkit.plugin import (
    MISSING_LABEL,
    Attribute,
    BoundTerm,
    Floats,
    Levels,
    ModelError,
    Network,
    Quantity,
    define_term,
    label,
    quantity,
    require_few_levels,
    require_few_statistics,
    select,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.arguments import WholeNumbers, choice, levels_or_base, number
from ergmkit_terms.cells import table_term

_MOST_DIGITS = 150  # their squares must stay finite
_SIGN_ACTIONS = {"identity": (1, 1), "abs": (1, -1), "posonly": (1, 0), "negonly": (0, 1)}
_DIRECTIONS = {"t-h": 1, "tail-head": 1, "b1-b2": 1, "h-t": -1, "head-tail": -1, "b2-b1": -1}


def _difference(
    net: Network, name: str, x: Quantity, action: str, power: float = 1, below: float = 0
) -> BoundTerm:
    positive, negative = choice("sign_action", action, _SIGN_ACTIONS)
    if power * math.log10(2 * _largest(x.values, 0.5)) > _MOST_DIGITS:
        raise ModelError(f"Differences in {x.name!r} overflow at this power. Rescale it.")
    by_position = not net.directed and not net.is_bipartite and action != "abs"
    kernel = LIBRARY.kernel(
        "difference",
        x=x.values,
        positive=positive,
        negative=negative,
        power=power,
        below=below,
        by_position=by_position,
    )
    names, types = x.stat_names(name), None if by_position else x.types
    return BoundTerm(names, kernel, independent=True, node_types=types, by_position=by_position)


def _decimals(values: Floats) -> int:
    """The decimals that differences are good to: rounded to these, 0.3 − 0.1 equals 0.2."""
    return 14 - math.ceil(math.log10(_largest(values, 1e-200)))


def _largest(values: Floats, least: float) -> float:
    return float(np.fmax.reduce(np.abs(values), initial=least))


@define_term(examples=('absdiff("score")', 'absdiff("score", pow=2)'))
def absdiff(net: Network, attr: Attribute, pow: float = 1, *, na: object = None) -> BoundTerm:
    """The sum over ties of the absolute difference in an attribute, to the power `pow`.

    Formula: Σ y_ij |x_i − x_j|^pow
    """
    x, power = quantity(net, attr, na), number("pow", pow, 0)
    name = f"absdiff{'' if power == 1 else label(power)}.{x.name}"
    if power == 0:  # 0^0 is 1, so every tie with a known difference counts
        return _difference(net, name, x, "abs", below=np.inf)
    return _difference(net, name, x, "abs", power)


@define_term(examples=('absdiffcat("score", levels=1:3)',))
def absdiffcat(
    net: Network,
    attr: Attribute,
    base: WholeNumbers = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """For each nonzero absolute difference k between two nodes' values, the ties that span it.

    With `na="never"`, ties of nodes without a value fall in the baseline, beside those with no
    difference; `na="level"` gives them one statistic of their own.

    Formula: Σ y_ij [|x_i − x_j| = k]
    """
    if na == "mean":
        raise ModelError('na="mean" would add categories of its own. Pass na="level" or "median".')
    x = quantity(net, attr, na)
    values, codes = np.unique(x.values, return_inverse=True)
    require_few_levels(x.name, len(values))
    gaps = np.round(np.abs(np.subtract.outer(values, values)), _decimals(values))
    distinct = np.unique(gaps[gaps > 0])
    chosen = levels_or_base(levels, base, None)
    require_few_statistics(len(distinct) if chosen is True else 0)
    picked, labels = select(chosen, distinct.tolist())
    require_few_statistics(len(picked))
    place = np.full(len(distinct) + 1, -1)
    place[picked[picked >= 0]] = np.flatnonzero(picked >= 0)
    stat = np.where(gaps > 0, place[np.searchsorted(distinct, gaps)], -1)
    if x.own_level.any():
        stat[np.isnan(gaps)] = len(labels)
        labels = (*labels, MISSING_LABEL)
    return table_term([f"absdiff.{x.name}.{name}" for name in labels], codes, codes, stat)


@define_term(examples=('diff("score")', 'diff("score", pow=2, dir="h-t", sign.action="posonly")'))
def diff(
    net: Network,
    attr: Attribute,
    pow: float = 1,
    dir: str = "t-h",
    sign_action: str = "identity",
    *,
    na: object = None,
) -> BoundTerm:
    """The sum over ties of the signed difference in an attribute: tail less head, or "h-t".

    `sign_action` is "identity", "abs", "posonly" or "negonly"; the last two turn differences of
    the other sign into 0. `pow=0` takes the sign. The tail of an undirected tie is its node in
    the first mode, or else the one that comes first.

    Formula: Σ y_ij sign_action(x_i − x_j)^pow
    """
    x, power = quantity(net, attr, na), number("pow", pow, 0)
    if choice("sign_action", sign_action, _SIGN_ACTIONS)[1] > 0 and not power.is_integer():
        raise ModelError(f"Negative differences have no power {power:g}. Give a whole `pow`.")
    x = replace(x, values=x.values * choice("dir", dir, _DIRECTIONS))
    parts = {"identity": dir, "abs": "abs"}.get(sign_action, f"{sign_action}.{dir}")
    name = f"diff{'' if power == 1 else label(power)}.{parts}.{x.name}"
    return _difference(net, name, x, sign_action, power)


@define_term(examples=('smalldiff("score", 1)',))
def smalldiff(net: Network, attr: Attribute, cutoff: float, *, na: object = None) -> BoundTerm:
    """The number of ties whose ends differ in an attribute by less than `cutoff`.

    Formula: Σ y_ij [|x_i − x_j| < cutoff]
    """
    x, below = quantity(net, attr, na), number("cutoff", cutoff, 0)
    if below == 0:
        raise ModelError(
            "No difference is less than 0. Give a positive `cutoff`, or use nodematch."
        )
    rounding = min(0.5 * 10.0 ** -_decimals(x.values), below / 2)
    return _difference(net, f"smalldiff.{x.name}{label(below)}", x, "abs", below=below - rounding)
