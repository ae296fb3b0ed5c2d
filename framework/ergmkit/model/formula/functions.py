"""The operators and functions of R that formulas may use. A missing value stays missing."""

import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ergmkit.errors import LimitError
from ergmkit.model.formula.writing import call_text
from ergmkit.network.attributes.categories import COLLAPSE_SMALLEST
from ergmkit.network.attributes.columns import Verbatim
from ergmkit.network.attributes.labels import label
from ergmkit.network.attributes.levels import LARGEST, SMALLEST, ByFrequency

MOST_VALUES = 1_000_000

Vector = NDArray[Any]


class AsIs(Verbatim):
    """R's `I(...)`: take `value` literally, such as levels by value and not by position."""

    def __repr__(self) -> str:
        return call_text("I", (self.value,), {})


def vector(value: Any) -> Vector:
    """Any value as an array. Text and mixtures are held as objects, so nothing is converted."""
    if isinstance(value, AsIs):
        return vector(value.value)
    if isinstance(value, pd.Series):
        return vector(value.to_numpy(object, na_value=math.nan))
    if isinstance(value, dict):
        return vector(list(value.values()))
    if value is None:
        return np.empty(0)
    array = value if isinstance(value, np.ndarray) else np.array(value, object)
    if array.dtype.kind in "biuf":
        return array
    held = pd.api.types.infer_dtype(array.ravel(), skipna=False)
    numeric = held in ("integer", "floating", "mixed-integer-float", "integer-na", "empty")
    return array.astype(bool if held == "boolean" else float if numeric else object, copy=False)


def concatenate(items: list[Any]) -> tuple[Any, ...]:
    parts = (
        plain(vector(item).ravel("F")) if isinstance(item, np.ndarray | pd.Series) else item
        for item in items
        if item is not None
    )
    return tuple(x for p in parts for x in (p if isinstance(p, tuple | list | range) else (p,)))


def plain(value: Any) -> Any:
    """Whole numbers as int and vectors as tuples. Matrices stay arrays."""
    if isinstance(value, np.ndarray | np.generic) and value.ndim < 2:
        value = value.tolist()
        return tuple(map(plain, value)) if isinstance(value, list) else plain(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value


def _size(count: float) -> int:
    if not count >= 0:
        raise ValueError("the length is negative or missing")
    if count > MOST_VALUES:
        raise LimitError(
            f"A formula may make vectors of at most {MOST_VALUES:,} values. Pass longer ones in "
            "`variables=`."
        )
    return int(count)


def _aligned(*values: Any) -> list[Vector]:
    """Arrays of one shape. Only single values are recycled; a vector runs down a matrix."""
    arrays = [vector(value) for value in values]
    if len({array.shape[0] for array in arrays if array.size != 1}) > 1:
        raise ValueError("the lengths differ")
    return [array.T for array in np.broadcast_arrays(*(array.T for array in arrays))]


def _elementwise(function: Callable[..., Any], dtype: type | None = float) -> Callable[..., Vector]:
    def apply(*values: Any, **options: Any) -> Vector:
        arrays = _aligned(*values)
        known = ~np.any([pd.isna(array) for array in arrays], axis=0)
        given = (array[known] if dtype is None else array[known].astype(dtype) for array in arrays)
        found = vector(function(*given, **options))
        if known.all():
            return found.reshape(known.shape)
        result = np.full(known.shape, math.nan, float if found.dtype.kind in "iuf" else object)
        result[known] = found
        return result

    return apply


def _logical(function: Callable[..., Any], decisive: bool) -> Callable[..., Vector]:
    """FALSE & NA is FALSE, and TRUE | NA is TRUE."""

    def apply(*values: Any) -> Vector:
        result = _elementwise(function)(*values)
        for array in _aligned(*values):
            result[~pd.isna(array) & ((array != 0) == decisive)] = decisive
        return vector(result)

    return apply


def _as_text(array: Vector) -> list[str]:
    return [label(item) for item in array.tolist()]


def _compare(function: Callable[..., Any]) -> Callable[..., Vector]:
    def apply(*sides: Vector) -> Any:
        if any(isinstance(x, str) for side in sides for x in side[:1]):  # as in R, 9 == "9"
            sides = tuple(np.array(_as_text(side), object) for side in sides)
        return function(*sides)

    return _elementwise(apply, None)


def _paste(*parts: Vector, sep: str = " ") -> list[str]:
    columns = [_as_text(part) for part in parts]
    _size(sum(len(text) + len(sep) for column in columns for text in column) / 20)
    return [sep.join(row) for row in zip(*columns, strict=True)]


def _is_in(values: Any, table: Any) -> Vector:
    found = pd.Series(vector(values).ravel()).isin(vector(table).ravel())
    return found.to_numpy().reshape(vector(values).shape)


def _ifelse(test: Any, yes: Any, no: Any) -> Vector:
    test, yes, no = _aligned(test, yes, no)
    chosen = np.where(test.astype(float) != 0, yes.astype(object), no.astype(object))
    return vector(np.where(pd.isna(test), math.nan, chosen))


def _seq(from_: Any = 1, to: Any = None, by: Any = None, length_out: Any = None) -> Vector:
    if length_out is not None:
        if to is not None and by is None:
            return np.linspace(from_, to, _size(length_out))
        steps = np.arange(_size(length_out)) * (1.0 if by is None else by)
        return np.asarray(from_ + steps if to is None else to - steps[::-1])
    start, end = (1, from_) if to is None else (from_, to)
    step = (1.0 if end >= start else -1.0) if by is None else by
    return np.asarray(start + step * np.arange(_size((end - start) / step + 1 + 1e-10)))


def _rep(x: Any, times: Any = 1, each: Any = 1, length_out: Any = None) -> Vector:
    items, counts = vector(x).ravel("F"), vector(times).astype(int)
    _size(items.size * each)
    items = items.repeat(each)
    if length_out is not None:
        return np.resize(items, _size(length_out))
    _size(counts.sum(dtype=float) * (items.size if counts.size == 1 else 1))
    return np.tile(items, counts.item()) if counts.size == 1 else items.repeat(counts)


def _matrix(data: Any = math.nan, nrow: Any = None, ncol: Any = None, byrow: Any = False) -> Vector:
    items = vector(data).ravel("F")
    rows = _size(math.ceil(items.size / (ncol or 1)) if nrow is None else nrow)
    columns = _size(math.ceil(items.size / rows) if ncol is None else ncol)
    if _size(rows * columns) % items.size:
        raise ValueError(f"{items.size} values do not fill {rows} × {columns} cells")
    return np.resize(items, rows * columns).reshape(rows, columns, order="C" if byrow else "F")


def _diag(x: Any) -> Vector:
    items = vector(x)
    if items.ndim < 2:
        _size((float(items.item()) if items.size == 1 else items.size) ** 2)
    return np.eye(int(items.item())) if items.size == 1 else np.diag(items)


def _bind_columns(*columns: Any) -> Vector:
    arrays = [vector(column) for column in columns]
    rows = max(len(np.atleast_1d(array)) for array in arrays)
    _size(rows * sum(array.size == 1 for array in arrays) / 10)
    filled = [np.full(rows, array.item()) if array.size == 1 else array for array in arrays]
    return vector(np.column_stack([array.astype(object) for array in filled]))


def _summary(function: Callable[[Vector], Any]) -> Callable[..., Any]:
    def apply(*values: Any, na_rm: bool = False) -> Any:
        items = np.concatenate([vector(value).ravel() for value in values]).astype(float)
        return function(items[~np.isnan(items)] if na_rm else items)

    return apply


def _scale(x: Any, center: bool = True, scale: bool = True) -> Vector:
    items = vector(x).astype(float)
    items = items - np.nanmean(items, axis=0) * bool(center)
    spread = np.sqrt(np.nansum(items**2, axis=0) / ((~np.isnan(items)).sum(axis=0) - 1))
    return np.asarray(items / spread if scale else items)


def subset(values: Any, index: Any) -> Vector:
    """R's `values[index]`: positions from 1, negative ones to drop, or a logical mask."""
    items, chosen = vector(values).ravel("F"), vector(index).ravel()
    if chosen.dtype == bool:
        return np.asarray(items[chosen])
    positions = chosen.astype(int)
    if (positions < 0).all():
        return np.delete(items, -positions - 1)
    if (positions < 1).any():
        raise ValueError("positions count from 1")
    return np.asarray(items[positions - 1])


_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", ">": "gt", "<=": "le", ">=": "ge"}
_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "^": "pow", "%%": "mod"}
_MATHS = ("abs", "exp", "expm1", "floor", "log10", "log1p", "log2", "sign", "sqrt", "trunc")

BINARY: dict[str, Callable[..., Any]] = {
    **{symbol: _compare(getattr(operator, name)) for symbol, name in _COMPARISONS.items()},
    **{symbol: _elementwise(getattr(operator, name)) for symbol, name in _ARITHMETIC.items()},
    **dict.fromkeys(("&", "&&"), _logical(np.logical_and, False)),
    **dict.fromkeys(("|", "||"), _logical(np.logical_or, True)),
    "%/%": _elementwise(operator.floordiv),
    "%in%": _is_in,
    ":": lambda first, last: _seq(float(vector(first).item()), float(vector(last).item())),
}
PREFIX: dict[str, Callable[..., Any]] = {
    "-": lambda x: -x if isinstance(x, ByFrequency) else _elementwise(operator.neg)(x),
    "+": _elementwise(operator.pos),
    "!": _elementwise(np.logical_not),
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _elementwise(getattr(np, name)) for name in _MATHS},
    **{name: _summary(getattr(np, name)) for name in ("max", "mean", "median", "min", "sum")},
    **dict.fromkeys(("factor", "as.factor", "as.vector", "as.matrix"), lambda x: vector(x)),
    "as.character": _elementwise(_as_text, None),
    "as.integer": _elementwise(np.trunc),
    "as.logical": _elementwise(lambda x: x != 0),
    "as.numeric": _elementwise(lambda x: x),
    "COLLAPSE_SMALLEST": COLLAPSE_SMALLEST,
    "LARGEST": LARGEST,
    "SMALLEST": SMALLEST,
    "cbind": _bind_columns,
    "ceiling": _elementwise(np.ceil),
    "diag": _diag,
    "ifelse": _ifelse,
    "is.na": lambda x: pd.isna(vector(x)),
    "length": lambda x: vector(x).size,
    "log": lambda x, base=math.e: _elementwise(lambda v, b: np.log(v) / np.log(b))(x, base),
    "matrix": _matrix,
    "paste": _elementwise(_paste, None),
    "paste0": _elementwise(partial(_paste, sep=""), None),
    "pmax": _elementwise(lambda *values: reduce(np.maximum, values)),
    "pmin": _elementwise(lambda *values: reduce(np.minimum, values)),
    "rbind": lambda *rows: _bind_columns(*(vector(row).T for row in rows)).T,
    "rep": _rep,
    "rev": lambda x: vector(x)[::-1],
    "round": lambda x, digits=0: _elementwise(np.round)(x, decimals=digits),
    "scale": _scale,
    "sd": _summary(partial(np.std, ddof=1)),
    "seq": _seq,
    "t": lambda x: np.atleast_2d(vector(x)).T if vector(x).ndim > 1 else vector(x).reshape(1, -1),
    "sort": lambda x: np.sort(vector(x)[~pd.isna(vector(x))]),
    "unique": lambda x: pd.unique(vector(x).ravel("F")),
    "which": lambda x: np.flatnonzero(vector(x) == 1) + 1,
}
CONSTANTS: dict[str, Any] = {
    **dict.fromkeys(("TRUE", "T", "True"), True),
    **dict.fromkeys(("FALSE", "F", "False"), False),
    **dict.fromkeys(("NULL", "None"), None),
    **dict.fromkeys(("Inf", "inf"), math.inf),
    **dict.fromkeys(("NA", "NaN", "nan", "NA_integer_", "NA_real_"), math.nan),
    "pi": math.pi,
    "LARGEST": LARGEST,
    "SMALLEST": SMALLEST,
}
