"""What operators do to the bound terms inside them: rename, join, mix and select them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ergmkit.plugin import (
    BoundTerm,
    Curve,
    Floats,
    Ints,
    ModelError,
    Network,
    TermsLike,
    as_terms,
    joint_ranks,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.operators.weights import Weights

Parts = Sequence[BoundTerm]


def bind_parts(formula: TermsLike, net: Network) -> tuple[BoundTerm, ...]:
    parts = as_terms(formula).bind(net)
    if not any(part.names for part in parts):
        raise ModelError("The formula inside has no statistics. Give it a term.")
    return parts


def bare_name(part: BoundTerm, name: str) -> str:
    return name.removeprefix("offset(").removesuffix(")") if part.offset else name


def with_names(part: BoundTerm, names: Sequence[str], coef_names: Sequence[str]) -> BoundTerm:
    """An offset's mark stays outermost."""
    pattern = "offset({})" if part.offset else "{}"
    curve = part.curve and replace(part.curve, names=tuple(map(pattern.format, coef_names)))
    return replace(part, names=tuple(map(pattern.format, names)), curve=curve)


def renamed(part: BoundTerm, rename: Callable[[str], str]) -> BoundTerm:
    names = [rename(bare_name(part, name)) for name in part.names]
    own = part.curve.names if part.curve else ()
    return with_names(part, names, [rename(bare_name(part, name)) for name in own])


def prefixed(part: BoundTerm, operator: str) -> BoundTerm:
    return renamed(part, lambda name: f"{operator}~{name}")


def empty_values(part: BoundTerm) -> Floats:
    return np.zeros(len(part.names)) + (0 if part.empty is None else np.asarray(part.empty))


def joint_types(parts: Parts) -> Ints | None:
    """Codes that determine the node types of all the parts, if each has some."""
    codes = [part.node_types for part in parts if part.independent and part.node_types is not None]
    if len(codes) < len(parts):
        return None
    return joint_ranks(*codes)


def mapped_recompute(
    part: BoundTerm, function: Callable[[Floats], Floats]
) -> Callable[[Network], Floats] | None:
    inner = part.recompute
    return None if inner is None else lambda net: function(np.asarray(inner(net), float))


def joined(parts: Parts) -> BoundTerm:
    """All the statistics of the parts as one term, without their curves and offsets."""
    if len(parts) == 1:
        (only,) = parts
        return replace(only, curve=None, offset=False) if only.curve or only.offset else only
    first, second = joined(parts[: len(parts) // 2]), joined(parts[len(parts) // 2 :])
    one, other = first.recompute, second.recompute
    return BoundTerm(
        first.names + second.names,
        LIBRARY.kernel("joined_terms", first=first, second=second),
        empty=np.concatenate([empty_values(first), empty_values(second)]),
        independent=first.independent and second.independent,
        node_types=joint_types((first, second)),
        closure=any(part.closure and not part.independent for part in parts),
        by_position=first.by_position or second.by_position,
        favors_alike=first.favors_alike or second.favors_alike,
        recompute=(lambda net: np.r_[one(net), other(net)]) if one and other else None,
    )


def mixed(part: BoundTerm, weights: Weights, names: Sequence[str]) -> BoundTerm:
    """Linear combinations of a part's statistics, one for each row of the weights."""
    start, stat, weight = weights.transposed().by_row()
    kernel = LIBRARY.kernel("mixed_term", inner=part, start=start, stat=stat, weight=weight)
    return replace(
        part,
        names=tuple(names),
        kernel=kernel,
        empty=weights.sums(empty_values(part)),
        curve=None,
        recompute=mapped_recompute(part, weights.sums),
    )


def curve_of(part: BoundTerm) -> Curve:
    """The part's curve, or the identity if it has none."""
    size = len(part.names)
    return part.curve or Curve(part.names, lambda x: x, lambda _: np.eye(size), (0.0,) * size)


def joint_curve(parts: Parts) -> Curve:
    """The curves of the parts side by side."""
    from scipy.linalg import block_diag

    curves = [curve_of(part) for part in parts]
    ends = np.cumsum([len(curve.names) for curve in curves])[:-1]

    def shares(theta: Floats) -> Iterator[tuple[Curve, Floats]]:
        return zip(curves, np.split(theta, ends), strict=True)

    return Curve(
        tuple(name for curve in curves for name in curve.names),
        lambda theta: np.concatenate([curve.eta(own) for curve, own in shares(theta)]),
        lambda theta: block_diag(*(curve.jacobian(own) for curve, own in shares(theta))),
        tuple(value for curve in curves for value in curve.start),
        tuple(x for curve in curves for x in curve.lower or (-np.inf,) * len(curve.names)),
    )
