"""Node samples and non-response."""

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.designs import Egocentric, InducedSample, NodeSample, NonResponse, Snowball
from support.populations import clustered, people, simulated

BLUE = {"party": {"blue": 3}}


def test_nodes_are_drawn_in_proportion_to_their_chances():
    net = people(40)
    drawn = [NodeSample(10, BLUE).draw(net, seed).net.nodes for seed in range(400)]
    assert {nodes.index.nunique() for nodes in drawn} == {10}
    chances = np.where(net.nodes["party"] == "blue", 3, 1)
    wanted = 10 * chances / chances.sum()
    shares = pd.concat(drawn).index.value_counts()[net.ids] / 400
    assert np.all(np.abs(shares - wanted) < 4 * np.sqrt(wanted * (1 - wanted) / 400))


def test_chances_beyond_certainty_are_capped():
    net = people(40)
    nodes = NodeSample(30, {"party": {"blue": 1000}}).draw(net, seed=1).net.nodes
    assert nodes.index.nunique() == 30
    assert (nodes["party"] == "blue").sum() == (net.nodes["party"] == "blue").sum()


@pytest.mark.parametrize("directed", [False, True])
def test_only_the_ties_among_sampled_nodes_are_seen(directed):
    net = clustered(60, directed)
    sample = NodeSample(25).draw(net, seed=1)
    inside = net.ids.isin(sample.net.ids)
    expected = net.to_adjacency().where(np.outer(inside, inside) | np.eye(60, dtype=bool))
    pd.testing.assert_frame_equal(sample.in_population().to_adjacency(), expected)


def test_a_projective_model_needs_no_population():
    net, model = clustered(150, True), "edges + nodematch('party') + mutual"
    sample = NodeSample(100, BLUE, population="unknown").draw(net, seed=1)
    fit, plain = ek.fit(model, sample, seed=1), ek.fit(model, sample.net, seed=1)
    pd.testing.assert_series_equal(fit.coef, plain.coef)


@pytest.mark.parametrize("term", ["degree(1)", "triangle", "gwesp(0.25, fixed=TRUE)", "density"])
def test_other_models_are_refused_by_name_without_it(term):
    sample = InducedSample(clustered(60))
    with pytest.raises(ek.ModelError, match=f"^{term.partition('(')[0]}.* cannot.*`population`"):
        ek.fit(f"nodematch('sex') + {term}", sample)


def test_degree_bounds_are_not_projective():
    with pytest.raises(ek.ModelError, match=r"^bd\(maxout=30\) cannot"):
        ek.fit(ek.Model("edges", "bd(maxout=30)"), InducedSample(clustered(60, True)))


def test_a_known_population_corrects_a_dependent_model():
    model, truth = "edges + gwesp(0.25, fixed=TRUE)", np.array([-4.8, 1.1])
    sample = NodeSample(105, BLUE).draw(simulated(model, truth, 150), seed=1)
    fit = ek.fit(model, sample, seed=1)
    assert fit.net.n == 150
    assert np.all(np.abs(fit.coef - truth) < 3 * fit.se)


@pytest.mark.parametrize("directed", [False, True])
def test_a_tie_is_unknown_if_nobody_could_report_it(directed):
    net = clustered(60, directed)
    sample = NonResponse(0.3).draw(net, seed=1)
    silent = net.ids.isin(sample.nonrespondents)
    unknown = np.outer(silent, silent | directed) & ~np.eye(60, dtype=bool)
    pd.testing.assert_frame_equal(sample.net.to_adjacency(), net.to_adjacency().mask(unknown))


def test_non_response_follows_attributes_and_degrees_at_the_given_rate():
    net = clustered(6000)
    degree = np.bincount(net.ties.ravel(), minlength=net.n)
    silent = net.ids.isin(NonResponse(0.3, BLUE).draw(net, seed=1).nonrespondents)
    rates = pd.Series(silent, net.ids).groupby(net.nodes["party"]).mean()
    odds = rates / (1 - rates)
    assert silent.mean() == pytest.approx(0.3, abs=0.02)
    assert odds["blue"] / odds["red"] == pytest.approx(3, rel=0.2)
    silent = net.ids.isin(NonResponse(0.3, degree=-0.5).draw(net, seed=1).nonrespondents)
    assert silent.mean() == pytest.approx(0.3, abs=0.02)
    assert degree[silent].mean() < degree[~silent].mean() - 0.8


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: NodeSample(100), "cannot be drawn from 30 nodes"),
        (lambda: NodeSample(2.5), "`size` must be a whole number"),
        (lambda: NodeSample(5, population=True), "'known', 'unknown'"),
        (lambda: NodeSample(5, {"party": {"green": 2}}), "no node has party = 'green'"),
        (lambda: NodeSample(5, {"party": {"blue": 0}}), "positive factor"),
        (lambda: NodeSample(5, {"party": 2}), "must name a column"),
        (lambda: NodeSample(5, "party"), "must be positive numbers"),
        (lambda: Egocentric(5, margins="colour"), "attribute 'colour'"),
        (lambda: Snowball(3, waves=0), "`waves` must be"),
        (lambda: NonResponse(1.2), "`rate` must be"),
    ],
)
def test_bad_designs_are_refused(make, message):
    with pytest.raises(ek.ErgmError, match=message):
        make().draw(people(30), seed=1)


def test_a_network_with_unknown_dyads_cannot_be_sampled():
    with pytest.raises(ek.DataError, match="fully observed"):
        Egocentric(5).draw(NonResponse(0.5).draw(clustered(30), seed=1).net)
