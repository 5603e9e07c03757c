"""Whether a chain moves in steps, or in continuous time with its weights as rates."""

from branchrank.advice import to
from branchrank.engine.model.requests import Iterative
from branchrank.errors import InvalidInput
from branchrank.graph import Graph


class Timed(Iterative):
    continuous: bool | None = None
    """Whether weights are rates, in continuous time. By default only a generator matrix's are."""

    def is_continuous(self, graph: Graph) -> bool:
        if self.continuous is None and graph.rates == "hinted":
            raise InvalidInput.about(
                "continuous",
                "ambiguous_time",
                "the weights were read from a column of rates, which may count events per unit "
                "of time, or be chances per step.",
                to("run the chain in continuous time", continuous=True),
                to("run it in steps", continuous=False),
            )
        continuous = graph.rates == "stated" if self.continuous is None else self.continuous
        if continuous and self.schedule.type != "adaptive":
            problem = "continuous time has no generations to schedule. Leave schedule out."
            raise InvalidInput.about("schedule", "invalid_request", problem)
        return continuous
