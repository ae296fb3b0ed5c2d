from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ergmkit as ek
from ergmkit.plugin import DyadSet
from support.reference import survey


def bernoulli(n, p, seed, **options):
    matrix = (np.random.default_rng(seed).random((n, n)) < p) & ~np.eye(n, dtype=bool)
    return ek.Network.from_adjacency(matrix.astype(float), **options)


def test_draws_have_the_known_degree_distribution():
    fit = ek.fit("edges", bernoulli(30, 0.1, 1))
    table = ek.gof(fit, "odegree", draws=1000, seed=1)["odegree"]
    expected = 30 * stats.binom.pmf(table.index.astype(int), 29, len(fit.net.ties) / 870)
    assert np.all(np.abs(table["mean"] - expected) < 4 * np.sqrt(expected / 1000) + 0.003)


def test_the_observed_side_averages_over_imputations():
    """Row 3 holds one tie with probability 2/3; without imputing there would be two edges."""
    ties = pd.DataFrame({"source": [0, 1], "target": [1, 2]})
    net = ek.Network.from_tables(ties, range(4), nonrespondents=[3])
    result = ek.gof(ek.fit(ek.Model("edges", "bd(maxout=1)"), net, seed=1), draws=2000, seed=1)
    assert result.imputations == 2000
    assert result["model"].loc["edges", "observed"] == pytest.approx(2 + 2 / 3, abs=0.04)
    assert result["odegree"]["observed"].tolist() == pytest.approx([4 / 3, 8 / 3], abs=0.04)
    assert result["odegree"]["mean"].tolist() == pytest.approx([4 / 3, 8 / 3], abs=0.08)


def test_draws_and_imputations_keep_within_the_caps(school_fit):
    result = ek.gof(school_fit, seed=1)
    assert list(result) == ["idegree", "odegree", "espartners", "distance", "triadcensus", "model"]
    assert result["odegree"].index.max() == 10
    assert (result["model"]["p"] > 0.3).all()


def test_further_terms_show_what_the_model_lacks(school_fit):
    fit = ek.fit("edges", school_fit.net.with_ties(school_fit.net.ties))
    result = ek.gof(fit, "model + triadcensus", terms="mutual + nodematch('grade')", seed=1)
    expected = ek.statistics("mutual + nodematch('grade')", fit.net)
    assert result["terms"]["observed"].tolist() == expected.tolist()
    assert result["terms"]["p"].tolist() == pytest.approx([2 / 101] * 2)
    assert result.p_values["triadcensus"] == pytest.approx(1 / 101)
    draws = {name: comparison.simulated for name, comparison in result.comparisons.items()}
    triads = draws["triadcensus"]
    mutual_pairs = triads @ [int(name[0]) for name in triads] / (fit.net.n - 2)
    assert mutual_pairs.tolist() == draws["terms"]["mutual"].tolist()


def test_p_values_are_calibrated_when_the_model_is_true():
    fit = ek.fit("edges", bernoulli(20, 0.15, 0))
    density = len(fit.net.ties) / 380
    overall, single = [], []
    for seed in range(1, 121):
        other = replace(fit, net=bernoulli(20, density, seed))
        result = ek.gof(other, "triadcensus", draws=19, seed=seed, burnin=800, interval=320)
        overall.append(result.p_values.item())
        single.append(result["triadcensus"].loc["012", "p"])
    assert 0.44 < np.mean(overall) < 0.61
    assert 0.08 < np.mean(np.array(single) <= 0.2) < 0.3


@pytest.mark.parametrize("looks_quick", [False, True])
def test_draws_are_nearly_independent_whatever_the_fit_suggests(looks_quick):
    """Mutual pairs last long here. A shuffled sample hides that, as other statistics might."""
    pairs = [(k, (k + step) % 30) for k in range(30) for step in (1, 29)]
    net = ek.Network.from_tables([*pairs, (0, 5), (7, 20), (9, 3)], range(30), directed=True)
    fit = ek.fit("edges + mutual", net, seed=1)
    if looks_quick:
        shuffled = np.random.default_rng(0).permutation(fit.sample.free, axis=1)
        sample = replace(fit.sample, free=shuffled, sweeps=1)
        fit = replace(fit, estimate=replace(fit.estimate, sample=sample))
    drawn = ek.gof(fit, "model", draws=400, seed=1).comparisons["model"].simulated
    assert drawn["mutual"].autocorr() < 0.25


def test_workers_do_not_change_the_result():
    fit = ek.fit("edges", bernoulli(400, 0.01, 1).hiding(DyadSet.block(np.arange(400) < 40)))
    one, two = (ek.gof(fit, draws=48, seed=3, workers=k).to_frame() for k in (1, 2))
    pd.testing.assert_frame_equal(one, two)


def test_a_fit_to_targets_observes_only_those(school_fit):
    net = school_fit.net.with_ties([])
    result = ek.gof(ek.fit("edges", net, target=[200], seed=1), seed=1)
    assert result["model"].loc["edges", "observed"] == 200
    assert result["model"].loc["edges", "mean"] == pytest.approx(200, abs=6)
    assert result["idegree"]["observed"].isna().all()
    assert "predict" in repr(result)
    assert len(result.plot().axes) == 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"distributions": "degree"}, "no 'degree' for directed.*idegree"),
        ({"distributions": []}, "nothing to compare"),
        ({"draws": 1}, "at least 2"),
        ({"terms": "nodematch('height')"}, "height"),
    ],
)
def test_mistakes_are_named(school_fit, options, message):
    with pytest.raises(ek.ErgmError, match=message):
        ek.gof(school_fit, **options)


@pytest.mark.parametrize(
    ("name", "cap"), [("glasgow-w1", 6), ("knecht-w2", 12), ("vandebunt-t3", None)]
)
def test_surveys_with_real_nonresponse_pass_through_with_defaults(shared, name, cap):
    net = survey(shared, name)
    model = ek.Model("edges + mutual + nodematch('sex') + gwesp(0.5)", cap and f"bd(maxout={cap})")
    fit = ek.fit(model, net, seed=1)
    imputed, result = ek.impute(fit, seed=1), ek.gof(fit, seed=1)
    assert fit.converged
    edges = result["model"].loc["edges"]
    assert edges["observed"] > len(net.ties)
    assert np.mean([g.ecount() for g in imputed]) == pytest.approx(edges["observed"], rel=0.02)
    assert (result["model"]["p"] > 0.3).all()
    assert result["odegree"].index.max() <= (cap or net.n)
