"""A digest of a piece's inputs that is the same in every process, and differs if they do."""

from __future__ import annotations

import dataclasses
import hashlib
import inspect
from collections.abc import Iterator, Mapping, Set
from functools import partial
from importlib.metadata import version
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.authoring.capture import surroundings
from ergmkit.model.kernel import CLibrary
from ergmkit.model.registry import OWN_DISTRIBUTION, distribution_of

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range)


class Fingerprints:
    """Remembers what it has seen, so a network that many pieces share is read once."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[object, str]] = {}

    def of(self, value: Any) -> str:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, _PLAIN):
            return repr(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = (value, "itself")  # recursion ends here; the id stays taken
            digest = hashlib.sha256(type(value).__qualname__.encode())
            for part in self._parts(value):
                is_bytes = isinstance(part, bytes)
                digest.update(hashlib.sha256(part if is_bytes else self.of(part).encode()).digest())
            self._seen[id(value)] = (value, digest.hexdigest())
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Iterator[Any]:
        if isinstance(value, np.ndarray):
            yield value.shape, value.dtype.str
            yield value.ravel().tolist() if value.dtype.hasobject else value.tobytes()
        elif isinstance(value, pd.DataFrame):
            yield from (value.index, *(column for _, column in value.items()))
        elif isinstance(value, pd.Series | pd.Index):
            yield value.name, value.to_numpy(), getattr(value, "index", None)
            yield getattr(value.dtype, "categories", None)
        elif isinstance(value, Mapping):
            yield from value.items()
        elif isinstance(value, Set):
            yield sorted(map(self.of, value))
        elif isinstance(value, list | tuple):
            yield from value
        elif isinstance(value, np.random.SeedSequence):
            yield value.entropy, value.spawn_key
        elif isinstance(value, type | ModuleType):
            yield value.__name__
        elif dataclasses.is_dataclass(value):
            yield from (getattr(value, f.name) for f in dataclasses.fields(value) if f.compare)
        else:
            yield from _behaviour(value)


def _behaviour(value: Any) -> Iterator[Any]:
    """What a function does, or what any other object holds."""
    if isinstance(value, partial):
        yield value.func, value.args, value.keywords
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_consts, value.co_names
    elif isinstance(value, FunctionType):
        used, enclosed = surroundings(value)
        yield value.__qualname__, value.__code__, value.__defaults__, value.__kwdefaults__, enclosed
        if distribution := distribution_of(value.__module__ or ""):
            yield version(distribution)  # it stands for compiled code too
        if distribution != OWN_DISTRIBUTION:
            yield sorted((name, held) for name, held in used.items() if _is_own(held, value))
    elif isinstance(value, CLibrary):
        yield value.module
    elif hasattr(value, "__wrapped__"):
        yield value.__wrapped__
    elif inspect.ismethod(value):
        yield value.__self__, value.__func__
    else:
        yield getattr(value, "__name__", None) or getattr(value, "__dict__", None) or repr(value)


def _is_own(held: object, function: FunctionType) -> bool:
    """Data, or code from the function's own module: libraries are not followed."""
    return not callable(held) or getattr(held, "__module__", None) == function.__module__
