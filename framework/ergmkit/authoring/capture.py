"""What a function reads from around it. numba freezes those values when it compiles."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Hashable, Iterator
from numbers import Number
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ergmkit.authoring.generators import without_generators

_KNOWN_TO_NUMBA = ("numpy", "numba", "random")


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def surroundings(function: FunctionType) -> tuple[dict[str, Any], list[Any]]:
    """The globals that it reads, by name, and the values that it encloses."""
    scope = function.__globals__
    used = {name: scope[name] for name in _names(function.__code__) if name in scope}
    return used, [cell.cell_contents for cell in function.__closure__ or ()]


def _is_helper(value: object) -> bool:
    package = (getattr(value, "__module__", None) or "").partition(".")[0]
    return isinstance(value, FunctionType) and package not in _KNOWN_TO_NUMBA


def fingerprint(value: Any, seen: tuple[object, ...] = ()) -> Hashable:
    """Equal for functions that compile alike, and different once a value that they read changes."""
    if _is_helper(value) and value not in seen:
        used, enclosed = surroundings(value)
        read = [*used.values(), *enclosed, value.__defaults__]
        names = list(_names(value.__code__))
        settings = [vars(m).get(k) for m in read if isinstance(m, ModuleType) for k in names]
        read += [x for x in settings if isinstance(x, Number | np.ndarray | tuple)]
        return value.__code__, *(fingerprint(part, (*seen, value)) for part in read)
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, hashlib.blake2b(value.tobytes()).digest()
    if isinstance(value, tuple):
        return tuple(fingerprint(part, seen) for part in value)
    return id(type(value)), value if isinstance(value, Hashable) else None


def with_helpers(
    function: Any, decorate: Callable[[FunctionType], Any], done: dict[Any, Any] | None = None
) -> Any:
    """A decorated copy of a function, which calls decorated copies of its helpers."""
    done = {} if done is None else done
    if not _is_helper(function):
        return function
    if function not in done:
        plain = without_generators(function)
        used, enclosed = surroundings(plain)
        scope = {"__name__": function.__module__}
        cells = tuple(CellType() for _ in enclosed)
        code, defaults = plain.__code__, plain.__defaults__
        done[function] = decorate(FunctionType(code, scope, None, defaults, cells))
        scope.update({name: with_helpers(value, decorate, done) for name, value in used.items()})
        for cell, value in zip(cells, enclosed, strict=True):
            cell.cell_contents = with_helpers(value, decorate, done)
    return done[function]
