"""Dyadic covariates: matrices and other networks."""

from dataclasses import replace

import numpy as np

from ergmkit.plugin import (
    BoundTerm,
    Covariate,
    DyadicCovariate,
    Network,
    define_term,
    dyadic_covariate,
)
from ergmkit_terms import LIBRARY

_MOST_NOTABLE = 30  # entries in a row of a covariate that is a network, such as last year's


def covariate_term(name: str, x: DyadicCovariate, shift: float = 0) -> BoundTerm:
    """The sum over ties of a covariate plus `shift`."""
    if isinstance(x.cells, np.ndarray):
        values = x.cells
        kernel = LIBRARY.kernel("dyad_matrix", cells=values + shift if shift else values)
    else:
        rows = x.cells.tocsr()
        rows.sort_indices()
        values = rows.data
        kernel = LIBRARY.kernel(
            "dyad_list", start=rows.indptr, heads=rows.indices, value=values, shift=shift
        )
    n = x.cells.shape[0]
    is_sparse = np.count_nonzero(values != 0) <= n * min(_MOST_NOTABLE, n / 2)
    notable = np.column_stack(x.cells.nonzero()) if is_sparse else None
    return BoundTerm((name,), kernel, independent=True, notable=notable)


@define_term(examples=('edgecov("weight")',))
def edgecov(
    net: Network,
    x: Covariate,
    attrname: str | None = None,
    *,
    na: object = None,
    x_name: str | None = None,
) -> BoundTerm:
    """The sum over ties of a dyadic covariate.

    `x` is the name of one of the network's covariates, a matrix (dense or sparse), or another
    network, whose ties count 1. `attrname` picks an edge attribute of an igraph graph, and names
    the statistic.

    Formula: Σ y_ij x_ij
    """
    covariate = dyadic_covariate(net, x, attrname, na, name=x_name)
    return covariate_term(f"edgecov.{covariate.name}", covariate)


@define_term(examples=('dyadcov("distance")',))
def dyadcov(
    net: Network,
    x: Covariate,
    attrname: str | None = None,
    *,
    na: object = None,
    x_name: str | None = None,
) -> BoundTerm:
    """The sum of a symmetric covariate over the pairs in each state; undirected, as `edgecov`.

    The states are `mutual`, `utri` (a lone tie from the node that comes first in the node table)
    and `ltri` (a lone tie to it).

    Formula: Σ_{i<j} x_ij [the pair (i, j) is in that state]
    """
    covariate = dyadic_covariate(net, x, attrname, na, name=x_name, symmetric=True)
    term = covariate_term(f"dyadcov.{covariate.name}", covariate)
    if not net.directed:
        return term
    names = tuple(f"{term.names[0]}.{state}" for state in ("mutual", "utri", "ltri"))
    kernel = LIBRARY.kernel("dyad_states", term=term)
    return BoundTerm(names, kernel, closure=False, by_position=True)


@define_term(examples=('hamming("near")', 'hamming("near", "distance")'))
def hamming(
    net: Network,
    x: Covariate | None = None,
    cov: Covariate | None = None,
    attrname: str | None = None,
    *,
    na: object = None,
    x_name: str | None = None,
) -> BoundTerm:
    """The number of dyads on which the network differs from `x`, or the sum of `cov` over them.

    `x` is a network or a matrix of 0 and 1, given as for `edgecov`. By default it holds the
    network's own known ties.

    Formula: Σ cov_ij [y_ij ≠ x_ij]
    """
    other = net.with_ties(net.ties) if x is None else x
    reference = dyadic_covariate(net, other, None, na, name=x_name)
    name, tied = "hamming" if x is None else f"hamming.{reference.name}", reference.cells != 0
    ends = 1 if net.directed else 2
    if cov is None:
        term = covariate_term(name, replace(reference, cells=-2.0 * tied), shift=1)
        return replace(term, empty=[tied.sum() / ends])
    weight = dyadic_covariate(net, cov, attrname, na)
    lost = weight.cells * tied
    term = covariate_term(
        f"{name}.wt.{weight.name}", replace(weight, cells=weight.cells - 2 * lost)
    )
    return replace(term, empty=[lost.sum() / ends])
