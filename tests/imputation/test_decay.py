import numpy as np
import pytest

import ergmkit as ek


def test_the_likelihood_finds_the_decay_that_made_the_network():
    empty = ek.Network.from_tables([], range(60), directed=False)
    net = ek.simulate("edges + gwdegree(1.0)", empty, [-4.5, 4], seed=1).network(0)
    search = ek.search_decay("edges + gwdegree()", net, [1, 0], seed=1)
    assert search.best == 1 and search.model == ek.Model("edges + gwdegree(1.0, fixed=TRUE)")
    assert search.profile.loc[1, "score"] == search.fit.loglik
    assert search.plot().axes[0].get_xlabel() == "Decay"


@pytest.mark.parametrize("measure", ["auc", "log_score"])
def test_hope_picks_the_best_by_the_measures_own_direction(school, measure):
    def model(decay):
        return "edges + nodematch('grade')" if decay else "edges"

    search = ek.search_decay(model, school, [0, 1], by="hope", measure=measure, repeats=5, seed=1)
    assert search.best == 1 and np.isfinite(search.profile["se"]).all()


def test_a_model_without_a_decay_is_refused(school):
    with pytest.raises(ek.ModelError, match="takes a `decay`"):
        ek.search_decay("edges + mutual", school)
