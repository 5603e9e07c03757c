"""Single instructions on 64-bit words, for kernels."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from branchrank.engine.kernels.lanes import primitive


def _on_word(result: Any, instruction: Callable[[Any, Any], Any]) -> Callable[[Any], Any]:
    @primitive
    def apply(typing: Any, word: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return instruction(builder, arguments[0])

        return result(types.uint64), emit

    return apply


count_ones = _on_word(types.int64, ir.IRBuilder.ctpop)
leading_zeros = _on_word(types.int64, lambda builder, word: builder.ctlz(word, ir.IntType(1)(0)))


@primitive
def big_endian_word(typing: Any, data: Any, start: Any) -> Any:
    """The eight bytes from `start`, which is not checked."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = context.make_array(data)(context, builder, arguments[0]).data
        pointer = builder.bitcast(builder.gep(first, [arguments[1]]), ir.IntType(64).as_pointer())
        return builder.bswap(builder.load(pointer, align=1))

    return types.uint64(data, types.int64), emit
