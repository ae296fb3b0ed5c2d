"""Finished pieces on disk: one JSON file each, whole or absent."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.atomic import write_text
from ergmkit.errors import DataError
from ergmkit.sampling.options import Seed, seed_sequence

Columns = dict[str, list[Any]]


def as_columns(table: pd.DataFrame) -> Columns:
    """Through JSON and back, so that a fresh result is exactly what a resumed run would read."""
    columns: Columns = json.loads(json.dumps(table.to_dict("list"), default=np.generic.item))
    return columns


def lasting_seed(seed: Seed, folder: str | os.PathLike[str] | None) -> np.random.SeedSequence:
    """Without a seed, a folder keeps the one that it was first given, so that a run can resume."""
    if seed is not None or folder is None:
        return seed_sequence(seed)
    store = Store(folder)
    saved = store.read("seed")
    if "entropy" not in saved:
        saved = {"entropy": np.random.SeedSequence().entropy}
        store.write("seed", saved)
    return np.random.SeedSequence(saved["entropy"])


class Store:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).expanduser()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise DataError(f"Cannot use {folder} as a folder: {error.strerror}.") from error

    def read(self, name: str) -> dict[str, Any]:
        """Empty if the file is absent or damaged: the piece is then simply run again."""
        try:
            saved = json.loads((self.folder / f"{name}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        return saved if isinstance(saved, dict) else {}

    def write(self, name: str, content: dict[str, Any]) -> None:
        write_text(self.folder / f"{name}.json", json.dumps(content))
