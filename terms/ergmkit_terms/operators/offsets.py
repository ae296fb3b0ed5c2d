"""Terms whose coefficients are fixed."""

from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from ergmkit.plugin import (
    Bools,
    BoundTerm,
    Curve,
    Floats,
    ModelError,
    Network,
    TermsLike,
    define_term,
    listing,
)
from ergmkit_terms.operators.parts import Parts, bind_parts, curve_of, mixed, with_names
from ergmkit_terms.operators.weights import Weights


@define_term(examples=("offset(edges)", "offset(nodefactor('team', levels=TRUE), 1)"))
def offset(net: Network, term: TermsLike, which: Any = True) -> list[BoundTerm]:
    """Terms whose coefficients are given to `fit` and not estimated.

    `which` limits this to some coefficients, by position from 1, by name or by a logical vector.
    """
    parts = bind_parts(term, net)
    marks = _chosen(parts, which)
    return [run for part, own in zip(parts, marks, strict=True) for run in _runs(part, own)]


@define_term(examples=("Offset(~edges + nodefactor('team'), 0.5, 2)",))
def Offset(net: Network, formula: TermsLike, coef: Any, which: Any = True) -> list[BoundTerm]:
    """Terms with the coefficients chosen by `which` fixed at `coef`, and left out of the fit.

    `which` holds positions from 1, names or a logical vector. One `coef` serves for them all.
    """
    parts = bind_parts(formula, net)
    marks = _chosen(parts, which)
    positions = _positions([name for part in parts for name in part.coef_names], which)
    given = np.ravel(coef)
    if (
        given.dtype.kind not in "iuf"
        or np.isnan(given).any()
        or given.size not in (1, len(positions))
    ):
        raise ModelError(f"`coef` must be one number or {len(positions)}, not {coef!r}.")
    values = np.zeros(sum(map(len, marks)))
    values[positions] = given
    pieces = np.split(values, np.cumsum([len(own) for own in marks])[:-1])
    return [
        replace(part, curve=_holding(curve_of(part), own, piece)) if own.any() else part
        for part, own, piece in zip(parts, marks, pieces, strict=True)
    ]


def _positions(names: list[str], which: Any) -> list[int]:
    given, every = np.ravel(which), np.arange(len(names))
    if given.dtype == bool and 0 < given.size <= len(names):
        return list(every[np.resize(given, len(names))])
    if given.dtype.kind == "U" and set(given) <= set(names):
        return [names.index(name) for name in given]
    if given.dtype.kind in "iu" and np.isin(given, every + 1).all():
        return list(given - 1)
    if given.dtype.kind == "i" and np.isin(-given, every + 1).all():
        return list(np.delete(every, -given - 1))
    raise ModelError(
        f"`which` must choose among {listing(names)}: by name, by position from 1 or by a "
        "logical vector."
    )


def _chosen(parts: Parts, which: Any) -> list[Bools]:
    names = [name for part in parts for name in part.coef_names]
    marks = np.isin(np.arange(len(names)), _positions(names, which))
    return np.split(marks, np.cumsum([len(part.coef_names) for part in parts])[:-1])


def _runs(part: BoundTerm, marks: Bools) -> list[BoundTerm]:
    """A part cut into stretches that are wholly offsets or wholly not."""
    if part.offset or not marks.any():
        return [part]
    if marks.all():
        return [with_names(replace(part, offset=True), part.names, part.coef_names)]
    if part.curve is not None:
        raise ModelError(
            "offset() fixes all of a curved term's coefficients or none. To fix some, write "
            "Offset(formula, coef, which)."
        )
    runs = []
    for _, group in groupby(range(len(marks)), marks.__getitem__):
        own = list(group)
        selection = Weights.of_diagonal(np.ones(len(own)), len(marks), own[0])
        runs += _runs(mixed(part, selection, [part.names[k] for k in own]), marks[own])
    return runs


def _holding(curve: Curve, fixed: Bools, values: Floats) -> Curve:
    def whole(theta: Floats) -> Floats:
        full = values.copy()
        full[~fixed] = theta
        return full

    def free(items: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(item for item, held in zip(items, fixed, strict=True) if not held)

    if curve.lower is not None and (values < curve.lower)[fixed].any():
        raise ModelError(f"{listing(curve.names)} must be at least {listing(curve.lower)}.")
    return Curve(
        free(curve.names),
        lambda theta: curve.eta(whole(theta)),
        lambda theta: curve.jacobian(whole(theta))[:, ~fixed],
        free(curve.start),
        curve.lower and free(curve.lower),
    )
