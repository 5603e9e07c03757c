"""The job kinds: the engine's requests, with the ids of the stored things that they run on."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Discriminator

from branchrank.engine.requests import Model, PageRankRequest


class OnGraph(Model):
    graph_id: str
    """A graph's id, or a name, which means the newest ready graph of that name."""


class PageRankJob(PageRankRequest, OnGraph):
    """PageRank, personalized or not."""


def _pagerank_by_default(request: Any) -> Any:
    return {"kind": "pagerank", **request} if isinstance(request, dict) else request


JobRequest = Annotated[PageRankJob, Discriminator("kind"), BeforeValidator(_pagerank_by_default)]
