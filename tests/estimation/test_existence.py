"""Models without a finite, unique estimate, and those that only seem to have none."""

import math

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from support.reference import survey
from support.small import enumerated, network, random_network

TWO_GROUPS = {"g": list("aaabbb")}
ONE_WAY = [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2), (4, 1), (5, 4), (3, 5)]


def infinite_fit(name, sign, *arguments, **options):
    with pytest.warns(ek.ErgmWarning, match=f"estimate is \\{sign}inf for .*{name}"):
        fit = ek.fit(*arguments, seed=1, **options)
    assert fit.converged
    assert fit.coef[name] == float(f"{sign}inf") and math.isnan(fit.se[name])
    assert name in str(fit.summary())
    return fit


@pytest.mark.parametrize("method", ["mle", "mple", "robbins-monro"])
def test_no_mutual_ties(method):
    fit = infinite_fit("mutual", "-", "edges + mutual", network(ONE_WAY, 6), method=method)
    # Each of the 15 pairs is empty, or tied one way or the other.
    assert fit.coef["edges"] == pytest.approx(math.log(8 / (2 * 7)), abs=0.07)
    assert (fit.simulate(20, seed=1).statistics["mutual"] == 0).all()


def test_no_mutual_ties_with_an_unknown_row():
    net = network([*ONE_WAY, (2, 6)], 7, nonrespondents=[6])
    fit = infinite_fit("mutual", "-", "edges + mutual", net)
    odds = math.exp(fit.coef["edges"])  # 9 ties, 7 empty pairs, 5 half-seen pairs without a tie
    score = 9 + 5 * odds / (1 + odds) - 21 * 2 * odds / (1 + 2 * odds)
    assert abs(score) < 0.25
    for graph in ek.impute(fit, 10, seed=1):
        assert not any(graph.is_mutual())


def test_unknown_dyads_can_hide_all_the_mutual_ties():
    """Everyone names the absentees, which is far likelier if the absentees name them back."""
    ties = [(i, j) for i in range(8) for j in range(8, 12) if (i + j) % 4] + [(0, 1), (2, 3)]
    fit = ek.fit("edges + mutual", network(ties, 12, nonrespondents=range(8, 12)), seed=1)
    assert fit.converged and fit.coef["mutual"] > 3


@pytest.mark.parametrize("constraints", [None, "bd(maxout=2)"])
@pytest.mark.parametrize(
    "terms", ["edges + absdiffcat('grade')", "edges + absdiffcat('grade') + mutual"]
)
def test_a_grade_gap_that_no_tie_spans(terms, constraints):
    ties = [(0, 1), (1, 0), (1, 2), (4, 3)]
    net = network(
        ties,
        5,
        attributes={"grade": [7, 7, 8, 8, 9]},
        missing=[(0, 4), (3, 1)],
    )
    model = ek.Model(terms, constraints)
    fit = infinite_fit("absdiff.grade.2", "-", model, net)
    if constraints:
        loglik, score, information = enumerated(model, net, fit.coef)
        own = fit.estimated
        assert (np.abs(score[own]) < 0.15 * np.sqrt(np.diag(information)[own])).all()
        assert fit.loglik == pytest.approx(loglik, abs=1e-8 + 4 * fit.loglik_se)


def test_a_real_school_with_an_empty_grade_gap(shared):
    net = survey(shared, "addhealth-08")
    model = ek.Model("edges + absdiffcat('grade', na='level')", "bd(maxout=10)")
    fit = infinite_fit("absdiff.grade.5", "-", model, net)
    assert fit.exact and np.isfinite(fit.se[fit.estimated]).all()


def test_every_possible_tie_of_a_kind():
    ties = [(0, 1), (0, 2), (1, 2), (3, 4), (3, 5), (4, 5), (0, 3), (1, 5)]
    fit = infinite_fit(
        "nodematch.g", "+", "edges + nodematch('g')", network(ties, 6, False, TWO_GROUPS)
    )
    assert fit.coef["edges"] == pytest.approx(math.log(2 / 7))


@pytest.mark.parametrize("more", ["", "+ mutual"])
def test_everyone_at_the_cap(more):
    ties = [(0, 1), (1, 0), (2, 1), (3, 4), (4, 0), (5, 3)]
    model = ek.Model(f"edges + nodematch('g') {more}", "bd(maxout=1)")
    net = network(ties, 6, attributes=TWO_GROUPS)
    fit = infinite_fit("edges", "+", model, net)
    _, score, information = enumerated(model, net, fit.coef)
    assert (np.abs(score[1:]) < 0.15 * np.sqrt(np.diag(information)[1:])).all()


def test_one_group_at_the_cap():
    """Only swaps can move the ties of the senders whose coefficient is infinite."""
    net = network([(1, 0), (1, 2), (3, 1), (3, 2), (0, 1)], 4, attributes={"g": list("abab")})
    model = ek.Model("edges + nodeofactor('g') + mutual", "bd(maxout=2)")
    fit = infinite_fit("nodeofactor.g.b", "+", model, net)
    loglik, score, information = enumerated(model, net, fit.coef)
    own = fit.estimated
    assert (np.abs(score[own]) < 0.15 * np.sqrt(np.diag(information)[own])).all()
    assert fit.loglik == pytest.approx(loglik, abs=4 * fit.loglik_se)


def test_empty_and_complete_graphs():
    assert infinite_fit("edges", "-", "edges", network([], 5)).loglik == pytest.approx(0)
    assert infinite_fit("mutual", "-", "edges + mutual", network([], 5)).coef["edges"] == -np.inf
    infinite_fit("edges", "+", "edges", network([(0, 1), (0, 2), (1, 2)], 3, False))


@pytest.mark.parametrize(
    ("term", "name"),
    [("triangle", "triangle"), ("gwesp(0.5)", "gwesp.fixed.0.5"), ("degree(6)", "degree6")],
)
def test_a_statistic_that_no_single_flip_changes(term, name):
    infinite_fit(name, "-", f"edges + {term}", network([(0, 1), (2, 3), (4, 5)], 12, False))


def test_no_isolates():
    ring = network([(k, (k + 1) % 9) for k in range(9)] + [(0, 4)], 9, False)
    infinite_fit("isolates", "-", "edges + isolates", ring)


def test_a_local_extreme_is_no_boundary():
    """No flip adds a node of degree 3 to a matching or to these cliques, nor can one be lost."""
    cliques = [(i, j) for i in range(4) for j in range(i)]
    net = network([*cliques, (4, 5)], 7, False)
    model = "edges + degree(3)"
    fit = ek.fit(model, net, seed=1)
    assert fit.converged and np.isfinite(fit.coef).all()
    with pytest.warns(ek.ErgmWarning, match="separated.*degree3"):
        assert not ek.fit(model, net, method="mple").converged
    penalized = ek.fit(model, net, method="penalized-mple")
    assert penalized.converged and (penalized.coef.abs() < 10).all()


@pytest.mark.parametrize("more", ["", "+ gwdegree(0.5)"])
def test_infinite_along_a_combination(more):
    net = network([(0, 1), (1, 2), (3, 4)], 6, False, TWO_GROUPS)
    with pytest.raises(
        ek.EstimationError, match=r"no finite estimate.*\(-1, \+1\) in \(edges, nodem"
    ):
        ek.fit(f"edges + nodematch('g') {more}", net, seed=1)
    assert ek.fit("edges + nodematch('g')", net, method="penalized-mple").converged


def test_a_combination_of_dependent_terms():
    net = network([(0, 1), (1, 0), (2, 3), (3, 2), (1, 4), (4, 1)], 6)
    with pytest.raises(ek.EstimationError, match=r"\(-0.5, \+1\) in \(edges, mutual\)"):
        ek.fit("edges + mutual", net, seed=1)


@pytest.mark.parametrize("method", ["mle", "mple", "penalized-mple"])
@pytest.mark.parametrize(
    ("terms", "constraints", "message"),
    [
        (
            "edges + nodeofactor('group', levels=TRUE)",
            None,
            "nodeofactor.group.b is a linear.*edges",
        ),
        ("edges + nodecov('x') + mutual + asymmetric", None, "asymmetric is .* edges, mutual"),
        ("edges + mutual + nodeicov(~0 * x)", None, "nodeicov.* is constant"),
        ("nodematch('group') + edges", "odegrees", "edges is constant.*constraints"),
        ("mutual + edges", "edges", "edges is constant"),
        ("mutual + nodeocov('x')", "odegrees", "nodeocov.x is constant"),
    ],
)
def test_collinear_terms_are_named(terms, constraints, message, method):
    with pytest.raises(ek.EstimationError, match=message):
        ek.fit(ek.Model(terms, constraints), random_network(12, 0.25, 1), method=method, seed=1)


@pytest.mark.parametrize("more", ["", "+ mutual"])
def test_a_group_that_never_answered(more):
    net = random_network(12, 0.3, 1, nonrespondents=list(range(1, 12, 2)))
    with pytest.raises(
        ek.EstimationError, match=r"nodeofactor\.group\.b is constant on the observed"
    ):
        ek.fit(f"edges + nodeofactor('group') {more}", net, seed=1)


def test_unknown_dyads_can_complete_an_extreme_combination():
    """If the absentee names 0 and 1, every pair is tied in some direction."""
    net = network([(0, 1), (1, 0), (1, 2), (2, 3), (0, 2)], 4, nonrespondents=[3])
    with pytest.warns(ek.ErgmWarning, match=r"flat along \(.*\) in \(edges, mutual\)"):
        assert not ek.fit(ek.Model("edges + mutual", "bd(maxout=2)"), net, seed=2).converged


def test_fixed_degrees_leave_no_flip_but_an_estimate():
    net = network([(0, 1), (1, 0), (2, 1), (3, 4), (4, 0), (5, 3)], 6, attributes=TWO_GROUPS)
    model = ek.Model("nodematch('g') + mutual", "odegrees")
    fit = ek.fit(model, net, seed=1)
    _, score, information = enumerated(model, net, fit.coef)
    assert (np.abs(score) < 0.15 * np.sqrt(np.diag(information))).all()
    with pytest.raises(ek.EstimationError, match="pseudo-likelihood cannot"):
        ek.fit(model, net, method="mple")


def test_a_curved_term_on_its_boundary_has_no_decay():
    with pytest.raises(ek.EstimationError, match="Fix the decay"):
        ek.fit("edges + gwesp()", network([(0, 1), (1, 2), (4, 5)], 8, False), seed=1)


def test_every_dyad_unknown():
    with pytest.raises(ek.DataError, match="Every dyad is unknown"):
        ek.fit("edges + mutual", network([], 4, nonrespondents=range(4)))


def test_a_rare_kind_of_dyad_in_a_large_network():
    """The start sees a sample of the dyads, which holds none of the pair of `rare` nodes."""
    n, rng = 4000, np.random.default_rng(0)
    ties = pd.DataFrame(rng.integers(2, n, (n, 2)), columns=["source", "target"])
    ties = ties[ties.source < ties.target].drop_duplicates()
    net = network(ties, n, False, {"rare": np.arange(n) < 2})
    terms = "edges + nodematch('rare', diff=TRUE, levels=2) + degree(1)"
    with pytest.warns(ek.ErgmWarning, match="-inf for nodematch.rare.TRUE"):
        ek.fit(terms, net, seed=1, time_limit=0)


@pytest.mark.parametrize("n", [30, 2000])
@pytest.mark.parametrize("count", [0, 1])
def test_a_level_whose_dyads_are_all_unknown_has_no_estimate(n, count):
    ties = [(i, (i + step) % n) for i in range(2, n) for step in (1, 3, n - 1)[: 1 + i % 3]]
    nodes = pd.DataFrame({"id": range(n), "g": ["z", "z"] + ["a"] * (n - 2)})
    counts = pd.DataFrame({"source": [5], "count": [count]})
    net = ek.Network.from_tables(ties, nodes, nonrespondents=[0, 1], unidentified=counts)
    with pytest.raises(ek.EstimationError, match=r"nodeofactor\.g\.z is constant on the observed"):
        ek.fit("edges + nodeofactor('g') + mutual", net, seed=1)
