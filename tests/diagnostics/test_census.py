"""The observed side of goodness of fit, against igraph and plain matrix algebra."""

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.diagnostics import census


def random_network(kind, n, density, seed):
    rng = np.random.default_rng(seed)
    popularity = rng.lognormal(0, 0.8, n)
    matrix = rng.random((n, n)) < density * np.outer(popularity, popularity)
    np.fill_diagonal(matrix, False)
    mode = (np.arange(n) % 3 == 0).astype(int)
    if kind == "bipartite":
        matrix &= mode[:, None] < mode
    ties = np.argwhere(np.triu(matrix) if kind == "undirected" else matrix)
    return ek.Network.from_tables(
        pd.DataFrame(ties, columns=["source", "target"]),
        pd.DataFrame({"id": range(n), "mode": mode}),
        directed=kind == "directed",
        bipartite="mode" if kind == "bipartite" else None,
    )


def observed(net, names):
    result = ek.gof(ek.fit("edges", net), names, draws=2, burnin=0, interval=1, seed=1)
    return {
        name: table["observed"].pipe(lambda x: x[x > 0]).to_dict() for name, table in result.items()
    }


def tally(values):
    return pd.Series(np.ravel(values)).value_counts().to_dict()


@pytest.mark.parametrize("kind", ["directed", "undirected", "bipartite"])
@pytest.mark.parametrize(("n", "density"), [(7, 0.4), (40, 0.15), (300, 0.003), (530, 0.01)])
def test_distributions_match_independent_counts(kind, n, density):
    net = random_network(kind, n, density, n)
    graph, matrix = net.to_igraph(), net.to_adjacency().to_numpy()
    paths = matrix @ matrix
    pairs = ~np.eye(n, dtype=bool) if net.directed else np.triu(np.ones((n, n), bool), 1)
    alike = pairs if net.mode is None else pairs & (net.mode[:, None] == net.mode)
    expected = {
        "distance": tally(np.array(graph.distances())[pairs]),
        "dspartners": tally(paths[alike]),
    }
    if kind == "bipartite":
        degrees = np.array(graph.degree())
        expected |= {f"b{k + 1}degree": tally(degrees[net.mode == k]) for k in (0, 1)}
    else:
        expected["espartners"] = tally(paths[pairs & (matrix > 0)])
        triads = graph.as_directed().triad_census()
        names = {name: name for name in census.triad_names(net)}
        if kind == "directed":
            expected |= {"idegree": tally(graph.indegree()), "odegree": tally(graph.outdegree())}
        else:
            expected["degree"] = tally(graph.degree())
            names = dict(zip(names, ("003", "102", "201", "300"), strict=True))
        expected["triadcensus"] = {k: triads[name] for k, name in names.items() if triads[name]}
    assert observed(net, list(expected)) == expected


def test_a_long_path_is_searched_to_its_end():
    n = 600
    net = ek.Network.from_tables(pd.DataFrame({"source": range(n - 1), "target": range(1, n)}))
    expected = {d: n - d for d in range(1, n)} | {np.inf: n * (n - 1) / 2}
    assert observed(net, "distance") == {"distance": expected}


def test_a_large_network_is_measured_from_some_of_its_nodes(monkeypatch):
    net = random_network("undirected", 1000, 0.004, 1)
    exact = observed(net, "distance")["distance"]
    monkeypatch.setattr(census, "_MOST_WORK", 1)
    result = ek.gof(ek.fit("edges", net), "distance", draws=2, seed=1)
    estimate = result["distance"]["observed"]
    assert "256 random nodes" in repr(result)
    assert estimate.sum() == pytest.approx(1000 * 999 / 2)
    assert estimate.loc[4] != exact[4]
    assert estimate.loc[4] == pytest.approx(exact[4], rel=0.15)
