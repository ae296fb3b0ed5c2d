"""A new plugin project, from the files in templates/."""

import keyword
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from string import Template

from ergmkit.errors import PluginError

TEMPLATES = Path(__file__).with_name("templates")

# Where each template goes, within the project.
_PLACES = {
    "README.md": "README.md",
    "gitignore": ".gitignore",
    "pyproject.toml": "pyproject.toml",
    "setup.py": "setup.py",
    "MANIFEST.in": "MANIFEST.in",
    "package.py": "src/{package}/__init__.py",
    "kernels.c": "src/{package}/kernels.c",
    "tests.py": "tests/test_{package}.py",
}


def write_project(folder: Path, header: Path | None) -> None:
    """With a `header`, the project is in C and carries a copy of it."""
    package = _package_name(folder.name)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise PluginError(f"{folder} already exists. Choose another name, or remove it.")
    words = {"name": folder.name, "package": package, "prefix": package.removeprefix("ergmkit_")}
    if not words["prefix"].isidentifier():
        words["prefix"] = package
    sources = [
        *(TEMPLATES / "common").iterdir(),
        *(TEMPLATES / ("c" if header else "python")).iterdir(),
    ]
    files = {
        _PLACES[source.stem].format(**words): Template(source.read_text("utf-8")).substitute(words)
        for source in sources
    }
    if header:
        files[f"src/{package}/ergmkit.h"] = header.read_text("utf-8")
    for place, text in files.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_text(text, "utf-8")


def _package_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z]([\w-]*[A-Za-z0-9])?", name, re.ASCII):
        raise PluginError(
            f"{name!r} cannot name a project. Use letters, digits and hyphens, with a letter "
            "first, as in my-terms."
        )
    package = name.lower().replace("-", "_")
    spec = find_spec(package)
    if keyword.iskeyword(package) or package in sys.stdlib_module_names or (spec and spec.origin):
        raise PluginError(f"Python already has something named {package}. Choose another name.")
    return package
