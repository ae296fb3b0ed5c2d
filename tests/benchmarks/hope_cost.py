"""HOPE's cost on the 358-pupil school in cold fits, and its scores beside those of cold refits.

    python tests/benchmarks/hope_cost.py [--repeats 20] [--shared ../shared]

It fails if HOPE, with its own fit to the full data, costs more than three cold fits, or if a score
differs from that of cold refits on the same splits by more than Monte Carlo error.
"""

import argparse
import sys
import time
from pathlib import Path

import pandas as pd
from cases import SCHOOL_MODEL, SHARED

import ergmkit as ek

MEASURES = ["ties", "nulls", "overall", "brier", "log_score", "auc", "degree_error"]
MOST_FITS, MOST_ERRORS = 3, 3.2  # a t of 19 degrees of freedom, at 5% over the seven measures


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, workers=1, **options), time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--shared", type=Path, default=SHARED)
    args = parser.parse_args()
    net = ek.read(args.shared / "schools" / "addhealth-72", nonrespondents="responded == 0")
    model = ek.Model(SCHOOL_MODEL, "bd(by='sex', maxout=5)")

    fits, seconds = zip(*(timed(ek.fit, model, net, seed=seed) for seed in (1, 2, 3)), strict=True)
    one_fit = sum(seconds) / len(seconds)
    print(f"One cold fit: {one_fit:.1f} s")
    results, costs = {}, {}
    for refit in ("reuse", "cold"):
        results[refit], spent = timed(
            ek.hope, model, net, repeats=args.repeats, refit=refit, seed=1
        )
        costs[refit], share = spent / one_fit, results[refit].refits["reweighted"].mean()
        print(f"HOPE, {refit}: {spent:.1f} s, or {costs[refit]:.1f} fits; {share:.0%} reweighted")

    reused, cold = (r.scores.query("model == 'model'")[MEASURES] for r in results.values())
    gap = reused - cold
    table = {"reuse": reused.mean(), "cold": cold.mean(), "difference": gap.mean(), "se": gap.sem()}
    print(pd.DataFrame(table).round(4))
    reused, cold = (r.refits.pivot_table("estimate", "repeat", "term") for r in results.values())
    for name, first in {"reweighted refits": reused, "the full fit": fits[0].coef}.items():
        distance = (((first - cold) / fits[0].se) ** 2).mean(axis=None) ** 0.5
        print(f"From the cold refits to {name}: {distance:.2f} standard errors, root mean square")
    return int(costs["reuse"] > MOST_FITS or (gap.mean().abs() > MOST_ERRORS * gap.sem()).any())


if __name__ == "__main__":
    sys.exit(main())
