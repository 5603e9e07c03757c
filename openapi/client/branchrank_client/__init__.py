"""The Python client of a Branchrank server.

    ranking = Client("http://localhost:8000").upload("links.csv").pagerank()
    ranking.top(10)

`AsyncClient` has the same methods. Answers are the classes of `generated.models`.
"""

from branchrank_client.aio.client import AsyncClient
from branchrank_client.aio.graph import AsyncGraph
from branchrank_client.aio.job import AsyncJob
from branchrank_client.aio.ranking import AsyncRanking
from branchrank_client.errors import (
    BranchrankError,
    Cancelled,
    Conflict,
    InvalidInput,
    NotFound,
    TimedOut,
    TooLarge,
    Unauthorized,
    Unavailable,
    Unconverged,
)
from branchrank_client.sync.client import Client
from branchrank_client.sync.graph import Graph
from branchrank_client.sync.job import Job
from branchrank_client.sync.ranking import Ranking

__all__ = [
    "AsyncClient",
    "AsyncGraph",
    "AsyncJob",
    "AsyncRanking",
    "BranchrankError",
    "Cancelled",
    "Client",
    "Conflict",
    "Graph",
    "InvalidInput",
    "Job",
    "NotFound",
    "Ranking",
    "TimedOut",
    "TooLarge",
    "Unauthorized",
    "Unavailable",
    "Unconverged",
]
