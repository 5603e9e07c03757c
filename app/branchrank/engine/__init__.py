"""The two-phase model: schedules, the generation loop, bounds and kernels.

The engine takes a Graph and a request. It knows nothing of HTTP, Redis or files.
"""

from branchrank.engine.model.checkpoint import Checkpoint
from branchrank.engine.model.driver import Observer, TraceRow
from branchrank.engine.model.solution import Solution, Summary, WarmStart
from branchrank.engine.solving import check, solve

__all__ = [
    "Checkpoint",
    "Observer",
    "Solution",
    "Summary",
    "TraceRow",
    "WarmStart",
    "check",
    "solve",
]
