"""The CPU time and peak memory of imputing two large networks, on one thread.

PYTHONPATH=tests python tests/benchmarks/impute_speed.py [--shared ../shared]
"""

import argparse
import json
import resource
import time
from pathlib import Path

import numpy as np
import pandas as pd
from cases import SCHOOL_MODEL, SHARED

import ergmkit as ek
from support.fits import fit_at

CAPS = "bd(by='sex', maxout=5)"


def school(shared):
    folder = shared / "schools" / "addhealth-50"
    net = ek.read(folder, nonrespondents="responded == 0")
    coef = json.loads((folder / "theta.json").read_text())
    return fit_at(ek.Model(SCHOOL_MODEL, CAPS), net, coef, 1e-3)


def ring(n=100_000, silent=10_000):
    """Each respondent names four nodes nearby."""
    nodes = pd.DataFrame({"id": range(n), "sex": np.random.default_rng(1).choice(["F", "M"], n)})
    sources = np.repeat(np.arange(silent, n), 4)
    ties = {"source": sources, "target": (sources + np.tile([1, 2, -1, 77], n - silent)) % n}
    net = ek.Network.from_tables(pd.DataFrame(ties), nodes, nonrespondents=range(silent))
    model = ek.Model("edges + mutual + nodematch('sex') + gwesp(0.25)", CAPS)
    return fit_at(model, net, [-10.5, 8, 0.5, 1], 1e-4)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED)
    shared = parser.parse_args().shared
    for make, draws in ((lambda: school(shared), 250), (ring, 20)):
        fit, start = make(), time.process_time()
        imputed = ek.impute(fit, draws, seed=1, workers=1)
        seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF)
        print(imputed)
        print(f"{seconds:.1f} s, {peak.ru_maxrss / 1024:.0f} MB, {imputed.sweeps} sweeps apart")
        print(f"Largest row autocorrelation of {len(imputed.mixing)}: {imputed.mixing.max():.2f}")


if __name__ == "__main__":
    main()
