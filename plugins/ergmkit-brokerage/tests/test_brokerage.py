import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.terms import brokerage, group_range, log_distance

pytestmark = pytest.mark.filterwarnings("error::ergmkit.ErgmWarning")  # such as a slow fallback


@pytest.mark.parametrize("case", ek.testing.examples(brokerage, group_range, log_distance), ids=str)
def test_passes_the_checks(case):
    ek.testing.check_term(case)


@pytest.mark.parametrize(
    ("groups", "role"),
    [
        ("aaa", "coordinator"),
        ("aba", "consultant"),
        ("aab", "representative"),
        ("abb", "gatekeeper"),
        ("abc", "liaison"),
    ],
)
def test_each_role_counts_until_the_path_closes(groups, role):
    nodes = pd.DataFrame({"id": range(3), "g": list(groups)})
    path = ek.Network.from_tables([(0, 1), (1, 2)], nodes, directed=True)
    counts = ek.statistics("brokerage('g')", path)
    assert counts[counts != 0].to_dict() == {f"brokerage.g.{role}": 1}
    assert not ek.statistics("brokerage('g')", path.with_ties([(0, 1), (1, 2), (0, 2)])).any()


def test_pole_to_equator_is_a_quarter_circle():
    nodes = pd.DataFrame({"id": range(2), "lat": [90.0, 0.0], "lon": [12.0, 55.0]})
    net = ek.Network.from_tables([(0, 1)], nodes, directed=False)
    assert np.expm1(ek.statistics("log_distance", net).item()) == pytest.approx(10007.5, abs=0.1)


def test_a_fit_recovers_the_taste_for_range():
    model, truth = "edges + group_range('team')", [-4.0, 1.5]
    blank = ek.testing.example_network("directed", 120, density=0)
    fit = ek.fit(model, ek.simulate(model, blank, truth, seed=1).network(0), seed=1)
    assert fit.converged
    assert (abs(fit.coef - truth) < 3.5 * fit.se).all()
