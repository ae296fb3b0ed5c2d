"""ergmkit beside ergmx, R's ergm and the yardstick, in CPU time on one thread.

Needs ../shared. ergmx and Rscript are used if they are installed. The peers are slow, so their
results are kept in build/benchmark and reused until --fresh.
"""

import argparse
import hashlib
import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from cases import SHARED, all_cases

from ergmkit.sampling.autocorrelation import effective_sizes

HERE = Path(__file__).resolve().parent
KEPT = HERE.parents[1] / "build" / "benchmark"
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
PEERS = ("ergmx", "R", "yardstick")
BURN_IN = 0.1


def complete(job):
    meta = SHARED / job["folder"] / "meta.json"
    directed = (
        json.loads(meta.read_text())["directed"]
        if meta.exists()
        else "undirected" not in job["folder"]
    )
    return json.dumps(job | {"directed": directed})


def run(tool, job, options):
    if tool == "R":
        command = [options.rscript, HERE / "job.R", SHARED, job]
    else:
        command = [
            options.python if tool == "ergmx" else sys.executable,
            HERE / "job.py",
            tool,
            job,
        ]
    if not shutil.which(command[0]):
        return {"error": f"{command[0]} is not installed"}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(
        command,
        env=os.environ | dict.fromkeys(THREADS, "1"),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (options.limit,) * 2),
    )
    if done.returncode:
        spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        out_of_time = spent > 0.98 * options.limit
        return (
            {"cpu_s": spent, "unfinished": True} if out_of_time else {"error": done.stderr[-400:]}
        )
    result = json.loads(done.stdout.strip().splitlines()[-1])
    if draws := result.pop("statistics", None):
        settled = np.array(draws)[None, int(BURN_IN * len(draws)) :]
        result["effective"] = effective_sizes(settled).min() / (1 - BURN_IN)
    return result


def kept_path(tool, job):
    return KEPT / f"{tool}-{hashlib.sha256(job.encode()).hexdigest()[:16]}.json"


def measure(case, tool, options):
    """The mean cost over seeds: CPU seconds for the task, or for one effective draw."""
    results = []
    for seed in range(1, 1 + {"ergmkit": case.seeds, "ergmx": case.peer_seeds}.get(tool, 1)):
        job = complete(case.job(tool, seed))
        path = kept_path(tool, job)
        if tool != "ergmkit" and path.exists() and not options.fresh:
            results.append(json.loads(path.read_text()))
            continue
        results.append(run(tool, job, options))
        if "error" in results[-1]:
            print(f"{tool} failed on {case.name}: {results[-1]['error']}", file=sys.stderr)
            return None
        path.write_text(json.dumps(results[-1]))
    return {
        "cost": sum(r["cpu_s"] for r in results) / sum(r.get("effective", 1) for r in results),
        "unfinished": any(r.get("unfinished") for r in results),
        "converged": all(r.get("converged", True) for r in results),
        "peak_mb": max(r.get("peak_mb", 0) for r in results),
    }


def cell(case, result, ours=None):
    if result is None:
        return "–"
    cost, more = result["cost"], "> " * result["unfinished"]
    text = f"{1 / cost:.3g}/s" if case.task == "sample" else f"{more}{float(f'{cost:.3g}'):g} s"
    text += "" if result["converged"] else ", unconverged"
    return f"{text} ({more}{cost / ours['cost']:.1f}×)" if ours else text


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "only", nargs="*", help="run the cases whose 'group: name' holds one of these"
    )
    parser.add_argument("--peers", nargs="*", default=PEERS, choices=PEERS)
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has ergmx")
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--limit", type=int, default=1200, help="CPU seconds for one job")
    parser.add_argument("--fresh", action="store_true", help="measure the peers again")
    options = parser.parse_args()
    KEPT.mkdir(parents=True, exist_ok=True)
    print("| Work | Case | ergmkit | Peak MB | " + " | ".join(options.peers) + " |")
    print("|---" * (4 + len(options.peers)) + "|")
    for case in all_cases():
        if options.only and not any(part in f"{case.group}: {case.name}" for part in options.only):
            continue
        ours = measure(case, "ergmkit", options)
        theirs = [measure(case, p, options) if p in case.peers else None for p in options.peers]
        cells = [cell(case, ours), f"{ours['peak_mb']:.0f}" if ours else "–"]
        cells += [cell(case, result, ours) for result in theirs]
        print(f"| {case.group} | {case.name} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
