"""One chain's copies of the kernels: their inputs, their state and their failures."""

from __future__ import annotations

from collections.abc import Sequence, Set
from functools import cache
from typing import Any

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.core.native import Memory, address, ffi, lib
from ergmkit.errors import ModelError, PluginError, listing
from ergmkit.model.kernel import Failure, Kernel
from ergmkit.model.term import BoundTerm

_ARRAY_TYPES = {f"{t}[]": np.dtype(t) for t in ("uint8", "int32", "int64", "uint64", "double")}


class Instances:
    def __init__(self) -> None:
        self._memory = Memory()
        self._made: list[tuple[Any, Kernel, str]] = []  # inner terms before their operators

    def of_term(self, term: BoundTerm) -> Any:
        label = term.names[0] if term.names else "a term"
        instance = self._make(term.kernel, label, len(term.names))
        if not instance.kernel.change:
            raise PluginError(f"The kernel of {label} has no `change` hook. A term needs one.")
        return instance

    def of_rule(self, kernel: Kernel) -> Any:
        return self._make(kernel, "a constraint", 0)

    def tear_down(self) -> None:
        for instance, _, _ in reversed(self._made):
            lib.ek_teardown(instance)

    def check(self, status: int) -> None:
        if status:
            raise self._error(status)

    def _error(self, status: int) -> BaseException:
        """What to raise for the engine's status: the innermost failure is the cause."""
        if status == lib.EK_NO_MEMORY:
            return MemoryError("The sampler ran out of memory. The model may fill the graph.")
        instance, kernel, label = next(made for made in self._made if made[0].failed_graph)
        where = Failure(
            address(instance),
            address(instance.failed_graph),
            instance.failed_tail,
            instance.failed_head,
        )
        explained = kernel.explain(where) if kernel.explain else None
        reason = ffi.string(instance.message).decode() if instance.message else "its kernel failed"
        return explained or ModelError(f"{label}: {reason}.")

    def _make(self, kernel: Kernel, label: str, n_stats: int) -> Any:
        memory, descriptor = self._memory, ffi.cast("ek_kernel *", kernel.address)
        if descriptor.abi != lib.EK_ABI:
            raise PluginError(f"{label} has ABI {descriptor.abi}, not {lib.EK_ABI}. Rebuild it.")
        stat, value = memory.new("int32_t[]", 2 * n_stats), memory.new("double[]", n_stats)
        instance = memory.new("ek_instance *")
        instance.kernel, instance.inputs = descriptor, self._pack(descriptor, kernel, label)
        instance.changes = {
            "n_stats": n_stats,
            "stat": stat,
            "slot": stat + n_stats,
            "value": value,
        }
        self._made.append((instance, kernel, label))
        return instance

    def _pack(self, descriptor: Any, kernel: Kernel, label: str) -> Any:
        """Lay the inputs out as the kernel's struct, in which every field takes eight bytes."""
        declared = ffi.string(descriptor.inputs) if descriptor.inputs else b""
        fields, names = _fields(declared)
        if names != kernel.inputs.keys():
            raise PluginError(
                f"The kernel of {label} declares the inputs {declared.decode()!r} but was given "
                f"{sorted(kernel.inputs)}. Make them agree."
            )
        words = self._memory.new("int64_t[]", len(fields))
        for k, (c_type, name) in enumerate(fields):
            value: Any = kernel.inputs[name]
            if c_type in _ARRAY_TYPES:
                words[k] = address(self._memory.array(value, _ARRAY_TYPES[c_type]))
            elif c_type == "int":
                words[k] = int(value)
            elif c_type == "double":
                ffi.cast("double *", words)[k] = float(value)
            elif c_type == "term":
                words[k] = address(self.of_term(value))
            else:
                raise PluginError(f"The kernel of {label} has an input of unknown type {c_type}.")
        return words


@cache
def _fields(declared: bytes) -> tuple[list[list[str]], Set[str] | None]:
    """The type and name of each input, and the names alone unless the text is malformed."""
    fields = [field.split() for field in declared.decode().split(",") if field.strip()]
    is_sound = all(len(field) == 2 for field in fields)
    return fields, frozenset(name for _, name in fields) if is_sound else None


def finite(values: Floats, terms: Sequence[BoundTerm]) -> Floats:
    """The terms' statistics or changes, which it refuses if any is infinite or NaN."""
    if np.count_nonzero(np.isfinite(values)) == values.size:
        return values
    names = [name for term in terms for name in term.names]
    broken = np.flatnonzero(~np.isfinite(np.atleast_2d(values)).all(axis=0))
    raise ModelError(
        f"{listing(names[k] for k in broken)} came out infinite or NaN. Check the term's "
        "arguments and the attributes that it reads."
    )
