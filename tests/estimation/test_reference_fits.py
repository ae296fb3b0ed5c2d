"""Fits against R's ergm and a published analysis."""

import json
import math

import numpy as np
import pytest

import ergmkit as ek
from support.reference import reference_network, survey


@pytest.mark.parametrize("index", range(15))
def test_agrees_with_r(shared, index):
    cases = json.loads((shared / "reference" / "fits.json").read_text())
    assert len(cases) == 15
    case = cases[index]
    net = reference_network(shared, case["data"], case["missing"])
    model = ek.Model(case["formula"], case["constraints"])
    fit = ek.fit(model, net, method=case["method"].lower(), seed=index)
    assert fit.converged
    assert list(fit.coef.index) == case["names"]
    if case["exact"]:
        np.testing.assert_allclose(fit.coef, case["coef"], atol=1e-5)
        np.testing.assert_allclose(fit.se, case["se"], rtol=1e-3)
        assert fit.sample is None
    else:
        assert (np.abs(fit.coef - case["coef"]) <= 0.2 * np.array(case["se"])).all()
        np.testing.assert_allclose(fit.se, case["se"], rtol=0.15)
    if case["loglik"] is not None:
        assert fit.loglik == pytest.approx(case["loglik"], abs=1e-5)
        assert fit.loglik_se == 0
    if "pseudo_loglik" in case:
        assert fit.pseudo_loglik == pytest.approx(case["pseudo_loglik"], abs=1e-5)


def test_lazega_as_published(shared):
    model = (
        f"edges + gwesp({math.log(3)}) + nodecov('seniority') + nodecov(~corporate + 1)"
        "+ nodematch('practice') + nodematch('sex') + nodematch('office')"
    )
    fit = ek.fit(model, survey(shared, "lazega-partners-undirected"), seed=1)
    coef = np.array([-7.007, 0.592, 0.0246, 0.395, 0.770, 0.738, 1.164])
    se = np.array([0.671, 0.086, 0.0062, 0.102, 0.191, 0.244, 0.188])
    assert fit.converged
    assert (np.abs(fit.coef - coef) <= 0.2 * se).all()
    np.testing.assert_allclose(fit.se, se, rtol=0.15)
