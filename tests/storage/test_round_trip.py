"""What is saved comes back equal, and works as the original does."""

import dataclasses
import datetime
from decimal import Decimal

import igraph
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import ergmkit as ek
from ergmkit import constraints, terms
from ergmkit.model.registry import CONSTRAINTS, TERMS
from ergmkit.plugin import COLLAPSE_SMALLEST, LARGEST
from support.saved import assert_same, reloaded


@pytest.fixture(scope="module")
def fit():
    net = ek.datasets.school(40, seed=2, unidentified=0.05, off_roster=0.05)
    model = ek.Model("edges + mutual + nodematch('clubs') + gwesp(0.25)", "bd(by='sex', maxout=5)")
    return ek.fit(model, net, seed=1)


def holding(model, net):
    """A result that holds any model, without the cost of fitting it."""
    empty = ek.impute(ek.fit("edges", ek.datasets.school(12)), 1, seed=1)
    return dataclasses.replace(
        empty, model=model, net=net, common_ties=net.ties, drawn_ties=(net.ties[:0],)
    )


def test_a_loaded_fit_does_all_that_the_original_does(fit, tmp_path):
    loaded = reloaded(fit, tmp_path)
    assert_same(loaded, fit)
    assert repr(loaded) == repr(fit)
    assert_same(ek.impute(loaded, 5, seed=1), ek.impute(fit, 5, seed=1))
    assert_same(*(ek.gof(f, draws=8, seed=1).to_frame() for f in (loaded, fit)))
    assert_same(*(ek.fit(f.model, f.net, init=f, seed=2).coef for f in (loaded, fit)))


def test_a_likelihood_is_kept_once_computed(fit, tmp_path):
    own = dataclasses.replace(fit)
    assert "likelihood" not in vars(reloaded(own, tmp_path))
    computed = own.likelihood
    assert_same(vars(reloaded(own, tmp_path))["likelihood"], computed)


def test_imputations_and_scores_come_back(fit, tmp_path):
    imputed = ek.impute(fit, 7)
    loaded = reloaded(imputed, tmp_path)
    assert_same(loaded, imputed)
    assert_same(ek.impute(fit, 7, seed=loaded.seed).tie_probabilities(), loaded.tie_probabilities())
    models = {"plain": ek.Model("edges", fit.model.constraints), "full": fit}
    score = ek.hope(models, ties=3, nulls=3, draws=2, repeats=2, seed=1)
    assert_same(reloaded(score, tmp_path), score)


@pytest.mark.filterwarnings("ignore::ergmkit.ErgmWarning")
@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("edges + offset(mutual)", {"offset": [-np.inf], "method": "mple"}),
        ("edges + gwesp()", {"method": "mple"}),
        ("edges + nodematch('sex')", {"target": [60, 40]}),
    ],
)
def test_other_kinds_of_fit_come_back(model, options, tmp_path):
    ties = ek.datasets.school(30, complete=True)
    fit = ek.fit(model, ties.with_ties(ties.ties[ties.ties[:, 0] < ties.ties[:, 1]]), **options)
    assert_same(reloaded(fit, tmp_path), fit)


@pytest.mark.parametrize(
    "ids",
    [[3, 1, 2**60], ["007", "NA", "é\n=1"], [1, "a", 2.5], [(0, 1), (1, 0), (1, 1)]],
    ids=["numbers", "text", "mixed", "tuples"],
)
def test_ids_and_attribute_types_survive(ids, tmp_path):
    days = pd.to_datetime(["2020-01-02", None, "1999-12-31"])
    columns = {
        "small": np.array([1, 2, 3], np.int8),
        "real": [0.1 + 0.2, np.nan, -np.inf],
        "flag": [True, False, True],
        "text": ["1", None, "nan"],
        "string": pd.array(["a", None, ""], "string"),
        "nullable": pd.array([1, None, 2**62], "Int64"),
        "maybe": pd.array([True, None, False], "boolean"),
        "ranked": pd.Categorical(["low", None, "high"], ["low", "mid", "high"], ordered=True),
        "binned": pd.cut([1, 5, 9], [0, 4, 10]),
        "sets": [frozenset({"b", 1}), frozenset(), None],
        "mixed": [Decimal("1.10"), datetime.date(2001, 2, 3), pd.NA],
        "days": days,
        "zoned": days.tz_localize("Europe/Paris"),
        7: [[1, 2], (3,), {"a": np.inf}],
    }
    nodes = pd.DataFrame(columns).set_axis(pd.Index(ids, name="id", tupleize_cols=False))
    net = ek.Network.from_tables(
        [(0, 1)], range(3), covariates={"km": np.arange(9.0).reshape(3, 3)}
    )
    result = holding(ek.Model("edges"), dataclasses.replace(net, nodes=nodes))
    assert_same(reloaded(result, tmp_path).net, result.net)


def test_every_example_of_every_term_and_constraint_comes_back(tmp_path):
    for kind in ("directed", "undirected", "bipartite"):
        net = ek.testing.example_network(kind).hiding(ek.plugin.DyadSet.block(np.arange(10) == 1))
        found = [
            [
                text
                for d in map(r.__getitem__, r.names())
                if kind in d.networks
                for text in d.examples
            ]
            for r in (TERMS, CONSTRAINTS)
        ]
        model = ek.Model(" + ".join(text for text in found[0] if binds(text, net)), found[1])
        assert len(model.terms) > 40
        loaded = reloaded(holding(model, net), tmp_path)
        assert loaded.model == model
        assert_same(loaded.net, net)


def binds(text, net):
    try:
        ek.statistics(text, net)
    except ek.ErgmError:
        return False
    return True


def test_arguments_that_only_python_can_spell_come_back(tmp_path):
    net = ek.datasets.school(12, complete=True)
    matrix = np.random.default_rng(1).random((12, 12))
    graph = igraph.Graph.Ring(12, directed=True)
    graph.vs["name"], graph.es["w"] = list(net.ids), list(range(12))
    model = ek.Model(
        terms.edgecov(matrix)
        + terms.edgecov(pd.DataFrame(matrix, net.ids[::-1], net.ids[::-1]))
        + terms.edgecov(sparse.csr_array(matrix > 0.5))
        + terms.edgecov(net)
        + terms.edgecov(graph, "w")
        + terms.nodecov(net.nodes["grade"] / 3)
        + terms.nodefactor(COLLAPSE_SMALLEST("race", 2, "other"), levels=-LARGEST)
        + terms.nodematch("grade", levels=ek.AsIs([9, 10]))
        + terms.idegree(range(1, 3))
        + terms.F(terms.edges() + terms.mutual(), terms.nodematch("sex"))
        + ek.Formula("nodecov(~f(grade) * k)", {"f": np.log, "k": np.float32(2)}).terms(),
        constraints.bd(maxout=np.full(12, 10)),
    )
    loaded = reloaded(holding(model, net), tmp_path).model
    other = net.with_ties(np.argwhere(np.triu(matrix < 0.6, 1)))
    assert_same(ek.statistics(loaded, other), ek.statistics(model, other))
    assert loaded.constraints == model.constraints


def test_an_attribute_of_unknown_objects_is_kept_as_text_and_said_so(tmp_path):
    net = ek.datasets.school(12)
    net = dataclasses.replace(net, nodes=net.nodes.assign(place=[tmp_path] * 12))
    with pytest.warns(ek.ErgmWarning, match="'place' are saved as text"):
        loaded = reloaded(holding(ek.Model("edges"), net), tmp_path)
    assert loaded.net.nodes["place"].iloc[0] == str(tmp_path)
