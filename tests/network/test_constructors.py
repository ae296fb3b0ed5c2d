import tracemalloc

import igraph
import networkx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import ergmkit as ek
from ergmkit import Network
from support.networks import summary, ties_of, unknown_of

NAN = np.nan
SIDES = pd.DataFrame({"id": list("axbyz"), "side": [1, 2, 1, 2, 2]})


def test_values_follow_ids():
    nodes = pd.DataFrame({"x": [20, 100, 10, 70], "id": [2, 10, 1, 7]})
    ties = pd.DataFrame({"target": ["1", "2"], "source": [10.0, 1.0]})
    km = pd.DataFrame(
        np.add.outer([100, 700, 1000, 200], [7, 1, 2, 10]), [1, 7, 10, 2], [7, 1, 2, 10]
    )
    net = Network.from_tables(ties, nodes, covariates={"km": km})
    assert net.ties.tolist() == [[1, 2], [2, 0]]
    assert net.nodes.x.to_dict() == {2: 20, 10: 100, 1: 10, 7: 70}
    assert net.covariates["km"][1].tolist() == [1002, 1010, 1001, 1007]
    assert net.to_igraph().vs["name"] == [2, 10, 1, 7]


def test_default_labels_of_a_dataframe_are_ids_if_they_can_be():
    km = pd.DataFrame(np.arange(9).reshape(3, 3))
    assert Network.from_tables([], [2, 0, 1], covariates={"km": km}).covariates["km"][0, 1] == 6
    assert Network.from_tables([], [5, 0, 1], covariates={"km": km}).covariates["km"][0, 1] == 1


@pytest.mark.parametrize("rows", [0, 1, 2])
@pytest.mark.parametrize(
    "form", [list, np.array, lambda x: pd.DataFrame(x, columns=["from", "to"])]
)
def test_short_lists_load(rows, form):
    ties = [(0, 1), (2, 1)][:rows]
    assert ties_of(Network.from_tables(form(ties), range(3))) == set(ties)


def test_nodes_default_to_all_that_are_mentioned():
    net = Network.from_tables(
        [(10, 2)], missing=[(2, 3)], nonrespondents=[1], unidentified=[(4, 1)]
    )
    assert net.ids.tolist() == [1, 2, 3, 4, 10]


@pytest.mark.parametrize(
    ("ties", "nodes", "options", "message"),
    [
        ([], [1, 2, 1], {}, "repeated: 1"),
        ([], [1, "1"], {}, "repeated"),
        ([], [1, None], {}, "no id"),
        ([], None, {}, "no nodes"),
        ([(1, 9)], [1, 2], {}, "not among the nodes: '9'"),
        ([(1, 2), (1, None)], [1, 2], {}, "lacks a source or a target"),
        ([], [1, 2], {"missing": [(1, 9)]}, "`missing`.*'9'"),
        ([], [1, 2], {"nonrespondents": [9]}, "`nonrespondents`.*'9'"),
        ([], [1, 2], {"nonrespondents": "absent"}, "attribute 'absent'"),
        ([], [1, 2], {"nonrespondent": [1]}, "no option nonrespondent"),
        ([], range(3), {"nonrespondents": [0, 0, 1]}, "ids or a mask"),
        ({"id": [1], "u": [2], "v": [1]}, [1, 2], {}, "source and target"),
        ([], [1, 2], {"directed": "no"}, "True or False"),
        ([], range(4), {"covariates": {"km": np.ones((3, 3))}}, "'km' is 3 × 3.*4 × 4"),
        ([], range(2), {"covariates": {"km": [["a", "b"]] * 2}}, "numbers"),
        ([("a", "b")], SIDES, {"bipartite": "side"}, "a – b join nodes of the same mode"),
        ([], SIDES, {"bipartite": "side", "directed": True}, "undirected"),
        ([], SIDES.assign(side=1), {"bipartite": "side"}, "two modes"),
        ([(0, 1, -1)], range(2), {}, "tie_values"),
        ({"source": [0], "target": [1], "friend": [0]}, range(2), {}, "value='friend'"),
    ],
)
def test_bad_input_is_named(ties, nodes, options, message):
    with pytest.raises(ek.DataError, match=message):
        Network.from_tables(ties, nodes, **options)


def test_missing_and_nonrespondents_override_ties():
    with pytest.warns(ek.ErgmWarning, match="set aside as unknown: 2 → 0") as caught:
        net = Network.from_tables([(0, 1), (1, 2), (2, 0)], nonrespondents=[2], missing=[(0, 1)])
    assert caught[0].filename == __file__
    assert ties_of(net) == {(1, 2)}
    assert unknown_of(net) == {(0, 1), (2, 0), (2, 1)}
    assert repr(net) == "<Network: directed, 3 nodes, 1 ties, 3 unknown dyads>"


def test_undirected_unknowns_are_symmetric():
    net = Network.from_tables(
        [(1, 0)], range(4), directed=False, nonrespondents=[3], missing=[(2, 0)]
    )
    half = {(0, 2), (0, 3), (1, 3), (2, 3)}
    assert unknown_of(net) == half | {(j, i) for i, j in half}


@pytest.mark.parametrize(
    "who",
    [
        ["c"],
        "c",
        {"c"},
        iter("c"),
        [False, False, True],
        "absent",
        "there == 0",
        "there != TRUE",
        "silent",
    ],
)
def test_ways_to_name_nonrespondents(who):
    nodes = {"id": list("abc"), "absent": ["no", None, "yes"], "there": [1, 1, 0]}
    net = Network.from_tables([("a", "c"), ("b", "c")], nodes, nonrespondents=who)
    assert unknown_of(net) == {("c", "a"), ("c", "b")}


def test_loops_repeats_and_weights_are_mentioned():
    for ties, message in [
        ([(0, 1), (1, 1)], "Loops.*nodes 1"),
        ([(0, 1), (0, 1)], "more than once.*0 → 1"),
        ([(0, 1, 2.5)], r"weights \(2.5\)"),
    ]:
        with pytest.warns(ek.ErgmWarning, match=message):
            assert ties_of(Network.from_tables(ties)) == {(0, 1)}
    assert ties_of(Network.from_tables([(0, 1), (1, 0)], directed=False)) == {(0, 1)}
    rated = [(0, 1, 5), (1, 2, 1), (2, 0, 9)]
    net = Network.from_tables(rated, tie_values=lambda value: value > 2, unknown_values=9)
    assert (ties_of(net), unknown_of(net)) == ({(0, 1)}, {(2, 0)})


def test_sets_are_frozen():
    nodes = {"id": [1, 2, 3, 4], "a": [{"x"}, ["x", "y"], "y", None], "b": ["x; y", None, "NA", ""]}
    net = Network.from_tables([], nodes, sets="b")
    assert net.nodes.a.tolist() == [{"x"}, {"x", "y"}, {"y"}, None]
    assert net.nodes.b.tolist() == [{"x", "y"}, set(), None, set()]
    assert isinstance(net.nodes.a[1], frozenset)


def test_later_edits_of_the_input_do_not_reach_the_network():
    nodes, km = pd.DataFrame({"id": [0, 1], "x": [1, 2]}), np.ones((2, 2))
    net = Network.from_tables([], nodes, covariates={"km": km})
    nodes.loc[0, "x"] = km[0, 1] = 9
    assert (net.nodes.x[0], net.covariates["km"][0, 1]) == (1, 1)


@pytest.mark.parametrize(
    "form", [list, np.array, pd.DataFrame, sparse.csr_array, np.ma.masked_invalid]
)
def test_nan_is_an_unknown_dyad(form):
    net = Network.from_adjacency(form([[0, 1, NAN], [0, NAN, 0], [0, 0, 0]]))
    for trip in (
        net,
        Network.from_igraph(net.to_igraph()),
        Network.from_adjacency(net.to_adjacency()),
    ):
        assert (ties_of(trip), unknown_of(trip)) == ({(0, 1)}, {(0, 2)})


def test_a_matrix_is_aligned_by_its_labels():
    matrix = pd.DataFrame([[1, 0, 0], [0, 0, 0], [0, 0, 1]], list("abc"), list("cab"))
    assert ties_of(Network.from_adjacency(matrix, list("bca"))) == {("a", "c"), ("c", "b")}


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        ([[0, 2], [0, 0]], {}, r"other than 0 and 1 \(2\)"),
        ([[0, 1], [0, 0]], {"directed": False}, "not symmetric, at 0 – 1"),
        ([[0, 1], [NAN, 0]], {"directed": False}, "not symmetric"),
        ([[0, 1, 0], [0, 0, 0]], {}, "not square"),
        ([0, 1], {}, "rows and columns"),
    ],
)
def test_doubtful_matrices_are_refused(matrix, options, message):
    with pytest.raises(ek.DataError, match=message):
        Network.from_adjacency(matrix, **options)


def test_two_mode_matrices():
    km = pd.DataFrame([[1, 2], [3, 4], [5, 6]], list("zyx"), list("ab"))
    cells = [[1, 0, 0], [0, NAN, 1]]
    net = Network.from_adjacency(cells, SIDES, bipartite="side", covariates={"km": km, "m": cells})
    assert ties_of(net) == {("a", "x"), ("b", "z")}
    assert unknown_of(net) == {("b", "y"), ("y", "b")}
    assert (
        net.covariates["km"][0].tolist() == net.covariates["km"][:, 0].tolist() == [0, 5, 0, 3, 1]
    )
    assert net.covariates["m"][2, 4] == 1
    assert Network.from_adjacency(cells, bipartite=True).mode.tolist() == [0, 0, 1, 1, 1]


def test_graphs_of_other_libraries():
    graph = igraph.Graph([(0, 1), (1, 2)], directed=True, edge_attrs={"na": [None, True]})
    other = networkx.DiGraph([(0, 1), (1, 2, {"na": True})])
    for net in (Network.from_igraph(graph), Network.from_networkx(other)):
        assert (ties_of(net), unknown_of(net)) == ({(0, 1)}, {(1, 2)})
    assert Network.from_igraph(igraph.Graph.Full_Bipartite(1, 2)).mode.tolist() == [0, 1, 1]
    assert Network.from_networkx(networkx.complete_bipartite_graph(1, 2)).is_bipartite
    assert len(Network.from_networkx(networkx.grid_2d_graph(2, 3), directed=True).ties) == 14
    with pytest.raises(ek.DataError, match=r"igraph\.Graph"):
        Network.from_igraph(other)


def test_unknown_dyads_follow_vertices_that_igraph_moves():
    km = np.arange(16).reshape(4, 4)
    net = Network.from_tables([("a", "b")], list("abcd"), nonrespondents="c", covariates={"km": km})
    graph = net.to_igraph().permute_vertices([3, 1, 0, 2])
    graph.delete_vertices("d")
    back = Network.from_igraph(graph)
    assert unknown_of(back) == {("c", "a"), ("c", "b")}
    assert summary(back) == summary(net.subnetwork(graph.vs["name"]))
    assert back.covariates["km"][tuple(back.positions(["c", "b"]))] == 9
    graph.add_edge("c", "a")
    with pytest.warns(ek.ErgmWarning, match="c → a are set aside"):
        Network.from_igraph(graph)
    graph.add_vertex("e")
    with pytest.raises(ek.DataError, match="Nodes e were added"):
        Network.from_igraph(graph)


@pytest.mark.parametrize("directed", [True, False])
def test_a_million_nodes_load_in_memory_proportional_to_them(directed):
    n, ties = 1_000_000, [(k, k + 1) for k in range(200, 210)]
    tracemalloc.start()
    net = Network.from_tables(
        ties, pd.DataFrame({"id": np.arange(n)}), directed=directed, nonrespondents=range(100)
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert net.count(net.unknown) == 100 * (n - 1) - (0 if directed else 4950)
    assert peak < 200 * n


def test_limits():
    with pytest.raises(ek.LimitError, match="nodes"):
        Network.from_tables([], range(10**10))
    with pytest.raises(ek.LimitError, match="cells"):
        Network.from_tables([], range(10**5), covariates={"km": sparse.eye(10**5)})
    with pytest.raises(ek.LimitError, match="cells"):
        Network.from_tables([], range(10**5)).to_adjacency()
