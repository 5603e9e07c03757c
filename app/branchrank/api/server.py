"""The application on uvicorn."""

import socket
from collections.abc import Callable

import uvicorn

from branchrank.api.access import require_keys_beyond_loopback
from branchrank.api.app import create_app
from branchrank.service.settings import Settings

_SECONDS_TO_FINISH_ANSWERS = 10


def serve(settings: Settings, on_listening: Callable[[str], None]) -> None:
    """Serve until a signal comes. `on_listening` gets the base URL."""
    require_keys_beyond_loopback(settings)
    app = create_app(settings)

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if self.started:
                host, port = self.servers[0].sockets[0].getsockname()[:2]
                on_listening(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            app.state.service.live.end_waiting()  # those who wait get the present state
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app,
        host=settings.host,
        port=settings.port,
        lifespan="on",
        log_config=None,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH_ANSWERS,
    )
    Server(config).run()
