"""`@term`: compiled and as plain Python, wherever a built-in works."""

import gc
import pickle
import runpy
import subprocess
import sys
import weakref

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.authoring import compiler
from ergmkit.terms import edges
from ergmkit.testing import check_term, example_network

pytestmark = pytest.mark.filterwarnings("error:.* is slow")
slow = pytest.mark.usefixtures("may_be_slow")
NET = example_network("directed", 12)


@pytest.fixture(params=[True, False], ids=["compiled", "plain"])
def compile(request):
    if not request.param:
        request.getfixturevalue("may_be_slow")
    return request.param


def triples(net, i, j):
    count = 0
    for k in net.out_neighbors(j):
        count += net.has_edge(i, k)
    for k in net.in_neighbors(j):
        count += net.has_edge(i, k) + net.has_edge(k, i)
    return count


def reciprocated(net, i, j):
    return net.has_edge(j, i)


def values(model, net=NET):
    return ek.statistics(model, net).tolist()


def test_transitive_triples(compile):
    term = ek.term(triples, directed=True, compile=compile)
    check_term(term)
    assert values("triples") == values("ttriple")
    with pytest.raises(ek.ModelError, match="suits directed"):
        values(term(), example_network("undirected"))


def test_generators_compile():
    least = 2

    @ek.term(directed=True, names=("triples", "nested", "none", "every"))
    def generated(net, i, j, x="rank"):
        k = j
        shortcuts = sum(net.has_edge(k, j) for k in net.out_neighbors(i))
        legs = sum(net.has_edge(i, k) for k in net.out_neighbors(k))
        legs += sum(1 for k in net.in_neighbors(i) if net.has_edge(k, j))
        nested = sum(
            x[b] / 2 * any(x[c] > least for c in net.in_neighbors(b) if c != a)
            for a in net.out_neighbors(i)
            for b in net.out_neighbors(a)
        )
        every = all(x[a] >= least for a in net.neighbors(k))
        return shortcuts + legs, nested, not any(a == j for a in net.in_neighbors(i)), every

    found = values(generated())
    with pytest.warns(ek.ErgmWarning, match="slow"):
        plain = ek.term(generated.function.__wrapped__, names=list("abcd"), compile=False)
        assert found == values(plain()) and found[:1] == values("ttriple") and all(found)


def test_source_that_was_edited_since_is_not_used(tmp_path):
    source = "def f(net, i, j):\n    return sum(1 for k in net.out_neighbors(i))"
    (tmp_path / "edited.py").write_text(source)
    function = runpy.run_path(tmp_path / "edited.py")["f"]
    (tmp_path / "edited.py").write_text(source.replace("1", "2"))
    with pytest.warns(ek.ErgmWarning, match="slow"):
        assert values(ek.term(function)()) == values("ostar(2)")


@pytest.mark.parametrize("n", [12, 5000], ids=["with a bit matrix", "without"])
def test_ties_far_from_the_dyad(n):
    @ek.term(directed=True)
    def four_cycles(net, i, j):
        count = 0
        for a in net.out_neighbors(j):
            for b in net.in_neighbors(i):
                count += a != i and b != j and net.has_edge(a, b)
        return count

    net = ek.Network.from_tables(NET.ties + n - 12, range(n))
    assert values(four_cycles(), net) == values("cycle(4)")


def test_parameters_attributes_and_several_statistics(compile):
    @ek.term(names=("match", "gap", "weight"), independent=True, compile=compile)
    def mixed(net, i, j, group, x, power=1.0, w="weight", unused=None, flip=False):
        return group[i] == group[j], abs(x[i] - x[j]) ** power, w[j, i] if flip else w[i, j]

    same = "nodematch('team') + absdiff('score', pow=2) + edgecov('weight')"
    assert values("mixed('team', 'score', 2)") == pytest.approx(values(same))
    assert values(mixed("team", NET.nodes["score"].to_numpy(), 2)) == pytest.approx(values(same))


def test_state_and_a_statistic_for_each_group(compile):
    def count(net, i, j, added, state):
        state[i] += 1 if added else -1

    @ek.term(
        directed=True,
        groups=["by"],
        names=lambda net, by: sorted(set(net.nodes[by])),
        state=lambda net: np.zeros(net.n, int),
        toggled=count,
        compile=compile,
    )
    def stars(net, i, j, by, state, out):
        out[by[i]] += state[i]

    check_term(stars("rank"))
    degree = pd.Series(np.bincount(NET.ties[:, 0], minlength=NET.n))
    expected = (degree * (degree - 1) / 2).groupby(NET.nodes["rank"].to_numpy()).sum()
    assert ek.statistics(stars("rank"), NET).to_dict() == expected.rename(str).to_dict()


@slow
def test_sets_missing_values_and_names():
    @ek.term(compile=False)
    def clubs(net, i, j, attr, scale=1):
        return scale * (attr[i] & attr[j]).sum()

    nodes = pd.DataFrame({"id": range(3), "club": [{"a", "b"}, {"a", "b"}, set()]})
    net = ek.Network.from_tables([(0, 1), (1, 2)], nodes.assign(gap=[1, None, 2]))
    found = ek.statistics("clubs('club') + clubs('club', 3)", net)
    assert found.to_dict() == {"clubs.club": 2, "clubs.club.3": 6}
    with pytest.raises(ek.DataError, match="'gap' is missing"):
        values(clubs("gap"), net)
    with pytest.raises(ek.ModelError, match="Give a number"):
        values(clubs("club", {}), net)


def test_the_rest_of_the_graph_view():
    def view(net, i, j):
        ends = net.degree(i) + 2 * net.in_degree(j) + 3 * net.neighbors(j).sum() + net.mode(j)
        return ends + net.n * net.n_edges + net.directed

    net = example_network("bipartite")
    with pytest.warns(ek.ErgmWarning, match="view is slow.*compile=False"):
        expected = values(ek.term(view, compile=False)(), net)
    assert values(ek.term(view)(), net) == expected


class TooPopular(Exception):
    pass


def test_an_exception_reaches_the_user(compile):
    @ek.term(compile=compile)
    def fragile(net, i, j, x="score", way=0):
        if net.in_degree(j) < 3:
            return 1.0
        if way == 0:
            raise TooPopular(j)
        return x[net.n] if way == 1 else net.out_degree(-1) if way == 2 else 1 / (j - j)

    empty = NET.with_ties([])
    for way, error in enumerate([TooPopular, IndexError, IndexError, ZeroDivisionError]):
        with pytest.raises(error) as caught:
            ek.simulate(fragile(way=way), empty, [0], 100, seed=1, workers=2, burnin=10**5)
        assert "Raised in fragile at i = " in caught.value.__notes__[0]
    with pytest.raises(TooPopular):
        ek.fit("edges + fragile", NET)


def test_wrong_results(compile):
    with pytest.raises(ek.PluginError, match="one change for each"):
        values(ek.term(reciprocated, names=["a", "b"], compile=compile)())

    @ek.term(compile=compile)
    def sometimes(net, i, j):
        if net.has_edge(j, i):
            return 1
        return None

    with pytest.raises((TypeError, ek.PluginError), match="None"):
        values(sometimes())


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (lambda i, j: 0, {}, r"must take \(net, i, j\)"),
        (lambda net, i, j, *more: 0, {}, "plain parameters"),
        (lambda net, i, j, state: 0, {}, "pass state="),
        (reciprocated, {"names": lambda net, by: by}, r"it takes \(net, by\)"),
        (reciprocated, {"networks": ("mixed",)}, "must be among"),
        (reciprocated, {"groups": ["by"]}, "lacks"),
        (reciprocated, {"direted": True}, "no option direted"),
        ("reciprocated", {}, "not a plain function"),
    ],
)
def test_mistakes_in_a_definition(function, options, message):
    with pytest.raises(ek.PluginError, match=message):
        ek.term(function, **options)


def test_falls_back_to_python_and_says_so(monkeypatch):
    @ek.term
    def odd(net, i, j):
        return pd.Series([net.has_edge(j, i)]).sum()

    with pytest.warns(ek.ErgmWarning, match="odd is slow.*cannot compile"):
        assert values(odd()) == values("mutual")
    monkeypatch.setitem(sys.modules, compiler.__name__, None)
    with pytest.warns(ek.ErgmWarning, match="is slow.*pip install numba"):
        assert values(ek.term(reciprocated)()) == values("mutual")


def test_compiles_once_but_follows_the_values_that_it_reads():
    weights = np.ones(1)

    def helper(k=2):
        return k * weights[0]

    @ek.term
    def scaled(net, i, j, factor):
        return factor * helper()

    assert values(scaled(1)) == [2 * len(NET.ties)]
    count = len(compiler._compiled)
    assert values(scaled(3), example_network("undirected", 4, density=1)) == [36]
    assert len(compiler._compiled) == count
    weights[0] = 5
    assert values(scaled(1)) == [10 * len(NET.ties)]


def test_a_bound_term_is_freed():
    bound = ek.term(reciprocated)().bind(NET)[0]
    owner = weakref.ref(bound.kernel.owner)
    del bound
    gc.collect()
    assert owner() is None


@pytest.mark.parametrize("method", ["mle", "mple", "penalized-mple", "robbins-monro"])
def test_every_estimator_agrees_with_the_built_in(method):
    net = example_network("directed", 25, density=0.2)
    ours = ek.fit(edges() + ek.term(reciprocated)(), net, method=method, seed=1)
    theirs = ek.fit("edges + mutual", net, method=method, seed=1)
    assert (abs(ours.coef.to_numpy() - theirs.coef.to_numpy()) < 0.3 * theirs.se.to_numpy()).all()


def test_draws_match_enumeration_on_any_number_of_workers():
    model, net, coef = edges() + ek.term(triples)(), example_network(n=4), [-0.5, 0.3]
    one, two = (
        ek.simulate(model, net, coef, 6000, seed=1, workers=k, keep_networks=False).statistics
        for k in (1, 2)
    )
    exact = ek.testing.enumerate_graphs("edges + ttriple", net, coef).mean.to_numpy()
    assert one.equals(two) and (abs(one.mean() - exact) < 5 * one.sem()).all()


def test_a_model_equals_its_pickle():
    model = ek.Model(edges() + ek.term(lambda net, i, j: 1, name="one")())
    assert pickle.loads(pickle.dumps(model)) == model


SCRIPT = """
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
import ergmkit as ek

if __name__ == "__main__":  # so a worker has none of these, as with a notebook
    BONUS = 1

    @ek.term(directed=True)
    def returned(net, i, j):
        return BONUS * net.has_edge(j, i)

    @ek.dyad_term
    def gap(dyad):
        return abs(dyad.tail["grade"] - dyad.head["grade"])

    @ek.constraint
    def capped(net, i, j):
        return net.out_degree(i) <= 10

    net = ek.datasets.school(40, seed=1)
    model = ek.Model("edges + gap + Label(~returned, 'my')", constraints="capped")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        fit = pool.submit(ek.fit, model, net, seed=1, workers=1).result()
    assert fit.model == model and fit.coef.equals(ek.fit(model, net, seed=1).coef)
    assert max(ek.impute(fit, 3, seed=1)[0].outdegree()) <= 10
    score = ek.hope(model, net, ties=5, nulls=5, draws=3, repeats=2, seed=1, workers=2)
    assert 0.5 < score.accuracy["nulls"] <= 1
"""


def test_a_script_fits_imputes_and_scores_in_worker_processes(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert done.returncode == 0 and "slow" not in done.stderr, done.stderr
