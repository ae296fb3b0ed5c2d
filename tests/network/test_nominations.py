import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit import Network
from support.networks import summary, ties_of, unknown_of

ROSTER = pd.DataFrame({"id": range(1, 9), "sex": list("FFFFMMMM"), "off": [0, 0, 0, 1, 0, 0, 0, 1]})
WIDE = pd.DataFrame(
    [
        (1, 2, 3, 5, 88),  # complete, with a friend outside the school
        (2, 1, 77, 6, None),  # an anonymised girl
        (3, 99, None, 99, 77),  # an off-roster girl; an off-roster boy and an anonymised one
        (5, 7, 123, 5, 6),  # a boy among the girls, an invalid code, and himself
        (6, 1, 1, 0, 0),  # a repeat
        (7, None, None, None, None),  # nobody
    ],
    columns=["id", "girl1", "girl2", "boy_1", "boy_2"],
)
SURVEY = {
    "by": "sex",
    "lists": {"F": "girl", "M": "boy"},
    "off_roster": "off",
    "unidentified_codes": [77],
    "outside_codes": 88,
    "off_roster_codes": ["99"],
    "blank_codes": [0],
}


def surveyed(roster=ROSTER, sheet=WIDE, **options):
    with pytest.warns(ek.ErgmWarning) as caught:
        net = Network.from_nominations(roster, sheet, **SURVEY | options)
    return net, " ".join(str(warning.message) for warning in caught)


def test_a_sheet_gives_ties_unknown_cells_and_counts():
    net, said = surveyed()
    assert ties_of(net) == {(1, 2), (1, 3), (1, 5), (2, 1), (2, 6), (5, 6), (6, 1)}
    rows = {
        2: {3, 4},
        3: {4, 5, 6, 7, 8},
        5: {1, 2, 3, 4},
        4: {1, 2, 3, 5, 6, 7, 8},
        8: range(1, 8),
    }
    assert unknown_of(net) == {(i, j) for i, heads in rows.items() for j in heads}
    (bounds,) = net.counts
    limits = {
        (net.ids[i], bounds.labels[g]): (bounds.low[i, g], bounds.high[i, g])
        for i, g in np.argwhere(bounds.low)
    }
    assert limits == {
        (2, "sex = F"): (1, 1),
        (3, "sex = F off the roster"): (1, 1),
        (3, "sex = M"): (2, 2),
        (3, "sex = M off the roster"): (1, 2),
        (5, "sex = F"): (2, 2),
    }
    for report in ("left out: 5 → 5", "count once: 6 → 1", "each: 5 → 123", "each: 5 → 7"):
        assert report in said


def test_every_layout_gives_the_same_network(tmp_path):
    long = WIDE.melt("id", var_name="list", value_name="target").rename(columns={"id": "source"})
    long["list"] = long["list"].str.rstrip("_12")
    WIDE.to_csv(tmp_path / "wide.csv", index=False)
    long.to_excel(tmp_path / "long.xlsx", index=False)
    expected = summary(surveyed()[0])
    for sheet in (long, tmp_path / "wide.csv", tmp_path / "long.xlsx"):
        assert summary(surveyed(sheet=sheet)[0]) == expected
    merged = ROSTER.merge(WIDE, how="left")
    assert summary(surveyed(merged, None, nonrespondents=[4, 8])[0]) == expected


def test_each_entry_is_accounted_for():
    entries = ek.classify_nominations(ROSTER, WIDE, **SURVEY, nonrespondents=[2])
    assert entries.groupby("source").kind.agg(list).to_dict() == {
        1: ["valid", "valid", "valid", "outside"],
        2: ["set aside"] * 3,
        3: ["off-roster", "off-roster", "unidentified"],
        5: ["wrong list", "invalid", "self", "valid"],
        6: ["valid", "repeat"],
    }


def test_a_pupil_of_unknown_sex_may_be_on_either_list():
    net, _ = surveyed(ROSTER.assign(sex=["F", "F", "F", "F", "M", "M", None, "M"]))
    assert (5, 7) in ties_of(net)
    assert {(2, 7), (3, 7)} <= unknown_of(net)


def test_one_list_of_names():
    sheet = {"id": ["Ada", "Bo", "Cy"], "friends": ["Bo; Cy", "abroad", None]}
    net = Network.from_nominations(sheet, outside_codes="abroad", nonrespondents="silent")
    assert ties_of(net) == {("Ada", "Bo"), ("Ada", "Cy")}
    assert unknown_of(net) == {("Cy", "Ada"), ("Cy", "Bo")}


def test_in_a_long_sheet_stated_nonrespondents_are_the_only_ones():
    sheet = {"source": [1], "target": [2]}
    assert unknown_of(Network.from_nominations([1, 2, 3], sheet, nonrespondents=[3])) == {
        (3, 1),
        (3, 2),
    }
    with pytest.warns(ek.ErgmWarning, match="Nodes 2, 3 have no row"):
        assert len(Network.from_nominations([1, 2, 3], sheet).unknown) == 4


@pytest.mark.filterwarnings("ignore::ergmkit.ErgmWarning")
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"blank_codes": None}, "'0' are not on the roster"),
        ({"off_roster_codes": None}, "'99' are not on the roster"),
        ({"outside_codes": [8]}, "codes 8 are also ids"),
        ({"off_roster": None}, "`off_roster`"),
        ({"off_roster": [4]}, "node 3 has 1 to sex = M off the roster"),
        ({"lists": None}, "which of girl1"),
        ({"lists": {"F": "girls", "M": "boy"}}, "'girls'"),
        ({"lists": {"F": "girl", "M": "girl"}}, "two lists"),
        ({"by": None}, "need `by`"),
        ({"directed": False}, "are directed"),
        ({"sheet": pd.concat([WIDE, WIDE[:1]])}, "several rows for 1"),
        ({"sheet": WIDE.assign(id=[1, 2, 3, 5, 6, 70])}, "'70'"),
    ],
)
def test_doubtful_sheets_are_refused(options, message):
    with pytest.raises(ek.DataError, match=message):
        Network.from_nominations(ROSTER, **{"sheet": WIDE} | SURVEY | options)


def test_missingness_table():
    undirected = Network.from_tables(
        [], range(4), directed=False, nonrespondents=[0], missing=[(1, 2)]
    )
    table = ek.missingness({"school": surveyed()[0], "firm": undirected})
    assert table.loc["school"].tolist() == [8, 3, 3, 2, 3 / 8, 3 / 8, 2 / 8, 25, 25 / 56]
    assert table.loc["firm"].tolist() == [4, 1, 2, 1, 1 / 4, 2 / 4, 1 / 4, 4, 4 / 6]
