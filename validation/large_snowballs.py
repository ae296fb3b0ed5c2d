"""Estimate a network of 100,000 nodes from snowballs, and time each step.

python validation/large_snowballs.py
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
from design_coverage import POLL, population

import ergmkit as ek
from ergmkit.designs import Snowball
from ergmkit.sampling.simulation import PROPOSALS_PER_ROW

NODES, SWEEPS = 100_000, 60
TRUTH = [-11.3, 1.0, 0.4, 0.5, 2.6]
DESIGN = Snowball(seeds=100, waves=2, snowballs=20)


@contextmanager
def timed(step: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{step}: {time.perf_counter() - wall:.1f} s, {time.process_time() - cpu:.1f} s of CPU")


def main() -> None:
    with timed("Simulating"):
        burnin = SWEEPS * PROPOSALS_PER_ROW * NODES
        drawn = ek.simulate(POLL, population(NODES), TRUTH, seed=1, burnin=burnin, interval=1)
    print(drawn.statistics.iloc[0])
    with timed(f"\nDrawing {DESIGN}"):
        sample = DESIGN.draw(drawn.network(0), seed=1)
    with timed(f"Fitting {sample}"):
        fit = ek.fit(POLL, sample, seed=1)
    table = pd.DataFrame({"estimate": fit.coef, "se": fit.se})
    table = table.assign(true=TRUTH, z=(table["estimate"] - TRUTH) / table["se"])
    print(table.round(3), f"Converged: {fit.converged}", *fit.notes, sep="\n", flush=True)


if __name__ == "__main__":
    main()
