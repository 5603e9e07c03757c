"""Routes for whatever watches the server."""

from asyncio import to_thread
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel

from branchrank.api.common import Running
from branchrank.api.problems import declared
from branchrank.errors import Unavailable
from branchrank.service import metrics

router = APIRouter(tags=["health"])


class Health(BaseModel):
    status: Literal["ok"]


@router.get("/healthz", summary="Whether the server is up")
async def get_health() -> Health:
    return Health(status="ok")


@router.get("/readyz", summary="Whether it can work at once", responses=declared(503))
async def get_readiness(request: Request, service: Running) -> Health:
    if not await to_thread(service.store.is_reachable):
        raise Unavailable("store_unreachable", "The data directory is gone. Check its mount.")
    if not await service.tracker.is_reachable():
        raise Unavailable(
            "redis_unreachable",
            "Redis does not answer. Stored results can be read, and new work waits for it.",
        )
    await request.app.state.kernels.compiled(0)
    return Health(status="ok")


@router.get("/metrics", summary="Metrics for Prometheus", response_class=PlainTextResponse)
def get_metrics(service: Running) -> Response:
    pending = service.store.pending()
    running = sum(bool(service.store.attempts(work_id)) for work_id in pending)
    metrics.QUEUE_DEPTH.labels("queued").set(len(pending) - running)
    metrics.QUEUE_DEPTH.labels("running").set(running)
    return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_PLAIN_0_0_4)
