"""Install ergmkit outside the checkout, in every way that users do, and run `ergmkit demo`.

    python tools/check_installs.py python3.11 python3.13 [--ways wheel sdist git]

It needs uv and a C compiler, and tests the last commit. The first Python builds the sdist and,
from that, the one wheel that must serve them all.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WAYS = ("wheel", "sdist", "git")


def run(*command: object, folder: Path) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"FAILED: {' '.join(words)}\n{done.stdout}{done.stderr}")
    return done.stdout


def requirement(way: str, folder: Path) -> str:
    """A copy of its own for each install, or uv would reuse what another Python compiled."""
    if way == "git":
        run("git", "clone", ROOT, "source", folder=folder)
        return f"ergmkit @ git+{(folder / 'source').as_uri()}"
    (built,) = folder.parent.glob("dist/*.whl" if way == "wheel" else "dist/*.tar.gz")
    return str(shutil.copy(built, folder))


def check(uv: str, python: str, requirement: str, folder: Path) -> None:
    run(uv, "venv", "--python", python, "venv", folder=folder)
    run(uv, "pip", "install", "--python", "venv", requirement, folder=folder)
    command = folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "ergmkit"
    if "Converged: yes" not in run(command, "demo", "--pupils", 40, folder=folder):
        sys.exit(f"FAILED: the demo did not converge with {requirement} on {python}")
    # Goodness of fit has a compiled library of its own, which the demo does not load.
    ties = min((folder / "ergmkit-demo").glob("*[0-9].csv"))
    run(command, "fit", ties, "--model", "edges", "--out", "fit.ergmkit", folder=folder)
    run(command, "gof", "fit.ergmkit", "--draws", 4, folder=folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="+")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    args = parser.parse_args()
    uv = shutil.which("uv") or sys.exit("This needs uv: pip install uv")
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        run("git", "clone", ROOT, "source", folder=work)
        run(uv, "build", "--python", args.pythons[0], "--out-dir", "dist", "source", folder=work)
        for number, python in enumerate(args.pythons):
            version = run(python, "--version", folder=work).strip()
            for way in args.ways:
                folder = work / f"{way}-{number}"
                folder.mkdir()
                check(uv, python, requirement(way, folder), folder)
                print(f"{version}, {way}: ok", flush=True)


if __name__ == "__main__":
    main()
