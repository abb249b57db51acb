"""Lets Numba see a kernel's arrays as bare pointers, which cost no index checks and few registers."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from gpunet.kernels import team


def _bare_type(kind: Any) -> Any:
    if isinstance(kind, types.Array):
        if kind.layout != "C":
            raise TypeError("Kernels need contiguous arrays.")
        return types.CPointer(kind.dtype) if kind.ndim == 1 else kind
    if isinstance(kind, types.BaseTuple):
        fields = [_bare_type(field) for field in kind]
        return types.BaseTuple.from_types(fields, getattr(kind, "instance_class", None))
    return kind


def _bare_value(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array) and kind.ndim == 1:
        return context.make_array(kind)(context, builder, value).data
    if isinstance(kind, types.BaseTuple):
        fields = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
        return context.make_tuple(builder, _bare_type(kind), [_bare_value(context, builder, *f) for f in fields])
    return value


@intrinsic
def as_pointers(_: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # Arrays of several dimensions pass through, and a returned array counts as a new reference.
        bare = _bare_value(context, builder, arguments, values[0])
        context.nrt.incref(builder, signature.return_type, bare)
        return bare

    return _bare_type(arguments)(arguments), generate


@intrinsic
def _row(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        whole = context.make_array(array)(context, builder, values[0])
        offset = builder.mul(builder.extract_value(whole.strides, 0), values[1])
        return builder.bitcast(builder.gep(builder.bitcast(whole.data, cgutils.voidptr_t), [offset]), whole.data.type)

    return types.CPointer(array.dtype)(array, types.int64), generate


def _reinterpret(source: Any, target: Any) -> Any:
    def reinterpret(_: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            return builder.bitcast(values[0], context.get_value_type(target))

        return target(source), generate

    return intrinsic(reinterpret)


PRIMITIVES = {
    team.row: _row,
    team.bits_of: _reinterpret(types.float64, types.int64),
    team.float_of: _reinterpret(types.int64, types.float64),
}
