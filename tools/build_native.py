"""Compile the engine and the built-in kernels beside their sources.

`python tools/build_native.py` rebuilds what has changed. CFLAGS and LDFLAGS are honoured.
"""

import os
import re
import shutil
import sys
from pathlib import Path

import cffi
from setuptools import Distribution, Extension

CORE = Path("framework/ergmkit/core")
KERNEL_PACKAGES = [
    Path("framework/ergmkit/authoring"),
    Path("framework/ergmkit/designs"),
    Path("framework/ergmkit/diagnostics"),
    Path("terms/ergmkit_terms"),
    Path("constraints/ergmkit_constraints"),
]
SCRATCH = Path("build/native")
WARNINGS = ["-Wall", "-Wextra", "-Wno-unused-parameter", "-Wno-missing-field-initializers"]
UNIX_FLAGS = ["-std=c11", "-O3", "-fno-math-errno", "-fno-wrapv", "-fvisibility=hidden", *WARNINGS]


def declarations(header: Path) -> str:
    """The part of a header that Python needs, so that no struct is declared twice."""
    text = header.read_text(encoding="utf-8")
    return "".join(re.findall(r"/\* cffi: begin \*/(.*?)/\* cffi: end \*/", text, re.DOTALL))


def emit_engine_wrapper() -> Path:
    ffi = cffi.FFI()
    ffi.cdef(declarations(CORE / "include/ergmkit.h") + declarations(CORE / "src/engine.h"))
    ffi.set_source("ergmkit.core._engine", '#include "engine.h"', compiler_verbose=False)
    wrapper = SCRATCH / "engine_wrapper.c"
    ffi.emit_c_code(str(wrapper))
    return wrapper


def compile_library(name: str, sources: list[Path], folder: Path) -> Path:
    windows = sys.platform == "win32"
    extension = Extension(
        name,
        sources=[str(path) for path in sources],
        include_dirs=[str(CORE / "include"), str(CORE / "src")],
        libraries=[] if windows else ["m"],
        extra_compile_args=["/std:c11", "/O2"] if windows else UNIX_FLAGS,
        py_limited_api=True,
    )
    command = Distribution({"ext_modules": [extension]}).get_command_obj("build_ext")
    command.build_temp = command.build_lib = str(SCRATCH / folder.name)
    command.force = True
    command.ensure_finalized()
    command.get_export_symbols = lambda _: []  # the sources mark their own exports
    command.run()
    built = Path(command.get_ext_fullpath(name))
    (folder / built.name).unlink(missing_ok=True)  # a running process keeps its old copy
    return Path(shutil.copy(built, folder))


def current_library(name: str, folder: Path) -> Path | None:
    """The library already built in `folder`, unless a source or the flags have changed."""
    inputs = [*folder.rglob("*.[ch]"), CORE / "include/ergmkit.h", SCRATCH / "flags"]
    newest = max(path.stat().st_mtime for path in inputs)
    return next((p for p in folder.glob(f"{name}.*") if p.stat().st_mtime > newest), None)


def record_flags() -> None:
    flags = repr([UNIX_FLAGS, os.environ.get("CFLAGS"), os.environ.get("LDFLAGS")])
    record = SCRATCH / "flags"
    if not record.exists() or record.read_text() != flags:
        record.write_text(flags)


def build(root: Path) -> list[Path]:
    os.chdir(root)
    SCRATCH.mkdir(parents=True, exist_ok=True)
    record_flags()
    libraries = [
        current_library("_engine", CORE)
        or compile_library("_engine", [emit_engine_wrapper(), *sorted(CORE.glob("src/*.c"))], CORE)
    ]
    for folder in KERNEL_PACKAGES:
        if sources := sorted(folder.rglob("*.c")):
            libraries.append(
                current_library("_kernels", folder) or compile_library("_kernels", sources, folder)
            )
    return [root / path for path in libraries]


if __name__ == "__main__":
    build(Path(__file__).resolve().parents[1])
