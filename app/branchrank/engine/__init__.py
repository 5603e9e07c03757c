"""The two-phase model: schedules, the generation loop, bounds and kernels.

The engine takes a Graph and a request. It knows nothing of HTTP, Redis or files.
"""

from branchrank.engine.driver import Observer, TraceRow
from branchrank.engine.jobs import check, solve, warm_up
from branchrank.engine.pagerank import WarmStart
from branchrank.engine.solution import Solution, Summary
from branchrank.engine.state import Checkpoint

__all__ = [
    "Checkpoint",
    "Observer",
    "Solution",
    "Summary",
    "TraceRow",
    "WarmStart",
    "check",
    "solve",
    "warm_up",
]
