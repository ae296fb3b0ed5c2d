"""Run one job with a Python tool, and print its cost as JSON: python job.py TOOL JOB"""

import json
import resource
import subprocess
import sys
import time

import numpy as np
import pandas as pd
from cases import SHARED

QUICK = 0.5  # seconds


def ergmkit_tasks(job, nodes, ties, directed):
    import ergmkit as ek

    absent = nodes.id[nodes.responded == 0] if job["task"] == "fit" and job.get("capped") else []
    mode = "mode" if "mode" in nodes else None
    net = ek.Network.from_tables(
        ties, nodes, directed=directed, nonrespondents=absent, bipartite=mode
    )
    formula, caps = job["formula"], "bd(by='sex', maxout=5)" if job.get("capped") else None
    run = {"seed": job["seed"], "workers": 1}
    fit, simulate, statistics, gof = ek.fit, ek.simulate, ek.statistics, ek.gof  # import them now

    def sample():
        spacing = {"interval": job["interval"], "burnin": job["interval"], "chains": 1}
        model = ek.Model(formula, caps)
        return simulate(
            model, net, job["coef"], job["draws"], keep_networks=False, **spacing, **run
        )

    fitted = fit(formula, net, **run) if job["task"] in ("gof", "probabilities") else None
    return {
        "sample": lambda: {"statistics": sample().statistics.to_numpy().tolist()},
        "fit": lambda: {"converged": fit(ek.Model(formula, caps), net, **run).converged},
        "loglik": lambda: {"loglik": fit(formula, net, **run).loglik},
        "statistics": lambda: statistics(formula, net),
        "mple": lambda: fit(formula, net, method="mple", **run),
        "gof": lambda: gof(fitted, **run),
        "probabilities": lambda: fitted.tie_probabilities(),
    }


def ergmx_tasks(job, nodes, ties, directed):
    import ergmx
    import igraph

    n, formula = len(nodes), job["formula"]
    graph = igraph.Graph(n, (ties[["source", "target"]] - 1).to_numpy().tolist(), directed=directed)
    for name in nodes:
        graph.vs[name] = nodes[name].tolist()
    graph.vs["type"] = (nodes.get("mode", nodes.id * 0) == 2).tolist()
    kind = {"bipartite": True} if "mode" in nodes else {}
    run = {"seed": job["seed"], **kind}
    if job.get("capped"):
        graph["sexes"] = np.c_[nodes.sex == "F", nodes.sex == "M"]
        run["constraints"] = "bd(attribs='sexes', maxout=5)"
    if job.get("capped") and job["task"] == "fit":
        graph.es["na"] = False
        rows = [(i, j) for i in np.flatnonzero(nodes.responded == 0) for j in range(n) if i != j]
        graph.add_edges(rows, {"na": [True] * len(rows)})

    def fit(**options):
        return ergmx.ergm(graph, formula, **{"eval_loglik": False, **run, **options})

    def sample():
        spacing = {"interval": job["interval"], "burnin": job["interval"], "output": "stats"}
        return ergmx.simulate(graph, formula, job["coef"], job["draws"], **spacing, **run)

    fitted = fit() if job["task"] in ("gof", "probabilities") else None
    return {
        "sample": lambda: {"statistics": np.asarray(sample()).tolist()},
        "fit": lambda: {"converged": bool(fit().converged)},
        "loglik": lambda: {"loglik": float(fit(eval_loglik=True).loglik)},
        "statistics": lambda: ergmx.summary_stats(graph, formula, **kind),
        "mple": lambda: fit(estimate="MPLE"),
        "gof": lambda: fitted.gof(seed=job["seed"]),
        "probabilities": lambda: fitted.predict(),
    }


def timed(task):
    """A quick task is timed again, warm and repeatedly, since the clock's ticks are coarse."""
    start = time.process_time()
    result = task()
    spent, calls = time.process_time() - start, 1
    if spent < QUICK:
        start, calls = time.process_time(), 0
        while (spent := time.process_time() - start) < QUICK:
            task()
            calls += 1
    return (result if type(result) is dict else {}) | {"cpu_s": spent / calls}


def main(tool, job):
    folder = SHARED / job["folder"]
    if tool == "yardstick":
        sizes = [str(job["draws"]), str(job["interval"])] if job["task"] == "sample" else []
        command = [sys.executable, SHARED / "yardstick/yardstick.py", folder, job["task"], *sizes]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    nodes, ties = pd.read_csv(folder / "nodes.csv"), pd.read_csv(folder / "edges.csv")
    tasks = {"ergmkit": ergmkit_tasks, "ergmx": ergmx_tasks}[tool](
        job, nodes, ties, job["directed"]
    )
    result = timed(tasks[job["task"]])
    return result | {"peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1], json.loads(sys.argv[2])), default=float))
