import shlex
import shutil
import subprocess
import sysconfig
import warnings

import pytest

from ergmkit.cli.plugins import HEADER
from ergmkit.model.registry import CONSTRAINTS, TERMS


@pytest.fixture(autouse=True)
def forget_definitions(monkeypatch):
    for registry in (TERMS, CONSTRAINTS):
        monkeypatch.setattr(registry, "_defined", {})


@pytest.fixture
def may_be_slow():
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* is slow")
        yield


@pytest.fixture(scope="session")
def compile_c():
    """Build C source as the library `path`.so."""
    compiler = shlex.split(sysconfig.get_config_var("CC") or "cc")
    if not shutil.which(compiler[0]):
        pytest.skip("needs a C compiler")

    def build(source, path):
        flags = ["-shared", "-fPIC", "-std=c11", "-Wall", "-Werror", f"-I{HEADER.parent}"]
        command = [*compiler, *flags, "-x", "c", "-", "-o", f"{path}.so"]
        subprocess.run(command, input=source, text=True, check=True)

    return build
