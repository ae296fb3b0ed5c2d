"""Operators against the same statistics computed on graphs that the test builds itself."""

import numpy as np
import pytest

import ergmkit as ek
from ergmkit.terms import Curve, For, Label, Log, Proj1, Sum, cycle, edges, nodefactor, triangle
from ergmkit.testing import check_term, enumerate_graphs, example_network

DIRECTED = example_network("directed", 12)
UNDIRECTED = example_network("undirected", 12)
BIPARTITE = example_network("bipartite", 12, density=0.5)
# degcor and tripercent keep state, and the others cover tables, lists and values on empty graphs.
INNER = "edges + nodematch('flag') + isolates + gwesp(0.5) + degcor + tripercent"


def stats(model, net):
    return ek.statistics(model, net).to_numpy()


def adjacency(net):
    matrix = np.zeros((net.n, net.n), int)
    matrix[tuple(net.ties.T)] = 1
    return matrix if net.directed else matrix + matrix.T


def undirected(matrix, nodes):
    ties = nodes.index.to_numpy()[np.argwhere(np.triu(matrix, 1))]
    return ek.Network.from_tables(ties.tolist(), nodes.reset_index(), directed=False)


@pytest.mark.parametrize(
    ("test", "keeps"),
    [
        ("nodematch('rank')", lambda gap: gap == 0),
        ("!nodematch('rank')", lambda gap: gap != 0),
        ("absdiff('rank') >= 2", lambda gap: gap >= 2),
        ("!(absdiff('rank') > 2)", lambda gap: gap <= 2),
    ],
)
def test_filter(test, keeps):
    rank = UNDIRECTED.nodes["rank"].to_numpy()
    kept = undirected(adjacency(UNDIRECTED) * keeps(abs(rank[:, None] - rank)), UNDIRECTED.nodes)
    assert stats(f"F(~{INNER}, ~{test})", UNDIRECTED) == pytest.approx(stats(INNER, kept))


@pytest.mark.parametrize(
    ("rule", "form"),
    [
        ("weak", lambda y: y | y.T),
        ("strong", lambda y: y & y.T),
        ("upper", lambda y: y),
        ("lower", lambda y: y.T),
    ],
)
def test_symmetrize(rule, form):
    expected = stats(INNER, undirected(form(adjacency(DIRECTED)), DIRECTED.nodes))
    assert stats(f"Symmetrize(~{INNER}, '{rule}')", DIRECTED) == pytest.approx(expected)


def test_subgraphs():
    y, flag = adjacency(UNDIRECTED), UNDIRECTED.nodes.flag.to_numpy()
    part = undirected(y[~flag][:, ~flag], UNDIRECTED.nodes[~flag])
    assert stats(f"S(~{INNER}, ~!flag)", UNDIRECTED) == pytest.approx(stats(INNER, part))
    block = adjacency(DIRECTED)[flag][:, ~flag]
    weight = DIRECTED.covariates["weight"][flag][:, ~flag]
    expected = [block.sum(), (block.sum(axis=0) == 2).sum(), (block * weight).sum()]
    text = "S(~edges + b2degree(2) + edgecov('weight'), flag ~ !flag)"
    assert stats(text, DIRECTED) == pytest.approx(expected)


@pytest.mark.parametrize("mode", [1, 2])
def test_projection(mode):
    y, own = adjacency(BIPARTITE), BIPARTITE.mode == mode - 1
    shared, nodes = (y @ y)[own][:, own], BIPARTITE.nodes[own]
    values, flag = shared[np.triu_indices(6, 1)], nodes.flag.to_numpy()
    alike = (flag[:, None] == flag)[np.triu_indices(6, 1)]
    text = (
        "sum(pow=2) + atmost(1) + ininterval(0, 2) + nodematch('flag') + "
        f"nodematch('flag', form='nonzero') + B(~{INNER}, ~atleast(2))"
    )
    expected = [values @ values, sum(values <= 1), sum(values == 1), values @ alike]
    expected += [sum(alike[values > 0]), *stats(INNER, undirected(shared >= 2, nodes))]
    assert stats(f"Project(~{text}, {mode})", BIPARTITE) == pytest.approx(expected)


def test_arithmetic():
    e, t = stats("edges + triangle", UNDIRECTED)
    text = (
        "Sum(matrix(c(1, 2, 3, 4), 2) ~ edges + triangle, 'm') + Log(~triangle + degree(11), -7) + "
        "Prod(c(2 ~ edges, ~triangle), 'p') + Prod('geomean' ~ edges + triangle, 'g') + "
        "Exp(~Sum(0.1 ~ triangle, 'x'))"
    )
    expected = [e + 3 * t, 2 * e + 4 * t, np.log(t), -7, e * e * t, np.sqrt(e * t), np.exp(t / 10)]
    assert stats(text, UNDIRECTED) == pytest.approx(expected)


def test_interactions_multiply_dyadic_values():
    y, x = adjacency(DIRECTED), DIRECTED.nodes.score.to_numpy()
    product = x[:, None] * abs(x[:, None] - x) * DIRECTED.covariates["weight"]
    found = stats("nodeocov('score'):absdiff('score'):edgecov('weight')", DIRECTED)
    assert found == pytest.approx([(y * product).sum()])


@pytest.mark.parametrize(
    ("text", "net"),
    [
        (f"Symmetrize(~S(~F(~{INNER}, ~absdiff('rank') < 4), ~rank > 1))", DIRECTED),
        ("Symmetrize(~nodematch('team') + triangle, 'lower')", DIRECTED),
        ("S(~b1factor('flag') + b1star(2), flag ~ !flag)", DIRECTED),
        ("F(~Log(~Sum(c(~triangle, ~absdiff('score')), 'x'), -2), ~nodematch('flag'))", UNDIRECTED),
        ("Prod(c(~tripercent, ~isolates), 'x') + Sum(c(~degcor, ~edges), 'y')", UNDIRECTED),
        (f"Proj2(~B(~{INNER}, ~equalto(1)))", BIPARTITE),
        ("S(~b1degree(0:2), ~rank > 1)", BIPARTITE),
        ("F(~gwesp(), ~nodematch('flag')) + Offset(~gwdegree(), 0.5, 2)", UNDIRECTED),
    ],
    ids=range(8),
)
def test_nested_operators_keep_the_contract_of_a_term(text, net):
    check_term(text, net)


def test_operators_take_a_python_term():
    @ek.term(directed=True)
    def returned(net, i, j):
        return net.has_edge(j, i)

    found = stats(ek.Model("S(~Log(~r), ~!flag)", variables={"r": returned}), DIRECTED)
    assert found == pytest.approx(stats("S(~Log(~mutual), ~!flag)", DIRECTED))


def test_a_chain_with_operators_matches_enumeration():
    net, coef = example_network("directed", 4), [-0.5, 0.8, 0.6, -0.4]
    model = "edges + Symmetrize(~triangle) + Log(~mutual, -1) + F(~istar(2), ~!nodematch('team'))"
    exact = enumerate_graphs(model, net, coef)
    drawn = ek.simulate(model, net, coef, 4000, seed=1, workers=1, keep_networks=False).statistics
    assert (abs(drawn.mean() - exact.mean) < 4.5 * np.sqrt(np.diag(exact.cov) / 4000)).all()


@pytest.mark.parametrize(
    ("text", "independent"),
    [
        ("F(~nodefactor('team'), ~nodematch('flag'))", True),
        ("S(~nodematch('team'), ~flag)", True),
        ("Sum(c(~edges, ~nodematch('team')), 'x')", True),
        ("nodeofactor('team'):nodematch('flag')", True),
        ("Symmetrize(~edges)", False),
        ("Log(~edges)", False),
    ],
)
def test_dyad_independence_and_node_types_are_kept_where_they_hold(text, independent):
    (part,) = ek.Model(text).terms.bind(DIRECTED)
    assert part.independent == (part.node_types is not None) == independent


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("offset(nodefactor('team', levels=TRUE), 2)", ["blue", "offset(green)", "red"]),
        ("F(~offset(edges), ~!nodematch('team'))", ['offset(F(!nodematch("team"))~edges)']),
        ("Label(~edges + triangle, c(NA, 't'), 'replace')", ["edges", "t"]),
        ("Label(~edges, ~paste0(., '!'))", ["edges!"]),
        ("S(~edges, (team == 'red') ~ (team != 'red'))", ['S((team=="red"),(team!="red"))~edges']),
        ("For(. = 1:2, a = 'rank', ~absdiff(a, pow=.))", ["absdiff.rank", "absdiff2.rank"]),
    ],
)
def test_names(text, names):
    found = ek.statistics(text, UNDIRECTED).index.str.replace("nodefactor.team.", "")
    assert list(found) == names


def test_python_spellings():
    pairs = [
        (For(lambda k: cycle(k), k=[3, 4]), "cycle(3:4)"),
        (Sum([(2, edges()), (-1, triangle())], "x"), "Sum(c(2 ~ edges, -1 ~ triangle), 'x')"),
        (Sum([edges(), "triangle"], "x"), "Sum('sum' ~ edges + triangle, 'x')"),
        (Label(Log(edges()), lambda names: ["a"]), "Label(~Log(~edges), 'a', 'replace')"),
    ]
    for objects, text in pairs:
        assert ek.statistics(objects, UNDIRECTED).equals(ek.statistics(text, UNDIRECTED))
    assert ek.statistics(Proj1(edges()), BIPARTITE).equals(
        ek.statistics("Proj1(~nonzero)", BIPARTITE)
    )


def test_a_curve_is_estimated_like_the_statistic_that_it_amounts_to():
    pooled = ek.fit("edges + Sum(matrix(1:2, 1) ~ nodefactor('team'), 'x')", UNDIRECTED, seed=1)
    curve = Curve(nodefactor("team"), "x", lambda x: [x[0], 2 * x[0]])
    curved = ek.fit(edges() + curve, UNDIRECTED, seed=1)
    assert curved.coef.to_numpy() == pytest.approx(pooled.coef.to_numpy(), abs=1e-5)
    assert curved.se.to_numpy() == pytest.approx(pooled.se.to_numpy(), rel=1e-4)


@pytest.mark.parametrize("value", [0.7, -np.inf])
def test_both_kinds_of_offset_give_one_estimate(value):
    y, flag = adjacency(UNDIRECTED), UNDIRECTED.nodes.flag.to_numpy()
    net = undirected(y * (flag[:, None] != flag), UNDIRECTED.nodes)
    inside = ek.fit(f"edges + Offset(~nodematch('flag'), {value})", net, seed=1)
    outside = ek.fit("edges + offset(nodematch('flag'))", net, offset=[value], seed=1)
    assert list(inside.coef.index) == ["edges"]
    assert inside.coef["edges"] == pytest.approx(outside.coef["edges"], abs=1e-5)


def test_a_dependent_term_with_a_fixed_coefficient_solves_the_likelihood_equation():
    net, model = example_network("directed", 4), "edges + Offset(~mutual, 1.5)"
    exact = enumerate_graphs(model, net, ek.fit(model, net, seed=1, workers=1).coef)
    assert exact.mean["edges"] == pytest.approx(len(net.ties), abs=0.25)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("edges:triangle", "depends on other ties"),
        ("F(~edges, ~triangle)", "dyad-independent"),
        ("S(~edges, 1:4 ~ 4:8)", "share none"),
        ("S(~edges, ~rank)", "distinct positions"),
        ("Sum(c(~edges, ~nodefactor('team')), 'x')", "as many statistics"),
        ("Sum(c(~offset(edges), ~triangle), 'x')", "outside"),
        ("Log(~nodecov(~-rank))", "never negative"),
        ("offset(gwesp(), 2)", "Offset"),
        ("Curve(~edges, 'a', 'rep', maxpar=1)", "lower limits only"),
        ("*".join(["nodefactor('rank')"] * 12), "10,000"),
        ("For(~edges, a=1:1000, b=1:1000)", "10,000"),
    ],
    ids=range(11),
)
def test_refusals(text, message):
    with pytest.raises(ek.ErgmError, match=message):
        ek.statistics(text, UNDIRECTED)
