"""Ties counted by the levels of both their ends."""

import numpy as np
from numpy.typing import ArrayLike

from ergmkit.plugin import (
    MISSING_LABEL,
    MOST_CELLS_OF_IDS,
    Attribute,
    BoundTerm,
    Categories,
    Formula,
    Levels,
    LimitError,
    ModelError,
    Network,
    as_array,
    categories,
    define_term,
    require_few_levels,
)
from ergmkit_terms.arguments import DROP_FIRST, WholeNumbers, levels_or_base
from ergmkit_terms.cells import select_cells, table_term


def _margin(net: Network, attr: Attribute, levels: Levels, na: object, mode: int) -> Categories:
    groups = categories(net, attr, levels, "never" if na == "pool" else na, mode)
    require_few_levels(groups.name, len(groups.labels))
    return groups


def _refuse_ids(n_cells: int, *margins: Categories | None) -> None:
    if n_cells > MOST_CELLS_OF_IDS and all(m and len(m.node) <= len(m.labels) for m in margins):
        raise LimitError(
            f"Every node has a level of its own, so the {n_cells:,} statistics would be one for "
            f"each dyad; the limit is {MOST_CELLS_OF_IDS}. Use an attribute that groups the nodes."
        )


def _ties_of_missing(name: str, rows: Categories, columns: Categories) -> list[BoundTerm]:
    """For `na="pool"`: one count of the ties that lack a row or a column, if there can be any."""
    if not (rows.missing.any() or columns.missing.any()):
        return []
    stat = np.array([[-1, 0], [0, 0]])
    return [table_term([name], rows.missing.astype(int), columns.missing.astype(int), stat)]


@define_term(examples=('nodemix("team")', 'nodemix("team", levels2=c(1, 3))'))
def nodemix(
    net: Network,
    attr: Attribute,
    base: WholeNumbers = None,
    b1levels: Levels = None,
    b2levels: Levels = None,
    levels: Levels = None,
    levels2: Levels = DROP_FIRST,
    *,
    na: object = None,
) -> list[BoundTerm]:
    """For each pair of levels (k, l) but the first, the number of ties from k to l.

    `levels` (`b1levels` and `b2levels` in a bipartite network) selects the table's rows and
    columns, and `levels2` its cells: by position, column by column; by name, such as "F.M"; or by
    a matrix, in which cells of the same name share a statistic. `na="pool"` adds one statistic for
    all ties of nodes without a value.

    Formula: Σ y_ij [x_i = k] [x_j = l]
    """
    if not net.is_bipartite and (b1levels is not None or b2levels is not None):
        raise ModelError("`b1levels` and `b2levels` suit bipartite networks. Use `levels`.")
    rows = columns = _margin(net, attr, levels if b1levels is None else b1levels, na, 0)
    if net.is_bipartite:
        columns = _margin(net, attr, levels if b2levels is None else b2levels, na, 1)
    stat, cells = select_cells(
        levels2 if base is None else levels_or_base(levels2, base),
        (len(rows.labels), len(columns.labels)),
        not net.directed and not net.is_bipartite,
        lambda row, column: f"{rows.labels[row]}.{columns.labels[column]}",
    )
    _refuse_ids(len(cells), rows, columns)
    stem = f"mix.{rows.name}."
    table = table_term([stem + cell for cell in cells], rows.codes, columns.codes, stat)
    return [table, *(_ties_of_missing(stem + MISSING_LABEL, rows, columns) if na == "pool" else [])]


def _sides(value: object) -> tuple[Levels, Levels]:
    """The row's and the column's part of `rows ~ columns`; anything else serves for both."""
    if isinstance(value, Formula) and value.lhs is not None:
        return value.lhs, value
    return value, value


def _is_dot(attr: object) -> bool:
    return isinstance(attr, Formula) and attr.label == "."


@define_term(examples=('mm("team")', "mm(team ~ score > 0)", "mm(team ~ .)"))
def mm(
    net: Network,
    attrs: Attribute,
    levels: Levels = None,
    levels2: Levels = DROP_FIRST,
    *,
    na: object = None,
) -> BoundTerm:
    """A mixing table like that of `nodemix`, whose rows and columns may be different attributes.

    `mm(a ~ b)` has the sender's `a` in the rows and the receiver's `b` in the columns; an
    undirected tie then counts in both directions. A dot for one side gives the other's margin.
    `levels` may have two sides too.

    Formula: Σ y_ij [a_i = k] [b_j = l]
    """
    if na == "pool":
        raise ModelError('na="pool" is for nodemix. Pass na="never" or na="level".')
    one_mode = not net.directed and not net.is_bipartite
    sides = [
        None if _is_dot(attr) else _margin(net, attr, chosen, na, mode)
        for mode, (attr, chosen) in enumerate(zip(_sides(attrs), _sides(levels), strict=True))
    ]
    if sides == [None, None]:
        raise ModelError("Both sides are dots. Name an attribute on at least one.")
    row, column = (np.zeros(net.n, int) if side is None else side.codes for side in sides)
    first, second = (
        ["."] if side is None else [f"{side.name}={name}" for name in side.labels] for side in sides
    )
    symmetric = one_mode and first == second
    stat, cells = select_cells(
        levels2, (len(first), len(second)), symmetric, lambda r, c: f"{first[r]},{second[c]}"
    )
    _refuse_ids(len(cells), *sides)
    names = [f"mm[{cell}]" for cell in cells]
    return table_term(names, row, column, stat, both_ways=one_mode and not symmetric)


@define_term(examples=('attrcov("team", matrix(c(1, 2, 3, 2, 4, 5, 3, 5, 6), 3))',))
def attrcov(net: Network, attr: Attribute, mat: ArrayLike, *, na: object = None) -> BoundTerm:
    """The sum over ties of a weight that depends on the levels of both ends.

    `mat` has a row and a column for each level. It stands in for a dyadic covariate that would be
    too large to hold.

    Formula: Σ y_ij mat[x_i, x_j]
    """
    rows, columns = (categories(net, attr, None, na, mode) for mode in (0, 1))
    shape = (len(rows.labels), len(columns.labels))
    weight = as_array(mat)
    if weight.shape != shape or weight.dtype.kind not in "biuf" or not np.isfinite(weight).all():
        raise ModelError(f"`mat` must be a {shape[0]}×{shape[1]} matrix of finite numbers.")
    if not net.directed and not net.is_bipartite and not np.array_equal(weight, weight.T):
        raise ModelError("`mat` must be symmetric, as the network is undirected.")
    stat = np.zeros(shape, int)
    return table_term([f"attrcov.{rows.name}"], rows.codes, columns.codes, stat, weight=weight)
