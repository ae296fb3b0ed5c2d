import numpy as np
import pytest

import ergmkit as ek

FALSE, LOST = 0.1, 0.3


def tie_shares(sim):
    return np.mean([graph.get_adjacency().data for graph in sim], axis=0)


@pytest.mark.parametrize("as_matrix", [False, True])
@pytest.mark.parametrize("missing", [[], [(2, 0)]])
def test_draws_follow_bayes_rule(as_matrix, missing):
    net = ek.Network.from_tables([(0, 1)], range(3), missing=missing)
    rates = {"a": np.full((3, 3), FALSE) if as_matrix else FALSE, "b": LOST}
    sim = ek.simulate(ek.Model("edges", "dyadnoise(a, b)", variables=rates), net, [0], 4000, seed=1)
    shares = tie_shares(sim)
    assert shares[0, 1] == pytest.approx(0.7 / (0.7 + 0.1), abs=0.03)
    assert shares[1, 0] == pytest.approx(0.3 / (0.3 + 0.9), abs=0.03)
    assert shares[2, 0] == pytest.approx(0.5 if missing else 0.25, abs=0.03)
    assert sim.statistics["edges"].mean() == pytest.approx(shares.sum())


@pytest.fixture(scope="module")
def noisy_fit():
    blank = ek.Network.from_tables([], range(30), directed=False)
    net = ek.simulate("edges", blank, [-1], seed=1).network(0)
    return ek.fit(ek.Model("edges", f"dyadnoise({FALSE}, {LOST})"), net, seed=1)


def test_the_estimate_undoes_the_noise(noisy_fit):
    reported, slope = len(noisy_fit.net.ties) / 435, 1 - FALSE - LOST
    true = (reported - FALSE) / slope
    error = np.sqrt(reported * (1 - reported) / 435) / slope / (true * (1 - true))
    assert noisy_fit.converged
    assert noisy_fit.coef["edges"] == pytest.approx(np.log(true / (1 - true)), abs=0.25 * error)
    assert noisy_fit.se["edges"] == pytest.approx(error, rel=0.2)


@pytest.mark.parametrize(
    "use",
    [
        ek.impute,
        ek.hope,
        lambda fit: fit.loglik,
        lambda fit: fit.tie_probabilities(),
        lambda fit: ek.fit(fit.model, fit.net, method="mple"),
    ],
)
def test_what_needs_true_reports_refuses(noisy_fit, use):
    with pytest.raises(ek.ModelError, match="noisy"):
        use(noisy_fit)


def test_a_rate_must_be_a_probability():
    with pytest.raises(ek.ModelError, match="p10"):
        ek.simulate(ek.Model("edges", "dyadnoise(0.1, 1)"), ek.Network.from_tables([(0, 1)]), [0])
