"""Populations to sample from."""

import numpy as np
import pandas as pd

import ergmkit as ek


def people(n, directed=False, seed=0):
    """A network without ties. Ids are not positions, so that mixing them up shows."""
    rng = np.random.default_rng(seed)
    nodes = pd.DataFrame(
        {
            "id": rng.permutation(n) + 1000,
            "party": rng.choice(["blue", "red"], n, p=[0.4, 0.6]),
            "sex": rng.choice(["F", "M"], n),
            "age": rng.integers(18, 24, n),
        }
    )
    return ek.Network.from_tables([], nodes, directed=directed)


def clustered(n, directed=False, seed=0, degree=2.0):
    """Random ties and small cliques, with no model behind them."""
    rng = np.random.default_rng(seed)
    ties = [rng.integers(n, size=(int(n * degree / 2), 2))]
    for size in rng.integers(3, 6, n // 12):
        members = rng.choice(n, size, replace=False)
        pairs = members[np.argwhere(~np.eye(size, dtype=bool))]
        ties.append(pairs[rng.random(len(pairs)) < 0.7])
    ties = np.vstack(ties)
    return people(n, directed, seed).with_ties(ties[ties[:, 0] != ties[:, 1]])


def simulated(model, coef, n, seed=0, directed=False):
    return ek.simulate(model, people(n, directed), coef, seed=seed, workers=1).network(0)
