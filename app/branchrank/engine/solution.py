"""What the engine answers."""

from dataclasses import dataclass, field

import polars as pl

from branchrank.arrays import Floats
from branchrank.engine.driver import TraceRow
from branchrank.engine.requests import Model


class Summary(Model):
    iterations: int = 0
    """Passes over the links."""
    error_bound: float | None
    """No vector lies further than this from the exact answer (L1). Null if nothing was proven."""
    ignored_seeds: list[str] = []  # noqa: RUF012
    reason: str | None = None
    """Why the job did not converge, and what to do about it."""


@dataclass
class Solution:
    vectors: Floats
    """k × n, in the order of the graph's nodes."""
    names: list[str]
    summary: Summary
    tables: dict[str, pl.DataFrame] = field(default_factory=dict)
    trace: list[TraceRow] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def converged(self) -> bool:
        return self.summary.reason is None


def shortfall(bound: float, tolerance: float) -> str | None:
    """The `reason` of a job that ran out of iterations."""
    if bound <= tolerance:
        return None
    return (
        f"The iterations ran out at an error bound of {bound:.3g}, above the tolerance of "
        f"{tolerance:g}. Raise max_iterations or the tolerance."
    )
