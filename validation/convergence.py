"""Is `converged` honest? Many seeded fits, judged by long runs that share nothing with them.

python validation/convergence.py [FITS_PER_NETWORK]      needs ../shared

Each network's long runs are made at the mean estimate, and reweighted to each fit's own.
"""

import sys
from pathlib import Path

import numpy as np

import ergmkit as ek
from ergmkit.constraints import observed

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
sys.path.insert(0, str(ROOT / "tests"))
from support.reference import reference_network, school, survey  # noqa: E402

DRAWS = 25_000  # nearly independent, so a t-ratio is known to about 0.007
GWESP = "gwesp(0.25, fixed=TRUE)"


def problems():
    for name, terms, caps in (
        ("flobusiness", f"edges + {GWESP}", None),
        ("samplk3", f"edges + mutual + {GWESP}", "bd(maxout=4)"),
    ):
        net = reference_network(SHARED, name, missing=f"data/{name}/missing_rows.csv")
        yield f"{name}, unknown rows", ek.Model(terms, caps), net
    terms = f"edges + nodematch('Grade') + nodematch('Sex') + {GWESP}"
    yield "faux.mesa.high", ek.Model(terms), reference_network(SHARED, "faux.mesa.high")
    terms = (
        "edges + nodecov('seniority') + nodematch('practice') + nodematch('office') + gwesp(1.1)"
    )
    yield "Lazega", ek.Model(terms), survey(SHARED, "lazega-partners-undirected")
    terms = f"edges + mutual + nodematch('sex') + {GWESP}"
    yield "Knecht", ek.Model(terms, "bd(maxout=12)"), survey(SHARED, "knecht-w3")
    terms = f"edges + mutual + absdiffcat('grade') + nodemix('sex') + nodematch('race') + {GWESP}"
    yield "109 pupils", ek.Model(terms, "bd(by='sex', maxout=5)"), school(SHARED, 2)


def moments(draws, shift):
    weights = np.exp((draws - draws.mean(axis=0)) @ shift)
    return np.average(draws, 0, weights), np.atleast_2d(np.cov(draws.T, aweights=weights))


def true_ratios(model, net, estimates):
    centre = estimates.mean(axis=0)
    run = {"draws": DRAWS, "seed": 10**6, "keep_networks": False}
    free = ek.simulate(model, net, centre, **run).statistics.to_numpy()
    known = np.tile(ek.statistics(model, net), (2, 1))
    if net.unknown:
        known = ek.simulate(model + observed(), net, centre, **run).statistics.to_numpy()
    for theta in estimates:
        mean, cov = moments(free, theta - centre)
        gap = mean - moments(known, theta - centre)[0]
        yield np.abs(gap / np.sqrt(np.diag(cov))).max(), np.sqrt(gap @ np.linalg.solve(cov, gap))


def main(count):
    print("| Network | Converged | Confirmed | Largest true t | Largest true tconv.max |")
    print("|---|---|---|---|---|")
    for name, model, net in problems():
        fits = [ek.fit(model, net, seed=seed) for seed in range(count)]
        estimates = np.array([fit.coef for fit in fits if fit.converged])
        t, tconv = np.array(list(true_ratios(model, net, estimates))).T
        confirmed = ((t <= 0.1) & (tconv <= 0.25)).sum()
        row = [name, f"{len(t)} of {count}", confirmed, f"{t.max():.3f}", f"{tconv.max():.3f}"]
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
