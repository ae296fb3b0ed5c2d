import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.constraints import bd
from ergmkit.plugin import UNBOUNDED, DyadSet
from ergmkit.testing import check_constraint, enumerate_graphs
from support.reference import survey

NODES = pd.DataFrame(
    {
        "id": [10, 30, 20, 40],
        "sex": ["F", "F", "M", "M"],
        "cap": [1, 2, np.nan, 3],
        "race": ["a", None, "a", "b"],
        "clubs": [{"band"}, {"band", "chess"}, {"chess"}, set()],
    }
)
RING = [(10, 30), (30, 20), (20, 40), (40, 10)]
NET = ek.Network.from_tables(RING, NODES)
ANY = UNBOUNDED


def caps(constraint, net=NET):
    (bounds,) = constraint.bind(net).bounds
    return bounds.high.tolist()


@pytest.mark.parametrize(
    ("constraint", "expected"),
    [
        (bd(maxout="cap"), [[1], [2], [ANY], [3]]),
        (bd(maxin=[1, 2, None, np.inf]), [[1], [2], [ANY], [ANY]]),
        (bd(maxout=pd.Series({40: 3, 30: 2, 10: 1})), [[1], [2], [ANY], [3]]),
        (bd(maxout=ek.Formula("~cap + 1")), [[2], [3], [ANY], [4]]),
        (bd(by="sex", maxout=[1, 2, 3, 4]), [[1, 1], [2, 2], [3, 3], [4, 4]]),
        (bd(by="sex", maxout={"M": "cap"}), [[ANY, 1], [ANY, 2], [ANY, ANY], [ANY, 3]]),
        (bd(by="sex", maxout=pd.DataFrame({"M": [2] * 4, "F": [1] * 4})), [[1, 2]] * 4),
        (bd(np.eye(4, 2, dtype=bool), np.array([[1, 2]] * 4)), [[1, 2]] * 4),
        (bd(by="race", maxout={"NA": 1}, na="level"), [[ANY, ANY, 1]] * 4),
        (bd(by="race", maxout=2, na="never"), [[2, 2]] * 4),
    ],
    ids=range(10),
)
def test_spellings_of_limits(constraint, expected):
    assert caps(constraint) == expected


def test_a_minimum_as_a_number_a_vector_or_a_matrix_gives_the_same_draws():
    first, *others = (
        ek.simulate(ek.Model("edges + mutual", bd(minout=least)), NET, [-1, 1], 30, seed=1)
        for least in (1, [1, 1, 1, 1], np.ones((4, 1)))
    )
    assert all(first.statistics.equals(other.statistics) for other in others)
    assert all(min(graph.outdegree()) >= 1 for graph in first)


@pytest.mark.parametrize(
    ("constraint", "message"),
    [
        (bd(minout=[1, 1, 1]), "has 3 values.*4 nodes"),
        (bd(maxout=[0, 1, 0, 1]), "node 10 .*node 20 .*excess='allow'"),
        (bd(minout=[1, 2, 1, 1]), "node 30 .*Lower it"),
        (bd(minout=2, maxout=[3, 3, 3, 1]), "minimum exceeds the maximum for node 40"),
        (bd(by="race", maxout=1), "30.*na="),
        (bd(by="sex", maxout={"W": 1}), "groups are F, M"),
        (bd(maxout=1.5), "whole numbers"),
        (bd(maxout="sex"), "numeric attribute"),
        (bd(by="sex"), "No limit"),
    ],
    ids=range(9),
)
def test_errors_name_nodes_and_a_remedy(constraint, message):
    with pytest.raises(ek.ErgmError, match=message):
        ek.simulate(ek.Model("edges", constraint), NET, [0])


def test_matchings_of_four_nodes():
    net = ek.Network.from_tables([], range(4), directed=False)
    drawn = ek.simulate(ek.Model("edges", "bd(maxout=1)"), net, [0], 4000, seed=1).statistics
    shares = drawn.edges.value_counts(normalize=True).sort_index()
    assert shares.tolist() == pytest.approx([0.1, 0.6, 0.3], abs=0.03)


def test_overlapping_groups_and_both_sides_match_enumeration():
    def allowed(graph, _):
        y = np.zeros((4, 4), int)
        y[tuple(graph.ties.T)] = 1
        clubs = y[:, :2].sum(axis=1).max() <= 1 and y[:, 1:3].sum(axis=1).max() <= 1
        return clubs and set(y.sum(axis=0)) <= {1, 2}

    check_constraint(bd(by="clubs", maxout=1) + bd(minin=1, maxin=2), NET, allowed=allowed)


def test_a_sender_at_its_cap_has_no_further_tie():
    net = ek.Network.from_tables(RING, NODES, missing=[(10, 20), (30, 10)])
    model = ek.Model("edges", bd(maxout="cap"))
    ties = enumerate_graphs(model, net, [0], given_data=True).tie_probabilities()
    assert ties.set_index(["source", "target"]).probability.to_dict() == pytest.approx(
        {(10, 20): 0, (30, 10): 0.5}
    )


def test_excess_follows_the_known_ties_alone():
    net = ek.Network.from_tables([*RING, (10, 20), (10, 40)], NODES)
    constraint = bd(by="sex", maxout=1, excess="allow")
    assert caps(constraint, net) == [[1, 2], [1, 1], [1, 1], [1, 1]]
    assert caps(constraint, net.hiding(DyadSet.from_pairs(4, [(0, 2)]))) == [[1, 1]] * 4


@pytest.mark.parametrize(
    ("counts", "by", "expected"),
    [
        ([("M", 1)], "sex", [1, 2]),
        ([("F", 1)], "sex", [1, 1]),
        ([("F", 1), ("M", 1)], None, [3]),
        ([(None, 2)], "sex", [1, 2]),
    ],
)
def test_unidentified_ties_count_as_reported(counts, by, expected):
    table = pd.DataFrame(counts, columns=["sex", "count"]).assign(source=10)
    net = ek.Network.from_tables([(10, 20)], NODES, unidentified=table)
    assert caps(bd(by=by, maxout=1, excess="allow"), net)[0] == expected
    if max(expected) > 1:
        with pytest.raises(ek.DataError, match="node 10 "):
            bd(by=by, maxout=1).bind(net)


def test_the_school_cap_suits_a_raw_survey(shared):
    net = survey(shared, "addhealth-08")
    high = np.array(caps(bd(by="sex", maxout=5, na="level", excess="allow"), net))
    assert net.ids[(high > 5).any(axis=1)].tolist() == [107, 167, 176]
