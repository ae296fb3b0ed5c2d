from math import comb

import pytest

import ergmkit as ek
from ergmkit.terms import clique


@pytest.mark.parametrize("case", ek.testing.examples(clique), ids=str)
def test_passes_the_checks(case):
    ek.testing.check_term(case)


def test_every_subset_of_a_complete_graph_is_a_clique():
    complete = ek.testing.example_network("undirected", 9, density=1)
    assert ek.statistics("clique(2:10)", complete).tolist() == [comb(9, k) for k in range(2, 11)]


def test_draws_match_enumeration():
    net, model, coef = ek.testing.example_network("undirected", 5), "edges + clique(4)", [0.2, 0.6]
    drawn = ek.simulate(model, net, coef, 8000, seed=1, keep_networks=False).statistics
    exact = ek.testing.enumerate_graphs(model, net, coef).mean
    assert (abs(drawn.mean() - exact) < 5 * drawn.sem()).all()


@pytest.mark.parametrize("k", [1, 13, 2.5, [], [3, 3], "3"], ids=repr)
def test_refuses_other_sizes(k):
    with pytest.raises(ek.ModelError, match="from 2 to 12"):
        ek.statistics(clique(k), ek.testing.example_network("undirected"))
