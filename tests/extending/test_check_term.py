"""Deliberately wrong terms are caught, each with the smallest graph that shows the fault."""

from dataclasses import replace

import numpy as np
import pytest

import ergmkit as ek
from ergmkit.plugin import BoundTerm, CLibrary, Curve, define_term
from ergmkit.testing import check_term, example_network

pytestmark = pytest.mark.filterwarnings("ignore:.* is slow")
plain = {"directed": True, "compile": False}


def failure(term, *args, **options):
    """The report, and the number of ties in its graph."""
    with pytest.raises(AssertionError) as caught:
        check_term(term, *args, **options)
    report = str(caught.value)
    graph = next((line for line in report.splitlines() if "Smallest graph" in line), "")
    return report, graph.count("->") + graph.count("--")


def test_change_that_disagrees_with_the_full_statistic():
    @ek.term(statistic=lambda net: (net.adjacency() * net.adjacency().T).sum(), **plain)
    def returned(net, i, j):
        return net.has_edge(j, i)

    report, size = failure(returned)
    assert "is returned = 1, but its full statistic changes by 2" in report
    assert size == 2 and "Dyad: " in report


@pytest.mark.parametrize("seed", range(5))
def test_total_that_depends_on_the_order_of_ties(seed):
    @ek.term(**plain)
    def closing(net, i, j):  # forgets the triples in which i -> j is a leg
        return sum(net.has_edge(k, j) for k in net.out_neighbors(i))

    report, size = failure(closing(), seed=seed)
    assert "order of the ties" in report and "Dyad: " in report and size == 3


def test_false_claim_of_independence():
    @ek.term(independent=True, **plain)
    def returned(net, i, j):
        return net.has_edge(j, i)

    report, size = failure("returned")
    assert "dyad-independent" in report and size == 1


def test_state_that_misses_removals():
    def count(net, i, j, added, state):
        state[i] += added

    @ek.term(state=lambda net: np.zeros(net.n), toggled=count, **plain)
    def stars(net, i, j, state):
        return state[i]

    report, size = failure(stars)
    assert "came and went" in report and size == 0


def test_state_that_chains_share():
    degrees = np.zeros(10)

    def count(net, i, j, added):
        degrees[:] = [net.out_degree(k) for k in range(net.n)]

    @ek.term(toggled=count, **plain)
    def stars(net, i, j):
        return degrees[i]

    assert "Its change is stars" in failure(stars)[0]


def test_dependence_on_labels():
    @ek.term(**plain)
    def upward(net, i, j):
        return i < j

    assert "listed in another order" in failure(upward)[0]
    check_term(upward, skip=["labels"])


def test_asymmetry_on_undirected_networks():
    @ek.term(compile=False)
    def stars(net, i, j):
        return net.out_degree(i)

    report, size = failure(stars)
    assert "two nodes exchanged" in report and size == 1
    check_term(stars, example_network("directed"))


def test_false_claim_that_the_tie_may_exist():
    @ek.term(tie_may_exist=True, **plain)
    def stars(net, i, j):
        return net.out_degree(i)

    report, size = failure(stars)
    assert "EK_TIE_MAY_EXIST" in report and size == 1


def test_wrong_value_on_the_empty_graph():
    def silent(net, i, j):
        return -(net.out_degree(i) == 0)

    def count(net):
        return sum(net.out_degree(k) == 0 for k in range(net.n))

    assert "Set `empty`" in failure(ek.term(silent, statistic=count, **plain))[0]
    check_term(ek.term(silent, statistic=count, empty=lambda net: net.n, **plain))


def test_code_that_numba_reads_differently():
    @ek.term(directed=True)
    def damped(net, i, j):
        return (net.out_degree(i) + 1) ** -net.n

    assert "as plain Python" in failure(damped)[0]


def altered(formula, **changes):
    @define_term(networks=("directed",))
    def tampered(net):
        bound = ek.Model(formula).terms.bind(net)[0]
        return replace(bound, **{key: change(net) for key, change in changes.items()})

    return tampered


def test_node_types_that_are_too_coarse():
    term = altered("absdiff('score')", node_types=lambda net: net.nodes["rank"].to_numpy())
    assert "same `node_types`" in failure(term)[0]


def test_a_false_claim_to_be_local():
    def local(formula):
        return altered(
            formula, kernel=lambda net: ek.Model(formula).terms.bind(net)[0].kernel.local()
        )

    assert "claims to be local" in failure(local("twopath"))[0]
    check_term(local("ttriple"))


def test_curve_with_a_wrong_jacobian():
    def curve(slope):
        return lambda net: Curve(("root",), np.square, lambda x: slope * x[None], (1.0,))

    assert "jacobian" in failure(altered("edges", curve=curve(1)))[0]
    check_term(altered("edges", curve=curve(2)))


def test_marks_left_in_scratch(compile_c, tmp_path, monkeypatch):
    source = """#include "ergmkit.h"
    static ek_status change(ek_instance *self, const ek_graph *g, ek_node i, ek_node j,
                            ek_changes *out) {
        if (ek_degree(g, i, EK_OUT) == 2) g->scratch[j] = 1;
        return EK_OK;
    }
    EK_EXPORT const ek_kernel untidy = {.abi = EK_ABI, .change = change};"""
    compile_c(source, tmp_path / "untidy_kernels")
    monkeypatch.syspath_prepend(tmp_path)

    @define_term(networks=("directed",))
    def untidy(net):
        return BoundTerm(("untidy",), CLibrary("untidy_kernels").kernel("untidy"))

    report, size = failure(untidy)
    assert "scratch" in report and size == 2


def test_other_attributes_and_the_users_network():
    @ek.term(**plain)
    def older(net, i, j, age="age"):
        return age[j] * net.has_edge(j, i)

    with pytest.raises(ek.ModelError, match="no node attribute 'age'"):
        check_term(older)
    assert failure(older, attributes={"age": [11, 14, 12]})[1] == 2
    assert failure(older("grade"), ek.datasets.school(60))[1] == 2


def test_a_fault_that_only_the_users_network_shows():
    @ek.term(**plain)
    def hub(net, i, j):
        return net.in_degree(i) >= 12

    star = ek.Network.from_tables([(k, 0) for k in range(1, 20)] + [(0, 1)], range(20))
    check_term(hub)
    assert failure(hub, star)[1] == 13


def test_large_changes_that_cancel_are_no_fault():
    @ek.dyad_term(directed=True)
    def flow(dyad):
        return np.exp(9 * dyad.tail["score"]) - np.exp(9 * dyad.head["score"])

    check_term(flow, example_network(density=1))


def test_mistakes_in_the_call():
    with pytest.raises(ek.ModelError, match="no check lables"):
        check_term("edges", skip=["lables"])
    with pytest.raises(ek.ModelError, match="constraint"):
        check_term("observed")


@pytest.mark.parametrize("formula", ["edges + lopsided", "edges + offset(lopsided)"])
def test_a_wrong_term_is_not_fitted(formula):
    @ek.term(**plain)
    def lopsided(net, i, j):
        return net.out_degree(j)

    for _ in range(2):
        with pytest.raises(ek.PluginError, match=r"(?s)not fitted.*Smallest graph"):
            ek.fit(formula, example_network(), method="mple")


def test_only_the_first_fit_is_checked():
    calls = []

    @ek.term(statistic=lambda net: calls.append(1) or net.n_edges, **plain)
    def ties(net, i, j):
        return 1

    ek.fit(ties(), example_network(), method="mple")
    checked = len(calls)
    ek.fit(ties(), example_network(seed=1), method="mple")
    assert len(calls) == checked > 0


def test_a_term_need_not_be_defined_outside_the_constraints():
    @ek.term(**plain)
    def tabled(net, i, j):
        return (0, 1, 3, 3)[net.out_degree(i)]

    net = ek.Network.from_tables([(0, 1), (0, 2), (1, 2), (3, 4), (5, 6), (5, 1), (5, 7)], range(9))
    model = ek.Model("edges + tabled", constraints="bd(maxout=3)")
    assert np.isfinite(ek.fit(model, net, method="mple").coef).all()
