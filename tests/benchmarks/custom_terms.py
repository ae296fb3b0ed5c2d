"""What a term written in Python costs beside the same built-in.

    python tests/benchmarks/custom_terms.py [PUPILS ...]

Each pair of models draws the same number of proposals from a synthetic school. Times are the least
of several runs, taken in turns; compiling is timed apart.
"""

import sys
import time

import numpy as np

import ergmkit as ek

REPEATS, PROPOSALS, DRAWS = 5, 2_000_000, 8


@ek.term(directed=True)
def triples(net, i, j):
    count = 0
    for k in net.out_neighbors(j):
        count += net.has_edge(i, k)
    for k in net.in_neighbors(j):
        count += net.has_edge(i, k) + net.has_edge(k, i)
    return count


@ek.term(directed=True)
def summed(net, i, j):
    legs = sum(net.has_edge(i, k) for k in net.out_neighbors(j))
    return legs + sum(net.has_edge(i, k) + net.has_edge(k, i) for k in net.in_neighbors(j))


@ek.dyad_term
def gap(dyad, attr):
    return np.abs(dyad.tail[attr] - dyad.head[attr])


def seconds(formula, net, last, workers, proposals=PROPOSALS):
    model = ek.Model(f"edges + mutual + {formula}", constraints="bd(by='sex', maxout=5)")
    coef = [np.log(2.5 / net.n), 2, last]
    cpu, wall = time.process_time(), time.perf_counter()
    options = {"burnin": 0, "interval": proposals // DRAWS, "keep_networks": False, "chains": 2}
    ek.simulate(model, net, coef, DRAWS, seed=1, workers=workers, **options)
    return time.process_time() - cpu, time.perf_counter() - wall


def compare(built_in, custom, net, last):
    assert np.allclose(ek.statistics(built_in, net), ek.statistics(custom, net))
    for workers in (1, 2):
        runs = [
            [seconds(f, net, last, workers) for f in (built_in, custom)] for _ in range(REPEATS)
        ]
        theirs, ours = np.min(runs, axis=0)
        cpu, wall = ours / theirs
        print(
            f"{net.n:6} pupils, {workers} workers: {built_in:15} {theirs[0]:.2f} s CPU; "
            f"{custom:11} {cpu:.2f}× CPU, {wall:.2f}× wall, {ours[0] / ours[1]:.1f} cores"
        )


def school(pupils):
    net = ek.datasets.school(pupils, seed=0, complete=True)
    nodes = net.nodes[["sex"]].assign(x=np.random.default_rng(0).normal(size=net.n))
    return ek.Network.from_tables(net.tie_table(), nodes.reset_index(), directed=True)


if __name__ == "__main__":
    schools = [school(int(pupils)) for pupils in sys.argv[1:] or (100, 1000)]
    started = time.process_time()
    ek.statistics(triples(), schools[0])
    print(f"importing numba and compiling: {time.process_time() - started:.1f} s")
    for net in schools:
        compare("ttriple", "triples", net, 0.3)
        compare("ttriple", "summed", net, 0.3)
        compare("absdiff('x')", "gap('x')", net, -0.3)
    ek.term(triples.function.__wrapped__, name="plain", compile=False)
    plain, built_in = (seconds(f, schools[0], 0.3, 1, 100_000)[0] for f in ("plain", "ttriple"))
    print(f"triples as plain Python: {plain / built_in:.0f}× CPU")
