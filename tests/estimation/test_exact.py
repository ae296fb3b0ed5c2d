"""Dyad-independent fits, which need no simulation, against enumeration."""

import math

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.constraints import bd
from ergmkit.network.dyads import DyadSet
from ergmkit.testing import enumerate_graphs
from support.small import enumerated, network, random_network

GROUPS = {"g": list("aabba"), "h": list("uvuvv"), "x": [0.3, -1.2, 0.8, 2.0, -0.4]}
TIES = [(0, 1), (0, 2), (1, 3), (3, 2)]
SILENT = {"maxout": [4, 4, 0, 4, 4]}
TERMS = "edges + nodematch('g') + nodeicov('x')"


def counts(*rows):
    return pd.DataFrame(rows, columns=["source", "count", "g"])


def five(ties=TIES, **options):
    return network(ties, 5, attributes=GROUPS, **options)


def two_modes():
    attributes = {"mode": [0, 0, 0, 1, 1, 1, 1], "x": [0, 1, 3, 1, 0, 2, 5]}
    ties = [(0, 3), (0, 6), (1, 4), (2, 5)]
    return network(ties, 7, False, attributes, bipartite="mode", missing=[(1, 5)])


def wide():
    attributes = {"mode": [0, 0] + [1] * 11, "x": [0, 0, 1, 1, 1, 2, 3, 3, 4, 5, 6, 7, 7]}
    return network([(0, 3), (0, 6), (0, 11), (1, 4)], 13, False, attributes, bipartite="mode")


def some_fixed():
    return five(missing=[(4, 2), (1, 2)])


CASES = {
    "caps": (TERMS, "bd(maxout=2)", five),
    "caps by group": (TERMS, "bd(by='g', maxout=1)", five),
    "unknown row": (TERMS, "bd(by='g', maxout=1)", lambda: five(nonrespondents=[4])),
    "unknown cells": (TERMS, "bd(maxout=2)", lambda: five(missing=[(1, 0), (1, 2), (0, 3)])),
    "minimum": (TERMS, "bd(minout=c(1, 1, 0, 1, 1), maxout=2)", lambda: five(nonrespondents=[4])),
    "caps for each node": (TERMS, "bd(maxout=c(3, 1, 4, 2, 1))", five),
    "nested caps": (TERMS, "bd(by='g', maxout=list(a=2, b=1)) + bd(maxout=2)", five),
    "crossing caps": (TERMS, "bd(by='g', maxout=1) + bd(by='h', maxout=list(u=1, v=2))", five),
    "caps on receivers": (
        "edges + nodematch('g') + nodeocov('x')",
        "bd(maxin=2)",
        lambda: five([*TIES[1:], (2, 0)]),
    ),
    "exact count": (TERMS, "bd(maxout=2)", lambda: five(unidentified=counts((4, 2, None)))),
    "counts by group": (
        TERMS,
        "bd(by='g', maxout=1)",
        lambda: five(unidentified=counts((4, 1, "b"), (1, 1, "a"))),
    ),
    "count beside hidden cells": (
        TERMS,
        "bd(by='g', maxout=list(a=2, b=1)) + bd(maxout=2)",
        lambda: five(unidentified=counts((1, 1, None))).hiding(DyadSet.from_pairs(5, [(1, 3)])),
    ),
    "fixed dyads": (
        "edges + nodeicov('x')",
        "bd(maxout=2) + blocks('g', levels2=1)",
        some_fixed,
    ),
    "fixed dyads alone": (
        "edges + nodecov('x')",
        "blocks('g', levels2=1)",
        lambda: five([(0, 1), (0, 2), (1, 3), (2, 3)], directed=False, missing=[(4, 2)]),
    ),
    "long rows": (
        "edges + b2cov('x')",
        "bd(maxout=c(4, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2))",
        wide,
    ),
    "first mode capped": ("edges + b2cov('x')", "bd(maxout=c(2, 2, 2, 3, 3, 3, 3))", two_modes),
    "second mode capped": ("edges + b1cov('x')", "bd(maxout=c(4, 4, 4, 1, 2, 2, 2))", two_modes),
    "bipartite": ("edges + b1cov('x') + b2cov('x')", None, two_modes),
    "undirected": (
        "edges + absdiff('x')",
        None,
        lambda: random_network(5, 0.5, 1, False, missing=[(0, 1)]),
    ),
    "dyadic covariate": (
        "edges + edgecov('w')",
        "bd(maxout=2)",
        lambda: five(nonrespondents=[4], covariates={"w": np.sin(np.arange(25.0)).reshape(5, 5)}),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_matches_enumeration(case):
    terms, constraints, make = CASES[case]
    model, net = ek.Model(terms, constraints), make()
    if net.directed:  # one node out of play keeps the enumeration small
        model += bd(**{"maxin": [4, 0, 4, 4, 4]} if "maxin" in constraints else SILENT)
    fit = ek.fit(model, net)
    loglik, score, information = enumerated(model, net, fit.coef)
    assert fit.exact and fit.converged and fit.sample is None
    np.testing.assert_allclose(score, 0, atol=1e-7)
    np.testing.assert_allclose(fit.cov, np.linalg.inv(information), rtol=1e-4, atol=1e-9)
    assert fit.loglik == pytest.approx(loglik, abs=1e-9)
    assert fit.null_loglik == pytest.approx(enumerated(model, net, 0 * fit.coef)[0], abs=1e-9)
    for kind, given in (("marginal", False), ("conditional", True)):
        truth = enumerate_graphs(model, net, fit.coef, given_data=given).tie_probabilities()
        if len(truth):
            found = fit.tie_probabilities(kind, truth, draws=4)
            np.testing.assert_allclose(found.probability, truth.probability, atol=1e-9)


def test_one_unknown_row_under_a_cap():
    net = network([(0, 1), (1, 2)], 4, nonrespondents=[3])
    fit = ek.fit(ek.Model("edges", "bd(maxout=1)"), net)
    assert fit.coef["edges"] == pytest.approx(math.log(2 / 3))
    assert (fit.loglik, fit.null_loglik) == pytest.approx((-4.1068, -4.1589), abs=5e-5)
    chances = fit.tie_probabilities().set_index(["source", "target"]).probability
    np.testing.assert_allclose(chances[3], 2 / 9)
    assert chances[0, 2] == 0  # the sender is at its cap
    assert fit.n_obs == 9


def test_unknown_dyads_that_the_bounds_force_give_the_complete_data_estimate():
    model = ek.Model(TERMS, "bd(maxout=2)")
    holed = ek.fit(model, five(missing=[(0, 3), (0, 4)]))
    np.testing.assert_allclose(holed.coef, ek.fit(model, five()).coef, atol=1e-8)


def test_a_minimum_without_a_cap_is_a_truncated_binomial():
    n, rng = 400, np.random.default_rng(0)
    ties = [(i, (i + k) % n) for i in range(n) for k in range(1, rng.integers(2, 5))]
    fit = ek.fit(ek.Model("edges", "bd(minout=1)"), network(ties, n))
    p = 1 / (1 + math.exp(-fit.coef["edges"]))
    assert fit.exact
    assert (n - 1) * p / (1 - (1 - p) ** (n - 1)) == pytest.approx(len(ties) / n)


def test_weights_that_differ_by_many_orders_lose_no_precision():
    model, net, coef = (
        ek.Model(TERMS, bd(maxout=2) + bd(**SILENT)),
        five(nonrespondents=[4]),
        [-40, 25, 60],
    )
    ratio = ek.log_likelihood_ratio(model, net, [0, 0, 0], coef)
    truth = enumerated(model, net, coef)[0] - enumerated(model, net, [0, 0, 0])[0]
    assert ratio.value == pytest.approx(truth, abs=1e-9)


@pytest.mark.parametrize("constraints", [None, "bd(maxout=3)"])
def test_a_hundred_thousand_nodes(constraints):
    n, rng = 100_000, np.random.default_rng(0)
    tails = np.repeat(np.arange(n), rng.binomial(3, 0.5, n))
    ties = pd.DataFrame({"source": tails, "target": (tails + 1 + np.arange(len(tails)) % 4) % n})
    absent = np.arange(0, n, 10)
    ties = ties[ties.source % 10 != 0]
    net = network(ties, n, attributes={"g": np.arange(n) % 2}, nonrespondents=absent)
    fit = ek.fit(ek.Model("edges + nodematch('g')", constraints), net)
    within = ((ties.source - ties.target) % 2 == 0).sum()
    assert fit.exact
    assert fit.coef.iloc[1] == pytest.approx(math.log(within / (len(ties) - within)), abs=1e-3)
    if constraints is None:
        assert fit.coef.iloc[0] == pytest.approx(
            -math.log(0.9 * n * n / 2 / (len(ties) - within) - 1)
        )


def test_rows_that_do_not_fit_in_memory_give_the_same_fit(monkeypatch):
    net = random_network(
        300, 0.02, 3, covariates={"w": np.random.default_rng(0).random((300, 300))}
    )
    kept = ek.fit("edges + edgecov('w')", net)
    monkeypatch.setattr("ergmkit.estimation.rows._KEPT_BYTES", 1000)
    np.testing.assert_allclose(ek.fit("edges + edgecov('w')", net).coef, kept.coef, atol=1e-10)
