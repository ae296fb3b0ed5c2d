from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.imputation.hope.splits import Scheme
from ergmkit.network.dyads import DyadSet

FEW = {"ties": 4, "nulls": 4, "repeats": 4, "seed": 1}


@pytest.fixture(scope="module")
def score(fit):
    return ek.hope(fit, **FEW)


def estimates(score):
    return score.refits.pivot_table("estimate", "repeat", "term", sort=False)


def test_scores_follow_from_the_predictions(school, score):
    cells = score.predictions
    seen = school.to_adjacency()
    assert [seen.at[s, t] for s, t in zip(cells.source, cells.target, strict=True)] == list(
        cells.tie
    )
    assert (cells.groupby("repeat")["tie"].agg(["sum", "size"]) == [4, 8]).all(axis=None)
    p, q = (cells.probability[cells.tie == value] for value in (True, False))
    assert score.accuracy.to_dict() == pytest.approx(
        {"ties": p.mean(), "nulls": 1 - q.mean(), "overall": (p.mean() + 1 - q.mean()) / 2}
    )
    first, row = cells[cells.repeat == 1], score.scores.iloc[0]
    p, q = (first.probability[first.tie == value].to_numpy() for value in (True, False))
    assert row["auc"] == np.mean((p[:, None] > q) + (p[:, None] == q) / 2)
    assert row["brier"] == pytest.approx(((first.tie - first.probability) ** 2).mean())
    assert row["log_score"] == pytest.approx(-np.log(np.r_[p, 1 - q]).mean())


def test_baselines_and_intervals(school, score):
    summary, cells = score.summary(), score.predictions
    assert summary.loc["unknown as absent", "mean"][:3].tolist() == [0, 1, 0.5]
    seen = school.to_adjacency()
    hidden = list(zip(cells.repeat, cells.source, cells.target, strict=True))
    back = np.array([seen.at[t, s] == 1 and (r, t, s) not in hidden for r, s, t in hidden])
    assert summary.loc[("reciprocate", "ties"), "mean"] == back[cells.tie].mean()
    ties = summary.loc["model", "ties"]
    assert ties["upper"] - ties["mean"] == pytest.approx(3.1824 * ties["se"], rel=1e-4)
    gain = score.differences("unknown as absent").loc["model", "ties"]
    assert gain.tolist() == pytest.approx(ties.tolist())


@pytest.mark.parametrize("directed", [True, False])
def test_a_bernoulli_graph_is_predicted_by_the_density_that_is_left(directed):
    ring = [(k, (k + 1) % 12) for k in range(12)]
    net = ek.Network.from_tables(ring, range(12), directed=directed)
    score = ek.hope("edges", net, ties=6, nulls=3, repeats=3, fix_coef=True, draws=200, seed=1)
    density = 6 / ((132 if directed else 66) - 9)
    assert score.predictions["probability"].to_numpy() == pytest.approx(density)


def test_predictions_match_enumeration_under_a_cap():
    ties = [(0, 1), (0, 2), (1, 0), (2, 3), (3, 2), (4, 0), (4, 5), (5, 1), (6, 5), (5, 6)]
    net, model = ek.Network.from_tables(ties, range(7)), ek.Model("edges + mutual", "bd(maxout=2)")
    cells = [(0, 1), (0, 3), (0, 4), (3, 2), (4, 1)]
    score = ek.hope(model, net, cells=cells, fix_coef=True, draws=600, seed=1)
    hidden = ek.Network.from_tables(ties, range(7), missing=cells)
    exact = ek.testing.enumerate_graphs(model, hidden, estimates(score).iloc[0], given_data=True)
    expected = exact.tie_probabilities()["probability"]
    assert np.allclose(score.predictions["probability"], expected, atol=0.03)
    assert score.predictions["probability"].iloc[-1] == 0  # its sender is at the cap


def test_reweighting_reaches_the_optimum_of_cold_refits(fit):
    options = {"ties": 25, "nulls": 10, "repeats": 3, "seed": 2}
    reused, cold = (ek.hope(fit, refit=how, **options) for how in ("reuse", "cold"))
    assert reused.refits["reweighted"].any() and not cold.refits["reweighted"].any()
    assert ((estimates(reused) - estimates(cold)).abs() < 0.25 * fit.se).all(axis=None)
    assert ((estimates(cold) - fit.coef).abs() > 0.3 * fit.se).any(axis=None)


def with_cells(net, cells, value):
    ties = {*map(tuple, net.ties.tolist())} - set(cells) | (set(cells) if value else set())
    return replace(net, ties=net.canonical(list(ties)))


def predictions_for_both_values(model, net, cells, **options):
    ids = net.dyad_table(np.array(cells))
    return [
        ek.hope(model, with_cells(net, cells, value), cells=ids, draws=120, seed=1, **options)
        for value in (False, True)
    ]


@pytest.mark.parametrize("refit", ["reuse", "warm"])
def test_hidden_values_do_not_leak_through_the_warm_start(model, school, fit, refit):
    named = np.bincount(school.ties[:, 0], minlength=school.n)
    has_room = (named <= 3) & (school.unknown.row_sizes() == 0)
    cells = list({j: (j, i) for i, j in school.ties.tolist() if has_room[j]}.values())[:8]
    absent, present = predictions_for_both_values(model, school, cells, refit=refit, fix_coef=True)
    assert not absent.predictions["tie"].any() and present.predictions["tie"].all()
    assert (
        refit == "warm" or absent.refits["reweighted"].all() or present.refits["reweighted"].all()
    )
    assert ((estimates(absent) - estimates(present)).abs() < 0.25 * fit.se).all(axis=None)
    difference = absent.predictions["probability"] - present.predictions["probability"]
    assert difference.abs().max() < 0.05


def test_hidden_values_do_not_leak_through_raised_caps():
    ties = [(k, (k + step) % 20) for k in range(20) for step in (1, -1 - k % 2)[: 1 + (k % 3 < 2)]]
    net = ek.Network.from_tables(ties, range(20))
    model = ek.Model("edges + mutual + gwesp(0.25)", "bd(maxout=2, excess='allow')")
    for score in predictions_for_both_values(model, net, [(0, 10)]):
        assert score.predictions["probability"].item() == 0


def with_a_rare_group(*further_ties, rare="b"):
    """Nodes 22 and 23 are a group of their own."""
    nodes = pd.DataFrame({"id": range(24), "group": ["a"] * 22 + [rare] * 2})
    ties = [(k, (k + step) % 22) for k in range(22) for step in (1, -1, 2)[: 1 + k % 3]]
    return ek.Network.from_tables([*ties, *further_ties], nodes)


def test_hidden_values_do_not_leak_through_infinite_estimates():
    """The one tie between the groups is hidden, so the refit must know of none."""
    model = "edges + mutual + gwesp(0.25) + nodeifactor('group')"
    for score in predictions_for_both_values(model, with_a_rare_group(), [(0, 23)]):
        assert estimates(score).iloc[0, -1] == -np.inf
        assert score.predictions["probability"].item() == 0


@pytest.mark.parametrize("within", [[], [(22, 23)]], ids=["infinite", "finite"])
def test_an_estimate_is_not_kept_when_all_its_evidence_is_hidden(within):
    net, plain = with_a_rare_group(*within), "edges + mutual"
    options = {"cells": [(22, 23), (23, 22)], "draws": 200, "fix_coef": True, "seed": 1}
    with pytest.warns(ek.ErgmWarning, match="no known dyad to estimate nodematch"):
        score = ek.hope(f"{plain} + nodematch('group', levels='b')", net, **options)
    assert score.refits["estimate"].isna().tolist() == [False, False, True]
    expected = ek.hope(plain, net, **options).predictions["probability"]
    assert np.allclose(score.predictions["probability"], expected, atol=0.03)


@pytest.mark.parametrize("rare", ["b", "A"], ids=["a level", "the base level"])
def test_rows_of_a_rare_level_are_predicted_like_the_others(rare):
    net = with_a_rare_group((22, 0), (23, 0), (23, 1), rare=rare)
    rows = [(i, j) for i in (22, 23) for j in range(24) if i != j]
    with pytest.warns(ek.ErgmWarning, match="nodeofactor"):
        score = ek.hope("edges + nodeofactor('group')", net, cells=rows, fix_coef=True, seed=1)
    assert score.predictions["probability"].to_numpy() == pytest.approx(43 / (22 * 23))


def test_bounds_copied_from_the_data_are_refused():
    net = ek.datasets.school(40, nonresponse=0)
    named = np.bincount(net.ties[:, 0], minlength=net.n)
    for limits in ({"minout": named, "maxout": named}, {"maxout": np.maximum(named, 4)}):
        with pytest.raises(ek.ModelError, match="what was hidden"):
            ek.hope(ek.Model("edges", ek.constraints.bd(**limits)), net)


def test_a_count_of_unidentified_ties_says_nothing_of_hidden_cells():
    counts = pd.DataFrame({"source": [0], "count": [1]})
    net = ek.Network.from_tables([(0, 1), (1, 2), (2, 3)], range(5), unidentified=counts)
    score = ek.hope("edges", net, cells=[(0, 1)], fix_coef=True, seed=1)
    assert score.predictions["probability"].item() == pytest.approx(3 / 19, abs=0.01)


def splits(net, **options):
    defaults = {
        "ties": 5,
        "nulls": 5,
        "repeats": None,
        "hide_rows": 0,
        "folds": None,
        "by": "dyads",
    }
    scheme = Scheme.of(**defaults | options)
    return scheme.splits(net, net.dyads, np.random.SeedSequence(1))


def test_hidden_rows_are_nested_and_leave_the_scored_cells_alone(school):
    none, some, more = splits(school, hide_rows=(0, 0.1, 0.3), repeats=1)
    assert np.array_equal(none.cells, some.cells) and np.array_equal(none.cells, more.cells)
    complete = school.unknown.row_sizes() == 0
    whole = more.hidden.row_sizes() == school.n - 1
    assert whole.sum() == round(0.3 * complete.sum()) and complete[whole].all()
    assert len(none.hidden) == 10 and not some.hidden - more.hidden


@pytest.mark.parametrize("by", ["dyads", "senders"])
def test_folds_score_every_known_dyad_once(school, by):
    folds = splits(school, folds=4, by=by)
    cells = np.vstack([fold.cells for fold in folds])
    assert len(cells) == len(DyadSet.from_pairs(school.n, cells)) == len(~school.unknown)
    senders = sum(len(set(fold.cells[:, 0])) for fold in folds)
    assert (senders == school.nodes["responded"].sum()) == (by == "senders")


def test_models_share_their_splits_and_the_better_one_wins(school):
    models = {"plain": "edges", "grades": "edges + nodematch('grade')"}
    score = ek.hope(models, school, folds=3, hide_rows=(0, 0.2), seed=1)
    plain, grades = (
        part[["source", "target"]].to_numpy() for _, part in score.predictions.groupby("model")
    )
    assert np.array_equal(plain, grades)
    assert score.accuracy.shape == (4, 3)
    assert score.differences("plain").loc[("grades", 0.0, "log_score"), "mean"] < 0


def test_the_error_in_degrees_of_treating_unknown_as_absent(school):
    score = ek.hope("edges", school, folds=2, by="senders", seed=1)
    error = score.summary().loc[("unknown as absent", "degree_error"), "mean"]
    assert error == pytest.approx(len(school.ties) / school.nodes["responded"].sum(), rel=0.01)


def test_workers_do_not_change_the_scores(fit, score):
    pd.testing.assert_frame_equal(
        score.scores, ek.hope(fit, workers=1, **FEW).scores, check_exact=True
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ties": 10_000}, "Lower `ties`"),
        ({"ties": 0, "nulls": 0}, "nothing to score"),
        ({"hide_rows": 20}, "hide_rows"),
        ({"folds": 1}, "folds"),
        ({"by": "senders"}, "folds"),
        ({"refit": "hot"}, "reuse"),
        ({"cells": [(1, 1)]}, "Leave them out"),
    ],
)
def test_bad_arguments(school, options, message):
    with pytest.raises(ek.ErgmError, match=message):
        ek.hope("edges", school, **options)


def test_a_fit_to_other_data_is_refused(fit):
    with pytest.raises(ek.DataError, match="other data"):
        ek.hope(fit, ek.datasets.school(70))
