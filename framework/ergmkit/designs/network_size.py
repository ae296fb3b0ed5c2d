"""The offsets that carry coefficients from one number of nodes to another.

Mean degree and clustering stay as they are if each small connected graph keeps its frequency per
node. One on v nodes can be placed in about N^v ways, so its weight must fall as N^(1 − v). For a
count of ties that gives the offset −log N of Krivitsky, Handcock and Morris (2011).
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.designs.ego_statistics import Evaluator
from ergmkit.errors import ModelError
from ergmkit.estimation.problem import Problem
from ergmkit.model.binding import BoundModel
from ergmkit.model.formula.reading import TermsLike, as_terms
from ergmkit.model.term import BoundTerm, define_term
from ergmkit.network.network import Network


@define_term(examples=("netsize(edges)",))
def netsize(net: Network, terms: TermsLike) -> list[BoundTerm]:
    """Offset copies of some terms, which egocentric fits use to adjust for the network's size."""

    def renamed(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(f"netsize({name})" for name in names)

    return [
        replace(
            part,
            names=renamed(part.names),
            curve=part.curve and replace(part.curve, names=renamed(part.curve.names)),
            offset=True,
        )
        for part in as_terms(terms).bind(net)
    ]


def size_slopes(bound: BoundModel, evaluator: Evaluator) -> tuple[Floats, bool]:
    """How each coefficient changes with log N, and whether that involves triangles."""
    jacobian = bound.jacobian(origin(bound))
    trees = np.vstack([evaluator.lone_ties, evaluator.stars]) @ jacobian
    further_nodes = np.r_[np.ones(len(evaluator.lone_ties)), evaluator.local.degrees]
    slopes = _solution(trees, -further_nodes)
    if slopes is None:
        raise ModelError(
            "The model has no term for the number of ties, so its coefficients cannot be carried "
            "to another number of nodes. Add one, or set `pseudo_population` to the population's "
            "size."
        )
    triangles = evaluator.triangles @ jacobian
    wanted = np.r_[-further_nodes, np.full(len(triangles), -2)]
    clustered = _solution(np.vstack([trees, triangles]), wanted) if len(triangles) else None
    return (slopes, False) if clustered is None else (clustered, True)


def origin(bound: BoundModel) -> Floats:
    """Coefficients at which no term has any effect."""
    return Problem(bound, np.full(len(bound.coef_names), np.nan)).origin


def _solution(matrix: Floats, wanted: Floats) -> Floats | None:
    solution = np.asarray(np.linalg.lstsq(matrix, wanted)[0], float).round(9)
    return solution if np.allclose(matrix @ solution, wanted, 0, 1e-6) else None
