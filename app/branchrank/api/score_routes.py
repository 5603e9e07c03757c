"""Routes for a finished job's scores."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, closing
from tempfile import TemporaryFile
from typing import IO, Annotated, Any

from fastapi import APIRouter, Depends, Query, Response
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
from branchrank.formats.exports import csv_chunks, write_parquet

_CSV, _BINARY = "text/csv", "application/octet-stream"
_PIECE_BYTES = 512 << 10
"""About what a stalled download holds."""
_NUMBERS_BYTES = 50  # of a CSV row

router = APIRouter(
    prefix="/v1/jobs/{job_id}",
    tags=["scores"],
    route_class=StrictRoute,
    responses=declared(404, 409, 422, 429),
)


class ScoreQuery(Selection, Paging, VectorChoice):
    pass


class ScorePage(Page[ScoreRow]):
    pass


async def _downloading(service: Running) -> AsyncIterator[ExitStack]:
    """A place among the downloads, and a stack that is closed however the sending ends."""
    async with service.downloads:
        with ExitStack() as cleanup:
            yield cleanup


_Cleanup = Annotated[ExitStack, Depends(_downloading)]


def _file_route(media_type: str) -> dict[str, Any]:
    schema = {"type": "string"} | ({"format": "binary"} if media_type == _BINARY else {})
    content = {media_type: {"schema": schema}}
    return {
        "response_class": StreamingResponse,
        "responses": {200: {"content": content}},
        "dependencies": [Depends(_downloading), READING],
    }


@router.get("/scores", summary="List scores, best first", dependencies=[READING])
def get_scores(
    job_id: JobReference, query: Annotated[ScoreQuery, Query()], service: Running
) -> ScorePage:
    """Equal scores are in label order."""
    with service.results.reading(job_id) as result:
        listing = result.listing(query.vector)
        rows, total = listing.page(query.offset, query.limit, query)
        return ScorePage(items=rows, total=total)


@router.get("/scores.csv", summary="Download a vector as CSV", **_file_route(_CSV))
def get_scores_csv(
    job_id: JobReference,
    query: Annotated[VectorChoice, Query()],
    service: Running,
    cleanup: _Cleanup,
) -> Response:
    """Best first. A label that a spreadsheet would run as a formula has an apostrophe in front."""
    with service.results.reading(job_id) as result:
        row_bytes = (
            _NUMBERS_BYTES
            + int(result.graph.labels.values.estimated_size()) // result.graph.node_count
        )
        pieces = result.listing(query.vector).tables(1 + _PIECE_BYTES // row_bytes)
    chunks = cleanup.enter_context(closing(csv_chunks(pieces)))
    headers = {"Content-Disposition": f'attachment; filename="{job_id}.csv"'}
    return StreamingResponse(chunks, headers=headers, media_type=_CSV)


@router.get("/scores.parquet", summary="Download a vector as Parquet", **_file_route(_BINARY))
def get_scores_parquet(
    job_id: JobReference,
    query: Annotated[VectorChoice, Query()],
    service: Running,
    cleanup: _Cleanup,
) -> Response:
    """Best first."""
    file = cleanup.enter_context(TemporaryFile(dir=service.settings.data_dir))  # noqa: SIM115
    with service.results.reading(job_id) as result:
        write_parquet(result.listing(query.vector).table(), file)
    file.seek(0)
    return _download(file, f"{job_id}.parquet")


@router.get("/scores.npy", summary="Download all vectors for NumPy", **_file_route(_BINARY))
def get_scores_npy(job_id: JobReference, service: Running, cleanup: _Cleanup) -> Response:
    """A k × n array of float64, in the order of the graph's nodes."""
    return _download(cleanup.enter_context(service.results.open_vectors(job_id)), f"{job_id}.npy")


def _download(file: IO[bytes], name: str) -> Response:
    """By its descriptor, since the file may have no name, or lose it to a deletion."""
    response = FileResponse(f"/dev/fd/{file.fileno()}", media_type=_BINARY, filename=name)
    response.chunk_size = _PIECE_BYTES
    return response
