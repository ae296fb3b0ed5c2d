"""The forms that a dyadic covariate may take."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import ergmkit as ek
from ergmkit.errors import DataError
from ergmkit.terms import edgecov, hamming
from ergmkit.testing import check_term

KINDS = ["directed", "undirected", "bipartite"]


def value(term, net):
    return ek.statistics(term, net).item()


@pytest.mark.parametrize("kind", KINDS)
def test_matrices_in_every_form_agree(kind, random_network):
    net = random_network(kind, 12, 0.5, 0)
    x = net.covariates["distance"] * net.covariates["near"]
    labelled = pd.DataFrame(x, net.ids, net.ids).iloc[::-1, ::-1]
    forms = [x, x.tolist(), labelled, sparse.csr_array(x), sparse.coo_matrix(x)]
    if not net.directed:
        forms += [np.triu(x), np.tril(x), sparse.csr_array(np.tril(x))]
    if net.is_bipartite:
        block = x[np.ix_(net.mode == 0, net.mode == 1)]
        forms += [block, sparse.csr_array(block)]
    for form in forms:
        assert value(edgecov(form), net) == pytest.approx(x[tuple(net.ties.T)].sum())
    check_term(edgecov(sparse.csr_array(x)), net, skip=["labels"])


@pytest.mark.parametrize("kind", KINDS)
def test_another_network_is_matched_by_id(kind, random_network):
    net, other = random_network(kind, 12, 0.5, 0), random_network(kind, 12, 0.5, 1)
    mine, theirs = ({*map(tuple, x.ties.tolist())} for x in (net, other))
    reordered = other.take(np.arange(12)[::-1])
    graph = reordered.to_igraph()
    graph.es["hours"] = 2.5
    assert value(edgecov(reordered), net) == value(edgecov(graph), net) == len(mine & theirs)
    assert ek.statistics(edgecov(graph, "hours"), net)["edgecov.hours"] == 2.5 * len(mine & theirs)
    assert value(hamming(reordered), net) == len(mine ^ theirs)
    weight = net.covariates["distance"]
    expected = sum(weight[pair] for pair in mine ^ theirs)
    for cov in (weight, sparse.csr_array(weight)):
        assert value(hamming(reordered, cov), net) == pytest.approx(expected)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_missing_cells(form):
    net = ek.Network.from_tables([(0, 1), (1, 2)], range(3))
    x = form(np.array([[np.nan, np.nan, 1], [2, np.nan, 3], [4, 5, np.nan]]))
    with pytest.raises(DataError, match=r"1 cells, such as 0 → 1.*na="):
        value(edgecov(x), net)
    assert [value(edgecov(x, na=na), net) for na in ("never", "mean", 10)] == [3, 6, 13]


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_an_undirected_network_needs_a_symmetric_covariate(form):
    net = ek.Network.from_tables([(0, 1)], range(3), directed=False)
    with pytest.raises(DataError, match="must be symmetric"):
        value(edgecov(form(np.arange(9.0).reshape(3, 3))), net)


def test_a_network_as_covariate_needs_no_square_table():
    net = ek.Network.from_tables([(0, 1), (5, 299_999)], range(300_000))
    assert ek.statistics(edgecov(net) + hamming(net.with_ties([(0, 1)])), net).tolist() == [2, 1]
