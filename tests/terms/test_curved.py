"""Curved terms give the fixed terms' values at every decay, whatever their cutoff."""

from itertools import combinations

import numpy as np
import pytest

import ergmkit as ek
from ergmkit.terms import gwesp


def weighted_total(text, net, parameter):
    (term,) = ek.Model(text).terms.bind(net)
    return term.curve.eta(np.array([1.0, parameter])) @ ek.statistics(text, net).to_numpy()


def test_complete_graph_has_no_cutoff():
    net = ek.Network.from_tables(list(combinations(range(40), 2)), range(40), directed=False)
    assert ek.statistics("gwesp(3)", net).item() == pytest.approx(13416.7648, abs=1e-4)
    assert weighted_total("gwesp()", net, 3) == pytest.approx(13416.7648, abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *(("undirected", name) for name in ("gwesp", "gwdsp", "gwnsp", "gwdegree")),
        *(("directed", name) for name in ("gwesp", "gwidegree", "gwodegree")),
        *(("bipartite", name) for name in ("gwb1degree", "gwb2degree", "gwb1dsp", "gwb2dsp")),
    ],
)
def test_counts_beyond_the_cutoff_keep_their_weight(kind, name, random_network):
    net, text = random_network(kind, 90, 0.45, 1), f"{name}(fixed=FALSE, cutoff=4)"
    assert ek.statistics(text, net).filter(like="#tail").abs().sum() > 0
    for decay in (0, 0.3, 2, 5, 40):
        fixed = ek.statistics(f"{name}({decay})", net).item()
        assert weighted_total(text, net, decay) == pytest.approx(fixed, rel=1e-9)


def test_a_hub_needs_few_statistics():
    ties = [(0, k) for k in range(1, 3000)] + [(1, k) for k in range(2, 700)]
    net = ek.Network.from_tables(ties, range(20_000), directed=False)
    assert len(ek.statistics("gwdegree()", net)) < 90
    for name, parameter in [("gwdegree", 0.5), ("gwdegree", 7), ("altkstar", 1), ("altkstar", 900)]:
        fixed = ek.statistics(f"{name}({parameter})", net).item()
        assert weighted_total(f"{name}()", net, parameter) == pytest.approx(fixed, rel=1e-8)


def test_a_given_decay_is_fixed_unless_said_otherwise(random_network):
    net = random_network("directed", 12, 0.3, 0)
    assert ek.statistics(gwesp(0.25), net).equals(ek.statistics(gwesp(0.25, fixed=True), net))
    for term, start in [(gwesp(), 0.5), (gwesp(0.25, fixed=False), 0.25)]:
        curve = term.bind(net)[0].curve
        assert curve.names == ("gwesp.OTP", "gwesp.OTP.decay")
        assert curve.start[1] == start
