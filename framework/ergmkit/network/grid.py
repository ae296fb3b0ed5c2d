"""Delimited text and workbooks, as a grid of text cells."""

from __future__ import annotations

import csv
import io
import os
from pathlib import Path

import pandas as pd

from ergmkit.errors import DataError

PathLike = str | os.PathLike[str]


def read_text(path: PathLike) -> str:
    try:
        return Path(path).expanduser().read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise DataError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None


def read_grid(path: PathLike) -> pd.DataFrame:
    """Every cell as stripped text, indexed by line number."""
    text = read_text(path)
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    rows = [
        [cell.strip() for cell in row] for row in csv.reader(io.StringIO(text), delimiter=delimiter)
    ]
    return pd.DataFrame([row for row in rows if any(row)], dtype=object).fillna("")
