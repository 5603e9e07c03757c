"""Lets threads inside one kernel work through phases in step, without waking each other by Python.

A phase has some parts, and opens when the last part of the one before it is done. Threads take
parts by ticket, so only a running thread is ever waited for, and one thread alone does them all.
"""

from typing import Any

import numpy as np
from numba import types

from branchrank.arrays import Ints
from branchrank.engine.lanes import primitive
from branchrank.jit import inlined

_TAKEN, _DONE, _OPEN = 0, 1, 2
_CLOSED = 1 << 62
_SPINS = 2000  # a microsecond or so, before the core is offered to others

_yield_core = types.ExternalFunction("sched_yield", types.int32())


def new_turns() -> Ints:
    return np.zeros(3, dtype=np.int64)


@primitive
def _add(typing: Any, counters: Any, index: Any, amount: Any) -> Any:
    """Add atomically, and return the value before."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(counters)(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", builder.gep(data, [arguments[1]]), arguments[2], "acq_rel")

    return types.int64(counters, types.int64, types.int64), emit


@primitive
def _read(typing: Any, counters: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(counters)(context, builder, arguments[0]).data
        return builder.load_atomic(builder.gep(data, [arguments[1]]), "acquire", 8)

    return types.int64(counters, types.int64), emit


@inlined
def take_turn(turns: Ints, parts: int) -> tuple[int, int]:
    """The next phase and part, once that phase is open. The phase is −1 if the work has ended."""
    phase, part = divmod(_add(turns, _TAKEN, 1), parts)
    spins = 0
    while _read(turns, _OPEN) < phase:
        spins += 1
        if spins > _SPINS:
            _yield_core()
    return (-1 if _read(turns, _OPEN) >= _CLOSED else phase), part


@inlined
def was_last(turns: Ints, parts: int) -> bool:
    """Mark a part as done. The thread that did the last one must call `end_phase`."""
    return bool((_add(turns, _DONE, 1) + 1) % parts == 0)


@inlined
def end_phase(turns: Ints, go_on: bool) -> None:
    _add(turns, _OPEN, 1 if go_on else _CLOSED)
