from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.imputation import completions
from ergmkit.imputation.mixing import RowMixing
from support.fits import fit_at


def test_an_unknown_row_under_a_cap():
    net = ek.Network.from_tables([(0, 1), (1, 2)], range(4), nonrespondents=[3])
    fit = fit_at(ek.Model("edges", "bd(maxout=1)"), net, [np.log(2 / 3)])
    table = ek.impute(fit, 4000, seed=1, fix_coef=True).tie_probabilities()
    assert table[["source", "target"]].to_numpy().tolist() == [[3, 0], [3, 1], [3, 2]]
    assert table["probability"].to_numpy() == pytest.approx(2 / 9, abs=0.025)


def test_exact_counts_move_between_all_completions():
    nodes = pd.DataFrame({"id": range(5), "x": range(5)})
    counts = pd.DataFrame({"source": [0], "count": [2]})
    net = ek.Network.from_tables([(1, 2)], nodes, unidentified=counts)
    imputed = ek.impute(fit_at("edges + nodeicov('x')", net, [-1, 0.5]), 4000, seed=1)
    seen = Counter(tuple(sorted(ties[:, 1])) for ties in imputed.drawn_ties)
    shares = [seen[pair] / 4000 for pair in sorted(seen)]
    assert shares == pytest.approx([0.050, 0.083, 0.136, 0.136, 0.225, 0.370], abs=0.025)


@pytest.mark.parametrize("directed", [True, False])
def test_draws_match_enumeration(directed):
    ties = [(0, 1), (1, 2), (2, 0), (2, 3), (0, 4)]
    net = ek.Network.from_tables(
        ties, range(6), directed=directed, nonrespondents=[5], missing=[(1, 3)]
    )
    model, coef = ek.Model("edges + gwesp(0.5)", "bd(maxout=3)"), [-0.7, 0.6]
    exact = ek.testing.enumerate_graphs(model, net, coef, given_data=True).tie_probabilities()
    drawn = ek.impute(fit_at(model, net, coef), 3000, seed=1).tie_probabilities()
    both = drawn.merge(exact, on=["source", "target"])
    assert len(both) == len(drawn) == 6
    assert np.allclose(both["probability_x"], both["probability_y"], atol=0.03)


def test_known_cells_and_all_bounds_hold_in_every_draw(school, imputed):
    seen, (counts,) = school.to_adjacency().to_numpy(), school.counts
    known, girls = ~np.isnan(seen), (school.nodes["sex"] == "F").to_numpy()
    for k, graph in enumerate(imputed):
        cells = np.array(graph.get_adjacency().data)
        assert np.array_equal(cells[known], seen[known])
        assert max(cells[:, girls].sum(axis=1).max(), cells[:, ~girls].sum(axis=1).max()) <= 5
        assert np.array_equal(counts.counts(imputed.drawn_ties[k], True), counts.low)
    assert imputed[0].vs["name"] == list(school.ids)


def test_a_sender_at_its_cap_has_probability_zero():
    net = ek.Network.from_tables([(0, 1)], range(4), missing=[(0, 2), (1, 2)])
    imputed = ek.impute(fit_at(ek.Model("edges", "bd(maxout=1)"), net, [0]), 50, seed=1)
    assert imputed.tie_probabilities()["probability"].gt(0).tolist() == [False, True]
    assert imputed.tie_probabilities(zeros=False)["source"].tolist() == [1]


def test_each_draw_follows_its_own_coefficients():
    net = ek.Network.from_tables([(0, 1)], range(40), nonrespondents=range(20, 40))
    fit = fit_at("edges", net, [-1.0], variance=0.25)
    proper, fixed = (ek.impute(fit, 400, seed=1, fix_coef=fix) for fix in (False, True))
    thetas = proper.coefficients["edges"]
    assert (thetas.mean(), thetas.std()) == pytest.approx((-1, 0.5), abs=0.07)
    shares = np.array([len(ties) for ties in proper.drawn_ties]) / 780
    assert np.polyfit(1 / (1 + np.exp(-thetas)), shares, 1)[0] == pytest.approx(1, abs=0.03)
    assert (fixed.coefficients["edges"] == -1).all()


def test_offsets_and_infinities_stay_and_decays_keep_their_bound(school):
    fit = fit_at("edges + mutual + gwesp(fixed=FALSE)", school, [-3, -np.inf, 0.3, 0.01], 0.01)
    imputed = ek.impute(replace(fit, net=replace(school, counts=())), 30, seed=1)
    coefficients = imputed.coefficients
    assert (coefficients["mutual"] == -np.inf).all()
    assert coefficients.iloc[:, -1].min() == 0 < coefficients.iloc[:, -1].max()
    mutual = ek.statistics("mutual", school).item()
    assert all(ek.statistics("mutual", imputed.network(k)).item() == mutual for k in range(30))


def test_workers_do_not_change_the_draws(fit):
    one, three = (ek.impute(fit, 40, seed=5, workers=w).imputed_ties() for w in (1, 3))
    pd.testing.assert_frame_equal(one, three)


def sticky_pair():
    """Two non-respondents whose dyad is empty or mutual, and seldom in between."""
    net = ek.Network.from_tables([(2, 3)], range(30), nonrespondents=[0, 1])
    return fit_at("edges + mutual", net, [-3.5, 7.0])


def test_one_slow_row_spaces_the_draws():
    imputed = ek.impute(sticky_pair(), 600, seed=1)
    tied = np.array([[0, 1] in ties.tolist() for ties in imputed.drawn_ties], float)
    assert imputed.sweeps > 16
    assert tied.mean() == pytest.approx(0.5, abs=0.08)
    assert abs(np.corrcoef(tied[4:], tied[:-4])[0, 1]) < 0.2


def test_rows_that_never_mix_are_an_error(monkeypatch):
    monkeypatch.setattr(completions.Ensemble, "settle", lambda self, eta, _: self.sweep)
    monkeypatch.setattr(completions, "_MOST_SWEEPS", 2)
    monkeypatch.setattr(completions, "_MOST_ROWS", 2)
    with pytest.raises(ek.SamplingError, match="ties of 0, 1 barely change"):
        ek.impute(sticky_pair(), 600, seed=1)


def test_row_autocorrelations_of_known_chains():
    rng, net = np.random.default_rng(1), ek.Network.from_tables([], range(50))
    keep = np.array([0, 0.6, 1])

    def chain():
        heads = rng.integers(3, 50, 3)
        for _ in range(300):
            heads = np.where(rng.random(3) < keep, heads, rng.integers(3, 50, 3))
            yield np.column_stack([range(3), heads])

    mixing = RowMixing(net, [list(chain()) for _ in range(4)])
    assert mixing.autocorrelations[:4] == pytest.approx([0, 0.6, 1, 0], abs=0.05)
    assert np.flatnonzero(mixing.surely_above(0.15)).tolist() == [1, 2]


def test_an_unconverged_fit_is_refused_unless_allowed(fit):
    rough = replace(fit, estimate=replace(fit.estimate, converged=False))
    with pytest.raises(ek.EstimationError, match="allow_unconverged"):
        ek.impute(rough)
    assert len(ek.impute(rough, 3, allow_unconverged=True)) == 3


def test_a_complete_network_is_returned_as_it_is():
    net = ek.Network.from_tables([(0, 1), (1, 2)], range(4))
    imputed = ek.impute(ek.fit("edges", net), 2)
    assert [graph.get_edgelist() for graph in imputed] == [[(0, 1), (1, 2)]] * 2
    assert imputed.tie_probabilities().empty


def test_a_large_network_lists_only_the_dyads_that_were_drawn():
    net = ek.Network.from_tables([(0, 1)], range(30_000), nonrespondents=range(100, 2100))
    imputed = ek.impute(fit_at("edges", net, [-10]), 4, seed=1)
    expected = 2000 * 29_999 / (1 + np.exp(10))
    assert imputed.tie_probabilities()["probability"].sum() == pytest.approx(expected, rel=0.04)
    with pytest.raises(ek.LimitError, match="zeros=False"):
        imputed.tie_probabilities(zeros=True)
