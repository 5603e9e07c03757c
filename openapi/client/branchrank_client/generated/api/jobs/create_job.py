from http import HTTPStatus
from typing import Any

import httpx

from ... import errors
from ...client import AuthenticatedClient, Client
from ...models.diffusion_job import DiffusionJob
from ...models.forest_job import ForestJob
from ...models.harmonic_job import HarmonicJob
from ...models.hits_job import HitsJob
from ...models.hitting_job import HittingJob
from ...models.job import Job
from ...models.katz_job import KatzJob
from ...models.page_rank_job import PageRankJob
from ...models.problem import Problem
from ...models.simulation_job import SimulationJob
from ...models.stationary_job import StationaryJob
from ...types import UNSET, Response, Unset


def _get_kwargs(
    *,
    body: DiffusionJob
    | ForestJob
    | HarmonicJob
    | HitsJob
    | HittingJob
    | KatzJob
    | PageRankJob
    | SimulationJob
    | StationaryJob,
    wait: float | Unset = 0.0,
    idempotency_key: str | Unset | None = UNSET,
) -> dict[str, Any]:
    headers: dict[str, Any] = {}
    if not isinstance(idempotency_key, Unset):
        headers["Idempotency-Key"] = idempotency_key

    params: dict[str, Any] = {}

    params["wait"] = wait

    params = {k: v for k, v in params.items() if v is not UNSET and v is not None}

    _kwargs: dict[str, Any] = {
        "method": "post",
        "url": "/v1/jobs",
        "params": params,
    }

    if isinstance(
        body,
        (
            PageRankJob,
            DiffusionJob,
            StationaryJob,
            ForestJob,
            SimulationJob,
            HitsJob,
            KatzJob,
            HarmonicJob,
        ),
    ):
        _kwargs["json"] = body.to_dict()
    else:
        _kwargs["json"] = body.to_dict()

    headers["Content-Type"] = "application/json"

    _kwargs["headers"] = headers
    return _kwargs


def _parse_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> Job | Problem | None:
    if response.status_code == 201:
        return Job.from_dict(response.json())

    if response.status_code == 401:
        return Problem.from_dict(response.json())

    if response.status_code == 403:
        return Problem.from_dict(response.json())

    if response.status_code == 404:
        return Problem.from_dict(response.json())

    if response.status_code == 409:
        return Problem.from_dict(response.json())

    if response.status_code == 413:
        return Problem.from_dict(response.json())

    if response.status_code == 415:
        return Problem.from_dict(response.json())

    if response.status_code == 422:
        return Problem.from_dict(response.json())

    if response.status_code == 429:
        return Problem.from_dict(response.json())

    if response.status_code == 500:
        return Problem.from_dict(response.json())

    if response.status_code == 503:
        return Problem.from_dict(response.json())

    if client.raise_on_unexpected_status:
        raise errors.UnexpectedStatus(response.status_code, response.content)
    return None


def _build_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> Response[Job | Problem]:
    return Response(
        status_code=HTTPStatus(response.status_code),
        content=response.content,
        headers=response.headers,
        parsed=_parse_response(client=client, response=response),
    )


def sync_detailed(
    *,
    client: AuthenticatedClient | Client,
    body: DiffusionJob
    | ForestJob
    | HarmonicJob
    | HitsJob
    | HittingJob
    | KatzJob
    | PageRankJob
    | SimulationJob
    | StationaryJob,
    wait: float | Unset = 0.0,
    idempotency_key: str | Unset | None = UNSET,
) -> Response[Job | Problem]:
    """Start a job

     With `wait`, the answer to a job that finishes in time holds its top ten.

    Args:
        wait (float | Unset): Answer as soon as the work ends, or with its state after this many
            seconds. Default: 0.0.
        idempotency_key (None | str | Unset): Any unique text. The same request with the same key
            creates nothing new.
        body (DiffusionJob | ForestJob | HarmonicJob | HitsJob | HittingJob | KatzJob |
            PageRankJob | SimulationJob | StationaryJob):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Job | Problem]
    """

    kwargs = _get_kwargs(
        body=body,
        wait=wait,
        idempotency_key=idempotency_key,
    )

    response = client.get_httpx_client().request(
        **kwargs,
    )

    return _build_response(client=client, response=response)


def sync(
    *,
    client: AuthenticatedClient | Client,
    body: DiffusionJob
    | ForestJob
    | HarmonicJob
    | HitsJob
    | HittingJob
    | KatzJob
    | PageRankJob
    | SimulationJob
    | StationaryJob,
    wait: float | Unset = 0.0,
    idempotency_key: str | Unset | None = UNSET,
) -> Job | Problem | None:
    """Start a job

     With `wait`, the answer to a job that finishes in time holds its top ten.

    Args:
        wait (float | Unset): Answer as soon as the work ends, or with its state after this many
            seconds. Default: 0.0.
        idempotency_key (None | str | Unset): Any unique text. The same request with the same key
            creates nothing new.
        body (DiffusionJob | ForestJob | HarmonicJob | HitsJob | HittingJob | KatzJob |
            PageRankJob | SimulationJob | StationaryJob):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Job | Problem
    """

    return sync_detailed(
        client=client,
        body=body,
        wait=wait,
        idempotency_key=idempotency_key,
    ).parsed


async def asyncio_detailed(
    *,
    client: AuthenticatedClient | Client,
    body: DiffusionJob
    | ForestJob
    | HarmonicJob
    | HitsJob
    | HittingJob
    | KatzJob
    | PageRankJob
    | SimulationJob
    | StationaryJob,
    wait: float | Unset = 0.0,
    idempotency_key: str | Unset | None = UNSET,
) -> Response[Job | Problem]:
    """Start a job

     With `wait`, the answer to a job that finishes in time holds its top ten.

    Args:
        wait (float | Unset): Answer as soon as the work ends, or with its state after this many
            seconds. Default: 0.0.
        idempotency_key (None | str | Unset): Any unique text. The same request with the same key
            creates nothing new.
        body (DiffusionJob | ForestJob | HarmonicJob | HitsJob | HittingJob | KatzJob |
            PageRankJob | SimulationJob | StationaryJob):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Job | Problem]
    """

    kwargs = _get_kwargs(
        body=body,
        wait=wait,
        idempotency_key=idempotency_key,
    )

    response = await client.get_async_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


async def asyncio(
    *,
    client: AuthenticatedClient | Client,
    body: DiffusionJob
    | ForestJob
    | HarmonicJob
    | HitsJob
    | HittingJob
    | KatzJob
    | PageRankJob
    | SimulationJob
    | StationaryJob,
    wait: float | Unset = 0.0,
    idempotency_key: str | Unset | None = UNSET,
) -> Job | Problem | None:
    """Start a job

     With `wait`, the answer to a job that finishes in time holds its top ten.

    Args:
        wait (float | Unset): Answer as soon as the work ends, or with its state after this many
            seconds. Default: 0.0.
        idempotency_key (None | str | Unset): Any unique text. The same request with the same key
            creates nothing new.
        body (DiffusionJob | ForestJob | HarmonicJob | HitsJob | HittingJob | KatzJob |
            PageRankJob | SimulationJob | StationaryJob):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Job | Problem
    """

    return (
        await asyncio_detailed(
            client=client,
            body=body,
            wait=wait,
            idempotency_key=idempotency_key,
        )
    ).parsed
