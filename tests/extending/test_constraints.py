"""Constraints written in Python, `check_constraint`, and the enumeration that it rests on."""

import math

import numpy as np
import pytest

import ergmkit as ek
from ergmkit.plugin import DyadSet, Space, define_constraint
from ergmkit.testing import check_constraint, enumerate_graphs, example_network
from support.fits import fit_at

pytestmark = pytest.mark.filterwarnings("error:.* is slow")
slow = pytest.mark.usefixtures("may_be_slow")
FOUR = ek.Network.from_tables([(0, 1), (1, 2)], range(4), directed=False)


def test_enumeration_of_matchings():
    exact = enumerate_graphs(ek.Model("edges", "bd(maxout=1)"), FOUR.with_ties([]))
    sizes = np.bincount(exact.statistics["edges"].astype(int), exact.probabilities)
    assert sizes == pytest.approx([0.1, 0.6, 0.3])
    assert exact.network(exact.index([(3, 2), (1, 0)])).ties.tolist() == [[0, 1], [2, 3]]
    assert exact.index([(0, 1), (0, 2)]) == -1


def test_enumeration_gives_the_likelihood():
    net = ek.Network.from_tables([(0, 1), (1, 2)], range(4), nonrespondents=[3])
    model, coef = ek.Model("edges", "bd(maxout=1)"), [math.log(2 / 3)]
    given = enumerate_graphs(model, net, coef, given_data=True)
    loglik = given.log_normalizer - enumerate_graphs(model, net, coef).log_normalizer
    assert loglik == pytest.approx(-4.1068, abs=1e-4)
    assert given.tie_probabilities()["probability"].tolist() == pytest.approx([2 / 9] * 3)


def test_enumeration_of_independent_ties_and_forbidden_ones():
    exact = enumerate_graphs("edges", FOUR, [math.log(1 / 3)])
    assert (exact.mean.item(), exact.cov.iloc[0, 0]) == pytest.approx((1.5, 6 * 3 / 16))
    without = enumerate_graphs("edges + triangle", FOUR, [0, -np.inf])
    assert without.log_normalizer == pytest.approx(math.log(41))  # triangle-free graphs


@pytest.mark.parametrize("n", [6, 50])
def test_enumeration_refuses_large_spaces(n):
    with pytest.raises(ek.LimitError, match="fewer nodes"):
        enumerate_graphs("edges", example_network("directed", n))


def test_data_constraint():
    @define_constraint()
    def flagged(net, attr="flag"):
        marked = net.nodes[attr].to_numpy()
        return Space(DyadSet.block(marked) | DyadSet.block(marked).transposed())

    check_constraint(flagged)


def one_way(net, i, j):
    return not (net.has_edge(i, j) and net.has_edge(j, i))


def test_veto_in_formulas_and_fits():
    ek.constraint(one_way, directed=True)
    check_constraint("one_way")
    net = ek.Network.from_tables([(0, 1), (1, 2), (3, 2), (0, 4)], range(5), missing=[(1, 0)])
    fit = ek.fit(ek.Model("edges", constraints="one_way"), net, seed=1)
    assert fit.coef.item() == pytest.approx(math.log(4 / 6 / 2), abs=0.1)
    assert ek.impute(fit, 20, seed=1).tie_probabilities()["probability"].sum() == 0


@slow
def test_data_that_break_a_veto():
    net = ek.Network.from_tables([("a", "b"), ("b", "a")], ["a", "b", "c"])
    with pytest.raises(ek.DataError, match=r"one_way.*a -> b"):
        ek.simulate(ek.Model("edges", ek.constraint(one_way, compile=False)()), net, [0])
    talkative = ek.constraint(lambda net, i, j: net.out_degree(i) > 0, compile=False)
    with pytest.raises(ek.DataError, match="c -> "):
        ek.simulate(ek.Model("edges", talkative()), net, [0])


def test_a_chain_that_cannot_move_is_an_error():
    @ek.constraint
    def all_or_nothing(net, i, j):
        return net.n_edges == 0 or 2 * net.n_edges == net.n * (net.n - 1)

    net = example_network("undirected", 5, density=0)
    with pytest.raises(ek.SamplingError, match="cannot move"):
        ek.simulate(ek.Model("edges", all_or_nothing()), net, [0], 5, seed=1)
    with pytest.raises(AssertionError, match="reached only 1 of the 2"):
        check_constraint(all_or_nothing, net)


def add_or_drop_two(net, rng, move, lean):
    """Adds are proposed `lean` times as often as drops."""
    adding = rng.random() < lean / (1 + lean)
    a, b, c, d = rng.integers(4), rng.integers(4), rng.integers(4), rng.integers(4)
    if net.has_edge(a, b) != adding and net.has_edge(c, d) != adding:
        move.toggle(a, b)
        move.toggle(c, d)
    return -math.log(lean) if adding else math.log(lean)


def even(net, i, j, lean=1.5):
    return net.n_edges % 2 == 0


def test_a_move_of_its_own_and_its_ratio():
    def without_ratio(net, rng, move, lean):
        add_or_drop_two(net, rng, move, lean)

    right = ek.constraint(even, propose=add_or_drop_two)
    check_constraint(right, FOUR, allowed=lambda graph, net: len(graph.ties) % 2 == 0)
    with pytest.raises(AssertionError, match=r"(?s)does not match enumeration.*Smallest graph"):
        check_constraint(ek.constraint(even, propose=without_ratio), FOUR)


@slow
def test_plain_python_makes_the_same_moves():
    drawn = [
        ek.simulate(ek.Model("edges", rule()), FOUR, [0.3], 160, seed=1, burnin=0, interval=50)
        for rule in (ek.constraint(even, propose=add_or_drop_two, compile=c) for c in (True, False))
    ]
    assert drawn[0].statistics.equals(drawn[1].statistics)
    assert drawn[0].statistics["edges"].nunique() > 2


@slow
def test_a_veto_that_depends_on_the_way():
    @ek.constraint(compile=False)
    def half_checked(net, i, j):
        return net.degree(i) <= 2

    with pytest.raises(AssertionError, match=r"(?s)judge the graph.*Dyad"):
        check_constraint(half_checked, FOUR)


@slow
def test_a_large_network_is_checked_in_part():
    school = ek.datasets.school(60, complete=True)
    check_constraint(ek.datasets.school_model(), school)
    with pytest.raises(AssertionError, match="judge the graph"):
        check_constraint(
            ek.constraint(lambda net, i, j: i < j or not net.has_edge(j, i), compile=False),
            school.with_ties([]),
        )


@slow
def test_a_veto_that_departs_from_the_rule():
    @ek.constraint(compile=False)
    def sparse(net, i, j):
        return net.n_edges < 3

    with pytest.raises(AssertionError, match="refuses a graph that `allowed` allows"):
        check_constraint(sparse, FOUR, allowed=lambda graph, net: len(graph.ties) <= 3)


@slow
@pytest.mark.parametrize("compile", [True, False])
def test_exceptions_in_a_move(compile):
    def stumble(net, rng, move):
        raise OverflowError("in the move")

    rule = ek.constraint(even, propose=stumble, compile=compile)
    with pytest.raises(OverflowError, match="in the move"):
        ek.simulate(ek.Model("edges", rule()), FOUR, [0], seed=1)


def test_veto_with_free_dyads():
    only_first = ek.constraint(one_way, space=lambda net: Space(DyadSet.block(np.arange(3) < 2)))
    exact = enumerate_graphs(ek.Model("edges", only_first()), example_network(n=3, density=0))
    assert len(exact) == 3 * 4


@slow
def test_an_observation_of_ones_own_is_never_passed_over():
    def first_cell(net):
        return Space(DyadSet.from_pairs(net.n, [(3, 0)]), is_observation=True)

    net = ek.Network.from_tables([(0, 1), (1, 2)], range(4), nonrespondents=[3])
    vetoing = ek.constraint(one_way, space=Space.completions, compile=False)
    for rule in (define_constraint()(first_cell), vetoing):
        model = ek.Model("edges", rule())
        assert ek.simulate(model, net, [20], seed=1)[0].are_adjacent(3, 0)
        for method in ("mle", "mple"):
            with pytest.raises(ek.ModelError, match=f"{rule.name} is marked `is_observation`"):
                ek.fit(model, net, method=method)
        with pytest.raises(ek.ModelError, match="is marked"):
            ek.impute(fit_at(model, net, [0]))
    assert ek.fit(ek.Model("edges", "observed"), net).coef.equals(ek.fit("edges", net).coef)
