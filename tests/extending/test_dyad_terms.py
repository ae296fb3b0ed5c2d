"""`@dyad_term`: numpy code run in C gives what numpy itself gives."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.authoring import dyad_term as module
from ergmkit.authoring.program import OPERATIONS
from ergmkit.testing import check_term, example_network

pytestmark = pytest.mark.filterwarnings("error:.* is slow")
NET = example_network("directed", 12, density=0.8)


@pytest.fixture
def no_tables(monkeypatch):
    """Code that cannot be traced then warns, and so fails its test."""
    monkeypatch.setattr(module, "MOST_TABLE_CELLS", 0)


def assert_like_numpy(function, attr="score"):
    x = NET.nodes[attr].to_numpy()
    with np.errstate(all="ignore"):
        each = np.asarray(function(x[NET.ties[:, 0]], x[NET.ties[:, 1]]), float)
    term = ek.dyad_term(lambda d: d["weight"] * function(d.tail[attr], d.head[attr]))
    expected = each @ NET.covariates["weight"][tuple(NET.ties.T)]
    assert ek.statistics(term(), NET).item() == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("name", OPERATIONS[OPERATIONS.index("add") :])
@pytest.mark.parametrize("attr", ["score", "rank"])
def test_each_operation(name, attr, no_tables):
    ufunc = getattr(np, name)

    def function(a, b):
        value = ufunc((a - b) / 4) if ufunc.nin == 1 else ufunc(a - 2.0, b - 3.0)
        return np.where(np.isfinite(value), value, 7)

    assert_like_numpy(function, attr)


def accumulate(a, b):
    total = a * b
    total += b
    return total


@pytest.mark.parametrize(
    ("attr", "function"),
    [
        ("team", lambda a, b: a == b),
        ("team", lambda a, b: (a == "red") & ~(b != "blue") | (a != b) ^ (a == "green")),
        ("team", lambda a, b: np.isin(a, ["red", "blue"]) * np.where(b == "red", 2, 3)),
        ("flag", lambda a, b: a + b),
        ("flag", lambda a, b: a.astype(int) + b),
        ("score", lambda a, b: (a * b).astype(int) + (a - b).astype(bool)),
        ("score", lambda a, b: np.clip(a - b, -1, None) ** 2 + abs(a - b) ** 0.5 + 2 ** (a - b)),
        ("score", lambda a, b: np.cbrt(a) * np.round(b) + np.radians(a - b)),
        ("score", accumulate),
    ],
)
def test_expressions(attr, function, no_tables):
    assert_like_numpy(function, attr)


def test_code_that_cannot_be_traced_uses_a_table_or_says_that_it_is_slow(monkeypatch):
    def looked_up(a, b):
        return np.arange(36.0).reshape(6, 6)[a, b]

    assert_like_numpy(looked_up, "rank")
    monkeypatch.setattr(module, "MOST_TABLE_CELLS", 0)
    with pytest.warns(ek.ErgmWarning, match="is slow.*indexes with its values"):
        assert_like_numpy(looked_up, "rank")


def test_sets():
    @ek.dyad_term
    def shared(dyad):
        return np.array([len(a & b) for a, b in zip(dyad.tail["c"], dyad.head["c"], strict=True)])

    check_term(shared, attributes={"c": [frozenset("ab"), frozenset("b"), frozenset()]})


def test_names_and_exact_fits():
    @ek.dyad_term
    def both(dyad, attr, power=1):
        a, b = dyad.tail[attr], dyad.head[attr]
        return {"gap": abs(a - b) ** power, "sum": a + b}

    check_term(both("score", 2))
    net = example_network("undirected", 30)
    ours = ek.fit("edges + both('score', 2)", net).coef
    assert list(ours.index) == ["edges", "both.score.2.gap", "both.score.2.sum"]
    theirs = ek.fit("edges + absdiff('score', 2) + nodecov('score')", net).coef
    assert ours.to_numpy() == pytest.approx(theirs.to_numpy())


def test_each_mode_may_have_attributes_of_its_own():
    nodes = pd.DataFrame(
        {"id": range(4), "m": [1, 2, 1, 2], "a": [2, None, 3, None], "b": [None, 5, None, 7]}
    )
    net = ek.Network.from_tables([(0, 1), (3, 2)], nodes, directed=False, bipartite="m")
    term = ek.dyad_term(lambda dyad: dyad.tail["a"] * dyad.head["b"])
    assert ek.statistics(term(), net).item() == 31


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda d: d.tail["score"] - d.head["score"], ek.ModelError, "symmetric"),
        (lambda d: d["distance"] - d["distance"].mean(), ek.PluginError, "other dyads"),
        (lambda d: None, ek.PluginError, "one number for each dyad"),
        (lambda d: d.tail["age"], ek.ModelError, "no node attribute"),
        (lambda d: d["km"], ek.ModelError, "no covariate"),
        (lambda d: d["near"] / 0, ek.ModelError, "infinite or NaN"),
        (lambda d: {}["key"], KeyError, "key"),
    ],
)
def test_mistakes(function, error, message):
    with pytest.raises(error, match=message):
        ek.statistics(ek.dyad_term(function)(), example_network("undirected"))


def test_continuous_attributes_on_a_large_network():
    n = 50_000
    x = np.random.default_rng(0).random(n)
    ties = np.column_stack([np.arange(n - 1), np.arange(1, n)])
    net = ek.Network.from_tables(ties, pd.DataFrame({"id": range(n), "x": x}), directed=False)
    term = ek.dyad_term(lambda dyad: np.sqrt(abs(dyad.tail["x"] - dyad.head["x"])))
    tracemalloc.start()
    total = ek.statistics(term(), net).item()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert total == pytest.approx(np.sqrt(abs(np.diff(x))).sum()) and peak < 400 * n
