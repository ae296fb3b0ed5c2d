"""Bias and coverage of the estimator for each sampling design, beside a naive fit.

    python validation/design_coverage.py FOLDER [--replicates 200] [--processes 1]

Finished fits are kept in FOLDER, so the script can be stopped and run again. It prints the tables
of docs/sampling-bias.md, and fails if an estimator whose assumptions hold misses its band.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd

import ergmkit as ek
from ergmkit.designs import Egocentric, NodeSample, NonResponse, Snowball, bias_study

MIXING = "edges + nodematch('party') + nodematch('sex')"
POLL = f"{MIXING} + degree(1) + gwesp(0.25, fixed=TRUE)"
BLUE = {"party": {"blue": 3}}
NOT_IGNORABLE = "Non-response by degree"

# A factor on the replicates (exact fits are cheap), nodes, model, coefficients and designs.
STUDIES = {
    "poll": (
        1,
        300,
        POLL,
        [-5.9, 1.0, 0.4, 0.5, 1.0],
        {
            "Egocentric, weighted": Egocentric(150, BLUE),
            "Snowball, known population": Snowball(45, 2, BLUE),
            "Snowball, conditional": Snowball(60, 2, BLUE, population="unknown"),
        },
    ),
    "pooled": (1, 2000, MIXING, [-7.4, 1.0, 0.4], {"Pooled snowballs": Snowball(25, snowballs=5)}),
    "mixing": (
        5,
        2000,
        MIXING,
        [-7.4, 1.0, 0.4],
        {
            "Egocentric, post-stratified": Egocentric(300, BLUE, weights=False, margins="party"),
            "Node sample, unknown population": NodeSample(600, BLUE, population="unknown"),
            "Non-response by party": NonResponse(0.4, BLUE),
            NOT_IGNORABLE: NonResponse(0.4, degree=-0.7),
        },
    ),
}


def population(n: int) -> ek.Network:
    place = np.arange(n)
    party, sex = np.where(place % 5 < 2, "blue", "red"), np.where(place % 2, "F", "M")
    return ek.Network.from_tables([], {"id": place, "party": party, "sex": sex}, directed=False)


def markdown(table: pd.DataFrame) -> str:
    """A row for each design and estimator, with bias and coverage in each cell."""
    names = table.index.unique("coefficient")
    lines = [
        ["Design", "Fit", "Fits", *(f"`{name}`" for name in names)],
        ["---"] * (3 + len(names)),
    ]
    for (design, estimator), rows in table.groupby(level=[0, 1], sort=False):
        cells = (f"{b:+.2f}, {c:.1%}" for b, c in zip(rows["bias"], rows["coverage"], strict=True))
        lines.append([design * (estimator == "correct"), estimator, rows["fits"].min(), *cells])
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--replicates", type=int, default=200)
    parser.add_argument("--processes", type=int, default=1)
    args = parser.parse_args()
    judged = []
    with ProcessPoolExecutor(args.processes) if args.processes > 1 else nullcontext() as executor:
        for name, (factor, n, model, coef, designs) in STUDIES.items():
            options = {"seed": 1, "executor": executor, "folder": args.folder / name, "workers": 1}
            replicates = factor * args.replicates
            study = bias_study(model, population(n), coef, designs, replicates, **options)
            study.plot().savefig(args.folder / f"{name}.png", dpi=100)
            print(study, markdown(study.table), sep="\n\n", end="\n\n", flush=True)
            correct = study.table.xs("correct", level="estimator")
            judged.append(correct.drop(index=NOT_IGNORABLE, errors="ignore"))
    rows = pd.concat(judged)
    low, high = np.transpose([study.coverage_band(fits, len(rows)) for fits in rows["fits"]])
    missed = rows[~rows["coverage"].between(low, high)]
    bands = sorted({f"{a:.3f} to {b:.3f}" for a, b in zip(low, high, strict=True)})
    print(f"{len(missed)} of {len(rows)} coverages miss the bands {bands}.")
    if len(missed):
        print(missed)
    return int(len(missed) > 0)


if __name__ == "__main__":
    sys.exit(main())
