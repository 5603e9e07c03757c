"""The generation loop. Every job kind runs through it, to be traced and to be stopped.

A schedule is an iterator that does a bounded amount of work for each `Step` that it yields.
"""

import time
from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple, TypeVar

_Result = TypeVar("_Result")


class Step(NamedTuple):
    change: float
    error_bound: float | None = None


Steps = Generator[Step, None, _Result]


class TraceRow(NamedTuple):
    iteration: int
    change: float
    error_bound: float | None
    seconds: float


Observer = Callable[[TraceRow], None]


def drive(steps: Steps[_Result], observe: Observer | None) -> tuple[_Result, list[TraceRow]]:
    """Run `steps` to its result. `observe` sees each iteration, and stops the job by raising."""
    started = time.perf_counter()
    trace: list[TraceRow] = []
    while True:
        try:
            change, bound = next(steps)
        except StopIteration as end:
            return end.value, trace
        bound = None if bound is None else float(bound)
        trace.append(TraceRow(len(trace) + 1, float(change), bound, time.perf_counter() - started))
        if observe is not None:
            observe(trace[-1])


def together(schedules: list[Iterator[Step]]) -> Steps[float]:
    """Advance several schedules in step, each ending on a bound, and report the worst of them."""
    bounds: list[float | None] = [None] * len(schedules)
    worst = None
    while True:
        changes = []
        for index, schedule in enumerate(schedules):
            if (step := next(schedule, None)) is not None:
                changes.append(step.change)
                bounds[index] = step.error_bound
        if not changes:
            assert worst is not None
            return worst
        proven = [bound for bound in bounds if bound is not None]
        worst = max(proven) if len(proven) == len(bounds) else None
        yield Step(max(changes), worst)
