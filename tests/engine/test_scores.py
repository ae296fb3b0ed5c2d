"""The control variates are unbiased for the pseudo-likelihood's score at each draw."""

import numpy as np
import pytest

import ergmkit as ek
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.core.scores import scored_draws
from ergmkit.estimation.rows import Rows, chain_rows
from ergmkit.model.binding import bind
from support.small import random_network

TERMS = "edges + nodematch('group') + nodecov('x') + gwesp(0.5) + isolates"
ETA = np.array([-3.0, 1.0, 0.2, 0.5, -0.5])


@pytest.mark.parametrize("space", ["design", "completions"])
@pytest.mark.parametrize("constraints", [None, "bd(maxout=9)"])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("n", [9, 120])
def test_scores_of_one_graph(n, directed, constraints, space):
    net = random_network(n, 2 / n, 1, directed, missing=[(0, k) for k in range(1, n)] + [(2, 3)])
    bound = bind(ek.Model(TERMS, constraints), net)
    chain = Chain(Plan(bound.terms, net, getattr(bound, space)))
    chain.weigh(ETA)
    rows = Rows.joined(chain_rows(chain))
    residuals = rows.tied - 1 / (1 + np.exp(-rows.changes @ ETA))
    exact = (rows.count * rows.legal * residuals) @ rows.changes

    statistics, scores = scored_draws(chain, 300, 0)
    assert (statistics == chain.statistics).all()
    noise = scores.std(axis=0) / np.sqrt(len(scores))
    assert (np.abs(scores.mean(axis=0) - exact) <= 4 * noise + 1e-9).all()
    if space == "design":
        assert (noise.max() > 1e-6) == (n > 100)
