"""RSiena's matrices: 0 and 1, NA or 9 for a missing value, and 10 and 11 for structural ones."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from ergmkit.network.constructors import Settings, matrix_network
from ergmkit.network.grid import require_table_size
from ergmkit.network.matrices import Matrix, adjacency, with_covariates
from ergmkit.network.network import STRUCTURAL, Network
from ergmkit.network.values import SIENA_CODES


def has_siena_codes(matrix: Matrix) -> bool:
    values = set(np.unique(matrix.cells[~np.isnan(matrix.cells)]))
    return values <= SIENA_CODES and not values <= {0, 1}


def siena_network(
    matrix: Matrix, nodes: pd.DataFrame | None, settings: Settings, what: str
) -> Network:
    structural = np.isin(matrix.cells, (10, 11))
    plain = replace(matrix, cells=matrix.cells - 10 * structural)
    if settings.unknown_values is None:
        settings = replace(settings, unknown_values=9)
    net = matrix_network(plain, nodes, settings, what, first_id=1)
    if len(structural) == net.n:
        np.fill_diagonal(structural, False)
    if not structural.any():
        return net
    return with_covariates(net, {STRUCTURAL: replace(matrix, cells=structural)})


def siena_text(net: Network) -> str:
    """Mode 1 × mode 2 if the network is bipartite."""
    require_table_size(net.n**2, "an RSiena matrix")
    cells = adjacency(net)
    if STRUCTURAL in net.covariates:
        cells += 10 * (net.covariates[STRUCTURAL] == 1)
    if net.mode is not None:
        cells = cells[np.ix_(net.mode == 0, net.mode == 1)]
    words = np.array([*map(str, range(12)), "NA"])[np.nan_to_num(cells, nan=12).astype(int)]
    return "\n".join(map(" ".join, words.tolist())) + "\n"
