"""Each constraint against a plain statement of its rule, and its chain against enumeration."""

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.plugin import DyadSet
from ergmkit.testing import check_constraint, enumerate_graphs, example_network

NETS = {
    "directed": example_network("directed", 4, density=0.5),
    "undirected": example_network("undirected", 5, density=0.5, seed=2),
    "bipartite": example_network("bipartite", 6, density=0.5, seed=1),
}
DIRECTED, UNDIRECTED = NETS["directed"], NETS["undirected"]


def adjacency(net):
    matrix = np.zeros((net.n, net.n), int)
    matrix[tuple(net.ties.T)] = 1
    return matrix if net.directed else matrix + matrix.T


def alike(net, name):
    values = net.nodes[name].to_numpy()
    return values[:, None] == values


def spread(y, net, axis):
    mode = np.zeros(net.n) if net.mode is None else net.mode
    return np.sort(y.sum(axis=axis) + 100 * mode)


# What each constraint keeps, as a function of the adjacency matrix.
KEPT = {
    "edges": lambda y, net: y.sum(),
    "degrees": lambda y, net: [y.sum(axis=0), y.sum(axis=1)],
    "odegrees": lambda y, net: y.sum(axis=1),
    "idegrees": lambda y, net: y.sum(axis=0),
    "b1degrees": lambda y, net: y.sum(axis=1)[:3],
    "b2degrees": lambda y, net: y.sum(axis=1)[3:],
    "degreedist": lambda y, net: [spread(y, net, 0), spread(y, net, 1)],
    "odegreedist": lambda y, net: spread(y, net, 1),
    "idegreedist": lambda y, net: spread(y, net, 0),
    "hamming('near')": lambda y, net: (y != net.covariates["near"]).sum(),
    "ChangeStats(~mutual)": lambda y, net: (y * y.T).sum(),
    "ChangeStats(~triangle)": lambda y, net: np.trace(y @ y @ y),
    "ChangeStats(~nodematch('flag'), FALSE)": lambda y, net: y[alike(net, "flag")].sum(),
    "ChangeStats(~nodematch('flag'))": lambda y, net: y[alike(net, "flag")],
    "Dyads(vary=~edgecov('near'))": lambda y, net: y[net.covariates["near"] == 0],
    "Dyads(~edges, ~absdiff('rank'))": lambda y, net: y[alike(net, "rank")],
    "blocks('flag', levels2=2)": lambda y, net: y[net.nodes.flag][:, ~net.nodes.flag],
    "fixedas(cbind(0, 3))": lambda y, net: y[0, 3],
    "fixallbut('near')": lambda y, net: y[net.covariates["near"] == 0],
    "egocentric(~rank == 5, 'in')": lambda y, net: y[:, 1],
    "bd(maxout=3)": lambda y, net: y.sum(axis=1).max() <= 3,
    "sparse": lambda y, net: 0,
}


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        *((kind, text) for kind in NETS for text in ("edges", "degrees", "degreedist")),
        *((kind, "hamming('near')") for kind in NETS),
        ("directed", "odegrees + idegreedist"),
        ("directed", "idegrees + sparse"),
        ("directed", "odegreedist + ChangeStats(~mutual)"),
        ("directed", "edges + hamming('near')"),
        ("directed", "edges + blocks('flag', levels2=2)"),
        ("directed", "odegrees + fixallbut('near')"),
        ("directed", "egocentric(~rank == 5, 'in') + Dyads(~edges, ~absdiff('rank'))"),
        ("undirected", "degrees + fixedas(cbind(0, 3))"),
        ("undirected", "edges + ChangeStats(~triangle)"),
        ("undirected", "edges + bd(maxout=3)"),
        ("undirected", "ChangeStats(~nodematch('flag'), FALSE)"),
        ("undirected", "ChangeStats(~nodematch('flag'))"),
        ("bipartite", "b1degrees + Dyads(vary=~edgecov('near'))"),
        ("bipartite", "b2degrees + degreedist"),
    ],
)
def test_the_space_is_the_rule_and_the_chain_samples_it(kind, text):
    net, rules = NETS[kind], [KEPT[part] for part in text.split(" + ")]
    wanted = [rule(adjacency(net), net) for rule in rules]

    def allowed(graph, _):
        y = adjacency(graph)
        return all(
            np.array_equal(rule(y, net), own) for rule, own in zip(rules, wanted, strict=True)
        )

    check_constraint(text, net, allowed=allowed, draws=10_000)


def test_a_directed_triangle_turns_round():
    net = ek.Network.from_tables([(0, 1), (1, 2), (2, 0)], range(3))
    drawn = ek.simulate(ek.Model("edges", "degrees"), net, [0], 400, seed=1)
    assert np.mean([graph.are_adjacent(0, 1) for graph in drawn]) == pytest.approx(0.5, abs=0.1)


def test_a_hub_changes_places_under_a_fixed_distribution():
    net = ek.Network.from_tables([(0, k) for k in range(1, 12)], range(16), directed=False)
    drawn = ek.simulate(ek.Model("edges", "degreedist"), net, [0], 200, seed=1)
    assert len({np.argmax(graph.degree()) for graph in drawn}) == 16


@pytest.mark.parametrize(
    ("text", "free"),
    [("blockdiag('b')", {(0, 2), (1, 3)}), ("blockdiag(~id != 2, 'split')", {(0, 1)})],
)
def test_only_dyads_within_blocks_change(text, free):
    nodes = pd.DataFrame({"name": range(4), "b": list("abab")}).rename(columns={"name": "id"})
    net = ek.Network.from_tables([], nodes, directed=False)
    model = ek.Model("edges", text, variables={"id": np.arange(4)})
    drawn = ek.simulate(model, net, [0], 50, seed=1)
    assert {tie for graph in drawn for tie in graph.get_edgelist()} == free


def test_blocks_take_memory_in_proportion_to_the_nodes():
    nodes = pd.DataFrame({"id": range(100_000), "home": np.arange(100_000) // 50})
    net = ek.Network.from_tables([(0, 1)], nodes.assign(sex=nodes.id % 2))
    within, across = (
        c.bind(net)
        for c in ek.Model("edges", "blockdiag('home') + blocks('sex', levels2=c(1, 4))").constraints
    )
    assert len(within.free) == 100_000 * 49
    assert len(across.free) == 100_000 * 50_000


def test_out_degrees_are_known_where_unidentified_ties_are_counted():
    counts = pd.DataFrame({"source": [0], "count": [1]})
    net = ek.Network.from_tables([(0, 1), (2, 3)], range(4), unidentified=counts)
    drawn = ek.simulate(ek.Model("edges", "odegrees"), net, [0], 20, seed=1)
    assert {tuple(graph.outdegree()) for graph in drawn} == {(2, 0, 1, 0)}


def test_unknown_dyads_outside_the_blocks_are_structural_zeros():
    net = DIRECTED.with_ties([(0, 3)]).hiding(DyadSet.block(np.arange(4) == 1))
    for text in ("blockdiag('flag')", "Dyads(vary=~nodematch('flag'))"):
        graphs = enumerate_graphs(ek.Model("edges", text), net, [0], given_data=True)
        assert graphs.dyads.tolist() == [[1, 2]]


PARTLY = DIRECTED.hiding(DyadSet.from_pairs(4, [(0, 1)]))
STAR = ek.Network.from_tables([(0, k) for k in range(1, 40)], range(50), directed=False)


@pytest.mark.parametrize(
    ("text", "net", "message"),
    [
        ("fixedas(present=c(0, 1))", DIRECTED, "0>1 should be present"),
        ("fixedas(absent=c(0, 2))", DIRECTED, "0>2 should be absent"),
        ("fixedas(c(0, 9))", DIRECTED, "9"),
        ("fixedas(c(0, 1))", NETS["bipartite"], "no tie can be"),
        ("blockdiag('flag')", DIRECTED, "join different blocks"),
        ("Dyads(~mutual)", DIRECTED, "ChangeStats"),
        ("hamming", DIRECTED, "Give the graph"),
        ("degrees", PARTLY, "out-degrees of nodes 0 are partly unknown"),
        ("idegrees", PARTLY, "in-degrees of nodes 1 are partly unknown"),
        ("edges", PARTLY, "unknown"),
        ("degreedist", PARTLY, "unknown"),
        ("ChangeStats(~mutual)", PARTLY, "unknown"),
        ("fixedas(c(0, 1))", PARTLY, "are unknown"),
        ("fixallbut(c(1, 0))", PARTLY, "are unknown"),
        ("degreedist + fixedas(c(0, 1))", DIRECTED, "fixed dyads"),
        ("degrees + hamming('near')", DIRECTED, "no move is known"),
        ("degreedist", STAR, "hubs"),
        ("odegrees", UNDIRECTED, "suits directed"),
    ],
    ids=range(18),
)
def test_refusals(text, net, message):
    with pytest.raises(ek.ErgmError, match=message):
        ek.simulate(ek.Model("edges", text), net, [0])
