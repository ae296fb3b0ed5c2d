"""What terms and constraints share: a definition, and its calls with arguments."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import update_wrapper
from typing import Any, ClassVar, Concatenate, Generic, Literal, ParamSpec, Self, TypeVar

import numpy as np

from ergmkit.errors import ErgmError, ModelError
from ergmkit.network.network import Network

P = ParamSpec("P")
C = TypeVar("C", bound="Call")

NetworkKind = Literal["directed", "undirected", "bipartite"]
ALL_KINDS: tuple[NetworkKind, ...] = ("directed", "undirected", "bipartite")


def kind_of(net: Network) -> NetworkKind:
    return "directed" if net.directed else "bipartite" if net.is_bipartite else "undirected"


class Definition(Generic[P, C]):
    """A named term or constraint. Calling it records arguments; `function` later binds them.

    `networks` lists the kinds of network that it suits, and `examples` holds calls, as formula
    text, for the documentation and for `ergmkit.testing`.
    """

    def __init__(
        self,
        function: Callable[Concatenate[Network, P], Any],
        call_type: type[C],
        name: str | None = None,
        networks: tuple[NetworkKind, ...] = ALL_KINDS,
        examples: tuple[str, ...] = (),
    ) -> None:
        update_wrapper(self, function)
        self.function: Callable[..., Any] = function
        self.call_type, self.networks, self.examples = call_type, networks, examples
        self.name: str = name or function.__name__
        full = inspect.signature(function)
        self.__signature__ = inspect.Signature(list(full.parameters.values())[1:])

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> C:
        try:
            given = self.__signature__.bind(*args, **kwargs)
        except TypeError as error:
            accepted = ", ".join(self.__signature__.parameters) or "no arguments"
            raise ModelError(f"{self.name}: {error}. It takes {accepted}.") from None
        return self.call_type(self, given.args, given.kwargs)

    def __repr__(self) -> str:
        return f"<{self.call_type.__name__.lower()} {self.name}>"

    def __reduce__(self) -> str:
        return self.__qualname__  # type: ignore[attr-defined, no-any-return]


@dataclass(frozen=True, eq=False)
class Call:
    """A definition with its arguments: an immutable value, tied to no network."""

    definition: Definition[..., Any]
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def arguments(self) -> dict[str, Any]:
        """Every argument by name, defaults included."""
        given = self.definition.__signature__.bind(*self.args, **self.kwargs)
        given.apply_defaults()
        return dict(given.arguments)

    def __repr__(self) -> str:
        parts = [*map(_brief, self.args), *(f"{k}={_brief(v)}" for k, v in self.kwargs.items())]
        return f"{self.name}({', '.join(parts)})" if parts else self.name

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Call) or other.definition is not self.definition:
            return False
        mine, theirs = self.arguments, other.arguments
        return all(_same(mine[key], theirs[key]) for key in mine)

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


def _brief(value: object) -> str:
    shape = getattr(value, "shape", ())
    return f"<{'×'.join(map(str, shape))} array>" if shape else repr(value)


def _same(first: Any, second: Any) -> bool:
    if hasattr(first, "shape") or hasattr(second, "shape"):
        return np.array_equal(first, second)
    return bool(first == second)
