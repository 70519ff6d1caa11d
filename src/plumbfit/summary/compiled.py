"""Loops that numpy would need several trips through memory for, and the threads that run them.

Importing numba takes a while, so nothing that a small least-squares fit needs may import this module.
The loops index with `np.uintp`, since numba tests each signed index for counting from the end.
"""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from numpy.typing import NDArray

from plumbfit.rows import spread_over_cores

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

ANY_ORDER = {"reassoc", "contract"}
"""Leave to add a sum's terms in any order, and so several at once. What a loop calls inherits it."""

# Enough to outweigh starting a thread.
_CELLS_IN_PART = 2**19


def compiled(function: Function, **options: Any) -> Function:
    """Compile on first use. The cache watches one file, so a loop and what it calls must share theirs."""
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(Function, numba.njit(function, cache=True, **options))
    except RuntimeError:  # Neither the install nor the user's cache folder can be written.
        return cast(Function, numba.njit(function, **options))


def reordered(function: Function) -> Function:
    """`compiled`, with its sums in any order."""
    return compiled(function, fastmath=ANY_ORDER)


def inlined(function: Function, **options: Any) -> Function:
    """Part of a `compiled` loop. Python cannot call it, which saves a third of the time to compile it."""
    options |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(function, error_model="numpy", **options))


@inlined
def four_from(first: int, last: int, step: int) -> tuple[np.uintp, np.uintp, np.uintp, np.uintp]:
    """Four positions, of which any past the last repeat it."""
    second, third, fourth = min(first + step, last), min(first + 2 * step, last), min(first + 3 * step, last)
    return np.uintp(first), np.uintp(second), np.uintp(third), np.uintp(fourth)


def _prefetch_typing(context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, flag = ir.PointerType(ir.IntType(8)), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        for_reading, into_level_two, as_data = flag(0), flag(2), flag(1)
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(
            function, [builder.inttoptr(arguments[0], pointer), for_reading, into_level_two, as_data]
        )

    return numba.void(numba.intp), generate


prefetch = intrinsic(_prefetch_typing)
"""For a compiled loop: start fetching the memory at an address, which need not be valid."""


def in_parts(
    work: Callable[[int, int], Result], lines: int, cells: int, fewest_cells: int = 0
) -> Iterator[Result]:
    """`work(start, stop)` on all cores, for equal runs of the lines that hold `cells` between them.

    The cuts depend on the sizes alone, so results are the same to the bit on any number of cores.
    """
    count = min(max(cells // max(_CELLS_IN_PART, fewest_cells), 1), lines)
    return spread_over_cores(
        lambda part: work(lines * part // count, lines * (part + 1) // count), range(count)
    )


def is_column_major(x: Array) -> bool:
    return x.shape[1] == 1 or (x.shape[0] > 1 and abs(x.strides[0]) < abs(x.strides[1]))


def read_only(array: Array) -> Array:
    """numba compiles a loop once for each layout of its arrays, and again if they cannot be written."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
