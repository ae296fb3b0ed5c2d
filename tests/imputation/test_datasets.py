import numpy as np
import pytest

import ergmkit as ek

HOLES = {"seed": 3, "unidentified": 0.05, "off_roster": 0.05}


def test_the_survey_agrees_with_the_complete_network():
    net, truth = ek.datasets.school(80, **HOLES), ek.datasets.school(80, **HOLES, complete=True)
    seen, real = net.to_adjacency().to_numpy(), truth.to_adjacency().to_numpy()
    known = ~np.isnan(seen)
    assert np.array_equal(seen[known], real[known])
    assert (~net.nodes["responded"]).sum() == 12
    assert (known.sum(axis=1) == 1)[~net.nodes["responded"]].all()
    assert net.nodes["on_roster"].to_numpy()[net.ties[:, 1]].all()
    (counts,) = net.counts
    assert counts.low[:, :2].any() and counts.low[:, 2:].any()
    assert np.array_equal(counts.counts(truth.ties, True), counts.low)
    assert np.array_equal(truth.ties, ek.datasets.school(80, seed=3, complete=True).ties)


def test_a_school_is_a_typical_draw_from_its_model():
    model, coef = ek.datasets.school_model(), ek.datasets.school_coefficients(150)
    net = ek.datasets.school(150, seed=1, complete=True)
    draws = ek.simulate(model, net, coef, 60, seed=1, keep_networks=False).statistics
    assert ((ek.statistics(model, net) - draws.mean()).abs() < 3.5 * draws.std()).all()


@pytest.mark.parametrize("options", [{"n": 3}, {"nonresponse": 15}, {"off_roster": "few"}])
def test_bad_arguments(options):
    with pytest.raises(ek.ModelError, match=next(iter(options))):
        ek.datasets.school(**options)
