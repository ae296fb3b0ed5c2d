import numpy as np
import pytest
from scipy.signal import lfilter

import ergmkit as ek


def chains(rho, width=1, draws=4000, seed=0):
    noise = np.random.default_rng(seed).standard_normal((4, draws + 200, width))
    return lfilter([1], [1, -rho], noise, axis=1)[:, 200:]


def diagnose(draws):
    return ek.Diagnostics(draws, tuple(f"s{k}" for k in range(draws.shape[2])), "Chains")


def test_an_autoregression_has_its_known_correlations_and_size():
    draws = chains(0.6, 2)
    draws[:, :, 1] += draws[:, :, 0]
    result = diagnose(draws)
    assert result.autocorrelations([0, 1, 2, 10**6])["s0"].tolist() == pytest.approx(
        [1, 0.6, 0.36], abs=0.03
    )
    assert result.effective_sizes["s0"] == pytest.approx(16000 * 0.4 / 1.6, rel=0.15)
    assert result.correlations.loc["s0", "s1"] == pytest.approx(0.5**0.5, abs=0.02)
    assert result.problems == ()


def test_geweke_scores_of_settled_chains_are_standard_normal():
    assert 0.88 < diagnose(chains(0.6, 400, 500)).geweke.std() < 1.1


def test_split_rhat_follows_its_formula():
    draws = np.array([[0, 2, 0, 2, 4, 6, 4, 6]], float)[:, :, None]
    assert diagnose(draws).rhat["s0"] == pytest.approx(np.sqrt((0.75 * 4 / 3 + 8) / (4 / 3)))


def test_each_fault_is_named_with_its_statistic():
    draws = chains(0.2, 4, 500)
    draws[0, :, 1] += 2
    draws[:, :50, 2] += 0.8
    draws[:, :, 3] = 7
    result = diagnose(draws)
    disagree, drift, few = result.problems
    assert disagree.endswith("for s1.") and few.endswith("for s1.")
    assert "drift" in drift and drift.endswith("for s2.")
    assert result.table.loc["s3", ["effective_size", "rhat", "geweke"]].isna().all()
    assert "nan" not in repr(result).lower()


def test_a_fit_is_centred_on_its_data(school_fit):
    result = ek.mcmc_diagnostics(school_fit)
    assert list(result.table.index) == list(school_fit.coef.index)
    assert (result.table["mean"].abs() < 0.5 * result.table["sd"]).all()
    assert (result.conditional.table["sd"] < result.table["sd"]).all()


def test_a_simulation_drawn_too_closely_is_told_so(school_fit):
    close = ek.mcmc_diagnostics(school_fit.simulate(402, interval=1, seed=1))
    apart = ek.mcmc_diagnostics(school_fit.simulate(402, seed=1))
    assert close.problems and not apart.problems


def test_a_fit_without_chains_says_so(school_fit):
    with pytest.raises(ek.ModelError, match="ran no chains"):
        ek.mcmc_diagnostics(ek.fit("edges", school_fit.net))
