import shlex
from dataclasses import dataclass

import pytest

import ergmkit as ek
from ergmkit.cli.main import main


@dataclass
class Done:
    code: int
    out: str
    err: str


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        try:
            code = main(shlex.split(line))
        except SystemExit as stop:
            code = stop.code
        return Done(code, *capsys.readouterr())

    return run


@pytest.fixture
def schools(run, tmp_path):
    """The raw folders data/a and data/b, in which non-respondents merely name nobody."""
    nets = {name: ek.datasets.school(30, seed=seed) for seed, name in enumerate("ab")}
    for name, net in nets.items():
        ek.write(net.with_ties(net.ties), tmp_path / "data" / name, notes=False)
    return nets
