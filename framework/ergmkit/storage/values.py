"""Plain values, arrays and tables as JSON. What JSON lacks is written `{tag: content}`."""

from __future__ import annotations

import datetime
import math
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.network.notices import notify
from ergmkit.storage.archive import Packer, Record, Unpacker

_COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset}
_BY_TEXT: dict[str, tuple[Any, Any]] = {  # subclasses come before their bases
    "timestamp": (pd.Timestamp, pd.Timestamp),
    "datetime": (datetime.datetime, datetime.datetime.fromisoformat),
    "date": (datetime.date, datetime.date.fromisoformat),
    "time": (datetime.time, datetime.time.fromisoformat),
    "timedelta": (pd.Timedelta, pd.Timedelta),
    "decimal": (Decimal, Decimal),
    "fraction": (Fraction, Fraction),
}
_MISSING = {"NA": pd.NA, "NaT": pd.NaT}


class NoEncodingError(TypeError):
    """The format has no place for a value."""


class ValueWriter(Packer):
    def value(self, value: Any) -> Any:
        if isinstance(value, np.number | np.bool_ | np.str_):
            value = value.item()
        if value is None or isinstance(value, bool | int | str):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else {"float": str(value)}
        if isinstance(value, list):
            return self.values(value)
        for tag, kind in _COLLECTIONS.items():
            if isinstance(value, kind):
                return {tag: self.values(value if kind is tuple else sorted(value, key=repr))}
        return self._tabular(value) or self._scalar(value) or self.other(value)

    def values(self, values: Iterable[Any]) -> list[Any]:
        return [self.value(value) for value in values]

    def other(self, value: Any) -> Record:
        raise NoEncodingError(type(value).__name__)

    def _scalar(self, value: Any) -> Record | None:
        if value is pd.NA or value is pd.NaT:
            return {"missing": "NA" if value is pd.NA else "NaT"}
        if isinstance(value, range | slice):
            return {type(value).__name__: self.values([value.start, value.stop, value.step])}
        if isinstance(value, pd.Interval):
            return {"interval": self.values([value.left, value.right, value.closed])}
        tags = (tag for tag, (kind, _) in _BY_TEXT.items() if isinstance(value, kind))
        return next(({tag: str(value)} for tag in tags), None)

    def _tabular(self, value: Any) -> Record | None:
        if isinstance(value, Mapping):
            return {"dict": [self.values(pair) for pair in value.items()]}
        if isinstance(value, np.ndarray):
            if not value.dtype.hasobject:
                return {"array": self.array(value)}
            return {"objects": {"shape": value.shape, "values": self.values(value.ravel())}}
        if isinstance(value, pd.DataFrame):
            return {"table": self.table(value)}
        if isinstance(value, pd.Series):
            return {"series": self.series(value)}
        if isinstance(value, pd.Index):
            return {"index": self.index(value)}
        if isinstance(value, pd.api.extensions.ExtensionArray):
            return {"column": self.column(pd.Series(value))}
        if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value):
            cells = value.tocoo()
            parts = {"rows": cells.row, "columns": cells.col, "values": cells.data}
            return {"sparse": {"shape": cells.shape} | {k: self.array(v) for k, v in parts.items()}}
        return None

    def table(self, table: pd.DataFrame) -> Record:
        return {
            "index": self.index(table.index),
            "header": self.index(table.columns),
            "columns": [self.column(column) for _, column in table.items()],
        }

    def series(self, series: pd.Series) -> Record:
        name = self.value(series.name)
        return {"name": name, "index": self.index(series.index), "column": self.column(series)}

    def index(self, index: pd.Index) -> Record:
        if isinstance(index, pd.RangeIndex):
            labels = {"range": [index.start, index.stop, index.step]}
            return {"names": self.values(index.names), **labels}
        levels = [self.column(index.get_level_values(k)) for k in range(index.nlevels)]
        return {"names": self.values(index.names), "levels": levels}

    def column(self, column: pd.Series | pd.Index) -> Record:
        dtype = column.dtype
        if isinstance(dtype, pd.CategoricalDtype):
            return {
                "categories": self.column(dtype.categories),
                "ordered": bool(dtype.ordered),
                "codes": self.array(pd.Categorical(column).codes),
            }
        if isinstance(dtype, np.dtype) and not dtype.hasobject:
            return {"array": self.array(column.to_numpy())}
        return {"dtype": str(dtype), "values": self._cells(column)}

    def _cells(self, column: pd.Series | pd.Index) -> list[Any]:
        cells, odd = column.tolist(), set()
        for k, cell in enumerate(cells):
            try:
                cells[k] = cell if type(cell) is str else _Cells(self).value(cell)
            except NoEncodingError as error:
                cells[k] = str(cell)
                odd.add(str(error))
        if odd:
            notify(f"The {', '.join(sorted(odd))} values of {column.name!r} are saved as text.")
        return cells


class _Cells(ValueWriter):
    """A table's cells are data: they never become terms or names to be supplied."""

    def __init__(self, parent: Packer) -> None:
        self._arrays = parent._arrays


def _as_index(cells: pd.Series) -> pd.Index:
    """With the type unchanged: pandas would take objects for text, and tuples for levels."""
    return pd.Index(cells, dtype=cells.dtype, tupleize_cols=False)


class ValueReader:
    def __init__(self, unpacker: Unpacker) -> None:
        self.array = unpacker.array

    def value(self, saved: Any) -> Any:
        if isinstance(saved, list):
            return [self.value(item) for item in saved]
        if not isinstance(saved, dict):
            return saved
        ((tag, content),) = saved.items()
        if tag in _COLLECTIONS:
            return _COLLECTIONS[tag](self.value(content))
        if tag in _BY_TEXT:
            return _BY_TEXT[tag][1](content)
        match tag:
            case "float":
                return float(content)
            case "missing":
                return _MISSING[content]
            case "range" | "slice" | "interval":
                kind: Any = {"range": range, "slice": slice, "interval": pd.Interval}[tag]
                return kind(*self.value(content))
            case "dict":
                return dict(self.value(content))
            case "objects":
                return self._objects(content["values"]).reshape(content["shape"])
            case "array" | "table" | "series" | "index" | "column" | "sparse":
                return getattr(self, tag)(content)
        return self.other(tag, content)

    def other(self, tag: str, content: Any) -> Any:
        raise ValueError(f"no value has the tag {tag!r}")

    def sparse(self, saved: Record) -> Any:
        from scipy.sparse import csr_array

        rows, columns, values = (self.array(saved[k]) for k in ("rows", "columns", "values"))
        return csr_array((values, (rows, columns)), tuple(saved["shape"]))

    def table(self, saved: Record) -> pd.DataFrame:
        index = self.index(saved["index"])
        columns = dict(enumerate(self._series(column) for column in saved["columns"]))
        table = pd.DataFrame(columns) if columns else pd.DataFrame(index=index)
        return table.set_axis(index).set_axis(self.index(saved["header"]), axis=1)

    def series(self, saved: Record) -> pd.Series:
        series = self._series(saved["column"]).set_axis(self.index(saved["index"]))
        series.name = self.value(saved["name"])
        return series

    def index(self, saved: Record) -> pd.Index:
        names = self.value(saved["names"])
        if "range" in saved:
            return pd.RangeIndex.from_range(range(*saved["range"]), names[0])
        levels = [self._series(level) for level in saved["levels"]]
        if len(levels) > 1:
            return pd.MultiIndex.from_arrays(levels, names=names)
        return _as_index(levels[0]).set_names(names)

    def column(self, saved: Record) -> Any:
        return self._series(saved).array

    def _series(self, saved: Record) -> pd.Series:
        if "array" in saved:
            return pd.Series(self.array(saved["array"], None))
        if "categories" in saved:
            kind = pd.CategoricalDtype(
                _as_index(self._series(saved["categories"])), saved["ordered"]
            )
            return pd.Series(pd.Categorical.from_codes(self.array(saved["codes"]), dtype=kind))
        cells = pd.Series(self._objects(saved["values"]), dtype=object)
        if saved["dtype"] == "str":  # before pandas 3, this type would turn NaN into "nan"
            return cells.infer_objects()
        typed: pd.Series = cells.astype(saved["dtype"].removesuffix("[pyarrow]"))
        return typed

    def _objects(self, saved: list[Any]) -> Any:
        return np.fromiter(map(self.value, saved), object, len(saved))
