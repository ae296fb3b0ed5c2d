"""Log-likelihoods against enumeration, and comparisons of fits."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from support.fits import fit_at
from support.small import enumerated, network, random_network

ARCS = [(0, 1), (1, 0), (1, 2), (2, 3), (0, 2)]
EDGES = [(0, 1), (1, 2), (0, 2), (2, 3), (4, 5)]
COUNT = pd.DataFrame({"source": [3], "count": [1]})
CASES = {
    "plain": ("edges + gwesp(0.5)", None, (EDGES, 6, False), {}, [-1.5, 0.8]),
    "unknown row": (
        "edges + mutual + ttriple",
        None,
        (ARCS, 4),
        {"nonrespondents": [3]},
        [-1, 1, 0.5],
    ),
    "caps and a count": (
        "edges + mutual",
        "bd(maxout=2)",
        (ARCS, 4),
        {"unidentified": COUNT},
        [-1, 2],
    ),
    "undirected caps": (
        "edges + triangle",
        "bd(maxout=3)",
        (EDGES, 6, False),
        {"missing": [(3, 4)]},
        [-0.5, 1],
    ),
    "caps on both ends": ("edges + mutual", "bd(maxout=2, maxin=2)", (ARCS, 4), {}, [0.5, 1]),
    "minus infinity": (
        "edges + mutual",
        None,
        (ARCS[1:], 4),
        {"missing": [(3, 2)]},
        [-0.3, -np.inf],
    ),
    "curved": ("edges + gwesp()", None, (EDGES, 6, False), {}, [-1.5, 0.6, 1.2]),
    "no independent term": ("mutual", "bd(maxout=2)", (ARCS, 4), {}, [1.0]),
}


@pytest.mark.parametrize("case", CASES)
def test_unbiased_with_calibrated_errors(case):
    terms, constraints, arguments, options, coef = CASES[case]
    model, net = ek.Model(terms, constraints), network(*arguments, **options)
    fit, truth = fit_at(model, net, coef), enumerated(model, net, coef)[0]
    found = [ek.log_likelihood(fit, seed=seed, precision=0.05, workers=1) for seed in range(20)]
    z = np.array([(result.value - truth) / result.se for result in found])
    assert all(result.absolute for result in found)
    assert 0 < np.median([result.se for result in found]) < 0.1, found
    assert abs(z.mean()) < 3.3 / math.sqrt(len(z))
    least = 0.3 if case == "minus infinity" else 0.55  # there the allowance for rare events shows
    assert least < z.std(ddof=1) < 1.6
    null = enumerated(model, net, np.zeros(len(coef)))[0]
    assert fit.null_loglik == pytest.approx(null, abs=0.15 if "bd" in str(constraints) else 1e-9)


@pytest.mark.parametrize("constraints", [None, "bd(maxout=30)"])
def test_a_sparse_network_against_its_formula(constraints):
    """Distant dyads are only sampled here. A cap that never binds leaves the answer as it is."""
    net, edges, mutual = random_network(90, 0.02, 1), -4.0, 3.0
    ties = ek.statistics("edges + mutual", net).to_numpy()
    pair = 1 + 2 * math.exp(edges) + math.exp(2 * edges + mutual)
    truth = ties @ [edges, mutual] - math.comb(90, 2) * math.log(pair)
    fit = fit_at(ek.Model("edges + mutual", constraints), net, [edges, mutual])
    found = [ek.log_likelihood(fit, seed=seed, workers=1) for seed in range(12)]
    z = np.array([(result.value - truth) / result.se for result in found])
    assert max(result.se for result in found) < 0.15
    assert abs(z.mean()) < 3.3 / math.sqrt(len(z))
    assert 0.45 < z.std(ddof=1) < 1.7


def test_a_fine_precision_is_reached():
    model, net, coef = ek.Model("edges + gwesp(0.5)"), network(EDGES, 6, False), [-1.5, 0.8]
    found = ek.log_likelihood(fit_at(model, net, coef), precision=0.003, seed=1)
    assert found.se < 0.004
    assert found.value == pytest.approx(enumerated(model, net, coef)[0], abs=3.5 * found.se)


def test_relative_where_the_graphs_cannot_be_counted():
    model, net = ek.Model("triangle", "degrees"), network(EDGES, 6, False)
    fit = fit_at(model, net, [1.0])
    with pytest.warns(ek.ErgmWarning, match="relative"):
        loglik = fit.loglik
    truth = enumerated(model, net, [1.0])[0] - enumerated(model, net, [0.0])[0]
    assert loglik == pytest.approx(truth, abs=4 * fit.loglik_se)
    assert fit.null_loglik == 0 and "Relative log-likelihood" in str(fit.summary())


@pytest.mark.parametrize("bridges", [4, 16, 64])
def test_ratio_on_the_empty_digraph(bridges):
    net = network([], 20)
    exact = ek.log_likelihood_ratio("edges", net, [0], [-2], bridges=bridges)
    assert (exact.value, exact.se) == pytest.approx((215.163, 0), abs=5e-4)
    # A dependent term, though without effect, forces the same ratio to be sampled.
    sampled = ek.log_likelihood_ratio(
        "edges + mutual", net, [0, 0], [-2, 0], bridges=bridges, precision=0.2, seed=bridges
    )
    assert sampled.value == pytest.approx(215.163, abs=3.5 * sampled.se)
    assert sampled.se < 0.3


def test_a_steep_path_gets_more_bridges():
    net = network([], 40)
    ratio = ek.log_likelihood_ratio("edges + mutual", net, [30, 0], [-50, 0], seed=1)
    assert ratio.value == pytest.approx(1560 * 30, abs=4 * ratio.se)
    assert ratio.se < 10


def test_a_path_across_a_phase_transition_is_refused():
    fit = fit_at(ek.Model("edges + triangle"), random_network(30, 0.1, 1, False), [-3, 2])
    with pytest.raises(ek.DegeneracyError, match="another phase"):
        _ = fit.loglik


def test_coefficients_that_rule_out_the_data():
    ratio = ek.log_likelihood_ratio(
        "edges + mutual", network(ARCS, 4), [0, 0], [0, -np.inf], seed=1
    )
    assert ratio.value == -np.inf


def test_seeded_whatever_the_workers_and_kept():
    fit = ek.fit("edges + mutual", random_network(12, 0.25, 1, nonrespondents=[2]), seed=3)
    one, three = (ek.log_likelihood(fit, workers=workers) for workers in (1, 3))
    assert "Log-likelihood" not in str(fit)
    assert isinstance(fit.loglik, float) and fit.loglik == one.value == three.value
    assert "Log-likelihood" in str(pickle.loads(pickle.dumps(fit)))
    assert fit.aic == pytest.approx(4 - 2 * fit.loglik)
    assert fit.bic == pytest.approx(2 * math.log(11 * 11) - 2 * fit.loglik)


@pytest.fixture(scope="module")
def net():
    return random_network(16, 0.25, 2)


def test_an_offset_has_no_degree_of_freedom(net):
    fit = ek.fit("edges + offset(nodematch('group'))", net, offset=[0.5])
    assert fit.df == 1 and fit.aic == pytest.approx(2 - 2 * fit.loglik)
    table = ek.compare(fit, ek.fit("edges + nodematch('group')", net))
    assert table.lr_df.iloc[1] == 1


def test_likelihood_ratio_tests(net):
    formulas = [
        "edges",
        "edges + nodemix('group')",
        "edges + nodematch('group')",
        "edges + nodecov('x')",
    ]
    fits = {formula: ek.fit(formula, net) for formula in formulas}
    fits["mutual"] = ek.fit("edges + mutual + nodecov('x')", net, seed=1)
    table = ek.compare(fits)
    assert table.against.tolist()[1:] == [formulas[2], "edges", "edges", formulas[3]]
    row, gain = table.iloc[1], fits[formulas[1]].loglik - fits[formulas[2]].loglik
    assert (row.lr_statistic, row.lr_df, row.p) == pytest.approx((2 * gain, 2, math.exp(-gain)))
    assert table.lr_se["mutual"] > 0 and math.isnan(table.p["edges"])
    assert ek.compare(fits[formulas[3]], fits[formulas[1]]).p.isna().all()


@pytest.mark.parametrize("offset", [1.5, -np.inf])
def test_differences_are_measured_directly(offset):
    net = network(ARCS[1:], 4, missing=[(3, 2)])
    cases = {"edges + mutual": [-1, offset], "edges + mutual + ttriple": [-1.2, offset, 0.3]}
    fits = [fit_at(ek.Model(terms), net, coef) for terms, coef in cases.items()]
    small, large = (enumerated(terms, net, coef)[0] for terms, coef in cases.items())
    table = ek.compare(fits)
    assert table.delta_aic.diff().iloc[1] == pytest.approx(2 - 2 * (large - small), abs=0.15)
    assert table.lr_statistic.iloc[1] == pytest.approx(max(2 * (large - small), 0), abs=0.15)
    assert table.delta_aic.min() == 0


def test_a_fixed_decay_is_nested_in_a_free_one():
    net = random_network(14, 0.4, 1, False)
    models = {
        "edges + gwesp()": [-1, 0.2, 1],
        "edges + gwesp(0.3)": [-1, 0.2],
        "edges + esp(1)": [0, 0],
    }
    free, fixed, other = (fit_at(ek.Model(m), net, coef) for m, coef in models.items())
    assert ek.compare(fixed, free).lr_df.iloc[1] == 1
    assert ek.compare(other, free).p.isna().all()


def test_compare_refuses_what_cannot_be_compared(net):
    base = ek.fit("edges", net)
    unconverged = replace(base, estimate=replace(base.estimate, converged=False))
    others = {
        "different data": ek.fit("edges", random_network(16, 0.25, 3)),
        "different data ": ek.fit("edges", random_network(16, 0.25, 2, missing=[(0, 1)])),
        "different constraints": ek.fit(ek.Model("edges", "bd(maxout=9)"), net),
        "pseudo-likelihood": ek.fit("edges + mutual", net, method="mple"),
        "target statistics": ek.fit("edges", net, target=[30]),
        "not converged": unconverged,
        "two or more": "edges",
    }
    for message, other in others.items():
        with pytest.raises(ek.ModelError, match=message):
            ek.compare(base, other)
    with pytest.raises(ek.ModelError, match="no likelihood"):
        _ = others["target statistics"].loglik
