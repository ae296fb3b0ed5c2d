"""Checks of the arguments that many terms share."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, TypeGuard, TypeVar

import numpy as np

from ergmkit.plugin import Floats, Levels, ModelError, listing, require_few_statistics

T = TypeVar("T")
WholeNumbers = Any


class _Default(int):
    """A default that can be told from the same number given by the user."""


DROP_FIRST = _Default(-1)


def number(name: str, value: object, least: float = -math.inf, most: float = math.inf) -> float:
    found = float(value) if _is_number(value) else math.nan
    if not (least <= found <= most and math.isfinite(found)):
        span = f" from {least:g} to {most:g}" if most < math.inf else f" of at least {least:g}"
        span = span if least > -math.inf else ""
        raise ModelError(f"`{name}` must be a finite number{span}, not {value!r}.")
    return found


def whole_numbers(
    name: str, value: WholeNumbers, least: int = 0, *, unbounded: bool = False
) -> Floats:
    """One or several counts. They stay floats so that `unbounded` ones may be infinite."""
    require_few_statistics(len(value) if isinstance(value, range) else 0)
    given = np.array(value, object, ndmin=1)
    require_few_statistics(given.size)
    items = given.tolist()
    if not (items and all(_is_whole(item, unbounded) and item >= least for item in items)):
        raise ModelError(f"`{name}` must hold whole numbers of at least {least}, not {value!r}.")
    return given.astype(float)


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float | Real) and not isinstance(value, bool)


def _is_whole(value: object, unbounded: bool) -> bool:
    return _is_number(value) and (float(value).is_integer() or (unbounded and value == math.inf))


def distinct_numbers(name: str, value: WholeNumbers, least: int = 0) -> Floats:
    found = whole_numbers(name, value, least)
    if len(set(found.tolist())) < len(found):
        raise ModelError(f"`{name}` holds a number twice. Give each once.")
    return found


def whole_number(name: str, value: object, least: int = 0) -> int:
    first, *others = whole_numbers(name, value, least).tolist()
    if others:
        raise ModelError(f"`{name}` must be one whole number, not {value!r}.")
    return int(first)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise ModelError(f"`{name}` must be TRUE or FALSE, not {value!r}.")
    return bool(value)


def choice(name: str, value: object, options: Mapping[str, T]) -> T:
    if not isinstance(value, str) or value not in options:
        raise ModelError(f"`{name}` must be one of {listing(map(repr, options))}, not {value!r}.")
    return options[value]


def levels_or_keep(levels: Levels, keep: Levels) -> Levels:
    """R's older `keep` means the same as `levels`, which overrides it."""
    return keep if levels is None else levels


def levels_or_base(levels: Levels, base: WholeNumbers, default: Levels = DROP_FIRST) -> Levels:
    """R's older `base` gives the positions to drop, 0 for none; `levels` overrides it."""
    if levels is not default:
        return levels
    dropped = [] if base is None else whole_numbers("base", base).tolist()
    return [-position for position in dropped] if any(dropped) else True


def without_attribute(name: str, **options: object) -> None:
    """Refuse options that would do nothing, as the attribute that they refer to is not given."""
    for option, value in options.items():
        if value is not None and value is not False:
            raise ModelError(f"`{option}` needs an attribute. Give `{name}` too, or remove it.")
