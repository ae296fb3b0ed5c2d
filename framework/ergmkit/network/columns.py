"""Columns of text, as the numbers, truth values and sets that they stand for."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats
from ergmkit.errors import DataError, listing
from ergmkit.network.ids import id_text
from ergmkit.network.notices import notify

BLANKS = frozenset(("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", ".")) | {
    "#N/A",
    "#NULL!",
    "#DIV/0!",
    "#VALUE!",
    "#REF!",
    "#NUM!",
    "#NAME?",
}
Sets = str | Iterable[str] | Mapping[str, str]

_COLLECTIONS = (set, frozenset, list, tuple, np.ndarray)
_TRUTH = {"true": True, "false": False}
_PLAIN = re.compile(r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?)", re.I | re.A)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", re.A)
_DECIMAL_COMMA = re.compile(r"[+-]?(?:\d+|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,\d+)?", re.A)
_CODE = re.compile(r"0\d+|\d{16,}")  # zeros in front, or more digits than a float holds


def is_number(text: str) -> bool:
    return _PLAIN.fullmatch(text) is not None


def _numbers(words: list[str], decimal_comma: bool, what: str) -> list[float] | None:
    """The numbers that all the words stand for, in one style of writing them."""
    words = [unicodedata.normalize("NFKC", word).replace("−", "-") for word in words]
    if all(map(is_number, words)):
        return [float(word) for word in words]
    grouped = all(is_number(word) or _GROUPED.fullmatch(word) for word in words)
    european = decimal_comma and all(map(_DECIMAL_COMMA.fullmatch, words))
    if grouped and european:
        example = next(word for word in words if "," in word)
        raise DataError(
            f"{what} holds {example!r}, whose comma may mark decimals or thousands. Write numbers "
            "with a decimal point and no thousands mark."
        )
    if european:
        return [float(re.sub("[. ]", "", word).replace(",", ".")) for word in words]
    return [float(word.replace(",", "")) for word in words] if grouped else None


def as_numbers(cells: Any, what: str, decimal_comma: bool = False) -> Floats:
    """An array of any shape as floats, with NaN for blanks and 1 and 0 for truth values."""
    array = np.asarray(cells)
    if array.dtype.kind in "biuf":
        return array.astype(float)
    codes, distinct = pd.factorize(array.ravel())
    words = [id_text(cell) for cell in distinct]
    plain = {word: str(int(_TRUTH[word.lower()])) for word in words if word.lower() in _TRUTH}
    known = np.array([word not in BLANKS for word in words], bool)
    words = [plain.get(word, word) for word in words if word not in BLANKS]
    numbers = _numbers(words, decimal_comma, what)
    if numbers is None:
        odd = listing((repr(word) for word in words if not is_number(word)), 5)
        raise DataError(f"{what} must hold numbers, but holds {odd}. Correct or clear those cells.")
    values = np.full(len(distinct) + 1, np.nan)
    values[:-1][known] = numbers
    return values[codes].reshape(array.shape)


def typed_column(cells: pd.Series, decimal_comma: bool = False) -> pd.Series:
    """A file's column as truth values, integers, floats or text, whichever fits every cell."""
    what = f"The column {cells.name!r}"
    words = [word for word in cells.unique() if word not in BLANKS]
    values: list[Any] | None = None
    if words and all(word.lower() in _TRUTH for word in words):
        values = [_TRUTH[word.lower()] for word in words]
    elif not any(map(_CODE.fullmatch, words)):
        values = _numbers(words, decimal_comma, what)
        if values and not any(re.search("[.,eEiI]", word) for word in words):
            values = [int(value) for value in values]
    if values is None:
        _mention_stray_text(cells[~cells.isin(BLANKS)], what)
        if alike := lookalikes(words):
            notify(f"{what} holds {alike}, which count as different. Spell equals alike.")
    return cells.map(dict(zip(words, values or words, strict=True))).infer_objects()


def _mention_stray_text(cells: pd.Series, what: str) -> None:
    stray = cells[cells.isin([word for word in cells.unique() if not is_number(word)])]
    if 0 < 2 * len(stray) < len(cells):
        where = listing((f"{word!r} (node {node})" for node, word in stray.items()), 5)
        notify(f"{what} is read as text, not numbers, because of {where}.")


def lookalikes(words: Iterable[str]) -> str:
    """The words that differ only by case, width or a closing period, for a message."""
    spellings = defaultdict(list)
    for word in words:
        spellings[unicodedata.normalize("NFKC", word).casefold().rstrip(".")].append(word)
    return listing((" and ".join(map(repr, same)) for same in spellings.values() if same[1:]), 5)


def separators(sets: Sets, columns: pd.Index) -> dict[str, str]:
    """The separator of each set-valued column."""
    names = [sets] if isinstance(sets, str) else sets
    chosen = dict(names) if isinstance(names, Mapping) else dict.fromkeys(names, ";")
    if absent := [name for name in chosen if name not in columns]:
        raise DataError(f"`sets` names {listing(absent)}, but the nodes have {listing(columns)}.")
    if not all(isinstance(mark, str) and mark for mark in chosen.values()):
        raise DataError('`sets` must map each attribute to a separator, as in {"clubs": ";"}.')
    return chosen


def as_sets(cells: pd.Series, separator: str | None) -> pd.Series:
    """Frozen sets. With a separator, text is split and an empty cell is the empty set."""

    def convert(cell: Any) -> frozenset[Any] | None:
        if isinstance(cell, _COLLECTIONS):
            return frozenset(cell.tolist() if isinstance(cell, np.ndarray) else cell)
        if separator is None:
            return None if pd.isna(cell) else frozenset([cell])
        text = "" if pd.isna(cell) else id_text(cell)
        if text and text in BLANKS:
            return None
        return frozenset(filter(None, map(str.strip, text.split(separator))))

    try:
        return pd.Series([convert(cell) for cell in cells], cells.index, object)
    except TypeError:
        raise DataError(f"The sets in {cells.name!r} must hold plain values, not lists.") from None


def holds_sets(cells: pd.Series) -> bool:
    return cells.dtype == object and any(isinstance(cell, _COLLECTIONS) for cell in cells)
