"""Checks of the kinds of argument that many functions take."""

from collections.abc import Collection
from numbers import Real

from ergmkit.errors import ModelError, listing


def require_choice(value: object, choices: Collection[object], name: str) -> None:
    if not isinstance(value, str | Real) or value not in choices:
        raise ModelError(f"`{name}` must be one of {listing(map(repr, choices))}, not {value!r}.")


def require_level(level: object) -> None:
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise ModelError(f"`level` must lie between 0 and 1, such as 0.95, not {level!r}.")


def share(value: object, name: str) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < 1:
        raise ModelError(f"`{name}` must be at least 0 and below 1, such as 0.2, not {value!r}.")
    return float(value)
