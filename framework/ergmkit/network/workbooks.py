"""Excel workbooks, through openpyxl."""

from __future__ import annotations

import math
import os
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from ergmkit.errors import DataError, ErgmError, listing
from ergmkit.network import limits
from ergmkit.network.ids import id_text

NOTES_SHEET = "ergmkit"
_WORKBOOK = re.compile(r"(.*\.(?:xls[xm]?|ods))(?:#(.+))?", re.IGNORECASE | re.DOTALL)
_PROSE = re.compile(rf"{NOTES_SHEET}|read ?me|notes?|about|info|codebook|instructions")
_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_575, 16_384, 32_767


def is_workbook(path: str | os.PathLike[str]) -> bool:
    return _WORKBOOK.fullmatch(os.fspath(path)) is not None


def split_sheet(path: str | os.PathLike[str]) -> tuple[str, str | None]:
    """The file and the sheet of "book.xlsx#sheet"."""
    found = _WORKBOOK.fullmatch(os.fspath(path))
    return (found[1], found[2]) if found else (os.fspath(path), None)


def _openpyxl() -> Any:
    try:
        import openpyxl
    except ImportError:
        raise DataError("Excel files need openpyxl. Install it with pip, or use CSV.") from None
    return openpyxl


@contextmanager
def _opened(file: Path, values: bool = True) -> Iterator[Any]:
    load = _openpyxl().load_workbook
    try:
        with zipfile.ZipFile(file) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        limits.require_within(size, limits.MOST_FILE_BYTES, f"bytes in {file}", "Use CSV.")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
            with closing(load(file, read_only=True, data_only=values)) as book:
                yield book
    except ErgmError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML layers raise
        raise DataError(
            f"{file} is not a readable .xlsx workbook ({error}). Save it as .xlsx or CSV."
        ) from None


def sheet_names(file: Path) -> list[str]:
    with _opened(file) as book:
        return [sheet.title for sheet in book.worksheets]


def read_sheet(file: Path, name: str | None, usual: Sequence[str]) -> list[tuple[int, list[str]]]:
    """The numbered rows of a sheet, as text."""
    with _opened(file, values=False) as book:
        sheet = _chosen(book, file, name, usual)
        title, rows = sheet.title, _values(sheet, file)
    formulas = [
        (i, j) for i, row in enumerate(rows) for j, cell in enumerate(row) if str(cell)[:1] == "="
    ]
    if formulas:
        with _opened(file) as book:
            rows = _values(book[title], file)
        if all(rows[i][j] is None for i, j in formulas):
            raise DataError(
                f"{file}, row {formulas[0][0] + 1}: a formula has no saved result. Open the "
                "workbook in a spreadsheet program and save it."
            )
    return [(line, [_text(cell) for cell in row]) for line, row in enumerate(rows, 1)]


def _text(cell: object) -> str:
    return "" if cell is None else id_text(cell)


def _values(sheet: Any, file: Path) -> list[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows, cells = [], 0
    for row in sheet.iter_rows(values_only=True):
        rows.append(row)
        cells += len(row) + 10  # so that empty rows count too
        limits.require_within(cells, limits.MOST_TABLE_CELLS, f"cells in {file}", "Use CSV.")
    return rows


def _chosen(book: Any, file: Path, name: str | None, usual: Sequence[str]) -> Any:
    sheets = {sheet.title.strip().lower(): sheet for sheet in book.worksheets}
    for wanted in usual if name is None else [name.strip().lower()]:
        if wanted in sheets:
            return sheets[wanted]
    filled = [
        sheet
        for title, sheet in sheets.items()
        if not _PROSE.fullmatch(title) and sheet.sheet_state == "visible" and _has_cells(sheet)
    ]
    if name is None and len(filled) < 2:
        return (filled or book.worksheets)[0]
    titles = [sheet.title for sheet in filled]
    raise DataError(
        f"{file} has the sheets {listing(titles)}. Name one after the path, as in "
        f'"{file.name}#{titles[0] if titles else "Sheet1"}".'
    )


def _has_cells(sheet: Any) -> bool:
    sheet.reset_dimensions()
    return any(cell is not None for row in sheet.iter_rows(values_only=True) for cell in row)


def write_sheets(tables: Mapping[str, pd.DataFrame], file: Path) -> None:
    """Text is stored as text, whatever it starts with."""
    if file.suffix.lower() != ".xlsx":
        raise DataError(f"Cannot write {file.name}. The name of a workbook must end in .xlsx.")
    openpyxl = _openpyxl()
    for name, table in tables.items():
        _require_fit(name, table, openpyxl.cell.cell.ILLEGAL_CHARACTERS_RE)
    book = openpyxl.Workbook(write_only=True)

    def stored(sheet: Any, value: Any) -> Any:
        if pd.api.types.is_scalar(value) and (pd.isna(value) or value == ""):
            return None
        if pd.api.types.is_bool(value) or (pd.api.types.is_number(value) and _fits(value)):
            return value
        cell = openpyxl.cell.WriteOnlyCell(sheet, str(value))
        cell.data_type = "s"
        return cell

    for name, table in tables.items():
        sheet = book.create_sheet(name)
        for row in chain([tuple(table.columns)], table.itertuples(index=False, name=None)):
            sheet.append([stored(sheet, value) for value in row])
    book.save(file)


def _fits(number: Any) -> bool:
    """Excel has no infinity, and would round a long id."""
    return bool(abs(number) < (math.inf if isinstance(number, float) else 1e15))


def _require_fit(name: str, table: pd.DataFrame, illegal: re.Pattern[str]) -> None:
    remedy = "Write CSV instead."
    limits.require_within(len(table), _MOST_ROWS, f"rows in the sheet {name!r}", remedy)
    limits.require_within(table.shape[1], _MOST_COLUMNS, f"columns in the sheet {name!r}", remedy)
    words = table.select_dtypes(exclude="number").to_numpy().ravel()
    for text in map(str, chain(table.columns, words)):
        limits.require_within(len(text), _MOST_CHARACTERS, "characters in a cell", remedy)
        if illegal.search(text):
            raise DataError(f"Excel cannot hold the control character in {text!r}. {remedy}")
