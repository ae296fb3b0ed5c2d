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

import ergmkit as ek
from ergmkit.sampling.autocorrelation import effective_sizes

FRIENDS = "edges + nodematch('Grade') + nodematch('Race') + nodematch('Sex')"
CLOSURE = "gwesp(0.25, fixed=TRUE)"
CASES = {
    "mesa": ("faux.mesa.high", False, f"{FRIENDS} + {CLOSURE}"),
    "dixon": ("faux.dixon.high", True, f"edges + mutual + nodematch('grade') + {CLOSURE}"),
    "magnolia": ("faux.magnolia.high", False, f"{FRIENDS} + {CLOSURE}"),
    "magnolia-independent": ("faux.magnolia.high", False, FRIENDS),
}

ERGMX = """
import json, sys, time, ergmx, igraph, numpy, pandas
folder, directed, formula = sys.argv[1:]
nodes = pandas.read_csv(folder + "/nodes.csv")
ties = (pandas.read_csv(folder + "/edges.csv") - 1).values.tolist()
graph = igraph.Graph(len(nodes), ties, directed == "True", vertex_attrs=nodes.to_dict("list"))
fit = ergmx.ergm(graph, formula, eval_loglik=False, seed=1)
start = time.process_time()
result = ergmx.gof(fit, seed=1)
seconds = time.process_time() - start
print(json.dumps({"seconds": seconds, "draws": numpy.asarray(result["model"].simulated).tolist()}))
"""

R = """
suppressMessages({library(ergm); library(jsonlite)}); args <- commandArgs(TRUE)
nodes <- read.csv(file.path(args[1], "nodes.csv")); ties <- read.csv(file.path(args[1], "edges.csv"))
net <- add.edges(network.initialize(nrow(nodes), args[2] == "True"), ties$source, ties$target)
for (name in names(nodes)[-1]) net %v% name <- nodes[[name]]
fit <- ergm(as.formula(paste("net ~", args[3])), eval.loglik=FALSE, control=control.ergm(seed=1))
time <- system.time(result <- gof(fit))
cat(toJSON(list(seconds=time[["user.self"]], draws=unname(result$sim.model)), auto_unbox=TRUE))
"""


def ours(folder: Path, directed: bool, formula: str) -> dict:
    net = ek.Network.from_tables(folder / "edges.csv", folder / "nodes.csv", directed=directed)
    fit, gof = ek.fit(formula, net, seed=1, workers=1), ek.gof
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
        network, *model = CASES[name]
        case = (args.shared / "reference" / "data" / network, *model)
        results = {"ergmkit": ours(*case)}
        if args.ergmx:
            results["ergmx"] = peer([args.ergmx, "-c", ERGMX], *case)
        if args.r:
            results["R"] = peer([args.r, "-e", R.replace("\n", "; ").strip("; ")], *case)
        for package, result in results.items():
            effective = effective_sizes(np.array(result["draws"], float)[None]).min()
            print(f"{name:22}{package:9}{result['seconds']:7.2f} s  effective {effective:.0f}")


if __name__ == "__main__":
    main()
