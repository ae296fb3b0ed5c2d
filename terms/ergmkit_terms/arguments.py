"""Checks of the arguments that many terms share."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from ergmkit.plugin import Floats, Levels, ModelError, listing, require_few_statistics

T = TypeVar("T")
WholeNumbers = Any


class _Default(int):
    """A default that can be told from the same number given by the user."""


DROP_FIRST = _Default(-1)


def number(name: str, value: object, least: float = -math.inf, most: float = math.inf) -> float:
    found = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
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
    numeric = all(isinstance(item, Real) and not isinstance(item, bool) for item in given)
    found = given.astype(float) if numeric else np.array([np.nan])
    valid = (found >= least) & (found == np.floor(found)) & (unbounded | np.isfinite(found))
    if not (len(found) and valid.all()):
        raise ModelError(f"`{name}` must hold whole numbers of at least {least}, not {value!r}.")
    return found


def distinct_numbers(name: str, value: WholeNumbers, least: int = 0) -> Floats:
    found = whole_numbers(name, value, least)
    if len(np.unique(found)) < len(found):
        raise ModelError(f"`{name}` holds a number twice. Give each once.")
    return found


def whole_number(name: str, value: object, least: int = 0) -> int:
    first, *others = whole_numbers(name, value, least)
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
    dropped = whole_numbers("base", 0 if base is None else base)
    return -dropped if dropped.any() else True


def without_attribute(name: str, **options: object) -> None:
    """Refuse options that would do nothing, as the attribute that they refer to is not given."""
    for option, value in options.items():
        if value is not None and value is not False:
            raise ModelError(f"`{option}` needs an attribute. Give `{name}` too, or remove it.")
