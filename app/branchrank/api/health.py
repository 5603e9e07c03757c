"""Routes for whatever watches the server."""

from asyncio import to_thread
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from branchrank.api.common import Running
from branchrank.api.problems import declared
from branchrank.errors import Unavailable

router = APIRouter(tags=["health"])


class Health(BaseModel):
    status: Literal["ok"]


@router.get("/healthz", summary="Whether the server is up")
async def get_health() -> Health:
    return Health(status="ok")


@router.get("/readyz", summary="Whether it can reach its store and Redis", responses=declared(503))
async def get_readiness(service: Running) -> Health:
    if not await to_thread(service.store.is_reachable):
        raise Unavailable("store_unreachable", "The data directory is gone. Check its mount.")
    if not await service.live.is_reachable():
        raise Unavailable(
            "redis_unreachable",
            "Redis does not answer. Stored results can be read, and new work waits for it.",
        )
    return Health(status="ok")
