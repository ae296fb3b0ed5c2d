"""Missing values, sets, levels and the ways of giving an attribute."""

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.errors import DataError, ErgmWarning, ModelError
from ergmkit.plugin import COLLAPSE_SMALLEST, LARGEST, AsIs, label
from ergmkit.terms import absdiffcat, b1factor, b2cov, nodecov, nodefactor, nodematch, nodemix
from ergmkit.testing import check_term
from support.reference import survey


def network(ties, directed=True, ids=None, **attributes):
    nodes = pd.DataFrame({name: pd.Series(values) for name, values in attributes.items()})
    nodes.insert(0, "id", ids or range(len(nodes)))
    mode = "mode" if "mode" in attributes else None
    return ek.Network.from_tables(ties, nodes, directed=directed and not mode, bipartite=mode)


def values(model, net):
    return ek.statistics(model, net).to_dict()


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA])
def test_missing_categories(blank):
    net = network([(2, 3)], x=["a", "a", blank, blank], y=[1, 2, 3, 4])
    with pytest.raises(DataError, match=r"'x' is missing for 2 of 4 nodes: 2, 3.*na=.never"):
        values(nodematch("x"), net)
    assert values(nodematch("x", na="never"), net) == {"nodematch.x": 0}
    assert values(nodematch("x", na="level"), net) == {"nodematch.x": 1}
    assert values(nodematch("x", True, na="a"), net) == {"nodematch.x.a": 1}
    assert values(nodefactor("x", na="level"), net) == {"nodefactor.x.NA": 2}
    assert values(nodecov("y"), net) == {"nodecov.y": 7}
    with pytest.raises(ModelError, match="'nevr' is not a level"):
        values(nodematch("x", na="nevr"), net)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('nodeicov("x", na="never")', {"nodeicov.x": 15}),
        ('nodeicov("x", na="level")', {"nodeicov.x": 15, "nodeicov.x.NA": 1}),
        ('nodeicov("x", na="mean")', {"nodeicov.x": 24}),
        ('nodeicov("x", na="median")', {"nodeicov.x": 23}),
        ('nodeicov("x", na=-1)', {"nodeicov.x": 14}),
        ('nodeicov(~2 * x, na="never")', {"nodeicov.2*x": 30}),
        ('absdiff("x", na="never")', {"absdiff.x": 1}),
        ('absdiff("x", na="level")', {"absdiff.x": 1, "absdiff.x.NA": 2}),
        ('smalldiff("x", 20, na="never")', {"smalldiff.x20": 1}),
        ('absdiffcat("x", levels=1, na="never")', {"absdiff.x.1": 1}),
        ('absdiffcat("x", levels=1, na="level")', {"absdiff.x.1": 1, "absdiff.x.NA": 2}),
        ('nodemix("x", levels2="7.8", na="pool")', {"mix.x.7.8": 1, "mix.x.NA": 2}),
        ('nodemix("x", levels2="NA.7", na="level")', {"mix.x.NA.7": 1}),
        ('nodefactor(~x > 7, na="never")', {"nodefactor.x>7.TRUE": 1}),
        ('nodecovrange("x", na="never")', {"nodecovrange.x": 0}),
    ],
)
def test_missing_numbers(text, expected):
    net = network([(0, 1), (0, 3), (3, 0)], x=[7, 8, 12, np.nan])
    assert values(text, net) == expected
    with pytest.raises(DataError, match=r"missing for 1 of 4 nodes: 3\."):
        values(text[: text.index(", na=")] + ")", net)


@pytest.mark.parametrize("na", ["never", "level"])
def test_changes_hold_with_missing_values_and_sets(na):
    attributes = {"x": [1, np.nan, 2, 4], "clubs": [{"a"}, {"a", "b"}, None, set(), {"b", "c"}]}
    for call in (
        *(f'{name}("x"' for name in ("nodecov", "absdiff", "absdiffcat", "nodemix", "triangle")),
        *('nodematch("clubs"', 'nodematch("clubs", TRUE', 'nodefactor("clubs"', 'degree(0:1, "x"'),
    ):
        check_term(f'{call}, na="{na}")', attributes=attributes)


def test_several_attributes_with_a_missing_one():
    net = network([(0, 1), (1, 2)], x=["a", "a", "b"], y=[None, None, None])
    assert values(nodematch(["x", "y"], na="never"), net) == {"nodematch.x.y": 0}
    assert values(nodematch(["x", "y"], na="level"), net) == {"nodematch.x.y": 1}


def test_only_a_mode_s_own_values_are_read():
    net = network(
        [(1, 0), (3, 0), (3, 2)],
        mode=[2, 1, 2, 1],
        sex=[None, "F", None, "M"],
        size=[10, None, 30, None],
    )
    assert values(b1factor("sex") + b2cov("size"), net) == {"b1factor.sex.M": 2, "b2cov.size": 50}


def test_sets_match_if_they_share_a_member():
    clubs = [{"chess", "band"}, {"band"}, set(), set(), ["band", "chess"]]
    assert values(nodematch("x"), network([(0, 1)], x=clubs)) == {"nodematch.x": 1}
    assert values(nodematch("x"), network([(2, 3)], x=clubs)) == {"nodematch.x": 0}
    net = network([(0, 1), (0, 4)], x=clubs, y=["F", "M", "F", "F", "F"])
    assert values(nodematch("x"), net) == {"nodematch.x": 2}
    assert values(nodematch("x", True), net) == {"nodematch.x.band": 2, "nodematch.x.chess": 1}
    assert values(nodematch(["x", "y"]), net) == {"nodematch.x.y": 1}
    assert values(nodefactor("x"), net) == {"nodefactor.x.chess": 3}
    for text in ('nodemix("x")', 'triangle("x")', 'idegree(1, "x")'):
        with pytest.raises(DataError, match="several values"):
            values(text, net)


@pytest.mark.parametrize("levels", [("a", "b"), ("b", "a"), (1, 2), (2, 1), AsIs(["b", "a"]), None])
def test_mixing_cells_follow_their_names(levels):
    net = network([(0, 2), (0, 3), (2, 1)], x=["a", "a", "b", "b"])
    found = values(nodemix("x", levels=levels, levels2=True), net)
    assert found == {"mix.x.a.a": 0, "mix.x.a.b": 2, "mix.x.b.a": 1, "mix.x.b.b": 0}
    named = ek.statistics(nodemix("x", levels=levels, levels2=["a.b", "b.a"]), net)
    assert list(named.items()) == [("mix.x.a.b", 2), ("mix.x.b.a", 1)]


@pytest.mark.parametrize("dtype", [int, float, object, "Int64", "category"])
def test_numbers_sort_as_numbers(dtype):
    net = network([(0, 1)], x=pd.Series([10, 9, 11], dtype=dtype), y=[7, 8, 10])
    assert list(values(nodefactor("x"), net)) == ["nodefactor.x.10", "nodefactor.x.11"]
    assert values(nodecov("x"), net) == {"nodecov.x": 19}
    assert values(absdiffcat("y"), net) == {"absdiff.y.1": 1, "absdiff.y.2": 0, "absdiff.y.3": 0}


def test_differences_ignore_rounding_error():
    net = network([(0, 1), (1, 2)], x=[0.1, 0.3, 0.5])
    assert values(absdiffcat("x"), net) == {"absdiff.x.0.2": 2, "absdiff.x.0.4": 0}
    assert values('smalldiff("x", 0.2)', net) == {"smalldiff.x0.2": 0}


def test_a_categorical_column_keeps_its_order():
    net = network([(0, 1)], x=pd.Categorical(["low", "high", "mid"], ["low", "mid", "high", "top"]))
    assert list(values(nodefactor("x"), net)) == ["nodefactor.x.mid", "nodefactor.x.high"]


def test_computed_attributes_follow_the_nodes():
    net = network([(0, 1)], ids=[2, 0, 1], x=[1, 10, 100])
    by_id = pd.Series([100, 1, 10], [1, 2, 0], name="x")
    for attr in (by_id, net.nodes.x.to_numpy(), lambda nodes: nodes.x, AsIs((1, 10, 100))):
        assert ek.statistics(nodecov(attr), net).item() == 110
    assert values("nodecov(~x^2) + nodecov(~cbind(a=x, b=-x))", net) == {
        "nodecov.x^2": 10100,
        "nodecov.a": 110,
        "nodecov.b": -110,
    }
    with pytest.raises(ModelError, match="indexed by other things"):
        values(nodecov(by_id.set_axis([5, 6, 7])), net)


def test_levels_by_frequency_and_by_rule():
    net = network([(0, 5)], x=["b", "b", "b", "c", "c", "a", "d"])
    for term, expected in [
        (nodefactor("x", levels=-LARGEST), "acd"),
        (nodefactor("x", levels=LARGEST(2)), "bc"),
        (nodefactor("x", levels=LARGEST(3)), "bcd"),
        (nodefactor("x", levels=lambda levels: [x > "b" for x in levels]), "cd"),
        ('nodefactor("x", levels=~.levels != "c")', "abd"),
        (nodefactor(COLLAPSE_SMALLEST("x", 2, "z")), "cz"),
    ]:
        assert "".join(name[-1] for name in values(term, net)) == expected


def test_a_level_that_does_not_occur_is_warned_of():
    with pytest.warns(ErgmWarning, match="whte does not occur"):
        found = values(nodefactor("x", levels=["whte", "b"]), network([(0, 1)], x=["white", "b"]))
    assert found == {"nodefactor.x.whte": 0, "nodefactor.x.b": 1}


def test_numbers_are_written_as_in_r():
    given = [9.0, 1e5, 123456.7, 1e-4, 0.00012, 1 / 3, -0.0, 0.1 + 0.2, np.True_, np.inf]
    expected = "9 1e+05 123456.7 1e-04 0.00012 0.333333333333333 0 0.3 TRUE Inf"
    assert " ".join(map(label, given)) == expected


def test_a_raw_survey_needs_one_more_statistic(shared):
    net = survey(shared, "addhealth-14")
    assert net.nodes[["sex", "grade", "race"]].isna().any().all()
    text = 'absdiffcat("grade", na="level") + nodemix("sex", na="never")'
    found = ek.statistics(text + ' + nodematch("race", na="never")', net)
    unknown = net.nodes.grade.isna().to_numpy()[net.ties].any(axis=1).sum()
    assert found.filter(like="NA").to_dict() == {"absdiff.grade.NA": unknown}


def test_an_edit_to_the_node_table_is_seen():
    net = network([(0, 1), (1, 2)], x=["a", "a", "b"])
    assert values("nodematch('x')", net) == {"nodematch.x": 1}
    net.nodes.loc[2, "x"] = "a"
    assert values("nodematch('x')", net) == {"nodematch.x": 2}
