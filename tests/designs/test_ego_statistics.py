"""What an egocentric sample says about a network's statistics."""

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.designs import Egocentric, EgoSample
from support.populations import clustered

UNDIRECTED = [
    "edges",
    "nodematch('party', diff=TRUE)",
    "nodemix('party')",
    "nodefactor('sex')",
    "nodecov('age')",
    "absdiff('age')",
    "degree(0:3)",
    "degree(1:2, by='sex')",
    "degree(1, by='sex', homophily=TRUE)",
    "isolates",
    "concurrent",
    "kstar(2:3)",
    "gwdegree(0.5, fixed=TRUE)",
    "triangle",
    "triangle('party')",
    "esp(0:2)",
    "gwesp(0.25, fixed=TRUE)",
    "gwesp(fixed=FALSE)",
    "transitiveties",
]
DIRECTED = ["edges", "nodemix('party')", "nodeicov('age')", "odegree(0:2)", "ostar(2)"]


@pytest.fixture(scope="module")
def net():
    return clustered(120)


def census(net, **options):
    return Egocentric(net.n, **options).draw(net, seed=0)


@pytest.mark.parametrize(("terms", "directed"), [(UNDIRECTED, False), (DIRECTED, True)])
def test_a_census_gives_the_statistics_exactly(terms, directed):
    net, model = clustered(120, directed), " + ".join(terms)
    estimates, truth = census(net).statistics(model), ek.statistics(model, net)
    assert list(estimates.index) == list(truth.index)
    np.testing.assert_allclose(estimates["estimate"], truth, atol=1e-8)
    np.testing.assert_allclose(estimates["se"], 0, atol=1e-6)


def test_custom_terms_are_judged_by_what_they_do(net):
    @ek.term(directed=False)
    def closed(net, i, j):
        return len([k for k in net.neighbors(i) if net.has_edge(k, j)])

    @ek.term(directed=False)
    def four_cycles(net, i, j):
        total = 0
        for a in net.neighbors(i):
            for b in net.neighbors(j):
                total += a != b and net.has_edge(a, b)
        return total

    estimate = census(net).statistics(closed())["estimate"]
    assert estimate.item() == pytest.approx(ek.statistics("triangle", net).item())
    with pytest.raises(ek.ModelError, match="four_cycles cannot be estimated"):
        census(net).statistics(four_cycles())


@pytest.mark.parametrize(
    "term", ["gwdsp(0.5, fixed=TRUE)", "dsp(2)", "nsp(1)", "cycle(4)", "threetrail", "sociality"]
)
def test_terms_that_reach_further_are_refused_by_name(net, term):
    with pytest.raises(ek.ModelError, match=f"^{term.partition('(')[0]}.* cannot be estimated"):
        ek.fit(f"edges + {term}", Egocentric(40).draw(net, seed=1))


@pytest.mark.parametrize("term", ["mutual", "idegree(1)", "gwesp(0.5, fixed=TRUE)"])
def test_directed_egos_know_only_their_own_nominations(term):
    with pytest.raises(ek.ModelError, match=f"^{term.partition('(')[0]}.* cannot be estimated"):
        census(clustered(60, True)).statistics(f"edges + {term}")


@pytest.mark.parametrize("term", ["triangle", "gwesp(0.25, fixed=TRUE)", "esp(8)"])
def test_triadic_terms_need_ties_among_alters(net, term):
    with pytest.raises(ek.ModelError, match="alter_ties"):
        census(net, alter_ties=False).statistics(f"edges + degree(1) + {term}")


def test_an_attribute_of_egos_alone_serves_terms_that_read_one_end(net):
    full = census(net)
    alters = full.alters.drop(columns=["age", "sex"])
    sample = EgoSample.from_tables(full.egos, alters, population_size=net.n)
    model = "nodecov('age') + nodefactor('sex') + degree(1, by='sex') + nodematch('party')"
    np.testing.assert_allclose(sample.statistics(model)["estimate"], ek.statistics(model, net))
    with pytest.raises(ek.ModelError, match=r"nodematch..sex.. cannot.*only the egos"):
        sample.statistics("edges + nodematch('sex')")


@pytest.mark.parametrize(
    "design",
    [
        Egocentric(150),
        Egocentric(150, bias={"party": {"blue": 3}}),
        Egocentric(150, bias={"party": {"blue": 3}}, weights=False, margins=["party", "sex"]),
    ],
    ids=repr,
)
def test_weighted_means_are_unbiased_and_their_errors_match_their_spread(design):
    net = clustered(400)
    red = np.flatnonzero(net.nodes["party"] == "red")
    net = net.with_ties(np.vstack([net.ties, red[: len(red) // 2 * 2].reshape(-1, 2)]))
    means, variances = [], []
    for seed in range(300):
        data = design.draw(net, seed).data
        degrees = data.local.degrees[:, None].astype(float)
        means.append(data.weighting.mean(degrees).item())
        variances.append((data.errors(degrees) ** 2).sum())
    assert np.mean(means) == pytest.approx(2 * len(net.ties) / net.n, abs=4 * np.std(means) / 17)
    assert np.sqrt(np.mean(variances)) == pytest.approx(np.std(means), rel=0.13)


def test_raking_meets_every_margin(net):
    drawn = Egocentric(80, bias={"party": {"blue": 4}}).draw(net, seed=2)
    margins = {"party": {"blue": 0.4, "red": 0.6}, "sex": pd.Series({"F": 55, "M": 45})}
    sample = EgoSample.from_tables(drawn.egos, drawn.alters, margins=margins, population_size=1000)
    assert sample.weights.groupby(sample.egos["party"]).sum().tolist() == pytest.approx([400, 600])
    assert sample.weights.groupby(sample.egos["sex"]).sum().tolist() == pytest.approx([550, 450])


def test_joint_margins_post_stratify(net):
    sample = Egocentric(80, weights=False, margins=[("party", "sex")]).draw(net, seed=2)
    totals = sample.weights.groupby([sample.egos["party"], sample.egos["sex"]]).sum()
    assert totals.tolist() == pytest.approx(net.nodes.groupby(["party", "sex"]).size().tolist())


def test_strata_and_clusters_give_the_textbook_variance():
    degrees = [1, 2, 3, 5, 0, 2, 4, 4]
    egos = pd.DataFrame({"id": range(8), "stratum": list("aaaabbbb"), "block": [1, 1, 2, 2] * 2})
    alters = pd.DataFrame({"ego": np.repeat(range(8), degrees)})
    sample = EgoSample.from_tables(egos, alters, strata="stratum", clusters="block")
    # With two units a stratum, a total's variance is the sum of their squared differences.
    expected = np.hypot(3 - 8, 2 - 8) / 8 / 2
    assert sample.statistics("edges").loc["edges"].tolist() == pytest.approx([21 / 16, expected])
