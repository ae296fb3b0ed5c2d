"""Random terms, constraints, networks and coefficients: the running totals must stay true."""

import contextlib

import numpy as np
import pytest

import ergmkit as ek
from ergmkit.model.binding import bind
from ergmkit.model.registry import CONSTRAINTS, TERMS
from ergmkit.plugin import DyadSet
from ergmkit.testing import example_network, examples

KINDS = ["directed", "undirected", "bipartite"]


@pytest.fixture(scope="module")
def calls():
    """Every built-in's examples, by registry and kind of network."""
    found = {}
    for registry in (TERMS, CONSTRAINTS):
        built_in = dict.fromkeys(registry.load(e) for e in registry.entries() if e.is_built_in)
        for example in examples(*(definition for definition in built_in if definition.examples)):
            found.setdefault((registry, example.kind), []).append(example.calls)
    return found


def binds(model, net):
    with contextlib.suppress(ek.ErgmError):
        return bind(model, net).sample_space is not None


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("part", range(8))
def test_random_models_keep_true_statistics(calls, kind, part):
    rng = np.random.default_rng([KINDS.index(kind), part])
    terms, rules = calls[TERMS, kind][part::8], calls[CONSTRAINTS, kind]
    checked = 0
    for first in terms:
        n = int(rng.choice([2, 3, 10, 10, 10, 10, 17, 24]))
        net = example_network(kind, n, density=rng.choice([0, 0.1, 0.4, 1]), seed=rng.integers(99))
        model = ek.Model(first + terms[rng.integers(len(terms))])
        if rng.random() < 0.3:
            net = net.hiding(DyadSet.block(rng.random(n) < 0.4))
        constrained = model + rules[rng.integers(len(rules))]
        model = constrained if rng.random() < 0.6 and binds(constrained, net) else model
        if not binds(model, net):
            continue
        coef = rng.normal(size=len(bind(model, net).coef_names)) * rng.choice([0.01, 0.3, 30])
        with contextlib.suppress(ek.ErgmError):  # such as a space of one graph
            sim = ek.simulate(model, net, coef, seed=part, burnin=0, interval=403)
            recomputed = ek.statistics(model, sim.network(0))
            if np.isfinite(recomputed).all() and not reads_ties(model, net, sim.network(0)):
                scale = 1 + np.abs(recomputed).max()
                np.testing.assert_allclose(sim.statistics.iloc[0], recomputed, atol=1e-6 * scale)
                checked += 1
    assert checked >= len(terms) / 3


def reads_ties(model, first, second):
    """Some terms take the network that they are bound to as their reference."""
    empties = [[term.empty for term in bind(model, net).terms] for net in (first, second)]
    return "hamming" in repr(model) or repr(empties[0]) != repr(empties[1])


def test_random_fit_drives_the_counting_kernels():
    net = ek.datasets.school(40, seed=1, unidentified=0.2)
    fit = ek.fit(ek.Model("edges + mutual + gwesp(0.25)", "bd(by='sex', maxout=5)"), net, seed=1)
    assert fit.converged
    assert len(ek.impute(fit, 3, seed=1)) == 3
    assert "degree" in repr(ek.gof(fit, draws=5, seed=1))
