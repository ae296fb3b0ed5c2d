"""Stand-ins for arrays, which turn the numpy code that they pass through into a `Program`.

Whatever involves only one end of a dyad is computed at once, for all nodes, by numpy itself.
Anything that a program cannot express raises NotImplementedError.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin

from ergmkit.authoring.program import OPERATIONS, Program

_ON_TRUTH_VALUES = {
    "add": "logical_or",
    "multiply": "logical_and",
    "bitwise_and": "logical_and",
    "bitwise_or": "logical_or",
    "bitwise_xor": "logical_xor",
    "invert": "logical_not",
}
_SYNONYMS = {"fabs": "absolute", "float_power": "power"}
_POWERS = {2: "square", 0.5: "sqrt"}
_NODE_BY_NODE = (np.isin, np.round, np.digitize, np.interp, np.nan_to_num)


class Traced(NDArrayOperatorsMixin):
    """With a `side`, `values` holds one for each node. Without, it merely shows their type."""

    def __init__(
        self, program: Program, values: Any, side: str | None = None, register: int | None = None
    ) -> None:
        self.program, self.values, self.side, self._register = program, values, side, register

    @property
    def register(self) -> int:
        if self._register is None:
            if self.side is None or self.values.dtype.kind not in "biuf":
                raise NotImplementedError("it combines values of both nodes that are not numbers")
            self._register = self.program.load(self.side, self.values)
        return self._register

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Traced:
        options.pop("out", None)  # `a += b` binds the result anyway
        if method != "__call__" or options:
            raise NotImplementedError(f"it calls {ufunc.__name__} in a special way")
        if (alone := self._one_sided(ufunc, inputs)) is not None:
            return alone
        name = _SYNONYMS.get(ufunc.__name__, ufunc.__name__)
        if name in ("equal", "not_equal"):
            inputs = self._as_codes(inputs)
        if name in ("radians", "deg2rad"):
            return inputs[0] * (np.pi / 180)  # type: ignore[no-any-return]
        shown = self._shown(ufunc, inputs)
        if shown.dtype == bool:
            name = _ON_TRUTH_VALUES.get(name, name)
        if name == "power" and isinstance(inputs[1], int | float) and inputs[1] in _POWERS:
            name, inputs = _POWERS[inputs[1]], inputs[:1]
        if name not in OPERATIONS:
            raise NotImplementedError(f"it applies np.{name} to values of both nodes")
        register = self.program.step(name, *map(self.register_of, inputs))
        return Traced(self.program, shown, register=register)

    def __array_function__(self, function: Any, _: object, args: Any, kwargs: Any) -> Any:
        if function is np.clip and len(args) == 3 and not kwargs:
            raised = args[0] if args[1] is None else np.maximum(args[0], args[1])
            return raised if args[2] is None else np.minimum(raised, args[2])
        if function is np.column_stack:
            return tuple(args[0])
        if function is np.where and len(args) == 3:
            if (alone := self._one_sided(np.where, args)) is not None:
                return alone
            condition, a, b = map(self.register_of, args)
            register = self.program.step("where", a, b, condition)
            return Traced(self.program, self._shown(np.where, args), register=register)
        if function in _NODE_BY_NODE and args[0] is self and self.side:
            return Traced(self.program, function(self.values, *args[1:], **kwargs), self.side)
        raise NotImplementedError(f"it calls np.{function.__name__}")

    def astype(self, dtype: Any) -> Any:
        values = self.values.astype(dtype)
        if self.side:
            return Traced(self.program, values, self.side)
        if values.dtype == bool:
            return self != 0
        whole = values.dtype.kind in "iu" and self.values.dtype.kind == "f"
        source: Any = np.sign(self) * np.floor(np.abs(self)) if whole else self
        return Traced(self.program, values, register=source.register)

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise NotImplementedError("it indexes with its values, or hands them to another library")

    def __bool__(self) -> NoReturn:
        raise NotImplementedError("it branches on its values")

    def register_of(self, value: Any) -> int:
        if isinstance(value, Traced):
            return value.register
        if np.ndim(value) or np.asarray(value).dtype.kind not in "biuf":
            raise NotImplementedError("it mixes its values with an array of its own")
        return self.program.load("constant", value)

    def _one_sided(self, function: Callable[..., Any], inputs: Any) -> Traced | None:
        sides = {x.side for x in inputs if isinstance(x, Traced)}
        arrays = any(np.ndim(x) for x in inputs if not isinstance(x, Traced))
        if sides != {self.side} or self.side is None or arrays:
            return None
        values = function(*(x.values if isinstance(x, Traced) else x for x in inputs))
        return Traced(self.program, values, self.side)

    def _shown(self, function: Callable[..., Any], inputs: Any) -> Any:
        """An empty array of the type that numpy would give."""
        return function(*(x.values[:0] if isinstance(x, Traced) else x for x in inputs))

    def _as_codes(self, pair: Any) -> Any:
        """Labels at the two ends, as numbers that are equal where they are."""
        if not all(isinstance(x, Traced) and x.side and x.values.dtype.kind in "OU" for x in pair):
            return pair
        codes = pd.factorize(np.concatenate([x.values.astype(object) for x in pair]))[0]
        halves = np.split(np.where(codes < 0, np.nan, codes), 2)
        return [Traced(self.program, half, x.side) for half, x in zip(halves, pair, strict=True)]
