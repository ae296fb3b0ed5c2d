"""Graphs change their representation with their size; statistics and chains must not notice."""

import numpy as np
import pytest

import ergmkit as ek

TYPES = ["OTP", "ITP", "RTP", "OSP", "ISP"]


@pytest.mark.parametrize("n", [130, 500, 5000])
@pytest.mark.parametrize("directed", [True, False])
def test_isolates_change_no_shared_partner_statistic(n, directed):
    """The same dense graph, alone and spread among n nodes, with a chain on its dyads."""
    rng = np.random.default_rng(n)
    dyads = np.argwhere(~np.eye(24, dtype=bool) if directed else np.tri(24, k=-1))
    places = np.sort(rng.choice(n, 24, replace=False))
    terms = " + ".join(
        f"gwesp(0.5, type='{kind}') + gwnsp(0.7, type='{kind}') + esp(0:5, type='{kind}')"
        for kind in (TYPES if directed else TYPES[:1])
    )
    large = ek.Network.from_tables([], range(n), directed=directed, missing=places[dyads])
    coef = np.zeros(len(ek.statistics(terms, large)))
    model = ek.Model(terms, "observed")
    sim = ek.simulate(model, large, coef, 2, seed=1, burnin=800, interval=800)
    for k, ties in enumerate(sim.drawn_ties):
        small = ek.Network.from_tables(np.searchsorted(places, ties), range(24), directed=directed)
        assert len(ties) > len(dyads) / 3
        np.testing.assert_allclose(sim.statistics.iloc[k], ek.statistics(terms, small), atol=1e-6)


def test_a_chain_across_several_blocks_of_the_queue():
    """One row of 9,000 that closes triangles with fixed pairs, each of which is independent."""
    n, pairs = 9000, np.arange(1, 8999).reshape(2, -1).T
    net = ek.Network.from_tables(pairs, range(n), nonrespondents=[0])
    model = ek.Model("edges + gwesp(0)", "observed")
    sim = ek.simulate(model, net, [-6, 7], 3000, seed=1, keep_networks=False)
    weights = np.array([1, 2 * np.exp(-6), np.exp(-5)])  # no tie to a pair, one, or both
    expected = len(pairs) * weights @ [[0, 0], [1, 0], [2, 1]] / weights.sum()
    gained = sim.statistics - ek.statistics(model, net)
    np.testing.assert_allclose(gained.mean(), expected, rtol=0.02)


@pytest.mark.parametrize("n", [90, 500])
@pytest.mark.parametrize("kind", TYPES)
def test_long_neighbour_lists_give_the_partners_of_a_matrix_product(n, kind):
    """Lists are read in stretches of 32, and these hold about 67."""
    net = ek.Network.from_tables([], range(n), missing=np.argwhere(~np.eye(90, dtype=bool)))
    model = ek.Model(f"gwesp(3, type='{kind}') + gwdsp(3, type='{kind}')", "observed")
    sim = ek.simulate(model, net, [0, 0], seed=1, burnin=2000, interval=1)
    y = np.array(sim[0].get_adjacency().data)[:90, :90]
    first, second = {"OTP": (y, y), "ITP": (y.T, y.T), "OSP": (y, y.T), "ISP": (y.T, y)}.get(
        kind, (y * y.T, y * y.T)
    )
    weights = np.exp(3) * (1 - (1 - np.exp(-3)) ** (first @ second))
    assert (y | y.T).sum(axis=0).max() > 64
    assert sim.statistics.iloc[0, 0] == pytest.approx((weights * y).sum())
    assert sim.statistics.iloc[0, 1] == pytest.approx(weights.sum() - weights.trace())
