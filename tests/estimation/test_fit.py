"""The options of `fit`, and what a fit offers."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.testing import enumerate_graphs
from support.fits import fit_at
from support.small import enumerated, network, random_network

ARCS = [(0, 1), (1, 0), (1, 2), (2, 3), (0, 2)]
EDGES = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (1, 5)]


@pytest.fixture(scope="module")
def net():
    return random_network(14, 0.25, 1, nonrespondents=[3])


@pytest.fixture(scope="module")
def fit(net):
    return ek.fit("edges + mutual", net, seed=1)


def true_t_ratios(fit, target=None):
    free = enumerate_graphs(fit.model, fit.net, fit.coef)
    if target is None:
        target = enumerate_graphs(fit.model, fit.net, fit.coef, given_data=True).mean
    return ((free.mean - target) / np.sqrt(np.diag(free.cov).clip(1e-12)))[fit.estimated]


@pytest.mark.parametrize("method", ["mle", "robbins-monro"])
@pytest.mark.parametrize(
    ("model", "data", "options"),
    [
        (ek.Model("edges + triangle"), network(EDGES, 6, False), {}),
        (ek.Model("edges", "bd(maxout=3)"), network(EDGES, 6, False), {}),
        (
            ek.Model("edges + mutual", "bd(maxout=c(2, 2, 1, 2, 1))"),
            network(ARCS[:4], 5, nonrespondents=[3]),
            {},
        ),
        (ek.Model("edges + offset(triangle)"), network(EDGES, 6, False), {"offset": [0.7]}),
        (ek.Model("edges + offset(mutual)"), network(ARCS[1:], 4), {"offset": [-np.inf]}),
        (ek.Model("edges + Offset(~mutual, -Inf)"), network(ARCS[1:], 4), None),
    ],
)
def test_converged_fits_solve_the_likelihood_equations(model, data, options, method):
    fit = ek.fit(model, data, method=method, seed=2, **(options or {}))
    score, information = enumerated(model, data, fit.coef)[1:]
    own = slice(fit.df)
    assert fit.converged and fit.method == method
    assert (np.abs(score[own]) < 0.12 * np.sqrt(np.diag(information)[own]).clip(1)).all()
    np.testing.assert_allclose(
        fit.se[own], np.sqrt(np.diag(np.linalg.inv(information[own, own]))), rtol=0.15
    )


@pytest.mark.parametrize("constraints", [None, "bd(maxout=2)"])
@pytest.mark.parametrize(
    ("terms", "target"),
    [("edges + mutual", [4.5, 1.2]), ("edges + nodematch('g')", [4.5, 2.2])],
)
def test_targets_are_matched(terms, target, constraints):
    nodes = network([], 4, attributes={"g": list("aabb")})
    fit = ek.fit(ek.Model(terms, constraints), nodes, target=target, seed=1)
    assert fit.converged and fit.exact == ("mutual" not in terms)
    assert true_t_ratios(fit, target).abs().max() < (1e-6 if fit.exact else 0.12)
    assert fit.simulate(400, seed=1).statistics["edges"].mean() == pytest.approx(4.5, abs=0.4)


@pytest.mark.parametrize("term", ["mutual", "nodematch('group')"])
def test_targets_on_and_beyond_a_boundary(term):
    nodes = random_network(20, 0, 1)
    with pytest.warns(ek.ErgmWarning, match="-inf"):
        fit = ek.fit(f"edges + {term}", nodes, target=[60, 0], seed=1)
    assert fit.converged and fit.coef.iloc[1] == -np.inf
    for target in ([60, -1], [400, 10], [10, 15]):
        with pytest.raises(ek.EstimationError, match="No graphs average to these targets"):
            ek.fit(f"edges + {term}", nodes, target=target, seed=1)


def test_a_networks_own_statistics_as_targets_give_its_fit():
    model, nodes = "edges + gwesp(0.3) + gwdegree(0.4)", network([], 100, False)
    drawn = ek.simulate(model, nodes, [-4.5, 0.9, 0.8], seed=1).network(0)
    direct = ek.fit(model, drawn, seed=1)
    matched = ek.fit(model, nodes, target=ek.statistics(model, drawn), seed=1)
    assert (np.abs(matched.coef - direct.coef) < 0.25 * direct.se).all()


@pytest.mark.parametrize("method", ["mle", "mple"])
def test_infinite_offsets_of_independent_terms(method):
    groups, model = {"g": list("aaabbb")}, "edges + offset(nodematch('g'))"
    across = network([(0, 3), (1, 5)], 6, False, groups)
    fit = ek.fit(model, across, offset=[-np.inf], method=method)
    assert fit.coef.iloc[0] == pytest.approx(math.log(2 / 7))
    assert fit.loglik == pytest.approx(2 * math.log(2 / 9) + 7 * math.log(7 / 9))
    assert fit.se.iloc[1] == 0 and fit.notes == ()
    with pytest.raises(ek.EstimationError, match="rules out the observed network"):
        ek.fit(model, across, offset=[np.inf], method=method)


@pytest.mark.parametrize("method", ["mle", "mple", "penalized-mple"])
@pytest.mark.parametrize("terms", ["offset(edges)", "offset(mutual)"])
def test_nothing_left_to_estimate(terms, method, net):
    fit = ek.fit(terms, net, offset=[-1], method=method, seed=1)
    assert fit.converged and fit.df == 0 and fit.coef.tolist() == [-1] and "offset" in str(fit)


def test_a_fit_out_of_time_warns_and_can_be_continued(net, fit):
    with pytest.warns(ek.ErgmWarning, match="did not converge.*time"):
        stopped = ek.fit("edges + mutual", net, seed=1, time_limit=0)
    assert not stopped.converged and "NOT CONVERGED" in str(stopped)
    finished = ek.fit("edges + mutual", net, seed=2, init=stopped)
    assert finished.converged and (np.abs(finished.coef - fit.coef) < 0.3 * fit.se).all()


@pytest.mark.parametrize("kind", ["other data", "smaller model", "coefficients"])
def test_a_warm_start_moves_to_the_new_optimum(kind, net, fit):
    init = {
        "other data": lambda: ek.fit("edges + mutual", random_network(14, 0.5, 7), seed=1),
        "smaller model": lambda: ek.fit("edges", net),
        "coefficients": lambda: {"mutual": -np.inf, "edges": 1},
    }[kind]()
    warm = ek.fit("edges + mutual", net, seed=2, init=init)
    assert warm.converged and (np.abs(warm.coef - fit.coef) < 0.3 * fit.se).all()


def test_the_recorded_seed_repeats_a_fit(net):
    first = ek.fit("edges + mutual", net, workers=1)
    again = ek.fit("edges + mutual", net, seed=first.seed, workers=3)
    assert again.coef.equals(first.coef) and again.cov.equals(first.cov)


def test_a_fit_is_plain_immutable_data(fit):
    copy = pickle.loads(pickle.dumps(fit))
    coef = copy.coef
    coef.iloc[0] = 9
    assert copy.coef.equals(fit.coef)
    assert copy.simulate(3, seed=1).statistics.equals(fit.simulate(3, seed=1).statistics)
    with pytest.raises(AttributeError):
        copy.method = "mple"


def test_intervals_and_odds_ratios(fit):
    interval, ratios = fit.conf_int(0.9), fit.odds_ratios(0.9)
    np.testing.assert_allclose(interval.upper - fit.coef, 1.644854 * fit.se, rtol=1e-6)
    np.testing.assert_allclose(np.log(ratios), np.column_stack([fit.coef, interval]))
    assert (fit.se**2 > np.diag(fit.estimate.covariance)).all()
    with pytest.raises(ek.ModelError, match="between 0 and 1"):
        fit.conf_int(95)


def test_the_summary_escapes_the_users_text():
    net = network([(0, 1), (1, 2), (3, 0)], 4, attributes={"<i>": ["<script>", "b"] * 2})
    page = ek.fit("edges + nodeifactor('<i>', levels=1)", net)._repr_html_()
    assert "&lt;script&gt;" in page and "<script>" not in page and "<i>" not in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "mcmc"}, "one of mle, mple"),
        ({"sed": 1}, "no option sed"),
        ({"seed": -1}, "seed"),
        ({"time_limit": "soon"}, "seconds"),
        ({"errors": "sandwich"}, "pseudo-likelihoods"),
        ({"method": "mple", "errors": "robust"}, "'naive' or 'sandwich'"),
        ({"method": "mple", "target": [1, 1]}, "needs ties"),
        ({"offset": [1]}, "no term is marked"),
        ({"init": [1]}, "needs 2"),
        ({"target": [1, np.inf]}, "finite"),
    ],
)
def test_mistaken_options(options, message, net):
    with pytest.raises(ek.ModelError, match=message):
        ek.fit("edges + mutual", net, **options)


@pytest.mark.parametrize(("kind", "given"), [("marginal", False), ("conditional", True)])
def test_averaged_tie_probabilities(kind, given):
    count = pd.DataFrame({"source": [3], "count": [1]})
    model, net = ek.Model("edges + mutual", "bd(maxout=2)"), network(ARCS, 4, unidentified=count)
    truth = enumerate_graphs(model, net, [-1, 2], given_data=given).tie_probabilities()
    found = fit_at(model, net, [-1, 2]).tie_probabilities(kind, truth, draws=2000, seed=1)
    np.testing.assert_allclose(found.probability, truth.probability, atol=0.035)


def test_conditional_tie_probabilities():
    fit = fit_at(ek.Model("edges + mutual", "bd(maxout=2)"), network(ARCS, 4), [-1, 2])
    chances = fit.tie_probabilities().set_index(["source", "target"]).probability
    assert len(chances) == 12 and chances[0, 3] == 0
    assert chances[0, 1] == chances[3, 2] == pytest.approx(1 / (1 + math.exp(-1)))
    assert chances[0, 2] == chances[3, 0] == pytest.approx(1 / (1 + math.e))
    assert fit.tie_probabilities(pairs=[(3, 2)]).probability.tolist() == [chances[3, 2]]
    with pytest.raises(ek.DataError, match="No tie can join"):
        fit.tie_probabilities(pairs=[(1, 1)])
