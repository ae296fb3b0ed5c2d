import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import ergmkit as ek

MODEL = "edges + mutual + nodematch('grade')"
FIT = f"""fit data/a --nonrespondents "responded == 0" --model "{MODEL}" -c "bd(maxout=10)" """
MANUAL = Path(__file__).resolve().parents[2] / "docs" / "cli.md"


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_the_manuals_commands_run_and_write_what_they_name(run):
    page = MANUAL.read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).replace("\\\n", "")
    commands = re.split(r"(?m)^ergmkit ", script)[1:]
    assert len(commands) > 8
    for command in commands:
        done = run(command)
        assert done.code == 0, (command, done.err)
        assert all(Path(path).exists() for path in re.findall(r"--out (\S+)", command))
    assert len(ek.load("imputed.ergmkit")) == 20
    assert set(pd.read_csv("study/summary.csv")["network"]) == {"north", "south"}


def test_commands_give_what_the_library_gives(run, schools):
    fit = ek.fit(ek.Model(MODEL, "bd(maxout=10)"), schools["a"], seed=1)
    record = strict_json(run(FIT + "--seed 1 --json --out fit.ergmkit").out)
    assert {row["term"]: row["coef"] for row in record["coefficients"]} == fit.coef.to_dict()
    assert record["unknown_dyads"] == len(fit.net.unknown)
    run("impute fit.ergmkit --draws 7 --seed 2 --out p.csv")
    expected = ek.impute(fit, 7, seed=2).tie_probabilities()
    pd.testing.assert_frame_equal(pd.read_csv("p.csv"), expected)
    record = strict_json(run("gof fit.ergmkit --draws 8 --seed 3 --json").out)
    assert record["p"] == ek.gof(fit, draws=8, seed=3).p_values.to_dict()
    assert "Infinity" in [row["value"] for row in record["table"]]
    run("simulate fit.ergmkit --draws 3 --seed 4 --out drawn")
    edges = fit.simulate(3, seed=4).statistics["edges"]
    assert pd.read_csv("drawn/ties.csv").groupby("draw").size().tolist() == edges.tolist()


def test_an_unconverged_fit_is_saved_refused_and_continued(run, schools):
    done = run(FIT + "--time-limit 0.0001 --seed 1 --out cut.ergmkit")
    assert (done.code, "warning: The fit did not converge" in done.err) == (3, True)
    done = run("impute cut.ergmkit --out imputed")
    assert (done.code, "--allow-unconverged" in done.err) == (1, True)
    assert run("fit cut.ergmkit --seed 1 --out whole.ergmkit").code == 0
    assert ek.load("whole.ergmkit").converged


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "usage"),
        ("fit data/a", "--model"),
        ("fit nowhere -m edges", "nowhere"),
        ("fit data/a -m 'edges + mutal'", "mutual"),
        ("fit data/a -m 'edges + ('", "^"),
        ("fit data/a -m edges -m mutual", "one --model"),
        ("fit data/a -m edges -c 'bd(maxout=1)'", "excess"),
        ("fit data/a -m edges --workers 0", "--workers"),
        ("fit data/a -m edges --nonrespondents 1,99", "99"),
        ("fit data/a -m edges --out fit.pkl", ".ergmkit"),
        ("fit data/a -m edges --out data/a/edges.csv/fit.ergmkit", "not a folder"),
        ("impute data/a -m edges", "--out"),
        ("simulate data/a -m edges --coef -1,2", "needs 1 coefficients"),
        ("simulate data/a -m edges --coef x", "list of numbers"),
        ("gof absent.ergmkit", "Cannot read"),
        ("show data/a/edges.csv", "not a result"),
        ("batch data/a data/a -m edges --out results", "twice"),
    ],
)
def test_a_mistake_gets_a_message_and_code_2(run, schools, line, message):
    done = run(line)
    assert (done.code, done.out) == (2, "")
    assert message in done.err


@pytest.mark.parametrize(
    "line",
    [
        "fit data/a -m edges --out data/a/edges.csv",
        "fit data/a -m edges --out data/a/missing.csv",
        "fit data/a/edges.csv --nodes data/b/nodes.csv -m edges --out link.csv",
        "impute data/a -m edges --out data/b/../a",
        "simulate data/a -m edges --out data",
        "batch data/a data/b -m edges --out data",
        "study data/a -m edges --out data/a",
    ],
)
def test_input_is_never_overwritten(run, schools, line):
    Path("link.csv").symlink_to("data/b/nodes.csv")
    before = {path: path.read_bytes() for path in Path("data").rglob("*.*")}
    done = run(line + " --overwrite")
    assert (done.code, "could change the input" in done.err) == (2, True)
    assert {path: path.read_bytes() for path in Path("data").rglob("*.*")} == before


def test_earlier_output_is_replaced_only_when_asked(run, schools):
    assert run("fit data/a -m edges --out fit.ergmkit").code == 0
    assert "--overwrite" in run("fit data/b -m edges --out fit.ergmkit").err
    assert len(ek.load("fit.ergmkit").net.ties) == len(schools["a"].ties)
    assert run("fit data/b -m edges --out fit.ergmkit --overwrite").code == 0
    assert len(ek.load("fit.ergmkit").net.ties) == len(schools["b"].ties)
    assert "no effect" in run("gof fit.ergmkit --nonrespondents silent").err


def test_the_demo(run):
    done = run("demo --draws 3 --pupils 60")
    assert done.code == 0 and "Converged: yes" in done.out and "reciprocate" in done.out
    row = next(line for line in done.out.splitlines() if line.startswith("mutual"))
    true, estimate, se = map(float, row.split()[1:4])
    assert abs(estimate - true) < 3 * se
    Path("ergmkit-demo").rename("mine")
    assert "--overwrite" in run("demo --draws 2 --pupils 60 --out mine").err
    assert len(list(Path("mine").glob("draw-*.csv"))) == 3


def test_help_loads_nothing_heavy():
    script = (
        "import sys; from ergmkit.cli.main import build_parser; build_parser().format_help();"
        "sys.exit(' '.join({'numpy', 'pandas', 'cffi'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_ends_a_long_run_without_a_traceback_or_output(schools):
    line = "simulate data/a -m edges --coef -2 --interval 100000000000 --progress --out s.csv"
    with subprocess.Popen(
        [sys.executable, "-m", "ergmkit", *line.split()],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stderr.read(5)  # the progress bar has started
        process.send_signal(signal.SIGINT)
        error = process.communicate(timeout=60)[1]
    assert (process.returncode, b"Traceback" in error) == (130, False)
    assert not Path("s.csv").exists()
