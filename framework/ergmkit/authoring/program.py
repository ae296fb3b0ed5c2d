"""Straight-line programs over a dyad's values, which program.c runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ergmkit.arrays import Floats
from ergmkit.model.kernel import CLibrary, Kernel

LIBRARY = CLibrary("ergmkit.authoring._kernels")
MOST_STEPS = 1024

# In the order of program.c. From "add" on, each is the numpy function of that name.
OPERATIONS = (
    "constant", "tail", "head", "table", "where",
    "add", "subtract", "multiply", "divide", "floor_divide", "remainder", "power", "minimum",
    "maximum", "hypot", "arctan2",
    "equal", "not_equal", "less", "less_equal", "greater", "greater_equal", "logical_and",
    "logical_or", "logical_xor", "logical_not",
    "negative", "absolute", "sign", "square", "sqrt", "exp", "expm1", "log", "log1p", "log2",
    "log10", "floor", "ceil", "rint",
    "sin", "cos", "tan", "arcsin", "arccos", "arctan", "tanh", "isnan", "isfinite",
)  # fmt: skip


class Program:
    """Steps, each of which returns the register that holds its result."""

    def __init__(self) -> None:
        self._registers: dict[tuple[int, ...], int] = {}
        self._arrays: list[Floats] = []

    def step(self, operation: str, a: int = 0, b: int = 0, c: int = 0, data: int = 0) -> int:
        step = (OPERATIONS.index(operation), a, b, c, data)
        register = self._registers.setdefault(step, len(self._registers))
        if register >= MOST_STEPS:
            raise NotImplementedError(f"it takes more than {MOST_STEPS:,} steps")
        return register

    def load(self, source: str, values: ArrayLike) -> int:
        """A "constant", or the value that an array has at the "tail" or the "head"."""
        return self.step(source, data=self._hold(values))

    def look_up(self, table: Floats, codes: ArrayLike | None = None) -> int:
        """The table's entry for the codes of the two nodes, by default their positions."""
        codes = np.arange(len(table), dtype=float) if codes is None else codes
        row, column = self.load("tail", codes), self.load("head", codes)
        return self.step("table", row, column, table.shape[1], self._hold(table))

    def kernel(self, results: Sequence[int]) -> Kernel:
        steps = list(self._registers)
        kernel = LIBRARY.kernel("program", n_steps=len(steps), steps=steps, results=results)
        return replace(kernel, owner=self)

    def _hold(self, values: ArrayLike) -> int:
        self._arrays.append(np.ascontiguousarray(values, float))
        return int(self._arrays[-1].ctypes.data)
