"""Delimited text and workbooks, as a grid of text cells."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.atomic import PathLike, atomic_path
from ergmkit.errors import DataError
from ergmkit.network import limits, workbooks

Rows = Iterable[tuple[int, list[str]]]

# A spreadsheet runs a cell that starts like this, unless an apostrophe marks it as text.
_FORMULA = re.compile(r"'*\s*(?:[=@]|[+-](?![\d.]*(?:[eE][+-]?\d+)?$|inf$))")
_COMMENT = re.compile(r"```|[#%](?:\s|$)")
_NUMBERS = re.compile(r"(?:[\d\s.+-]|NA)*")


def checked_file(path: PathLike) -> Path:
    file = Path(path).expanduser()
    if not file.is_file():
        raise DataError(f"Cannot read {path}: there is no such file. Check the path.")
    size = file.stat().st_size
    limits.require_within(size, limits.MOST_FILE_BYTES, f"bytes in {path}", "Load it with pandas.")
    return file


def read_text(path: PathLike) -> str:
    not_text = DataError(
        f'{path} is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8" or .xlsx).'
    )
    try:
        text = checked_file(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise not_text from None
    if "\0" in text:  # it would pass for part of an id
        raise not_text
    return unicodedata.normalize("NFC", text)


def read_grid(path: PathLike, sheets: Sequence[str] = ()) -> pd.DataFrame:
    """Every cell as stripped text, indexed by line number, without the empty rows and margins.

    Of a workbook, the sheet named after "#" in the path, or one of `sheets`, or the only one.
    `attrs["decimal_comma"]` says whether a comma in a number can be its decimal mark.
    """
    rows: Rows
    if workbooks.is_workbook(path):
        file, sheet = workbooks.split_sheet(path)
        rows, delimiter = workbooks.read_sheet(checked_file(file), sheet, sheets), ";"
    else:
        text = read_text(path)
        stated = re.match(r'"?sep=([,;|\t])"?[,;]*\n', text)
        delimiter = stated[1] if stated else _delimiter(text, Path(path).suffix.lower())
        rows = _text_rows(text[stated.end() - 1 :] if stated else text, delimiter, path)
    grid = _padded(rows, path)
    grid.attrs["decimal_comma"] = delimiter != ","
    return grid


def _padded(rows: Rows, path: PathLike) -> pd.DataFrame:
    lines, widths, cells = [], [], []
    for line, row in rows:  # one flat list, as a million short ones keep the collector busy
        if any(row):
            lines.append(line)
            widths.append(len(row))
            cells += row
    if not lines:
        return pd.DataFrame()
    require_table_size(len(lines) * max(widths), path)
    padded = np.full((len(lines), max(widths)), "", object)
    padded[np.arange(max(widths)) < np.array(widths)[:, None]] = np.array(cells, object)
    used = np.flatnonzero((padded != "").any(axis=0))
    return pd.DataFrame(padded[:, used[0] : used[-1] + 1], np.array(lines), dtype=object)


def require_table_size(cells: int, path: PathLike) -> None:
    remedy = "Use a list of ties, or build the network in memory."
    limits.require_within(cells, limits.MOST_TABLE_CELLS, f"cells in {path}", remedy)


def _text_rows(text: str, delimiter: str, path: PathLike) -> Rows:
    lines = _lines(text, delimiter)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    clean, start = _unguarded if "'" in text else str.strip, 1
    try:
        for row in reader:
            yield start, list(map(clean, row))
            start = reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"{path}, line {start}: {error}. Look for an unmatched quote.") from None


def _lines(text: str, delimiter: str) -> Iterator[str]:
    for line in io.StringIO(text):
        if (
            line[0] in "#%`"
            and _COMMENT.match(line)
            and (delimiter == " " or delimiter not in line)
        ):
            yield "\n"
        else:
            yield line.strip().replace("\t", " ") + "\n" if delimiter == " " else line


def _delimiter(text: str, suffix: str) -> str:
    """The mark that splits most lines, and most evenly."""
    head = (line for line in io.StringIO(text[:2_000_000]) if line.strip())
    lines = list(islice((line for line in head if not _COMMENT.match(line)), 60))
    unquoted = re.sub(r'"[^"]*"', "x", "".join(lines)).splitlines()

    def evenness(mark: str) -> tuple[int, int]:
        widths = Counter(line.count(mark) for line in unquoted if mark in line)
        return widths.total(), max(widths.values(), default=0)

    best = max("\t;,|", key=evenness)
    split = evenness(best)[0]
    if 2 * split >= len(unquoted) or (split and best in unquoted[0]):
        return best
    spaced = suffix not in (".csv", ".tsv") or _NUMBERS.fullmatch("".join(lines[1:]))
    return " " if spaced else ","


def _unguarded(cell: str) -> str:
    cell = cell.strip()
    return cell[1:].strip() if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guarded(cell: Any) -> Any:
    return "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _table_text(frame: pd.DataFrame, delimiter: str) -> str:
    """A table without its index, in which no text can run as a spreadsheet formula."""
    safe = frame.set_axis(range(frame.shape[1]), axis=1)
    for place, cells in list(safe.items()):
        if cells.dtype.kind not in "biuf" and re.search(
            "[=@+-]", "".join(map(str, cells.tolist()))
        ):
            safe[place] = pd.Series(map(_guarded, cells), cells.index, object)
    safe.columns = pd.Index([_guarded(label) for label in frame.columns], tupleize_cols=False)
    text = safe.to_csv(sep=delimiter, index=False, lineterminator="\n")
    if _delimiter(text, ".csv") != delimiter or re.search(r"(?m)^[#%`]|\r", text):
        return safe.to_csv(
            sep=delimiter, index=False, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
        )
    return text


def write_table(frame: pd.DataFrame, path: PathLike) -> None:
    """Write CSV, TSV or a workbook, by the suffix: atomically, and without the index."""
    with atomic_path(path) as scratch:
        if workbooks.is_workbook(path):
            workbooks.write_sheets({"Sheet1": frame}, scratch)
        else:
            delimiter = "\t" if Path(path).suffix.lower() == ".tsv" else ","
            scratch.write_text(_table_text(frame, delimiter), encoding="utf-8", newline="")
