"""Constraints that fix some dyads and leave the others free."""

from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.plugin import (
    Attribute,
    BoundTerm,
    DataError,
    DyadSet,
    Ints,
    Levels,
    LimitError,
    ModelError,
    Network,
    Space,
    TermsLike,
    as_terms,
    categories,
    changes_from_empty,
    define_constraint,
    listing,
    quantity,
)
from ergmkit_constraints.pairs import listed_dyads, spelled, tie_set

MOST_KINDS = 5_000
MOST_LISTED = 20_000_000


def holding(net: Network, fixed: DyadSet, *, may_be_zeros: bool = True) -> Space:
    """Fixed dyads that hold no known tie are structural zeros, so their unknown ones are too."""
    fixed &= net.dyads
    unsure = fixed & net.unknown
    if unsure and (not may_be_zeros or fixed.contains(*net.ties.T).any()):
        raise DataError(
            f"{net.count(unsure):,} of the dyads to hold at their observed values are unknown, "
            f"such as those of nodes {listing(net.ids[unsure.row_sizes() > 0], 5)}. Leave them "
            "free, or record their values."
        )
    return Space(net.dyads - fixed)


@define_constraint(examples=("fixedas(list(c(0, 3), c(1, 3)))", "fixedas('near')"))
def fixedas(
    net: Network, fixed_dyads: Any = None, present: Any = None, absent: Any = None
) -> Space:
    """Some dyads keep their observed values; `present` and `absent` also check those values.

    Each is a list or table of pairs of node ids, a network, a matrix or the name of a covariate.
    """
    held, ties, gaps = (
        listed_dyads(net, given, name)
        for given, name in ((fixed_dyads, "fixed_dyads"), (present, "present"), (absent, "absent"))
    )
    observed = tie_set(net)
    for wrong, claim in ((ties - observed, "present"), (gaps & observed, "absent")):
        if wrong:
            raise DataError(
                f"{spelled(net, wrong.pairs())} should be {claim}, but the data do not say so. "
                "Correct the data or the list."
            )
    return holding(net, held - gaps, may_be_zeros=False) & Space(~(ties | gaps))


@define_constraint(examples=("fixallbut('near')",))
def fixallbut(net: Network, free_dyads: Any) -> Space:
    """Only the listed dyads may change. They are given as for `fixedas`."""
    return holding(net, ~listed_dyads(net, free_dyads, "free_dyads"))


@define_constraint(examples=("blockdiag(~rank != 1)",))
def blockdiag(
    net: Network, attr: Attribute, noncontig: str = "merge", *, na: object = None
) -> Space:
    """Ties can exist only between nodes that match on an attribute.

    With `noncontig="split"`, a block is a run of successive nodes that match.
    """
    if noncontig not in ("merge", "split"):
        raise ModelError(f"`noncontig` is 'merge' or 'split', not {noncontig!r}.")
    block = categories(net, attr, na=na).codes
    if noncontig == "split":
        block = np.where(block < 0, -1, _runs(net, block))
    within = DyadSet.from_rows(block, _members(block))
    if len(across := net.ties[~within.contains(*net.ties.T)]):
        raise DataError(
            f"The ties {spelled(net, across)} join different blocks. Remove them, or hold them "
            "fixed with Dyads(vary=~nodematch(...))."
        )
    return Space(within & net.dyads)


def _runs(net: Network, block: Ints) -> Ints:
    """Number the runs of each value; in a bipartite network, the kth runs of the modes pair up."""
    mode = np.zeros(net.n, int) if net.mode is None else net.mode
    run = np.zeros(net.n, np.int64)
    for own in (np.flatnonzero(mode == k) for k in (0, 1)):
        starts = np.diff(block[own], prepend=-2) != 0
        run[own] = pd.Series(starts).groupby(block[own]).cumsum()
    return np.unique(run * (net.n + 1) + block, return_inverse=True)[1]


def _members(codes: Ints) -> list[Ints]:
    """The sorted nodes of each code from 0."""
    order: Ints = np.argsort(codes, kind="stable")
    firsts = np.searchsorted(codes[order], np.arange(codes.max(initial=0) + 1))
    return [*np.split(order, firsts)[1:]]


@define_constraint(examples=("blocks('flag', levels2=1)",))
def blocks(
    net: Network,
    attr: Attribute,
    levels: Levels = None,
    levels2: Levels = False,
    b1levels: Levels = None,
    b2levels: Levels = None,
    *,
    na: object = None,
) -> Space:
    """The dyads that `nodemix` would count, given the same arguments, keep their values.

    `levels2` chooses the cells of the mixing table to fix; by default there are none.
    """
    if levels2 is False:
        categories(net, attr, na=na)  # a mistaken attribute is still an error
        return Space()
    given = {"a": attr, "b": levels, "c": levels2, "d": b1levels, "e": b2levels, "f": na}
    cells = as_terms("nodemix(a, levels=b, levels2=c, b1levels=d, b2levels=e, na=f)", given)
    return holding(net, counted_dyads(net, cells.bind(net)))


@define_constraint(
    examples=("Dyads(~nodematch('team'))", "Dyads(fix=~absdiff('rank'), vary=~edgecov('near'))")
)
def Dyads(net: Network, fix: TermsLike | None = None, vary: TermsLike | None = None) -> Space:
    """Fix the dyads that some dyad-independent terms count (`fix`), or all but those (`vary`).

    With both, a dyad is free if either would leave it free.
    """
    if fix is None and vary is None:
        raise ModelError("Give `fix` or `vary`, as in Dyads(fix=~nodematch('class')).")
    fixed = net.dyads if fix is None else counted_dyads(net, as_terms(fix).bind(net))
    if vary is not None:
        fixed -= counted_dyads(net, as_terms(vary).bind(net))
    return holding(net, fixed)


def counted_dyads(net: Network, parts: tuple[BoundTerm, ...]) -> DyadSet:
    """The dyads whose ties would change some statistic."""
    if dependent := [part.coef_names[0] for part in parts if not part.independent]:
        raise ModelError(
            f"{listing(dependent)} depends on other ties, so it marks no set of dyads. To hold "
            "its value, use ChangeStats."
        )
    return reduce(DyadSet.__or__, (_counted(net, part) for part in parts), DyadSet.none(net.n))


def _counted(net: Network, part: BoundTerm) -> DyadSet:
    """Evaluate one dyad for each pair of kinds of node."""
    types = np.arange(net.n) if part.node_types is None else part.node_types
    types = types if net.mode is None else 2 * types.astype(np.int64) + net.mode
    kind = np.unique(types, return_inverse=True)[1]
    members = _members(kind)
    _require_within(len(members), MOST_KINDS, part, "kinds of node")
    changes, lasts = changes_from_empty([part], net), np.array([own[-1] for own in members])
    heads, listed = [], 0
    for own in members:
        counts = net.dyads.contains(own[0], lasts)
        pairs = np.column_stack([np.full(counts.sum(), own[0]), lasts[counts]])
        counts[counts] = changes(pairs).any(axis=1)
        heads.append(np.flatnonzero(counts[kind]))
        _require_within(listed := listed + len(heads[-1]), MOST_LISTED, part, "kinds × nodes")
    return DyadSet.from_rows(kind, heads)


def _require_within(count: int, most: int, part: BoundTerm, what: str) -> None:
    if count > most:
        raise LimitError(
            f"Finding the dyads of {part.names[0]} takes more than {most:,} {what}. Use a coarser "
            "attribute, blockdiag, fixedas or fixallbut."
        )


@define_constraint(examples=("egocentric(~rank == 5)",))
def egocentric(net: Network, attr: Attribute | None = None, direction: str = "both") -> Space:
    """The dyads of some nodes, the egos, keep their observed values.

    `attr` is true for the egos; by default they are the nodes whose rows are wholly known. In a
    directed network, `direction` may limit this to their "out" or "in" dyads.
    """
    if direction not in ("both", "out", "in") or (direction != "both" and not net.directed):
        raise ModelError("`direction` is 'both', or 'out' or 'in' in a directed network.")
    if attr is None:
        egos = net.unknown.row_sizes() == 0
    else:
        values = quantity(net, attr).values
        if not np.isin(values, (0, 1)).all():
            raise ModelError("`attr` must be TRUE or FALSE for each node, as in ~wave == 0.")
        egos = values == 1
    sent, received = DyadSet.block(egos), DyadSet.block(np.ones(net.n, bool), egos)
    fixed = {"both": sent | received, "out": sent, "in": received}[direction]
    return holding(net, fixed, may_be_zeros=False)
