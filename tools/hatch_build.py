"""Hatchling's hook: compile the C code in place and ship it in an abi3 wheel."""

import os
import re
import runpy
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def platform_tag() -> str:
    """On macOS, what the code was compiled for may not be what Python was compiled for."""
    platform = sysconfig.get_platform()
    if platform.startswith("macosx"):
        _, target, machine = platform.split("-")
        major, _, minor = os.environ.get("MACOSX_DEPLOYMENT_TARGET", target).partition(".")
        asked = re.findall(r"-arch\s+(\w+)", os.environ.get("ARCHFLAGS", ""))
        machine = "universal2" if len(asked) > 1 else asked[0] if asked else machine
        platform = f"macosx-{major}.{minor if int(major) < 11 else 0}-{machine}"
    return platform.replace("-", "_").replace(".", "_")


class NativeBuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        libraries = runpy.run_path(str(root / "tools" / "build_native.py"))["build"](root)
        build_data["pure_python"] = False
        build_data["tag"] = f"cp311-abi3-{platform_tag()}"
        build_data["artifacts"] += [path.relative_to(root).as_posix() for path in libraries]
