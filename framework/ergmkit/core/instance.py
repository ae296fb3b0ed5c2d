"""One chain's copies of the kernels: their inputs, their state and their failures."""

from __future__ import annotations

from typing import Any

import numpy as np

from ergmkit.core.native import Memory, address, ffi, lib
from ergmkit.errors import ModelError, PluginError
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

    def error(self, status: int) -> BaseException:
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
        changes = {
            "n_stats": n_stats,
            "stat": memory.new("int32_t[]", n_stats),
            "slot": memory.new("int32_t[]", n_stats),
            "value": memory.new("double[]", n_stats),
        }
        inputs = self._pack(descriptor, kernel, label)
        instance = memory.new(
            "ek_instance *", {"kernel": descriptor, "inputs": inputs, "changes": changes}
        )
        self._made.append((instance, kernel, label))
        return instance

    def _pack(self, descriptor: Any, kernel: Kernel, label: str) -> Any:
        """Lay the inputs out as the kernel's struct, in which every field takes eight bytes."""
        declared = ffi.string(descriptor.inputs).decode() if descriptor.inputs else ""
        fields = [field.split() for field in declared.split(",") if field.strip()]
        if any(len(f) != 2 for f in fields) or {f[1] for f in fields} != set(kernel.inputs):
            raise PluginError(
                f"The kernel of {label} declares the inputs {declared!r} but was given "
                f"{sorted(kernel.inputs)}. Make them agree."
            )
        words = self._memory.new("int64_t[]", len(fields))
        for k, (c_type, name) in enumerate(fields):
            value: Any = kernel.inputs[name]
            if c_type == "int":
                words[k] = int(value)
            elif c_type == "double":
                ffi.cast("double *", words)[k] = float(value)
            elif c_type == "term":
                words[k] = address(self.of_term(value))
            elif c_type in _ARRAY_TYPES:
                words[k] = address(self._memory.array(value, _ARRAY_TYPES[c_type]))
            else:
                raise PluginError(f"The kernel of {label} has an input of unknown type {c_type}.")
        return words
