"""Where results go: checked before any work is done, and written whole or not at all."""

from __future__ import annotations

import json
import math
import os
from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ergmkit.atomic import atomic_path
from ergmkit.cli.inputs import SAVED, input_paths
from ergmkit.errors import DataError, listing
from ergmkit.network.grid import write_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SUFFIXES = {
    "saved": (SAVED,),
    "table": (".csv", ".tsv", ".xlsx"),
    "paper": (".txt", ".md", ".tex", ".html"),
    "plot": (".png", ".pdf", ".svg"),
    "folder": ("",),
}
_READ_FROM_FOLDERS = (*_SUFFIXES["table"], ".txt", ".json")


class Outputs:
    """The paths given as --out, each of one of the `kinds` that its suffix tells."""

    def __init__(self, args: Namespace, *kinds: str) -> None:
        suited = {suffix: kind for kind in kinds for suffix in _SUFFIXES[kind]}
        self._paths: list[tuple[str, Path]] = []
        for path in args.out or ():
            if path.suffix.lower() not in suited:
                endings = listing((suffix or "nothing (a folder)" for suffix in suited), 20)
                raise DataError(f"Cannot tell what to write to {path}. End it in {endings}.")
            require_free(args, path, is_folder=not path.suffix)
            self._paths.append((suited[path.suffix.lower()], path))
        if self.wants("plot"):
            from ergmkit.diagnostics.canvas import require_matplotlib

            require_matplotlib().use("agg")

    def wants(self, kind: str) -> bool:
        return kind in dict(self._paths)

    def write(self, kind: str, writer: Callable[[Path], object]) -> None:
        for own, path in self._paths:
            if own == kind:
                writer(path)

    def table(self, make: Callable[[], pd.DataFrame]) -> None:
        self.write("table", lambda path: write_table(make(), path))

    def plot(self, make: Callable[[], Figure]) -> None:
        def draw(path: Path) -> None:
            with atomic_path(path) as scratch:
                make().savefig(scratch, dpi=150)

        self.write("plot", draw)


def require_apart_from_input(args: Namespace, path: Path) -> None:
    target = path.expanduser().resolve()
    for source in filter(Path.exists, input_paths(args)):
        is_same = target.exists() and target.samefile(source)
        in_folder = target.parent.exists() and target.parent.samefile(source)
        holds = source.resolve().is_relative_to(target)
        if is_same or holds or (in_folder and target.suffix.lower() in _READ_FROM_FOLDERS):
            raise DataError(f"Writing {path} could change the input {source}. Choose another path.")


def require_free(args: Namespace, path: Path, is_folder: bool) -> None:
    require_apart_from_input(args, path)
    target = path.expanduser()
    if target.exists() and target.is_dir() != is_folder:
        kind = "folder" if target.is_dir() else "file"
        raise DataError(f"{path} is a {kind}. Choose another path.")
    in_use = any(target.iterdir()) if target.is_dir() else target.exists()
    if in_use and not args.overwrite:
        raise DataError(f"{path} exists. Choose another path, or pass --overwrite.")
    above = next(folder for folder in target.resolve().parents if folder.exists())
    if not above.is_dir() or not os.access(above, os.W_OK):
        raise DataError(f"Cannot write {path}: {above} is not a folder that you may write to.")


def require_resumable(args: Namespace, marker: str) -> None:
    """A folder that an earlier run left its `marker` in is ours to go on with."""
    require_apart_from_input(args, args.out / "summary.csv")
    if (args.out / marker).exists():
        require_apart_from_input(args, args.out)
    else:
        require_free(args, args.out, is_folder=True)


def plain(value: Any) -> Any:
    """Strict JSON: tables as lists of rows, NaN as null, and infinities as text."""
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("records")
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if isinstance(value, Mapping | pd.Series):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [plain(item) for item in value]
    return value


def report(args: Namespace, text: object, record: Callable[[], Mapping[str, Any]]) -> None:
    print(json.dumps(plain(record()), default=str, allow_nan=False) if args.json else text)
