"""Snowballs: what they see, and the conditional likelihood against enumeration."""

import itertools

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.constraints import snowball
from ergmkit.designs import PooledSnowballs, Snowball, SnowballSample
from ergmkit.testing import check_constraint, enumerate_graphs
from support.populations import clustered, people, simulated

GWESP = "gwesp(0.25, fixed=TRUE)"


def distances(net, seeds):
    return np.min(net.to_igraph().distances(list(seeds), mode="out"), axis=0)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("last_wave_ties", [False, True])
def test_a_snowball_sees_exactly_what_its_design_says(directed, last_wave_ties):
    net = clustered(80, directed)
    sample = Snowball(3, 2, last_wave_ties=last_wave_ties).draw(net, seed=1)
    places = net.positions(sample.net.ids)
    wave = distances(net, places[sample.wave == 0])
    assert np.array_equal(np.flatnonzero(wave <= 2), places)
    assert np.array_equal(wave[places], sample.wave)

    seen = np.tile((wave < 2)[:, None], net.n) | np.outer(wave <= 2, wave <= 2) * last_wave_ties
    seen = (seen if directed else seen | seen.T) | np.eye(net.n, dtype=bool)
    expected = net.to_adjacency().where(seen)
    pd.testing.assert_frame_equal(sample.in_population().to_adjacency(), expected)
    assert len(sample.population.ties) == 0


def small(directed):
    wave = [0, 0, 1, 2, 3] if directed else [0, 0, 1, 1, 2, 2, 3]
    ties = [(0, 2), (2, 3), (3, 4)] if directed else [(0, 2), (1, 3), (2, 4), (3, 5), (5, 6)]
    nodes = pd.DataFrame({"id": range(len(wave)), "wave": wave})
    return ek.Network.from_tables(ties, nodes, directed=directed)


@pytest.mark.parametrize("directed", [False, True])
def test_the_constraint_allows_just_the_graphs_that_give_the_same_waves(directed):
    net = small(directed)
    wave, last = net.nodes["wave"].to_numpy(), net.n - 1
    pairs = itertools.permutations if directed else itertools.combinations
    dyads = np.array(list(pairs(range(last), 2)))
    rng, graphs = (
        np.random.default_rng(0),
        enumerate_graphs(ek.Model("edges", snowball("wave", 3)), net, [0.0]),
    )
    allowed = {graphs.network(k).ties.tobytes() for k in range(len(graphs.probabilities))}
    verdicts = []
    for _ in range(400):
        other = net.with_ties(np.vstack([dyads[rng.random(len(dyads)) < 0.4], net.ties[-1:]]))
        verdicts.append(np.array_equal(distances(other, [0, 1]), wave))
        assert (other.ties.tobytes() in allowed) == verdicts[-1]
    assert 0 < sum(verdicts) < 400
    check_constraint(snowball("wave", 3), net)


def test_a_conditional_fit_solves_the_enumerated_likelihood_equations():
    net = small(False)
    net = net.with_ties(np.vstack([net.ties, [(0, 1), (2, 3), (0, 3)]]))
    fit = ek.fit("edges + triangle", SnowballSample(net), seed=1)
    exact = enumerate_graphs(fit.model, fit.net, fit.coef)
    gap = exact.mean - ek.statistics("edges + triangle", net)
    assert np.all(np.abs(gap) < 0.1 * np.sqrt(np.diag(exact.cov)))
    np.testing.assert_allclose(fit.se, np.sqrt(np.diag(np.linalg.inv(exact.cov))), rtol=0.15)


@pytest.mark.parametrize("population", ["known", "unknown"])
def test_estimates_recover_the_truth_where_a_naive_fit_does_not(population):
    model, truth = "edges + nodematch('party')", np.array([-5.8, 1.0])
    sample = Snowball(40, 2, population=population).draw(simulated(model, truth, 600), seed=1)
    fit = ek.fit(model, sample, seed=1)
    assert fit.converged
    assert np.all(np.abs(fit.coef - truth) < 3 * fit.se)
    assert (fit.net.n == 600) == (population == "known")
    naive = sample.fit_naively(model)
    assert naive.coef["edges"] - truth[0] > 3 * naive.se["edges"]


def test_a_tiny_part_of_a_known_population_is_fitted_conditionally():
    net = clustered(20_000)
    fit = ek.fit("edges", Snowball(30, 2).draw(net, seed=1), seed=1)
    assert "Conditional" in " ".join(fit.notes)
    assert fit.net.n < 1000


@pytest.mark.parametrize("term", ["threetrail", "cycle(5)", "density", "meandeg"])
def test_terms_that_reach_past_the_last_wave_are_refused_by_name(term):
    sample = Snowball(10, 2, population="unknown").draw(clustered(200), seed=1)
    with pytest.raises(ek.ModelError, match=f"^{term.partition('(')[0]}.* cannot be estimated"):
        ek.fit(f"nodematch('sex') + degree(1) + {GWESP} + {term}", sample)


def test_shared_partners_need_the_ties_within_the_last_wave():
    design = Snowball(10, 2, population="unknown", last_wave_ties=False)
    with pytest.raises(ek.ModelError, match=r"^gwesp\([^+]*\) cannot .*last_wave_ties"):
        ek.fit(f"edges + triangle + kstar(2) + {GWESP}", design.draw(clustered(200), seed=1))


def test_following_nominations_does_not_reveal_in_degrees():
    sample = Snowball(10, 2, population="unknown").draw(clustered(200, True), seed=1)
    with pytest.raises(ek.ModelError, match=r"^idegree\(1\) and bd\(maxin=30\) cannot"):
        ek.fit(ek.Model("edges + mutual + odegree(1) + idegree(1)", "bd(maxin=30)"), sample)


def test_pooling_a_snowball_with_itself_adds_no_information():
    sample = Snowball(25, 2, population="unknown").draw(clustered(300), seed=1)
    alone = ek.fit("edges", sample, seed=1)
    twice = ek.fit("edges", PooledSnowballs([sample, sample]), seed=1)
    apart = ek.fit("edges", PooledSnowballs([sample, sample], shared_ids=False), seed=1)
    assert twice.coef.item() == pytest.approx(alone.coef.item(), abs=0.2 * alone.se.item())
    assert twice.se.item() == pytest.approx(alone.se.item(), rel=0.12)
    assert apart.se.item() == pytest.approx(alone.se.item() / 2**0.5, rel=0.12)


def test_pooled_snowballs_recover_the_truth():
    model, truth = "edges + nodematch('party')", np.array([-6.6, 1.0])
    pooled = Snowball(15, 2, snowballs=8).draw(simulated(model, truth, 2000), seed=1)
    fit = ek.fit(model, pooled, seed=1)
    assert np.all(np.abs(fit.coef - truth) < 3 * fit.se)


def test_tables_give_the_sample_that_was_drawn(tmp_path):
    net = clustered(150)
    drawn = Snowball(8, 2).draw(net, seed=1)
    drawn.net.tie_table().to_csv(tmp_path / "ties.csv", index=False)
    drawn.net.nodes.assign(round=drawn.wave).sample(frac=1, random_state=0).to_csv(
        tmp_path / "nodes.csv"
    )
    read = SnowballSample.from_tables(
        tmp_path / "ties.csv",
        tmp_path / "nodes.csv",
        wave="round",
        directed=False,
        population=net.nodes,
    )
    assert read.last_wave_ties
    pd.testing.assert_frame_equal(
        read.in_population().to_adjacency(), drawn.in_population().to_adjacency()
    )


@pytest.mark.parametrize(
    ("ties", "wave", "message"),
    [
        ([(0, 1), (1, 2), (0, 2)], [0, 1, 2], "skip a wave: 0 – 2"),
        ([(0, 1)], [0, 1, 1], "Nobody in the wave before named 2"),
        ([(0, 1), (1, 2)], [1, 2, 3], "Number the seeds 0"),
        ([(0, 1), (1, 2)], [0, 1, None], "The waves of 2"),
        ([(0, 1), (1, 2)], [0, 1, 1.5], "The waves of 2"),
    ],
)
def test_impossible_waves_are_refused(ties, wave, message):
    with pytest.raises(ek.DataError, match=message):
        SnowballSample.from_tables(ties, {"id": [0, 1, 2], "wave": wave}, directed=False)


def test_a_snowball_that_dies_out_is_still_a_sample():
    sample = Snowball(5, 3).draw(people(20), seed=1)
    assert (sample.net.n, sample.waves) == (5, 3)
