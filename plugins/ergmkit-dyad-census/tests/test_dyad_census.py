import numpy as np
import pytest

import ergmkit as ek

pytestmark = pytest.mark.filterwarnings("error::ergmkit.ErgmWarning")  # such as a slow fallback


def census(net):
    ties = net.to_adjacency().to_numpy()
    return ties.sum(), (ties * ties.T).sum()


@pytest.mark.parametrize(
    "ties", [[(0, 1), (1, 0), (1, 2)], [(0, 1), (1, 0), (1, 2), (3, 0), (2, 3)]]
)
def test_chain_matches_enumeration(ties):
    net = ek.Network.from_tables(ties, range(4), directed=True)
    ek.testing.check_constraint("dyadcensus", net, allowed=lambda a, b: census(a) == census(b))


def test_null_mean_of_two_paths_is_the_known_one():
    net = ek.testing.example_network("directed", 30, density=0.1)
    model = ek.Model("edges + mutual + twopath", constraints="dyadcensus")
    drawn = ek.simulate(model, net, np.zeros(3), 1000, seed=1, keep_networks=False).statistics
    ties, mutual = ek.statistics("edges + mutual", net)
    assert (drawn[["edges", "mutual"]] == [ties, mutual]).all(axis=None)
    # Two ties on different pairs form a path with the chance that one's head is the other's tail.
    pairs = 30 * 29 / 2
    expected = (ties * (ties - 1) - 2 * mutual) * 28 / (2 * (pairs - 1))
    assert abs(drawn["twopath"].mean() - expected) < 5 * drawn["twopath"].sem()


def test_refuses_unknown_dyads():
    net = ek.Network.from_tables([(0, 1)], range(4), directed=True, nonrespondents=[3])
    with pytest.raises(ek.DataError, match="Impute"):
        ek.simulate(ek.Model("edges", constraints="dyadcensus"), net, [0])
