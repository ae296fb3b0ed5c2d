import igraph
import networkx
import numpy as np
import openpyxl
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.atomic import atomic_path
from ergmkit.network.grid import write_table
from support.networks import summary, ties_of, unknown_of

NODES = pd.DataFrame({"id": ["a", "b", "c"], "age": [7, 8, 9]})
WHOLE = ek.Network.from_tables([("a", "b")], NODES)
PARTIAL = ek.Network.from_tables([("a", "b")], NODES, missing=[("b", "c")], nonrespondents=["c"])


def test_other_programs_read_the_files(tmp_path):
    for suffix, read in [
        ("graphml", networkx.read_graphml),
        ("gml", networkx.read_gml),
        ("net", networkx.read_pajek),
    ]:
        graph = read(ek.write(WHOLE, tmp_path / f"a.{suffix}"))
        assert (len(graph), graph.number_of_edges(), graph.is_directed()) == (3, 1, True)
    graph = igraph.Graph.Read_DL(str(ek.write(WHOLE, tmp_path / "a.dl")))
    assert (graph.vcount(), graph.get_edgelist()) == (3, [(0, 1)])
    assert ek.write(PARTIAL, tmp_path / "a.dat").read_text() == "0 1 0\n0 0 NA\nNA NA 0\n"


def test_igraph_can_save_a_partly_observed_network(tmp_path):
    PARTIAL.to_igraph().write_graphml(str(tmp_path / "a.graphml"))
    assert summary(ek.read(tmp_path / "a.graphml")) == summary(PARTIAL)


@pytest.mark.parametrize(
    ("name", "layout"), [("a", None), ("a.xlsx", None), ("a.csv", "matrix"), ("a.dl", None)]
)
def test_some_formats_hold_unknown_dyads_without_notes(name, layout, tmp_path):
    net = ek.read(ek.write(PARTIAL, tmp_path / name, format=layout, notes=False))
    assert (ties_of(net), unknown_of(net)) == (ties_of(PARTIAL), unknown_of(PARTIAL))
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_others_say_so(tmp_path):
    with pytest.raises(ek.DataError, match="cannot hold the network's unknown dyads"):
        ek.write(PARTIAL, tmp_path / "a.net", notes=False)
    assert not list(tmp_path.iterdir())
    with pytest.warns(ek.ErgmWarning, match="other programs will take them as absent"):
        ek.write(PARTIAL, tmp_path / "a.csv")
    assert not ek.read(ek.write(WHOLE, tmp_path / "a.csv", notes=False)).unknown


def test_structural_codes_survive(saved, tmp_path):
    text = "0 11 10\n1 0 NA\n0 0 0\n"
    net = ek.read(saved(text, "a.dat"))
    assert ties_of(net) == {(1, 2), (2, 1)}
    assert ek.write(net, tmp_path / "b.dat").read_text() == text
    drawn = ek.simulate("edges", net, [20.0], draws=1, seed=1)
    assert drawn.statistics.edges.tolist() == [5]
    assert ek.fit("edges", net).coef["edges"] == pytest.approx(np.log(1 / 2))  # one tie in three


def test_edits_to_a_written_file_count(tmp_path):
    path = ek.write(WHOLE, tmp_path / "a.csv")
    path.write_text("source,target\nc,a\n")
    with pytest.warns(ek.ErgmWarning, match="has changed"):
        assert ties_of(ek.read(path)) == {("c", "a")}
    folder = ek.write(PARTIAL, tmp_path / "a")
    (folder / "nodes.csv").write_text("id,age,new\nc,1,x\nb,2,y\na,3,z\nd,4,z\n")
    (folder / "missing.csv").unlink()
    net = ek.read(folder)
    assert net.nodes.age.to_dict() == {"c": 1, "b": 2, "a": 3, "d": 4}
    assert unknown_of(net) == {("c", "a"), ("c", "b"), ("c", "d")}


def test_a_folder_is_replaced_only_if_it_was_written(tmp_path):
    folder = ek.write(PARTIAL, tmp_path / "a")
    assert summary(ek.read(ek.write(WHOLE, folder))) == summary(WHOLE)
    (folder / "thesis.tex").write_text("precious")
    with pytest.raises(ek.DataError, match="other files"):
        ek.write(PARTIAL, folder)


def test_a_failed_write_leaves_the_old_file(saved, tmp_path):
    path = saved("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    with pytest.raises(ek.DataError, match="Cannot write"):
        ek.write(WHOLE, path / "a.csv")


def test_text_stays_text_in_spreadsheets(tmp_path):
    table = pd.DataFrame({"=name": ["=1+1", "+A1", "-A1", "@A1", "\t=A1", "-1.5"], "x": -2})
    write_table(table, tmp_path / "a.csv")
    written = pd.read_csv(tmp_path / "a.csv")
    assert written["'=name"].tolist() == ["'=1+1", "'+A1", "'-A1", "'@A1", "'\t=A1", "-1.5"]
    assert set(written.x) == {-2}
    write_table(table, tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [
        (x, "s") for x in ["=name", *table["=name"]]
    ]
