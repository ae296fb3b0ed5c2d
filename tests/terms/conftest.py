import numpy as np
import pandas as pd
import pytest

import ergmkit as ek


def draw_network(kind, n, density, seed):
    """A network with the attributes and covariates that the terms' examples use."""
    rng = np.random.default_rng(seed)
    nodes = pd.DataFrame(
        {
            "id": np.arange(1, n + 1),
            "team": rng.permutation(np.resize(["red", "blue", "green"], n)),
            "flag": rng.random(n) < 0.5,
            "score": rng.integers(-40, 40, n) / 8,
            "rank": rng.permutation(np.resize([2, 10, 3, 7], n)),
        }
    )
    ties = rng.random((n, n)) < density
    np.fill_diagonal(ties, False)
    if kind == "directed":
        ties |= ties.T & (rng.random((n, n)) < 0.4)
    else:
        ties = np.triu(ties)
    if kind == "bipartite":
        nodes["mode"] = mode = 1 + (np.arange(n) >= 0.55 * n)
        nodes["team"] = np.resize(["red", "blue", "green"], n)
        ties &= mode[:, None] < mode
    distance, near = np.triu(rng.random((n, n)), 1), np.triu(rng.random((n, n)) < 0.7, 1)
    return ek.Network.from_tables(
        pd.DataFrame(np.argwhere(ties) + 1, columns=["source", "target"]),
        nodes,
        directed=kind == "directed",
        bipartite="mode" if kind == "bipartite" else None,
        covariates={"distance": distance + distance.T, "near": 1.0 * (near | near.T)},
    )


@pytest.fixture(scope="session")
def random_network():
    return draw_network
