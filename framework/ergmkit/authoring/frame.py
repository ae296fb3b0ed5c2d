"""One chain's values for a Python kernel, laid out in words that compiled code can read."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

ERROR_WORDS = 3  # the type, value and traceback of an exception in compiled code
PER_CHAIN = ("state", "out")
NO_RESULT = "It returned None. Return the change on every path."
WRONG_COUNT = "It must return one change for each of its `names`. Give as many of each."


class Slot(NamedTuple):
    """Where a value lies: a number in one word, or an array's address and then its shape."""

    offset: int
    dtype: str | None
    ndim: int
    writable: bool


def layout(values: Mapping[str, Any]) -> dict[str, Slot]:
    slots, offset = {}, ERROR_WORDS
    for name, value in values.items():
        dtype = None if value is None else np.asarray(value).dtype.name
        slots[name] = Slot(offset, dtype, np.ndim(value), name in PER_CHAIN)
        offset += 1 + np.ndim(value)
    return slots


class Frame:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = {k: v.copy() if k in PER_CHAIN else v for k, v in values.items()}
        words: list[Any] = [0] * ERROR_WORDS
        for value in self.values.values():
            if isinstance(value, np.ndarray):
                words += [value.ctypes.data, *value.shape]
            else:
                words.append(
                    np.float64(value).view(np.int64) if type(value) is float else value or 0
                )
        self.words = np.array(words, np.int64)
        self.address: int = self.words.ctypes.data

    def take_error(self) -> BaseException | None:
        """The exception that compiled code left here."""
        parts = [ctypes.c_void_p(word) for word in self.words[:ERROR_WORDS].tolist()]
        self.words[:ERROR_WORDS] = 0
        try:
            ctypes.pythonapi.PyErr_Restore(*parts)  # ctypes raises what the call leaves pending
        except BaseException as error:
            return error
        return None
