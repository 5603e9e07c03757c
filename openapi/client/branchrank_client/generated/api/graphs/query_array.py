from http import HTTPStatus
from io import BytesIO
from typing import Any
from urllib.parse import quote

import httpx

from ... import errors
from ...client import AuthenticatedClient, Client
from ...models.problem import Problem
from ...types import UNSET, File, Response, Unset


def _get_kwargs(
    graph_id: str,
    *,
    body: File,
    damping: float | Unset = 0.85,
    tolerance: float | Unset = 1e-09,
    time_limit: float | Unset = 60.0,
) -> dict[str, Any]:
    headers: dict[str, Any] = {}

    params: dict[str, Any] = {}

    params["damping"] = damping

    params["tolerance"] = tolerance

    params["time_limit"] = time_limit

    params = {k: v for k, v in params.items() if v is not UNSET and v is not None}

    _kwargs: dict[str, Any] = {
        "method": "post",
        "url": "/v1/graphs/{graph_id}/query.npy".format(
            graph_id=quote(str(graph_id), safe=""),
        ),
        "params": params,
    }

    _kwargs["content"] = body.payload
    headers["Content-Type"] = "application/octet-stream"

    _kwargs["headers"] = headers
    return _kwargs


def _parse_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> File | Problem | None:
    if response.status_code == 200:
        return File(payload=BytesIO(response.content))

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
) -> Response[File | Problem]:
    return Response(
        status_code=HTTPStatus(response.status_code),
        content=response.content,
        headers=response.headers,
        parsed=_parse_response(client=client, response=response),
    )


def sync_detailed(
    graph_id: str,
    *,
    client: AuthenticatedClient | Client,
    body: File,
    damping: float | Unset = 0.85,
    tolerance: float | Unset = 1e-09,
    time_limit: float | Unset = 60.0,
) -> Response[File | Problem]:
    """Rank from an array of weights, at once

     A `.npy` array of weights in vector order, n or k × n, gives scores of the same shape.

    The header `X-Error-Bound` has the largest of their proven bounds.

    Args:
        graph_id (str): A graph's id, or a name, which means the newest ready graph of that name.
        damping (float | Unset): The chance of following a link rather than restarting. Default:
            0.85.
        tolerance (float | Unset): The largest L1 distance of each vector from the exact one that
            will do. Default: 1e-09.
        time_limit (float | Unset): Seconds of solving, after which the query is refused as
            `too_slow`. Default: 60.0.
        body (File):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[File | Problem]
    """

    kwargs = _get_kwargs(
        graph_id=graph_id,
        body=body,
        damping=damping,
        tolerance=tolerance,
        time_limit=time_limit,
    )

    response = client.get_httpx_client().request(
        **kwargs,
    )

    return _build_response(client=client, response=response)


def sync(
    graph_id: str,
    *,
    client: AuthenticatedClient | Client,
    body: File,
    damping: float | Unset = 0.85,
    tolerance: float | Unset = 1e-09,
    time_limit: float | Unset = 60.0,
) -> File | Problem | None:
    """Rank from an array of weights, at once

     A `.npy` array of weights in vector order, n or k × n, gives scores of the same shape.

    The header `X-Error-Bound` has the largest of their proven bounds.

    Args:
        graph_id (str): A graph's id, or a name, which means the newest ready graph of that name.
        damping (float | Unset): The chance of following a link rather than restarting. Default:
            0.85.
        tolerance (float | Unset): The largest L1 distance of each vector from the exact one that
            will do. Default: 1e-09.
        time_limit (float | Unset): Seconds of solving, after which the query is refused as
            `too_slow`. Default: 60.0.
        body (File):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        File | Problem
    """

    return sync_detailed(
        graph_id=graph_id,
        client=client,
        body=body,
        damping=damping,
        tolerance=tolerance,
        time_limit=time_limit,
    ).parsed


async def asyncio_detailed(
    graph_id: str,
    *,
    client: AuthenticatedClient | Client,
    body: File,
    damping: float | Unset = 0.85,
    tolerance: float | Unset = 1e-09,
    time_limit: float | Unset = 60.0,
) -> Response[File | Problem]:
    """Rank from an array of weights, at once

     A `.npy` array of weights in vector order, n or k × n, gives scores of the same shape.

    The header `X-Error-Bound` has the largest of their proven bounds.

    Args:
        graph_id (str): A graph's id, or a name, which means the newest ready graph of that name.
        damping (float | Unset): The chance of following a link rather than restarting. Default:
            0.85.
        tolerance (float | Unset): The largest L1 distance of each vector from the exact one that
            will do. Default: 1e-09.
        time_limit (float | Unset): Seconds of solving, after which the query is refused as
            `too_slow`. Default: 60.0.
        body (File):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[File | Problem]
    """

    kwargs = _get_kwargs(
        graph_id=graph_id,
        body=body,
        damping=damping,
        tolerance=tolerance,
        time_limit=time_limit,
    )

    response = await client.get_async_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


async def asyncio(
    graph_id: str,
    *,
    client: AuthenticatedClient | Client,
    body: File,
    damping: float | Unset = 0.85,
    tolerance: float | Unset = 1e-09,
    time_limit: float | Unset = 60.0,
) -> File | Problem | None:
    """Rank from an array of weights, at once

     A `.npy` array of weights in vector order, n or k × n, gives scores of the same shape.

    The header `X-Error-Bound` has the largest of their proven bounds.

    Args:
        graph_id (str): A graph's id, or a name, which means the newest ready graph of that name.
        damping (float | Unset): The chance of following a link rather than restarting. Default:
            0.85.
        tolerance (float | Unset): The largest L1 distance of each vector from the exact one that
            will do. Default: 1e-09.
        time_limit (float | Unset): Seconds of solving, after which the query is refused as
            `too_slow`. Default: 60.0.
        body (File):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        File | Problem
    """

    return (
        await asyncio_detailed(
            graph_id=graph_id,
            client=client,
            body=body,
            damping=damping,
            tolerance=tolerance,
            time_limit=time_limit,
        )
    ).parsed
