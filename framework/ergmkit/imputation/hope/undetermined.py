"""Coefficients that a split leaves without any evidence, as when it hides a whole rare level."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ergmkit.arrays import Bools, Floats
from ergmkit.core.chain import Chain
from ergmkit.estimation.existence.evidence import dependency
from ergmkit.estimation.problem import Problem
from ergmkit.estimation.rows import (
    Table,
    independent_table,
    observed_dyads,
    observed_plan,
    sampled_table,
)


def undetermined(problem: Problem) -> Bools:
    """The dyad-independent coefficients that add nothing to earlier ones on the known dyads.

    The likelihood has the same maximum wherever they are held.
    """
    found, terms = np.zeros(len(problem.fixed), bool), problem.bound.terms
    if not (problem.independent & problem.estimated).any():
        return found
    bound = replace(problem.bound, terms=tuple(term for term in terms if term.independent))
    simple = Problem(bound, problem.fixed[problem.independent]).linear
    basis, table = simple.jacobian(simple.origin), sampled_table(Chain(observed_plan(bound)))
    if (redundant := _redundant(table, basis)).any() and not table.complete:
        redundant = _redundant(independent_table(bound, observed_dyads(bound)), basis)
    found[np.flatnonzero(problem.independent)[simple.estimated]] = redundant
    return found


def _redundant(table: Table, basis: Floats) -> Bools:
    gram, scale = np.zeros((basis.shape[1],) * 2), table.scale(basis)
    for rows in table:
        x = rows.changes @ basis
        gram += x.T @ x
    kept = np.arange(len(gram))
    while (relation := dependency(gram[np.ix_(kept, kept)], scale[kept])) is not None:
        sizes = np.abs(relation * scale[kept])
        kept = np.delete(kept, np.flatnonzero(sizes > 1e-4 * sizes.max())[-1])
    return ~np.isin(np.arange(len(gram)), kept)
