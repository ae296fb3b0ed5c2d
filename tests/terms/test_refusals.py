"""Bad arguments and oversized terms get a clear error."""

import inspect
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
import ergmkit.terms
from ergmkit.errors import LimitError
from ergmkit.testing import example_network

BUILT_INS = {
    term.name: term
    for term in (getattr(ergmkit.terms, name) for name in dir(ergmkit.terms))
    if term.function.__module__.rpartition(".")[0] == "ergmkit_terms"
}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cycle(1)", "at least 3"),
        ("cycle(2)", "at least 3"),
        ("cycle(5000)", "at most"),
        ("gwesp(NaN)", "`decay` must be a finite number"),
        ("gwesp(-1)", "at least 0"),
        ("gwesp(fixed=TRUE)", "needs a value"),
        ('gwesp(0.5, type="XYZ")', "'OTP', 'ITP'"),
        ('gwdegree(attr="team")', "cannot be estimated"),
        ("altkstar(0)", "positive"),
        ("degree(1.5)", "whole numbers"),
        ("degree(c(1, 1))", "twice"),
        ("degree(1, homophily=TRUE)", "needs an attribute"),
        ("degrange(3, 2)", "less than"),
        ("kstar(0)", "at least 1"),
        ("triangle(diff=TRUE)", "needs an attribute"),
        ("triadcensus(4)", "from 0 to 3"),
        ("mutual", "suits directed"),
        ('nodecov("team")', "must hold finite numbers"),
        ('nodecov("scor")', "no node attribute 'scor'.*score"),
        ('nodefactor("rank", levels=c(7, 10))', r"no level number 10.*I\(...\)"),
        ('nodefactor("rank", levels=c(-1, 2))', "mixed"),
        ('nodemix("team", levels2="red.pink")', "names like 'blue.blue'"),
        ('absdiff("score", pow=-1)', "at least 0"),
        ('absdiff("score", pow=900)', "overflow"),
        ('diff("score", pow=0.5)', "whole"),
        ('attrcov("flag", matrix(1:4, 2))', "symmetric"),
        ('edgecov("km")', "no covariate 'km'.*distance"),
        ("edgecov(matrix(1, 3, 3))", "3 × 3"),
    ],
)
def test_messages(text, message, random_network):
    with pytest.raises(ek.ErgmError, match=message):
        ek.statistics(text, random_network("undirected", 8, 0.4, 0))


ODD = [None, True, -1, 0, 2.5, 10**12, np.nan, np.inf, "", "team", (), (1, "a"), [[1, 2], [3]], {}]


@pytest.mark.filterwarnings("ignore::ergmkit.errors.ErgmWarning")
@pytest.mark.parametrize("name", BUILT_INS)
def test_any_argument_gives_finite_values_or_an_error_of_ours(name):
    term = BUILT_INS[name]
    net = example_network(term.networks[0], 7)
    (call,) = ek.Model(term.examples[-1]).terms
    for parameter in inspect.signature(term).parameters:
        for odd in ODD:
            try:
                found = ek.statistics(term(**(call.arguments | {parameter: odd})), net)
            except ek.ErgmError:
                continue
            assert np.isfinite(found).all(), (parameter, odd)


@pytest.mark.filterwarnings("ignore::ergmkit.errors.ErgmWarning")
@pytest.mark.parametrize("kind", ["directed", "undirected", "bipartite"])
def test_tiny_networks(kind):
    for n in (1, 2, 3):
        net = example_network(kind, 10, density=1).take([0, 9, 1][:n])
        for term in (term for term in BUILT_INS.values() if kind in term.networks):
            for text in term.examples:
                try:
                    assert np.isfinite(ek.statistics(text, net)).all(), text
                except ek.ErgmError as error:
                    assert any(word in str(error) for word in ("level", "matrix", "statistic")), (
                        text
                    )


@pytest.mark.parametrize(
    "text",
    [
        'nodemix("code")',
        'nodemix("class")',
        "mm(code ~ class)",
        'nodefactor("code")',
        'nodematch("code", diff=TRUE)',
        'absdiffcat("code")',
        'degree(0:20, by="class")',
        "degree(0:50000)",
        "kstar(1:9000)",
        "sociality",
        'b1twostar("class", "class")',
        'b1starmix(2, "class")',
        'b1nodematch("class", TRUE, byb2attr="class")',
        "coincidence",
    ],
)
def test_too_many_levels_or_statistics(text):
    code = np.arange(30_000)
    nodes = pd.DataFrame({"id": code, "code": code, "class": code // 2 % 900, "mode": code % 2})
    net = ek.Network.from_tables([(0, 1)], nodes, directed=False, bipartite="mode")
    with pytest.raises(LimitError):
        ek.statistics(text, net)
    assert ek.statistics('nodematch("class") + nodematch("code")', net).tolist() == [1, 0]


def test_mixing_by_id_is_refused_on_small_networks_too(random_network):
    with pytest.raises(LimitError, match="a level of its own"):
        ek.statistics('nodemix("vertex.names")', random_network("directed", 30, 0.1, 0))


def test_a_hopeless_search_for_cycles_ends():
    net = ek.Network.from_tables(list(combinations(range(30), 2)), range(30), directed=False)
    with pytest.raises(ek.ErgmError, match="shorter cycles"):
        ek.statistics("cycle(25)", net)
