"""Routes for a finished job's scores."""

from collections.abc import Iterator
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse, StreamingResponse

from branchrank.analysis.listing import Selection
from branchrank.analysis.rows import ScoreRow
from branchrank.api.common import (
    READING,
    JobReference,
    Page,
    Paging,
    Running,
    StrictRoute,
    VectorChoice,
)
from branchrank.api.problems import declared
from branchrank.formats.exports import csv_chunks, parquet_chunks

_CSV, _BINARY = "text/csv", "application/octet-stream"

router = APIRouter(
    prefix="/v1/jobs/{job_id}",
    tags=["scores"],
    route_class=StrictRoute,
    dependencies=[READING],
    responses=declared(404, 409, 422, 429),
)


class ScoreQuery(Selection, Paging, VectorChoice):
    pass


class ScorePage(Page[ScoreRow]):
    pass


def _file_route(media_type: str) -> dict[str, Any]:
    schema = {"type": "string"} | ({"format": "binary"} if media_type == _BINARY else {})
    content = {media_type: {"schema": schema}}
    return {"response_class": StreamingResponse, "responses": {200: {"content": content}}}


@router.get("/scores", summary="List scores, best first")
def get_scores(
    job_id: JobReference, query: Annotated[ScoreQuery, Query()], service: Running
) -> ScorePage:
    """Equal scores are in label order."""
    listing = service.results.of(job_id).listing(query.vector)
    rows, total = listing.page(query.offset, query.limit, query)
    return ScorePage(items=rows, total=total)


@router.get("/scores.csv", summary="Download a vector as CSV", **_file_route(_CSV))
def get_scores_csv(
    job_id: JobReference, query: Annotated[VectorChoice, Query()], service: Running
) -> Response:
    """Best first. A label that a spreadsheet would run as a formula has an apostrophe in front."""
    table = service.results.of(job_id).listing(query.vector).table()
    return _download(csv_chunks(table), _CSV, f"{job_id}.csv")


@router.get("/scores.parquet", summary="Download a vector as Parquet", **_file_route(_BINARY))
def get_scores_parquet(
    job_id: JobReference, query: Annotated[VectorChoice, Query()], service: Running
) -> Response:
    """Best first."""
    table = service.results.of(job_id).listing(query.vector).table()
    return _download(parquet_chunks(table), _BINARY, f"{job_id}.parquet")


@router.get("/scores.npy", summary="Download all vectors for NumPy", **_file_route(_BINARY))
def get_scores_npy(job_id: JobReference, service: Running) -> Response:
    """A k × n array of float64, in the order of the graph's nodes."""
    file = service.results.vectors_file(job_id)
    response = FileResponse(file, media_type=_BINARY, filename=f"{job_id}.npy")
    response.chunk_size = 1 << 20
    return response


def _download(chunks: Iterator[bytes], media_type: str, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(chunks, headers=headers, media_type=media_type)
