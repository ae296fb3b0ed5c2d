"""Egocentric fits, and the tables that they come from."""

import pickle

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.designs import Egocentric, EgoSample
from support.populations import clustered, simulated

MIXING = "edges + nodematch('party') + nodefactor('sex')"
POLL = "edges + nodematch('party') + degree(1) + gwesp(0.25, fixed=TRUE)"
TRUTH = np.array([-6.2, 1.0, 0.5, 1.2])


@pytest.fixture(scope="module")
def net():
    return simulated(POLL, TRUTH, 400)


@pytest.fixture(scope="module")
def poll(net):
    return Egocentric(200, bias={"party": {"blue": 2}}).draw(net, seed=1)


@pytest.fixture(scope="module")
def fit(poll):
    return ek.fit(POLL, poll, seed=1)


@pytest.mark.parametrize("directed", [False, True])
def test_a_census_gives_the_fit_of_the_whole_network(directed):
    net = clustered(100, directed)
    whole, ego = ek.fit(MIXING, net), ek.fit(MIXING, Egocentric(100).draw(net, seed=1), seed=1)
    np.testing.assert_allclose(ego.coef, whole.coef, atol=1e-5)
    np.testing.assert_allclose(ego.se, whole.se, rtol=1e-4)


def test_the_density_and_its_error_follow_from_the_mean_degree():
    degrees = np.random.default_rng(0).poisson(3, 200)
    sample = EgoSample.from_tables({"id": range(200)}, {"ego": np.repeat(range(200), degrees)})
    fit = ek.fit("edges", sample, seed=1)
    assert fit.coef["edges"] == pytest.approx(np.log(degrees.mean()), abs=0.005)
    assert fit.se["edges"] == pytest.approx(degrees.std(ddof=1) / 200**0.5 / degrees.mean(), 0.005)
    assert fit.coef["netsize(edges)"] == pytest.approx(-np.log(1000))
    assert "per capita" in " ".join(fit.notes)


@pytest.mark.parametrize("model", [MIXING, "nodemix('party', levels2=TRUE)"])
def test_the_size_of_the_pseudo_population_hardly_matters(poll, model):
    same, larger = (ek.fit(model, poll, seed=1, pseudo_population=n) for n in (400, 4000))
    np.testing.assert_allclose(larger.coef[same.coef.index], same.coef, atol=0.04)
    np.testing.assert_allclose(larger.se[same.coef.index], same.se, rtol=0.04)


def test_a_model_without_a_tie_count_cannot_change_size(poll):
    with pytest.raises(ek.ModelError, match="no term for the number of ties"):
        ek.fit("nodematch('party')", poll, pseudo_population=1000)


def test_a_biased_poll_recovers_the_truth(fit):
    assert fit.converged
    assert np.all(np.abs(fit.coef - TRUTH) < 3 * fit.se)
    assert fit.errors == "design-based"


def test_triangles_get_a_size_offset_of_their_own(poll):
    unsized = EgoSample.from_tables(poll.egos, poll.alters, poll.alter_ties)
    per_capita = ek.fit(POLL, unsized, seed=1, pseudo_population=200)
    offsets = per_capita.coef[per_capita.is_offset]
    assert offsets.tolist() == pytest.approx([-np.log(200), np.log(200) / 3])


def test_calibrated_offsets_give_the_fit_at_full_size():
    model = "edges + gwesp(0.25, fixed=TRUE)"
    poll = Egocentric(100).draw(simulated(model, [-6.3, 1.7], 800), seed=1)
    full, small = (ek.fit(model, poll, seed=1, pseudo_population=n) for n in (800, 100))
    uncalibrated = small.coef.iloc[1] + small.coef.iloc[3] + np.log(8) / 3
    assert abs(uncalibrated - full.coef.iloc[1]) > 0.6 * full.se.iloc[1]
    assert np.all(np.abs(small.coef[full.coef.index] - full.coef) < 0.4 * full.se)


def test_offsets_of_the_model_are_kept(poll):
    model = "edges + offset(nodematch('party'))"
    fit = ek.fit(model, poll, offset=[0.7], pseudo_population=800, seed=1)
    assert fit.coef.iloc[1:].tolist() == pytest.approx([0.7, -np.log(2)])


def test_egos_above_a_cap_are_refused(poll):
    with pytest.raises(ek.DataError, match="exceed the maximum"):
        ek.fit(ek.Model("edges", "bd(maxout=3)"), poll)


def test_goodness_of_fit_sees_misfit_but_not_survey_error():
    model = "edges + nodematch('party')"
    plain, knit = simulated(model, [-6.2, 1.0], 800), clustered(800)
    p_values = []
    for seed, net in enumerate([knit, *[plain] * 8]):
        fit = ek.fit(model, Egocentric(80).draw(net, seed))
        p_values.append(ek.gof(fit, ["degree", "esp"], draws=40, seed=seed).p_values)
    assert p_values[0]["espartners"] < 0.05
    assert np.mean(np.array(p_values[1:]) < 0.05) < 0.2


def test_goodness_of_fit_compares_with_the_survey_and_predicts_the_rest(poll, fit):
    gof = ek.gof(fit, draws=30, seed=1)
    surveyed = poll.statistics("degree(0:2) + esp(0:1)")["estimate"]
    np.testing.assert_allclose(gof["degree"]["observed"].iloc[:3], surveyed.iloc[:3])
    np.testing.assert_allclose(gof["espartners"]["observed"].iloc[:2], surveyed.iloc[3:])
    assert gof["distance"]["observed"].isna().all()


def test_a_fit_survives_saving_and_pickling(poll, tmp_path):
    fit = ek.fit(MIXING, poll, seed=1, pseudo_population=600)
    fit.save(tmp_path / "fit.ergm")
    for again in (ek.load(tmp_path / "fit.ergm"), pickle.loads(pickle.dumps(fit))):
        pd.testing.assert_frame_equal(again.cov, fit.cov)
        np.testing.assert_array_equal(again.survey["degree"], fit.survey["degree"])
        assert again.problem().bound.coef_names == fit.names


def test_shuffled_files_give_the_sample_that_was_drawn(poll, tmp_path):
    alters, ties = poll.alters, poll.alter_ties
    label = alters.groupby("ego").cumcount() + 1  # as surveys number them: afresh for each ego
    ties = ties.assign(source=label[ties["source"]].array, target=label[ties["target"]].array)
    both_ways = pd.concat([ties, ties.rename(columns={"source": "target", "target": "source"})])
    tables = poll.egos.assign(w=poll.weights).reset_index(), alters.assign(alter=label), both_ways
    paths = [tmp_path / f"{name}.csv" for name in ("egos", "alters", "ties")]
    for table, path in zip(tables, paths, strict=True):
        table.sample(frac=1, random_state=0).to_csv(path, index=False)
    read = EgoSample.from_tables(*paths, weights="w", population_size=400)
    pd.testing.assert_frame_equal(read.statistics(POLL), poll.statistics(POLL))


EGOS = pd.DataFrame({"id": [1, 2, 3], "sex": list("FMF"), "w": [1, 2, 0], "block": [1, 1, 2]})
ALTERS = pd.DataFrame({"ego": [1, 1, 2], "alter": [1, 2, 1], "sex": list("FMM")})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"alters": ALTERS.assign(ego=[1, 1, 9])}, "not among the nodes: '9'"),
        ({"alters": ALTERS.drop(columns="ego")}, "needs a column 'ego'"),
        ({"alters": ALTERS.assign(sex=list("FMX"))}, "no ego stands for.*sex.X"),
        ({"alters": ALTERS.assign(sex=["F", "M", None])}, "sex"),
        ({"alter_ties": {"ego": [2], "source": [1], "target": [2]}}, "alter 2 of ego 2"),
        ({"alter_ties": {"ego": [1], "source": [1], "target": [1]}}, "to itself"),
        ({"alter_ties": {"ego": [1], "source": [1], "target": [2], "knows": [0]}}, "knows"),
        ({"weights": "w"}, "positive numbers, but are not for 3"),
        ({"margins": {"sex": {"F": 1}}}, "leave out M"),
        ({"margins": {"sex": {"F": 1, "M": 1, "X": 1}}}, "No ego has 'sex' = X"),
        ({"margins": {"sex": {"F": 1, "M": 9}, "block": {1: 1, 2: 9}}}, "No weights meet"),
        ({"strata": "block"}, "at least two egos"),
        ({"population_size": 2}, "at least 3"),
    ],
)
def test_bad_tables_are_refused(changes, message):
    with pytest.raises(ek.ErgmError, match=message):
        sample = EgoSample.from_tables(**{"egos": EGOS, "alters": ALTERS, **changes})
        sample.statistics("edges + nodefactor('sex')")
