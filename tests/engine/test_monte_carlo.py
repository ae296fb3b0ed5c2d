"""The Monte Carlo estimator against truths that enumeration or a closed form gives."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.constraints import bd
from ergmkit.estimation.monte_carlo.chains import Chains
from ergmkit.testing import enumerate_graphs
from support.reference import reference_network, school

TIES = [(0, 1), (1, 0), (1, 2), (0, 2), (2, 3), (3, 1), (3, 2)]
SMALL = {
    "complete": {},
    "an unknown row": {"nonrespondents": [4]},
    "an exact count": {"unidentified": pd.DataFrame({"source": [4], "count": [1]})},
}


def true_ratios(model, net, coef):
    free, known = (enumerate_graphs(model, net, coef, given_data=given) for given in (False, True))
    gap = free.mean - known.mean
    errors = np.sqrt(np.diag(np.linalg.inv(free.cov - known.cov)))
    return gap / np.sqrt(np.diag(free.cov)), np.sqrt(gap @ np.linalg.solve(free.cov, gap)), errors


@pytest.mark.parametrize("case", SMALL)
def test_the_promise_holds_by_enumeration(case):
    net = ek.Network.from_tables(TIES, range(5), **SMALL[case])
    model = ek.Model("edges + mutual + gwesp(0.3)", bd(maxout=2))
    fit = ek.fit(model, net, seed=1)
    t_ratios, tconv, errors = true_ratios(model, net, fit.coef)
    assert fit.converged
    assert t_ratios.abs().max() <= 0.1
    assert tconv <= 0.25
    np.testing.assert_allclose(fit.se, errors, rtol=0.15)


def reciprocity_network():
    nodes = ek.Network.from_tables([], range(40))
    return ek.simulate("edges + mutual", nodes, [-2.5, 2], seed=3).network(0)


def test_monte_carlo_errors_are_calibrated():
    """`edges + mutual` has a closed form, by the counts of null, one-way and mutual pairs."""
    net = reciprocity_network()
    ties, both = ek.statistics("edges + mutual", net)
    one, none = ties - 2 * both, 780 - ties + both
    truth = np.log([one / 2 / none, 4 * both * none / one**2])
    fits = [ek.fit("edges + mutual", net, seed=seed, workers=1) for seed in range(25)]
    scores = [(f.coef - truth) / np.sqrt(np.diag(f.estimate.mc_covariance)) for f in fits]
    assert 0.65 < np.sqrt(np.mean(np.square(scores))) < 1.35
    assert all(1e-4 < fit.tconv_max <= 0.25 for fit in fits)


def test_workers_never_change_a_fit():
    net = ek.datasets.school(60, seed=1)
    model = ek.Model("edges + mutual + gwesp(0.25)", bd(by="sex", maxout=5))
    first, second = (ek.fit(model, net, seed=5, workers=workers) for workers in (1, 3))
    assert first.coef.equals(second.coef)


def test_a_fit_out_of_time_is_unconverged_and_can_be_continued():
    net = reciprocity_network()
    with pytest.warns(ek.ErgmWarning, match="time"):
        cut_short = ek.fit("edges + mutual + gwesp(0.25)", net, seed=1, time_limit=1e-6)
    assert not cut_short.converged
    assert np.isfinite(cut_short.coef).all()
    assert ek.fit("edges + mutual + gwesp(0.25)", net, seed=2, init=cut_short).converged


def test_degeneracy_names_the_term(shared):
    with pytest.raises(ek.DegeneracyError, match="blame is triangle"):
        ek.fit("edges + triangle", reference_network(shared, "faux.mesa.high"), seed=1)


def test_clustered_cliques_make_triangles_degenerate():
    cliques = [(a, b) for a in range(30) for b in range(a) if a // 5 == b // 5]
    net = ek.Network.from_tables([*cliques[3:], (0, 29), (7, 20)], range(40), directed=False)
    with pytest.raises(ek.DegeneracyError, match="blame is triangle"):
        ek.fit("edges + triangle", net, seed=1)


def test_a_real_school_agrees_with_an_independent_estimate(shared):
    terms = (
        "edges + mutual + absdiffcat('grade') + nodemix('sex') + nodematch('race') + gwesp(0.25)"
    )
    fit = ek.fit(ek.Model(terms, bd(by="sex", maxout=5)), school(shared, 2), seed=1)
    expected = json.loads((shared / "schools/addhealth-02/theta.json").read_text())
    assert fit.converged
    assert (np.abs(fit.coef - expected) / fit.se).max() < 0.2


def test_a_round_cut_short_by_the_time_limit_keeps_the_estimate(monkeypatch):
    """Two draws have no spread to speak of, which must not be taken for an escape."""
    whole, net = Chains.sample, reciprocity_network()
    rounds = []

    def sample(*arguments):
        rounds.append(made := whole(*arguments))
        return made if len(rounds) == 1 else replace(made, free=made.free[:, :2])

    monkeypatch.setattr(Chains, "sample", sample)
    with pytest.warns(ek.ErgmWarning, match="time"):
        fit = ek.fit("edges + mutual + gwesp(0.25)", net, seed=1)
    assert len(rounds) == 2
    assert np.abs((fit.coef - rounds[0].theta) / fit.se).max() < 1
