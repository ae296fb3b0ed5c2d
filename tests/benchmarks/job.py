"""Run one job with a Python tool: python job.py TOOL JOB

It prints a line of JSON when it is ready, and one after each seed. `clock` is the CPU time so far.
"""

import json
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
from cases import SCHOOL_CAPS, SHARED

DRAWS_PER_INDEPENDENT = 16  # so that thinning costs under 1% of the efficiency


def covariates(job, nodes):
    if "nearness" not in job["formula"]:
        return {}
    return {"nearness": 1 / (1 + np.abs(np.subtract.outer(*[nodes.id.to_numpy()] * 2)))}


def ergmkit_task(job, nodes, ties):
    import ergmkit as ek

    task, capped = job["task"], job.get("capped")
    net = ek.Network.from_tables(
        ties,
        nodes,
        directed=job["directed"],
        nonrespondents=nodes.id[nodes.responded == 0] if capped and task == "fit" else [],
        bipartite="mode" if "mode" in nodes else None,
        covariates=covariates(job, nodes),
    )
    model = ek.Model(job["formula"], SCHOOL_CAPS) if capped else job["formula"]
    estimate, simulate = ek.fit, ek.simulate  # import them now

    def fit(seed, **options):
        return estimate(model, net, seed=seed, workers=1, **options)

    def draw(draws, seed, **options):
        options |= {"keep_networks": False, "chains": 1, "workers": 1}
        return simulate(model, net, job["coef"], draws, seed=seed, **options)

    def described(fit):
        return {"coef": fit.coef.tolist(), "se": fit.se.tolist(), "converged": fit.converged}

    def with_loglik(fit):
        found = ek.log_likelihood(fit, workers=1)
        return described(fit) | {"loglik": found.value, "loglik_se": found.se}

    def checked(seed):
        return ek.gof(fitted, seed=seed, workers=1)

    if task == "sample":  # from the sampler's own spacing, whatever a proposal stands for
        interval = max(draw(8, 0).interval // DRAWS_PER_INDEPENDENT, 1)
        spacing = {"interval": interval, "burnin": interval}
    if task in ("gof", "probabilities"):
        fitted = fit(1, method="mle" if task == "gof" else "mple")
    return {
        "sample": lambda seed: {"draws": draw(job["draws"], seed, **spacing).statistics},
        "fit": lambda seed: described(fit(seed)),
        "loglik": lambda seed: with_loglik(fit(seed)),
        "statistics": lambda seed: ek.statistics(model, net),
        "mple": lambda seed: fit(seed, method="mple"),
        "gof": lambda seed: {"draws": checked(seed).comparisons["model"].simulated},
        "probabilities": lambda seed: fitted.tie_probabilities(workers=1),
    }[task]


def ergmx_graph(job, nodes, ties):
    import igraph

    n, pairs = len(nodes), (ties[["source", "target"]] - 1).to_numpy().tolist()
    graph = igraph.Graph(n, pairs, directed=job["directed"])
    for name in nodes:
        graph.vs[name] = nodes[name].tolist()
    graph.vs["type"] = (nodes.get("mode", nodes.id * 0) == 2).tolist()
    for name, matrix in covariates(job, nodes).items():
        graph[name] = matrix
    if job.get("capped"):
        graph["sexes"] = np.c_[nodes.sex == "F", nodes.sex == "M"]
    if job.get("capped") and job["task"] == "fit":
        graph.es["na"] = False
        rows = [(i, j) for i in np.flatnonzero(nodes.responded == 0) for j in range(n) if i != j]
        graph.add_edges(rows, {"na": [True] * len(rows)})
    return graph


def ergmx_task(job, nodes, ties):
    import ergmx

    task, formula, graph = job["task"], job["formula"], ergmx_graph(job, nodes, ties)
    space = {"bipartite": True} if "mode" in nodes else {}
    if job.get("capped"):
        space["constraints"] = "bd(attribs='sexes', maxout=5)"

    def fit(seed, **options):
        options |= {"seed": seed, "eval_loglik": task == "loglik"}
        return ergmx.ergm(graph, formula, **space, **options)

    def draw(seed):
        options = {"interval": job["interval"], "burnin": job["interval"], "output": "stats"}
        return ergmx.simulate(
            graph, formula, job["coef"], job["draws"], seed=seed, **space, **options
        )

    def described(fit):
        found = {"coef": [*fit.coef.values()], "se": [*fit.stderr.values()]}
        return found | {"converged": bool(fit.converged)}

    def with_loglik(fit):
        return described(fit) | {"loglik": fit.loglik, "loglik_se": fit.loglik_se}

    if task in ("gof", "probabilities"):
        fitted = fit(1, estimate="MLE" if task == "gof" else "MPLE")
    return {
        "sample": lambda seed: {"draws": draw(seed)},
        "fit": lambda seed: described(fit(seed)),
        "loglik": lambda seed: with_loglik(fit(seed)),
        "statistics": lambda seed: [ergmx.summary_stats(graph, formula, **space)],
        "mple": lambda seed: fit(seed, estimate="MPLE"),
        "gof": lambda seed: {"draws": fitted.gof(seed=seed)["model"].simulated},
        "probabilities": lambda seed: fitted.predict(),
    }[task]


def report(**fields):
    fields["clock"] = time.process_time()
    print(json.dumps(fields, default=lambda values: np.asarray(values).tolist()), flush=True)


def repeat(task, job):
    """Time one seed after another. A quick first run only warms up. job.R does the same."""
    report()
    times = []
    for seed in count(1):
        start = time.process_time()
        result = task(seed)
        spent = time.process_time() - start
        if seed == 1 and spent < job["warm_up"]:
            continue
        report(cpu_s=spent, **(result if type(result) is dict else {}))
        times.append(spent)
        is_spent = sum(times) + max(times) > job["seconds"] or len(times) >= job["most_seeds"]
        if is_spent and len(times) >= job["seeds"]:
            return


def run_yardstick(job):
    """It has one fixed seed, and times itself."""
    sizes = [str(job["draws"]), str(job["interval"])] if job["task"] == "sample" else []
    command = [sys.executable, SHARED / "yardstick/yardstick.py", job["folder"], job["task"]]
    report()
    done = subprocess.run([*command, *sizes], stdout=subprocess.PIPE)
    if done.returncode < 0:
        signal.raise_signal(-done.returncode)  # pass on how it ended
    result = json.loads(done.stdout)
    report(**{"draws" if key == "statistics" else key: value for key, value in result.items()})


def main(tool, job):
    if tool == "yardstick":
        return run_yardstick(job)
    tables = (pd.read_csv(Path(job["folder"], f"{name}.csv")) for name in ("nodes", "edges"))
    return repeat({"ergmkit": ergmkit_task, "ergmx": ergmx_task}[tool](job, *tables), job)


if __name__ == "__main__":
    main(sys.argv[1], json.loads(sys.argv[2]))
