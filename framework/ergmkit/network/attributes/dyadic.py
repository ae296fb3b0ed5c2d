"""Dyadic covariates as terms use them. Sparse matrices and networks stay sparse."""

from __future__ import annotations

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.errors import DataError, ModelError, listing
from ergmkit.network.assembly import describe_pairs
from ergmkit.network.ids import locate
from ergmkit.network.matrices import as_covariate, as_matrix, axis_positions, is_sparse
from ergmkit.network.network import Network

Covariate: TypeAlias = Any
"""The name of one of the network's covariates, a matrix, a Network or an igraph graph."""

_TREATMENTS = 'na="never" (they add nothing), na="mean" or the number to use'


@dataclass(frozen=True, eq=False)
class DyadicCovariate:
    """`cells` is nodes × nodes, an array or a SciPy sparse array: finite, and 0 off the dyads."""

    name: str
    cells: Any


def dyadic_covariate(
    net: Network,
    x: Covariate,
    attrname: str | None = None,
    na: object = None,
    *,
    name: str | None = None,
    symmetric: bool = False,
) -> DyadicCovariate:
    """Align a covariate with the nodes. It is symmetric if asked, or if the network is undirected.

    `attrname` is the edge attribute of a graph, and otherwise just a name. `na` treats missing
    cells: "never", "mean" or a number; by default they are an error.
    """
    name = attrname or (x if isinstance(x, str) else name) or "x"
    cells = _on_dyads(net, _cells(net, x, attrname, name))
    if symmetric or not net.directed:
        cells = _symmetric(net, cells, name)
    return DyadicCovariate(name, _filled(net, cells, na, name))


def _cells(net: Network, x: Covariate, attrname: str | None, name: str) -> Any:
    what = f"The covariate {name!r}"
    if isinstance(x, str):
        if x not in net.covariates:
            raise ModelError(
                f"The network has no covariate {x!r}. It has {listing(net.covariates) or 'none'}; "
                "add one with `covariates=`, or pass the matrix itself."
            )
        return net.covariates[x]
    if isinstance(x, Network):
        place = np.arange(net.n) if x.ids.equals(net.ids) else locate(net.ids, x.ids, what)
        unknown = x.unknown.pairs()
        known = np.vstack([x.ties, x.ties[:, ::-1]]) if not x.directed else x.ties
        values = np.repeat([1, np.nan], [len(known), len(unknown)])
        return _sparse(net, place[np.vstack([known, unknown])], values)
    if hasattr(x, "get_edgelist"):
        return _of_graph(net, x, attrname, what)
    if is_sparse(x):
        (rows, columns), entries = axis_positions(net, as_matrix(x, what), what), x.tocoo()
        return _sparse(
            net, np.column_stack([rows[entries.row], columns[entries.col]]), entries.data
        )
    return as_covariate(net, x, name)


def _of_graph(net: Network, graph: Any, attrname: str | None, what: str) -> Any:
    if attrname is not None and attrname not in graph.es.attributes():
        raise ModelError(
            f"The graph has no edge attribute {attrname!r}. It has "
            f"{listing(graph.es.attributes()) or 'none'}."
        )
    if "name" in graph.vs.attributes():
        place = locate(net.ids, graph.vs["name"], what)
    elif graph.vcount() == net.n:
        place = np.arange(net.n)
    else:
        raise DataError(f"{what} has {graph.vcount()} unnamed vertices, not {net.n}. Name them.")
    pairs = place[np.array(graph.get_edgelist(), int).reshape(-1, 2)]
    try:
        values = np.ones(len(pairs)) if attrname is None else np.array(graph.es[attrname], float)
    except (TypeError, ValueError):
        raise DataError(f"The edge attribute {attrname!r} must hold numbers.") from None
    cells = _sparse(net, pairs, values)
    return cells if graph.is_directed() else cells + cells.T


def _sparse(net: Network, pairs: Ints, values: Floats) -> Any:
    from scipy.sparse import csr_array

    return csr_array((values.astype(float), tuple(pairs.T)), shape=(net.n, net.n))


def _only(cells: Any, keep: Any) -> Any:
    """A copy with 0 wherever `keep(rows, columns)` is false."""
    if not is_sparse(cells):
        return np.where(keep(*np.ogrid[: len(cells), : len(cells)]), cells, 0)
    kept = cells.tocsr(copy=True)
    kept.data[~keep(_rows(kept), kept.indices)] = 0
    kept.eliminate_zeros()
    return kept


def _rows(cells: Any) -> Ints:
    """The row of each entry of a CSR array."""
    return np.arange(cells.shape[0]).repeat(np.diff(cells.indptr))


def _on_dyads(net: Network, cells: Any) -> Any:
    if net.mode is None and not is_sparse(cells):
        cells = np.array(cells, float, order="C")
        np.fill_diagonal(cells, 0)
        return cells
    side = np.arange(net.n) if net.mode is None else net.mode
    return _only(cells, lambda rows, columns: side[rows] != side[columns])


def _values(cells: Any) -> Floats:
    values: Floats = cells.data if is_sparse(cells) else cells
    return values


def _marked(cells: Any, marks: Bools) -> Ints:
    """The dyads of those of `_values(cells)` that are marked."""
    if not is_sparse(cells):
        return np.argwhere(marks)
    entries = cells.tocoo()
    return np.column_stack([entries.row, entries.col])[marks]


def _is_mirrored(cells: Any) -> bool:
    if not is_sparse(cells):
        return np.array_equal(cells, cells.T)
    rows, order = _rows(cells), cells.indices.argsort(kind="stable")
    pairs = (
        (cells.indices[order], rows),
        (rows[order], cells.indices),
        (cells.data[order], cells.data),
    )
    return all(np.array_equal(*pair) for pair in pairs)


def _symmetric(net: Network, cells: Any, name: str) -> Any:
    """Either both halves agree, or one is blank and takes the other's values."""
    if _is_mirrored(cells):  # spares several copies
        return cells
    rank = np.arange(net.n) if net.mode is None else net.mode
    upper = _only(cells, lambda rows, columns: rank[rows] < rank[columns])
    lower = _only(cells.T, lambda rows, columns: rank[rows] < rank[columns])
    filled = [half for half in (upper, lower) if np.nan_to_num(_values(half), posinf=1).any()]
    if len(filled) == 1:
        return filled[0] + filled[0].T
    with np.errstate(invalid="ignore"):
        excess = abs(upper - lower) - 1e-9 * abs(upper)
    if (differs := _values(excess) > 0).any():
        raise DataError(
            f"The covariate {name!r} must be symmetric, but is not at "
            f"{describe_pairs(net, _marked(excess, differs)[:100])}. Make it so, as with "
            "(x + x.T) / 2."
        )
    mean = (upper + lower) / 2
    return mean + mean.T


def _filled(net: Network, cells: Any, na: object, name: str) -> Any:
    values = _values(cells)
    if na not in (None, "never", "mean") and not (isinstance(na, Real) and math.isfinite(na)):
        raise ModelError(f"na={na!r} is not a treatment of missing cells. Pass {_TREATMENTS}.")
    if np.isfinite(values).all():
        return cells
    missing = np.isnan(values)
    if (odd := np.isinf(values) | (missing & (na is None))).any():
        raise DataError(
            f"The covariate {name!r} is missing or infinite in {odd.sum():,} cells, such as "
            f"{describe_pairs(net, _marked(cells, odd)[:3])}. Give finite numbers, or for missing "
            f"ones pass {_TREATMENTS}."
        )
    if na == "mean":
        na = np.nansum(values) / max(len(net.dyads) - missing.sum(), 1)
    values[missing] = float(na) if isinstance(na, Real) else 0
    return cells
