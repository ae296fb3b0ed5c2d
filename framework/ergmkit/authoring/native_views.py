"""The classes of views.py for numba: each value is the address of a C struct."""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators, allow-subclassing-any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    models,
    overload_attribute,
    overload_method,
    register_jitable,
    register_model,
)
from numba.np.arrayobj import populate_array

from ergmkit.authoring.views import (
    NO_CHOICE,
    NO_MODES,
    NO_SUCH_NODE,
    TOO_MANY_TOGGLES,
    uniform_function,
)
from ergmkit.core.native import ffi, lib

_INLINE = {"jit_options": {"forceinline": True}}
_uniform = uniform_function()


class _Pointer(types.Type):
    def __init__(self):
        super().__init__(type(self).__name__.removesuffix("Type"))


class GraphType(_Pointer): ...


class RngType(_Pointer): ...


class MoveType(_Pointer): ...


@register_model(GraphType)
@register_model(RngType)
@register_model(MoveType)
class _PointerModel(models.PrimitiveModel):
    def __init__(self, manager, numba_type):
        super().__init__(manager, numba_type, ir.IntType(64))


def _element(context, builder, address, dtype):
    return builder.inttoptr(address, context.get_data_type(dtype).as_pointer())


def load_value(context, builder, address, dtype):
    return context.unpack_value(builder, dtype, _element(context, builder, address, dtype))


def make_array(context, builder, address, shape, array_type):
    """A contiguous array over memory that it does not own."""
    array = context.make_array(array_type)(context, builder)
    size = context.get_abi_sizeof(context.get_data_type(array_type.dtype))
    strides = [context.get_constant(types.intp, size)]
    for extent in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], extent))
    data = _element(context, builder, address, array_type.dtype)
    populate_array(array, data, shape, strides, size, meminfo=None)
    return array._getvalue()


def _accessor(dtype, offset=0, stride=0):
    """Intrinsics that read and write `dtype` at address + offset + stride × index."""

    def place(context, builder, args):
        shift = builder.mul(args[1], context.get_constant(types.intp, stride))
        return builder.add(builder.add(args[0], context.get_constant(types.intp, offset)), shift)

    @intrinsic
    def read(_, address, index):
        def generate(context, builder, signature, args):
            return load_value(context, builder, place(context, builder, args), dtype)

        return dtype(address, types.intp), generate

    @intrinsic
    def write(_, address, index, value):
        def generate(context, builder, signature, args):
            builder.store(args[2], _element(context, builder, place(context, builder, args), dtype))

        return types.void(address, types.intp, dtype), generate

    return read, write


def field(struct, name, dtype, stride=None):
    """Accessors for a field, whose index picks among an array of the structs by default."""
    return _accessor(dtype, ffi.offsetof(struct, name), stride or ffi.sizeof(struct))


def elements(dtype):
    return _accessor(dtype, 0, dtype.bitwidth // 8)


_n, _ = field("ek_graph", "n", types.int32)
_directed, _ = field("ek_graph", "directed", types.int32)
_n_ties, _ = field("ek_graph", "n_ties", types.int64)
_nodes, _ = field("ek_graph", "nodes", types.intp)
_mode, _ = field("ek_graph", "mode", types.intp)
_focus, _ = field("ek_graph", "focus", types.int32)
_relation, _ = field("ek_graph", "relation", types.intp)
_bits, _ = field("ek_graph", "bits", types.intp)
_row_words, _ = field("ek_graph", "row_words", types.int32)
_ids, _ = field("ek_adjacency", "ids", types.intp)
_out_only, _ = field("ek_adjacency", "out_only", types.int32)
_out_degree, _ = field("ek_adjacency", "out_degree", types.int32)
_degree, _ = field("ek_adjacency", "degree", types.int32)
move_count, _set_move_count = field("ek_move", "count", types.int32)
move_tail, _set_move_tail = field("ek_move", "tail", types.int32, 4)
move_head, _set_move_head = field("ek_move", "head", types.int32, 4)
_byte, _ = elements(types.uint8)
_int32, _ = elements(types.int32)
_word, _ = elements(types.int64)
_MOST_TOGGLES, _OUT = lib.EK_MAX_TOGGLES, lib.EK_OUT


def retyped(new_type):
    """An intrinsic that takes an address as another type."""

    @intrinsic
    def cast(_, address):
        return new_type(address), lambda context, builder, signature, args: args[0]

    return cast


_address = retyped(types.intp)


@intrinsic
def _node_list(_, ids, first, end):
    array_type = types.Array(types.int32, 1, "C", readonly=True)

    def generate(context, builder, signature, args):
        start = builder.add(args[0], builder.mul(args[1], context.get_constant(types.intp, 4)))
        return make_array(context, builder, start, [builder.sub(args[2], args[1])], array_type)

    return array_type(ids, types.intp, types.intp), generate


@intrinsic
def _require_node(_, net, node):
    """Written for LLVM directly, as it lies on the hottest path and is in every method."""
    if not isinstance(node, types.Integer):
        return None

    def generate(context, builder, signature, args):
        place = builder.add(
            args[0], context.get_constant(types.intp, ffi.offsetof("ek_graph", "n"))
        )
        n = builder.zext(load_value(context, builder, place, types.int32), args[1].type)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", args[1], n)):
            context.call_conv.return_user_exc(builder, IndexError, (NO_SUCH_NODE,))
        return args[1]

    return types.intp(net, types.intp), generate


@overload_attribute(GraphType, "n", **_INLINE)
def _get_n(net):
    return lambda net: types.intp(_n(net, 0))


@overload_attribute(GraphType, "directed", **_INLINE)
def _get_directed(net):
    return lambda net: _directed(net, 0) != 0


@overload_attribute(GraphType, "n_edges", **_INLINE)
def _get_n_edges(net):
    return lambda net: _n_ties(net, 0)


@register_jitable
def _search(nodes, tail, head):
    """Look through the shorter of the tail's out-neighbours and the head's in-neighbours."""
    first, end = _out_only(nodes, head), _degree(nodes, head)
    ids, wanted = _ids(nodes, head), tail
    if _out_degree(nodes, tail) <= end - first:
        ids, first, end, wanted = _ids(nodes, tail), 0, _out_degree(nodes, tail), head
    found = False
    for k in range(first, end):
        found |= _int32(ids, k) == wanted
    return found


@overload_method(GraphType, "has_edge", **_INLINE)
def _has_edge(net, tail, head):
    def has_edge(net, tail, head):
        i, j = _require_node(net, tail), _require_node(net, head)
        if i == _focus(net, 0):
            return _byte(_relation(net, 0), j) & _OUT != 0
        if j == _focus(net, 0):
            return _byte(_relation(net, 0), i) > _OUT
        if _bits(net, 0):
            return _word(_bits(net, 0), i * _row_words(net, 0) + (j >> 6)) >> (j & 63) & 1 != 0
        return _search(_nodes(net, 0), i, j)

    return has_edge


def _neighborhood(list_name, count_name, first, end):
    @overload_method(GraphType, list_name, **_INLINE)
    def _list(net, node):
        def neighbors(net, node):
            nodes, k = _nodes(net, 0), _require_node(net, node)
            return _node_list(_ids(nodes, k), first(nodes, k), end(nodes, k))

        return neighbors

    @overload_method(GraphType, count_name, **_INLINE)
    def _count(net, node):
        def degree(net, node):
            nodes, k = _nodes(net, 0), _require_node(net, node)
            return types.intp(end(nodes, k) - first(nodes, k))

        return degree


@intrinsic
def _zero(_, nodes, node):
    return types.intp(nodes, node), lambda context, *_: context.get_constant(types.intp, 0)


_neighborhood("out_neighbors", "out_degree", _zero, _out_degree)
_neighborhood("in_neighbors", "in_degree", _out_only, _degree)
_neighborhood("neighbors", "degree", _zero, _degree)


@overload_method(GraphType, "mode", **_INLINE)
def _mode_of(net, node):
    def mode(net, node):
        k = _require_node(net, node)
        if not _mode(net, 0):
            raise ValueError(NO_MODES)
        return types.intp(_byte(_mode(net, 0), k))

    return mode


@overload_method(RngType, "random", **_INLINE)
def _random(rng):
    return lambda rng: _uniform(_address(rng))


@overload_method(RngType, "integers", **_INLINE)
def _integers(rng, n):
    def integers(rng, n):
        if n < 1:
            raise ValueError(NO_CHOICE)
        return int(_uniform(_address(rng)) * n)

    return integers


@overload_method(MoveType, "toggle", **_INLINE)
def _toggle(move, tail, head):
    def toggle(move, tail, head):
        count = move_count(move, 0)
        if count == _MOST_TOGGLES:
            raise ValueError(TOO_MANY_TOGGLES)
        _set_move_tail(move, count, tail)
        _set_move_head(move, count, head)
        _set_move_count(move, 0, count + 1)

    return toggle
