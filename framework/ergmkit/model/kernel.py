"""Compiled kernels and the inputs that a term or constraint hands them."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec

from ergmkit.errors import PluginError
from ergmkit.model.registry import distribution_of

ABI = 1


@dataclass(frozen=True)
class Failure:
    """Where a kernel's hook failed. `instance` and `graph` are the addresses of its C structs."""

    instance: int
    graph: int
    tail: int
    head: int


@dataclass(frozen=True, eq=False)
class Kernel:
    """The address of an `ek_kernel`, with a value for each input that it declares.

    An input of type `term` takes a `BoundTerm`. `owner` is kept alive for as long as the kernel is
    in use. `explain` may turn a failed hook into the exception that the user sees. `is_local`
    promises that a term changes nothing on a dyad whose nodes are not tied either way and have no
    neighbour in common; pseudo-likelihoods and tie probabilities then skip such dyads' changes.
    """

    address: int
    inputs: Mapping[str, object] = field(default_factory=dict)
    owner: object = None
    explain: Callable[[Failure], BaseException | None] | None = None
    is_local: bool = False

    def local(self, is_local: bool = True) -> Kernel:
        """This kernel, with or without that promise."""
        return Kernel(self.address, self.inputs, self.owner, self.explain, is_local)


class CLibrary:
    """A shared library of kernels, named like a module (`"my_plugin._kernels"`), opened on use."""

    def __init__(self, module: str) -> None:
        self.module = module
        self._kernels: dict[str, int] = {}

    def __reduce__(self) -> tuple[type[CLibrary], tuple[str]]:
        return CLibrary, (self.module,)

    def __str__(self) -> str:
        distribution = distribution_of(self.module)
        return f"{self.module} (from {distribution})" if distribution else self.module

    @cached_property
    def _library(self) -> ctypes.CDLL:
        spec = find_spec(self.module)
        if spec is None or spec.origin is None:
            raise PluginError(f"{self} is not compiled. Install its distribution again.")
        try:
            return ctypes.CDLL(spec.origin)
        except OSError as error:
            raise PluginError(f"{self} cannot be loaded ({error}). Rebuild it.") from error

    def address(self, function: str) -> int:
        return ctypes.cast(self._library[function], ctypes.c_void_p).value or 0

    def kernel(self, symbol: str, /, **inputs: object) -> Kernel:
        if symbol not in self._kernels:
            self._kernels[symbol] = self._checked(symbol)
        return Kernel(self._kernels[symbol], inputs, self._library)

    def _checked(self, symbol: str) -> int:
        try:
            abi = ctypes.c_int32.in_dll(self._library, symbol)
        except ValueError:
            raise PluginError(
                f"{self} exports no kernel {symbol!r}. Mark it EK_EXPORT and rebuild."
            ) from None
        if abi.value != ABI:
            raise PluginError(
                f"{self} was built for ABI {abi.value}, but this ergmkit has ABI {ABI}. "
                "Rebuild it with the current ergmkit.h, or install a matching release."
            )
        return ctypes.addressof(abi)
