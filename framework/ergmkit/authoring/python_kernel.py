"""An `ek_kernel` whose hooks are Python functions: compiled if they can be, else called back."""

from __future__ import annotations

import inspect
import threading
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ergmkit.authoring.frame import NO_RESULT, WRONG_COUNT, Frame, layout
from ergmkit.authoring.views import Graph, Move, Rng
from ergmkit.core.native import address, ffi, lib
from ergmkit.errors import PluginError
from ergmkit.model.kernel import Failure, Kernel
from ergmkit.network.notices import notify

Function = Callable[..., Any]

# The arguments that each kind of function takes first; it asks for any others by name.
LEADING = {
    "change": ("net", "i", "j"),
    "toggled": ("net", "i", "j", "added"),
    "veto": ("net", "i", "j"),
    "propose": ("net", "rng", "move"),
}
_HOOK_TYPES = {name: field.type for name, field in ffi.typeof("ek_kernel").fields}
_pending = threading.local()  # a callback's exception, until its thread is back in Python


def wanted(function: Function, leading: int) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)[leading:]


def _keep(_: type[BaseException], error: BaseException, traceback: Any) -> None:
    _pending.error = error.with_traceback(traceback)


class PythonKernel:
    """Functions by the name of their hook, and the values that they may ask for."""

    def __init__(
        self,
        name: str,
        functions: Mapping[str, Function],
        values: Mapping[str, Any],
        flags: int = 0,
    ) -> None:
        self.name, self.functions, self.values, self.flags = name, functions, values, flags
        self.is_compiled = False
        self._wanted = {role: wanted(f, len(LEADING[role])) for role, f in functions.items()}
        self._frames: dict[int, Frame] = {}
        self._held: list[object] = []

    def compiled(self) -> Kernel:
        """The fastest kernel to be had, with a warning if that is a slow one."""
        try:
            from ergmkit.authoring.compiler import compile_hook
        except ImportError as error:
            return self.slow(f"numba is missing ({error}); `pip install numba` makes it fast")
        slots, hooks = layout(self.values), {}
        for role, function in self.functions.items():
            own = tuple(slots[name] for name in self._wanted[role])
            hook = compile_hook(role, function, own, slots.get("out"))
            if isinstance(hook, str):
                return self.slow(hook)
            hooks[role] = ffi.cast(_HOOK_TYPES[role], hook)
        self.is_compiled = True
        return self._kernel(hooks)

    def slow(self, reason: str) -> Kernel:
        notify(
            f"{self.name} is slow: it runs in Python, on one core and about a hundred times slower "
            f"than compiled code, because {reason.rstrip('.')}."
        )
        return self.interpreted()

    def interpreted(self) -> Kernel:
        return self._kernel({role: self._callback(role) for role in self.functions})

    def _kernel(self, hooks: dict[str, Any]) -> Kernel:
        hooks |= {role: self._callback(role) for role in ("setup", "teardown")}
        struct = ffi.new("ek_kernel *", {"abi": lib.EK_ABI, "flags": self.flags, **hooks})
        self._held += [hooks, struct]
        return Kernel(address(struct), owner=self, explain=self._explain)

    def _callback(self, role: str) -> Any:
        failure = {} if role == "teardown" else {"error": lib.EK_FAILED, "onerror": _keep}
        return ffi.callback(_HOOK_TYPES[role], getattr(self, f"_{role}"), **failure)

    def _explain(self, failure: Failure) -> BaseException | None:
        frame = self._frames.get(address(ffi.cast("ek_instance *", failure.instance).state))
        compiled_error = frame.take_error() if frame else None
        error: BaseException | None = compiled_error or vars(_pending).pop("error", None)
        if isinstance(error, Exception):
            dyad = f" at i = {failure.tail}, j = {failure.head}" if failure.tail >= 0 else ""
            hint = " For a full traceback, define it with compile=False." * bool(compiled_error)
            error.add_note(f"Raised in {self.name}{dyad}.{hint}")
        return error

    def _setup(self, instance: Any, graph: Any) -> int:
        frame = Frame(self.values)
        self._frames[frame.address] = frame
        instance.state = ffi.cast("void *", frame.address)
        return 0

    def _teardown(self, instance: Any) -> None:
        del self._frames[address(instance.state)]

    def _call(self, role: str, instance: Any, graph: Any, *leading: object) -> Any:
        values = self._frames[address(instance.state)].values
        named = {name: values[name] for name in self._wanted[role]}
        return self.functions[role](Graph(graph), *leading, **named)

    def _change(self, instance: Any, graph: Any, tail: int, head: int, changes: Any) -> int:
        result = self._call("change", instance, graph, tail, head)
        if "out" in self.values:
            out = self._frames[address(instance.state)].values["out"]
            result, out[:] = out.tolist(), 0
        if result is None:
            raise PluginError(NO_RESULT)
        several = result if isinstance(result, tuple | list) or np.ndim(result) else (result,)
        if len(several) != changes.n_stats:
            raise PluginError(WRONG_COUNT)
        for k, value in enumerate(several):
            changes.stat[k], changes.slot[k], changes.value[k] = k, k, float(value)
        changes.count = len(several)
        return 0

    def _toggled(self, instance: Any, graph: Any, tail: int, head: int, added: int) -> int:
        self._call("toggled", instance, graph, tail, head, bool(added))
        return 0

    def _veto(self, instance: Any, graph: Any, move: Any, refuse: Any) -> int:
        for k in range(move.count):
            allowed = self._call("veto", instance, graph, move.tail[k], move.head[k])
            if allowed is None:
                raise PluginError("It returned None. Return True or False on every path.")
            if not allowed:
                refuse[0] = 1
                break
        return 0

    def _propose(self, instance: Any, graph: Any, rng: Any, move: Any) -> int:
        move.log_ratio = self._call("propose", instance, graph, Rng(rng), Move(move)) or 0
        return 0
