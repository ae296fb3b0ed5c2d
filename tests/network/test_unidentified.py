from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ergmkit as ek
from ergmkit import Network
from support.networks import unknown_of

PUPILS = pd.DataFrame({"id": range(6), "sex": list("FFFFMM"), "off": [0, 0, 1, 1, 0, 1]})


def completions(net, source):
    """Every set of further heads that the unknown dyads and the counts allow a source."""
    row, (bounds,) = net.unknown.row(source).tolist(), net.counts
    found = set()
    for heads in (x for k in range(len(row) + 1) for x in combinations(row, k)):
        ties = np.array([*net.ties, *((source, head) for head in heads)], int).reshape(-1, 2)
        counts = bounds.counts(ties, net.directed)[source]
        if ((bounds.low[source] <= counts) & (counts <= bounds.high[source])).all():
            found.add(frozenset(heads))
    return found


@settings(max_examples=80, deadline=None, derandomize=True)
@given(
    st.lists(st.sets(st.integers(0, 6), min_size=1), min_size=1, max_size=4),
    st.sets(st.integers(1, 6), max_size=2),
    st.booleans(),
)
def test_bounds_allow_exactly_the_ways_to_identify_the_ties(groups, named, directed):
    choices = product(*(group - named - {0} for group in groups))
    expected = {frozenset(heads) for heads in choices if len(set(heads)) == len(groups)}
    rows = {"source": [0] * len(groups), "count": 1, "seat": groups}
    arguments = ([(0, head) for head in named], {"id": range(7), "seat": range(7)})
    if expected:
        net = Network.from_tables(*arguments, directed=directed, unidentified=rows)
        assert completions(net, 0) == expected
    else:
        with pytest.raises(ek.DataError, match=r"node 0 has \d to seat = "):
            Network.from_tables(*arguments, directed=directed, unidentified=rows)


def test_nested_groups_add_up(saved):
    rows = saved("source,count,sex,off\n0,1,F,\n0,1,F,1\n4,0,M,\n")
    net = Network.from_tables([], PUPILS, unidentified=rows)
    assert unknown_of(net) == {(0, 1), (0, 2), (0, 3)}
    assert completions(net, 0) == {frozenset(x) for x in [(1, 2), (1, 3), (2, 3)]}


def test_a_count_covers_missing_cells_of_its_group_and_no_others():
    rows = {"source": [0], "count": [1], "off": [1]}
    for options in ({"nonrespondents": [0]}, {"missing": [(0, 1), (0, 2), (0, 4)]}):
        net = Network.from_tables([], PUPILS, unidentified=rows, **options)
        assert completions(net, 0) == {
            frozenset({one, *others}) for one in (2, 3, 5) for others in [(), (1,), (4,), (1, 4)]
        }


def test_a_listed_tie_that_is_hidden_is_not_one_of_the_unidentified():
    rows = {"source": [0], "count": [1], "sex": ["M"]}
    net = Network.from_tables([(0, 4)], PUPILS, missing=[(0, 4)], unidentified=rows)
    assert completions(net, 0) == {frozenset({5}), frozenset({4, 5})}


def test_whoever_named_someone_unidentified_is_not_silent():
    net = Network.from_tables([(0, 1)], range(3), unidentified=[(1, 1)], nonrespondents="silent")
    assert ek.missingness(net).loc[0, ["none", "partial", "complete"]].tolist() == [1, 1, 1]


def test_counts_loosen_when_nodes_leave():
    net = Network.from_tables([], range(4), unidentified=[(0, 2)]).subnetwork([2, 1, 0])
    assert completions(net, 2) == {frozenset(x) for x in [(0,), (1,), (0, 1)]}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"count": 6}, "node 0 has 6 to anyone, where only 5"),
        ({"count": 1, "sex": "X"}, "node 0 has 1 to sex = X"),
        ({"count": -1}, "whole number"),
        ({"count": 1.5}, "whole number"),
        ({"count": None}, "whole number"),
        ({"number": 1}, "source and count"),
        ({"count": 1, "gender": "F"}, "'gender'"),
        ({"count": 1, "gap": 1}, "nodes 5 lack that attribute"),
    ],
)
def test_impossible_counts_are_named(rows, message):
    nodes = PUPILS.assign(gap=[1, 1, 1, 1, 1, None])
    with pytest.raises(ek.DataError, match=message):
        Network.from_tables([], nodes, unidentified={"source": [0], **rows})


def test_too_many_groups_are_refused():
    nodes = {"id": range(3000), "seat": range(3000)}
    for groups in (list(range(2500)), [{1, k} for k in range(2, 30)]):
        rows = {"source": 0, "count": 1, "seat": groups}
        with pytest.raises(ek.LimitError, match="groups"):
            Network.from_tables([], nodes, unidentified=rows)


def test_completions_have_the_probabilities_of_the_model():
    net = Network.from_tables([], {"id": range(5), "x": range(5)}, unidentified=[(0, 2)])
    exact = ek.testing.enumerate_graphs("edges + nodeicov('x')", net, [-1, 0.5], given_data=True)
    assert sorted(exact.probabilities) == pytest.approx(
        [0.05, 0.083, 0.136, 0.136, 0.225, 0.37], abs=1e-3
    )
