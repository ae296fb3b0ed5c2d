"""Small networks, and their likelihoods by enumeration."""

import numpy as np
import pandas as pd

import ergmkit as ek
from ergmkit.testing import enumerate_graphs


def network(ties, n, directed=True, attributes=None, **options):
    nodes = pd.DataFrame({"id": range(n), **(attributes or {})})
    return ek.Network.from_tables(ties, nodes, directed=directed, **options)


def random_network(n, density, seed, directed=True, **options):
    """With the attributes `group` (a, b, a, ...) and `x`."""
    rng = np.random.default_rng(seed)
    cells = (rng.random((n, n)) < density) & ~np.eye(n, dtype=bool)
    cells[options.get("nonrespondents", [])] = False
    ties = np.argwhere(cells if directed else np.triu(cells)).tolist()
    attributes = {"group": np.resize(["a", "b"], n), "x": rng.normal(size=n)}
    return network(ties, n, directed, attributes, **options)


def enumerated(model, net, coef):
    """The log-likelihood, the score and the information."""
    free, given = (enumerate_graphs(model, net, coef, given_data=flag) for flag in (False, True))
    return (
        given.log_normalizer - free.log_normalizer,
        (given.mean - free.mean).to_numpy(),
        (free.cov - given.cov).to_numpy(),
    )
