"""Imputed networks as files for other programs."""

from __future__ import annotations

import re
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from ergmkit.atomic import PathLike
from ergmkit.errors import DataError, listing
from ergmkit.network.files.bundles import node_cells
from ergmkit.network.files.writing import write
from ergmkit.network.grid import write_table

if TYPE_CHECKING:
    from ergmkit.imputation.result import Imputation

_SUFFIXES = {"edges": "csv", "graphml": "graphml", "siena": "dat"}
_TABLES = ("nodes.csv", "probabilities.csv", "coefficients.csv")
_DRAW = re.compile(rf"draw-\d+\.({'|'.join(_SUFFIXES.values())})")


def export(imputed: Imputation, folder: PathLike, format: str, overwrite: bool) -> Path:
    if format not in _SUFFIXES:
        raise DataError(f"`format` must be one of {listing(_SUFFIXES)}, not {format!r}.")
    target = Path(folder).expanduser()
    try:
        target.mkdir(parents=True, exist_ok=True)
        earlier = _earlier_draws(target, overwrite)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=target) as scratch:
            _write_files(imputed, Path(scratch), format)
            for file in earlier:  # any that stayed would pass for draws of this imputation
                file.unlink()
            for file in Path(scratch).iterdir():
                file.replace(target / file.name)
    except OSError as error:
        raise DataError(f"Cannot write to the folder {folder}: {error.strerror}.") from error
    return target


def _earlier_draws(target: Path, overwrite: bool) -> list[Path]:
    draws = [file for file in target.iterdir() if _DRAW.fullmatch(file.name)]
    tables = [name for name in _TABLES if (target / name).exists()]
    is_export = bool(draws) and len(tables) == len(_TABLES)
    if is_export and not overwrite:
        raise DataError(f"{target} holds imputations already. Pass overwrite=True to replace them.")
    if (draws or tables) and not is_export:
        raise DataError(
            f"{target} holds {listing([*tables, *(file.name for file in draws)])}, which would be "
            "replaced. Choose another folder."
        )
    return draws


def _write_files(imputed: Imputation, folder: Path, format: str) -> None:
    width = len(str(len(imputed)))
    for k in range(len(imputed)):
        file = folder / f"draw-{k + 1:0{width}}.{_SUFFIXES[format]}"
        write(imputed.network(k), file, format=format, notes=format == "graphml")
    coefficients = imputed.coefficients.copy()
    coefficients.insert(0, "draw", range(1, len(imputed) + 1), allow_duplicates=True)
    tables = (node_cells(imputed.net), imputed.tie_probabilities(zeros=False), coefficients)
    for name, table in zip(_TABLES, tables, strict=True):
        write_table(table, folder / name)
