import os
import signal
import threading

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import ergmkit as ek
from ergmkit.constraints import bd, observed
from ergmkit.sampling.autocorrelation import autocorrelation_times, mean_covariance

MODEL, COEF = "edges + mutual + gwesp(0.25)", [-3.5, 2, 0.6]


def empty(n, **options):
    return ek.Network.from_tables([], pd.DataFrame({"id": range(n), "x": range(n)}), **options)


def overlap(first, second):
    ties = set(first.get_edgelist())
    return len(ties & set(second.get_edgelist())) / len(ties)


def test_workers_never_change_a_seeded_result():
    runs = [ek.simulate(MODEL, empty(80), COEF, 200, seed=1, workers=w) for w in (1, 2, 4)]
    for run in runs[1:]:
        pd.testing.assert_frame_equal(run.statistics, runs[0].statistics)
        assert run[-1].get_edgelist() == runs[0][-1].get_edgelist()
    by_chain = runs[0].statistics.groupby(runs[0].chain)["edges"].apply(tuple)
    assert by_chain.nunique() == len(by_chain) > 1
    assert not ek.simulate(MODEL, empty(80), COEF, 200, seed=2).statistics.equals(
        runs[0].statistics
    )


def test_each_graph_has_its_recorded_statistics():
    sim = ek.simulate(MODEL, empty(30), COEF, 6, seed=1)
    assert len(list(sim)) == 6
    for k in range(6):
        recomputed = ek.statistics(MODEL, sim.network(k))
        np.testing.assert_allclose(sim.statistics.iloc[k], recomputed, atol=1e-9)


def test_graphs_are_kept_only_on_request():
    sim = ek.simulate(MODEL, empty(10), COEF, 3, seed=1, keep_networks=False)
    with pytest.raises(ek.ErgmError, match="keep_networks"):
        sim[0]


@pytest.mark.parametrize("coef", [COEF, [0, 0, 0]])
def test_default_draws_are_nearly_independent(coef):
    draws = ek.simulate(MODEL, empty(25), coef, 1000, seed=1, keep_networks=False).statistics
    assert draws.apply(pd.Series.autocorr).abs().max() < 0.25


def test_graphs_are_independent_where_the_statistics_are_constant():
    ring = ek.Network.from_tables([(k, (k + 1) % 40) for k in range(40)], range(40))
    sim = ek.simulate(
        ek.Model("edges", bd(minout=1, maxout=1, minin=1, maxin=1)), ring, [0], 40, seed=1
    )
    assert np.mean([overlap(sim[k], sim[k + 1]) for k in range(39)]) < 0.12


def test_a_short_interval_makes_few_changes():
    net = ek.simulate(MODEL, empty(60), COEF, seed=1).network(0)
    sim = ek.simulate(MODEL, net, COEF, 2, seed=1, burnin=0, interval=1, chains=1)
    assert overlap(net.to_igraph(), sim[1]) > 0.95


def test_gibbs_updates_reach_the_same_distribution():
    sim = ek.simulate("edges + mutual", empty(20), [-1, 1], 2000, seed=1, update="gibbs")
    weights = np.array([1, 2 * np.exp(-1), np.exp(-1)])
    expected = 190 * weights @ [[0, 0], [1, 0], [2, 1]] / weights.sum()
    np.testing.assert_allclose(sim.statistics.mean(), expected, rtol=0.02)


def test_exact_counts_move_between_completions():
    net = empty(5, unidentified=pd.DataFrame({"source": [0], "count": [2]}))
    sim = ek.simulate(ek.Model("edges + nodeicov('x')", observed()), net, [-1, 0.5], 8000, seed=1)
    pairs = pd.Series([tuple(sorted(ties[:, 1])) for ties in sim.drawn_ties])
    shares = pairs.value_counts(normalize=True).sort_index()
    np.testing.assert_allclose(shares, [0.050, 0.083, 0.136, 0.136, 0.225, 0.370], atol=0.02)


def test_an_infinite_coefficient_forbids():
    sim = ek.simulate("edges + mutual", empty(12), [0, -np.inf], 50, seed=1)
    assert (sim.statistics["mutual"] == 0).all()
    assert sim.statistics["edges"].mean() == pytest.approx(66 * 2 / 3, rel=0.06)


def test_a_space_of_one_graph_is_an_error_but_a_frozen_model_is_not():
    with pytest.raises(ek.SamplingError, match="cannot move"):
        ek.simulate(ek.Model("edges", bd(maxout=0)), empty(4), [0], 5, seed=1)
    assert (ek.simulate("edges", empty(4), [-60], 5, seed=1).statistics["edges"] == 0).all()


def test_bounds_that_cannot_hold_together_name_a_node():
    model = ek.Model("edges", bd(minout=2) + bd(maxin=1))
    with pytest.raises(ek.SamplingError, match=r"node \d"):
        ek.simulate(model, empty(4, nonrespondents=range(4)), [0], seed=1)


def test_a_start_is_found_for_a_regular_graph():
    net = empty(30, directed=False, nonrespondents=range(30))
    sim = ek.simulate(ek.Model("edges", bd(minout=3, maxout=3)), net, [0], 2, seed=1)
    assert sim[1].degree() == [3] * 30


def test_a_large_sparse_network():
    sim = ek.simulate("edges", empty(100_000, directed=False), [-10], seed=1, keep_networks=False)
    assert sim.statistics["edges"][0] == pytest.approx(226_987, abs=4 * 476)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"coef": [1, 2]}, "needs 3"),
        ({"coef": [0, np.nan, 0]}, "mutual"),
        ({"coef": {"edges": 1}}, "mutual"),
        ({"draws": 0}, "draws"),
        ({"interval": 0.5}, "interval"),
        ({"workers": -1}, "workers"),
        ({"seed": "one"}, "seed"),
        ({"update": "slice"}, "update"),
    ],
)
def test_bad_arguments_are_named(options, cause):
    with pytest.raises(ek.ErgmError, match=cause):
        ek.simulate(MODEL, empty(5), **{"coef": COEF, **options})


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_an_endless_run_and_its_threads(workers):
    before = threading.active_count()
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        timer.start()
        with pytest.raises(KeyboardInterrupt):
            ek.simulate(MODEL, empty(50), COEF, 4, burnin=0, interval=10**15, workers=workers)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, previous)
    assert threading.active_count() <= before


def test_a_progress_bar_on_request(capsys):
    ek.simulate(MODEL, empty(10), COEF, 5, seed=1, progress=True)
    assert "Simulating" in capsys.readouterr().err


def test_monte_carlo_errors_match_an_autoregression():
    noise = np.random.default_rng(1).standard_normal((4, 20_000, 2))
    slow, fast = lfilter([1], [1, -0.9], noise[..., 0]), noise[..., 1]
    sample = np.stack([slow, slow + fast, np.ones_like(fast)], axis=-1)
    np.testing.assert_allclose(autocorrelation_times(sample)[[0, 2]], [19, 1], rtol=0.1)
    expected = [[100, 100, 0], [100, 101, 0], [0, 0, 0]]
    np.testing.assert_allclose(mean_covariance(sample) * 80_000, expected, rtol=0.1)


@pytest.mark.parametrize("pull", [15, np.inf])
def test_a_row_held_at_its_cap_by_the_model_still_moves(pull):
    model = ek.Model("edges + nodeocov(~x == 0)", bd(maxout=1))
    sim = ek.simulate(model, empty(30), [-4, pull], 300, seed=1, burnin=5000, interval=8 * 30 * 4)
    heads = pd.Series([ties[0, 1] for ties in sim.drawn_ties])
    assert heads.nunique() == 29
    assert (heads == heads.shift()).mean() < 0.15


def test_a_graph_that_fills_up_is_refused(monkeypatch):
    monkeypatch.setattr("ergmkit.core.chain.MOST_TIES", 5000)
    with pytest.raises(ek.LimitError, match="5,000 ties"):
        ek.simulate("edges", empty(2000), [0], seed=1)


def test_both_spellings_of_the_school_model_are_equal():
    objects = ek.Model(ek.terms.edges() + ek.terms.gwesp(0.25), bd(by="sex", maxout=5))
    assert objects == ek.Model("edges + gwesp(0.25, fixed=T)", "bd(by='sex', maxout=5)")
    assert objects != ek.Model("edges + gwesp(0.25, fixed=F)", "bd(by='sex', maxout=5)")


def test_the_ties_of_a_sparse_covariate_are_visited_often():
    ring = ek.Network.from_tables([(k, (k + 1) % 1000) for k in range(1000)], range(1000))
    model = ek.Model("edges + edgecov(last)", variables={"last": ring})
    sim = ek.simulate(model, ring, [-7, 7], 200, seed=1, keep_networks=False)
    assert sim.statistics.iloc[:, 1].mean() == pytest.approx(500, abs=5)
    assert sim.interval <= 8 * 1000 * 10
