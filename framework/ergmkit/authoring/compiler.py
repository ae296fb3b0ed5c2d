"""Python functions compiled by numba into the hooks of an `ek_kernel`."""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators

import threading
from collections.abc import Callable, Hashable
from itertools import takewhile
from typing import Any

import numba
import numpy as np
from numba import literal_unroll, types
from numba.core import cgutils
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import intrinsic, overload, register_jitable

from ergmkit.authoring.capture import fingerprint, with_helpers
from ergmkit.authoring.frame import NO_RESULT, WRONG_COUNT, Slot
from ergmkit.authoring.native_views import (
    GraphType,
    MoveType,
    RngType,
    elements,
    field,
    load_value,
    make_array,
    move_count,
    move_head,
    move_tail,
    retyped,
)
from ergmkit.core.native import ffi, lib
from ergmkit.errors import PluginError

_OPTIONS = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_ADDRESS, _INT = types.intp, types.int32

_graph, _rng, _move = retyped(GraphType()), retyped(RngType()), retyped(MoveType())
_count, _set_count = field("ek_changes", "count", _INT)
_n_stats, _ = field("ek_changes", "n_stats", _INT)
_stats, _ = field("ek_changes", "stat", _ADDRESS)
_slots, _ = field("ek_changes", "slot", _ADDRESS)
_values, _ = field("ek_changes", "value", _ADDRESS)
_, _set_log_ratio = field("ek_move", "log_ratio", types.float64)
_, _set_int = elements(_INT)
_, _set_double = elements(types.float64)

_lock = threading.Lock()
_compiled: dict[Hashable, Any] = {}


def compile_hook(
    role: str, function: Callable[..., Any], slots: tuple[Slot, ...], out: Slot | None
) -> int | str:
    """The address of a hook, or why there is none. Equal functions and slots compile once."""
    if numba.config.DISABLE_JIT:
        return "NUMBA_DISABLE_JIT is set"
    key = (role, fingerprint(function), slots, out)
    with _lock:
        if key not in _compiled:
            try:
                _compiled[key] = _compile(role, function, slots, out)
            except (NumbaError, UnsupportedBytecodeError) as error:
                _compiled[key] = f"numba cannot compile it: {_gist(error)}"
    result = _compiled[key]
    return result if isinstance(result, str) else int(result.address)


def _gist(error: Exception) -> str:
    """numba's complaint and the user's place, without its list of candidates."""
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    lines = [line for line in lines if not line.startswith(("Failed in", "- Resolution"))]
    complaint = takewhile(lambda line: not line.startswith(("There are", "During", "File")), lines)
    places = [line[:-1] for line in lines if line.startswith("File ") and "authoring" not in line]
    return " ".join([*complaint, *(f"({place})" for place in places[:1])])


def _compile(role, function, slots, out):
    user = with_helpers(function, numba.njit(boundscheck=True, **_OPTIONS))
    if role == "change" and out is not None:
        body, last = _change_into(user, _unpacker(slots), _unpacker((out,))), (_INT, _INT, _ADDRESS)
    else:
        make_body, last = _BODIES[role]
        body = make_body(user, _unpacker(slots))
    arguments = (_ADDRESS, _ADDRESS, *last)
    guarded = _guard(numba.njit(types.void(*arguments), **_OPTIONS)(body).overloads[arguments])
    if len(last) == 3:
        return numba.cfunc(_INT(*arguments))(lambda a, b, c, d, e: guarded((a, b, c, d, e)))
    return numba.cfunc(_INT(*arguments))(lambda a, b, c, d: guarded((a, b, c, d)))


def _guard(body):
    """An intrinsic that calls `body` with the chain's frame in place of its instance.

    A cfunc would print an exception and carry on, so this leaves it in the frame instead.
    """

    def generate(context, builder, signature, args):
        instance, *others = cgutils.unpack_tuple(builder, args[0])
        offset = context.get_constant(_ADDRESS, ffi.offsetof("ek_instance", "state"))
        frame = load_value(context, builder, builder.add(instance, offset), _ADDRESS)
        context.add_linking_libs([body.library])
        status, _ = context.call_internal_no_propagate(
            builder, body.fndesc, body.signature, [frame, *others]
        )
        with cgutils.if_unlikely(builder, status.is_error):
            python = context.get_python_api(builder)
            gil = python.gil_ensure()
            context.call_conv.raise_error(builder, python, status)
            words = builder.inttoptr(frame, python.pyobjptr)
            python.err_fetch(*(cgutils.gep(builder, words, k) for k in range(3)))
            python.gil_release(gil)
        failed, ok = (context.get_constant(_INT, code) for code in (lib.EK_FAILED, lib.EK_OK))
        return builder.select(status.is_error, failed, ok)

    return intrinsic(lambda _, arguments: (_INT(arguments), generate))


def _type_of(slot: Slot) -> Any:
    if slot.dtype is None:
        return types.none
    dtype = numba.from_dtype(np.dtype(slot.dtype))
    return types.Array(dtype, slot.ndim, "C", readonly=not slot.writable) if slot.ndim else dtype


def _unpacker(slots):
    """An intrinsic that reads these slots of a frame as a tuple."""
    result = types.Tuple([_type_of(slot) for slot in slots])

    def generate(context, builder, signature, args):
        def word(offset, dtype=types.int64):
            place = builder.add(args[0], context.get_constant(_ADDRESS, 8 * offset))
            return load_value(context, builder, place, dtype)

        def value(slot, numba_type):
            if slot.dtype is None:
                return context.get_dummy_value()
            if not slot.ndim:
                return word(slot.offset, numba_type)
            shape = [word(slot.offset + 1 + axis) for axis in range(slot.ndim)]
            return make_array(context, builder, word(slot.offset), shape, numba_type)

        return context.make_tuple(builder, result, list(map(value, slots, result)))

    return intrinsic(lambda _, frame: (result(frame), generate))


@register_jitable(forceinline=True)
def _put(changes, stat, value):
    count = _count(changes, 0)
    _set_int(_stats(changes, 0), count, stat)
    _set_int(_slots(changes, 0), stat, count)
    _set_double(_values(changes, 0), count, value)
    _set_count(changes, 0, count + 1)


def _report(changes, result):
    """Hand the engine what a term returned. It exists in compiled code only."""


@overload(_report, jit_options={"forceinline": True})
def _report_by_type(changes, result):
    def one(changes, result):
        if _n_stats(changes, 0) != 1:
            raise PluginError(WRONG_COUNT)
        _put(changes, 0, result * 1.0)

    def mixed(changes, result):
        if _n_stats(changes, 0) != len(result):
            raise PluginError(WRONG_COUNT)
        stat = 0
        for value in literal_unroll(result):
            _put(changes, stat, value * 1.0)
            stat += 1  # noqa: SIM113 (numba cannot unroll enumerate)

    def alike(changes, result):
        if _n_stats(changes, 0) != len(result):
            raise PluginError(WRONG_COUNT)
        for stat in range(len(result)):
            _put(changes, stat, result[stat] * 1.0)

    def nothing(changes, result):
        raise PluginError(NO_RESULT)

    if isinstance(result, types.NoneType):
        return nothing
    if isinstance(result, types.UniTuple | types.Array | types.List):
        return alike
    return mixed if isinstance(result, types.Tuple) else one


def _change(user, unpack):
    def body(frame, graph, tail, head, changes):
        _report(changes, user(_graph(graph), np.intp(tail), np.intp(head), *unpack(frame)))

    return body


def _change_into(user, unpack, unpack_out):
    def body(frame, graph, tail, head, changes):
        user(_graph(graph), np.intp(tail), np.intp(head), *unpack(frame))
        (out,) = unpack_out(frame)
        for stat in range(len(out)):
            if out[stat] != 0:
                _put(changes, stat, out[stat])
                out[stat] = 0

    return body


def _toggled(user, unpack):
    def body(frame, graph, tail, head, added):
        user(_graph(graph), np.intp(tail), np.intp(head), added != 0, *unpack(frame))

    return body


def _veto(user, unpack):
    def body(frame, graph, move, refuse):
        for k in range(move_count(move, 0)):
            tail, head = np.intp(move_tail(move, k)), np.intp(move_head(move, k))
            if user(_graph(graph), tail, head, *unpack(frame)) * 1 == 0:  # None is an error
                _set_int(refuse, 0, 1)
                return

    return body


@register_jitable(forceinline=True)
def _or_zero(value):
    if value is None:
        return 0.0
    return value * 1.0


def _propose(user, unpack):
    def body(frame, graph, rng, move):
        log_ratio = user(_graph(graph), _rng(rng), _move(move), *unpack(frame))
        _set_log_ratio(move, 0, _or_zero(log_ratio))

    return body


_BODIES = {
    "change": (_change, (_INT, _INT, _ADDRESS)),
    "toggled": (_toggled, (_INT, _INT, _INT)),
    "veto": (_veto, (_ADDRESS, _ADDRESS)),
    "propose": (_propose, (_ADDRESS, _ADDRESS)),
}
