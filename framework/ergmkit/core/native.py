"""The compiled engine, and arrays handed to it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ergmkit.core import _engine  # type: ignore[attr-defined]

ffi: Any = _engine.ffi
lib: Any = _engine.lib
_POINTER, _ADDRESS = ffi.typeof("void *"), ffi.typeof("uintptr_t")


def pointer(array: np.ndarray[Any, Any]) -> Any:
    """The memory of a contiguous array, valid while the array lives."""
    return ffi.cast(_POINTER, ffi.from_buffer(array))


def address(cdata: Any) -> int:
    return int(ffi.cast(_ADDRESS, cdata))


class Memory:
    """Keeps alive whatever C structs point to."""

    def __init__(self) -> None:
        self._held: list[object] = []

    def new(self, c_type: str, fields: object = None) -> Any:
        self._held.append(ffi.new(c_type, fields))
        return self._held[-1]

    def array(self, values: ArrayLike, dtype: DTypeLike) -> Any:
        held = np.ascontiguousarray(values, dtype)
        if not held.flags.aligned:
            held = held.copy()
        self._held.append(held)
        return pointer(held)
