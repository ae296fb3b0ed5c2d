"""ergmkit beside ergmx, R's ergm and the yardstick, in CPU time on one thread.

Needs ../shared. ergmx and Rscript are used if they are installed. Results appear as they finish,
and the tables at the end. Those and the figures of every run are also written to build/benchmark.
"""

import argparse
import json
import math
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path

from cases import all_cases
from networks import located, school_coefficients
from results import Result, cell, tables

HERE = Path(__file__).resolve().parent
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
PEERS = ("ergmx", "R", "yardstick")
PATIENCE = {"ergmx": 12, "R": 12, "yardstick": 3}  # a peer's fit may take this many of ergmkit's
LEAST_LIMIT, START_UP = 45, 2  # CPU seconds
MOST_SEEDS, MOST_CALLS = 12, 500
WARM_UP = 1.0  # a first run shorter than this is not counted


def job_of(case, tool, options):
    folder, directed = located(case.network, options.scratch)
    is_random = case.task in ("fit", "loglik", "gof")
    job = {
        "folder": str(folder),
        "directed": directed,
        "task": case.task,
        "formula": case.formula,
        "seconds": case.seconds * options.effort,
        "seeds": case.seeds if tool == "ergmkit" else 1,
        "most_seeds": MOST_SEEDS if is_random else MOST_CALLS,
        "warm_up": WARM_UP,
    }
    job |= case.options.get("all", {}) | case.options.get(tool, {})
    if case.task == "sample":
        job["coef"] = school_coefficients(folder)
        job["draws"] = math.ceil(job["draws"] * options.effort)
    return job


def command_of(tool, options):
    if tool == "R":
        return [options.rscript, HERE / "job.R"]
    return [options.python if tool == "ergmx" else sys.executable, HERE / "job.py", tool]


def is_installed(tool, options):
    program = command_of(tool, options)[0]
    found = shutil.which(program)
    if found and tool == "ergmx":
        found = not subprocess.run([program, "-c", "import ergmx"], capture_output=True).returncode
    if not found:
        print(f"Leaving out {tool}, which {program} cannot run.", file=sys.stderr)
    return found


def time_limit(case, tool, ours, options):
    """Only fits are stopped. The size of the other jobs is set beforehand."""
    if case.task not in ("fit", "loglik"):
        return resource.RLIM_INFINITY
    return math.ceil(START_UP + options.effort * max(LEAST_LIMIT, PATIENCE[tool] * ours.seconds))


def expected_seconds(case, tool, ours, options):
    """Roughly, to start the long jobs first."""
    spent = ours.seconds * (len(ours.runs) if case.task == "sample" else 1)
    return max(PATIENCE[tool] * spent, case.seconds * options.effort)


def run(tool, job, limit, options):
    with subprocess.Popen(
        [*command_of(tool, options), json.dumps(job)],
        env=os.environ | dict.fromkeys(THREADS, "1"),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (limit, resource.RLIM_INFINITY))
        output, errors = process.communicate()
    records = [json.loads(text) for text in output.splitlines() if text.startswith("{")]
    result = Result(records[1:])
    if process.returncode == -signal.SIGXCPU and records:
        result.stopped_after = limit - records[-1]["clock"]
    elif process.returncode:
        result.error = errors[-600:].strip() or f"exit status {process.returncode}"
    result.count_effective_draws(job["task"])
    return result


def run_all(jobs, measured, options):
    """Each job is a position in `measured`, a tool and its time limit."""
    pool = ThreadPoolExecutor(options.jobs)
    try:
        prepared = [(tool, job_of(measured[k][0], tool, options), limit) for k, tool, limit in jobs]
        futures = [pool.submit(run, *job, options) for job in prepared]
        for future in as_completed(futures):
            k, tool, _ = jobs[futures.index(future)]
            case, results = measured[k]
            results[tool] = future.result()
            if results[tool].error:
                print(f"{tool} failed on {case.name}: {results[tool].error}", file=sys.stderr)
            save(measured, options)
            figures = cell(case.task, results[tool], results["ergmkit"])
            print(f"{case.group}: {case.name}, {tool}: {figures}", file=sys.stderr, flush=True)
    finally:
        pool.shutdown(cancel_futures=True)


def save(measured, options):
    done = [(case, results) for case, results in measured if results]
    raw = [
        asdict(case) | {"results": {tool: vars(result) for tool, result in results.items()}}
        for case, results in done
    ]
    (options.output / "results.json").write_text(json.dumps(raw))
    (options.output / "tables.md").write_text(tables(done, ["ergmkit", *PEERS]), encoding="utf-8")


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("only", nargs="*", help="run the cases whose 'group: name' holds one of these")
    add("--skip", nargs="*", default=[], help="and not one of these, such as 'held out'")
    add("--peers", nargs="*", default=PEERS, choices=PEERS)
    add("--python", default=sys.executable, help="an interpreter that has ergmx")
    add("--rscript", default="Rscript")
    add("--jobs", type=int, default=2, help="how many tools run at once")
    add("--effort", type=float, default=1, help="a factor on draws, seeds and time limits")
    add("--output", type=Path, default=HERE.parents[1] / "build" / "benchmark")
    return parser.parse_args()


def is_named(case, parts):
    return any(part.lower() in f"{case.group}: {case.name}".lower() for part in parts)


def main():
    options = parse_arguments()
    cases = [c for c in all_cases() if is_named(c, options.only or [""])]
    measured = [(case, {}) for case in cases if not is_named(case, options.skip)]
    if not measured:
        sys.exit("No case has such a name; cases.py lists them.")
    peers = [tool for tool in options.peers if is_installed(tool, options)]
    options.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        ours = [(k, "ergmkit", resource.RLIM_INFINITY) for k in range(len(measured))]
        run_all(ours, measured, options)
        jobs = [
            (k, (case, tool, results["ergmkit"], options))
            for k, (case, results) in enumerate(measured)
            for tool in case.peers
            if tool in peers
        ]
        jobs.sort(key=lambda job: -expected_seconds(*job[1]))
        run_all([(k, about[1], time_limit(*about)) for k, about in jobs], measured, options)
    print((options.output / "tables.md").read_text(encoding="utf-8"))


if __name__ == "__main__":
    main()
