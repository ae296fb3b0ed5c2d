"""Terms against their definitions, written out by brute force with no kernel's help.

These are above all the terms and options for which R is no guide.
"""

import math
from itertools import combinations, permutations

import igraph
import numpy as np
import pytest

import ergmkit as ek
from ergmkit.testing import check_term


def geometric(counts, decay):
    return (math.exp(decay) * (1 - (1 - math.exp(-decay)) ** counts)).sum()


def among(y, members):
    return y * np.outer(members, members)


def triads(y, *types):
    census = igraph.Graph.Adjacency(y.tolist()).triad_census()
    return sum(census[name] for name in types)


def cycles(y, length):
    paths = permutations(range(len(y)), length)
    return sum(all(y[p[k - 1], p[k]] for k in range(length)) for p in paths) / length


def tied_degrees(y):
    return y.sum(1)[np.argwhere(y)].T


def partners(y, kind):
    both = y * y.T
    counts = {"OTP": y @ y, "ITP": (y @ y).T, "RTP": both @ both, "OSP": y @ y.T, "ISP": y.T @ y}
    return counts[kind] * (1 - np.eye(len(y), dtype=int))


def gaps(x):
    return np.abs(np.subtract.outer(x, x))


def in_teams(y, a):
    """The ties within blue and within green."""
    return among(y, a.team == "blue") + among(y, a.team == "green")


def choose(counts, k):
    return sum(math.comb(count, k) for count in counts)


def pairs_in_mode(y, a, mode):
    members = np.flatnonzero(a["mode"] == mode)
    return np.array([y[u] @ y[v] for u, v in combinations(members, 2)])


DEFINITIONS = {
    "directed": {
        "transitive": lambda y, a, x: triads(y, "030T", "120D", "120U", "300"),
        "intransitive": lambda y, a, x: triads(y, "021C", "111D", "111U", "030C", "201"),
        'triadcensus(c("111D", "120U"))': lambda y, a, x: [triads(y, "111D"), triads(y, "120U")],
        "cycle(2:4)": lambda y, a, x: [cycles(y, k) for k in (2, 3, 4)],
        "cycle(4, semi=TRUE)": lambda y, a, x: cycles(y | y.T, 4) / 2,
        "simmelianties": lambda y, a, x: (y * y.T * (partners(y, "RTP") > 0)).sum(),
        "isolates": lambda y, a, x: ((y + y.T).sum(1) == 0).sum(),
        'dyadcov("distance")': lambda y, a, x: [
            np.triu(x["distance"] * state).sum() for state in (y * y.T, y > y.T, y < y.T)
        ],
        'hamming("near")': lambda y, a, x: (y != x["near"]).sum(),
        'hamming("near", "distance")': lambda y, a, x: x["distance"][y != x["near"]].sum(),
        'localtriangle("near")': lambda y, a, x: (
            ((z := y * x["near"]) * (z @ z)).sum() + np.trace(z @ z @ z) / 3
        ),
        'istar(2, "team", 1:2)': lambda y, a, x: choose(in_teams(y, a).sum(0), 2),
        'transitiveties("team", 1:2)': lambda y, a, x: ((z := in_teams(y, a)) * (z @ z > 0)).sum(),
        'gwodegree(1.5, attr="team", levels="red")': lambda y, a, x: geometric(
            y.sum(1)[a.team == "red"], 1.5
        ),
        **{
            f'gw{name}(0.8, type="{kind}")': lambda y, a, x, kind=kind, on=on: geometric(
                partners(y, kind)[np.isin(y, on)], 0.8
            )
            for kind in ("OTP", "ITP", "RTP", "OSP", "ISP")
            for name, on in (("esp", [1]), ("nsp", [0]), ("dsp", [0, 1]))
        },
    },
    "undirected": {
        "degcor": lambda y, a, x: np.corrcoef(tied_degrees(y))[0, 1],
        "degcrossprod": lambda y, a, x: tied_degrees(y).prod(0).mean(),
        "isolatededges": lambda y, a, x: (tied_degrees(y) == 1).all(0).sum() / 2,
        'smalldiff("rank", 4)': lambda y, a, x: (y * (gaps(a["rank"].to_numpy()) < 4)).sum() / 2,
        'hamming("near", "distance")': lambda y, a, x: x["distance"][y != x["near"]].sum() / 2,
        'degree(0:1, "team", TRUE, 1:2)': lambda y, a, x: [
            (in_teams(y, a).sum(1)[a.team != "red"] == d).sum() for d in (0, 1)
        ],
        "altkstar(3)": lambda y, a, x: sum(
            (-1 / 3) ** (k - 2) * choose(y.sum(1), k) for k in range(2, len(y))
        ),
        "tripercent": lambda y, a, x: (
            100 * (t := np.trace(y @ y @ y) / 6) / (choose(y.sum(1), 2) - 2 * t)
        ),
    },
    "bipartite": {
        "coincidence": lambda y, a, x: pairs_in_mode(y, a, 2),
        "coincidence(active=2)": lambda y, a, x: (s := pairs_in_mode(y, a, 2))[s >= 2],
        "gwb1dsp(0.6)": lambda y, a, x: geometric(pairs_in_mode(y, a, 1), 0.6),
        'gwb2degree(1, attr="team", levels=1)': lambda y, a, x: geometric(
            y.sum(1)[(a.team == "blue") & (a["mode"] == 2)], 1
        ),
        'hamming("near")': lambda y, a, x: (y != x["near"])[a["mode"] == 1][
            :, a["mode"] == 2
        ].sum(),
    },
}
CASES = [(kind, text) for kind, table in DEFINITIONS.items() for text in table]


@pytest.mark.parametrize(("kind", "text"), CASES)
def test_statistics_follow_their_definitions(kind, text, random_network):
    for seed, density in enumerate((0.22, 0.5, 0.85)):
        net = random_network(kind, 9, density, seed)
        y = np.asarray(net.to_adjacency()).astype(int)
        expected = DEFINITIONS[kind][text](y, net.nodes, net.covariates)
        np.testing.assert_allclose(ek.statistics(text, net), expected, atol=1e-9)


@pytest.mark.parametrize(
    "text",
    [
        'tripercent("flag")',
        'degree(0:2, "team", TRUE, -1)',
        'b1nodematch("flag", alpha=0)',
        'b2twostar("flag", "team", levels2=-2)',
        'nodefactordistinct("rank", -1)',
        "gwesp(fixed=FALSE, cutoff=2)",
        "cycle(c(6, 3))",
        "threetrail + triadcensus(TRUE) + simmelianties",
    ],
)
def test_changes_hold_under_further_options(text):
    for term in ek.Model(text).terms:
        check_term(term)


@pytest.mark.parametrize("kind", DEFINITIONS)
def test_changes_hold_for_each_defined_case(kind, random_network):
    net = random_network(kind, 9, 0.4, 3)
    for text in DEFINITIONS[kind]:
        check_term(text, net, skip=["labels"])
