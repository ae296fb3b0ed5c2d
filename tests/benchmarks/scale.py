"""Wall time and memory of ergmkit alone: start-up, two workers, and large networks.

python scale.py [startup] [workers] [school] [weak:NODES] [classes:NODES] [strong:NODES]

Run it on an idle machine.
"""

import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from cases import LAZEGA, ORDINARY, SCHOOL_CAPS, SCHOOL_MODEL, SHARED

import ergmkit as ek


def wall(task):
    start = time.perf_counter()
    result = task()
    return time.perf_counter() - start, result


def school(number):
    net = ek.read(SHARED / f"schools/addhealth-{number:02}", nonrespondents="responded == 0")
    return ek.Model(SCHOOL_MODEL, SCHOOL_CAPS), net


def startup():
    program = Path(sys.executable).with_name("ergmkit")
    commands = {
        "import ergmkit": [sys.executable, "-c", "import ergmkit"],
        "the same, with `ek.fit` loaded": [sys.executable, "-c", "import ergmkit as ek; ek.fit"],
        "ergmkit --help": [program, "--help"],
        "ergmkit demo": [program, "demo"],
    }
    for name, command in commands.items():
        print(f"{name}: {min(run_in_empty_folder(command) for _ in range(3)):.2f} s")


def run_in_empty_folder(command):
    with tempfile.TemporaryDirectory() as folder:
        return wall(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True))[0]


def workers():
    tiny = ek.datasets.school(20, seed=1, complete=True)
    lawyers, lawyers_model = ek.read(SHARED / LAZEGA, directed=False), ORDINARY["Lazega"][1]
    model, net = school(32)
    fit = ek.fit(model, net, seed=1)
    jobs = {
        "fit, 20 pupils": (20, lambda w: ek.fit("edges + mutual", tiny, seed=1, workers=w)),
        "fit, Lazega": (5, lambda w: ek.fit(lawyers_model, lawyers, seed=1, workers=w)),
        "fit, 109 pupils": (3, lambda w: ek.fit(*school(2), seed=1, workers=w)),
        "fit, 868 pupils": (1, lambda w: ek.fit(model, net, seed=1, workers=w)),
        "300 draws, 868 pupils": (1, lambda w: fit.simulate(300, seed=1, workers=w)),
        "1,000 imputations, 868 pupils": (1, lambda w: ek.impute(fit, 1000, seed=1, workers=w)),
    }
    for name, (repeats, job) in jobs.items():
        one, two = (min(wall(lambda: job(w))[0] for _ in range(repeats)) for w in (1, 2))  # noqa: B023
        print(f"{name}: {one:.3g} s with one worker, {two:.3g} s with two ({one / two:.2f}×)")


def synthetic(kind, n):
    """Mean degree about 10 (five ties out and five in), and 10% non-respondents."""
    model = "edges + mutual + gwesp(0.25)"
    if kind == "classes":
        model, coef = model + " + nodematch('room')", [np.log(2.6 / n), 3, 0.3, np.log(n / 60)]
    else:  # strong closure keeps the same share of ties in triangles at every size
        closure = 0.5 if kind == "weak" else np.log(n / 10) / 6
        coef = [np.log(3.7 / n), np.log(n / 10), closure]
    blank = ek.Network.from_tables([], pd.DataFrame({"id": range(n), "room": np.arange(n) // 25}))
    complete = ek.simulate(model, blank, coef, seed=1, burnin=8 * 60 * n, interval=1).network(0)
    absent = np.random.default_rng(1).random(n) < 0.1
    return model, complete.hiding(ek.plugin.DyadSet.block(absent)), np.array(coef)


def fit_and_impute(part):
    kind, _, nodes = part.partition(":")
    model, net, *truth = school(50) if kind == "school" else synthetic(kind, int(nodes))
    draws = 250 if kind == "school" else 20
    fitting, fit = wall(lambda: ek.fit(model, net, seed=1))
    imputing, _ = wall(lambda: ek.impute(fit, draws, seed=1))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    errors = (
        f", {np.abs((fit.coef - truth[0]) / fit.se).max():.1f} SE from the truth" if truth else ""
    )
    return (
        f"{kind}, {net.n:,} nodes, {len(net.ties):,} known ties: fit {fitting:.0f} s "
        f"(converged: {fit.converged}{errors}), {draws} imputations {imputing:.1f} s, {peak:.0f} MB"
    )


if __name__ == "__main__":
    large = [f"{kind}:{n}" for kind in ("weak", "classes", "strong") for n in (10_000, 100_000)]
    for part in sys.argv[1:] or ["startup", "workers", "school", *large]:
        if part in ("startup", "workers"):
            {"startup": startup, "workers": workers}[part]()
        else:
            with ProcessPoolExecutor(1) as fresh:  # so that each peak of memory is its own
                print(fresh.submit(fit_and_impute, part).result(), flush=True)
