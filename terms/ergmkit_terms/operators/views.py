"""Terms evaluated on another graph: a subgraph, the ties that pass a filter, an undirected form."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.plugin import (
    Attribute,
    Bools,
    BoundTerm,
    DyadSet,
    Formula,
    Ints,
    ModelError,
    Network,
    TermsLike,
    as_terms,
    changes_from_empty,
    define_term,
    listing,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.operators.parts import bind_parts, joint_types, prefixed

_RULES = ("weak", "strong", "upper", "lower")
# Whether a value below, at and above the threshold passes.
_PASSES = {
    "==": (0, 1, 0),
    "!=": (1, 0, 1),
    "<": (1, 0, 0),
    "<=": (1, 1, 0),
    ">": (0, 0, 1),
    ">=": (0, 1, 1),
}

View = Callable[[Network], Network]


def _on_view(
    formula: TermsLike, net: Network, view: View, symbol: str, **inputs: object
) -> list[tuple[BoundTerm, BoundTerm]]:
    """Each inner part, and that part as a term of `net` with no node types."""
    shown = view(net)
    shape: dict[str, object] = {
        "n": shown.n,
        "directed": shown.directed,
        "bipartite": shown.is_bipartite,
        "mode": [] if shown.mode is None else shown.mode,
    }

    def outer(part: BoundTerm) -> BoundTerm:
        inner = part.recompute
        return replace(
            part,
            kernel=LIBRARY.kernel(symbol, inner=part, **shape, **inputs),
            node_types=None,
            recompute=inner and (lambda graph: inner(view(graph))),
        )

    return [(part, outer(part)) for part in bind_parts(formula, shown)]


def _with_known(net: Network, ties: Ints, unknown: DyadSet) -> Network:
    return replace(net, ties=net.canonical(ties), unknown=unknown, counts=())


@define_term(
    examples=(
        "F(~edges + gwdsp(0.5), ~nodematch('flag'))",
        "F(~nodefactor('team'), ~absdiff('rank') > 1)",
    )
)
def F(net: Network, formula: TermsLike, filter: TermsLike) -> list[BoundTerm]:
    """Terms evaluated on the ties that pass a filter.

    The filter is a dyad-independent term with one statistic, and keeps the ties for which it is
    not zero. It may be negated, as in `~!nodematch("sex")`, or compared with a number, as in
    `~absdiff("age") < 3`.
    """
    text = filter if isinstance(filter, str | Formula) else None
    written = Formula(text) if isinstance(text, str) else text
    terms, passes, threshold = (filter, _PASSES["!="], 0.0) if written is None else _test(written)
    name = repr(filter).replace(" ", "") if written is None else written.label
    return _filtered(formula, net, f"F({name})", terms, passes, threshold)


@define_term(examples=("NodematchFilter(~edges + gwdsp(0.5), 'flag')",))
def NodematchFilter(
    net: Network, formula: TermsLike, attrname: Attribute, *, na: object = None
) -> list[BoundTerm]:
    """Terms evaluated on the ties between nodes that match on an attribute."""
    match = as_terms("nodematch(attr, na=na)", {"attr": attrname, "na": na})
    names = attrname if isinstance(attrname, list | tuple) else [attrname]
    name = ",".join(str(getattr(part, "label", part)) for part in names)
    return _filtered(formula, net, f"NodematchFilter({name})", match, _PASSES["!="], 0.0)


def _test(filter: Formula) -> tuple[TermsLike, tuple[int, ...], float]:
    operator, operands = filter.operation()
    if operator == "!":
        terms, passes, threshold = _test(operands[0])
        return terms, tuple(1 - passed for passed in passes), threshold
    if operator not in _PASSES:
        return filter, _PASSES["!="], 0.0
    threshold = operands[1].evaluate()
    if not isinstance(threshold, int | float) or np.isnan(threshold):
        raise ModelError(f"Compare the filter's term with one number, not {threshold!r}.")
    return operands[0], _PASSES[operator], threshold


def _filtered(
    formula: TermsLike,
    net: Network,
    name: str,
    terms: TermsLike,
    passes: tuple[int, ...],
    threshold: float,
) -> list[BoundTerm]:
    test, *others = bind_parts(terms, net)
    if others or len(test.names) != 1 or not test.independent:
        raise ModelError(
            "The filter must be one dyad-independent term with one statistic, such as nodematch. "
            "To apply two filters, put one F inside another."
        )

    def view(graph: Network) -> Network:
        values = changes_from_empty([test], graph)(graph.ties)[:, 0]
        kept = np.array(passes, bool)[np.sign(values - threshold).astype(int) + 1]
        return replace(graph, ties=graph.ties.compress(kept, axis=0), counts=())

    pairs = _on_view(
        formula, net, view, "on_filtered", filter=test, threshold=threshold, passes=passes
    )
    return [
        replace(
            prefixed(outer, name),
            node_types=joint_types((part, test)),
            by_position=part.by_position or test.by_position,
        )
        for part, outer in pairs
    ]


@define_term(networks=("directed",), examples=("Symmetrize(~edges + gwesp(0.5), 'strong')",))
def Symmetrize(net: Network, formula: TermsLike, rule: str = "weak") -> list[BoundTerm]:
    """Terms evaluated on the undirected form of a directed network.

    Two nodes are tied if either names the other ("weak" or "max"), if both do ("strong" or "min"),
    or if the earlier ("upper") or the later ("lower") in the order of nodes names the other.
    """
    rule = {"max": "weak", "min": "strong"}.get(str(rule), rule)
    if rule not in _RULES:
        raise ModelError(f"`rule` is one of {listing(_RULES)}, not {rule!r}.")

    def view(graph: Network) -> Network:
        tails, heads = graph.ties.T
        returned = DyadSet.from_pairs(graph.n, graph.ties).contains(heads, tails)
        kept = (tails >= 0, returned, tails < heads, tails > heads)[_RULES.index(rule)]
        if unknown := graph.unknown:
            unknown |= unknown.transposed()
            unknown -= DyadSet.from_pairs(graph.n, graph.ties[kept], symmetric=True)
        return _with_known(replace(graph, directed=False), graph.ties[kept], unknown)

    pairs = _on_view(formula, net, view, "on_symmetrized", rule=_RULES.index(rule))
    by_one_tie = rule in ("upper", "lower")
    return [
        prefixed(
            replace(
                outer,
                independent=part.independent and by_one_tie,
                closure=part.closure and not part.independent,
                by_position=part.by_position or by_one_tie,
            ),
            f"Symmetrize({rule})",
        )
        for part, outer in pairs
    ]


@define_term(examples=("S(~edges + gwdsp(0.5), ~rank > 1)", "S(~b1star(2), flag ~ !flag)"))
def S(net: Network, formula: TermsLike, attrs: Any) -> list[BoundTerm]:
    """Terms evaluated on the subgraph among some nodes.

    `attrs` chooses them by a logical attribute or expression (`~grade == 9`) or by positions from
    1 (`~1:20`). With two sides that share no node (`boy ~ !boy`), the subgraph is bipartite, and
    holds the ties from the first set to the second.
    """
    written = Formula(attrs) if isinstance(attrs, str) else attrs
    is_formula = isinstance(written, Formula)
    sides = [written.lhs, written.rhs] if is_formula and written.lhs else [written]
    tails, heads = _ends(net, [_chosen_nodes(net, side) for side in sides])
    two_mode = not np.array_equal(tails, heads)
    order = np.flatnonzero(tails)
    if two_mode:
        order = np.r_[order, np.flatnonzero(heads)]
    place = np.full(net.n, -1)
    place[order] = np.arange(len(order))

    def view(graph: Network) -> Network:
        part = graph.take(order)
        if not two_mode:
            return part
        mode = heads[order].astype(np.int32)
        forward = DyadSet.block(mode == 0, mode == 1)
        ties = part.ties if graph.directed else np.vstack([part.ties, part.ties[:, ::-1]])
        unknown = part.unknown & forward
        lower = mode[:, None] > mode if part.covariates else False
        covariates = {name: np.where(lower, x.T, x) for name, x in part.covariates.items()}
        part = replace(part, directed=False, mode=mode, covariates=covariates)
        return _with_known(part, ties[forward.contains(*ties.T)], unknown | unknown.transposed())

    places = {"as_tail": np.where(tails, place, -1), "as_head": np.where(heads, place, -1)}
    name = ",".join(side.label if is_formula else "nodes" for side in sides)
    return [
        prefixed(replace(outer, node_types=_spread_types(part, place, heads)), f"S({name})")
        for part, outer in _on_view(formula, net, view, "on_induced", **places)
    ]


def _spread_types(part: BoundTerm, place: Ints, heads: Bools) -> Ints | None:
    types = joint_types([part])
    return None if types is None else np.where(place < 0, -1, 2 * types[place] + heads)


def _chosen_nodes(net: Network, side: Any) -> Bools:
    given = np.ravel(side.evaluate(net.nodes) if isinstance(side, Formula) else side)
    if given.dtype == bool and 0 < given.size <= net.n:
        return np.resize(given, net.n)
    if given.size == net.n and (blank := pd.isna(given)).any():
        raise ModelError(
            f"The choice of nodes is missing for {listing(net.ids[blank])}. Leave them out, as in "
            "~!is.na(x) & x > 0."
        )
    every = np.arange(1, net.n + 1)
    if given.dtype.kind in "iuf" and len(np.unique(given)) == given.size:
        if np.isin(given, every).all():
            return np.isin(every, given)
        if np.isin(-given, every).all():
            return ~np.isin(every, -given)
    raise ModelError(
        f"Choose the nodes by TRUE or FALSE for each, or by distinct positions from 1 to {net.n}. "
        "For an attribute coded 0 and 1, write ~x == 1."
    )


def _ends(net: Network, sides: list[Bools]) -> tuple[Bools, Bools]:
    tails, heads = sides[0], sides[-1]
    if net.mode is not None:
        tails, heads = tails & (net.mode == 0), heads & (net.mode == 1)
    if not (tails.any() and heads.any()):
        of_mode = " of each mode, the first mode on the left" * net.is_bipartite
        raise ModelError(f"The subgraph has no dyads. Choose some nodes{of_mode}.")
    if (both := tails & heads).any() and not np.array_equal(tails, heads):
        raise ModelError(
            f"The two sides must be the same nodes or share none, but only some are in both: "
            f"{listing(net.ids[both])}."
        )
    return tails, heads
