"""CPU seconds of goodness of fit after a fit, with each package's defaults and one thread.

    python validation/gof_speed.py ../shared [--ergmx PYTHON] [--r RSCRIPT] [--cases NAME ...]

Each package draws 100 graphs. ergmkit also counts triads; the others leave them out by default.
`effective` is the smallest effective sample size among the model's statistics in those draws.
"""

import argparse
import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd

import ergmkit as ek
from ergmkit.sampling.autocorrelation import effective_sizes

FRIENDS = "edges + nodematch('Grade') + nodematch('Race') + nodematch('Sex')"
CLOSURE = "gwesp(0.25, fixed=TRUE)"
SCHOOL = "edges + mutual + absdiffcat('grade') + nodemix('sex') + nodematch('race')"
CASES = {
    "mesa": ("reference/data/faux.mesa.high", f"{FRIENDS} + {CLOSURE}"),
    "magnolia": ("reference/data/faux.magnolia.high", f"{FRIENDS} + {CLOSURE}"),
    "magnolia-independent": ("reference/data/faux.magnolia.high", FRIENDS),
    "school": ("schools/addhealth-02", f"{SCHOOL} + {CLOSURE}"),  # capped; R's default fit fails
}

ERGMX = """
import json, sys, time, ergmx, igraph, numpy, pandas
folder, formula = sys.argv[1:]
nodes = pandas.read_csv(folder + "/nodes.csv")
ties = (pandas.read_csv(folder + "/edges.csv") - 1).values.tolist()
school, n = "responded" in nodes, len(nodes)
graph = igraph.Graph(n, ties, school, vertex_attrs=nodes.to_dict("list"))
if school:
    graph["sexes"], graph.es["na"] = numpy.c_[nodes.sex == "F", nodes.sex == "M"], False
    absent = [(i, j) for i in numpy.flatnonzero(nodes.responded == 0) for j in range(n) if i != j]
    graph.add_edges(absent, {"na": [True] * len(absent)})
caps = "bd(attribs='sexes', maxout=5)" if school else None
fit = ergmx.ergm(graph, formula, constraints=caps, eval_loglik=False, seed=1)
start = time.process_time()
result = ergmx.gof(fit, seed=1)
seconds = time.process_time() - start
print(json.dumps({"seconds": seconds, "draws": numpy.asarray(result["model"].simulated).tolist()}))
"""

R = """
suppressMessages({library(ergm); library(jsonlite)}); args <- commandArgs(TRUE)
nodes <- read.csv(file.path(args[1], "nodes.csv"))
ties <- read.csv(file.path(args[1], "edges.csv"))
net <- add.edges(network.initialize(nrow(nodes), FALSE), ties$source, ties$target)
for (name in names(nodes)[-1]) net %v% name <- nodes[[name]]
fit <- ergm(as.formula(paste("net ~", args[2])), eval.loglik=FALSE, control=control.ergm(seed=1))
time <- system.time(result <- gof(fit))
cat(toJSON(list(seconds=time[["user.self"]], draws=unname(result$sim.model)), auto_unbox=TRUE))
"""


def ours(folder: Path, formula: str) -> dict:
    nodes = pd.read_csv(folder / "nodes.csv")
    school = "responded" in nodes
    absent = nodes.id[nodes.responded == 0] if school else None
    net = ek.Network.from_tables(
        folder / "edges.csv", nodes, directed=school, nonrespondents=absent
    )
    model = ek.Model(formula, "bd(by='sex', maxout=5)" if school else None)
    fit, gof = ek.fit(model, net, seed=1, workers=1), ek.gof
    start = time.process_time()
    draws = gof(fit, seed=1, workers=1).comparisons["model"].simulated
    return {"seconds": time.process_time() - start, "draws": draws}


def peer(command: list[str], *case: object) -> dict:
    threads = dict.fromkeys(["RAYON_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    done = subprocess.run(
        [*command, *map(str, case)], capture_output=True, text=True, env=os.environ | threads
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--ergmx", help="a Python that has ergmx")
    parser.add_argument("--r", help="an Rscript that has ergm and jsonlite")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    args = parser.parse_args()
    for name in args.cases:
        case = (args.shared / CASES[name][0], CASES[name][1])
        results = {"ergmkit": ours(*case)}
        if args.ergmx:
            results["ergmx"] = peer([args.ergmx, "-c", ERGMX], *case)
        if args.r and name != "school":
            results["R"] = peer([args.r, "-e", R.replace("\n", "; ").strip("; ")], *case)
        for package, result in results.items():
            effective = effective_sizes(np.array(result["draws"], float)[None]).min()
            print(f"{name:22}{package:9}{result['seconds']:7.2f} s  effective {effective:.0f}")


if __name__ == "__main__":
    main()
