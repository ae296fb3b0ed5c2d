"""The pseudo-likelihood against regressions on a full table of dyads."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

import ergmkit as ek
from ergmkit.estimation.fit import fit_quietly
from support.small import network, random_network

CLUSTERED = sorted(
    {
        *(
            (i, j)
            for group in ([0, 1, 2, 3], [3, 4, 5], [6, 7, 8], [7, 8, 9], [10, 11, 12])
            for i in group
            for j in group
            if i < j
        ),
        *((5, 6), (9, 13), (13, 14), (1, 4), (12, 15)),
    }
)


def full_table(model, net, cap=np.inf):
    """Each dyad's changes from whole statistics, and whether it is a tie."""
    ties, rows = set(map(tuple, net.ties.tolist())), []
    degree = np.bincount(net.ties[:, 0], minlength=net.n)
    for dyad in map(tuple, net.canonical(net.dyads.pairs()).tolist()):
        if dyad in ties or degree[dyad[0]] < cap:
            on, off = (
                ek.statistics(model, net.with_ties(list(some)))
                for some in (ties | {dyad}, ties - {dyad})
            )
            rows.append([*(on - off), dyad in ties])
    return np.array(rows)[:, :-1], np.array(rows)[:, -1]


def maximum(x, y, weights=lambda theta: theta, start=None, firth=False):
    def loss(theta):
        log_odds = x @ weights(theta)
        value = y @ log_odds - np.logaddexp(0, log_odds).sum()
        if firth:
            steps = 1e-5 * np.eye(len(theta))
            z = x @ np.array([weights(theta + h) - weights(theta - h) for h in steps]).T / 2e-5
            value += np.linalg.slogdet(z.T * (expit(log_odds) * expit(-log_odds)) @ z)[1] / 2
        return -value

    start = np.zeros(x.shape[1]) if start is None else start
    return minimize(loss, start, method="Nelder-Mead", options={"xatol": 1e-6, "fatol": 1e-10}).x


@pytest.mark.parametrize("method", ["mple", "penalized-mple"])
def test_under_a_cap(method):
    net = random_network(9, 0.3, 5)
    cap = int(np.bincount(net.ties[:, 0]).max())
    model = ek.Model("edges + mutual + absdiff('x')", f"bd(maxout={cap})")
    x, y = full_table(model, net, cap)
    fit = ek.fit(model, net, method=method)
    assert len(y) < 72
    np.testing.assert_allclose(fit.coef, maximum(x, y, firth=method != "mple"), atol=1e-4)
    p = expit(x @ fit.coef)
    np.testing.assert_allclose(fit.cov, np.linalg.inv(x.T * (p * (1 - p)) @ x), rtol=1e-4)
    assert "naive" in str(fit.summary())


@pytest.mark.parametrize("method", ["mple", "penalized-mple"])
def test_a_curved_model(method):
    net = network(CLUSTERED, 16, False)
    x, y = full_table("edges + esp(1:12)", net)

    def weights(theta):
        shape = np.exp(theta[2]) * (1 - (1 - np.exp(-theta[2])) ** np.arange(1, 13))
        return np.r_[theta[0], theta[1] * shape]

    fit = ek.fit("edges + gwesp()", net, method=method)
    assert fit.converged and fit.coef.iloc[2] > 0
    best = maximum(x, y, weights, fit.coef.to_numpy() + 0.05, method != "mple")
    np.testing.assert_allclose(fit.coef, best, atol=1e-3)


def test_a_decay_that_runs_to_infinity_is_flagged():
    cliques = [(i, j) for k in (0, 4, 7, 10) for i in range(k, k + 4) for j in range(k, i)]
    net = random_network(14, 0.08, 2, False)
    net = net.with_ties([*net.ties, *cliques[::2], *cliques[1::6]])
    with pytest.warns(ek.ErgmWarning, match="gwesp.decay.*Fix the decay"):
        assert not ek.fit("edges + gwesp()", net, method="mple").converged


def test_firth_adds_half_a_tie_to_an_empty_cell():
    net = network([(0, 1), (1, 2), (3, 4)], 6, False, {"g": list("aaabbb")})
    fit = ek.fit("edges + nodematch('g')", net, method="penalized-mple")
    assert (fit.coef.iloc[0], fit.coef.sum()) == pytest.approx((np.log(0.5 / 9.5), 0), abs=1e-5)


def test_unknown_dyads_are_imputed_and_not_taken_for_zeros():
    """With half the rows unknown, zeros would hide the reciprocation of half the ties."""
    truth, n = [-3.0, 3.0], 160
    whole = ek.simulate("edges + mutual", network([], n), truth, seed=1).network(0)
    ties = whole.ties[whole.ties[:, 0] % 2 == 0].tolist()
    net = network(ties, n, nonrespondents=range(1, n, 2))
    fit = ek.fit("edges + mutual", net, method="mple", seed=1)
    mle = ek.fit("edges + mutual", net, seed=1)
    assert fit.converged and (fit.mc_se > 0).all()
    assert (np.abs(fit.coef - mle.coef) < 1.5 * mle.se).all()
    again = ek.fit("edges + mutual", net, method="mple", seed=1, workers=3)
    assert again.coef.equals(fit.coef)


def test_sandwich_errors_are_those_of_the_mle_when_the_estimates_agree():
    """For edges + mutual the two estimates coincide, and naive errors count each pair twice."""
    net = ek.simulate("edges + mutual", network([], 40), [-2, 2], seed=1).network(0)
    naive, sandwich = (
        fit_quietly("edges + mutual", net, method="mple", errors=errors, seed=1)
        for errors in ("naive", "sandwich")
    )
    ties, mutual = ek.statistics("edges + mutual", net)
    one_way, empty = ties - 2 * mutual, 780 - ties + mutual
    truth = np.sqrt([1 / one_way + 1 / empty, 1 / mutual + 4 / one_way + 1 / empty])
    np.testing.assert_allclose(sandwich.se, truth, rtol=0.1)
    assert naive.se["mutual"] == pytest.approx(truth[1] / np.sqrt(2))
    assert "sandwich" in str(sandwich.summary())


def test_a_sampled_start_does_not_reach_the_estimate():
    """Past two million dyads the checks see a sample, but the estimate must use every dyad."""
    net = ek.simulate("edges + mutual", network([], 1600), [-7, 5], seed=1).network(0)
    ties, mutual = ek.statistics("edges + mutual", net)
    one_way, empty = ties - 2 * mutual, 1600 * 1599 / 2 - ties + mutual
    truth = np.log([one_way / 2 / empty, 4 * mutual * empty / one_way**2])
    np.testing.assert_allclose(ek.fit("edges + mutual", net, method="mple").coef, truth, atol=1e-7)


def test_too_many_dyads_are_refused_at_once():
    with pytest.raises(ek.LimitError, match="method='mle'"):
        ek.fit("edges + mutual", network([(0, 1)], 200_000), method="mple")
