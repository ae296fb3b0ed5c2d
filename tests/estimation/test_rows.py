"""The short cuts for dyads whose nodes are far apart, against asking about each dyad."""

from collections import Counter

import numpy as np
import pytest
from scipy.special import expit

import ergmkit as ek
from ergmkit.core import dyadwise
from ergmkit.core.chain import Chain
from ergmkit.core.dyadwise import add_chances, all_dyads
from ergmkit.estimation.rows import Rows, chain_rows, observed_plan
from ergmkit.model.binding import bind
from ergmkit.network.dyads import DyadSet
from ergmkit.testing import example_network

FORMULAS = [
    "edges",
    "edges + nodemix('team') + nodecov('rank')",
    "nodematch('team') + gwesp(0.5) + transitiveties('flag') + triangle",
    "edges + esp(0:1)",
    "edges + gwdsp(0.5)",
]


def chain_of(kind, formula, restriction, density):
    net = example_network(kind, 40, density=density, seed=1)
    if restriction == "unknown":
        net = net.hiding(DyadSet.block(np.arange(net.n) % 7 == 0))
    cap = np.bincount(net.ties[:, 0] if net.directed else net.ties.ravel()).max()
    model = ek.Model(
        formula + " + mutual" * net.directed, f"bd(maxout={cap})" * (restriction == "cap")
    )
    return Chain(observed_plan(bind(model, net)))


def tallied(rows):
    found = Counter()
    for changes, *flags, count in zip(rows.changes, rows.tied, rows.legal, rows.count, strict=True):
        found[(*changes.round(9), *flags)] += count
    return found


@pytest.mark.parametrize("density", [0.04, 0.5])
@pytest.mark.parametrize("restriction", ["none", "unknown", "cap"])
@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("kind", ["directed", "undirected", "bipartite"])
def test_rows_and_chances(kind, formula, restriction, density, monkeypatch):
    chain = chain_of(kind, formula, restriction, density)
    net, dyads = chain.plan.net, all_dyads(chain.plan.net)
    np.testing.assert_array_equal(dyads, net.canonical(net.dyads.pairs()))
    changes, legal = chain.changes(dyads), chain.allows(dyads)
    tied = DyadSet.from_pairs(net.n, net.ties).contains(*dyads.T)
    each = Rows(changes, np.ones(len(dyads)), tied, legal)[chain.plan.free.contains(*dyads.T)]
    for most_rows in (1 << 16, 64, 2):  # a full table interrupts the walk
        monkeypatch.setattr(dyadwise, "_MOST_ROWS", most_rows)
        assert tallied(Rows.joined(chain_rows(chain))) == tallied(each)

    eta, chances = np.random.default_rng(0).normal(0, 0.3, changes.shape[1]), np.zeros(len(dyads))
    chain.weigh(eta)
    add_chances(chain, dyads, chances)
    np.testing.assert_allclose(chances, np.where(legal, expit(changes @ eta), tied))
