"""What terms and constraints share: a definition, and its calls with arguments."""

from __future__ import annotations

import inspect
import os
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import update_wrapper
from types import MappingProxyType
from typing import Any, ClassVar, Concatenate, Generic, Literal, NoReturn, ParamSpec, Self, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

from ergmkit.errors import ErgmError, ModelError
from ergmkit.model.formula.syntax import INFIX
from ergmkit.model.formula.writing import call_text
from ergmkit.network.attributes.categories import COLLAPSE_SMALLEST
from ergmkit.network.attributes.columns import Verbatim
from ergmkit.network.network import Network

P = ParamSpec("P")
C = TypeVar("C", bound="Call")
Implied = Callable[[Mapping[str, Any]], Mapping[str, Any]]

NetworkKind = Literal["directed", "undirected", "bipartite"]
ALL_KINDS: tuple[NetworkKind, ...] = ("directed", "undirected", "bipartite")


def kind_of(net: Network) -> NetworkKind:
    return "directed" if net.directed else "bipartite" if net.is_bipartite else "undirected"


class Definition(Generic[P, C]):
    """A named term or constraint. Calling it records arguments; `function` later binds them.

    `networks` lists the kinds of network that it suits, and `examples` holds calls, as formula
    text, for the documentation and for `ergmkit.testing`. `implied` gives, from all the arguments,
    the defaults that depend on others, so that calls which mean the same are equal.
    """

    def __init__(
        self,
        function: Callable[Concatenate[Network, P], Any],
        call_type: type[C],
        name: str | None = None,
        networks: tuple[NetworkKind, ...] = ALL_KINDS,
        examples: tuple[str, ...] = (),
        implied: Implied | None = None,
    ) -> None:
        update_wrapper(self, function)
        self.function: Callable[..., Any] = function
        self.call_type, self.networks, self.examples = call_type, networks, examples
        self.implied = implied
        self.name: str = name or function.__name__
        full = inspect.signature(function)
        self.__signature__ = inspect.Signature(list(full.parameters.values())[1:])

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> C:
        try:
            self.__signature__.bind(*args, **kwargs)
        except TypeError as error:
            accepted = ", ".join(self.__signature__.parameters) or "no arguments"
            raise ModelError(f"{self.name}: {error}. It takes {accepted}.") from None
        return self.call_type(self, args, kwargs)

    def __add__(self, other: object) -> NoReturn:
        raise ModelError(f"Call {self.name} before adding to it: write {self.name}().")

    def __repr__(self) -> str:
        return f"<{self.call_type.__name__.lower()} {self.name}>"

    def __reduce__(self) -> str | tuple[Any, ...]:
        """By name if another process could import it; else whole, as for one from a notebook."""
        name: str = self.__qualname__  # type: ignore[attr-defined]
        module = sys.modules.get(self.__module__)
        if self.__module__ not in _SCRIPTS and getattr(module, name, None) is self:
            return name
        import cloudpickle

        token = vars(self).setdefault("_token", os.urandom(16))
        _TRAVELLED[token] = self
        parts = (
            self.function,
            self.call_type,
            self.name,
            self.networks,
            self.examples,
            self.implied,
        )
        return _arrive, (token, cloudpickle.dumps(parts))


_SCRIPTS = ("__main__", "__mp_main__")
_TRAVELLED: WeakValueDictionary[bytes, Definition[..., Any]] = WeakValueDictionary()


def _arrive(token: bytes, pickled: bytes) -> Definition[..., Any]:
    """The same object each time, so that calls which were equal stay equal."""
    if (definition := _TRAVELLED.get(token)) is None:
        definition = _TRAVELLED[token] = Definition(*pickle.loads(pickled))
        vars(definition)["_token"] = token
    return definition


@dataclass(frozen=True, eq=False)
class Call:
    """A definition with its arguments: an immutable value, tied to no network."""

    definition: Definition[..., Any]
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]

    def __post_init__(self) -> None:
        object.__setattr__(self, "kwargs", MappingProxyType(dict(self.kwargs)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.definition, self.args, dict(self.kwargs))

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def arguments(self) -> dict[str, Any]:
        """Every argument by name, defaults included."""
        given = self.definition.__signature__.bind(*self.args, **self.kwargs)
        given.apply_defaults()
        implied = self.definition.implied
        return {**given.arguments, **(implied(given.arguments) if implied else {})}

    def __repr__(self) -> str:
        for symbol, name in INFIX.items():
            if name == self.name and all(isinstance(arg, Call | Sum) for arg in self.args):
                return symbol.join(map(_operand_text, self.args))
        given = self.args or self.kwargs
        return call_text(self.name, self.args, self.kwargs) if given else self.name

    def as_argument(self) -> str:
        return f"~{self!r}"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Call):
            return NotImplemented
        return other.definition is self.definition and same(self.arguments, other.arguments)

    def __hash__(self) -> int:
        return hash(self.name)

    def _apply(self, net: Network) -> Any:
        """Run the definition's function, naming this call in any error."""
        if kind_of(net) not in self.definition.networks:
            raise ModelError(
                f"{self!r} suits {' and '.join(self.definition.networks)} networks, but this one "
                f"is {kind_of(net)}. Remove it, or use its counterpart for such networks."
            )
        try:
            return self.definition.function(net, *self.args, **self.kwargs)
        except ErgmError as error:
            error.args = (f"{self!r}: {error}",)
            raise
        except (TypeError, ValueError) as error:
            raise ModelError(
                f"{self!r} cannot use these arguments ({type(error).__name__}: {error}). Compare "
                f"them with help({self.name})."
            ) from error


@dataclass(frozen=True)
class Sum(Generic[C]):
    """Calls joined by `+`, in order."""

    calls: tuple[C, ...] = ()
    member: ClassVar[type[Call]]

    def __iter__(self) -> Iterator[C]:
        return iter(self.calls)

    def __len__(self) -> int:
        return len(self.calls)

    def __getitem__(self, index: int) -> C:
        return self.calls[index]

    def __add__(self, other: C | Self) -> Self:
        more = other.calls if isinstance(other, Sum) else (other,)
        for call in more:
            if not isinstance(call, self.member):
                kind = self.member.__name__.lower()
                hint = f"Write {call.name}()." if isinstance(call, Definition) else ""
                raise ModelError(f"{call!r} is not a {kind}, so it cannot join {kind}s. {hint}")
        return type(self)((*self.calls, *more))

    def __repr__(self) -> str:
        return " + ".join(map(repr, self.calls))

    def as_argument(self) -> str:
        return f"~{self!r}"


def _operand_text(operand: Call | Sum[Any]) -> str:
    calls = operand.calls if isinstance(operand, Sum) else (operand,)
    is_simple = len(calls) == 1 and calls[0].name not in INFIX.values()
    return repr(operand) if is_simple else f"({operand!r})"


def same(first: Any, second: Any) -> bool:
    """Whether two arguments hold the same values, in whatever containers."""
    if first is second:
        return True
    pair = (first, second)
    if any(isinstance(x, pd.Series | pd.DataFrame) for x in pair):
        return type(first) is type(second) and bool(first.equals(second))
    if isinstance(first, Verbatim | COLLAPSE_SMALLEST):
        return type(first) is type(second) and same(vars(first), vars(second))
    if all(isinstance(x, Mapping) for x in pair):
        return first.keys() == second.keys() and all(same(first[k], second[k]) for k in first)
    if all(isinstance(x, Call | Sum) for x in pair):
        first, second = (x.calls if isinstance(x, Sum) else (x,) for x in pair)
        return bool(first == second)
    if all(isinstance(x, np.ndarray) and x.dtype.kind in "biuf" for x in pair):
        return np.array_equal(first, second, equal_nan=True)
    first, second = (x.tolist() if isinstance(x, np.ndarray | np.generic) else x for x in pair)
    if isinstance(first, tuple | list | range) and isinstance(second, tuple | list | range):
        return len(first) == len(second) and all(map(same, first, second))
    if isinstance(first, bool) != isinstance(second, bool):
        return False  # levels=TRUE is not levels=1
    return (first == second) is True or all(isinstance(x, float) and x != x for x in pair)
