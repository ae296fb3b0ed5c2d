"""Install the plugins in plugins/ and both kinds of new project, and run their tests.

They go into a fresh environment that borrows this one's packages and leaves them untouched.
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
USE_WITHOUT_IMPORT = """
import ergmkit as ek
net = ek.testing.example_network("undirected")
print(ek.statistics("edges + clique(4) + in_python_gap('score')", net))
"""


def fresh_python(folder: Path) -> Path:
    venv.create(folder, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    borrow = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n"
    Path(paths["purelib"], "borrowed.pth").write_text(borrow, encoding="utf-8")
    return Path(paths["scripts"], "python")


def main(work: Path) -> None:
    python = fresh_python(work / "environment")

    def run(*arguments: object) -> None:
        subprocess.run([python, *map(str, arguments)], cwd=work, check=True)

    before = subprocess.run([python, "-c", USE_WITHOUT_IMPORT], capture_output=True, text=True)
    if "no term named 'clique'" not in before.stderr:
        sys.exit(f"The environment should start without plugins.\n{before.stderr}")

    projects = work / "projects"
    shutil.copytree(
        ROOT / "plugins", projects, ignore=shutil.ignore_patterns("build", "*.egg-info")
    )
    run("-m", "ergmkit", "new-plugin", projects / "in-python")
    run("-m", "ergmkit", "new-plugin", projects / "in-c", "--c")
    folders = sorted(path.parent for path in projects.glob("*/pyproject.toml"))
    run("-m", "pip", "install", "--quiet", "--disable-pip-version-check", *folders)
    run("-c", USE_WITHOUT_IMPORT)
    run("-m", "pytest", "--quiet", "--import-mode=importlib", *(f / "tests" for f in folders))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
