import igraph
import numpy as np
import pandas as pd
import pytest

import ergmkit as ek


@pytest.fixture(scope="module")
def few(fit):
    return ek.impute(fit, 3, seed=1)


def test_each_format_holds_the_complete_network(few, tmp_path):
    net, cells = few.network(2), few.network(2).to_adjacency().to_numpy()
    for format in ("edges", "graphml", "siena"):
        few.export(tmp_path / format, format)
    assert pd.read_csv(tmp_path / "edges/draw-3.csv").equals(net.tie_table())
    assert pd.read_csv(tmp_path / "edges/nodes.csv")["id"].tolist() == list(net.ids)
    assert np.array_equal(np.loadtxt(tmp_path / "siena/draw-3.dat"), cells)
    graph = igraph.Graph.Read_GraphML(str(tmp_path / "graphml/draw-3.graphml"))
    assert np.array_equal(graph.get_adjacency().data, cells)
    assert graph.vs["sex"] == list(net.nodes["sex"])


def test_only_an_earlier_export_is_ever_replaced(few, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    few.export(tmp_path, "siena")
    with pytest.raises(ek.DataError, match="overwrite=True"):
        few.export(tmp_path)
    few.export(tmp_path, overwrite=True)
    assert not list(tmp_path.glob("*.dat")) and len(list(tmp_path.iterdir())) == 7

    (own := tmp_path / "data").mkdir()
    (own / "nodes.csv").write_text("mine")
    with pytest.raises(ek.DataError, match="another folder"):
        few.export(own, overwrite=True)
    assert (own / "nodes.csv").read_text() == (tmp_path / "notes.txt").read_text() == "mine"
