"""Bias and coverage of fitting and imputing on small surveys, beside the two usual shortcuts.

    python validation/imputation_coverage.py FOLDER [--replicates 200] [--processes 1]

Finished replicates are kept in FOLDER, so the script can be stopped and run again. It prints the
table of docs/imputation.md, and fails if one of ergmkit's intervals misses its band.
"""

import argparse
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext

import numpy as np
import pandas as pd
from scipy import stats

import ergmkit as ek
from ergmkit.batch.runner import run_pieces

PUPILS, DRAWS = 80, 40
NONRESPONSE, INVALID, OFF_ROSTER = 0.15, 0.04, 0.05
MODEL = ek.Model(
    "edges + mutual + absdiff('grade') + nodematch('sex') + gwesp(0.25, fixed=TRUE)",
    "bd(by='sex', maxout=5)",
)
COEFFICIENTS = [-3.2, 1.8, -0.6, 0.5, 0.7]
OURS, ABSENT, DROPPED = "ergmkit", "unknown as absent", "non-respondents dropped"


def measures(graph):
    return {
        "reciprocity": graph.reciprocity(),
        "transitivity": graph.transitivity_undirected(),
        "in-degree spread": np.std(graph.indegree()),
    }


def survey(truth, rng):
    """The network that `from_nominations` reads from the sheets these pupils would fill in."""
    pupils, ties = truth.nodes, truth.tie_table()
    ties = ties[pupils["responded"][ties["source"]].to_numpy()]
    named = pupils.loc[ties["target"]]
    entries = np.where(named["on_roster"], ties["target"], 777)
    entries[rng.random(len(ties)) < INVALID] = 999
    long = ties.assign(target=entries, stem=named["sex"].to_numpy())
    long["column"] = long["stem"] + (long.groupby(["source", "stem"]).cumcount() + 1).astype(str)
    sheet = long.pivot(index="source", columns="column", values="target").astype("Int64")
    return ek.Network.from_nominations(
        pupils[["sex", "grade"]].reset_index(),
        sheet.reindex(pupils.index[pupils["responded"]]).reset_index(),
        by="sex",
        lists={"F": "F", "M": "M"},
        off_roster=list(pupils.index[~pupils["on_roster"]]),
        unidentified_codes=999,
        off_roster_codes=777,
    )


def replicate(*, seed):
    rng = np.random.default_rng(seed)
    pupils = ek.datasets.school(
        PUPILS, seed=rng, nonresponse=NONRESPONSE, off_roster=OFF_ROSTER, complete=True
    )
    truth = ek.simulate(MODEL, pupils, COEFFICIENTS, seed=rng, workers=1).network(0)
    net = survey(truth, rng)
    absent = net.with_ties(net.ties)
    dropped = absent.subnetwork(truth.ids[truth.nodes["responded"]])

    tables = []
    for method, data in {OURS: net, ABSENT: absent, DROPPED: dropped}.items():
        with warnings.catch_warnings(action="ignore", category=ek.ErgmWarning):
            fit = ek.fit(MODEL, data, seed=rng, workers=1)
        if method == OURS:
            described = ek.pool(ek.impute(fit, DRAWS, seed=rng, workers=1), measures)
        else:
            described = pd.Series(measures(data.to_igraph()), name="estimate").to_frame()
        table = pd.concat([fit.conf_int().assign(estimate=fit.coef), described])
        true = [*COEFFICIENTS, *measures(truth.to_igraph()).values()]
        tables.append(table[["estimate", "lower", "upper"]].assign(method=method, true=true))
    return pd.concat(tables).rename_axis("quantity").reset_index()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--replicates", type=int, default=200)
    parser.add_argument("--processes", type=int, default=1)
    args = parser.parse_args()
    pieces = {(k,): () for k in range(args.replicates)}
    with ProcessPoolExecutor(args.processes) if args.processes > 1 else nullcontext() as executor:
        outcome = run_pieces(replicate, pieces, seed=1, folder=args.folder, executor=executor)
    for key, reason in outcome.failures.items():
        print(f"Replicate {key[0]} failed: {reason}")

    rows, count = pd.concat(outcome.tables.values()), len(outcome.tables)
    rows["bias"] = rows["estimate"] - rows["true"]
    covers = (rows["lower"] <= rows["true"]) & (rows["true"] <= rows["upper"])
    rows["coverage"] = covers.astype(float).where(rows["lower"].notna())
    table = rows.pivot_table(["bias", "coverage"], "quantity", "method", sort=False)
    ours = rows[rows["method"] == OURS].groupby("quantity", sort=False)
    table.insert(0, ("true", ""), ours["true"].mean())
    table.insert(1, ("se of our bias", ""), ours["bias"].sem())
    print(table.round(3).to_string())

    low, high = np.array(stats.binom.interval(1 - 0.05 / len(table), count, 0.95)) / count
    print(f"{count} replicates; the band for {len(table)} quantities is {low:.3f} to {high:.3f}")
    return int(bool(outcome.failures) or not table["coverage", OURS].between(low, high).all())


if __name__ == "__main__":
    sys.exit(main())
