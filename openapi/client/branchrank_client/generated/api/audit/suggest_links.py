from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import httpx

from ... import errors
from ...client import AuthenticatedClient, Client
from ...models.problem import Problem
from ...models.suggestion_request import SuggestionRequest
from ...models.suggestions import Suggestions
from ...types import UNSET, Response, Unset


def _get_kwargs(
    job_id: str,
    *,
    body: SuggestionRequest,
    vector: str | Unset | None = UNSET,
) -> dict[str, Any]:
    headers: dict[str, Any] = {}

    params: dict[str, Any] = {}

    json_vector: str | Unset | None
    json_vector = UNSET if isinstance(vector, Unset) else vector
    params["vector"] = json_vector

    params = {k: v for k, v in params.items() if v is not UNSET and v is not None}

    _kwargs: dict[str, Any] = {
        "method": "post",
        "url": "/v1/jobs/{job_id}/suggestions".format(
            job_id=quote(str(job_id), safe=""),
        ),
        "params": params,
    }

    _kwargs["json"] = body.to_dict()

    headers["Content-Type"] = "application/json"

    _kwargs["headers"] = headers
    return _kwargs


def _parse_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> Problem | Suggestions | None:
    if response.status_code == 200:
        return Suggestions.from_dict(response.json())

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
) -> Response[Problem | Suggestions]:
    return Response(
        status_code=HTTPStatus(response.status_code),
        content=response.content,
        headers=response.headers,
        parsed=_parse_response(client=client, response=response),
    )


def sync_detailed(
    job_id: str,
    *,
    client: AuthenticatedClient | Client,
    body: SuggestionRequest,
    vector: str | Unset | None = UNSET,
) -> Response[Problem | Suggestions]:
    """Find the links that lift some pages the most

     Each with the score that would result, and a proven bound. Nothing is stored.

    Args:
        job_id (str): A job's id, or `latest` for the newest job on this server.
        vector (None | str | Unset): One of the job's `result.vectors`. The first by default.
        body (SuggestionRequest):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Problem | Suggestions]
    """

    kwargs = _get_kwargs(
        job_id=job_id,
        body=body,
        vector=vector,
    )

    response = client.get_httpx_client().request(
        **kwargs,
    )

    return _build_response(client=client, response=response)


def sync(
    job_id: str,
    *,
    client: AuthenticatedClient | Client,
    body: SuggestionRequest,
    vector: str | Unset | None = UNSET,
) -> Problem | Suggestions | None:
    """Find the links that lift some pages the most

     Each with the score that would result, and a proven bound. Nothing is stored.

    Args:
        job_id (str): A job's id, or `latest` for the newest job on this server.
        vector (None | str | Unset): One of the job's `result.vectors`. The first by default.
        body (SuggestionRequest):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Problem | Suggestions
    """

    return sync_detailed(
        job_id=job_id,
        client=client,
        body=body,
        vector=vector,
    ).parsed


async def asyncio_detailed(
    job_id: str,
    *,
    client: AuthenticatedClient | Client,
    body: SuggestionRequest,
    vector: str | Unset | None = UNSET,
) -> Response[Problem | Suggestions]:
    """Find the links that lift some pages the most

     Each with the score that would result, and a proven bound. Nothing is stored.

    Args:
        job_id (str): A job's id, or `latest` for the newest job on this server.
        vector (None | str | Unset): One of the job's `result.vectors`. The first by default.
        body (SuggestionRequest):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Problem | Suggestions]
    """

    kwargs = _get_kwargs(
        job_id=job_id,
        body=body,
        vector=vector,
    )

    response = await client.get_async_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


async def asyncio(
    job_id: str,
    *,
    client: AuthenticatedClient | Client,
    body: SuggestionRequest,
    vector: str | Unset | None = UNSET,
) -> Problem | Suggestions | None:
    """Find the links that lift some pages the most

     Each with the score that would result, and a proven bound. Nothing is stored.

    Args:
        job_id (str): A job's id, or `latest` for the newest job on this server.
        vector (None | str | Unset): One of the job's `result.vectors`. The first by default.
        body (SuggestionRequest):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Problem | Suggestions
    """

    return (
        await asyncio_detailed(
            job_id=job_id,
            client=client,
            body=body,
            vector=vector,
        )
    ).parsed
