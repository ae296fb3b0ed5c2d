import os
import pickle
import tempfile
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings

import ergmkit as ek
from support.networks import networks, summary

quick = settings(max_examples=int(os.environ.get("EXAMPLES", 12)), deadline=None, derandomize=True)
FILES = [
    *((name, None) for name in ("folder", "a.xlsx", "a.csv", "a.tsv", "a.graphml", "a.gml")),
    *((name, None) for name in ("a.net", "a.dl", "a.dat")),
    *((name, layout) for name in ("a.csv", "a.xlsx") for layout in ("matrix", "nominations")),
    ("a.xlsx", "edges"),
]


@quick
@given(networks())
def test_trips_in_memory(net):
    graph = net.to_igraph()
    assert graph.vs["name"] == net.ids.tolist()
    assert graph.ecount() == len(net.ties)
    assert summary(ek.Network.from_igraph(graph)) == summary(net)
    assert summary(ek.Network.from_networkx(net.to_networkx())) == summary(net)
    assert summary(pickle.loads(pickle.dumps(net))) == summary(net)


@pytest.mark.parametrize(("name", "layout"), FILES)
def test_trips_through_files(name, layout):
    @quick
    @given(networks(("directed",)) if layout == "nominations" else networks())
    def check(net):
        with tempfile.TemporaryDirectory() as folder:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*cannot show unknown dyads")
                path = ek.write(net, Path(folder, name), format=layout)
            assert summary(ek.read(path)) == summary(net)

    check()
