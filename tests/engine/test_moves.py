"""Every move, under every kind of bound, against exact enumeration of whole graphs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ergmkit as ek
from ergmkit.core.mix import Mix
from ergmkit.core.plan import Plan
from ergmkit.model.binding import bind
from ergmkit.sampling.start import feasible_chain
from ergmkit.testing import enumerate_graphs

BATCHES = 20
NONE = Mix(toggles=False, swaps=0, pinned_swaps=0)
MOVES = {
    "default": None,
    "toggles": replace(NONE, toggles=True),
    "gibbs": replace(NONE, toggles=True, heat_bath=1),
    "swaps": replace(NONE, swaps=1, pinned_swaps=1),
    "swaps and redraws": replace(NONE, swaps=2, pinned_swaps=2, redraws=4),
    "redraws": replace(NONE, redraws=12),
    "rewires": replace(NONE, rewires=24),
}
ANY = ["default", "toggles", "gibbs", "swaps and redraws", "redraws", "rewires"]
DIRECTED = (
    "edges + nodematch('sex') + nodeicov('x') + mutual + gwesp(0.4)",
    [-1, 0.6, 0.2, 0.9, 0.4],
)
UNDIRECTED = "edges + nodematch('sex') + nodecov('x') + gwesp(0.4)", [-1, 0.6, 0.15, 0.4]


def network(n, ties=(), **options):
    nodes = pd.DataFrame(
        {
            "id": range(n),
            "sex": (list("FMFFM") * n)[:n],
            "club": ([1, 1, 0] * n)[:n],
            "off": ([0, 0, 1, 0, 1, 1] * n)[:n],
            "x": np.linspace(-2, 2, n),
            "room": np.arange(n) // 4,
            "street": np.arange(n) % 299 * (np.arange(n) > 2),
        }
    )
    return ek.Network.from_tables(list(ties), nodes, **options)


def counts(*rows):
    return pd.DataFrame(rows)


RING = [(k, (k + 1) % 5) for k in range(5)]
HEXAGON = [(k, (k + 1) % 6) for k in range(6)]
STAR = [(k, (k + 1) % 8) for k in range(1, 8)] + [(3, 0), (5, 0), (2, 5)]
SPACES = {
    "directed": (network(4), None, ANY),
    "undirected": (network(5, directed=False), None, ANY),
    "bipartite": (network(6, directed=False, bipartite="club"), None, ANY),
    "caps by group": (network(4), "bd(by='sex', maxout=1)", ANY),
    "caps on both ends": (network(4), "bd(maxout=2, maxin=1)", ANY),
    "undirected caps": (network(6, directed=False), "bd(maxout=2)", ANY),
    "undirected minimums": (network(5, RING, directed=False), "bd(minout=2)", ANY),
    "crossing caps": (network(4), "bd(by='sex', maxout=1) + bd(by='club', maxout=1)", ANY),
    "a range": (network(4, [*RING[:3], (3, 0)]), "bd(minout=1, maxout=2)", ["default", "redraws"]),
    "exact out": (network(5, RING), "bd(minout=1, maxout=1)", ["default", "swaps", "redraws"]),
    "exact in": (network(5, RING), "bd(minin=1, maxin=1)", ["default"]),
    "exact both": (network(5, RING), "bd(minin=1, maxin=1, minout=1, maxout=1)", ["default"]),
    "a triangle": (
        network(3, [(0, 1), (1, 2), (2, 0)]),
        "bd(minin=1, maxin=1, minout=1, maxout=1)",
        ["default"],
    ),
    "exact undirected": (
        network(6, HEXAGON, directed=False),
        "bd(minout=2, maxout=2)",
        ["default"],
    ),
    "unknown rows": (network(5, RING[:3], nonrespondents=[3, 4]), "observed", ANY),
    "unknown cells under caps": (
        network(5, RING[:3], nonrespondents=[4], missing=[(0, 2), (0, 3), (1, 0), (3, 1), (3, 2)]),
        "observed + bd(by='sex', maxout=1)",
        ANY,
    ),
    "unknown undirected": (
        network(6, RING[:3], directed=False, nonrespondents=[5], missing=[(0, 2), (1, 3), (0, 4)]),
        "observed",
        ANY,
    ),
    "exact counts": (
        network(8, STAR, unidentified=counts({"source": 0, "count": 2}, {"source": 2, "count": 1})),
        "observed",
        ["default", "swaps", "redraws"],
    ),
    "nested counts": (
        network(
            9,
            STAR,
            unidentified=counts(
                {"source": 0, "count": 1, "sex": "F"},
                {"source": 0, "count": 1, "sex": "F", "off": 1},
                {"source": 0, "count": 1, "sex": "M"},
            ),
        ),
        "observed + bd(by='sex', maxout=2)",
        ["default", "swaps"],
    ),
    "crossing exact groups": (
        network(9, STAR, unidentified=counts({"source": 0, "count": 2})),
        "observed + bd(by='sex', maxout=c(1, 9, 9, 9, 9, 9, 9, 9, 9))"
        " + bd(by='club', maxout=c(1, 9, 9, 9, 9, 9, 9, 9, 9))",
        ["default"],
    ),
    # Large enough for far heads to arrive by class, and for rows to be too long to list.
    "a long row": (
        network(300, STAR, missing=[(0, k) for k in (2, 3, 4, 6, 64, 65, 128, 299)]),
        "observed",
        ["default"],
    ),
}


def model_for(net):
    if net.is_bipartite:
        return "edges + nodematch('sex') + nodecov('x') + gwdsp(0.3)", [-0.5, 0.6, 0.15, 0.3]
    return DIRECTED if net.directed else UNDIRECTED


def draw_frequencies(exact, formula, constraints, coef, mix, draws, singles=0, notable=None):
    """Batches × graphs. A weightless statistic spells out each graph's code."""
    net, code = exact.net, np.zeros((exact.net.n,) * 2)
    code[tuple(exact.dyads.T)] = 2.0 ** np.arange(len(exact.dyads))
    net = replace(net, covariates={"code": code if net.directed else code + code.T})
    bound = bind(ek.Model(formula + " + edgecov('code')", constraints), net)
    terms = [*bound.terms[:-1], replace(bound.terms[-1], notable=notable)]
    chain = feasible_chain(Plan(terms, net, bound.sample_space, mix), 1)
    chain.weigh(np.r_[coef, 0])
    chain.tune(500)
    codes = chain.run(draws, 0 if singles else chain.plan.n_senders + 1, singles)[:, -1]

    np.testing.assert_allclose(
        chain.statistics[:-1], ek.statistics(formula, net.with_ties(chain.ties())), atol=1e-7
    )
    order = np.argsort(exact.codes)
    places = order[np.searchsorted(exact.codes[order], codes).clip(max=len(order) - 1)]
    assert (exact.codes[places] == codes).all(), "a draw lies outside the space"
    batches = places.reshape(BATCHES, -1)
    return np.array([np.bincount(b, minlength=len(exact)) for b in batches]) / batches.shape[1]


def mismatch(exact, frequencies):
    """The smallest adjusted p-value over the statistics, the ties and sixteen sets of graphs."""
    rank = np.argsort(np.argsort(exact.probabilities))
    sets = rank[:, None] * min(16, len(exact)) // len(exact) == np.arange(16)
    features = np.hstack([exact.statistics, exact.cells, sets])
    truth = exact.probabilities @ features
    features = features[:, exact.probabilities @ (features - truth) ** 2 > 1e-3]
    errors = (frequencies - exact.probabilities) @ features
    assert (errors.std(axis=0) > 0).all(), "something that should vary never did"
    return stats.ttest_1samp(errors, 0).pvalue.min() * features.shape[1]


@pytest.mark.parametrize(
    ("space", "move"), [(space, move) for space, case in SPACES.items() for move in case[2]]
)
def test_chain_matches_enumeration(space, move):
    net, constraints, _ = SPACES[space]
    formula, coef = model_for(net)
    exact = enumerate_graphs(ek.Model(formula, constraints), net, coef)
    frequencies = draw_frequencies(exact, formula, constraints, coef, MOVES[move], 20_000)
    assert mismatch(exact, frequencies) > 1e-4
    assert frequencies.sum(axis=0)[exact.probabilities > 0.005].all()


@pytest.mark.parametrize("space", ["caps by group", "exact undirected", "exact counts"])
def test_lone_proposals_match_enumeration(space):
    net, constraints, _ = SPACES[space]
    formula, coef = model_for(net)
    exact = enumerate_graphs(ek.Model(formula, constraints), net, coef)
    frequencies = draw_frequencies(exact, formula, constraints, coef, None, 10_000, singles=100)
    assert mismatch(exact, frequencies) > 1e-4


@pytest.mark.parametrize("space", ["caps by group", "undirected", "bipartite"])
def test_notable_dyads_keep_the_chain_exact(space):
    net, constraints, _ = SPACES[space]
    formula, coef = model_for(net)
    exact = enumerate_graphs(ek.Model(formula, constraints), net, coef)
    seen = draw_frequencies(exact, formula, constraints, coef, None, 20_000, 0, exact.dyads[::3])
    assert mismatch(exact, seen) > 1e-4


def test_the_comparison_notices_a_slightly_wrong_chain():
    net, (formula, coef) = network(4), DIRECTED
    exact = enumerate_graphs(formula, net, coef)
    wrong = np.add(coef, [0, 0, 0, 0.05, 0])
    assert mismatch(exact, draw_frequencies(exact, formula, None, wrong, None, 20_000)) < 1e-4


@pytest.mark.parametrize("exactly", [False, True])
def test_far_heads_arrive_in_proportion(exactly):
    """One free row of 400, whose dyads are independent but for the count, has a closed form."""
    hidden = (
        {"unidentified": counts({"source": 0, "count": 1})} if exactly else {"nonrespondents": [0]}
    )
    net = network(400, STAR, **hidden)
    model = ek.Model("edges + nodematch('sex') + nodeifactor('club') + mutual", "observed")
    coef = [-6, 1, -0.7, 4]
    sim = ek.simulate(
        model, net, coef, 40_000, seed=1, interval=16, burnin=1000, keep_networks=False
    )

    nodes = net.nodes.iloc[1:]
    changes = np.c_[np.ones(399), nodes.sex == "F", nodes.club, nodes.index.isin([3, 5, 7])]
    odds = np.exp(changes @ coef)
    chance = odds / odds.sum() if exactly else odds / (1 + odds)
    gained = sim.statistics - ek.statistics(model, net)
    np.testing.assert_allclose(gained.mean(), chance @ changes, rtol=0.03)


def test_far_heads_arrive_in_proportion_where_few_are_free():
    """300 independent dyads of 3,000: too many to try each, and too few to draw by class."""
    heads = np.arange(7, 3000, 10)
    net = network(3000, missing=[(0, head) for head in heads])
    model, coef = ek.Model("edges + nodeifactor('club') + nodeicov('x')", "observed"), [-6, 1, 0.3]
    options = {"seed": 1, "interval": 16, "burnin": 1000, "keep_networks": False}
    drawn = ek.simulate(model, net, coef, 60_000, **options).statistics

    changes = np.c_[np.ones(300), net.nodes[["club", "x"]].iloc[heads]]
    chance = 1 / (1 + np.exp(-changes @ coef))
    np.testing.assert_allclose(drawn.mean(), chance @ changes, rtol=0.03)


@pytest.mark.parametrize("kind", ["directed", "undirected", "bipartite"])
def test_groups_too_many_for_a_table_keep_the_chain_exact(kind):
    """Some unknown dyads share a room, some a street, some both and some neither."""
    unknown = [(0, 2), (1, 2), (3, 2), (0, 5), (4, 5), (3, 302), (1, 299), (4, 2), (3, 5)]
    options = {"directed": kind == "directed", "bipartite": "club" if kind == "bipartite" else None}
    net = network(1200, [(1, 5)], missing=unknown, **options)
    formula, coef = model_for(net)
    formula, coef = formula + " + nodematch('room') + nodematch('street')", [*coef, 1.2, 0.7]
    assert Plan(bind(formula, net).terms, net).struct.n_notable == 2
    exact = enumerate_graphs(ek.Model(formula, "observed"), net, coef)
    assert mismatch(exact, draw_frequencies(exact, formula, "observed", coef, None, 20_000)) > 1e-4


@pytest.mark.parametrize("exactly", [False, True])
def test_a_few_roommates_among_many_nodes_are_found_at_once(exactly):
    """Three heads of 20,000 have half the odds, and one update of the row all but redraws them."""
    hidden = (
        {"unidentified": counts({"source": 0, "count": 1})} if exactly else {"nonrespondents": [0]}
    )
    net, n = network(20_000, **hidden), 20_000
    model, odds = ek.Model("edges + nodematch('room')", "observed"), np.array([1 / n, 1 / 3])
    coef = np.log([odds[0], odds[1] / odds[0]])
    options = {"seed": 1, "interval": 16, "burnin": 1000, "keep_networks": False}
    roommates = ek.simulate(model, net, coef, 20_000, **options).statistics.iloc[:, 1]
    expected = 1 / (1 + odds[0] * (n - 4)) if exactly else 3 * odds[1] / (1 + odds[1])
    assert roommates.mean() == pytest.approx(expected, rel=0.04)
    assert roommates.autocorr() < 0.5


def test_walks_through_a_hub_keep_the_chain_exact():
    """Node 1 sits at the degree where walks stop passing through it, and its ties toggle."""
    spokes = [(1, k) for k in range(2, 65)]
    unknown = [(0, 1), (0, 2), (0, 3), (70, 1), (70, 2), (1, 71), (0, 71), (0, 70), (71, 3)]
    net, (formula, coef) = network(72, spokes, missing=unknown), DIRECTED
    exact = enumerate_graphs(ek.Model(formula, "observed"), net, coef)
    assert mismatch(exact, draw_frequencies(exact, formula, "observed", coef, None, 40_000)) > 1e-4


def test_a_count_of_walks_that_wraps_round_keeps_the_chain_exact():
    """127 walks join nodes 0 and 1 for certain, and the unknown ties add up to three more."""
    bridges = [(end, k) for end in (0, 1) for k in range(5, 132)] + [(2, 1), (3, 1)]
    unknown = [(0, 1), (1, 0), (0, 2), (0, 3), (0, 4), (4, 1), (2, 3)]
    net, (formula, coef) = network(132, bridges, missing=unknown), DIRECTED
    coef = [*coef[:-1], 0.01]
    exact = enumerate_graphs(ek.Model(formula, "observed"), net, coef)
    assert mismatch(exact, draw_frequencies(exact, formula, "observed", coef, None, 20_000)) > 1e-4
