import os
from functools import partial
from pathlib import Path

import pandas as pd

import ergmkit as ek
from ergmkit.cli.processes import run_apart

BATCH = """batch data/* --nonrespondents silent -m "edges + mutual" -c "bd(maxout=10)" --draws 3 """


def summary(folder="results"):
    return pd.read_csv(Path(folder, "summary.csv"), index_col="network")


def test_a_failure_costs_no_other_and_a_second_run_does_only_what_is_left(run, schools):
    good = Path("data/a/edges.csv").read_text()
    Path("data/a/edges.csv").write_text(good + "1,999\n")
    assert run(BATCH + "--out results").code == 1
    assert summary()["status"].to_dict() == {"a": "failed", "b": "converged"}
    assert "999" in summary().loc["a", "message"]
    kept = {path: path.stat().st_mtime_ns for path in Path("results/b").iterdir()}

    Path("data/a/edges.csv").write_text(good)
    assert run(BATCH + "--out results").code == 0
    assert summary()["resumed"].to_dict() == {"a": False, "b": True}
    assert {path: path.stat().st_mtime_ns for path in Path("results/b").iterdir()} == kept
    imputed = ek.load("results/a/imputation.ergmkit")
    pd.testing.assert_frame_equal(pd.read_csv("results/a/imputed_ties.csv"), imputed.imputed_ties())
    assert len(imputed) == 3 and imputed.net.unknown


def test_results_of_other_data_are_neither_reused_nor_lost(run, schools):
    run(BATCH + "--out results")
    before = ek.load("results/a/fit.ergmkit")
    lines = Path("data/a/edges.csv").read_text().splitlines()
    Path("data/a/edges.csv").write_text("\n".join(lines[:-1]))
    done = run(BATCH + "--out results")
    assert (done.code, "--overwrite" in done.out) == (1, True)
    assert ek.load("results/a/fit.ergmkit").coef.equals(before.coef)
    assert run(BATCH + "--out results --overwrite").code == 0
    assert len(ek.load("results/a/imputation.ergmkit").net.ties) == len(before.net.ties) - 1
    assert summary().loc["b", "resumed"]


def test_an_unfinished_fit_is_not_imputed_until_it_has_been_continued(run, schools):
    assert run(BATCH + "--out results --time-limit 0.0001").code == 3
    assert not Path("results/a/imputation.ergmkit").exists()
    assert run(BATCH + "--out results").code == 0
    assert summary()["draws"].tolist() == [3, 3]


def test_a_result_depends_on_neither_the_other_networks_nor_the_workers(run, schools):
    run(BATCH + "--out both --seed 1 --workers 1")
    run(BATCH.replace("data/*", "data/b") + "--out one --seed 1 --workers 2")
    both, one = (Path(name, "b", "imputed_ties.csv").read_text() for name in ("both", "one"))
    assert both == one


def test_a_process_that_dies_costs_no_other():
    jobs = {"dies": partial(os._exit, 9), "lives": partial(pow, 2, 5)}
    assert list(run_apart(jobs, 1, [])) == [("dies", None, 9), ("lives", 32, 0)]
