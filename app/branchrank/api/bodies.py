"""Request bodies: of the right media type, and no larger than the limit."""

from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from python_multipart.multipart import parse_options_header

from branchrank.api.common import service_of
from branchrank.errors import InvalidInput, TooLarge
from branchrank.validation import parse_json

JSON = "application/json"


class WrongMediaType(InvalidInput):
    status = 415


def require_media_type(request: Request, expected: str, hint: str) -> dict[bytes, bytes]:
    """Returns the parameters of the Content-Type header."""
    found, parameters = parse_options_header(request.headers.get("content-type"))
    if found.lower() != expected.encode():
        raise WrongMediaType(
            "unsupported_media_type",
            f"This route takes {expected}, but the Content-Type is "
            f"{found.decode('latin-1') or 'missing'}. {hint}",
        )
    return parameters


async def limited_stream(request: Request, limit: int, advice: str) -> AsyncIterator[bytes]:
    """The body's chunks. One that announces too many bytes is refused unread."""
    too_large = TooLarge(
        "body_too_large", f"The body is over the limit of {limit:,} bytes. {advice}", limit=limit
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    received = 0
    async for chunk in request.stream():
        received += len(chunk)
        if received > limit:
            raise too_large
        yield chunk


async def json_body(request: Request, most_bytes: int | None = None) -> bytes:
    require_media_type(request, JSON, f"With curl, add -H 'Content-Type: {JSON}'.")
    limit: int = service_of(request).settings.max_json_bytes
    advice = "Send a large graph as a file to POST /v1/graphs/import, and rank it with a job."
    chunks = limited_stream(request, min(limit, most_bytes or limit), advice)
    return b"".join([chunk async for chunk in chunks])


class _ParsedRequest(Request):
    def __init__(self, request: Request, body: bytes) -> None:
        super().__init__(request.scope, request.receive)
        self._body, self._json = body, parse_json(body)


class JsonRoute(APIRoute):
    """Reads a JSON body by our rules before FastAPI validates it. Every router uses it."""

    most_bytes: int | None = None

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def read_and_handle(request: Request) -> Response:
            return await handle(_ParsedRequest(request, await json_body(request, self.most_bytes)))

        return read_and_handle if self.body_field else handle
