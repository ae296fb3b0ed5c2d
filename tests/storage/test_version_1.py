"""Files in version 1 of the format, which every release must go on reading. Never rewrite them."""

import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit import terms
from support.saved import assert_same, reloaded

FOLDER = Path(__file__).parent / "version-1"
KM = np.abs(np.subtract.outer(np.arange(24), np.arange(24))) / 8
MODEL = ek.Model(
    ek.Model(
        "edges + offset(mutual) + edgecov('km') + nodematch('clubs') + nodeicov(~log(grade))"
        " + F(~edges, ~nodematch('sex')) + nodeofactor('grade', levels=I(9)) + gwesp(0.25)"
    ).terms
    + terms.edgecov(KM**2),
    "bd(by='sex', maxout=5)",
)


def assert_is_the_school(net):
    assert (net.n, len(net.ties), len(net.unknown), net.directed) == (24, 24, 114, True)
    assert net.tie_table().iloc[[0, -1]].to_numpy().tolist() == [[9, 20], [23, 20]]
    assert net.counts[0].low.sum(axis=0).tolist() == [1, 1, 0, 1]
    assert np.array_equal(net.covariates["km"], KM)
    assert net.nodes.loc[2, "classes"] == {"maths 9.1", "english 9.3"}
    assert net.nodes["band"].cat.categories.tolist() == ["low", "high"]
    assert net.nodes["siblings"].iloc[:2].tolist() == [0, pd.NA]
    assert net.nodes.loc[1, "born"] == datetime.date(2010, 1, 2)


def test_a_fit():
    fit = ek.load(FOLDER / "fit.ergmkit")
    assert_is_the_school(fit.net)
    assert (fit.model, fit.seed, fit.method, fit.converged) == (MODEL, 7, "mle", True)
    assert fit.coef.tolist() == pytest.approx(
        [-6.6872, 2.0, 0.5052, 0.5792, 1.1131, 0.4588, -0.1811, 1.0372, -0.2695], abs=1e-4
    )
    assert fit.se.tolist() == pytest.approx(
        [3.9157, 0.0, 1.03, 0.3844, 1.64, 0.3088, 0.4219, 0.2573, 0.4428], abs=1e-4
    )
    assert (fit.loglik, fit.bic) == pytest.approx((-79.8487, 208.3552), abs=1e-4)
    assert ek.mcmc_diagnostics(fit).conditional is not None
    assert len(ek.impute(fit, 2, seed=1)) == 2
    assert (ek.gof(fit, "model", draws=40, seed=1)["model"]["p"].iloc[2:] > 0.2).all()
    again = ek.fit(fit.model, fit.net, offset=[2], init=fit, seed=1)
    assert ((again.coef - fit.coef).abs() <= 0.3 * fit.se).all()


def test_a_curved_bipartite_fit():
    fit = ek.load(FOLDER / "bipartite-fit.ergmkit")
    assert fit.model == ek.Model("edges + gwb1degree()")
    assert (fit.method, fit.sample, fit.net.mode.sum(), len(fit.net.ties)) == ("mple", None, 30, 80)
    assert [*fit.coef, fit.pseudo_loglik] == pytest.approx(
        [-1.8448, -2.386, 0.4157, -252.2526], abs=1e-4
    )


def test_an_imputation():
    imputed = ek.load(FOLDER / "imputation.ergmkit")
    assert_is_the_school(imputed.net)
    assert (imputed.model, imputed.seed) == (MODEL, 8)
    assert [graph.ecount() for graph in imputed] == [30, 30, 35]
    assert imputed.imputed_ties().iloc[-1].tolist() == [3, 24, 7]
    assert imputed.coefficients["edges"].tolist() == pytest.approx(
        [-5.8667, -5.5255, -2.8661], abs=1e-4
    )


def test_a_hope_result():
    score = ek.load(FOLDER / "hope.ergmkit")
    assert_is_the_school(score.net)
    assert score.models == {"model": ek.Model("edges + mutual", MODEL.constraints)}
    assert (score.seed, score.options["ties"], len(score.predictions)) == (9, 4, 16)
    assert score.accuracy.tolist() == pytest.approx([0.273, 0.974, 0.6235], abs=1e-4)


@pytest.mark.parametrize("name", ["fit", "bipartite-fit", "imputation", "hope"])
def test_an_old_file_can_be_saved_again(name, tmp_path):
    old = ek.load(FOLDER / f"{name}.ergmkit")
    assert_same(reloaded(old, tmp_path), old)
