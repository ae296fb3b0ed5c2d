"""Sums, products, logarithms and exponentials of statistics."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ergmkit.plugin import (
    AsIs,
    BoundTerm,
    Floats,
    Formula,
    ModelError,
    Network,
    Term,
    Terms,
    TermsLike,
    define_term,
    listing,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.operators.parts import (
    Parts,
    bare_name,
    bind_parts,
    empty_values,
    joined,
    joint_curve,
    mapped_recompute,
    mixed,
    prefixed,
    with_names,
)
from ergmkit_terms.operators.weights import Weights

_LOG, _EXP, _PRODUCT = range(3)


def _function_of(
    part: BoundTerm, function: Callable[[Floats], Floats], code: int, **inputs: object
) -> BoundTerm:
    with np.errstate(all="ignore"):
        empty = function(empty_values(part))
    if not np.isfinite(empty).all():
        raise ModelError("It is not a finite number on the empty graph. Change the terms inside.")
    inputs = {"log0": 0, "start": [], "stat": [], "power": []} | inputs
    return replace(
        part,
        kernel=LIBRARY.kernel(
            "function_of_term", inner=part, empty=empty_values(part), function=code, **inputs
        ),
        empty=empty,
        independent=False,
        node_types=None,
        closure=part.closure and not part.independent,
        recompute=mapped_recompute(part, function),
    )


@define_term(examples=("Log(~edges + gwdsp(0.5), log0=-3)",))
def Log(net: Network, formula: TermsLike, log0: float = -(2.0**26)) -> list[BoundTerm]:
    """The natural logarithm of each statistic, with `log0` standing for the logarithm of zero."""
    if not isinstance(log0, int | float) or not np.isfinite(log0):
        raise ModelError(f"`log0` must be a finite number, not {log0!r}.")

    def log(values: Floats) -> Floats:
        return np.log(values, out=np.full(len(values), float(log0)), where=values != 0)

    parts = bind_parts(formula, net)
    return [prefixed(_function_of(part, log, _LOG, log0=log0), "Log") for part in parts]


@define_term(examples=("Exp(~density)",))
def Exp(net: Network, formula: TermsLike) -> list[BoundTerm]:
    """The exponential of each statistic."""
    return [prefixed(_function_of(part, np.exp, _EXP), "Exp") for part in bind_parts(formula, net)]


@define_term(
    examples=(
        "Sum(c(2 ~ edges, -1 ~ gwdsp(0.5)), 'contrast')",
        "Sum('mean' ~ nodefactor('team'), 'pooled')",
    )
)
def Sum(net: Network, formulas: Any, label: Any) -> BoundTerm:
    """The statistics of several formulas, added element by element.

    A formula's left side weights its statistics: a number, one for each, a matrix that multiplies
    them, "sum" or "mean". In Python, write `(weights, terms)` for such a formula. `label` is one
    name (numbered if need be), one for each statistic, or a function of the formulas' names.
    """
    groups, weights = _weighted(net, formulas, ("sum", "mean"))
    inner = joined([part for parts in groups for part in parts])
    return _finished(mixed(inner, weights, [""] * weights.shape[0]), groups, weights, "Sum", label)


@define_term(examples=("Prod(c(~edges, 0.5 ~ gwdsp(0.5)), 'product')",))
def Prod(net: Network, formulas: Any, label: Any) -> BoundTerm:
    """The statistics of several formulas, multiplied element by element.

    A formula's left side gives powers of its statistics: a number, one for each, a matrix, "prod"
    or "geomean". The other conventions are those of `Sum`.
    """
    groups, powers = _weighted(net, formulas, ("prod", "geomean"))
    inner = joined([part for parts in groups for part in parts])
    start, stat, power = powers.by_row()
    product = _function_of(inner, powers.products, _PRODUCT, start=start, stat=stat, power=power)
    return _finished(product, groups, powers, "Prod", label)


def _weighted(net: Network, formulas: Any, presets: tuple[str, str]) -> tuple[list[Parts], Weights]:
    """Each formula's parts, and the weights from all of their statistics to the results."""
    several = isinstance(formulas, list | tuple) and not _is_pair(formulas, presets)
    groups: list[Parts] = []
    blocks = []
    for item in formulas if several else [formulas]:
        weights, terms = item if _is_pair(item, presets) else (1, item)
        terms = Formula(terms) if isinstance(terms, str) else terms
        if isinstance(terms, Formula) and terms.lhs is not None:
            weights = terms.lhs.evaluate()
        groups.append(bind_parts(terms, net))
        blocks.append(_matrix(weights, sum(len(part.names) for part in groups[-1]), presets))
    if len(sizes := {block.shape[0] for block in blocks}) != 1:
        raise ModelError(
            f"The formulas must each give as many statistics, but give {listing(sizes) or 'none'}. "
            f"Reduce one to a single statistic by writing '{presets[0]}' ~ terms."
        )
    return groups, Weights.side_by_side(blocks)


def _is_pair(item: Any, presets: tuple[str, str]) -> bool:
    if not isinstance(item, list | tuple) or len(item) != 2:
        return False
    if isinstance(item[0], str):
        return item[0] in presets
    first = item[0][-1] if isinstance(item[0], list | tuple) and item[0] else item[0]
    return not isinstance(first, str | Formula | Term | Terms)


def _matrix(weights: Any, size: int, presets: tuple[str, str]) -> Weights:
    if isinstance(weights, str) and weights in presets:
        weights = np.full((1, size), 1 if weights == presets[0] else 1 / size)
    given = np.asarray(weights)
    if given.dtype.kind in "biuf" and np.isfinite(given).all():
        if given.ndim == 2 and given.shape[1] == size:
            return Weights.of_matrix(given.astype(float))
        if given.ndim < 2 and given.size in (1, size):
            return Weights.of_diagonal(np.zeros(size) + given, size)
    raise ModelError(
        f"A formula of {size} statistics takes as its left side one number, {size}, a matrix with "
        f"{size} columns, {presets[0]!r} or {presets[1]!r}."
    )


def _finished(
    result: BoundTerm, groups: list[Parts], weights: Weights, operator: str, label: Any
) -> BoundTerm:
    """Name the result. As in R, it takes the first formula's curve, if that has one."""
    first, size = groups[0], weights.shape[0]
    offsets = {part.offset for parts in groups for part in parts}
    only_scaled = len(groups) == 1 and weights.shape[1] == size
    if True in offsets and not (only_scaled and offsets == {True}):
        raise ModelError("An offset cannot be combined with other terms. Put offset() outside.")
    curve = joint_curve(first) if any(part.curve for part in first) else None
    if curve is not None and sum(len(part.names) for part in first) != size:
        raise ModelError("A curved term cannot be reduced to fewer statistics. Fix its decay.")
    if curve is None and any(part.curve for parts in groups for part in parts):
        raise ModelError("Only the first formula's curve is used. Put the curved one first.")
    stat_names = [[bare_name(p, name) for p in parts for name in p.names] for parts in groups]
    names = _names(operator, label, size, stat_names)
    coef_names = _names(operator, label, len(curve.names), [curve.names]) if curve else names
    return with_names(replace(result, curve=curve, offset=True in offsets), names, coef_names)


def _names(operator: str, label: Any, size: int, inner: Sequence[Sequence[str]]) -> list[str]:
    given = label.value if isinstance(label, AsIs) else label(inner) if callable(label) else label
    names = [str(name) for name in np.ravel(given)]
    if len(names) == 1 < size:
        names = [f"{names[0]}{k}" for k in range(1, size + 1)]
    if len(names) != size:
        raise ModelError(f"`label` must be one name or {size}, but holds {len(names)}.")
    return names if isinstance(label, AsIs) else [f"{operator}~{name}" for name in names]
